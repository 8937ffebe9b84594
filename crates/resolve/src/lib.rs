//! [`Interface`](sliver_model::Interface) in, edges out.
//!
//! One evaluator serves every language, which contributes only its module lookup and its [`rules`]. The evaluator
//! sees other files through [`World`] alone, and logs every key that it reads. [`changed_keys`] says which keys an
//! edit touches, so the files to resolve again are exactly those that read one.

mod calls;
mod evaluator;
mod keys;
mod lineage;
mod members;
mod modules;
mod rules;
mod sites;
mod unit;
mod value;

pub use keys::{changed_keys, path_key, provided_keys};
pub use modules::{Manifests, Modules, manifest, manifest_family};
pub use sites::resolve;
use sliver_model::{Family, FileId};
pub use unit::Unit;

/// The indexed files. Resolution never touches the disk.
pub trait World: Sync {
    fn file(&self, path: &str) -> Option<FileId>;
    fn has_folder(&self, path: &str) -> bool;
    fn unit(&self, id: FileId) -> Option<&Unit>;
    /// The files that have `key` among their [`provided_keys`].
    fn providers(&self, key: i64) -> Vec<FileId>;
    fn prelude(&self, family: Family) -> &Unit;
}
