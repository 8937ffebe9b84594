//! Keeps a root's databases open, and replaces one that is proven to be damaged.
//!
//! The index is a cache, so it is deleted and built again. `state.db` holds notes that a person may
//! still recover, so it is renamed.

use std::path::{Path, PathBuf};

use sliver_graph::Loaded;
use sliver_indexer::Indexer;
use sliver_model::{Error, Result};
use sliver_store::State;
use sliver_workspace::git;

use crate::{logging::NOTICES, shared_notes};

pub struct Databases {
    pub indexer: Indexer,
    /// What earlier calls have read from the index.
    pub loaded: Option<Loaded>,
    state: Option<State>,
    shared_notes: Option<State>,
}

impl Databases {
    pub fn new(indexer: Indexer) -> Self {
        Self {
            indexer,
            loaded: None,
            state: None,
            shared_notes: None,
        }
    }

    /// `None` unless [`Self::open_state`] has succeeded.
    pub fn state(&self) -> Option<&State> {
        self.state.as_ref()
    }

    /// Opens `state.db`, unless the file that is there is open already.
    pub fn open_state(&mut self) -> Result<&State> {
        let still_open = self.state.take().filter(|state| !state.is_detached());
        let state = match still_open {
            Some(state) => state,
            None => self.open_or_replace_state()?,
        };
        Ok(self.state.insert(state))
    }

    /// The database that has the notes, once [`Self::open_shared_notes`] has been tried.
    pub fn notes(&self) -> Option<&State> {
        self.shared_notes.as_ref().or(self.state.as_ref())
    }

    /// Does nothing without git. If it fails, as in a sandbox, `state.db` keeps new notes for now.
    pub fn open_shared_notes(&mut self) -> Result<()> {
        self.shared_notes.take_if(|notes| notes.is_detached());
        if self.shared_notes.is_none()
            && let Some(path) = self.notes_path()
        {
            let open = || shared_notes::open(&path, self.state.as_ref());
            self.shared_notes = Some(open_or_replace(&path, open)?);
        }
        Ok(())
    }

    /// Replaces the database that an [`Error::Corrupt`] names, and leaves the others alone.
    pub fn heal(&mut self, error: &Error) -> Result<()> {
        let Error::Corrupt { path, .. } = error else {
            return Ok(());
        };
        let open = if *path == self.indexer.state_path() {
            self.state.take()
        } else if Some(path) == self.notes_path().as_ref() {
            self.shared_notes.take()
        } else {
            return self.indexer.discard_damaged(error);
        };
        // If the file was replaced meanwhile, another process has healed it.
        if open.is_some_and(|state| state.is_detached()) {
            return Ok(());
        }
        set_aside(path, error)
    }

    /// A warning for as long as a damaged `state.db` or `notes.db` is kept.
    pub fn set_aside_warning(&self) -> Option<String> {
        let mut paths = vec![self.indexer.state_path()];
        if self.shared_notes.is_some() {
            paths.extend(self.notes_path());
        }
        let path = paths
            .iter()
            .find(|path| State::first_set_aside(path).exists())?;
        Some(format!(
            "{} was damaged and is kept as {}; its memories are not in use",
            name_of(path),
            State::first_set_aside(path).display()
        ))
    }

    fn notes_path(&self) -> Option<PathBuf> {
        git::notes_path(self.indexer.root())
    }

    fn open_or_replace_state(&self) -> Result<State> {
        let path = self.indexer.state_path();
        open_or_replace(&path, || State::open(&path))
    }
}

fn open_or_replace(path: &Path, open: impl Fn() -> Result<State>) -> Result<State> {
    match open() {
        Err(error) if matches!(&error, Error::Corrupt { path: damaged, .. } if damaged == path) => {
            set_aside(path, &error)?;
            open()
        }
        outcome => outcome,
    }
}

fn set_aside(path: &Path, cause: &Error) -> Result<()> {
    tracing::warn!("{cause}");
    let aside = State::set_aside(path)?;
    tracing::warn!(target: NOTICES, "{} was damaged; it is kept as {}", name_of(path), aside.display());
    Ok(())
}

fn name_of(path: &Path) -> impl std::fmt::Display {
    path.file_name().unwrap_or_default().display()
}
