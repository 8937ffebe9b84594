//! Keeps a root's two databases open, and replaces one that is proven to be damaged.
//!
//! The index is a cache, so it is deleted and built again. `state.db` holds notes that a person may
//! still recover, so it is renamed.

use sliver_indexer::Indexer;
use sliver_model::{Error, Result};
use sliver_store::State;

use crate::logging::NOTICES;

pub struct Databases {
    pub indexer: Indexer,
    state: Option<State>,
}

impl Databases {
    pub fn new(indexer: Indexer) -> Self {
        Self {
            indexer,
            state: None,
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

    /// Replaces the database that an [`Error::Corrupt`] names, and leaves the other alone.
    pub fn heal(&mut self, error: &Error) -> Result<()> {
        let state_path = self.indexer.state_path();
        if !matches!(error, Error::Corrupt { path, .. } if *path == state_path) {
            return self.indexer.discard_damaged(error);
        }
        // If the file was replaced meanwhile, another process has healed it.
        let is_replaced = self.state.take().is_some_and(|state| state.is_detached());
        if is_replaced {
            return Ok(());
        }
        self.set_state_aside(error)
    }

    /// A warning for as long as a damaged `state.db` is kept.
    pub fn set_aside_warning(&self) -> Option<String> {
        let aside = State::first_set_aside(&self.indexer.state_path());
        if !aside.exists() {
            return None;
        }
        Some(format!(
            "state.db was damaged and is kept as {}; its memories are not in use",
            aside.display()
        ))
    }

    fn open_or_replace_state(&self) -> Result<State> {
        let path = self.indexer.state_path();
        match State::open(&path) {
            Err(error @ Error::Corrupt { .. }) => {
                self.set_state_aside(&error)?;
                State::open(&path)
            }
            outcome => outcome,
        }
    }

    fn set_state_aside(&self, cause: &Error) -> Result<()> {
        tracing::warn!("{cause}");
        let aside = State::set_aside(&self.indexer.state_path())?;
        tracing::warn!(target: NOTICES, "state.db was damaged; it is kept as {}", aside.display());
        Ok(())
    }
}
