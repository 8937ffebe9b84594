//! A repository that answers calls: it checks the policy, brings the index up to date, runs the tool within its
//! budget, and records the reply.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use rustc_hash::FxHashMap;
use serde_json::Value;
use sliver_graph::Graph;
use sliver_indexer::statistics;
use sliver_indexer::{Changes, Indexer, Progress, Refresh, ScipReport};
use sliver_ledger::Conversation;
use sliver_model::{Error, Result, locked, shorten};
use sliver_store::State;
use sliver_workspace::{CONFIG_FILE, Config, home};

use sliver_tools::{
    CallOptions, CommonArgs, Contents, Listing, Reply, Request, Snapshot, TOOLS, answer, footer,
    table::{self, load_config},
};

/// How often a call starts again after a file changed under it, or the index turned out to be damaged.
const ATTEMPTS: usize = 4;

pub struct Project {
    root: PathBuf,
    watches: bool,
    progress: Arc<Progress>,
    inner: Mutex<Inner>,
    /// The worktrees and configured roots that calls have named.
    others: Mutex<FxHashMap<PathBuf, Arc<Project>>>,
}

struct Inner {
    indexer: Indexer,
    state: Option<State>,
}

/// What a sync did, and what the index now holds.
pub struct Summary {
    pub changes: Changes,
    pub text: String,
}

/// What `doctor` reports.
pub struct Health {
    pub contents: String,
    pub watcher: Result<String, String>,
    pub warnings: Vec<String>,
}

impl Inner {
    /// Opens `state.db` if it is not open, setting a damaged one aside.
    fn open_state(&mut self) -> Result<()> {
        if self.state.as_ref().is_none_or(State::is_detached) {
            self.state = None;
            let path = self.indexer.state_path();
            self.state = Some(match State::open(&path) {
                Err(Error::Corrupt { .. }) => {
                    self.set_state_aside().and_then(|()| State::open(&path))
                }
                outcome => outcome,
            }?);
        }
        Ok(())
    }

    fn set_state_aside(&mut self) -> Result<()> {
        self.state = None;
        let aside = State::set_aside(&self.indexer.state_path())?;
        eprintln!(
            "contextsliver: state.db was damaged; it is kept as {}",
            aside.display()
        );
        Ok(())
    }

    fn heal(&mut self) -> Result<()> {
        // A new connection, since the old one may still have good pages in its cache.
        let is_damaged = |path: PathBuf| {
            matches!(
                State::open(&path).and_then(|state| state.verify()),
                Err(Error::Corrupt { .. })
            )
        };
        if is_damaged(self.indexer.state_path()) {
            self.set_state_aside()
        } else {
            self.indexer.discard()
        }
    }
}

impl Project {
    /// `root` is as [`home::find_root`] takes it. Only a project that will be asked many times should watch.
    pub fn open(root: Option<&Path>, watches: bool) -> Result<Self> {
        let (root, progress) = (home::find_root(root)?, Arc::<Progress>::default());
        let indexer = Indexer::open(&root, watches, progress.clone())?;
        Ok(Self {
            root,
            watches,
            progress,
            inner: Mutex::new(Inner {
                indexer,
                state: None,
            }),
            others: Mutex::default(),
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn config(&self) -> Result<Config> {
        load_config(&self.root)
    }

    /// The tools that the policy allows. With broken settings they are still listed, so that a call can say what is wrong.
    pub fn listings(&self) -> Vec<Listing> {
        let config = self.config().unwrap_or_default();
        TOOLS
            .iter()
            .filter(|tool| tool.check_allowed(&config).is_ok())
            .map(|tool| tool.listing(&config))
            .collect()
    }

    /// Runs `work` on a fresh index. It runs again if what it read turns out to be stale or damaged.
    pub(crate) fn with_snapshot<T>(
        &self,
        mut how: Refresh,
        config: &Config,
        mut work: impl FnMut(&Snapshot) -> Result<T>,
    ) -> Result<T> {
        let mut inner = locked(&self.inner);
        for attempt in 1.. {
            let changes = inner.indexer.refresh(how, statistics::update)?;
            let mut warnings = Vec::from_iter(
                inner
                    .open_state()
                    .err()
                    .map(|error| format!("the ledger is off: {error}")),
            );
            let aside = State::first_set_aside(&inner.indexer.state_path());
            warnings.extend(aside.exists().then(|| {
                format!(
                    "state.db was damaged and is kept as {}; its memories are not in use",
                    aside.display()
                )
            }));
            let Inner { indexer, state } = &*inner;
            let snapshot = Snapshot {
                graph: Graph::new(indexer.store(), indexer.workspace()),
                config,
                state: state.as_ref(),
                changes,
                watcher: indexer.watcher_status(),
                warnings,
            };
            let outcome = Error::catch(|| work(&snapshot));
            drop(snapshot);
            inner.indexer.release();
            match outcome {
                Err(Error::Corrupt { .. }) if attempt < ATTEMPTS => inner.heal()?,
                Err(Error::Stale(_)) if attempt < ATTEMPTS => {}
                outcome => return outcome,
            }
            how = Refresh::Swept;
        }
        unreachable!("the last attempt returns")
    }

    pub(crate) fn with_state<T>(&self, work: impl FnOnce(&State) -> Result<T>) -> Result<T> {
        let mut inner = locked(&self.inner);
        inner.open_state()?;
        work(sliver_tools::require_state(inner.state.as_ref())?)
    }

    /// Brings the index up to date, and says what it holds.
    pub fn reindex(&self, force: bool) -> Result<Summary> {
        self.with_snapshot(
            if force {
                Refresh::Rebuilt
            } else {
                Refresh::Swept
            },
            &self.config()?,
            |snapshot| {
                Ok(Summary {
                    text: Contents::of(&snapshot.graph).lines().join("\n"),
                    changes: snapshot.changes.clone(),
                })
            },
        )
    }

    /// Reads every page of both databases, healing what it can, and tries the watcher.
    pub fn examine(&self) -> Result<Health> {
        let (contents, warnings) =
            self.with_snapshot(Refresh::Swept, &self.config()?, |snapshot| {
                snapshot.graph.store.verify()?;
                snapshot.state.map_or(Ok(()), State::verify)?;
                Ok((
                    Contents::of(&snapshot.graph).headline(),
                    snapshot.warnings.clone(),
                ))
            })?;
        Ok(Health {
            contents,
            warnings,
            watcher: locked(&self.inner).indexer.try_watcher(),
        })
    }

    /// Starts the first sync and the watcher, ahead of the first call. A failure shows again in that call.
    pub fn warm_up(&self) {
        let mut inner = locked(&self.inner);
        _ = inner.indexer.refresh(Refresh::Changed, statistics::update);
        inner.indexer.release();
    }

    pub fn import_scip(&self, file: &Path) -> Result<ScipReport> {
        locked(&self.inner).indexer.import_scip(file)
    }

    pub fn call(&self, tool: &str, args: &Value, options: &CallOptions) -> Result<Reply> {
        let request = Request::new(table::named(tool)?, args)?;
        let shared = request.common.clone();
        self.run(&[request], &shared, options)
    }

    /// Runs tools as one reply. `shared` holds the root, the session and the budget.
    pub(crate) fn run(
        &self,
        steps: &[Request],
        shared: &CommonArgs,
        options: &CallOptions,
    ) -> Result<Reply> {
        let mut config = self.config()?;
        let other = shared
            .root
            .as_deref()
            .map(|root| self.other_root(root, &config))
            .transpose()?
            .flatten();
        steps
            .iter()
            .try_for_each(|step| step.tool.check_allowed(&config))?;
        if let Some(other) = &other {
            // Both policies hold: the one that the agent was started under, and that of the folder it asks about.
            let own = other.config()?;
            steps
                .iter()
                .try_for_each(|step| step.tool.check_allowed(&own))?;
            config = Config {
                require_reason: config.require_reason || own.require_reason,
                ..own
            };
        }
        let how = steps
            .iter()
            .map(Request::refresh)
            .find(|how| *how != Refresh::Changed)
            .unwrap_or(Refresh::Changed);
        other
            .as_deref()
            .unwrap_or(self)
            .with_snapshot(how, &config, |snapshot| {
                answer(snapshot, steps, shared, options)
            })
    }

    fn other_root(&self, typed: &str, config: &Config) -> Result<Option<Arc<Self>>> {
        let real = |path: &Path| dunce::canonicalize(self.root.join(path)).ok();
        let denied = || {
            Error::Denied(format!(
                "root {:?} is not a worktree of this repository, nor listed under `roots` in {CONFIG_FILE}",
                shorten(typed, 100)
            ))
        };
        let root = real(Path::new(typed)).ok_or_else(denied)?;
        if root == self.root {
            return Ok(None);
        }
        let is_listed = config
            .roots
            .iter()
            .any(|listed| real(Path::new(listed)).as_ref() == Some(&root));
        // A root may be a folder inside its repository, and the same folder of another worktree is then meant.
        let is_worktree = || {
            let worktrees: Vec<_> = sliver_workspace::git::worktrees(&self.root)
                .iter()
                .filter_map(|worktree| real(worktree))
                .collect();
            let inside = worktrees
                .iter()
                .filter_map(|worktree| self.root.strip_prefix(worktree).ok())
                .min_by_key(|inside| inside.components().count());
            inside.is_some_and(|inside| {
                worktrees
                    .iter()
                    .any(|worktree| worktree.join(inside) == root)
            })
        };
        if !is_listed && !is_worktree() {
            return Err(denied());
        }
        let mut others = locked(&self.others);
        if !others.contains_key(&root) {
            others.insert(
                root.clone(),
                Arc::new(Self::open(Some(&root), self.watches)?),
            );
        }
        Ok(others.get(&root).cloned())
    }

    /// The reply to a call that has waited long enough for a sync, or `None` if no sync is what it waits for.
    pub fn busy_reply(&self, args: &Value) -> Option<String> {
        let others = locked(&self.others);
        let (doing, done, total) = self
            .progress
            .now()
            .or_else(|| others.values().find_map(|other| other.progress.now()))?;
        let given = args["session_id"]
            .as_str()
            .filter(|id| !id.is_empty() && sliver_ledger::check_id(id).is_ok());
        let id = given.map_or_else(
            || {
                Conversation::open(None, None, 0, true, 0)
                    .map(|new| new.unrecorded_id())
                    .ok()
            },
            |id| Some(id.to_owned()),
        )?;
        let state = if total == 0 {
            "waiting for the list of files or for another process".to_owned()
        } else {
            format!("{doing} {done} of {total} files")
        };
        Some(format!(
            "Still indexing: {state}. Ask again in a moment.\n{}",
            footer(&id, 30)
        ))
    }
}
