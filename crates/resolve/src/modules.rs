//! What an import can lead to, and the means by which a language finds that among the indexed files.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use sliver_model::{Dependency, FileId, ModulePath, Name, ProjectImport, Space, locked};

use crate::{
    ProvidedName, Unit, World,
    dependencies::{library_key, name_key, path_key},
};

/// A language's rules for finding modules.
pub trait ModuleFinder: Send + Sync {
    fn find(&self, probe: &mut Probe, from: &Unit, path: &ModulePath) -> Module;

    /// Whether the manifest above a file names a library. It is asked only of those that rules list.
    fn is_declared(&self, _from: &Unit, _library: &str) -> bool {
        false
    }

    /// Whether two files are compiled together.
    fn is_same_project(&self, _one: &Unit, _other: &Unit) -> bool {
        true
    }

    /// How many references lead from one file's project to another's, if any do.
    fn references_between(&self, _from: &Unit, _to: &Unit) -> Option<usize> {
        None
    }

    /// What the manifests of a file's project import for it.
    fn project_imports(&self, _from: &Unit) -> Vec<ProjectImport> {
        Vec::new()
    }

    /// What a framework may import for a file under a name that the file does not bind. The first
    /// of them that exists counts.
    fn implicit_imports(&self, _: &mut Probe, _from: &Unit, _name: &str) -> Vec<ImplicitImport> {
        Vec::new()
    }
}

/// An export that a file uses without importing it.
pub struct ImplicitImport {
    pub(crate) file: FileId,
    pub(crate) export: Name,
}

impl ImplicitImport {
    pub fn new(unit: &Unit, export: &str) -> Self {
        Self {
            file: unit.id,
            export: export.into(),
        }
    }
}

pub enum Module {
    File(FileId),
    /// A folder with no file of its own, whose members are its files and folders.
    Folder(String),
    Package(Package),
    /// A library, by its path.
    External(String),
    /// It should be in the repository, and is not.
    Missing,
}

/// A set of files that share their top-level names.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Package {
    /// The files that declare this name. If there are none, it is a library's.
    Named(Name),
    /// A namespace that any file can add to, by its full name.
    Namespace(Name),
    Folder(Name),
    /// Tests that stand in a package's folder, but see it from outside.
    TestsInFolder(Name),
    /// The files that a framework knows by this name.
    Group(Name),
    /// All the files of a language.
    Everything,
}

/// Asks the world for paths, and logs the asking.
pub struct Probe<'w> {
    world: &'w dyn World,
    dependencies: Vec<Dependency>,
}

/// The module that was found, and what finding it depended on.
pub(crate) struct Lookup {
    pub module: Module,
    pub dependencies: Vec<Dependency>,
}

impl<'w> Probe<'w> {
    pub(crate) fn run(world: &dyn World, find: impl FnOnce(&mut Probe) -> Module) -> Lookup {
        let mut probe = Probe {
            world,
            dependencies: Vec::new(),
        };
        let module = find(&mut probe);
        let mut dependencies = probe.dependencies;
        dependencies.sort_unstable();
        dependencies.dedup();
        Lookup {
            module,
            dependencies,
        }
    }

    /// Logs that the answer depends on whether a path exists.
    pub fn depend_on(&mut self, path: &str) {
        self.dependencies
            .push(path_key(&self.world.real_path(path)));
    }

    pub fn file(&mut self, path: &str) -> Option<FileId> {
        self.depend_on(path);
        self.world.file(&self.world.real_path(path))
    }

    /// The module in the first of these files that exists.
    pub fn first_file(&mut self, paths: impl IntoIterator<Item = String>) -> Option<Module> {
        paths
            .into_iter()
            .find_map(|path| self.file(&path))
            .map(Module::File)
    }

    pub fn has_folder(&mut self, path: &str) -> bool {
        self.depend_on(path);
        self.world.has_folder(&self.world.real_path(path))
    }

    /// Logs that the answer depends on what a name means in a file.
    pub fn depend_on_name(&mut self, unit: &Unit, name: &str) {
        self.dependencies.push(name_key(unit, name));
    }

    /// The files that provide a name, by their paths.
    pub fn providers(&mut self, name: &ProvidedName) -> Vec<&'w Unit> {
        self.dependencies.push(name.dependency());
        let ids = self.world.providers(name.key()).into_iter();
        let mut units: Vec<_> = ids.filter_map(|id| self.world.unit(id)).collect();
        units.sort_by_key(|unit| &unit.path);
        units
    }

    /// Whether the file at `path` exports a module or a type of this name.
    pub fn declares(&mut self, path: &str, name: &str) -> bool {
        let Some(unit) = self.file(path).and_then(|id| self.world.unit(id)) else {
            return false;
        };
        self.dependencies.push(name_key(unit, name));
        unit.interface
            .exports
            .get(name, Space::TYPE)
            .next()
            .is_some()
    }
}

/// The lookups of one state of the index. It is made anew when files or manifests change.
pub struct Modules {
    finder: Box<dyn ModuleFinder>,
    cache: Mutex<FxHashMap<(FileId, ModulePath), Arc<Lookup>>>,
    /// Whether any file imports each library that was asked about.
    imported: Mutex<FxHashMap<&'static str, bool>>,
}

impl Modules {
    pub fn new(finder: impl ModuleFinder + 'static) -> Self {
        Self {
            finder: Box::new(finder),
            cache: Mutex::default(),
            imported: Mutex::default(),
        }
    }

    pub(crate) fn declares_library(&self, from: &Unit, name: &str) -> bool {
        self.finder.is_declared(from, name)
    }

    pub(crate) fn finder(&self) -> &dyn ModuleFinder {
        self.finder.as_ref()
    }

    pub(crate) fn uses_library(&self, world: &dyn World, from: &Unit, name: &'static str) -> bool {
        let is_imported = *locked(&self.imported)
            .entry(name)
            .or_insert_with(|| world.is_provided(library_key(name)));
        is_imported || self.finder.is_declared(from, name)
    }

    /// Adds to `dependencies` what the answer depends on.
    pub(crate) fn implicit_imports(
        &self,
        world: &dyn World,
        from: &Unit,
        name: &str,
        dependencies: &mut Vec<Dependency>,
    ) -> Vec<ImplicitImport> {
        let mut probe = Probe {
            world,
            dependencies: Vec::new(),
        };
        let imports = self.finder.implicit_imports(&mut probe, from, name);
        dependencies.append(&mut probe.dependencies);
        imports
    }

    pub(crate) fn look_up(&self, world: &dyn World, from: &Unit, path: &ModulePath) -> Arc<Lookup> {
        let key = (from.id, path.clone());
        if let Some(known) = locked(&self.cache).get(&key) {
            return known.clone();
        }
        let lookup = Arc::new(Probe::run(world, |probe| {
            self.finder.find(probe, from, path)
        }));
        locked(&self.cache).insert(key, lookup.clone());
        lookup
    }
}
