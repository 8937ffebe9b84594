//! Namespaces, which are found by the names that files declare, and the files that are included.

use sliver_model::{ModulePath, paths};
use sliver_resolve::{Module, ModuleFinder, Package, Probe, Unit};

use super::Php;
use crate::modules::{IsFile, Manifests, ModuleRules};

impl ModuleRules for Php {
    fn finder(&self, _manifests: Manifests, _is_file: IsFile) -> Box<dyn ModuleFinder> {
        Box::new(Php)
    }
}

impl ModuleFinder for Php {
    fn find(&self, probe: &mut Probe, from: &Unit, path: &ModulePath) -> Module {
        match path {
            ModulePath::Written(namespace) => Module::Package(package(namespace)),
            ModulePath::File(written) => {
                let found = probe.first_file(included_paths(&from.path, written));
                found.unwrap_or(Module::Missing)
            }
            _ => Module::Package(package("")),
        }
    }
}

/// The global namespace is never a library's, even where no file declares anything in it.
pub fn package(namespace: &str) -> Package {
    if namespace.is_empty() {
        Package::Everything
    } else {
        Package::Named(namespace.into())
    }
}

/// Where an included file may be. Without a dot at its start, a path may be taken from any folder
/// above.
pub fn included_paths(from: &str, written: &str) -> Vec<String> {
    if written.starts_with('.') {
        return Vec::from_iter(paths::join(paths::parent(from), written));
    }
    let folders = paths::ancestors(from);
    folders
        .filter_map(|folder| paths::join(folder, written))
        .collect()
}
