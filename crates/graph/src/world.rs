//! Shows the index to the resolver, for questions that need more of a site than is stored.

use std::{
    borrow::Cow,
    cell::{OnceCell, RefCell},
};

use sliver_model::{Error, FileId, Result};
use sliver_resolve::{Barrels, Modules, Readings, Unit, World};
use sliver_store::StoredFacts;

use crate::{Graph, cache::Cache};

/// Loads each file's interface when it is first asked for, and keeps it.
pub(crate) struct IndexWorld<'g> {
    pub graph: &'g Graph<'g>,
    pub modules: Modules,
    /// By file id.
    units: Vec<OnceCell<Option<Box<Unit>>>>,
    providers: Cache<i64, Vec<FileId>>,
    barrels: Barrels,
    /// A read that failed, which the resolver took for a miss.
    failure: RefCell<Option<Error>>,
}

impl<'g> IndexWorld<'g> {
    pub fn new(graph: &'g Graph<'g>) -> Result<Self> {
        let catalog = graph.store.catalog().clone();
        let units = (0..catalog.id_limit()).map(|_| OnceCell::new()).collect();
        let is_file = move |path: &str| catalog.readable(&catalog.real_path(path)).is_some();
        Ok(Self {
            graph,
            modules: sliver_languages::modules(graph.store.manifests()?, is_file),
            units,
            providers: Cache::default(),
            barrels: Barrels::default(),
            failure: RefCell::default(),
        })
    }

    /// A file with its bodies, ready to be [`Self::read`].
    pub fn whole_unit(&self, id: FileId) -> Result<Unit> {
        self.decode(id, &self.graph.store.facts(id)?)
    }

    /// Like [`Self::whole_unit`], with the sites that the index does without.
    pub fn detailed_unit(&self, id: FileId) -> Result<Unit> {
        let file = self.graph.file(id)?;
        let facts =
            sliver_languages::extract_in_detail(file.language, &self.graph.source(id)?.text);
        let slots = self.graph.store.facts_without_bodies(id)?.slots()?;
        let mut unit =
            sliver_languages::unit(id, file.path.clone(), file.language, facts.interface, slots);
        unit.bodies = facts.bodies;
        Ok(unit)
    }

    pub fn read(&self, unit: &Unit) -> Result<Readings> {
        let readings = sliver_resolve::read(self, &self.modules, unit);
        self.check()?;
        Ok(readings)
    }

    /// Fails if a read did, since what was resolved is then not to be believed.
    pub fn check(&self) -> Result<()> {
        match self.failure.take() {
            Some(failure) => Err(failure),
            None => Ok(()),
        }
    }

    fn decode(&self, id: FileId, stored: &StoredFacts) -> Result<Unit> {
        let file = self.graph.file(id)?;
        let (interface, slots) = (stored.interface()?, stored.slots()?);
        let mut unit =
            sliver_languages::unit(id, file.path.clone(), file.language, interface, slots);
        unit.bodies = stored.bodies()?;
        Ok(unit)
    }

    fn note_failure<T>(&self, outcome: Result<T>) -> Option<T> {
        match outcome {
            Ok(value) => Some(value),
            Err(error) => {
                self.failure.borrow_mut().get_or_insert(error);
                None
            }
        }
    }
}

impl World for IndexWorld<'_> {
    fn real_path<'p>(&self, path: &'p str) -> Cow<'p, str> {
        self.graph.catalog().real_path(path)
    }

    fn file(&self, path: &str) -> Option<FileId> {
        self.graph.catalog().readable(path).map(|file| file.id)
    }

    fn has_folder(&self, path: &str) -> bool {
        self.graph.catalog().has_folder(path)
    }

    fn unit(&self, id: FileId) -> Option<&Unit> {
        let load = || {
            self.graph.catalog().get(id)?;
            let stored = self.note_failure(self.graph.store.facts_without_bodies(id))?;
            self.note_failure(self.decode(id, &stored)).map(Box::new)
        };
        self.units.get(id.index())?.get_or_init(load).as_deref()
    }

    fn barrels(&self) -> &Barrels {
        &self.barrels
    }

    fn providers(&self, key: i64) -> Vec<FileId> {
        let load = || self.graph.store.providers(key);
        let providers = self.providers.get_or_load(key, load);
        self.note_failure(providers).unwrap_or_default()
    }
}
