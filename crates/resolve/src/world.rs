//! What the evaluator may know of the repository.

use std::borrow::Cow;

use sliver_model::FileId;

use crate::{Barrels, Unit};

/// The indexed files. Resolution never touches the disk.
pub trait World {
    /// The path that a file has, for one that names it through a link or in another Unicode form.
    fn real_path<'p>(&self, path: &'p str) -> Cow<'p, str> {
        Cow::Borrowed(path)
    }

    fn file(&self, path: &str) -> Option<FileId>;

    fn has_folder(&self, path: &str) -> bool;

    /// A file's interface. Its bodies need not be loaded.
    fn unit(&self, id: FileId) -> Option<&Unit>;

    /// The files that have `key` among their [`provided_keys`](crate::provided_keys).
    fn providers(&self, key: i64) -> Vec<FileId>;

    fn is_provided(&self, key: i64) -> bool {
        !self.providers(key).is_empty()
    }

    /// A cache of its own, which no other world shares.
    fn barrels(&self) -> &Barrels;
}
