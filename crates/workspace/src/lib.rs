//! A tree on disk: its root, settings, filters, walk, watch, decoding and git.

pub mod classify;
mod config;
pub mod git;
pub mod home;
pub mod pool;
pub mod walk;
pub mod watch;

pub use classify::{decode, index_status, is_secret, read_text};
pub use config::{CONFIG_FILE, Config};
pub use pool::in_parallel;
pub use walk::Workspace;
