//! What the repository's manifests say of it.

use rustc_hash::FxHashSet;
use sliver_languages::{Overview, ProjectFile, ProjectFiles};
use sliver_model::{IndexStatus, Result, paths};

use crate::Graph;

/// Enough for every program of a large repository, its examples included.
const MAX_MAINS: u32 = 2000;

impl ProjectFiles for Graph<'_> {
    fn has(&self, path: &str) -> bool {
        self.catalog().by_path(path).is_some()
    }

    fn has_folder(&self, path: &str) -> bool {
        self.catalog().has_folder(path)
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        let all = self.catalog().under(folder);
        let direct = all.filter(|file| paths::parent(&file.path) == folder);
        direct.map(|file| file.path.to_string()).collect()
    }

    fn text(&self, path: &str) -> Result<String> {
        match self.catalog().readable(path) {
            Some(file) => Ok(self.source(file.id)?.text.clone()),
            None => Ok(String::new()),
        }
    }
}

impl Graph<'_> {
    /// Whether a folder has a manifest of its own.
    pub fn is_package(&self, folder: &str) -> bool {
        let mut files = self.catalog().under(folder);
        files.any(|file| {
            paths::parent(&file.path) == folder && sliver_languages::is_manifest(&file.path)
        })
    }

    /// The stack, the entry points and the commands of each large package in a folder.
    pub fn overviews(&self, folder: &str) -> Result<Vec<Overview>> {
        let mut mains = FxHashSet::default();
        for symbol in self.store.symbols_named("main", MAX_MAINS)? {
            let is_build_script = paths::stem(&symbol.path) == "build";
            // A function named `Main` is a component, and a method of that name starts a program.
            let is_named_so = symbol.name == "main" || symbol.parent.is_some();
            if symbol.kind.is_callable() && is_named_so && !is_build_script {
                mains.insert(symbol.id.file());
            }
        }
        let mut listed = Vec::new();
        for file in self.catalog().under(folder) {
            if file.status == IndexStatus::Full {
                listed.push(ProjectFile {
                    path: &file.path,
                    language: file.language,
                    role: file.role,
                    bytes: file.bytes as usize,
                    has_main: mains.contains(&file.id),
                });
            }
        }
        sliver_languages::overviews(self, folder, &listed)
    }
}
