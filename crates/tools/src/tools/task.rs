//! cs_task: the code that a task most likely needs, the best as source and the next by name.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_model::{Result, Symbol};
use sliver_retrieval::{Ranked, Retriever, TaskTarget};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup, Miss},
    render::{Render, Renderer, miss, passages, tree},
    snapshot::Context,
};

pub const TOOL: Tool = Tool {
    name: "cs_task",
    description: "The code a task or bug report most likely needs, best first. Give its full text.",
    default_budget: Some(4000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

/// A target is only a hint here, so an ambiguous one stands for its first few meanings.
const MEANINGS_USED: usize = 5;
const MISS_TOKENS: usize = 100;
/// The tree takes at most this, and at most a quarter of the room.
const STRUCTURE_TOKENS: usize = 300;

#[derive(Deserialize, JsonSchema)]
struct Args {
    #[schemars(length(max = 100_000))]
    task: String,
    #[serde(default)]
    targets: Vec<String>,
    #[serde(default)]
    strategy: Strategy,
    #[serde(default)]
    include_structure: bool,
}

/// How the room is shared out among the passages.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
enum Strategy {
    /// By score, leaning a little to the shorter.
    #[default]
    Balanced,
    /// By score alone.
    GreedyByScore,
    /// By score per token.
    ValueOptimized,
}

impl Strategy {
    fn cost_exponent(self) -> f32 {
        match self {
            Self::Balanced => 0.14,
            Self::GreedyByScore => 0.0,
            Self::ValueOptimized => 1.0,
        }
    }
}

struct Findings {
    /// Best first, without those that the offset skips.
    passages: Vec<Ranked>,
    missed_targets: Vec<Miss>,
    strategy: Strategy,
    include_structure: bool,
}

impl Run for Args {
    type Output = Findings;

    fn run(&self, context: &Context) -> Result<Findings> {
        let mut targets = Vec::new();
        let mut missed_targets = Vec::new();
        for typed in &self.targets {
            match lookup::place(context.graph, typed)? {
                Lookup::Found(place) => targets.push(TaskTarget {
                    symbol: place.enclosing(context.graph)?,
                    lines: place.range.unwrap_or(place.symbol.lines),
                }),
                Lookup::Missed(Miss::Ambiguous { meanings, .. }) => {
                    targets.extend(meanings.into_iter().take(MEANINGS_USED).map(all_of));
                }
                Lookup::Missed(miss) => missed_targets.push(miss),
            }
        }
        let mut passages = Retriever::new(context.graph).rank_passages(&self.task, &targets)?;
        passages.drain(..context.offset.min(passages.len()));
        Ok(Findings {
            passages,
            missed_targets,
            strategy: self.strategy,
            include_structure: self.include_structure,
        })
    }
}

fn all_of(symbol: Symbol) -> TaskTarget {
    let lines = symbol.lines;
    TaskTarget { symbol, lines }
}

impl Render for Findings {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        for missed in &self.missed_targets {
            out.within(MISS_TOKENS, |out| miss::write(out, missed, 0))?;
        }
        if self.include_structure {
            let room = STRUCTURE_TOKENS.min(out.writer.room() / 4);
            out.within(room, |out| tree::write(out, "", tree::Style::Sketch))?;
        }
        if self.passages.is_empty() {
            out.writer.note(
                "No indexed code shares a word with this task. \
                 Try the names that it would use, or cs_map.",
            );
            return Ok(());
        }
        passages::write(out, &self.passages, self.strategy.cost_exponent())
    }
}
