//! Moves notes between repositories, as JSON.

use serde::{Deserialize, Serialize};
use sliver_model::{Error, Result};
use sliver_store::{Memory, State};
use sliver_tools::MAX_NOTE_CHARS;

use crate::Project;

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
