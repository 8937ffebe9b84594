//! cs_memory: add, list and forget notes.

use sliver_model::{Error, Result};
use sliver_store::Memory;

use crate::{
    call::Call,
    lists::some_of,
    notes::{is_about, require_state, staleness},
};

pub fn run(call: &mut Call) -> Result<()> {
    let state = require_state(call.snapshot.state)?;
    let needs =
        |name: &str, action: &str| Error::Usage(format!("{name} is required to {action} a note"));
    let mut targets = Vec::new();
    for typed in call.args.targets() {
        let Some(symbol) = call.one_symbol(typed)? else {
            call.page.note("Nothing was done.");
            return Ok(());
        };
        targets.push(symbol);
    }
    match call.args.text("action") {
        Some("add") => {
            // On one line, a note cannot pass for any other part of a reply.
            let text = call
                .args
                .text("text")
                .ok_or_else(|| needs("text", "add"))?
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ");
            if targets.is_empty() {
                return Err(needs("targets", "add"));
            }
            let targets = targets
                .iter()
                .map(|symbol| Ok((symbol.public_id(), call.graph.fingerprint(symbol)?)))
                .collect::<Result<_>>()?;
            let memory = Memory {
                id: 0,
                text,
                created: sliver_model::now(),
                targets,
            };
            call.page.note(&format!(
                "note {} is kept",
                state.transaction(|| state.add_memory(&memory))?
            ));
        }
        Some("forget") => {
            let id = call
                .args
                .number("id")
                .ok_or_else(|| needs("id", "forget"))?;
            call.page.note(&if state.forget_memory(id as i64)? {
                format!("note {id} is forgotten")
            } else {
                format!("there is no note {id}")
            });
        }
        _ => {
            let mut memories = state.memories()?;
            memories.retain(|memory| {
                targets.is_empty() || targets.iter().any(|symbol| is_about(memory, symbol))
            });
            if memories.is_empty() {
                call.page.note("no notes");
            }
            call.list(&memories, call.offset(), usize::MAX, |call, memory| {
                let ids: Vec<_> = memory.targets.iter().map(|(id, _)| id).collect();
                Ok((
                    format!(
                        "note {} on {}{}: {}",
                        memory.id,
                        some_of(&ids, 3),
                        staleness(call.graph, memory)?,
                        memory.text
                    ),
                    None,
                ))
            })?;
        }
    }
    Ok(())
}
