//! Source, verbatim, less what the conversation holds.
//!
//! [`plan`] compares the lines with the ledger, [`rows`] and [`pointers`] word what is sent and what
//! is named, and [`fit`] keeps to the budget. This file records what was written. [`pieces`] puts
//! several excerpts of one file together.

mod fit;
mod pieces;
mod plan;
mod pointers;
mod rows;

use fit::Fitted;
pub use pieces::{Piece, show_pieces};
use plan::Plan;
use pointers::Pointer;
use rows::Row;
use sliver_graph::Source;
use sliver_ledger::{FileVersion, Told};
use sliver_model::{Lines, Result, Symbol};

use super::renderer::Renderer;
use crate::{
    reply::{Item, Level},
    tokens::count_tokens,
};

/// Lines of one file that a reply is to show.
pub struct Excerpt<'a> {
    /// A line to go above them. It is empty if the question or the reply has already said it.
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

    let pointer = if excerpt.head.is_empty() && out.writer.is_empty() {
        pointers::for_whole_reply(&plan)
    } else {
        pointers::for_whole(excerpt, &plan)
    };
    let fitted = match fit::whole(&mut out.writer, excerpt, &rows, pointer) {
        Some(whole) => whole,
        None if excerpt.overflow == Overflow::Cut => {
            let pointers = pointers::for_each_run(excerpt, &plan);
            fit::start(&mut out.writer, excerpt, &rows, pointers)
        }
        None => return Ok(Shown::Before(excerpt.lines.first)),
    };
    record(out, excerpt, &source, &rows, &fitted);
    Ok(fitted.shown)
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

/// Enters what fitted in the reply's lists and in the ledger.
fn record(out: &mut Renderer, excerpt: &Excerpt, source: &Source, rows: &[Row], fitted: &Fitted) {
    let subject = excerpt.subject;
    let sent = Lines::runs(rows[..fitted.rows].iter().map(|row| row.line));
    for &lines in &sent {
        out.writer
            .items
            .push(Item::new(subject, lines, excerpt.level));
    }
    let mut renumbered = Vec::new();
    for Pointer { text, runs } in &fitted.pointers {
        let items = runs
            .iter()
            .map(|run| Item::new(subject, run.lines, Level::Source));
        let tokens = runs
            .iter()
            .map(|run| count_tokens(source.slice(run.lines)))
            .sum();
        let moved: Vec<_> = runs.iter().filter(|run| run.has_moved()).collect();
        if moved.is_empty() {
            out.writer.hold(text.clone(), items, tokens);
        } else {
            out.writer.hold_moved(text.clone(), items, tokens);
            renumbered.extend(moved.iter().map(|run| run.lines));
        }
        out.ledger.note_withheld(source.hash);
    }
    out.ledger
        .note_lines(file_version(subject, source), Told { sent, renumbered });
}
