//! cs_read: symbols, ranges and files, on a ladder of four levels.

use sliver_graph::Target;
use sliver_model::{EdgeKind, Error, Lines, Result, Symbol, estimated_tokens};
use sliver_workspace::CONFIG_FILE;

use crate::{Level, call::Call, counted, source::Shown};

/// With no level given, a file or a class larger than this comes as its skeleton.
const SMALL_TOKENS: usize = 2500;

pub fn run(call: &mut Call) -> Result<()> {
    let level = call.args.text("level").map(|level| match level {
        "card" => Level::Card,
        "skeleton" => Level::Skeleton,
        "annotated" => Level::Annotated,
        _ => Level::Source,
    });
    if level >= Some(Level::Annotated) && !call.may_show_source {
        return Err(Error::Denied(format!(
            "this level needs a `reason` (require_reason in {CONFIG_FILE}); card and skeleton do not"
        )));
    }
    let targets = call.args.targets();
    // With one target the offset is into its rows, and with several into the targets.
    let (skipped, rows_skipped) = if targets.len() == 1 {
        (0, call.offset())
    } else {
        (call.offset(), 0)
    };
    for (index, typed) in targets.iter().enumerate().skip(skipped) {
        let is_shown = call.page.room() > 20
            && match call.graph.target(typed)? {
                Target::Symbol(symbol) => read(call, &symbol, None, level, rows_skipped)?,
                Target::Range(file, lines) => read(call, &file, Some(lines), level, rows_skipped)?,
                other => call
                    .within(300, |call| call.explain(typed, other, rows_skipped))
                    .map(|()| true)?,
            };
        if !is_shown {
            let next = if index == skipped {
                "raise budget".to_owned()
            } else {
                format!("offset={index}")
            };
            call.page.note(&format!(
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
    call: &mut Call,
    symbol: &Symbol,
    range: Option<Lines>,
    level: Option<Level>,
    offset: usize,
) -> Result<bool> {
    let source = call.graph.source(symbol.id.file())?;
    let asked = range.unwrap_or(symbol.with_comment());
    if asked.first > source.line_count() {
        call.page.note(&format!(
            "{} has {}.",
            symbol.path,
            counted(source.line_count() as usize, "line")
        ));
        return Ok(true);
    }
    let lines = Lines::new(asked.first, asked.last.min(source.line_count()));
    let subject = &if range.is_some() && level == Some(Level::Card) {
        call.graph.enclosing(symbol.id.file(), lines)?
    } else {
        symbol.clone()
    };
    if let Some(etags) = call.args.text("if_none_match")
        && etags.contains(&call.etag(subject)?)
    {
        return Ok(call.page.push(&format!("{} unchanged", subject.place())));
    }
    let has_outline = call
        .graph
        .outline(symbol.id.file())?
        .iter()
        .any(|inner| inner.id != symbol.id && lines.covers(inner.lines));
    let is_big = range.is_none()
        && !symbol.kind.has_body()
        && has_outline
        && estimated_tokens(source.slice(lines).len()) > SMALL_TOKENS.min(call.page.room());
    let level = level.unwrap_or(
        if !call.may_show_source || is_big && !call.holds_source(symbol)? {
            Level::Skeleton
        } else {
            Level::Source
        },
    );
    let is_shown = match level {
        Level::Card => call.full_card(subject)?,
        Level::Skeleton if symbol.id.is_file() && !has_outline => call.page.push(&format!(
            "{}:{lines} has no symbols of its own; read it with level=source",
            symbol.path
        )),
        Level::Skeleton => call.skeleton(symbol, lines, offset)?,
        Level::Annotated | Level::Source => {
            let room = if level == Level::Annotated {
                call.page.room() * 5 / 6
            } else {
                call.page.room()
            };
            let mut head = format!("{}:{lines}", symbol.path);
            // A reply need not open by repeating its whole question.
            if matches!(call.args.targets()[..], [only] if only == head || only == symbol.path.as_str())
            {
                head.clear();
            }
            let last =
                match call.within(room, |call| call.source(&head, symbol, lines, level, true))? {
                    Shown::Whole => lines.last,
                    Shown::Before(line) if line == lines.first => return Ok(false),
                    Shown::Before(line) => {
                        call.page.note(&format!(
                            "… cut; go on with {}:{}",
                            symbol.path,
                            Lines::new(line, lines.last)
                        ));
                        line - 1
                    }
                };
            if level == Level::Annotated {
                annotate(call, symbol, Lines::new(lines.first, last))?;
            }
            true
        }
    };
    call.notes(&if range.is_some() && call.snapshot.config.memories {
        call.graph.enclosing(symbol.id.file(), lines)?
    } else {
        symbol.clone()
    })?;
    Ok(is_shown)
}

/// Says where each call leads, below the source, which so stays verbatim.
fn annotate(call: &mut Call, symbol: &Symbol, lines: Lines) -> Result<()> {
    let mut edges = call.graph.store.edges_in(symbol.id.file())?;
    edges.retain(|edge| edge.kind == EdgeKind::Calls && lines.contains(edge.line));
    edges.sort_by_key(|edge| (edge.to, edge.line));
    let mut callees: Vec<_> = edges.chunk_by(|a, b| a.to == b.to).collect();
    callees.sort_by_key(|sites| sites[0].line);
    if !callees.is_empty() {
        call.page.push("calls, by line");
    }
    for (index, sites) in callees.iter().enumerate() {
        let (callee, at) = (
            call.graph.symbol(sites[0].to)?,
            sites
                .iter()
                .map(|edge| edge.line.to_string())
                .collect::<Vec<_>>(),
        );
        if !call.page.push(&format!(
            "  {}: {} {}",
            crate::lists::some_of(&at, 4),
            callee.title(),
            callee.place()
        )) {
            call.page
                .note(&format!("  … {} more: raise budget", callees.len() - index));
            break;
        }
    }
    Ok(())
}
