//! The folders that a call's `root` may name: worktrees, and those listed in the settings.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, Once},
    thread,
    time::{Duration, Instant},
};

use sliver_model::{Error, Result, locked, shorten};
use sliver_workspace::{CONFIG_FILE, Config, git};

use crate::{root::Root, user_settings::UserSettings};

/// Agents make a worktree for each task, and an open root keeps its connections and its watcher.
/// Closing one loses nothing, since its index and its sessions are on disk.
const MAX_OPEN: usize = 8;
/// Windows cannot remove a worktree whose databases are open.
const MAX_IDLE: Duration = Duration::from_secs(if cfg!(windows) { 20 } else { 300 });
const JANITOR_INTERVAL: Duration = Duration::from_secs(10);
const TYPED_CHARS: usize = 100;

pub struct OtherRoots {
    watches: bool,
    /// The one that was used last comes last.
    open: Arc<Mutex<Vec<OpenRoot>>>,
    janitor: Once,
}

struct OpenRoot {
    root: Arc<Root>,
    used: Instant,
}

impl OtherRoots {
    pub fn new(watches: bool) -> Self {
        Self {
            watches,
            open: Arc::default(),
            janitor: Once::new(),
        }
    }

    /// The root that a call names, or `None` if that is `home` itself.
    pub fn find(&self, home: &Root, config: &Config, typed: &str) -> Result<Option<Arc<Root>>> {
        let settings = home.user_settings();
        let home = home.path();
        match real_path(home, typed) {
            Some(path) if path == home => Ok(None),
            Some(path) if is_listed(home, config, &path) || is_worktree(home, &path) => {
                self.get_or_open(&path, settings).map(Some)
            }
            _ => Err(Error::Denied(format!(
                "root {:?} is not a worktree of this repository, \
                 nor listed under `roots` in {CONFIG_FILE}",
                shorten(typed, TYPED_CHARS)
            ))),
        }
    }

    pub fn open_roots(&self) -> Vec<Arc<Root>> {
        locked(&self.open)
            .iter()
            .map(|open| open.root.clone())
            .collect()
    }

    /// Closes those that are idle, or whose folders have been removed.
    pub fn close_unused(&self) {
        close_unused(&self.open, Instant::now());
    }

    /// It does the same while no call comes, for as long as the project is open.
    fn start_janitor(&self) {
        let open = Arc::downgrade(&self.open);
        thread::spawn(move || {
            while let Some(()) = open
                .upgrade()
                .map(|open| close_unused(&open, Instant::now()))
            {
                thread::sleep(JANITOR_INTERVAL);
            }
        });
    }

    fn get_or_open(&self, path: &Path, settings: &Arc<UserSettings>) -> Result<Arc<Root>> {
        let mut open = locked(&self.open);
        let root = match open.iter().position(|open| open.root.path() == path) {
            Some(index) => open.remove(index).root,
            None => Arc::new(Root::open(Some(path), self.watches, settings.clone())?),
        };
        if open.len() == MAX_OPEN {
            let closed = open.remove(0);
            tracing::debug!("closing the root {}", closed.root.path().display());
        }
        open.push(OpenRoot {
            root: root.clone(),
            used: Instant::now(),
        });
        self.janitor.call_once(|| self.start_janitor());
        Ok(root)
    }
}

fn close_unused(open: &Mutex<Vec<OpenRoot>>, now: Instant) {
    locked(open).retain(|open| {
        let is_in_a_call = Arc::strong_count(&open.root) > 1;
        is_in_a_call || now.duration_since(open.used) < MAX_IDLE && open.root.path().is_dir()
    });
}

/// `None` if nothing is there.
fn real_path(home: &Path, path: impl AsRef<Path>) -> Option<PathBuf> {
    dunce::canonicalize(home.join(path)).ok()
}

fn is_listed(home: &Path, config: &Config, path: &Path) -> bool {
    let is_meant = |listed: &String| real_path(home, listed).as_deref() == Some(path);
    config.roots.iter().any(is_meant)
}

/// `home` may be a folder inside its repository. The same folder of a worktree is then meant.
fn is_worktree(home: &Path, path: &Path) -> bool {
    let worktrees: Vec<_> = git::worktrees(home)
        .iter()
        .filter_map(|worktree| real_path(home, worktree))
        .collect();
    // One worktree may lie inside another, and `home` belongs to the innermost.
    let folder = worktrees
        .iter()
        .filter_map(|worktree| home.strip_prefix(worktree).ok())
        .min_by_key(|folder| folder.components().count());
    let Some(folder) = folder else {
        return false;
    };
    worktrees
        .iter()
        .any(|worktree| worktree.join(folder) == path)
}

#[test]
fn a_root_is_closed_when_it_is_idle_and_in_no_call() {
    let folder = tempfile::tempdir().unwrap();
    let root = Arc::new(Root::open(Some(folder.path()), false, Arc::default()).unwrap());
    let used = Instant::now();
    let open = Mutex::new(vec![OpenRoot {
        root: root.clone(),
        used,
    }]);
    close_unused(&open, used + MAX_IDLE);
    drop(root);
    close_unused(&open, used);
    assert_eq!(locked(&open).len(), 1);
    close_unused(&open, used + MAX_IDLE);
    assert!(locked(&open).is_empty());
}
