//! Rust modules and crates, by Cargo's conventions.

use serde::{Deserialize, Serialize};
use sliver_model::{ModulePath, paths};
use sliver_resolve::{Module, ModuleFinder, Probe, Unit};

use super::Rust;
use crate::modules::{IsFile, Manifests, ModuleRules};

/// A folder may belong to an inline module, so the search for a file's parent goes this far up.
const MAX_FOLDERS_TO_PARENT: usize = 3;

impl ModuleRules for Rust {
    fn may_be_manifest(&self, path: &str) -> bool {
        paths::file_name(path) == "Cargo.toml"
    }

    fn summarize(&self, path: &str, text: &str) -> Option<String> {
        let manifest: toml::Table = text.parse().ok()?;
        let field = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let library = Library {
            name: field("lib", "name")
                .or(field("package", "name"))?
                .replace('-', "_"),
            root: paths::join(
                paths::parent(path),
                field("lib", "path").unwrap_or("src/lib.rs"),
            )?,
        };
        serde_json::to_string(&library).ok()
    }

    fn problem(&self, _path: &str, text: &str) -> Option<String> {
        let error = text.parse::<toml::Table>().err()?;
        Some(error.message().trim().replace('\n', "; "))
    }

    fn finder(&self, manifests: Manifests, _is_file: IsFile) -> Box<dyn ModuleFinder> {
        let libraries = manifests
            .values()
            .filter_map(|summary| serde_json::from_str(summary).ok());
        Box::new(Crates {
            libraries: libraries.collect(),
        })
    }
}

/// A crate that others can name.
#[derive(Serialize, Deserialize)]
struct Library {
    name: String,
    /// The path of its top file.
    root: String,
}

struct Crates {
    libraries: Vec<Library>,
}

impl ModuleFinder for Crates {
    fn find(&self, probe: &mut Probe, from: &Unit, path: &ModulePath) -> Module {
        let file = match path {
            ModulePath::Own => return Module::File(from.id),
            ModulePath::Child(name) => child_module(probe, &from.path, name),
            ModulePath::File(relative) => paths::join(paths::parent(&from.path), relative),
            ModulePath::Parent { levels } => ancestor_module(probe, &from.path, *levels),
            ModulePath::Root => Some(crate_root(probe, &from.path)),
            ModulePath::Group(_) | ModulePath::OwnGroup => None,
            ModulePath::Written(name) => {
                let named = self
                    .libraries
                    .iter()
                    .filter(|library| library.name == *name);
                match named.max_by_key(|library| paths::shared_depth(&library.root, &from.path)) {
                    Some(nearest) => Some(nearest.root.clone()),
                    None => return Module::External(name.to_string()),
                }
            }
        };
        probe.first_file(file).unwrap_or(Module::Missing)
    }
}

fn child_module(probe: &mut Probe, file: &str, name: &str) -> Option<String> {
    let folder = paths::parent(file);
    let beside = paths::child(folder, name);
    if is_crate_root(file) || paths::stem(file) == "mod" {
        return module_file(probe, &beside);
    }
    let below = paths::child(&paths::child(folder, paths::stem(file)), name);
    // Any file can be the root of a crate, whose modules then stand beside it.
    module_file(probe, &below).or_else(|| module_file(probe, &beside))
}

fn ancestor_module(probe: &mut Probe, file: &str, levels: u32) -> Option<String> {
    let mut module = file.to_owned();
    for _ in 0..levels {
        module = parent_module(probe, &module)?;
    }
    Some(module)
}

fn crate_root(probe: &mut Probe, file: &str) -> String {
    let mut module = file.to_owned();
    while let Some(parent) = parent_module(probe, &module) {
        module = parent;
    }
    module
}

fn parent_module(probe: &mut Probe, file: &str) -> Option<String> {
    if is_crate_root(file) {
        return None;
    }
    // A `mod.rs` is the module of its own folder.
    let own_folders = usize::from(paths::stem(file) == "mod");
    for folder in paths::ancestors(file)
        .skip(own_folders)
        .take(MAX_FOLDERS_TO_PARENT)
    {
        let parent = module_file(probe, folder).or_else(|| root_in(probe, folder, file));
        if let Some(parent) = parent
            && parent != file
            && !parent.starts_with('.')
        {
            return Some(parent);
        }
    }
    None
}

/// A package may have both a library and a program, and a file belongs to the one that declares it.
fn root_in(probe: &mut Probe, folder: &str, file: &str) -> Option<String> {
    let library = paths::child(folder, "lib.rs");
    let program = paths::child(folder, "main.rs");
    let module = paths::below(file, folder)?.split(['/', '.']).next()?;
    if probe.declares(&program, module) && !probe.declares(&library, module) {
        return Some(program);
    }
    [library, program]
        .into_iter()
        .find(|root| probe.file(root).is_some())
}

fn module_file(probe: &mut Probe, base: &str) -> Option<String> {
    [format!("{base}.rs"), paths::child(base, "mod.rs")]
        .into_iter()
        .find(|path| probe.file(path).is_some())
}

fn is_crate_root(file: &str) -> bool {
    let folder = paths::parent(file);
    let is_in_source = paths::parent(folder).split('/').any(|part| part == "src");
    let is_target =
        matches!(paths::file_name(folder), "tests" | "examples" | "benches") && !is_in_source;
    matches!(paths::file_name(file), "lib.rs" | "main.rs")
        || is_target
        || folder.ends_with("src/bin")
}
