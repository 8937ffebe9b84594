//! Compares what a walk found with the store, and brings the store up to date.

mod loading;
mod writer;

use std::time::Instant;

use rustc_hash::FxHashSet;
use sliver_model::{IndexStatus, Result};
use sliver_store::{Catalog, File, IndexCounter, Store};
use sliver_workspace::{Entry, Touched, Workspace, pipeline, release_memory};

use self::writer::Writer;
use crate::{Phase, Progress, recent_units::RecentUnits, resolving::resolve_dirty, text};

/// A sync that is killed loses the work on at most this many files.
const FILES_PER_COMMIT: usize = 4000;

/// A sync of more files than this leaves enough memory behind to be worth giving back.
pub const LARGE_SYNC: usize = 200;

/// What a refresh did. The paths are sorted, and leave out files that are skipped.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
    /// How many files were resolved again.
    pub resolved: usize,
    /// If a damaged index was thrown away and built again: what was wrong with it.
    pub rebuilt: Option<String>,
}

pub struct Walk {
    /// The paths that were looked at, or `None` for the whole tree.
    pub touched: Option<Touched>,
    pub found: Vec<Entry>,
    /// The files that are to be skipped, since they will not hold still.
    pub changing: Touched,
}

/// A file that is new, or whose stamp is not the stored one.
struct StaleFile<'w> {
    entry: &'w Entry,
    old: Option<File>,
    is_changing: bool,
}

pub fn run(
    store: &mut Store,
    workspace: &Workspace,
    walk: &Walk,
    progress: &Progress,
    recent: &RecentUnits,
) -> Result<Changes> {
    let vanished = vanished_files(store.catalog(), walk);
    let stale = stale_files(store.catalog(), workspace, walk);
    if vanished.is_empty() && stale.is_empty() && !was_interrupted(store)? {
        return Ok(Changes::default());
    }
    let started = Instant::now();
    tracing::debug!(
        is_sweep = walk.touched.is_none(),
        stale = stale.len(),
        vanished = vanished.len(),
        "syncing"
    );

    store.begin_write()?;
    store.increase(IndexCounter::UnfinishedSyncs, 1)?;
    let mut writer = Writer::new(store)?;
    for file in &vanished {
        writer.remove(file)?;
    }
    load_and_write(&mut writer, workspace, &stale, progress)?;
    let mut changes = writer.finish()?;
    if stale.len() > LARGE_SYNC {
        // Resolving would otherwise stack its memory on what parsing has freed.
        release_memory(text::forget_identifiers);
    }
    changes.resolved = resolve_dirty(store, progress, Some(recent))?;
    commit_finished(store, &changes)?;

    tracing::debug!(
        added = changes.added.len(),
        changed = changes.changed.len(),
        removed = changes.removed.len(),
        resolved = changes.resolved,
        took = ?started.elapsed(),
        "synced"
    );
    Ok(changes)
}

/// Whether the last sync did not come to its end, or there has been none.
pub fn was_interrupted(store: &Store) -> Result<bool> {
    Ok(store.count(IndexCounter::UnfinishedSyncs)? > 0 || !store.has_indexes()?)
}

/// The stored files that the walk looked for and did not find.
fn vanished_files(catalog: &Catalog, walk: &Walk) -> Vec<File> {
    let mut expected: Vec<&File> = Vec::new();
    match &walk.touched {
        None => expected.extend(catalog.iter()),
        Some(touched) => expected.extend(touched.iter().flat_map(|path| catalog.under(path))),
    }
    let present: FxHashSet<&str> = walk.found.iter().map(|entry| entry.path.as_str()).collect();
    expected.retain(|file| !present.contains(file.path.as_str()));
    expected.sort_by_key(|file| file.id);
    expected.dedup_by_key(|file| file.id);
    expected.into_iter().cloned().collect()
}

/// Sorted by path.
fn stale_files<'w>(catalog: &Catalog, workspace: &Workspace, walk: &'w Walk) -> Vec<StaleFile<'w>> {
    let mut stale = Vec::new();
    for entry in &walk.found {
        let old = catalog.by_path(&entry.path);
        let is_changing = walk.changing.contains(&entry.path);
        if is_changing || !old.is_some_and(|old| is_current(old, entry, workspace)) {
            let old = old.cloned();
            stale.push(StaleFile {
                entry,
                old,
                is_changing,
            });
        }
    }
    stale.sort_by_key(|file| &file.entry.path);
    stale
}

/// A new limit on sizes can change a file's status without touching the file.
fn is_current(old: &File, entry: &Entry, workspace: &Workspace) -> bool {
    let was_oversized = old.status == IndexStatus::Oversized;
    old.stamp == entry.stamp && was_oversized == loading::is_oversized(workspace, entry)
}

fn load_and_write(
    writer: &mut Writer,
    workspace: &Workspace,
    stale: &[StaleFile],
    progress: &Progress,
) -> Result<()> {
    progress.start(Phase::Reading, stale.len());
    for (index, batch) in stale.chunks(FILES_PER_COMMIT).enumerate() {
        if index > 0 {
            writer.commit_so_far()?;
        }
        let load = |file: &StaleFile| {
            loading::load(workspace, file.entry, file.old.as_ref(), file.is_changing)
        };
        pipeline(batch, load, |loaded| {
            progress.advance();
            writer.put(loaded?)
        })?;
    }
    Ok(())
}

fn commit_finished(store: &Store, changes: &Changes) -> Result<()> {
    if !store.has_indexes()? {
        store.create_indexes()?;
    }
    let count = changes.added.len() + changes.changed.len() + changes.removed.len();
    store.increase(IndexCounter::Changes, count as i64)?;
    store.set_count(IndexCounter::UnfinishedSyncs, 0)?;
    store.commit()
}
