//! Finds the module that a specifier means, among the indexed files. One file per family of languages.

mod cargo;
mod node;
mod python;

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, OnceLock},
};

use rustc_hash::FxHashMap;
use sliver_model::{Dependency, Family, FileId, Name, locked, paths};

use crate::{Unit, World, keys::path_key};

/// What matters to resolution in each manifest, by path. See [`manifest`].
pub type Manifests = BTreeMap<String, String>;

/// The languages that a file of this name may steer.
pub fn manifest_family(path: &str) -> Option<Family> {
    match paths::file_name(path) {
        "pyproject.toml" | "setup.py" | "setup.cfg" => Some(Family::Python),
        "go.mod" => Some(Family::Go),
        "Cargo.toml" => Some(Family::Rust),
        name => name.ends_with(".json").then_some(Family::Script),
    }
}

/// If the file is a manifest, the part of it that resolution reads. Any other change to it, such as a new version
/// or dependency, resolves nothing again.
pub fn manifest(path: &str, text: &str) -> Option<String> {
    match manifest_family(path)? {
        Family::Go => Some(
            text.lines()
                .find_map(|line| line.strip_prefix("module"))?
                .split_whitespace()
                .next()?
                .trim_matches('"')
                .to_owned(),
        ),
        Family::Rust => cargo::essence(text),
        Family::Script => node::essence(paths::file_name(path), text),
        _ => Some(String::new()),
    }
}

pub enum Target {
    File(FileId),
    Folder(String),
    Package(String),
    External(String),
    /// It should be in the repository, and is not.
    Missing,
}

pub struct Lookup {
    pub target: Target,
    pub reads: Vec<Dependency>,
}

/// Asks the world for paths, and logs the asking.
struct Probe<'w> {
    world: &'w dyn World,
    reads: Vec<Dependency>,
}

impl Probe<'_> {
    fn run(world: &dyn World, look: impl FnOnce(&mut Probe) -> Target) -> Lookup {
        let mut probe = Probe {
            world,
            reads: Vec::new(),
        };
        let target = look(&mut probe);
        probe.reads.sort_unstable();
        probe.reads.dedup();
        Lookup {
            target,
            reads: probe.reads,
        }
    }

    fn file(&mut self, path: &str) -> Option<FileId> {
        self.reads.push(path_key(path));
        self.world.file(path)
    }

    /// Whether the file at `path` has a top-level name.
    fn declares(&mut self, path: &str, name: &str) -> bool {
        self.file(path)
            .and_then(|id| self.world.unit(id))
            .is_some_and(|unit| {
                self.reads.push(Dependency {
                    key: unit.key,
                    names: crate::keys::name_bits(name),
                });
                unit.facts
                    .exports
                    .get(name, sliver_model::Space::TYPE)
                    .next()
                    .is_some()
            })
    }

    fn folder(&mut self, path: &str) -> bool {
        self.reads.push(path_key(path));
        self.world.has_folder(path)
    }
}

/// The lookups of one state of the index. It is made anew when files or manifests change.
pub struct Modules {
    manifests: Manifests,
    /// For the JavaScript resolver, which has to own its file system.
    is_file: node::IsFile,
    node: OnceLock<node::Resolver>,
    cache: Mutex<FxHashMap<(FileId, Name), Arc<Lookup>>>,
}

impl Modules {
    pub fn new(
        manifests: Manifests,
        is_file: impl Fn(&str) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self {
            manifests,
            is_file: Arc::new(is_file),
            node: OnceLock::new(),
            cache: Mutex::default(),
        }
    }

    pub(crate) fn look_up(
        &self,
        world: &dyn World,
        from: &Unit,
        path: &sliver_model::ModulePath,
    ) -> Arc<Lookup> {
        use sliver_model::ModulePath as P;
        let specifier = &*match path {
            P::Own => String::new(),
            P::Written(name) => name.to_string(),
            P::Child(name) => format!("mod {name}"),
            P::File(name) => format!("path {name}"),
            P::Parent { levels } => format!("super {levels}"),
            P::Root => "crate".to_owned(),
        };
        let cache = || locked(&self.cache);
        let key = (from.id, Name::from(specifier));
        if let Some(known) = cache().get(&key) {
            return known.clone();
        }
        let lookup = Arc::new(Probe::run(world, |probe| self.find(probe, from, specifier)));
        cache().insert(key, lookup.clone());
        lookup
    }

    fn find(&self, probe: &mut Probe, from: &Unit, specifier: &str) -> Target {
        match from.language.family() {
            Family::Go | Family::Java if specifier.is_empty() => {
                package_of(from).map_or(Target::Missing, Target::Package)
            }
            _ if specifier.is_empty() => Target::File(from.id),
            Family::Script => self
                .node
                .get_or_init(|| node::Resolver::new(&self.manifests, self.is_file.clone()))
                .find(probe, &from.path, specifier),
            Family::Python => python::find(probe, &self.manifests, &from.path, specifier),
            Family::Rust => cargo::find(probe, &self.manifests, &from.path, specifier),
            Family::Go => self.go_package(&from.path, specifier),
            Family::Java => Target::Package(specifier.to_owned()),
            Family::Prose | Family::NameLevel => by_path(probe, from, specifier),
        }
    }

    fn go_package(&self, from: &str, specifier: &str) -> Target {
        let modules = self
            .manifests
            .iter()
            .filter(|(path, _)| paths::file_name(path) == "go.mod");
        let inside = modules.filter_map(|(path, module)| {
            Some((path, module.len(), paths::below(specifier, module)?))
        });
        match inside.max_by_key(|(path, length, _)| (*length, paths::shared_depth(path, from))) {
            Some((path, _, rest)) => paths::join(paths::parent(path), rest)
                .map_or(Target::Missing, |folder| {
                    Target::Package(format!("/{folder}"))
                }),
            None => Target::External(specifier.to_owned()),
        }
    }
}

/// A link or an `#include`: beside the file, or under one of the folders above it.
fn by_path(probe: &mut Probe, from: &Unit, specifier: &str) -> Target {
    let own_extension = format!("{specifier}.{}", paths::extension(&from.path));
    let folders = paths::ancestors(&from.path)
        .filter(|folder| !specifier.starts_with('/') || folder.is_empty());
    let folders = folders.take(if specifier.starts_with('.') {
        1
    } else {
        usize::MAX
    });
    let candidates = folders.flat_map(|folder| {
        [specifier, &own_extension, &format!("include/{specifier}")]
            .map(|relative| paths::join(folder, relative))
    });
    candidates
        .flatten()
        .find_map(|path| probe.file(&path))
        .map_or(Target::Missing, Target::File)
}

pub fn submodule(world: &dyn World, folder: &str, name: &str) -> Lookup {
    Probe::run(world, |probe| {
        python::module_at(probe, &paths::child(folder, name)).unwrap_or(Target::Missing)
    })
}

/// The set of files whose top-level names this one shares, in a language that has such sets.
pub fn package_of(unit: &Unit) -> Option<String> {
    match unit.language.family() {
        Family::Go => Some(format!(
            "/{}{}",
            paths::parent(&unit.path),
            if unit.facts.package.ends_with("_test") {
                " test"
            } else {
                ""
            }
        )),
        Family::Java => Some(unit.facts.package.to_string()),
        Family::Rust => Some("rust".to_owned()),
        _ => None,
    }
}
