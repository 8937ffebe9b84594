//! Keeps the store equal to the working tree: walk, read, sync, watch, and the import of SCIP indexes.
//!
//! [`Indexer::refresh`] is the way in. When it returns, the store holds every write that finished before it began.

pub mod passages;
mod resolving;
mod scip;
pub mod statistics;
mod sync;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

pub use scip::ScipReport;
use sliver_model::{Error, Result};
use sliver_store::Store;
use sliver_workspace::{
    Workspace, classify,
    home::{self, DataDir},
    pool, walk,
    watch::Watcher,
};
pub use sync::{Changes, Progress};

/// A sweep is the reference for freshness, so it runs on every call while it costs less than this.
const CHEAP_SWEEP: Duration = Duration::from_millis(2);

const INDEX_FILE: &str = concat!("index-", env!("INDEX_FINGERPRINT"), ".db");

/// In files resolved.
const LARGE_SYNC: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Refresh {
    /// Whatever has changed, by the watcher's word if the tree is large.
    Changed,
    /// Whatever has changed, by looking at every file.
    Swept,
    /// Everything, from nothing.
    Rebuilt,
}

pub struct Indexer {
    home: DataDir,
    store: Option<Store>,
    workspace: Workspace,
    watcher: Watcher,
    /// What the last full sweep took, if the store can still be trusted to have followed the tree since.
    last_sweep: Option<Duration>,
    progress: Arc<Progress>,
}

impl Indexer {
    /// Touches nothing but `.sliver/`. The index itself is opened by the first [`Self::refresh`].
    pub fn open(root: &Path, watches: bool, progress: Arc<Progress>) -> Result<Self> {
        let home = DataDir::open(root)?;
        Ok(Self {
            workspace: Workspace::empty(&home.root),
            watcher: Watcher::new(watches),
            home,
            store: None,
            last_sweep: None,
            progress,
        })
    }

    /// The index as it stands, if there is one, without waiting for a sync or making one.
    pub fn peek(root: &Path) -> Option<Store> {
        let path = home::existing_folders(root)
            .map(|folder| {
                DataDir {
                    root: root.to_owned(),
                    folder,
                }
                .index_path(INDEX_FILE)
            })
            .find(|path| path.is_file())?;
        let mut store = Store::open(&path).ok()?;
        store.reload().ok().map(|()| store)
    }

    pub fn root(&self) -> &Path {
        &self.home.root
    }

    pub fn state_path(&self) -> PathBuf {
        self.home.state_path()
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn watcher_status(&self) -> String {
        self.watcher.status()
    }

    /// Whether a write is reported in time, and the watcher's status either way.
    pub fn try_watcher(&mut self) -> Result<String, String> {
        self.last_sweep = None;
        self.watcher
            .catch_up(&self.home)
            .map(|_| self.watcher.status())
            .ok_or_else(|| format!("no event arrived; it is {}", self.watcher.status()))
    }

    /// # Panics
    /// Before a successful [`Self::refresh`].
    pub fn store(&self) -> &Store {
        self.store
            .as_ref()
            .expect("the index is refreshed before it is read")
    }

    /// Brings the index up to date, then pins that state for reading until [`Self::release`]. `then` runs in between,
    /// still under the lock, and may write.
    pub fn refresh(
        &mut self,
        how: Refresh,
        mut then: impl FnMut(&mut Store) -> Result<()>,
    ) -> Result<Changes> {
        let progress = self.progress.clone();
        let _busy = progress.begin();
        let _lock = self.home.lock()?;
        let mut attempt = |this: &mut Self| {
            let outcome = Error::catch(|| {
                let changes = this.sync(how)?;
                let store = this.store.as_mut().expect("a sync opens the store");
                then(store)?;
                if changes.resolved > LARGE_SYNC {
                    store.release_memory();
                    pool::release_memory(passages::forget_identifiers);
                }
                store.begin_read().map(|()| changes)
            });
            if outcome.is_err() {
                this.last_sweep = None;
                this.store.iter_mut().for_each(|store| store.end(true));
            }
            outcome
        };
        match attempt(self) {
            Err(Error::Corrupt { .. }) => {
                Store::destroy(self.store.take(), &self.home.index_path(INDEX_FILE));
                attempt(self)
            }
            outcome => outcome,
        }
    }

    pub fn release(&mut self) {
        self.store.iter_mut().for_each(|store| store.end(false));
    }

    /// Deletes an index that turned out to be damaged. The next refresh builds a new one.
    pub fn discard(&mut self) -> Result<()> {
        let _lock = self.home.lock()?;
        // If it was replaced meanwhile, another process has already healed it.
        if let Some(store) = self.store.take().filter(|store| !store.is_detached()) {
            Store::destroy(Some(store), &self.home.index_path(INDEX_FILE));
        }
        Ok(())
    }

    fn sync(&mut self, how: Refresh) -> Result<Changes> {
        self.release();
        if self.store.as_ref().is_none_or(Store::is_detached) {
            (self.store, self.last_sweep) = (None, None);
            self.home.remove_old_indexes(INDEX_FILE);
            self.store = Some(Store::open(&self.home.index_path(INDEX_FILE))?);
        }
        let store = self.store.as_mut().expect("just opened");
        store.reload()?;
        if how == Refresh::Rebuilt {
            store.begin_write()?;
            store.clear()?;
            store.commit()?;
        }
        if self.workspace.reload()? {
            self.last_sweep = None;
        }
        // Another process that was killed in a sweep has left the index behind the tree, where no event points.
        let is_trusted = how == Refresh::Changed && !sync::was_interrupted(store)?;
        let touched = self.watcher.catch_up(&self.home);
        let touched = touched
            .filter(|_| is_trusted && self.last_sweep.is_some_and(|took| took > CHEAP_SWEEP));
        let started = Instant::now();
        let found = self
            .workspace
            .walk(touched.as_ref(), &|folder| self.watcher.watch(folder));
        if touched.is_none() {
            self.last_sweep = Some(started.elapsed());
        }
        sync::run(
            store,
            &self.workspace,
            found,
            touched.as_ref(),
            &self.progress,
        )
    }
}
