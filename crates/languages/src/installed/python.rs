//! Finds a module in a virtual environment.

use sliver_model::{RelPath, paths};

use super::InstalledFiles;

const SITE_PACKAGES: &str = "site-packages";
/// Source comes first, since a stub has no docs.
const ENDINGS: &[&str] = &["/__init__.py", ".py", "/__init__.pyi", ".pyi"];

pub fn package_entries(files: &dyn InstalledFiles, folder: &str, module: &str) -> Vec<RelPath> {
    let is_name =
        |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_');
    if !module.split('.').all(is_name) {
        return Vec::new();
    }
    for above in paths::ancestors(&paths::child(folder, "file")) {
        for site in files.site_packages(above) {
            let found = below(files, &site, module);
            if !found.is_empty() {
                return found;
            }
        }
    }
    Vec::new()
}

/// What an import in an installed file leads to.
pub fn imported(files: &dyn InstalledFiles, importer: &str, specifier: &str) -> Vec<RelPath> {
    let module = specifier.trim_start_matches('.');
    let mut folders = paths::ancestors(importer);
    let start = match specifier.len() - module.len() {
        0 => folders.find(|folder| paths::file_name(folder) == SITE_PACKAGES),
        dots => folders.nth(dots - 1),
    };
    start.map_or_else(Vec::new, |start| below(files, start, module))
}

/// A package's modules are its members, whether or not it imports them.
pub fn submodule(files: &dyn InstalledFiles, package: &str, name: &str) -> Vec<RelPath> {
    if paths::stem(package) != "__init__" {
        return Vec::new();
    }
    below(files, paths::parent(package), name)
}

fn below(files: &dyn InstalledFiles, folder: &str, module: &str) -> Vec<RelPath> {
    let base = paths::child(folder, &module.replace('.', "/"));
    let spellings = ENDINGS.iter().map(|ending| format!("{base}{ending}"));
    spellings.filter_map(|path| files.locate(&path)).collect()
}
