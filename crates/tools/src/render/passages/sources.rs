//! Writes the chosen source: the best file first, and each file's pieces in order under one head.

use std::cmp::Reverse;

use sliver_model::{FileId, Lines, Result};
use sliver_retrieval::Ranked;

use super::{RankedItem, choice::Chosen};
use crate::{
    render::{
        notes,
        renderer::Renderer,
        source::{self, Piece, Shown},
    },
    reply::{Item, Level},
};

/// `chosen` is best first.
pub fn write(out: &mut Renderer, ranked: &[Ranked], chosen: &[Chosen]) -> Result<Vec<RankedItem>> {
    let mut files: Vec<FileId> = Vec::new();
    for choice in chosen {
        if !files.contains(&choice.file) {
            files.push(choice.file);
        }
    }
    let mut items = Vec::new();
    for file in files {
        let in_file: Vec<_> = chosen.iter().filter(|choice| choice.file == file).collect();
        let sent = write_file(out, ranked, &in_file)?;
        items.extend(items_of(ranked, &in_file, sent));
    }
    Ok(items)
}

/// Gives the numbers of the lines that were sent. The others were held, or did not fit.
fn write_file(out: &mut Renderer, ranked: &[Ranked], chosen: &[&Chosen]) -> Result<Vec<u32>> {
    let mut pieces = Vec::new();
    for choice in chosen {
        pieces.push(Piece {
            subject: &ranked[choice.rank].symbol,
            fold: &choice.fold,
        });
    }
    pieces.sort_by_key(|piece| piece.fold.lines.first);

    let items_before = out.writer.items.len();
    let saved_before = out.writer.saved;
    let head = if out.is_budget_given {
        short_head(&pieces)
    } else {
        head(&pieces)
    };
    let shown = source::show_pieces(out, &head, &pieces)?;
    out.writer.forgo(out.writer.saved - saved_before);
    let sent = out.writer.items.split_off(items_before);
    if let Shown::Before(line) = shown
        && !sent.is_empty()
    {
        out.writer.note(&format!("(cut at line {line})"));
    }
    for piece in &pieces {
        notes::write(out, piece.subject)?;
    }
    let lines = sent.iter().flat_map(|item| item.line..=item.end_line);
    Ok(lines.collect())
}

/// `src/auth.ts:8-15 AuthService.login, 20-31 AuthService.logout`. A function is given with all
/// of its range, however little of it is shown.
fn head(pieces: &[Piece]) -> String {
    let mut labels = Vec::new();
    for Piece { subject, fold } in pieces {
        let label = if subject.id.is_file() {
            fold.lines.to_string()
        } else if subject.kind.has_body() {
            format!("{} {}", subject.lines, subject.title())
        } else {
            format!("{} {}", fold.lines, subject.title())
        };
        if !labels.contains(&label) {
            labels.push(label);
        }
    }
    format!("{}:{}", pieces[0].subject.path, labels.join(", "))
}

/// `src/auth.ts AuthService`. Among many pieces, a head says only what their source does not: the
/// classes that they are members of.
fn short_head(pieces: &[Piece]) -> String {
    let mut words = vec![pieces[0].subject.path.as_str()];
    for Piece { subject, fold } in pieces {
        let mut names = subject.title().rsplit('.');
        let is_declared = fold.lines.contains(subject.lines.first);
        let owner = if is_declared {
            names.nth(1)
        } else {
            names.next()
        };
        if let Some(owner) = owner
            && !subject.id.is_file()
            && !words.contains(&owner)
        {
            words.push(owner);
        }
    }
    words.join(" ")
}

/// An item for each run of the `sent` lines, with the passage that chose it. A passage's best run
/// comes before its others.
fn items_of(ranked: &[Ranked], chosen: &[&Chosen], mut sent: Vec<u32>) -> Vec<RankedItem> {
    let mut items = Vec::new();
    for together in chosen.chunk_by(|a, b| a.rank == b.rank) {
        let rank = together[0].rank;
        let passage = &ranked[rank];
        let is_own = |line: &mut u32| {
            let mut runs = together.iter().flat_map(|choice| &choice.fold.shown);
            runs.any(|run| run.contains(*line))
        };
        let mut runs = Lines::runs(sent.extract_if(.., is_own));
        let best_line = passage.lines_matched.first();
        runs.sort_by_key(|run| Reverse(best_line.is_some_and(|&line| run.contains(line))));
        for run in runs {
            items.push(RankedItem {
                is_repeat: false,
                rank,
                item: Item::new(&passage.symbol, run, Level::Source),
            });
        }
    }
    items
}
