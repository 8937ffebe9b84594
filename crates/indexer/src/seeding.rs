//! Starts a new worktree's index as a copy of its main tree's. The first sync then finds most
//! files unchanged by their hashes, and parses only the rest.

use std::{fs, path::Path};

use sliver_model::{Error, Result};
use sliver_store::{IndexCounter, Store};
use sliver_workspace::git;

use crate::indexer::existing_index;

/// The caller holds the lock of `root`, and there is nothing at `path`. Without a copy the index
/// is built from nothing, so a failure is only logged.
pub fn seed(root: &Path, path: &Path) {
    let Some(source) = git::in_main_worktree(root).and_then(|main| existing_index(&main)) else {
        return;
    };
    match copy(&source, path) {
        Ok(()) => tracing::debug!("starting from {}", source.display()),
        Err(error) => tracing::warn!("cannot start from the main tree's index: {error}"),
    }
}

/// The copy gets its name only when it is whole.
fn copy(source: &Path, path: &Path) -> Result<()> {
    let partial = path.with_extension("partial");
    Store::delete(&partial)?;
    Store::open(source)?.copy_to(&partial)?;
    Store::open(&partial)?.set_count(IndexCounter::Rebuilds, 0)?;
    Store::delete(path)?;
    fs::rename(&partial, path).map_err(|error| Error::file(path, error))
}
