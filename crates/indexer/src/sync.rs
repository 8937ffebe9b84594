//! Writes what a walk found into the store, and marks the files that have to be resolved again.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashSet;
use sliver_model::{Dependency, Facts, Family, IndexStatus, Language, Result, hash, paths};
use sliver_resolve::{Unit, changed_keys, path_key, provided_keys};
use sliver_store::{Content, File, Store};

use crate::{
    Workspace, classify,
    passages::{self, Indexed},
    pool::pipeline,
    resolving, scip,
    walk::{Entry, EntryKind, Touched},
};

const FILES_PER_COMMIT: usize = 4000;
const UNFINISHED: &str = "unfinished syncs";

#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
    /// How many files were resolved again.
    pub resolved: usize,
}

/// How far a sync has come, for other threads to read.
#[derive(Default)]
pub struct Progress {
    is_busy: AtomicBool,
    is_linking: AtomicBool,
    done: AtomicUsize,
    total: AtomicUsize,
}

impl Progress {
    /// While a sync runs: what it is doing, and to how many files of how many.
    pub fn now(&self) -> Option<(&'static str, usize, usize)> {
        let doing = if self.is_linking.load(Relaxed) {
            "linking"
        } else {
            "reading"
        };
        self.is_busy
            .load(Relaxed)
            .then(|| (doing, self.done.load(Relaxed), self.total.load(Relaxed)))
    }

    /// Marks a sync as running until the result is dropped.
    pub(crate) fn begin(&self) -> impl Drop {
        struct Busy<'a>(&'a AtomicBool);
        impl Drop for Busy<'_> {
            fn drop(&mut self) {
                self.0.store(false, Relaxed);
            }
        }
        self.start(false, 0);
        self.is_busy.store(true, Relaxed);
        Busy(&self.is_busy)
    }

    pub(crate) fn start(&self, is_linking: bool, total: usize) {
        self.is_linking.store(is_linking, Relaxed);
        self.done.store(0, Relaxed);
        self.total.store(total, Relaxed);
    }

    pub(crate) fn advance(&self) {
        self.done.fetch_add(1, Relaxed);
    }
}

pub fn was_interrupted(store: &Store) -> Result<bool> {
    Ok(store.counter(UNFINISHED)? > 0 || !store.has_indexes()?)
}

/// A file as it now is on disk.
struct Loaded {
    file: File,
    is_unchanged: bool,
    manifest: Option<String>,
    parsed: Option<Parsed>,
}

struct Parsed {
    facts: Facts,
    /// The facts as they are stored.
    encoded: sliver_store::StoredFacts,
    text_index: Indexed,
}

pub fn run(
    store: &mut Store,
    workspace: &Workspace,
    found: Vec<Entry>,
    touched: Option<&Touched>,
    progress: &Progress,
) -> Result<Changes> {
    let catalog = store.catalog();
    let present: FxHashSet<&str> = found.iter().map(|entry| entry.path.as_str()).collect();
    let looked_at: Vec<&File> = touched.map_or_else(
        || catalog.iter().collect(),
        |touched| {
            touched
                .iter()
                .flat_map(|path| catalog.under(path))
                .collect()
        },
    );
    let mut removed: Vec<File> = looked_at
        .into_iter()
        .filter(|file| !present.contains(&*file.path))
        .cloned()
        .collect();
    removed.sort_by_key(|file| file.id);
    removed.dedup_by_key(|file| file.id);

    let limit = u64::from(workspace.config.max_file_bytes);
    let is_current = |entry: &Entry, old: &File| {
        old.stamp == entry.stamp
            && (old.status == IndexStatus::Oversized) == is_oversized(entry, limit)
    };
    let with_old = found
        .iter()
        .map(|entry| (entry, catalog.by_path(&entry.path)));
    let mut stale: Vec<_> = with_old
        .filter(|(entry, old)| !old.is_some_and(|old| is_current(entry, old)))
        .map(|(entry, old)| (entry, old.cloned()))
        .collect();
    stale.sort_by(|a, b| a.0.path.cmp(&b.0.path));

    let is_first = catalog.id_limit() == 0;
    let mut writer = Writer {
        has_readers: !is_first,
        store,
        changes: Changes::default(),
        keys: FxHashSet::default(),
        families: FxHashSet::default(),
    };
    if removed.is_empty() && stale.is_empty() && !was_interrupted(writer.store)? {
        return Ok(writer.changes);
    }
    writer.store.begin_write()?;
    if !is_first && !writer.store.has_indexes()? {
        writer.store.create_indexes()?;
    }
    writer.store.add_to_counter(UNFINISHED, 1)?;
    removed.iter().try_for_each(|file| writer.remove(file))?;
    progress.start(false, stale.len());
    for (index, batch) in stale.chunks(FILES_PER_COMMIT).enumerate() {
        if index > 0 {
            writer.mark_readers()?;
            writer.store.commit()?;
            writer.store.begin_write()?;
        }
        pipeline(
            batch,
            |(entry, old)| load(workspace, entry, old.as_ref()),
            |loaded| writer.put(loaded).map(|()| progress.advance()),
        )?;
    }
    writer.mark_readers()?;
    let Writer {
        store, mut changes, ..
    } = writer;
    changes.resolved = resolving::resolve_dirty(store, progress)?;
    if !store.has_indexes()? {
        store.create_indexes()?;
    }
    store.add_to_counter(
        "changes",
        (changes.added.len() + changes.changed.len() + changes.removed.len()) as i64,
    )?;
    store.add_to_counter(UNFINISHED, -store.counter(UNFINISHED)?)?;
    store.commit()?;
    [
        &mut changes.added,
        &mut changes.changed,
        &mut changes.removed,
    ]
    .into_iter()
    .for_each(|paths| paths.sort());
    Ok(changes)
}

fn is_oversized(entry: &Entry, limit: u64) -> bool {
    entry.kind == EntryKind::File && entry.bytes > limit && !classify::is_secret(&entry.path)
}

fn load(workspace: &Workspace, entry: &Entry, old: Option<&File>) -> Loaded {
    let path = entry.path.as_str();
    let text = match entry.kind {
        EntryKind::Special => Err(IndexStatus::Special),
        EntryKind::Unreadable => Err(IndexStatus::Unreadable),
        _ if classify::is_secret(path) => Err(IndexStatus::Secret),
        _ if is_oversized(entry, workspace.config.max_file_bytes.into()) => {
            Err(IndexStatus::Oversized)
        }
        _ => classify::read_source(&workspace.root().join(path)),
    };
    let language = sliver_languages::detect(path, text.as_deref().unwrap_or_default());
    let status = text.as_ref().map_or_else(
        |skipped| *skipped,
        |text| classify::index_status(path, language, text),
    );
    let text = text
        .ok()
        .filter(|_| status.is_readable())
        .unwrap_or_default();
    let mut file = File {
        id: old.map_or(sliver_model::FileId(0), |old| old.id),
        path: sliver_model::RelPath::new(path).unwrap_or_default(),
        role: paths::role(path),
        language,
        status,
        // A read can fail for a moment, as when another program has the file locked, so it is tried again.
        stamp: if entry.is_settled
            && (status != IndexStatus::Unreadable || entry.kind != EntryKind::File)
        {
            entry.stamp
        } else {
            0
        },
        hash: hash(&text),
        bytes: text.len() as u32,
        lines: classify::line_count(&text) as u32,
        problem: None,
        rank: old.map_or(0.0, |old| old.rank),
        community: old.and_then(|old| old.community),
    };
    if let Some(old) =
        old.filter(|old| (old.hash, old.status, old.language) == (file.hash, status, language))
    {
        return Loaded {
            file: File {
                stamp: file.stamp,
                ..old.clone()
            },
            is_unchanged: true,
            manifest: None,
            parsed: None,
        };
    }
    let parsed = (status == IndexStatus::Full).then(|| {
        let facts = sliver_languages::extract(language, &text);
        file.problem = facts.problem.as_deref().map(Into::into);
        Parsed {
            encoded: sliver_store::StoredFacts {
                slots: Vec::new(),
                interface: sliver_store::encode(&facts.interface),
                bodies: sliver_store::encode(&facts.bodies),
            },
            text_index: passages::index(path, &text, &facts.interface.defs),
            facts,
        }
    });
    Loaded {
        manifest: sliver_languages::manifest_summary(path, &text).filter(|_| status.is_readable()),
        file,
        is_unchanged: false,
        parsed,
    }
}

struct Writer<'s> {
    store: &'s mut Store,
    changes: Changes,
    /// False in the first load, when no file has been resolved yet.
    has_readers: bool,
    /// What changed since the last commit: keys with their names, and families whose manifests did.
    keys: FxHashSet<Dependency>,
    families: FxHashSet<Family>,
}

impl Writer<'_> {
    fn note(&mut self, reads: impl IntoIterator<Item = Dependency>) {
        self.keys.extend(reads);
    }

    /// Notes a path that is about to appear or has just vanished, and the folders that do so with it.
    fn note_path(&mut self, path: &str) {
        let catalog = self.store.catalog().clone();
        let folders =
            paths::ancestors(path).take_while(|folder| !resolving::has_folder(&catalog, folder));
        self.note(folders.chain([path]).map(path_key));
    }

    /// Removes what is stored for a file besides its row and edges, and gives its facts.
    fn take_content(&mut self, old: &File) -> Result<Option<Unit>> {
        let unit = old
            .status
            .is_readable()
            .then(|| resolving::load_unit(old, self.store.facts(old.id)?.as_ref()))
            .transpose()?;
        if let (Some(unit), IndexStatus::Full) = (&unit, old.status) {
            self.store.remove_content(old.id, &provided_keys(unit))?;
        }
        self.note([scip::content_key(&old.path)]);
        Ok(unit)
    }

    fn set_manifest(&mut self, path: &str, manifest: Option<String>) -> Result<()> {
        if let Some(family) = sliver_languages::manifest_family(path)
            && self.store.set_manifest(path, manifest.as_deref())?
        {
            self.families.insert(family);
        }
        Ok(())
    }

    fn remove(&mut self, old: &File) -> Result<()> {
        let unit = self.take_content(old)?;
        self.note(changed_keys(unit.as_ref(), None));
        self.store.remove_file(old.id)?;
        self.note_path(&old.path);
        self.changes
            .removed
            .extend(unit.map(|unit| unit.path.to_string()));
        self.set_manifest(&old.path, None)
    }

    fn put(
        &mut self,
        Loaded {
            file,
            is_unchanged,
            manifest,
            parsed,
        }: Loaded,
    ) -> Result<()> {
        if is_unchanged {
            return self.store.put_file(file).map(drop);
        }
        let (path, language, is_readable) = (
            file.path.to_string(),
            file.language,
            file.status.is_readable(),
        );
        let old_row = self.store.catalog().get(file.id).cloned();
        let old = old_row
            .as_ref()
            .map(|old| self.take_content(old))
            .transpose()?
            .flatten();
        if self.has_readers && old.is_none() {
            self.note_path(&path);
        }
        let id = self.store.put_file(file)?;
        let has_facts = parsed.is_some() && language != Language::Text;
        if old.is_some() && !has_facts {
            self.store.remove_resolution(id)?;
        }
        if old.is_some() && !is_readable {
            self.note_path(&path);
        }
        let new = match parsed {
            Some(Parsed {
                facts,
                encoded,
                text_index,
            }) => {
                let slots = resolving::assign_slots(&facts.interface, old.as_ref());
                let unit = sliver_languages::unit(
                    id,
                    sliver_model::RelPath::new(&path).unwrap_or_default(),
                    language,
                    facts.interface,
                    slots,
                );
                let facts = has_facts.then(|| sliver_store::StoredFacts {
                    slots: sliver_store::encode(&unit.slots),
                    ..encoded
                });
                let content = Content {
                    defs: &unit.interface.defs,
                    slots: &unit.slots,
                    facts: facts.as_ref(),
                    passages: &text_index.blob,
                    terms: &text_index.terms,
                    offers: &provided_keys(&unit),
                };
                self.store.put_content(id, &content)?;
                Some(unit)
            }
            None => is_readable.then(|| {
                sliver_languages::unit(
                    id,
                    sliver_model::RelPath::new(&path).unwrap_or_default(),
                    language,
                    Default::default(),
                    Vec::new(),
                )
            }),
        };
        if self.has_readers {
            self.note(changed_keys(old.as_ref(), new.as_ref()));
        }
        self.set_manifest(&path, manifest)?;
        match (old, new) {
            (Some(_), Some(_)) => self.changes.changed.push(path),
            (None, Some(_)) => self.changes.added.push(path),
            (Some(_), None) => self.changes.removed.push(path),
            (None, None) => {}
        }
        Ok(())
    }

    fn mark_readers(&mut self) -> Result<()> {
        let (keys, families) = (
            std::mem::take(&mut self.keys),
            std::mem::take(&mut self.families),
        );
        if !self.has_readers {
            return Ok(());
        }
        keys.into_iter()
            .try_for_each(|changed| self.store.mark_readers(changed))?;
        let steered = self
            .store
            .catalog()
            .iter()
            .take_while(|_| !families.is_empty())
            .filter(|file| families.contains(&file.language.family()));
        steered
            .map(|file| file.id)
            .try_for_each(|id| self.store.mark_dirty(id))
    }
}
