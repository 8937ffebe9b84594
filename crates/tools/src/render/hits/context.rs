//! The lines around hits, less what the conversation holds.
//!
//! Hits and their context lose their indentation, so the ledger does not record them as source.

use sliver_graph::Source;
use sliver_ledger::FileVersion;
use sliver_model::{FileId, Lines, Result, Symbol};
use sliver_retrieval::Hit;

use super::by_file;
use crate::{
    render::renderer::Renderer,
    reply::{Item, Level},
};

/// Fewer held lines than this cost less to send than to name.
const MIN_HELD_LINES: u32 = 3;

/// The default is no context.
#[derive(Default)]
pub struct Context {
    /// How many lines are shown before and after each hit.
    pub reach: u32,
    /// The parts that are named and not sent. A hit in one is sent all the same.
    held: Vec<HeldPart>,
}

/// Hits whose context is all of a piece.
pub struct Run<'a> {
    pub hits: &'a [&'a Hit],
    pub lines: Lines,
}

struct HeldPart {
    file: Symbol,
    lines: Lines,
}

impl Context {
    pub fn new(reach: u32) -> Self {
        Self {
            reach,
            held: Vec::new(),
        }
    }

    /// The context of `hits`, without the parts that the conversation holds where they are.
    pub fn less_held(out: &mut Renderer, hits: &[Hit], reach: u32) -> Result<Self> {
        let mut context = Self::new(reach);
        if reach == 0 || !out.may_show_source {
            return Ok(context);
        }
        for hits in by_file(hits) {
            let file = out.graph.file(hits[0].file())?.as_symbol();
            let source = out.graph.source(hits[0].file())?;
            let held = out.ledger.held_lines(FileVersion {
                path: &file.path,
                text: &source.text,
                hash: source.hash,
            })?;
            for run in context.runs(&source, &hits) {
                for part in held.runs_in(run.lines) {
                    if !part.has_moved() && part.lines.count() >= MIN_HELD_LINES {
                        context.held.push(HeldPart {
                            file: file.clone(),
                            lines: part.lines,
                        });
                    }
                }
            }
        }
        Ok(context)
    }

    /// Merges the context of one file's hits where it overlaps or touches.
    pub fn runs<'a>(&self, source: &Source, hits: &'a [&'a Hit]) -> Vec<Run<'a>> {
        let mut runs = Vec::new();
        for hits in hits.chunk_by(|a, b| b.line - a.line <= 2 * self.reach + 1) {
            let mut first = hits[0].line.saturating_sub(self.reach);
            // What stands above a function says nothing of a line in it.
            let symbol = &hits[0].symbol;
            if symbol.kind.has_body() && hits[0].line > symbol.lines.first {
                first = first.max(symbol.lines.first);
            }
            let last = hits[hits.len() - 1].line + self.reach;
            let lines = Lines::new(first.max(1), last.min(source.line_count()));
            runs.push(Run { hits, lines });
        }
        runs
    }

    pub fn is_held(&self, file: FileId, line: u32) -> bool {
        let mut parts = self.held.iter();
        parts.any(|part| part.file.id.file() == file && part.lines.contains(line))
    }

    /// Enters the held parts under `already_in_context`.
    pub fn name_held(&self, out: &mut Renderer) -> Result<()> {
        for HeldPart { file, lines } in &self.held {
            let source = out.graph.source(file.id.file())?;
            let pointer = format!("{}:{lines}", file.path);
            let item = Item::new(file, *lines, Level::Source);
            out.writer
                .hold(pointer, [item], crate::count_tokens(source.slice(*lines)));
            out.ledger.note_withheld(source.hash);
        }
        Ok(())
    }
}
