//! Questions about memories: whether there are any, what one is about, and whether it still holds.

use std::path::Path;

use sliver_graph::{Graph, Target};
use sliver_model::{Error, Result, Symbol};
use sliver_store::{Memory, MemoryTarget, State};

pub const MAX_NOTE_CHARS: usize = 1000;

/// How a note's code compares with what it was when the note was made.
#[derive(Clone, Copy)]
pub enum Freshness {
    Current,
    CodeChanged,
    TargetGone,
}

impl Freshness {
    /// What follows the note's number in a reply.
    pub fn remark(self) -> &'static str {
        match self {
            Self::Current => "",
            Self::CodeChanged => " (code changed since)",
            Self::TargetGone => " (its target is gone)",
        }
    }
}

pub fn freshness(graph: &Graph, memory: &Memory) -> Result<Freshness> {
    for MemoryTarget { id, hash } in &memory.targets {
        let Target::Symbol(symbol) = graph.target(id)? else {
            return Ok(Freshness::TargetGone);
        };
        if graph.fingerprint(&symbol)? != *hash {
            return Ok(Freshness::CodeChanged);
        }
    }
    Ok(Freshness::Current)
}

/// Whether a note is on this symbol, on something inside it, or on its file.
pub fn is_about(memory: &Memory, symbol: &Symbol) -> bool {
    let id = symbol.public_id();
    let is_inside = |rest: &str| rest.is_empty() || rest.starts_with(['.', '#']);
    memory
        .targets
        .iter()
        .any(|MemoryTarget { id: target, .. }| {
            *target == symbol.path.as_str() || target.strip_prefix(&id).is_some_and(is_inside)
        })
}

pub fn require_state(state: Option<&State>) -> Result<&State> {
    state.ok_or_else(|| Error::Failed("state.db cannot be opened; cs_index_status says why".into()))
}

/// Whether a database holds any memory, or cannot be read and so might.
pub fn has_memories(path: &Path) -> bool {
    if State::first_set_aside(path).exists() {
        return true;
    }
    if !path.exists() {
        return false;
    }
    match State::open(path).and_then(|state| state.memories()) {
        Ok(memories) => !memories.is_empty(),
        Err(error) => {
            tracing::debug!("cannot look for memories: {error}");
            true
        }
    }
}
