//! The repository as it was before a diff: the index, with the old versions of the changed files.

use std::{borrow::Cow, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{Def, FileId, Result, SymbolId, paths};
use sliver_resolve::{Barrels, Modules, Readings, Unit, World, provided_keys};

use crate::{
    delta::{revisions::Revision, version::FileVersion},
    world::IndexWorld,
};

pub(super) struct EarlierWorld<'w> {
    now: &'w IndexWorld<'w>,
    modules: Modules,
    old: OldFiles,
    /// The changed files by their present paths.
    revisions: FxHashMap<&'w str, &'w Revision>,
    /// The id that each changed path had, if it was a file.
    ids: Arc<FxHashMap<String, Option<FileId>>>,
    barrels: Barrels,
}

/// Their ids go on from those of the index, and a definition's slot follows from its position.
#[derive(Default)]
struct OldFiles {
    first_id: usize,
    units: Vec<Unit>,
    providers: FxHashMap<i64, Vec<FileId>>,
    folders: FxHashSet<String>,
}

/// A symbol of the earlier world.
#[derive(Clone, Copy)]
pub(super) struct EarlierSymbol<'w> {
    pub unit: &'w Unit,
    /// A file has none.
    pub def: Option<&'w Def>,
}

impl<'w> EarlierWorld<'w> {
    pub fn new(now: &'w IndexWorld<'w>, files: &'w [Revision]) -> Result<Self> {
        let store = now.graph.store;
        let mut old = OldFiles {
            first_id: store.catalog().id_limit().max(1),
            ..OldFiles::default()
        };
        let mut revisions = FxHashMap::default();
        let mut ids = FxHashMap::default();
        for file in files.iter().filter(|file| file.is_in_tree) {
            if let Some(new) = &file.after {
                revisions.insert(new.path().as_str(), file);
                ids.entry(new.path().to_string()).or_insert(None);
            }
            if let Some(version) = &file.before {
                ids.insert(version.path().to_string(), Some(old.add(version)));
            }
        }
        let ids = Arc::new(ids);
        let (changed, catalog) = (ids.clone(), store.catalog().clone());
        let was_file = move |path: &str| match changed.get(path) {
            Some(id) => id.is_some(),
            None => catalog.readable(&catalog.real_path(path)).is_some(),
        };
        Ok(Self {
            now,
            modules: sliver_languages::modules(store.manifests()?, was_file),
            old,
            revisions,
            ids,
            barrels: Barrels::default(),
        })
    }

    pub fn revision_at(&self, path: &str) -> Option<&'w Revision> {
        self.revisions.get(path).copied()
    }

    pub fn former_unit(&self, file: &Revision) -> Option<&Unit> {
        self.unit(self.file(file.before.as_ref()?.path())?)
    }

    pub fn read(&self, unit: &Unit) -> Result<Readings> {
        let readings = sliver_resolve::read(self, &self.modules, unit);
        self.now.check()?;
        Ok(readings)
    }

    /// Whether an id is that of a symbol in the old version of a changed file.
    pub fn is_old(&self, id: SymbolId) -> bool {
        id.file().index() >= self.old.first_id
    }

    /// It takes the ids of the index too.
    pub fn symbol(&self, id: SymbolId) -> Option<EarlierSymbol<'_>> {
        let unit = self.unit(id.file())?;
        // Slots follow the order of the definitions until a file is edited.
        let in_order = (id.slot() as usize).checked_sub(1);
        let position = in_order
            .filter(|&position| unit.slots.get(position) == Some(&id.slot()))
            .or_else(|| unit.slots.iter().position(|&slot| slot == id.slot()));
        let def = position.map(|position| &unit.interface.defs[position]);
        Some(EarlierSymbol { unit, def })
    }
}

impl EarlierSymbol<'_> {
    pub fn qualified(&self) -> &str {
        self.def.map_or("", |def| &def.qualified)
    }
}

impl OldFiles {
    fn add(&mut self, version: &FileVersion) -> FileId {
        let id = FileId((self.first_id + self.units.len()) as u32);
        let interface = version.facts.interface.clone();
        let slots = (1..=interface.defs.len() as u32).collect();
        let language = version.top.symbol.language;
        let mut unit =
            sliver_languages::unit(id, version.path().clone(), language, interface, slots);
        unit.bodies = version.facts.bodies.clone();
        for key in provided_keys(&unit) {
            self.providers.entry(key).or_default().push(id);
        }
        self.folders
            .extend(paths::ancestors(&unit.path).map(str::to_owned));
        self.units.push(unit);
        id
    }
}

impl World for EarlierWorld<'_> {
    fn real_path<'p>(&self, path: &'p str) -> Cow<'p, str> {
        self.now.real_path(path)
    }

    fn file(&self, path: &str) -> Option<FileId> {
        match self.ids.get(path) {
            Some(&id) => id,
            None => self.now.file(path),
        }
    }

    fn has_folder(&self, path: &str) -> bool {
        self.old.folders.contains(path) || self.now.has_folder(path)
    }

    fn unit(&self, id: FileId) -> Option<&Unit> {
        match id.index().checked_sub(self.old.first_id) {
            Some(position) => self.old.units.get(position),
            None => self.now.unit(id),
        }
    }

    fn barrels(&self) -> &Barrels {
        &self.barrels
    }

    fn providers(&self, key: i64) -> Vec<FileId> {
        let catalog = self.now.graph.catalog();
        let mut providers = self.now.providers(key);
        providers.retain(|&id| {
            let file = catalog.get(id);
            file.is_some_and(|file| !self.ids.contains_key(file.path.as_str()))
        });
        providers.extend(self.old.providers.get(&key).into_iter().flatten());
        providers
    }
}
