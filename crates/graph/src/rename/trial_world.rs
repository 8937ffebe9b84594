//! The repository as it would be after a rename: the index, with the edited files in their place.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use sliver_model::{FileId, Result};
use sliver_resolve::{Barrels, Unit, World, provided_keys};
use sliver_workspace::replaced;

use super::{
    family::Family,
    searched::{ReadSites, SearchedFile, unit_of},
};
use crate::world::IndexWorld;

/// Files and symbols keep their ids in it, so that outcomes can be compared.
pub(super) struct TrialWorld<'w> {
    index: &'w IndexWorld<'w>,
    edited: FxHashMap<FileId, Unit>,
    providers: FxHashMap<i64, Vec<FileId>>,
    barrels: Barrels,
}

impl<'w> TrialWorld<'w> {
    pub fn new(index: &'w IndexWorld<'w>, family: &Family, files: &[SearchedFile]) -> Self {
        let mut world = Self {
            index,
            edited: FxHashMap::default(),
            providers: FxHashMap::default(),
            barrels: Barrels::default(),
        };
        for file in files {
            let replacements = file.replacements(family);
            let old = &file.unit;
            if replacements.is_empty() || old.language.is_prose() {
                continue;
            }
            let facts = family.extract(old.language, &replaced(&file.source.text, &replacements));
            let unit = unit_of(file.file, facts, old.slots.clone());
            for key in provided_keys(&unit) {
                world.providers.entry(key).or_default().push(old.id);
            }
            world.edited.insert(old.id, unit);
        }
        world
    }

    pub fn edited(&self) -> impl Iterator<Item = &Unit> {
        self.edited.values()
    }

    pub fn is_edited(&self, id: FileId) -> bool {
        self.edited.contains_key(&id)
    }

    /// The sites that a file would have, given all of it as it is now.
    pub fn sites(&self, current: &Unit) -> Result<ReadSites> {
        let unit = self.edited.get(&current.id).unwrap_or(current);
        let readings = sliver_resolve::read(self, &self.index.modules, unit);
        self.index.check()?;
        Ok(ReadSites::of(unit, readings.sites))
    }
}

impl World for TrialWorld<'_> {
    fn real_path<'p>(&self, path: &'p str) -> Cow<'p, str> {
        self.index.real_path(path)
    }

    fn file(&self, path: &str) -> Option<FileId> {
        self.index.file(path)
    }

    fn has_folder(&self, path: &str) -> bool {
        self.index.has_folder(path)
    }

    fn unit(&self, id: FileId) -> Option<&Unit> {
        self.edited.get(&id).or_else(|| self.index.unit(id))
    }

    fn barrels(&self) -> &Barrels {
        &self.barrels
    }

    fn providers(&self, key: i64) -> Vec<FileId> {
        let mut providers = self.index.providers(key);
        providers.retain(|&id| !self.is_edited(id));
        providers.extend(self.providers.get(&key).into_iter().flatten());
        providers
    }
}
