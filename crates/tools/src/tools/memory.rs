//! cs_memory: adds, lists and forgets notes.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_graph::Graph;
use sliver_model::{Error, Result, Symbol, now};
use sliver_store::{Memory, MemoryTarget, State};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup, Miss},
    notes::{MAX_NOTE_CHARS, freshness, is_about, require_state},
    render::{
        Render, Renderer,
        lists::{self, Row},
    },
    snapshot::Context,
    wording::{on_one_line, some_of},
};

pub const TOOL: Tool = Tool {
    name: "cs_memory",
    description: "Keep a short note (a decision, a pitfall) on symbols or files, for later \
                  conversations.",
    default_budget: Some(2000),
    effects: Effects::WritesMemories,
    arguments: Arguments::of::<Args>(),
};

const TARGETS_SHOWN: usize = 3;

#[derive(Deserialize, JsonSchema)]
struct Args {
    action: Action,
    #[schemars(length(max = MAX_NOTE_CHARS))]
    text: Option<String>,
    #[serde(default)]
    targets: Vec<String>,
    #[schemars(range(min = 1))]
    id: Option<i64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Add,
    List,
    Forget,
}

enum Outcome {
    Kept { id: i64 },
    Forgotten { id: i64 },
    NoSuchNote { id: i64 },
    Listed(Vec<Memory>),
    Missed(Miss),
}

impl Run for Args {
    type Output = Outcome;

    fn run(&self, context: &Context) -> Result<Outcome> {
        let state = require_state(context.snapshot.notes)?;
        let mut targets = Vec::new();
        for typed in &self.targets {
            match lookup::symbol(context.graph, typed)? {
                Lookup::Found(symbol) => targets.push(symbol),
                Lookup::Missed(miss) => return Ok(Outcome::Missed(miss)),
            }
        }
        match self.action {
            Action::Add => add(state, context.graph, self.text.as_deref(), &targets),
            Action::List => list(state, &targets),
            Action::Forget => forget(state, self.id),
        }
    }
}

fn add(state: &State, graph: &Graph, text: Option<&str>, symbols: &[Symbol]) -> Result<Outcome> {
    let Some(text) = text else {
        return Err(Error::Usage("text is required to add a note".into()));
    };
    if symbols.is_empty() {
        return Err(Error::Usage("targets is required to add a note".into()));
    }
    let mut targets = Vec::new();
    for symbol in symbols {
        targets.push(MemoryTarget {
            id: symbol.public_id(),
            hash: graph.fingerprint(symbol)?,
        });
    }
    let memory = Memory {
        id: 0,
        // On one line, a note cannot pass for any other part of a reply.
        text: on_one_line(text),
        created: now(),
        targets,
    };
    let id = state.transaction(|| state.add_memory(&memory))?;
    Ok(Outcome::Kept { id })
}

fn list(state: &State, symbols: &[Symbol]) -> Result<Outcome> {
    let mut memories = state.memories()?;
    if !symbols.is_empty() {
        memories.retain(|memory| symbols.iter().any(|symbol| is_about(memory, symbol)));
    }
    Ok(Outcome::Listed(memories))
}

fn forget(state: &State, id: Option<i64>) -> Result<Outcome> {
    let Some(id) = id else {
        return Err(Error::Usage("id is required to forget a note".into()));
    };
    if state.forget_memory(id)? {
        Ok(Outcome::Forgotten { id })
    } else {
        Ok(Outcome::NoSuchNote { id })
    }
}

impl Render for Outcome {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        match self {
            Self::Kept { id } => out.writer.note(&format!("note {id} is kept")),
            Self::Forgotten { id } => out.writer.note(&format!("note {id} is forgotten")),
            Self::NoSuchNote { id } => out.writer.note(&format!("there is no note {id}")),
            Self::Listed(memories) => {
                if memories.is_empty() {
                    out.writer.note("no notes");
                }
                lists::write(out, memories, out.offset, usize::MAX, row)?;
            }
            Self::Missed(miss) => {
                miss.render(out)?;
                out.writer.note("Nothing was done.");
            }
        }
        Ok(())
    }
}

fn row(out: &Renderer, memory: &Memory) -> Result<Row> {
    let targets: Vec<_> = memory.targets.iter().map(|target| &target.id).collect();
    Ok(Row::plain(format!(
        "note {} on {}{}: {}",
        memory.id,
        some_of(&targets, TARGETS_SHOWN),
        freshness(out.graph, memory)?.remark(),
        memory.text
    )))
}
