//! Reads the files of installed packages, which are never indexed, one at a time and on demand.

use std::{fs, path::PathBuf};

use sliver_model::{RelPath, paths};

use crate::{Workspace, is_secret, read_text, secrets::holds_private_key};

/// The folders that package managers install into.
const PACKAGE_FOLDERS: &[&str] = &["node_modules", "site-packages"];
/// The largest declaration files that people use are about half of this.
const MAX_FILE_BYTES: u64 = 4_000_000;
const ENVIRONMENT_MARKERS: &[&str] = &["pyvenv.cfg", "conda-meta"];

/// Whether a path lies among installed packages.
pub fn is_installed(path: &str) -> bool {
    let mut folders = paths::parent(path).split('/');
    folders.any(|folder| PACKAGE_FOLDERS.contains(&folder))
}

impl Workspace {
    /// Where a file really is, if that is among the packages installed under the root. Links are
    /// followed, since pnpm is made of them, but one that leads anywhere else gives nothing.
    pub fn installed_file(&self, path: &str) -> Option<RelPath> {
        let real = self.real_path(path)?;
        let metadata = fs::metadata(&real).ok()?;
        let inside = real.strip_prefix(self.root()).ok()?.to_str()?;
        let inside = RelPath::new(&inside.replace(std::path::MAIN_SEPARATOR, "/"))?;
        let is_readable =
            metadata.is_file() && metadata.len() <= MAX_FILE_BYTES && !is_secret(&inside);
        (is_installed(&inside) && is_readable).then_some(inside)
    }

    /// The text of a file that [`Self::installed_file`] accepts.
    pub fn installed_text(&self, path: &str) -> Option<String> {
        let file = self.installed_file(path)?;
        let text = read_text(&self.root().join(file.as_str()))
            .inspect_err(|error| tracing::debug!("cannot read {file}: {error}"))
            .ok()?;
        (!holds_private_key(&text)).then_some(text)
    }

    /// Where the virtual environments that stand directly in a folder keep their packages.
    pub fn site_packages(&self, folder: &str) -> Vec<String> {
        let mut found = Vec::new();
        for environment in self.entries(folder) {
            let has = |name: &str| self.real_path(&paths::child(&environment, name)).is_some();
            if !ENVIRONMENT_MARKERS.iter().any(|marker| has(marker)) {
                continue;
            }
            // Windows has no folder for the version.
            let mut libraries = self.entries(&paths::child(&environment, "lib"));
            libraries.push(paths::child(&environment, "Lib"));
            found.extend(
                libraries
                    .iter()
                    .map(|library| paths::child(library, "site-packages")),
            );
        }
        found.retain(|path| self.real_path(path).is_some());
        found
    }

    /// Sorted, and empty for anything but a folder under the root.
    fn entries(&self, folder: &str) -> Vec<String> {
        let listing = self
            .real_path(folder)
            .and_then(|real| fs::read_dir(real).ok());
        let mut entries = Vec::new();
        for entry in listing.into_iter().flatten().flatten() {
            if let Some(name) = entry.file_name().to_str() {
                entries.push(paths::child(folder, name));
            }
        }
        entries.sort();
        entries
    }

    /// `None` if nothing is there, or if it leads out of the root.
    fn real_path(&self, path: &str) -> Option<PathBuf> {
        // On Windows these would make the path start anew, at a drive or at another host.
        if path.contains(['\\', ':']) {
            return None;
        }
        let real = dunce::canonicalize(self.root().join(RelPath::new(path)?.as_str())).ok()?;
        real.starts_with(self.root()).then_some(real)
    }
}
