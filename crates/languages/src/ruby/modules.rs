//! The files that `require` loads, and the gems that a Gemfile lists.

use sliver_model::{ModulePath, paths};
use sliver_resolve::{Module, ModuleFinder, Probe, Unit};

use super::{Ruby, frameworks::LIBRARIES};
use crate::modules::{IsFile, Manifests, ModuleRules};

/// The folders of a project that are usually on the load path.
const LOAD_PATHS: [&str; 3] = ["lib", "spec", "test"];

impl ModuleRules for Ruby {
    fn may_be_manifest(&self, path: &str) -> bool {
        paths::file_name(path) == "Gemfile" || paths::extension(path) == "gemspec"
    }

    /// Those of its gems that have rules.
    fn summarize(&self, _path: &str, text: &str) -> Option<String> {
        let mut gems = Vec::new();
        for line in text.lines().map(str::trim_start) {
            let is_gem = line.starts_with("gem") || line.contains("_dependency");
            if let Some(name) = line.split(['"', '\'']).nth(1)
                && is_gem
                && !line.starts_with('#')
                && LIBRARIES.contains(&name)
            {
                gems.push(name);
            }
        }
        Some(gems.join(" "))
    }

    fn finder(&self, manifests: Manifests, _is_file: IsFile) -> Box<dyn ModuleFinder> {
        Box::new(Projects { manifests })
    }
}

struct Projects {
    manifests: Manifests,
}

impl ModuleFinder for Projects {
    fn find(&self, probe: &mut Probe, from: &Unit, path: &ModulePath) -> Module {
        let with_extension = |name: &str| format!("{}.rb", name.trim_end_matches(".rb"));
        match path {
            ModulePath::File(relative) => {
                let path = paths::join(paths::parent(&from.path), &with_extension(relative));
                probe.first_file(path).unwrap_or(Module::Missing)
            }
            ModulePath::Written(feature) => {
                let file = with_extension(feature);
                let others = self.manifests.keys().map(|path| paths::parent(path));
                let mut candidates = Vec::new();
                for project in paths::ancestors(&from.path).chain(others) {
                    for folder in LOAD_PATHS {
                        candidates.extend(paths::join(&paths::child(project, folder), &file));
                    }
                }
                let found = probe.first_file(candidates);
                found.unwrap_or_else(|| Module::External(feature.to_string()))
            }
            _ => Module::File(from.id),
        }
    }

    fn is_declared(&self, from: &Unit, library: &str) -> bool {
        self.manifests.iter().any(|(path, gems)| {
            paths::below(&from.path, paths::parent(path)).is_some()
                && gems.split(' ').any(|gem| gem == library)
        })
    }
}
