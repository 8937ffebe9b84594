//! Source, verbatim, less what the conversation holds.
//!
//! [`plan`] compares the lines with the ledger, [`rows`] and [`pointers`] word what is sent and what
//! is named, and [`fit`] keeps to the budget. This file records what was written.

mod fit;
mod plan;
mod pointers;
mod rows;

use fit::Written;
use plan::Plan;
use pointers::Pointer;
use sliver_graph::Source;
use sliver_ledger::{FileVersion, Told};
use sliver_model::{Lines, Result, Symbol};

use super::renderer::Renderer;
use crate::reply::{Item, Level};

/// Lines of one file that a reply is to show.
pub struct Excerpt<'a> {
    /// A line to go above them, or empty for none.
    pub head: &'a str,
    /// The symbol or the file that they belong to.
    pub subject: &'a Symbol,
    pub lines: Lines,
    pub level: Level,
    pub overflow: Overflow,
}

/// What becomes of an excerpt that does not fit.
#[derive(Clone, Copy, PartialEq)]
pub enum Overflow {
    Cut,
    LeaveOut,
}

#[derive(PartialEq)]
pub enum Shown {
    /// It was sent or named.
    Whole,
    /// The lines from this one on did not fit.
    Before(u32),
}

/// Sends the lines that the conversation lacks, and names those that it holds.
pub fn show(out: &mut Renderer, excerpt: &Excerpt) -> Result<Shown> {
    let source = out.graph.source(excerpt.subject.id.file())?;
    let file = file_version(excerpt.subject, &source);
    let held = out.ledger.held_lines(file)?;
    let plan = Plan::new(&source, held, excerpt.lines);
    let rows = rows::format(&source, held, &plan, excerpt.lines);
    let mut pointers = pointers::for_whole(excerpt, &plan);

    // The rows must leave room to name the rest, but the names must not crowd the rows out.
    let room = out.writer.room();
    let prices = pointers
        .iter()
        .map(|pointer| out.writer.pointer_price(&pointer.text));
    let for_rows = room - prices.sum::<usize>().min(room / 2);
    let Written { sent, shown } =
        out.within(for_rows, |out| fit::write(&mut out.writer, excerpt, &rows));
    if let Shown::Before(line) = shown {
        pointers = pointers::for_part_before(line, excerpt, &plan);
    }

    for &lines in &sent {
        out.writer
            .items
            .push(Item::new(excerpt.subject, lines, excerpt.level));
    }
    let mut renumbered = Vec::new();
    for pointer in pointers {
        renumbered.extend(name_held(out, excerpt.subject, &source, pointer));
    }
    out.ledger.note_lines(file, Told { sent, renumbered });
    Ok(shown)
}

#[deprecated(note = "use `source::show`")]
pub fn write(
    out: &mut Renderer,
    head: &str,
    subject: &Symbol,
    lines: Lines,
    level: Level,
    may_cut: bool,
) -> Result<Shown> {
    let overflow = if may_cut {
        Overflow::Cut
    } else {
        Overflow::LeaveOut
    };
    show(
        out,
        &Excerpt {
            head,
            subject,
            lines,
            level,
            overflow,
        },
    )
}

/// Whether the conversation holds every one of a symbol's lines.
pub fn is_held(out: &mut Renderer, symbol: &Symbol) -> Result<bool> {
    let source = out.graph.source(symbol.id.file())?;
    let held = out.ledger.held_lines(file_version(symbol, &source))?;
    Ok(symbol.lines.iter().all(|line| held.holds(line)))
}

fn file_version<'a>(symbol: &'a Symbol, source: &'a Source) -> FileVersion<'a> {
    FileVersion {
        path: &symbol.path,
        text: &source.text,
        hash: source.hash,
    }
}

/// Adds a pointer to the reply, and gives the moved lines whose new place the reader so learns.
fn name_held(
    out: &mut Renderer,
    subject: &Symbol,
    source: &Source,
    pointer: Pointer,
) -> Vec<Lines> {
    let mut items = Vec::new();
    let mut moved = Vec::new();
    let mut bytes = 0;
    for run in pointer.runs {
        items.push(Item::new(subject, run.lines, Level::Source));
        bytes += source.slice(run.lines).len();
        if run.has_moved() {
            moved.push(run.lines);
        }
    }
    out.ledger.note_withheld(source.hash);
    if moved.is_empty() {
        out.writer.hold(pointer.text, items, bytes);
        return Vec::new();
    }
    let is_named = out.writer.hold_moved(pointer.text, items, bytes);
    if is_named { moved } else { Vec::new() }
}
