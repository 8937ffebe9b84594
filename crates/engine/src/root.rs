//! One folder with its two databases, which lends out fresh snapshots of them.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use sliver_graph::Graph;
use sliver_indexer::{Changes, Indexer, Progress, Refresh, statistics};
use sliver_language_server::{Inquiry, LanguageServers};
use sliver_model::{Error, Result, locked};
use sliver_store::{IndexCounter, State};
use sliver_tools::{Incidents, Models, Snapshot, rebuild_notice, table::load_config};
use sliver_workspace::{Config, Touched, find_root};

use crate::{
    logging::NOTICES, models::Embedder, recovery::Databases, sweeping::SweepClock,
    user_settings::UserSettings,
};

/// How often work is tried when a file changes under it or a database turns out to be damaged.
const ATTEMPTS: usize = 4;
/// So many files that keep changing are skipped in one call, each at the cost of another attempt.
const MAX_CHANGING: usize = 50;
/// A mutex is not fair, so without a pause a sweep would take it again before a waiting call does.
const PAUSE_BETWEEN_PARTS: Duration = Duration::from_millis(2);

pub struct Root {
    path: PathBuf,
    user_settings: Arc<UserSettings>,
    progress: Arc<Progress>,
    incidents: Incidents,
    models_path: PathBuf,
    /// `None` unless search by meaning is turned on.
    embedder: Option<Arc<Embedder>>,
    /// Whether the process stays for more calls, so that work behind them would be finished.
    is_lasting: AtomicBool,
    pub sweep_clock: SweepClock,
    databases: Mutex<Databases>,
    language_servers: LanguageServers,
}

impl Root {
    pub fn open(
        path: Option<&Path>,
        watches: bool,
        user_settings: Arc<UserSettings>,
    ) -> Result<Self> {
        let path = find_root(path)?;
        let progress = Arc::<Progress>::default();
        let indexer = Indexer::open(&path, watches, progress.clone())?;
        let incidents = Incidents::default();
        if let Some(warning) = user_settings.warning() {
            incidents.report(warning);
        }
        Ok(Self {
            language_servers: LanguageServers::new(&user_settings.language_servers),
            path,
            models_path: indexer.models_path(),
            embedder: user_settings
                .embeddings
                .as_ref()
                .map(Embedder::new)
                .map(Arc::new),
            user_settings,
            progress,
            incidents,
            is_lasting: AtomicBool::new(false),
            sweep_clock: SweepClock::default(),
            databases: Mutex::new(Databases::new(indexer)),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// They were read when the project was opened, and hold for each of its roots.
    pub fn user_settings(&self) -> &Arc<UserSettings> {
        &self.user_settings
    }

    pub fn models_path(&self) -> &Path {
        &self.models_path
    }

    pub fn embedder(&self) -> Option<&Arc<Embedder>> {
        self.embedder.as_ref()
    }

    pub fn is_lasting(&self) -> bool {
        self.is_lasting.load(Ordering::Relaxed)
    }

    pub fn make_lasting(&self) {
        self.is_lasting.store(true, Ordering::Relaxed);
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The settings are read for each call, so that an edit holds at once.
    pub fn config(&self) -> Result<Config> {
        load_config(&self.path)
    }

    /// Runs `work` on a fresh index, and again if what it read was stale or damaged.
    pub fn with_snapshot<T>(
        &self,
        mut refresh: Refresh,
        config: &Config,
        mut work: impl FnMut(&Snapshot) -> Result<T>,
    ) -> Result<T> {
        let mut databases = locked(&self.databases);
        let mut attempt = 1;
        let mut rebuilt = None;
        let mut changing = Touched::new();
        loop {
            databases.indexer.skip_as_changing(changing.clone());
            let mut changes = self.refresh(&mut databases.indexer, refresh)?;
            // A rebuild in an earlier attempt is still news to the caller.
            changes.rebuilt = changes.rebuilt.or(rebuilt);
            rebuilt = changes.rebuilt.clone();
            let outcome = Error::catch(|| {
                let snapshot = self.snapshot(&mut databases, config, changes, &changing)?;
                let result = work(&snapshot)?;
                databases.loaded = snapshot.graph.into_loaded();
                Ok(result)
            });
            databases.indexer.release();
            match outcome {
                Err(Error::Corrupt { path, detail }) if path == self.models_path => {
                    return Err(Error::Corrupt { path, detail });
                }
                Err(error @ Error::Corrupt { .. }) if attempt < ATTEMPTS => {
                    databases.heal(&error)?;
                }
                Err(Error::Stale(path)) if attempt + 1 < ATTEMPTS => {
                    tracing::debug!("{path} changed while it was read; starting again");
                }
                Err(Error::Stale(path))
                    if changing.len() < MAX_CHANGING && !changing.contains(path.as_str()) =>
                {
                    changing.insert(path.to_string());
                }
                outcome => return outcome,
            }
            attempt += 1;
            refresh = Refresh::Swept;
        }
    }

    pub fn with_state<T>(&self, work: impl FnOnce(&State) -> Result<T>) -> Result<T> {
        work(locked(&self.databases).open_state()?)
    }

    pub fn with_notes<T>(&self, work: impl FnOnce(&State) -> Result<T>) -> Result<T> {
        let mut databases = locked(&self.databases);
        databases.open_state()?;
        databases.open_shared_notes()?;
        work(databases.notes().expect("the state is open"))
    }

    pub fn with_indexer<T>(&self, work: impl FnOnce(&mut Indexer) -> T) -> T {
        work(&mut locked(&self.databases).indexer)
    }

    pub fn warm_up(&self) {
        self.sync_unasked(Refresh::Changed, Touched::new(), "the first sync");
    }

    pub fn sweep(&self) {
        match self.with_indexer(|indexer| indexer.sweep_parts()) {
            None => self.sync_unasked(Refresh::Swept, Touched::new(), "a sweep"),
            Some(parts) => {
                for part in parts {
                    self.sync_unasked(Refresh::Changed, part, "a sweep");
                    thread::sleep(PAUSE_BETWEEN_PARTS);
                }
            }
        }
        if let Err(error) = self.with_indexer(|indexer| indexer.checkpoint()) {
            self.incidents
                .report(format!("a checkpoint failed: {error}"));
        }
    }

    /// Nobody waits for this sync, so its failure is an incident. If the cause lasts, the next
    /// call fails too.
    fn sync_unasked(&self, refresh: Refresh, also: Touched, name: &str) {
        self.with_indexer(|indexer| {
            indexer.look_at(also);
            if let Err(error) = self.refresh(indexer, refresh) {
                self.incidents.report(format!("{name} failed: {error}"));
            }
            indexer.release();
        });
    }

    fn refresh(&self, indexer: &mut Indexer, refresh: Refresh) -> Result<Changes> {
        let changes = indexer.refresh(refresh, statistics::update)?;
        if let Some(damage) = &changes.rebuilt {
            let notice = rebuild_notice(damage);
            // Commands such as `export` have no reply to say it in.
            tracing::warn!(target: NOTICES, "{notice}");
            self.incidents.keep(notice);
        }
        Ok(changes)
    }

    fn snapshot<'a>(
        &'a self,
        databases: &'a mut Databases,
        config: &'a Config,
        changes: Changes,
        changing: &Touched,
    ) -> Result<Snapshot<'a>> {
        let mut warnings = Vec::new();
        // Without its state a project can still answer. It only resends.
        if let Err(error) = databases.open_state() {
            tracing::warn!("the ledger is off: {error}");
            warnings.push(format!("the ledger is off: {error}"));
        }
        if config.memories
            && let Err(error) = databases.open_shared_notes()
        {
            warnings.push(format!(
                "the notes that worktrees share are not in use: {error}"
            ));
        }
        warnings.extend(databases.set_aside_warning());
        let loaded = databases.loaded.take();
        let indexer = &databases.indexer;
        let store = indexer.pinned()?;
        let embedding = self
            .embedder
            .as_ref()
            .map(|embedder| embedder.state(config));
        Ok(Snapshot {
            graph: Graph::resuming(store, indexer.workspace(), loaded),
            models: Models::new(self.models_path.clone(), &self.incidents, embedding),
            config,
            language_servers: Inquiry::new(&self.language_servers),
            state: databases.state(),
            notes: databases.notes(),
            changing: changing.iter().cloned().collect(),
            changes,
            rebuilds: store.count(IndexCounter::Rebuilds)?,
            watcher: indexer.watcher_status(),
            warnings,
            incidents: &self.incidents,
        })
    }
}

#[test]
fn a_file_that_changes_at_every_read_is_skipped_for_that_call_alone() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("server.log");
    std::fs::write(&log, "").unwrap();
    let root = Root::open(Some(folder.path()), false, Arc::default()).unwrap();
    let config = Config::default();
    let mut written = String::new();
    let skipped = root.with_snapshot(Refresh::Changed, &config, |snapshot| {
        written.push('x');
        std::fs::write(&log, &written).unwrap();
        if let Some(file) = snapshot.graph.catalog().readable("server.log") {
            snapshot.graph.source(file.id)?;
        }
        Ok(snapshot.changing.clone())
    });
    assert_eq!(skipped.unwrap(), ["server.log"]);
    let is_back = root.with_snapshot(Refresh::Changed, &config, |snapshot| {
        Ok(snapshot.graph.catalog().readable("server.log").is_some())
    });
    assert!(is_back.unwrap());
}
