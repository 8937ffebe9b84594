//! Writes loaded files into the store, and marks the files that depend on what changed.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{Dependency, Family, FileId, Result, paths};
use sliver_resolve::{Unit, changed_keys, library_key, path_key, provided_keys};
use sliver_store::{File, IndexCounter, Store, TextIndex};

use super::loading::{Loaded, LoadedFile};
use crate::{Changes, scip::content_key, slots::assign_slots, world::decode_unit};

/// FTS5 writes out a segment, and later merges it, whenever a statement on another table may need
/// undoing. So the texts of many files wait, up to this size, and are then written in a row.
const MAX_WAITING_TEXT_BYTES: usize = 512 << 10;

pub struct Writer<'s> {
    store: &'s mut Store,
    changes: Changes,
    /// In the first load no file has been resolved yet, so none has to be marked.
    is_first_load: bool,
    /// What has changed since the last commit.
    changed_keys: FxHashSet<Dependency>,
    /// The families whose manifests have changed since the last commit.
    changed_families: FxHashSet<Family>,
    /// For the key of each library that a changed file imports or imported: whether any file did at
    /// the last commit.
    libraries_before: FxHashMap<i64, bool>,
    /// Any import may go through a link.
    have_links_changed: bool,
    waiting_texts: Vec<(FileId, TextIndex)>,
    waiting_text_bytes: usize,
}

impl<'s> Writer<'s> {
    /// The caller has begun a write.
    pub fn new(store: &'s mut Store) -> Result<Self> {
        let is_first_load = store.catalog().id_limit() == 0;
        // A first load that was killed has left no indexes, without which marking would crawl.
        if !is_first_load && !store.has_indexes()? {
            store.create_indexes()?;
        }
        Ok(Self {
            store,
            changes: Changes::default(),
            is_first_load,
            changed_keys: FxHashSet::default(),
            changed_families: FxHashSet::default(),
            libraries_before: FxHashMap::default(),
            have_links_changed: false,
            waiting_texts: Vec::new(),
            waiting_text_bytes: 0,
        })
    }

    pub fn put(&mut self, loaded: Loaded) -> Result<()> {
        match loaded {
            Loaded::Unchanged { file, stamp } => self.store.set_stamp(file, stamp),
            Loaded::Changed(file) => self.replace(*file),
        }
    }

    pub fn remove(&mut self, file: &File) -> Result<()> {
        let old = self.remove_content(file)?;
        self.store.remove_file(file.id)?;
        self.note_path(&file.path);
        self.note_change(old, None);
        self.set_manifest(&file.path, None)
    }

    /// Commits the files so far together with the marks that they cause.
    pub fn commit_so_far(&mut self) -> Result<()> {
        self.write_waiting_texts()?;
        self.mark_dependents()?;
        self.store.commit()?;
        self.store.begin_write()
    }

    /// Leaves the transaction open.
    pub fn finish(mut self) -> Result<Changes> {
        self.write_waiting_texts()?;
        self.mark_dependents()?;
        self.changes.added.sort();
        self.changes.changed.sort();
        self.changes.removed.sort();
        Ok(self.changes)
    }

    fn replace(&mut self, file: LoadedFile) -> Result<()> {
        let record = &file.record;
        let old = match self.store.catalog().by_path(&record.path).cloned() {
            Some(stored) => {
                if stored.role != record.role {
                    // What a test offers is joined differently.
                    self.store.increase(IndexCounter::ChangedOffers, 1)?;
                }
                self.remove_content(&stored)?
            }
            None => None,
        };
        if old.is_none() {
            self.note_path(&record.path);
        }
        self.have_links_changed |= record.link.is_some() && !self.is_first_load;
        let id = self.store.put_file(record)?;
        if old.is_some() && !record.status.is_readable() {
            self.note_path(&record.path);
        }

        let slots = assign_slots(&file.interface.defs, old.as_ref());
        let path = record.path.clone();
        let unit = sliver_languages::unit(id, path, record.language, file.interface, slots);
        if let Some(facts) = &file.facts {
            self.store.put_facts(id, facts, &unit.slots)?;
            self.store
                .put_symbols(id, &unit.interface.defs, &unit.slots)?;
            self.note_libraries(&unit)?;
            self.store.put_provided_keys(id, &provided_keys(&unit))?;
        } else if old.is_some() {
            self.store.remove_resolution(id)?;
        }
        if let Some(text_index) = file.text_index {
            self.put_text(id, text_index)?;
        }

        if record.status.is_readable() {
            self.note_change(old, Some(unit));
        } else {
            self.note_change(old, None);
        }
        self.set_manifest(&record.path, file.manifest_summary.as_deref())
    }

    fn put_text(&mut self, file: FileId, text: TextIndex) -> Result<()> {
        self.waiting_text_bytes += text.bytes();
        self.waiting_texts.push((file, text));
        if self.waiting_text_bytes > MAX_WAITING_TEXT_BYTES {
            self.write_waiting_texts()?;
        }
        Ok(())
    }

    fn write_waiting_texts(&mut self) -> Result<()> {
        // An id that is lower than the one before it would end a segment too.
        self.waiting_texts.sort_by_key(|(file, _)| *file);
        for (file, text) in self.waiting_texts.drain(..) {
            self.store.put_text(file, &text)?;
        }
        self.waiting_text_bytes = 0;
        Ok(())
    }

    /// Removes what is stored for a file besides its row and its resolution. Gives the unit that
    /// it was, unless it was skipped.
    fn remove_content(&mut self, file: &File) -> Result<Option<Unit>> {
        self.changed_keys.insert(content_key(&file.path));
        self.have_links_changed |= file.link.is_some();
        self.store.remove_text(file.id)?;
        if !file.status.is_readable() {
            return Ok(None);
        }
        let unit = decode_unit(file, &self.store.facts_without_bodies(file.id)?)?;
        self.store.remove_facts(file.id)?;
        self.store.remove_symbols(file.id)?;
        self.note_libraries(&unit)?;
        self.store
            .remove_provided_keys(file.id, &provided_keys(&unit))?;
        Ok(Some(unit))
    }

    /// To be called before the keys that the file provides are added or removed.
    fn note_libraries(&mut self, unit: &Unit) -> Result<()> {
        if self.is_first_load {
            return Ok(());
        }
        for library in &unit.interface.libraries {
            let key = library_key(library);
            let is_imported = self.store.is_provided(key)?;
            self.libraries_before.entry(key).or_insert(is_imported);
        }
        Ok(())
    }

    /// Notes a path that is about to appear or has just vanished, and the folders that do so too.
    fn note_path(&mut self, path: &str) {
        if self.is_first_load {
            return;
        }
        self.changed_keys.insert(path_key(path));
        for folder in paths::ancestors(path) {
            if self.store.catalog().has_folder(folder) {
                break;
            }
            self.changed_keys.insert(path_key(folder));
        }
    }

    /// A file that is missing or skipped has no unit.
    fn note_change(&mut self, old: Option<Unit>, new: Option<Unit>) {
        if !self.is_first_load {
            let keys = changed_keys(old.as_ref(), new.as_ref());
            self.changed_keys.extend(keys);
        }
        match (old, new) {
            (Some(_), Some(new)) => self.changes.changed.push(new.path.to_string()),
            (None, Some(new)) => self.changes.added.push(new.path.to_string()),
            (Some(old), None) => self.changes.removed.push(old.path.to_string()),
            (None, None) => {}
        }
    }

    fn set_manifest(&mut self, path: &str, summary: Option<&str>) -> Result<()> {
        if let Some(family) = sliver_languages::manifest_family(path)
            && self.store.set_manifest(path, summary)?
            && !self.is_first_load
        {
            self.changed_families.insert(family);
        }
        Ok(())
    }

    fn mark_dependents(&mut self) -> Result<()> {
        for changed in self.changed_keys.drain() {
            self.store.mark_dependents(changed)?;
        }
        let mut rules_changed = std::mem::take(&mut self.have_links_changed);
        for (key, was_imported) in self.libraries_before.drain() {
            rules_changed |= self.store.is_provided(key)? != was_imported;
        }
        if rules_changed || !self.changed_families.is_empty() {
            for file in self.store.catalog().iter() {
                if rules_changed || self.changed_families.contains(&file.language.family()) {
                    self.store.mark_dirty(file.id)?;
                }
            }
        }
        self.changed_families.clear();
        Ok(())
    }
}
