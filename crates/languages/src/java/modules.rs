//! Java packages, which are found by the names that files declare, wherever those files are.

use sliver_model::ModulePath;
use sliver_resolve::{Module, ModuleFinder, Package, Probe, Unit};

use super::{Java, semantics::package_of};
use crate::modules::{IsFile, Manifests, ModuleRules};

impl ModuleRules for Java {
    fn finder(&self, _manifests: Manifests, _is_file: IsFile) -> Box<dyn ModuleFinder> {
        Box::new(Java)
    }
}

impl ModuleFinder for Java {
    fn find(&self, _probe: &mut Probe, from: &Unit, path: &ModulePath) -> Module {
        match path {
            ModulePath::Written(name) if !name.is_empty() => {
                Module::Package(Package::Named(name.clone()))
            }
            _ => Module::Package(package_of(from)),
        }
    }
}
