//! cs_read: symbols, ranges and files, at one of four levels of detail.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_model::{Error, Lines, Result, Symbol, estimated_tokens};
use sliver_workspace::CONFIG_FILE;

use crate::{
    args::MAX_REASON_CHARS,
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup, Place},
    render::{
        Render, Renderer, annotations, miss, notes, outline, skeleton,
        source::{self, Excerpt, Overflow, Shown},
    },
    reply::Level,
    snapshot::Context,
    wording::counted,
};

pub const TOOL: Tool = Tool {
    name: "cs_read",
    description: "Read symbols, line ranges or files, several at once. A big file comes as a \
                  skeleton.",
    default_budget: Some(4000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

/// With no level given, a file or a class larger than this comes as its skeleton.
const SMALL_TOKENS: usize = 2500;
/// With no more room than this, nothing useful of a target would fit.
const USELESS_ROOM: usize = 20;
/// A target that is not found must leave room for the others.
const MISS_TOKENS: usize = 300;
/// Annotated source leaves the rest of the room to its list of calls.
const ANNOTATED_SOURCE_SIXTHS: usize = 5;

#[derive(Deserialize, JsonSchema)]
struct Args {
    targets: Vec<String>,
    level: Option<Level>,
    #[expect(
        dead_code,
        reason = "a common argument, here so that it is always listed"
    )]
    #[schemars(length(max = MAX_REASON_CHARS))]
    reason: Option<String>,
    if_none_match: Option<String>,
}

struct Reading {
    /// Without those that the offset skips.
    targets: Vec<Lookup<Place>>,
    skipped_targets: usize,
    skipped_rows: usize,
    level: Option<Level>,
    /// The ETags of what the caller has.
    known_etags: Option<String>,
    /// The target as it was typed, if there is only one.
    only_target: Option<String>,
}

impl Run for Args {
    type Output = Reading;

    fn run(&self, context: &Context) -> Result<Reading> {
        if self.level >= Some(Level::Annotated) && !context.may_show_source {
            return Err(Error::Denied(format!(
                "this level needs a `reason` (require_reason in {CONFIG_FILE}); \
                 card and skeleton do not"
            )));
        }
        let mut reading = Reading {
            targets: Vec::new(),
            skipped_targets: 0,
            skipped_rows: 0,
            level: self.level,
            known_etags: self.if_none_match.clone(),
            only_target: None,
        };
        // With one target the offset is into its rows, and with several into the targets.
        if let [only] = &self.targets[..] {
            reading.only_target = Some(only.clone());
            reading.skipped_rows = context.offset;
        } else {
            reading.skipped_targets = context.offset;
        }
        for typed in self.targets.iter().skip(reading.skipped_targets) {
            reading.targets.push(lookup::place(context.graph, typed)?);
        }
        Ok(reading)
    }
}

impl Render for Reading {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        for (index, target) in self.targets.iter().enumerate() {
            if out.writer.room() > USELESS_ROOM && self.write_target(out, target)? {
                continue;
            }
            let unread = counted(self.targets.len() - index, "target");
            let remedy = match index {
                0 => "raise budget".to_owned(),
                _ => format!("offset={}", self.skipped_targets + index),
            };
            out.writer.note(&format!("… {unread} not read: {remedy}"));
            break;
        }
        Ok(())
    }
}

impl Reading {
    /// Says whether any of it fitted, as do the methods below.
    fn write_target(&self, out: &mut Renderer, target: &Lookup<Place>) -> Result<bool> {
        let place = match target {
            Lookup::Found(place) => place,
            Lookup::Missed(missed) => {
                out.within(MISS_TOKENS, |out| {
                    miss::write(out, missed, self.skipped_rows)
                })?;
                return Ok(true);
            }
        };
        let line_count = out.graph.source(place.symbol.id.file())?.line_count();
        let asked = place.range.unwrap_or(place.symbol.with_comment());
        if asked.first > line_count {
            let length = counted(line_count as usize, "line");
            out.writer
                .note(&format!("{} has {length}.", place.symbol.path));
            return Ok(true);
        }
        let lines = Lines::new(asked.first, asked.last.min(line_count));
        self.write_place(out, place, lines)
    }

    /// `lines` are those of the place that the file has.
    fn write_place(&self, out: &mut Renderer, place: &Place, lines: Lines) -> Result<bool> {
        let symbol = &place.symbol;
        let around = match place.range {
            Some(_) => &out.graph.enclosing(symbol.id.file(), lines)?,
            None => symbol,
        };
        // A range has no card of its own.
        let subject = match self.level {
            Some(Level::Card) => around,
            _ => symbol,
        };
        if let Some(etags) = &self.known_etags
            && etags.contains(&outline::etag(out, subject)?)
        {
            return Ok(out.writer.push(&format!("{} unchanged", subject.place())));
        }
        let level = match self.level {
            Some(level) => level,
            None => default_level(out, place, lines)?,
        };
        let is_shown = match level {
            Level::Card => outline::full_card(out, subject)?,
            Level::Skeleton if symbol.id.is_file() && !has_outline(out, symbol, lines)? => {
                out.writer.push(&format!(
                    "{}:{lines} has no symbols of its own; read it with level=source",
                    symbol.path
                ))
            }
            Level::Skeleton => skeleton::write(out, symbol, lines, self.skipped_rows)?,
            Level::Annotated | Level::Source => self.write_source(out, symbol, lines, level)?,
        };
        notes::write(out, around)?;
        Ok(is_shown)
    }

    fn write_source(
        &self,
        out: &mut Renderer,
        symbol: &Symbol,
        lines: Lines,
        level: Level,
    ) -> Result<bool> {
        let mut room = out.writer.room();
        if level == Level::Annotated {
            room = room * ANNOTATED_SOURCE_SIXTHS / 6;
        }
        let mut head = format!("{}:{lines}", symbol.path);
        // A reply need not open by repeating its whole question.
        if let Some(only) = &self.only_target
            && (*only == head || only == symbol.path.as_str())
        {
            head.clear();
        }
        let excerpt = Excerpt {
            head: &head,
            subject: symbol,
            lines,
            level,
            overflow: Overflow::Cut,
        };
        let shown = out.within(room, |out| source::show(out, &excerpt))?;
        let last_shown = match shown {
            Shown::Whole => lines.last,
            Shown::Before(line) if line == lines.first => return Ok(false),
            Shown::Before(line) => {
                let rest = Lines::new(line, lines.last);
                out.writer
                    .note(&format!("… cut; go on with {}:{rest}", symbol.path));
                line - 1
            }
        };
        if level == Level::Annotated {
            annotations::write(out, symbol.id.file(), Lines::new(lines.first, last_shown))?;
        }
        Ok(true)
    }
}

/// Source, unless the policy forbids it, or the place is large and has a skeleton to stand for it.
fn default_level(out: &mut Renderer, place: &Place, lines: Lines) -> Result<Level> {
    if !out.may_show_source {
        return Ok(Level::Skeleton);
    }
    let symbol = &place.symbol;
    if place.range.is_some() || symbol.kind.has_body() {
        return Ok(Level::Source);
    }
    let bytes = out.graph.source(symbol.id.file())?.slice(lines).len();
    let is_large = estimated_tokens(bytes) > SMALL_TOKENS.min(out.writer.room());
    if is_large && has_outline(out, symbol, lines)? && !source::is_held(out, symbol)? {
        return Ok(Level::Skeleton);
    }
    Ok(Level::Source)
}

fn has_outline(out: &Renderer, symbol: &Symbol, lines: Lines) -> Result<bool> {
    let outline = out.graph.outline(symbol.id.file())?;
    let is_inside = |inner: &Symbol| inner.id != symbol.id && lines.covers(inner.lines);
    Ok(outline.iter().any(is_inside))
}
