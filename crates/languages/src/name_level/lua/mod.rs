//! Lua, and the file that `require` finds.

pub mod extract;

use sliver_model::{ModulePath, paths};
use sliver_resolve::{Module, ModuleFinder, Probe, Unit};

use super::NameLevel;
use crate::{
    modules::{IsFile, Manifests, ModuleRules},
    table::Support,
};

pub static SUPPORT: Support = Support {
    semantics: &NameLevel,
    modules: &Lua,
    conventions: &NameLevel,
};

/// Where `package.path` usually points, from some folder above a file.
const SOURCE_FOLDERS: &[&str] = &["", "lua", "src", "lib"];

struct Lua;

impl ModuleRules for Lua {
    fn finder(&self, _manifests: Manifests, _is_file: IsFile) -> Box<dyn ModuleFinder> {
        Box::new(Lua)
    }
}

impl ModuleFinder for Lua {
    fn find(&self, probe: &mut Probe, from: &Unit, path: &ModulePath) -> Module {
        let ModulePath::Written(name) = path else {
            return Module::File(from.id);
        };
        let name = name.replace('.', "/");
        let mut candidates = Vec::new();
        for above in paths::ancestors(&from.path) {
            for folder in SOURCE_FOLDERS {
                candidates.extend(paths::join(above, &format!("{folder}/{name}.lua")));
                candidates.extend(paths::join(above, &format!("{folder}/{name}/init.lua")));
            }
        }
        // A module that requires its own name means a library's.
        candidates.retain(|candidate| candidate != from.path.as_str());
        probe.first_file(candidates).unwrap_or(Module::Missing)
    }
}
