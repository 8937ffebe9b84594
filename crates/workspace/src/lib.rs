//! A tree on disk: where its root is, which of its files are indexed, and what they hold.
//!
//! [`find_root`] picks the root, and a [`DataDir`] is the folder for its databases. A [`Workspace`]
//! holds the root's [`Config`] and ignore rules, and lists its files; a [`Watcher`] says which of
//! them may have changed. [`read_source`] turns a file into text, and [`index_status`] decides how
//! much of that text to index.

mod classification;
mod config;
mod data_dir;
mod decode;
mod filter;
pub mod git;
mod ignores;
mod installed;
mod mounts;
mod patch;
mod root;
mod secrets;
mod stamp;
mod walk;
mod watch;
mod workers;
mod workspace;

pub use classification::index_status;
pub use config::{CONFIG_FILE, Config, ToolPolicy, parse_settings};
pub use data_dir::{DATA_FOLDER, DataDir, STATE_FILE, data_folders};
pub use decode::{decode, line_count, read_source, read_start, read_text};
pub use installed::is_installed;
pub use patch::{FileChange, Patch, Replacement, replaced, write_patch};
pub use root::{find_root, find_root_above};
pub use secrets::is_secret;
pub use walk::{Entry, EntryKind, Touched};
pub use watch::Watcher;
pub use workers::{in_parallel, pipeline, release_memory};
pub use workspace::Workspace;
