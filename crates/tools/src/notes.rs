//! Memories: shown beside their targets, and carried in and out as JSON.

use serde::{Deserialize, Serialize};
use sliver_graph::{Graph, Target};
use sliver_model::{Error, Result, Symbol};
use sliver_store::{Memory, State};

use crate::{Project, Tool, call::Call};

pub const MAX_NOTE_CHARS: usize = 1000;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Exported {
    text: String,
    #[serde(default)]
    created: i64,
    /// Each target's id, and a hash of its code in hexadecimal.
    #[serde(default)]
    targets: std::collections::BTreeMap<String, String>,
}

pub fn require_state(state: Option<&State>) -> Result<&State> {
    state.ok_or(Error::Io(
        "state.db cannot be opened; cs_index_status says why".to_owned(),
    ))
}

/// Whether a folder of databases holds any memory, or a state that cannot be read and so might.
pub fn has_memories(folder: &std::path::Path) -> bool {
    let path = folder.join(sliver_indexer::home::STATE_FILE);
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
        *target == symbol.path
            || target
                .strip_prefix(&id)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '#']))
    })
}

impl Call<'_, '_> {
    /// Shows each note on a symbol once in a conversation, and again if it turns stale.
    pub fn notes(&mut self, symbol: &Symbol) -> Result<()> {
        let Some(state) = self.scene.state.filter(|_| {
            Tool::named("cs_memory").is_ok_and(|tool| tool.check_allowed(self.scene.config).is_ok())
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

impl Project {
    pub fn export_memories(&self) -> Result<String> {
        let exported = |Memory {
                            text,
                            created,
                            targets,
                            ..
                        }| Exported {
            text,
            created,
            targets: targets
                .into_iter()
                .map(|(id, hash)| (id, format!("{hash:x}")))
                .collect(),
        };
        let memories: Vec<_> = self
            .with_state(State::memories)?
            .into_iter()
            .map(exported)
            .collect();
        serde_json::to_string_pretty(&memories)
            .map_err(|error| Error::Unexpected(error.to_string()))
    }

    /// Adds the notes that are not there yet, all or none, and gives their number.
    pub fn import_memories(&self, json: &str) -> Result<usize> {
        let invalid = |why: &dyn std::fmt::Display| {
            Error::Usage(format!(
                "not an export of memories: {why}. Nothing was imported"
            ))
        };
        let mut imported = Vec::new();
        for Exported {
            text,
            created,
            targets,
        } in serde_json::from_str::<Vec<Exported>>(json).map_err(|error| invalid(&error))?
        {
            if !(1..=MAX_NOTE_CHARS).contains(&text.chars().count()) {
                return Err(invalid(&format!(
                    "a note must have 1 to {MAX_NOTE_CHARS} characters"
                )));
            }
            let targets = targets.into_iter().map(|(id, hash)| {
                Ok((
                    id,
                    u64::from_str_radix(&hash, 16).map_err(|error| invalid(&error))? as i64,
                ))
            });
            imported.push(Memory {
                id: 0,
                text,
                created,
                targets: targets.collect::<Result<_>>()?,
            });
        }
        self.with_state(|state| {
            state.transaction(|| {
                let before = state.memories()?.len();
                imported
                    .iter()
                    .try_for_each(|memory| state.add_memory(memory).map(drop))?;
                Ok(state.memories()?.len() - before)
            })
        })
    }
}
