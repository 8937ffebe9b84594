//! Resolves the dirty files, showing the store to the resolver as its [`World`].

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{Error, FileId, Interface, Resolution, Result, locked};
use sliver_resolve::{Modules, Unit, World};
use sliver_store::{Catalog, File, Store, StoredFacts};

use crate::{Progress, pool::pipeline, scip};

/// Loaded facts are kept for one batch, which bounds memory however large the repository is.
const FILES_PER_BATCH: usize = 1500;

/// Runs inside the caller's transaction, committing between batches. Gives the number of files resolved.
pub fn resolve_dirty(store: &mut Store, progress: &Progress) -> Result<usize> {
    let dirty = store.dirty_files()?;
    progress.start(true, dirty.len());
    for (index, batch) in dirty.chunks(FILES_PER_BATCH).enumerate() {
        if index > 0 {
            store.commit()?;
            store.begin_write()?;
        }
        let catalog = store.catalog().clone();
        let files = catalog.clone();
        let modules = sliver_languages::modules(store.manifests()?, move |path| {
            files.readable(path).is_some()
        });
        let units = (0..catalog.id_limit()).map(|_| OnceLock::new()).collect();
        let world = StoredWorld {
            store: Mutex::new(store),
            catalog,
            units,
            providers: Mutex::default(),
            failure: OnceLock::new(),
        };
        pipeline(
            batch,
            |&id| (id, world.resolve(&modules, id)),
            |(id, resolution)| {
                progress.advance();
                locked(&world.store).put_resolution(id, &resolution)
            },
        )?;
        world.failure.into_inner().map_or(Ok(()), Err)?;
    }
    Ok(dirty.len())
}

pub fn has_folder(catalog: &Catalog, path: &str) -> bool {
    catalog
        .under(path)
        .any(|file| file.status.is_readable() && &*file.path != path)
}

/// A definition keeps the slot that it had, so that edges into it stay valid. New ones take the lowest free slots.
pub fn assign_slots(facts: &Interface, old: Option<&Unit>) -> Vec<u32> {
    let mut had: FxHashMap<_, _> = old
        .iter()
        .flat_map(|old| {
            old.interface
                .defs
                .iter()
                .map(|def| &def.qualified)
                .zip(old.slots.iter().copied())
        })
        .collect();
    let kept: Vec<_> = facts
        .defs
        .iter()
        .map(|def| had.remove(&def.qualified))
        .collect();
    let taken: FxHashSet<_> = kept.iter().flatten().collect();
    let mut free = (1..).filter(|slot| !taken.contains(slot));
    kept.iter()
        .filter_map(|slot| slot.or_else(|| free.next()))
        .collect()
}

pub fn load_unit(file: &File, stored: Option<&StoredFacts>) -> Result<Unit> {
    let (mut facts, mut slots) = (Interface::default(), Vec::new());
    if let Some(stored) = stored {
        slots = sliver_store::decode(&stored.slots)?;
        facts = sliver_store::decode(&stored.interface)?;
    }
    Ok(sliver_languages::unit(
        file.id,
        file.path.clone(),
        file.language,
        facts,
        slots,
    ))
}

pub fn load_whole_unit(file: &File, stored: Option<&StoredFacts>) -> Result<Unit> {
    let mut unit = load_unit(file, stored)?;
    if let Some(stored) = stored {
        unit.bodies = sliver_store::decode(&stored.bodies)?;
    }
    Ok(unit)
}

struct StoredWorld<'s> {
    store: Mutex<&'s mut Store>,
    catalog: Arc<Catalog>,
    units: Vec<OnceLock<Option<Box<Unit>>>>,
    providers: Mutex<FxHashMap<i64, Vec<FileId>>>,
    /// The first read that failed. The resolver takes it for a miss, and the batch is then thrown away.
    failure: OnceLock<Error>,
}

impl StoredWorld<'_> {
    fn or_note<T>(&self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| _ = self.failure.set(error)).ok()
    }

    fn resolve(&self, modules: &Modules, id: FileId) -> Resolution {
        let load = |file| {
            let stored = locked(&self.store).facts(id)?;
            load_whole_unit(file, stored.as_ref())
        };
        let Some(unit) = &self
            .catalog
            .get(id)
            .and_then(|file| self.or_note(load(file)))
        else {
            return Resolution::default();
        };
        // A panic costs this file its edges, and nothing else.
        let mut resolution =
            Error::catch(|| Ok(sliver_resolve::resolve(self, modules, unit))).unwrap_or_default();
        let imported = locked(&self.store).scip(id);
        if let Some(imported) = self.or_note(imported).flatten() {
            self.or_note(scip::overlay(
                &imported,
                unit,
                self,
                &self.catalog,
                &mut resolution,
            ));
        }
        resolution
    }
}

impl World for StoredWorld<'_> {
    fn file(&self, path: &str) -> Option<FileId> {
        self.catalog.readable(path).map(|file| file.id)
    }

    fn has_folder(&self, path: &str) -> bool {
        has_folder(&self.catalog, path)
    }

    fn unit(&self, id: FileId) -> Option<&Unit> {
        let load = || {
            let (file, stored) = (self.catalog.get(id)?, locked(&self.store).facts(id));
            self.or_note(stored.and_then(|stored| load_unit(file, stored.as_ref())))
                .map(Box::new)
        };
        self.units.get(id.index())?.get_or_init(load).as_deref()
    }

    fn providers(&self, key: i64) -> Vec<FileId> {
        let load = || {
            self.or_note(locked(&self.store).providers(key))
                .unwrap_or_default()
        };
        locked(&self.providers)
            .entry(key)
            .or_insert_with(load)
            .clone()
    }
}
