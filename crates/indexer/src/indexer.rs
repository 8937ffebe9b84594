//! The life of one root's index: opening it, refreshing it under the lock, and replacing it when
//! it is damaged.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use sliver_model::{Error, Result};
use sliver_store::{IndexCounter, Store};
use sliver_workspace::{DataDir, Touched, Watcher, Workspace, data_folders, release_memory};

use crate::{
    Changes, Progress,
    recent_units::RecentUnits,
    seeding,
    sweep_parts::sweep_parts,
    sync::{self, LARGE_SYNC, Walk},
    text,
};

const INDEX_FILE: &str = concat!("index-", env!("INDEX_FINGERPRINT"), ".db");

/// A sweep is the reference for freshness, so it runs on every call while it costs less than this.
/// On macOS it is worth more, since a cookie there can overtake an earlier write.
const CHEAP_SWEEP: Duration = Duration::from_millis(if cfg!(target_os = "macos") { 15 } else { 2 });

/// A tree of more files is swept in parts of at least this size.
const MIN_SWEEP_PART: usize = 4000;
/// Each part lists the folders above it again, so there are not many more than this.
const MAX_SWEEP_PARTS: usize = 64;

/// What a refresh indexes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refresh {
    /// Whatever has changed, by the watcher's word if the tree is large.
    Changed,
    /// Whatever has changed, by looking at every file.
    Swept,
    /// Everything, from nothing.
    Rebuilt,
}

pub struct Indexer {
    data_dir: DataDir,
    workspace: Workspace,
    watcher: Watcher,
    pub(crate) progress: Arc<Progress>,
    /// It is opened by the first refresh.
    store: Option<Store>,
    recent_units: RecentUnits,
    /// What the last sweep took, if the store can be trusted to have followed the tree since.
    last_sweep: Option<Duration>,
    /// Why the last index was thrown away, until a refresh has reported that.
    unreported_damage: Option<String>,
    rebuilds: i64,
    /// The files that the next refresh skips.
    changing: Touched,
    /// What the next refresh looks at, whatever the watcher says.
    to_look_at: Touched,
}

impl Indexer {
    /// Touches nothing but `.sliver/`.
    pub fn open(root: &Path, watches: bool, progress: Arc<Progress>) -> Result<Self> {
        let data_dir = DataDir::open(root)?;
        Ok(Self {
            workspace: Workspace::empty(&data_dir.root),
            watcher: Watcher::new(watches),
            data_dir,
            progress,
            store: None,
            recent_units: RecentUnits::default(),
            last_sweep: None,
            unreported_damage: None,
            rebuilds: 0,
            changing: Touched::new(),
            to_look_at: Touched::new(),
        })
    }

    /// The index as it stands, if there is a usable one, without waiting for a sync or making one.
    pub fn peek(root: &Path) -> Option<Store> {
        let path = existing_index(root)?;
        match open_and_load(&path) {
            Ok(store) => Some(store),
            Err(error) => {
                tracing::debug!(%error, "the index cannot be read as it stands");
                None
            }
        }
    }

    pub fn root(&self) -> &Path {
        &self.data_dir.root
    }

    pub fn state_path(&self) -> PathBuf {
        self.data_dir.state_path()
    }

    pub fn models_path(&self) -> PathBuf {
        self.data_dir.models_path()
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn watcher_status(&self) -> String {
        self.watcher.status()
    }

    /// Whether a write is reported in time, and the watcher's status either way.
    pub fn try_watcher(&mut self) -> Result<String, String> {
        // The events that this takes from the watcher are lost to the next refresh.
        self.last_sweep = None;
        match self.watcher.catch_up(&self.data_dir) {
            Some(_) => Ok(self.watcher.status()),
            None if self.watcher.is_distrusted() => Ok(self.watcher.status()),
            None => Err(format!("no event arrived; it is {}", self.watcher.status())),
        }
    }

    /// Brings the index up to date, then pins that state for reading until [`Self::release`].
    /// `then` runs in between, still under the lock, and may write.
    pub fn refresh(
        &mut self,
        how: Refresh,
        mut then: impl FnMut(&mut Store) -> Result<()>,
    ) -> Result<Changes> {
        let progress = self.progress.clone();
        let _running = progress.begin();
        let _lock = self.data_dir.lock()?;
        let mut changes = match self.attempt(how, &mut then) {
            Err(damage) if self.is_index_damage(&damage) => {
                self.delete_index(&damage)?;
                self.attempt(how, &mut then)?
            }
            outcome => outcome?,
        };
        changes.rebuilt = self.unreported_damage.take();
        Ok(changes)
    }

    /// Has the next refresh skip some files. The one after that reads them again.
    pub fn skip_as_changing(&mut self, paths: Touched) {
        self.changing = paths;
    }

    /// For [`Self::look_at`], one at a time. There are none if the tree is small, or if every
    /// refresh looks at all of it anyway.
    pub fn sweep_parts(&self) -> Option<Vec<Touched>> {
        let catalog = self.store.as_ref()?.catalog();
        let size = MIN_SWEEP_PART.max(catalog.id_limit() / MAX_SWEEP_PARTS);
        let is_worth_it = self.watcher.is_active() && catalog.id_limit() > size;
        is_worth_it.then(|| sweep_parts(catalog, self.root(), size))
    }

    /// Has the next refresh look at some paths, and at all that is under them.
    pub fn look_at(&mut self, paths: Touched) {
        self.to_look_at.extend(paths);
    }

    /// The index as the last refresh left it.
    pub fn pinned(&self) -> Result<&Store> {
        let too_early = || Error::Unexpected("the index was read before a refresh".into());
        self.store.as_ref().ok_or_else(too_early)
    }

    pub fn release(&mut self) {
        if let Some(store) = &self.store {
            store.end_read();
        }
    }

    /// Does the writing that syncs have put off. Nothing may be pinned.
    pub fn checkpoint(&self) -> Result<()> {
        self.store.as_ref().map_or(Ok(()), Store::checkpoint)
    }

    /// Deletes the index if `error` proves that it is damaged. The next refresh builds a new one.
    pub fn discard_damaged(&mut self, error: &Error) -> Result<()> {
        if !self.is_index_damage(error) {
            return Ok(());
        }
        let _lock = self.data_dir.lock()?;
        // If it was replaced meanwhile, another process has already rebuilt it.
        if self.store.as_ref().is_none_or(Store::is_detached) {
            return Ok(());
        }
        self.delete_index(error)
    }

    fn index_path(&self) -> PathBuf {
        self.data_dir.index_path(INDEX_FILE)
    }

    fn is_index_damage(&self, error: &Error) -> bool {
        matches!(error, Error::Corrupt { path, .. } if *path == self.index_path())
    }

    /// The caller holds the lock.
    fn delete_index(&mut self, damage: &Error) -> Result<()> {
        tracing::warn!(%damage, "rebuilding the index");
        self.store = None;
        Store::delete(&self.index_path())?;
        self.unreported_damage = Some(damage.to_string());
        self.rebuilds += 1;
        Ok(())
    }

    /// One try at a refresh. A failure leaves no transaction open.
    fn attempt(
        &mut self,
        how: Refresh,
        then: &mut impl FnMut(&mut Store) -> Result<()>,
    ) -> Result<Changes> {
        let mut store = self.take_or_open_store(how)?;
        let outcome = Error::catch(|| {
            let changes = self.sync(&mut store, how)?;
            then(&mut store)?;
            if changes.resolved > LARGE_SYNC {
                store.release_memory()?;
                release_memory(text::forget_identifiers);
            }
            store.begin_read()?;
            Ok(changes)
        });
        if outcome.is_err() {
            self.last_sweep = None;
            store.abandon_write();
        }
        self.store = Some(store);
        outcome
    }

    fn take_or_open_store(&mut self, how: Refresh) -> Result<Store> {
        self.release();
        if let Some(store) = self.store.take()
            && !store.is_detached()
        {
            return Ok(store);
        }
        self.last_sweep = None;
        self.data_dir.remove_old_indexes(INDEX_FILE);
        let path = self.index_path();
        // The damage may have come with a copy.
        if !path.exists() && how != Refresh::Rebuilt && self.unreported_damage.is_none() {
            seeding::seed(&self.data_dir.root, &path);
        }
        Store::open(&path)
    }

    fn sync(&mut self, store: &mut Store, how: Refresh) -> Result<Changes> {
        if how == Refresh::Rebuilt {
            store.begin_write()?;
            store.clear()?;
            store.commit()?;
        }
        if self.unreported_damage.is_some() {
            store.set_count(IndexCounter::Rebuilds, self.rebuilds)?;
        }
        store.reload()?;
        let touched_by_rules = self.workspace.reload()?;
        // A process that was killed in a sync has left the index behind where no event points.
        if touched_by_rules.is_none() || how != Refresh::Changed || sync::was_interrupted(store)? {
            self.last_sweep = None;
        }
        let walk = self.walk(touched_by_rules.unwrap_or_default());
        sync::run(
            store,
            &self.workspace,
            &walk,
            &self.progress,
            &self.recent_units,
        )
    }

    /// Looks at what the watcher names, or sweeps the whole tree.
    fn walk(&mut self, also: Touched) -> Walk {
        let changing = std::mem::take(&mut self.changing);
        // What is skipped now has to be read next time.
        let asked_for = std::mem::replace(&mut self.to_look_at, changing.clone());
        let mut touched = self.watcher.catch_up(&self.data_dir);
        if let Some(touched) = &mut touched {
            touched.extend(also.into_iter().chain(asked_for).chain(changing.clone()));
        }
        if self.last_sweep.is_none_or(|took| took <= CHEAP_SWEEP) {
            touched = None;
        }
        let started = Instant::now();
        let found = self
            .workspace
            .walk(touched.as_ref(), &|folder| self.watcher.watch(folder));
        if touched.is_none() {
            self.last_sweep = Some(started.elapsed());
        }
        Walk {
            touched,
            found,
            changing,
        }
    }
}

pub(crate) fn existing_index(root: &Path) -> Option<PathBuf> {
    for folder in data_folders(root) {
        let root = root.to_owned();
        let path = DataDir { root, folder }.index_path(INDEX_FILE);
        if path.is_file() {
            return Some(path);
        }
    }
    None
}

fn open_and_load(path: &Path) -> Result<Store> {
    let mut store = Store::open(path)?;
    store.reload()?;
    Ok(store)
}
