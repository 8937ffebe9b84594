//! cs_task: the code that a task most likely needs, the best as source and the next as one line each.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_graph::Target;
use sliver_model::{Lines, Result, estimated_tokens};
use sliver_retrieval::Ranked;

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup},
    render::{
        Render, Renderer, lists, miss, notes,
        source::{self, Shown},
        tree,
    },
    reply::{Item, Level},
    snapshot::Context,
};

pub const TOOL: Tool = Tool {
    name: "cs_task",
    description: "The code a task or bug report most likely needs, best first. Give its full \
                  text.",
    default_budget: Some(4000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

#[derive(Clone, Deserialize, JsonSchema)]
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

impl Run for Args {
    type Output = Self;

    fn run(&self, _: &Context) -> Result<Self> {
        Ok(self.clone())
    }
}

impl Render for Args {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        write(out, self)
    }
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
enum Strategy {
    #[default]
    Balanced,
    GreedyByScore,
    ValueOptimized,
}

const STRUCTURE_TOKENS: usize = 300;
/// What a passage costs beyond its text: its head and its line numbers.
const OVERHEAD_TOKENS: usize = 22;
/// How many passages are weighed for sending, and how many are named after them.
const WEIGHED: usize = 50;
const NAMED: usize = 8;
const NAMED_FILES: usize = 6;
/// The share of the room that is kept for naming.
const NAMED_SHARE: f32 = 0.03;
/// Below these shares of the best score, a passage is not worth its tokens however much room there is.
const LEAST_SENT: f32 = 0.17;
const LEAST_NAMED: f32 = 0.1;
/// The share of the room that a long function may take in order to be sent whole.
const WHOLE_SHARE: f32 = 0.4;
/// A longer comment above a function is left out.
const LONG_COMMENT_LINES: u32 = 8;

fn write(out: &mut Renderer, args: &Args) -> Result<()> {
    let mut targets = Vec::new();
    for typed in &args.targets {
        match out.graph.target(typed)? {
            Target::Symbol(symbol) => targets.push((symbol.clone(), symbol.lines)),
            Target::Range(file, lines) => {
                targets.push((out.graph.enclosing(file.id.file(), lines)?, lines))
            }
            Target::Ambiguous(symbols) => targets.extend(
                symbols
                    .into_iter()
                    .take(5)
                    .map(|symbol| (symbol.clone(), symbol.lines)),
            ),
            _ => {
                if let Lookup::Missed(missed) = lookup::place(out.graph, typed)? {
                    out.within(100, |out| miss::write(out, &missed, 0))?
                }
            }
        }
    }
    if args.include_structure {
        out.within(STRUCTURE_TOKENS.min(out.writer.room() / 4), |out| {
            tree::write(out, "", false)
        })?;
    }
    let mut ranked = sliver_retrieval::Retriever::new(out.graph).rank(&args.task, &targets)?;
    ranked.drain(..out.offset.min(ranked.len()));
    if ranked.is_empty() {
        out.writer.note("No indexed code shares a word with this task. Try the names that it would use, or cs_map.");
        return Ok(());
    }
    let room = out.writer.room();
    let for_source = if out.may_show_source {
        room - (room as f32 * NAMED_SHARE) as usize
    } else {
        0
    };
    let chosen = choose(out, args, &ranked, for_source)?;
    let mut unsent = Vec::new();
    // `items` is in the order of rank, although the text has all the source first.
    let mut items = Vec::new();
    for (rank, found) in ranked.iter().enumerate() {
        let (before, saved) = (out.writer.items.len(), out.writer.saved);
        let is_sent = match chosen.iter().find(|(index, _)| *index == rank) {
            Some(&(_, lines)) => {
                let title = if found.symbol.id.is_file() {
                    String::new()
                } else {
                    format!(" {}", found.symbol.title())
                };
                let part = if found.symbol.kind.has_body() && !lines.covers(found.symbol.lines) {
                    format!(", part of {}", found.symbol.lines)
                } else {
                    String::new()
                };
                source::write(
                    out,
                    &format!("{}:{lines}{title}{part}", found.symbol.path),
                    &found.symbol,
                    lines,
                    Level::Source,
                    rank == 0,
                )? != Shown::Before(lines.first)
            }
            None => false,
        };
        out.writer.forgo(out.writer.saved - saved);
        items.extend(out.writer.items.drain(before..).map(|item| (rank, item)));
        let is_covered = chosen.iter().any(|&(index, lines)| {
            index != rank
                && ranked[index].symbol.path == found.symbol.path
                && lines.covers(found.lines)
        });
        if is_sent {
            notes::write(out, &found.symbol)?;
        } else if !is_covered {
            unsent.push((rank, found));
        }
    }
    let named = if out.may_show_source {
        NAMED
    } else {
        3 * NAMED
    };
    let mut title = "also relevant; cs_read has them\n";
    // A file that the reply has not touched is news; more of one that it has is less so.
    let mut files: Vec<_> = chosen
        .iter()
        .map(|&(rank, _)| &ranked[rank].symbol.path)
        .collect();
    unsent.retain(|(_, found)| found.score > LEAST_NAMED);
    unsent.sort_by_cached_key(|(_, found)| {
        let is_known = files.contains(&&found.symbol.path) || files.len() >= NAMED_FILES;
        files.extend((!is_known).then_some(&found.symbol.path));
        is_known
    });
    for (rank, found) in unsent.into_iter().take(named) {
        let is_whole = found.lines.covers(found.symbol.lines) && !found.symbol.id.is_file();
        let name = if found.symbol.id.is_file() {
            ""
        } else {
            found.symbol.title()
        };
        let row = if is_whole {
            if out.may_show_source {
                lists::with_kind(&found.symbol)
            } else {
                lists::with_signature(&found.symbol)
            }
        } else {
            format!("{}:{} {name}", found.symbol.path, found.lines)
        };
        if !out.writer.push(&format!(
            "{}  {}",
            std::mem::take(&mut title),
            row.trim_end()
        )) {
            break;
        }
        items.push((rank, Item::new(&found.symbol, found.lines, Level::Card)));
    }
    items.sort_by_key(|(rank, _)| *rank);
    out.writer
        .items
        .extend(items.into_iter().map(|(_, item)| item));
    Ok(())
}

/// The passages to send, by their rank, each with its lines. A piece of a long function grows to all of it if that fits.
fn choose(
    out: &Renderer,
    args: &Args,
    ranked: &[Ranked],
    mut room: usize,
) -> Result<Vec<(usize, Lines)>> {
    // How strongly a passage's cost counts against its score.
    let thrift = match args.strategy {
        Strategy::GreedyByScore => 0.0,
        Strategy::ValueOptimized => 1.0,
        _ => 0.14,
    };
    let mut order = Vec::new();
    for (rank, found) in ranked
        .iter()
        .enumerate()
        .take(WEIGHED)
        .filter(|(_, found)| found.score >= LEAST_SENT)
    {
        let size = estimated_tokens(
            out.graph
                .source(found.symbol.id.file())?
                .slice(found.lines)
                .len(),
        );
        order.push((
            found.score / ((size + OVERHEAD_TOKENS) as f32).powf(thrift),
            rank,
        ));
    }
    order.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut chosen: Vec<(usize, Lines)> = Vec::new();
    for (_, rank) in order {
        let Ranked { symbol, lines, .. } = &ranked[rank];
        let source = out.graph.source(symbol.id.file())?;
        let overlaps = |lines: &Lines| {
            chosen.iter().any(|&(index, other)| {
                ranked[index].symbol.path == symbol.path
                    && other.first <= lines.last
                    && lines.first <= other.last
            })
        };
        let whole = Some(symbol.with_comment()).filter(|whole| {
            symbol.kind.has_body()
                && whole != lines
                && (estimated_tokens(source.slice(*whole).len()) as f32) < room as f32 * WHOLE_SHARE
        });
        let priced = |lines: Lines| {
            let text = source.slice(lines);
            let cost = (estimated_tokens(text.len()) < 2 * room).then(|| {
                crate::count_tokens(text) + OVERHEAD_TOKENS + lines.count() as usize * 3 / 10
            })?;
            (cost <= room).then_some((lines, cost))
        };
        // Without its comment, a function that is otherwise too long may still fit.
        let bare = Some(symbol.lines).filter(|bare| lines.covers(*bare) && bare != lines);
        let has_long_comment = symbol.lines.first - symbol.comment_line > LONG_COMMENT_LINES;
        if let Some((lines, cost)) = whole
            .into_iter()
            .chain(bare.filter(|_| has_long_comment))
            .chain([*lines])
            .chain(bare)
            .filter(|lines| !overlaps(lines))
            .find_map(priced)
        {
            chosen.push((rank, lines));
            room -= cost;
        }
    }
    // The best is cut, sooner than sending nothing.
    if chosen.is_empty() && room > 0 {
        chosen.push((0, ranked[0].lines));
    }
    Ok(chosen)
}
