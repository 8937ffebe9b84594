//! Finds the file of a Dart import: by its path, or below the `lib` of the package that it names.

use sliver_model::{ModulePath, paths, pattern};
use sliver_resolve::{Module, ModuleFinder, Probe, Unit};

use super::NameLevel;
use crate::{
    modules::{IsFile, Manifests, ModuleRules},
    table::Support,
};

pub static SUPPORT: Support = Support {
    semantics: &NameLevel,
    modules: &Dart,
    conventions: &NameLevel,
};

struct Dart;

impl ModuleRules for Dart {
    fn may_be_manifest(&self, path: &str) -> bool {
        paths::file_name(path) == "pubspec.yaml"
    }

    /// The name of the package.
    fn summarize(&self, _path: &str, text: &str) -> Option<String> {
        let found = pattern!(r#"(?m)^name: *["']?(\w+)"#).captures(text)?;
        Some(found[1].to_owned())
    }

    fn problem(&self, path: &str, text: &str) -> Option<String> {
        self.summarize(path, text)
            .is_none()
            .then(|| "it names no package".into())
    }

    fn finder(&self, manifests: Manifests, _is_file: IsFile) -> Box<dyn ModuleFinder> {
        Box::new(Packages(manifests))
    }
}

struct Packages(Manifests);

impl ModuleFinder for Packages {
    fn find(&self, probe: &mut Probe, from: &Unit, path: &ModulePath) -> Module {
        let ModulePath::Written(uri) = path else {
            return Module::File(from.id);
        };
        let file = match uri.split_once(':') {
            None => paths::join(paths::parent(&from.path), uri),
            Some(("package", rest)) => {
                let (name, inside) = rest.split_once('/').unwrap_or((rest, ""));
                let Some(folder) = self.folder_of(name, from) else {
                    return Module::External(name.to_owned());
                };
                paths::join(&paths::child(folder, "lib"), inside)
            }
            Some(_) => return Module::External(uri.to_string()),
        };
        probe.first_file(file).unwrap_or(Module::Missing)
    }
}

impl Packages {
    /// Of several packages with that name, the nearest.
    fn folder_of(&self, name: &str, from: &Unit) -> Option<&str> {
        let manifests = self.0.iter().filter(|(_, declared)| *declared == name);
        let (path, _) = manifests.max_by_key(|(path, _)| paths::shared_depth(path, &from.path))?;
        Some(paths::parent(path))
    }
}
