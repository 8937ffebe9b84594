//! Shows the store to the resolver as its [`World`].

use std::{
    borrow::Cow,
    sync::{Arc, Mutex, MutexGuard, OnceLock},
};

use rustc_hash::FxHashMap;
use sliver_model::{Error, FileId, Result, locked};
use sliver_resolve::{Barrels, Unit, World};
use sliver_store::{Catalog, File, Store, StoredFacts};

use crate::recent_units::RecentUnits;

/// Loads each file's interface when it is first asked for, and keeps it. The workers share one.
pub struct StoredWorld<'s> {
    store: Mutex<&'s mut Store>,
    catalog: Arc<Catalog>,
    /// By file id.
    units: Vec<OnceLock<Option<Arc<Unit>>>>,
    recent: Option<&'s RecentUnits>,
    providers: Mutex<FxHashMap<i64, Vec<FileId>>>,
    barrels: Barrels,
    /// The first read that failed. The resolver takes it for a miss.
    failure: OnceLock<Error>,
}

impl<'s> StoredWorld<'s> {
    pub fn new(store: &'s mut Store, recent: Option<&'s RecentUnits>) -> Self {
        let catalog = store.catalog().clone();
        Self {
            units: (0..catalog.id_limit()).map(|_| OnceLock::new()).collect(),
            recent,
            store: Mutex::new(store),
            catalog,
            providers: Mutex::default(),
            barrels: Barrels::default(),
            failure: OnceLock::new(),
        }
    }

    /// Other threads wait while the result is held.
    pub fn store(&self) -> MutexGuard<'_, &'s mut Store> {
        locked(&self.store)
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// Fails if any read did, since what was resolved in this world is then not to be kept.
    pub fn finish(self) -> Result<()> {
        match self.failure.into_inner() {
            Some(failure) => Err(failure),
            None => Ok(()),
        }
    }

    fn load_interface(&self, file: &File) -> Result<Arc<Unit>> {
        let stored = self.store().facts_without_bodies(file.id)?;
        match self.recent {
            Some(recent) => recent.decode(file, stored),
            None => decode_unit(file, &stored).map(Arc::new),
        }
    }

    fn note_failure<T>(&self, outcome: Result<T>) -> Option<T> {
        match outcome {
            Ok(value) => Some(value),
            Err(error) => {
                self.failure.get_or_init(|| error);
                None
            }
        }
    }
}

impl World for StoredWorld<'_> {
    fn real_path<'p>(&self, path: &'p str) -> Cow<'p, str> {
        self.catalog.real_path(path)
    }

    fn file(&self, path: &str) -> Option<FileId> {
        self.catalog.readable(path).map(|file| file.id)
    }

    fn has_folder(&self, path: &str) -> bool {
        self.catalog.has_folder(path)
    }

    fn unit(&self, id: FileId) -> Option<&Unit> {
        let load = || self.note_failure(self.load_interface(self.catalog.get(id)?));
        self.units.get(id.index())?.get_or_init(load).as_deref()
    }

    fn barrels(&self) -> &Barrels {
        &self.barrels
    }

    fn is_provided(&self, key: i64) -> bool {
        let is_provided = self.store().is_provided(key);
        self.note_failure(is_provided).unwrap_or_default()
    }

    fn providers(&self, key: i64) -> Vec<FileId> {
        let load = || {
            let providers = self.store().providers(key);
            self.note_failure(providers).unwrap_or_default()
        };
        let mut known = locked(&self.providers);
        known.entry(key).or_insert_with(load).clone()
    }
}

/// The unit has bodies only if they were read.
pub fn decode_unit(file: &File, stored: &StoredFacts) -> Result<Unit> {
    let mut unit = sliver_languages::unit(
        file.id,
        file.path.clone(),
        file.language,
        stored.interface()?,
        stored.slots()?,
    );
    unit.bodies = stored.bodies()?;
    Ok(unit)
}
