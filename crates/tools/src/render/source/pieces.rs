//! The pieces of one file under one head, with a mark for each fold.

use sliver_graph::{Fold, Source};
use sliver_model::{Lines, Result, Symbol};

use super::{Excerpt, Overflow, Shown, show};
use crate::{render::renderer::Renderer, reply::Level};

/// A symbol or a range, folded or whole.
pub struct Piece<'a> {
    /// The symbol or the file that its lines belong to.
    pub subject: &'a Symbol,
    pub fold: &'a Fold,
}

/// Lines that are shown together.
struct Run<'a> {
    subject: &'a Symbol,
    lines: Lines,
}

/// Shows pieces of one file in the order of their lines, each line once. `head` may be empty, and
/// is left out if the conversation holds them all.
pub fn show_pieces(out: &mut Renderer, head: &str, pieces: &[Piece]) -> Result<Shown> {
    let Some(first) = pieces.iter().min_by_key(|piece| piece.fold.lines) else {
        return Ok(Shown::Whole);
    };
    let source = out.graph.source(first.subject.id.file())?;
    // The head and the marks wait for a run that is sent, so that none stands over nothing.
    let mut above = Vec::new();
    if !head.is_empty() {
        above.push(head.to_owned());
    }
    let mut next_line = first.fold.lines.first;
    let mut has_sent = false;
    for run in runs(pieces) {
        above.extend(mark(&source, Lines::new(next_line, run.lines.first - 1)));
        let excerpt = Excerpt {
            head: &above.join("\n"),
            subject: run.subject,
            lines: run.lines,
            level: Level::Source,
            overflow: Overflow::Cut,
        };
        let items_before = out.writer.items.len();
        if let cut @ Shown::Before(_) = show(out, &excerpt)? {
            return Ok(cut);
        }
        if out.writer.items.len() > items_before {
            above.clear();
            has_sent = true;
        }
        next_line = run.lines.last + 1;
    }
    let ends = pieces.iter().map(|piece| piece.fold.lines.last);
    let rest = Lines::new(next_line, ends.max().unwrap_or_default());
    above.extend(mark(&source, rest));
    if has_sent && !above.is_empty() {
        out.writer.note(&above.join("\n"));
    }
    Ok(Shown::Whole)
}

/// In order, and without the lines that an earlier run has.
fn runs<'a>(pieces: &[Piece<'a>]) -> Vec<Run<'a>> {
    let mut runs = Vec::new();
    for &Piece { subject, fold } in pieces {
        runs.extend(fold.shown.iter().map(|&lines| Run { subject, lines }));
    }
    runs.sort_by_key(|run| run.lines.first);
    let mut next_line = 1;
    runs.retain_mut(|run| {
        run.lines.first = run.lines.first.max(next_line);
        next_line = next_line.max(run.lines.last + 1);
        run.lines.count() > 0
    });
    runs
}

/// `…12-40`. Blank lines need no mark, since the line after them is numbered.
fn mark(source: &Source, folded: Lines) -> Option<String> {
    if folded.count() == 0 || source.slice(folded).trim().is_empty() {
        return None;
    }
    Some(format!("…{folded}"))
}
