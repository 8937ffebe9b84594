//! What the evaluator may know of the repository.

use sliver_model::FileId;

use crate::Unit;

/// The indexed files. Resolution never touches the disk.
pub trait World {
    fn file(&self, path: &str) -> Option<FileId>;

    fn has_folder(&self, path: &str) -> bool;

    /// A file's interface. Its bodies need not be loaded.
    fn unit(&self, id: FileId) -> Option<&Unit>;

    /// The files that have `key` among their [`provided_keys`](crate::provided_keys).
    fn providers(&self, key: i64) -> Vec<FileId>;
}
