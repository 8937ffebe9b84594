//! Finds the file that an `#include` names, without knowing the build's search path.

use sliver_model::{ModulePath, paths};
use sliver_resolve::{Module, ModuleFinder, Package, Probe, ProvidedName, Unit};

use super::Dialect;
use crate::modules::{IsFile, Manifests, ModuleRules};

/// A file of one of these names that lies anywhere is a stand-in for some other platform.
const SYSTEM_HEADERS: &str = "assert ctype dirent endian errno fcntl float getopt inttypes io \
    limits locale malloc math memory poll pthread queue regex signal socket stat stdarg stdbool \
    stddef stdint stdio stdlib string strings time types unistd wchar windows";

impl ModuleRules for Dialect {
    fn finder(&self, _manifests: Manifests, _is_file: IsFile) -> Box<dyn ModuleFinder> {
        Box::new(*self)
    }
}

impl ModuleFinder for Dialect {
    fn find(&self, probe: &mut Probe, from: &Unit, path: &ModulePath) -> Module {
        match path {
            ModulePath::File(quoted) => above(probe, from, quoted, &["", "include"])
                .or_else(|| anywhere(probe, from, quoted))
                .unwrap_or(Module::Missing),
            ModulePath::Written(name) if !name.contains('.') => Module::External(name.to_string()),
            ModulePath::Written(angled) => {
                let mut found = above(probe, from, angled, &["include"]);
                let mut system = SYSTEM_HEADERS.split_whitespace();
                let is_system = system.any(|stem| stem == paths::stem(angled));
                if found.is_none() && (!is_system || angled.contains('/')) {
                    found = anywhere(probe, from, angled);
                }
                found.unwrap_or_else(|| Module::External(angled.to_string()))
            }
            _ => Module::File(from.id),
        }
    }
}

/// Provided by each file, so that it can be found by its name alone.
pub fn file_name_key(path: &str) -> ProvidedName {
    ProvidedName::package(&Package::Group(
        format!("#{}", paths::file_name(path)).into(),
    ))
}

/// Looks in these subfolders of the file's folder, and of each folder above it.
fn above(probe: &mut Probe, from: &Unit, written: &str, subfolders: &[&str]) -> Option<Module> {
    for folder in paths::ancestors(&from.path) {
        let candidates = subfolders
            .iter()
            .filter_map(|subfolder| paths::join(folder, &paths::child(subfolder, written)));
        if let Some(module) = probe.first_file(candidates) {
            return Some(module);
        }
    }
    None
}

/// The nearest file whose path ends as written.
fn anywhere(probe: &mut Probe, from: &Unit, written: &str) -> Option<Module> {
    let ending = format!("/{}", written.trim_start_matches(['.', '/']));
    let mut files = probe.providers(&file_name_key(written));
    files.retain(|file| file.id != from.id && format!("/{}", file.path).ends_with(&ending));
    // Of several that are as near, the last is taken, and that should be the first by path.
    let nearest = files
        .into_iter()
        .rev()
        .max_by_key(|file| paths::shared_depth(&file.path, &from.path))?;
    Some(Module::File(nearest.id))
}
