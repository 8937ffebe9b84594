//! The indexed files as a file system that looks installed and built. Each package of the
//! repository appears in the top `node_modules`, and a missing build output where its source is.

use std::{
    io,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use oxc_resolver::{FileMetadata, FileSystem, ResolveError};

use super::layout::Layout;
use crate::modules::IsFile;

/// The resolver wants absolute paths, so the repository is given a place.
pub const ROOT: &str = if cfg!(windows) { r"C:\root" } else { "/root" };
const ROOT_NAME: &str = "root";
/// The resolver would take a `#` in the importer's path for the start of a URL's fragment, so it is
/// shown this character of private use instead.
const HASH_IN_DISGUISE: &str = "\u{e023}";

/// The path that the resolver is given for a file.
pub fn served(path: &str) -> PathBuf {
    Path::new(ROOT).join(path.replace('#', HASH_IN_DISGUISE))
}

#[derive(Clone)]
pub struct IndexedFiles {
    pub layout: Arc<Layout>,
    pub is_file: IsFile,
}

impl IndexedFiles {
    /// The path in the repository, for one that the resolver asks about.
    pub fn real_path(&self, path: &Path) -> Option<String> {
        let mut parts = Vec::new();
        for component in path.components() {
            if let Component::Normal(name) = component {
                parts.push(name.to_str()?);
            }
        }
        let path = parts.strip_prefix(&[ROOT_NAME])?.join("/");
        let path = path.replace(HASH_IN_DISGUISE, "#");
        if path.contains("node_modules") {
            self.layout.installed(&path)
        } else {
            Some(path)
        }
    }

    /// The file at a real path, or the source that it would be built from.
    pub fn locate(&self, real: &str) -> Option<String> {
        if self.exists(real) {
            return Some(real.to_owned());
        }
        self.layout
            .sources(real)
            .into_iter()
            .find(|source| self.exists(source))
    }

    fn exists(&self, real: &str) -> bool {
        (self.is_file)(real) || self.layout.manifests.contains_key(real)
    }

    /// A tsconfig's base may be written without `.json`, which is only tried if no folder is there.
    fn is_config_without_extension(&self, real: &str) -> bool {
        real.contains("tsconfig") && self.layout.manifests.contains_key(&format!("{real}.json"))
    }
}

/// Whether a path is the top `node_modules`, or the folder of a scope in it.
fn holds_packages(path: &Path) -> bool {
    let top = Path::new(ROOT).join("node_modules");
    let is_scope = path
        .file_name()
        .and_then(|name| name.to_str())
        .is_some_and(|name| name.starts_with('@'));
    path == top || is_scope && path.parent() == Some(&top)
}

impl FileSystem for IndexedFiles {
    fn new() -> Self {
        Self {
            layout: Arc::default(),
            is_file: Arc::new(|_| false),
        }
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        let manifest = self
            .real_path(path)
            .and_then(|real| self.layout.manifests.get(&real));
        manifest.cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    /// Whatever is no file passes for a folder, so that no lookup depends on which folders exist.
    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let file = FileMetadata::new(true, false, false);
        let folder = FileMetadata::new(false, true, false);
        match self.real_path(path) {
            Some(real) if self.locate(&real).is_some() => Ok(file),
            Some(real) if !self.is_config_without_extension(&real) => Ok(folder),
            None if holds_packages(path) => Ok(folder),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, _: &Path) -> Result<PathBuf, ResolveError> {
        Err(io::Error::from(io::ErrorKind::NotFound).into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }
}
