//! Python modules. The import roots are found from the layout, since no file states them all.

use sliver_model::{ModulePath, paths};
use sliver_resolve::{Module, ModuleFinder, Package, Probe, Unit};

use super::Python;
use crate::{
    modules::{IsFile, Manifests, ModuleRules},
    roles,
};

impl ModuleRules for Python {
    fn may_be_manifest(&self, path: &str) -> bool {
        matches!(
            paths::file_name(path),
            "pyproject.toml" | "setup.py" | "setup.cfg"
        )
    }

    /// Only its place matters.
    fn summarize(&self, _path: &str, _text: &str) -> Option<String> {
        Some(String::new())
    }

    fn finder(&self, manifests: Manifests, _is_file: IsFile) -> Box<dyn ModuleFinder> {
        let real = manifests.keys().filter(|path| roles::is_in_product(path));
        Box::new(Projects {
            folders: real.map(|path| paths::parent(path).to_owned()).collect(),
        })
    }
}

struct Projects {
    folders: Vec<String>,
}

impl ModuleFinder for Projects {
    fn find(&self, probe: &mut Probe, from: &Unit, path: &ModulePath) -> Module {
        let specifier = match path {
            ModulePath::Written(specifier) => specifier,
            ModulePath::OwnGroup => {
                return app_of(&from.path).map_or(Module::Missing, Module::Package);
            }
            _ => return Module::File(from.id),
        };
        let dotted = specifier.trim_start_matches('.');
        match specifier.len() - dotted.len() {
            0 => self.absolute(probe, &from.path, dotted),
            dots => relative(probe, &from.path, dots, dotted).unwrap_or(Module::Missing),
        }
    }
}

impl Projects {
    fn absolute(&self, probe: &mut Probe, from: &str, dotted: &str) -> Module {
        let top = dotted.split('.').next().unwrap_or(dotted);
        let inside = dotted.replace('.', "/");
        let roots = self.roots(probe, from);
        // As in Python, a regular package anywhere on the path wins over a plain folder, and hides
        // any later one.
        for root in &roots {
            if module_file(probe, &paths::child(root, top)).is_some() {
                return module_at(probe, &paths::child(root, &inside)).unwrap_or(Module::Missing);
            }
        }
        let found = roots
            .iter()
            .find_map(|root| module_at(probe, &paths::child(root, &inside)));
        found.unwrap_or_else(|| Module::External(dotted.to_owned()))
    }

    /// The folders above a file that are not packages, nearest first, then the other projects.
    fn roots(&self, probe: &mut Probe, from: &str) -> Vec<String> {
        let above = paths::ancestors(from)
            .filter(|folder| probe.file(&paths::child(folder, "__init__.py")).is_none());
        let mut roots = Vec::new();
        for folder in above.chain(self.folders.iter().map(String::as_str)) {
            roots.push(folder.to_owned());
            roots.push(paths::child(folder, "src"));
        }
        roots
    }
}

/// The setting that names the module of a Django site's URLs.
pub const ROOT_URLS_SETTING: &str = "ROOT_URLCONF";

/// The files that hold a Django site's main settings, which are those that name its URLs.
pub fn main_settings() -> Package {
    Package::Group(ROOT_URLS_SETTING.into())
}

/// The Django app whose models a file holds: `dcim` for `dcim/models.py` or `dcim/models/sites.py`.
pub fn app_of(path: &str) -> Option<Package> {
    let models = if paths::file_name(path) == "models.py" {
        path
    } else {
        paths::ancestors(path).find(|folder| paths::file_name(folder) == "models")?
    };
    Some(Package::Group(
        paths::file_name(paths::parent(models)).into(),
    ))
}

fn relative(probe: &mut Probe, from: &str, dots: usize, dotted: &str) -> Option<Module> {
    let folder = paths::ancestors(from).nth(dots - 1)?;
    module_at(probe, &paths::join(folder, &dotted.replace('.', "/"))?)
}

/// The package, module or plain folder at a path without an extension.
pub fn module_at(probe: &mut Probe, base: &str) -> Option<Module> {
    if let Some(module) = module_file(probe, base) {
        return Some(module);
    }
    probe
        .has_folder(base)
        .then(|| Module::Folder(base.to_owned()))
}

fn module_file(probe: &mut Probe, base: &str) -> Option<Module> {
    probe.first_file([
        paths::child(base, "__init__.py"),
        format!("{base}.py"),
        paths::child(base, "__init__.pyi"),
        format!("{base}.pyi"),
    ])
}
