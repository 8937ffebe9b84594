//! cs_read: symbols, ranges and files, on a ladder of four levels.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_model::{EdgeKind, Error, Lines, Result, Symbol, estimated_tokens};
use sliver_workspace::CONFIG_FILE;

use crate::{
    args::MAX_REASON_CHARS,
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup},
    render::{
        Render, Renderer, miss, notes, outline,
        source::{self, Shown},
    },
    reply::Level,
    snapshot::Context,
    wording::{counted, some_of},
};

pub const TOOL: Tool = Tool {
    name: "cs_read",
    description: "Read symbols, line ranges or files, several at once. A big file comes as a \
                  skeleton.",
    default_budget: Some(4000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

#[derive(Clone, Deserialize, JsonSchema)]
struct Args {
    targets: Vec<String>,
    level: Option<Level>,
    #[schemars(length(max = MAX_REASON_CHARS))]
    #[expect(dead_code)]
    reason: Option<String>,
    if_none_match: Option<String>,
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

/// With no level given, a file or a class larger than this comes as its skeleton.
const SMALL_TOKENS: usize = 2500;

fn write(out: &mut Renderer, args: &Args) -> Result<()> {
    let level = args.level;
    if level >= Some(Level::Annotated) && !out.may_show_source {
        return Err(Error::Denied(format!(
            "this level needs a `reason` (require_reason in {CONFIG_FILE}); card and skeleton do not"
        )));
    }
    let targets = &args.targets;
    // With one target the offset is into its rows, and with several into the targets.
    let (skipped, rows_skipped) = if targets.len() == 1 {
        (0, out.offset)
    } else {
        (out.offset, 0)
    };
    for (index, typed) in targets.iter().enumerate().skip(skipped) {
        let is_shown = out.writer.room() > 20
            && match lookup::place(out.graph, typed)? {
                Lookup::Found(place) => {
                    read(args, out, &place.symbol, place.range, level, rows_skipped)?
                }
                Lookup::Missed(missed) => out
                    .within(300, |out| miss::write(out, &missed, rows_skipped))
                    .map(|()| true)?,
            };
        if !is_shown {
            let next = if index == skipped {
                "raise budget".to_owned()
            } else {
                format!("offset={index}")
            };
            out.writer.note(&format!(
                "… {} not read: {next}",
                counted(targets.len() - index, "target")
            ));
            break;
        }
    }
    Ok(())
}

/// Says whether any of it fitted.
fn read(
    args: &Args,
    out: &mut Renderer,
    symbol: &Symbol,
    range: Option<Lines>,
    level: Option<Level>,
    offset: usize,
) -> Result<bool> {
    let source = out.graph.source(symbol.id.file())?;
    let asked = range.unwrap_or(symbol.with_comment());
    if asked.first > source.line_count() {
        out.writer.note(&format!(
            "{} has {}.",
            symbol.path,
            counted(source.line_count() as usize, "line")
        ));
        return Ok(true);
    }
    let lines = Lines::new(asked.first, asked.last.min(source.line_count()));
    let subject = &if range.is_some() && level == Some(Level::Card) {
        out.graph.enclosing(symbol.id.file(), lines)?
    } else {
        symbol.clone()
    };
    if let Some(etags) = &args.if_none_match
        && etags.contains(&outline::etag(out, subject)?)
    {
        return Ok(out.writer.push(&format!("{} unchanged", subject.place())));
    }
    let has_outline = out
        .graph
        .outline(symbol.id.file())?
        .iter()
        .any(|inner| inner.id != symbol.id && lines.covers(inner.lines));
    let is_big = range.is_none()
        && !symbol.kind.has_body()
        && has_outline
        && estimated_tokens(source.slice(lines).len()) > SMALL_TOKENS.min(out.writer.room());
    let level = level.unwrap_or(
        if !out.may_show_source || is_big && !source::is_held(out, symbol)? {
            Level::Skeleton
        } else {
            Level::Source
        },
    );
    let is_shown = match level {
        Level::Card => outline::full_card(out, subject)?,
        Level::Skeleton if symbol.id.is_file() && !has_outline => out.writer.push(&format!(
            "{}:{lines} has no symbols of its own; read it with level=source",
            symbol.path
        )),
        Level::Skeleton => outline::skeleton(out, symbol, lines, offset)?,
        Level::Annotated | Level::Source => {
            let room = if level == Level::Annotated {
                out.writer.room() * 5 / 6
            } else {
                out.writer.room()
            };
            let mut head = format!("{}:{lines}", symbol.path);
            // A reply need not open by repeating its whole question.
            if matches!(&args.targets[..], [only] if *only == head || only == symbol.path.as_str())
            {
                head.clear();
            }
            let last = match out.within(room, |out| {
                source::write(out, &head, symbol, lines, level, true)
            })? {
                Shown::Whole => lines.last,
                Shown::Before(line) if line == lines.first => return Ok(false),
                Shown::Before(line) => {
                    out.writer.note(&format!(
                        "… cut; go on with {}:{}",
                        symbol.path,
                        Lines::new(line, lines.last)
                    ));
                    line - 1
                }
            };
            if level == Level::Annotated {
                annotate(out, symbol, Lines::new(lines.first, last))?;
            }
            true
        }
    };
    notes::write(
        out,
        &if range.is_some() && !out.memories.is_empty() {
            out.graph.enclosing(symbol.id.file(), lines)?
        } else {
            symbol.clone()
        },
    )?;
    Ok(is_shown)
}

/// Says where each call leads, below the source, which so stays verbatim.
fn annotate(out: &mut Renderer, symbol: &Symbol, lines: Lines) -> Result<()> {
    let mut edges = out.graph.store.edges_in(symbol.id.file())?;
    edges.retain(|edge| edge.kind == EdgeKind::Calls && lines.contains(edge.line));
    edges.sort_by_key(|edge| (edge.to, edge.line));
    let mut callees: Vec<_> = edges.chunk_by(|a, b| a.to == b.to).collect();
    callees.sort_by_key(|sites| sites[0].line);
    if !callees.is_empty() {
        out.writer.push("calls, by line");
    }
    for (index, sites) in callees.iter().enumerate() {
        let (callee, at) = (
            out.graph.symbol(sites[0].to)?,
            sites
                .iter()
                .map(|edge| edge.line.to_string())
                .collect::<Vec<_>>(),
        );
        if !out.writer.push(&format!(
            "  {}: {} {}",
            some_of(&at, 4),
            callee.title(),
            callee.place()
        )) {
            out.writer
                .note(&format!("  … {} more: raise budget", callees.len() - index));
            break;
        }
    }
    Ok(())
}
