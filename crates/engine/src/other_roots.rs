//! The folders that a call's `root` may name: worktrees, and those listed in the settings.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use sliver_model::{Error, Result, locked, shorten};
use sliver_workspace::{CONFIG_FILE, Config, git};

use crate::{root::Root, user_settings::UserSettings};

/// Agents make a worktree for each task, and an open root keeps its connections and its watcher.
/// Closing one loses nothing, since its index and its sessions are on disk.
const MAX_OPEN: usize = 8;
const TYPED_CHARS: usize = 100;

pub struct OtherRoots {
    watches: bool,
    /// The one that was used last comes last.
    open: Mutex<Vec<Arc<Root>>>,
}

impl OtherRoots {
    pub fn new(watches: bool) -> Self {
        Self {
            watches,
            open: Mutex::default(),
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
        locked(&self.open).clone()
    }

    fn get_or_open(&self, path: &Path, settings: &Arc<UserSettings>) -> Result<Arc<Root>> {
        let mut open = locked(&self.open);
        let root = match open.iter().position(|root| root.path() == path) {
            Some(index) => open.remove(index),
            None => Arc::new(Root::open(Some(path), self.watches, settings.clone())?),
        };
        if open.len() == MAX_OPEN {
            let closed = open.remove(0);
            tracing::debug!("closing the root {}", closed.path().display());
        }
        open.push(root.clone());
        Ok(root)
    }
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
