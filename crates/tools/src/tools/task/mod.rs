//! cs_task: where the code of a task is, and as much of it as is likely to be needed.

mod layers;
mod sibling;

use std::slice;

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_model::{Result, Symbol};
use sliver_retrieval::{Ranked, Retriever, TaskTarget};

use self::layers::Layers;
use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup, Miss},
    render::{Render, Renderer, miss, passages, tree},
    snapshot::Context,
};

pub const TOOL: Tool = Tool {
    name: "cs_task",
    description: "Likely places for a bug report or feature. Give its full text.",
    default_budget: Some(4000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

/// A target is only a hint here, so an ambiguous one stands for its first few meanings.
const MEANINGS_USED: usize = 5;
/// A field is defined again in each form and serializer, and the ranking picks among those.
const SIBLING_DEFINITIONS_USED: usize = 20;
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
    /// By probability, leaning to the shorter.
    #[default]
    Balanced,
    /// By probability alone.
    GreedyByScore,
    /// By probability per token.
    ValueOptimized,
}

impl Strategy {
    fn cost_exponent(self) -> f32 {
        match self {
            Self::Balanced => 0.75,
            Self::GreedyByScore => 0.0,
            Self::ValueOptimized => 1.0,
        }
    }
}

struct Findings {
    /// Best first, without those that the offset skips.
    passages: Vec<Ranked>,
    /// How many there were before that.
    total: usize,
    /// Where the thing appears that the task wants another of.
    layers: Option<Layers>,
    missed_targets: Vec<Miss>,
    caveat: Option<String>,
    strategy: Strategy,
    include_structure: bool,
}

impl Run for Args {
    type Output = Findings;

    fn question(&self) -> Option<&str> {
        Some(&self.task)
    }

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
        let layers = match sibling::find(&self.task) {
            Some(sibling) if context.offset == 0 => Layers::of(context.graph, &sibling)?,
            _ => None,
        };
        if let Some(layers) = &layers {
            let definitions = layers.definitions().into_iter();
            targets.extend(definitions.take(SIBLING_DEFINITIONS_USED).map(all_of));
        }
        let advice = context.advice(&self.task, None)?;
        let retriever = Retriever::new(context.graph);
        let mut passages = retriever.rank_with_leads(&self.task, &targets, &advice.leads)?;
        let total = passages.len();
        skip(&mut passages, context.offset);
        Ok(Findings {
            passages,
            total,
            layers,
            missed_targets,
            caveat: advice.caveat,
            strategy: self.strategy,
            include_structure: self.include_structure,
        })
    }
}

/// Leaves out the first passages. A reader who goes on has found them wanting, so the others take
/// over their chances.
fn skip(passages: &mut Vec<Ranked>, count: usize) {
    let chances = |passages: &[Ranked]| passages.iter().map(|one| one.probability).sum::<f32>();
    let before = chances(passages);
    passages.drain(..count.min(passages.len()));
    let factor = before / chances(passages).max(f32::MIN_POSITIVE);
    for passage in passages {
        passage.probability = (passage.probability * factor).min(1.0);
    }
}

fn all_of(symbol: Symbol) -> TaskTarget {
    let lines = symbol.lines;
    TaskTarget { symbol, lines }
}

impl Render for Findings {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        if let Some(caveat) = &self.caveat {
            out.writer.note(caveat);
        }
        for missed in &self.missed_targets {
            out.within(MISS_TOKENS, |out| miss::write(out, missed, 0))?;
        }
        if self.include_structure {
            let room = STRUCTURE_TOKENS.min(out.writer.room() / 4);
            out.within(room, |out| tree::write(out, "", tree::Style::Sketch))?;
        }
        if let Some(layers) = &self.layers {
            return self.render_with_layers(out, layers);
        }
        if self.total == 0 {
            out.writer.note(
                "No indexed code shares a word with this task. \
                 Try cs_grep for a name that it would use, or cs_map.",
            );
            return Ok(());
        }
        if self.passages.is_empty() {
            let Self { total, .. } = self;
            let note = format!("nothing at offset {}: the list has {total}", out.offset);
            out.writer.note(&note);
            return Ok(());
        }
        passages::write(out, &self.passages, self.strategy.cost_exponent())
    }
}

impl Findings {
    /// The layers of something that the project defines answer the task, so a default reply adds
    /// only one passage, as an example. Any other name may have been just a manner of speaking.
    fn render_with_layers(&self, out: &mut Renderer, layers: &Layers) -> Result<()> {
        let items = out.within(out.writer.room() / 2, |out| layers.write(out))?;
        let mut passages = self.passages.as_slice();
        if !out.is_budget_given && !layers.definitions().is_empty() {
            let is_in_layer = |passage: &&Ranked| layers.includes(passage.symbol.id.file());
            passages = passages
                .iter()
                .find(is_in_layer)
                .map_or(&[], slice::from_ref);
        }
        if !passages.is_empty() {
            passages::write(out, passages, self.strategy.cost_exponent())?;
        }
        out.writer.items.extend(items);
        Ok(())
    }
}
