//! Keeps a repository's notes inside git's own folder, where all its worktrees see them and
//! `git clean` does not. Without git they stay in `state.db`.

use std::{fs, path::Path};

use sliver_model::{Error, Result};
use sliver_store::State;

/// The file has the format of `state.db`. Notes that `state` still has are moved into it.
pub fn open(path: &Path, state: Option<&State>) -> Result<State> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|error| Error::file(folder, error))?;
    }
    let notes = State::open(path)?;
    if let Some(state) = state {
        move_notes(state, &notes)?;
    }
    Ok(notes)
}

/// They are added before they are deleted, and adding one twice does nothing. So a kill in between
/// loses none.
fn move_notes(state: &State, notes: &State) -> Result<()> {
    let memories = state.memories()?;
    if memories.is_empty() {
        return Ok(());
    }
    notes.transaction(|| {
        for memory in &memories {
            notes.adopt_memory(memory)?;
        }
        Ok(())
    })?;
    state.transaction(|| {
        for memory in &memories {
            state.forget_memory(memory.id)?;
        }
        Ok(())
    })
}
