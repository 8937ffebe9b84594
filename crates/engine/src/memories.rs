//! Moves notes between repositories, as JSON.

use std::{collections::BTreeMap, fmt::Display};

use serde::{Deserialize, Serialize};
use sliver_model::{Error, Result};
use sliver_store::{Memory, MemoryTarget, State};
use sliver_tools::MAX_NOTE_CHARS;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Exported {
    text: String,
    #[serde(default)]
    created: i64,
    /// Each target's id, and a hash of its code in hexadecimal.
    #[serde(default)]
    targets: BTreeMap<String, String>,
}

pub fn export(state: &State) -> Result<String> {
    let notes: Vec<_> = state.memories()?.into_iter().map(to_exported).collect();
    serde_json::to_string_pretty(&notes).map_err(|error| Error::Unexpected(error.to_string()))
}

pub fn parse(json: &str) -> Result<Vec<Memory>> {
    let notes: Vec<Exported> = serde_json::from_str(json).map_err(invalid)?;
    notes.into_iter().map(to_memory).collect()
}

/// Adds all or none, and gives the number that were not there yet.
pub fn add_all(state: &State, memories: &[Memory]) -> Result<usize> {
    state.transaction(|| {
        let before = state.memories()?.len();
        for memory in memories {
            state.add_memory(memory)?;
        }
        Ok(state.memories()?.len() - before)
    })
}

fn to_exported(memory: Memory) -> Exported {
    let mut targets = BTreeMap::new();
    for MemoryTarget { id, hash } in memory.targets {
        targets.insert(id, format!("{hash:x}"));
    }
    Exported {
        text: memory.text,
        created: memory.created,
        targets,
    }
}

fn to_memory(note: Exported) -> Result<Memory> {
    if !(1..=MAX_NOTE_CHARS).contains(&note.text.chars().count()) {
        return Err(invalid(format!(
            "a note must have 1 to {MAX_NOTE_CHARS} characters"
        )));
    }
    let mut targets = Vec::new();
    for (id, hash) in note.targets {
        let hash = u64::from_str_radix(&hash, 16).map_err(invalid)? as i64;
        targets.push(MemoryTarget { id, hash });
    }
    Ok(Memory {
        id: 0,
        text: note.text,
        created: note.created,
        targets,
    })
}

fn invalid(why: impl Display) -> Error {
    Error::Usage(format!(
        "not an export of memories: {why}. Nothing was imported"
    ))
}
