//! Memories: shown beside their targets, and carried in and out as JSON.

use sliver_graph::{Graph, Target};
use sliver_model::{Error, Result, Symbol};
use sliver_store::{Memory, State};

use crate::{Tool, call::Call};

pub const MAX_NOTE_CHARS: usize = 1000;

pub fn require_state(state: Option<&State>) -> Result<&State> {
    state.ok_or(Error::Failed(
        "state.db cannot be opened; cs_index_status says why".to_owned(),
    ))
}

/// Whether a folder of databases holds any memory, or a state that cannot be read and so might.
pub fn has_memories(folder: &std::path::Path) -> bool {
    let path = folder.join(sliver_workspace::home::STATE_FILE);
    let is_empty = || {
        State::open(&path)
            .and_then(|state| state.memories())
            .is_ok_and(|memories| memories.is_empty())
    };
    State::first_set_aside(&path).exists() || path.exists() && !is_empty()
}

/// ` (code changed since)` and the like, for a note whose code is no longer what it was.
pub fn staleness(graph: &Graph, memory: &Memory) -> Result<&'static str> {
    for (id, hash) in &memory.targets {
        match graph.target(id)? {
            Target::Symbol(symbol) if graph.fingerprint(&symbol)? == *hash => {}
            Target::Symbol(_) => return Ok(" (code changed since)"),
            _ => return Ok(" (its target is gone)"),
        }
    }
    Ok("")
}

/// Whether a note is on this symbol, on something inside it, or on its file.
pub fn is_about(memory: &Memory, symbol: &Symbol) -> bool {
    let id = symbol.public_id();
    memory.targets.iter().any(|(target, _)| {
        *target == symbol.path.as_str()
            || target
                .strip_prefix(&id)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '#']))
    })
}

impl Call<'_, '_> {
    /// Shows each note on a symbol once in a conversation, and again if it turns stale.
    pub fn notes(&mut self, symbol: &Symbol) -> Result<()> {
        let Some(state) = self.snapshot.state.filter(|_| {
            Tool::named("cs_memory")
                .is_ok_and(|tool| tool.check_allowed(self.snapshot.config).is_ok())
        }) else {
            return Ok(());
        };
        for memory in state
            .memories()?
            .iter()
            .filter(|memory| is_about(memory, symbol))
        {
            let (key, text) = (
                format!("note {}", memory.id),
                format!(
                    "note {}{}: {}",
                    memory.id,
                    staleness(self.graph, memory)?,
                    memory.text
                ),
            );
            let rows = vec![sliver_ledger::BlockRow {
                text,
                ..Default::default()
            }];
            if self.ledger.block(&key, 0) != Some(&rows) && self.page.push(&rows[0].text) {
                self.ledger.note_block(key, rows);
            }
        }
        Ok(())
    }
}
