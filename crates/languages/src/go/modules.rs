//! Go packages, by the module paths in `go.mod` files.

use sliver_model::{ModulePath, paths};
use sliver_resolve::{Module, ModuleFinder, Package, Probe, Unit};

use super::{Go, semantics::package_of};
use crate::modules::{IsFile, Manifests, ModuleRules};

impl ModuleRules for Go {
    fn may_be_manifest(&self, path: &str) -> bool {
        paths::file_name(path) == "go.mod"
    }

    /// The module's path.
    fn summarize(&self, _path: &str, text: &str) -> Option<String> {
        let declaration = text.lines().find_map(|line| line.strip_prefix("module"))?;
        Some(
            declaration
                .split_whitespace()
                .next()?
                .trim_matches('"')
                .to_owned(),
        )
    }

    /// An empty one only keeps a folder out of the module around it.
    fn problem(&self, path: &str, text: &str) -> Option<String> {
        let has_directives = text
            .lines()
            .any(|line| line.starts_with(char::is_alphabetic));
        (has_directives && self.summarize(path, text).is_none())
            .then(|| "it names no module".into())
    }

    fn finder(&self, manifests: Manifests, _is_file: IsFile) -> Box<dyn ModuleFinder> {
        let modules = manifests
            .into_iter()
            .map(|(manifest, path)| GoModule { manifest, path });
        Box::new(GoModules(modules.collect()))
    }
}

struct GoModule {
    manifest: String,
    path: String,
}

struct GoModules(Vec<GoModule>);

impl ModuleFinder for GoModules {
    fn find(&self, _probe: &mut Probe, from: &Unit, path: &ModulePath) -> Module {
        let ModulePath::Written(specifier) = path else {
            return Module::Package(package_of(from));
        };
        let holders = self
            .0
            .iter()
            .filter(|module| paths::below(specifier, &module.path).is_some());
        // A module inside another takes its own packages. Of two with one path, the nearer is meant.
        let holder = holders.max_by_key(|module| {
            (
                module.path.len(),
                paths::shared_depth(&module.manifest, &from.path),
            )
        });
        let Some(module) = holder else {
            return Module::External(specifier.to_string());
        };
        let inside = paths::below(specifier, &module.path).unwrap_or_default();
        match paths::join(paths::parent(&module.manifest), inside) {
            Some(folder) => Module::Package(Package::Folder(folder.into())),
            None => Module::Missing,
        }
    }
}
