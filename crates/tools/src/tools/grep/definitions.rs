//! Shows the definitions around a search's hits: whole if they are short, and else folded.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use sliver_graph::{Fold, FoldRequest};
use sliver_model::{Kind, Lines, Result, Symbol, estimated_tokens};
use sliver_retrieval::{Hit, Rank};

use crate::render::{
    Renderer,
    hits::{self, TALLY_DIVISOR, rows::short_title, tally},
    source::{Piece, Shown, show_pieces},
};

/// Up to this length, what a fold saves is less than the risk of having to read again.
const MAX_WHOLE_LINES: u32 = 60;
/// A function that is found by its name is wanted for its body, so it comes whole up to this length.
const MAX_SOUGHT_LINES: u32 = 120;
/// So few definitions of so few lines cost less than the read that would follow their hits.
const MAX_UNASKED_DEFINITIONS: usize = 2;
const MAX_UNASKED_LINES: u32 = 25;
/// A long definition gets this much however many others there are, if there is room.
const MIN_FOLD_TOKENS: usize = 300;
/// What is spent by default on the statements next to the hits in a long definition.
const NEIGHBOUR_TOKENS: usize = 200;
/// By default, tests and documents follow product code only while the reply is this short.
const SECONDARY_TOKENS: usize = 600;
/// What a head costs, with a margin for the error in a fold's estimate.
const HEAD_TOKENS: usize = 25;

/// A symbol, or a file's top level, with its hits in the order of their lines.
struct Definition<'a> {
    symbol: Rc<Symbol>,
    /// That of its best hit.
    rank: Rank,
    hits: Vec<&'a Hit>,
}

/// Here the offset counts definitions.
pub fn write(out: &mut Renderer, hits: &[Hit]) -> Result<()> {
    let all = group(hits);
    let Some(definitions) = hits::from_offset(out, &all) else {
        return Ok(());
    };
    let mut tally_tokens = 0;
    if definitions.len() > 1 {
        tally_tokens = out.writer.room() / TALLY_DIVISOR;
    }
    let room = out.writer.room() - tally_tokens;
    let count = out.within(room, |out| write_definitions(out, definitions))?;

    let rest = &definitions[count..];
    let rest_hits = rest.iter().flat_map(|definition| &definition.hits);
    let files = hits::by_file(rest_hits.copied());
    if !files.is_empty() {
        out.writer.push(&tally::also_in(&files, tally_tokens));
    }
    hits::write_continuation(out, rest.len(), all.len());
    Ok(())
}

/// Whether all the hits lie in a few short functions, which are then worth sending unasked.
pub fn are_few_and_short(hits: &[Hit]) -> bool {
    let is_short =
        |hit: &Hit| hit.symbol.kind.has_body() && hit.symbol.lines.count() <= MAX_UNASKED_LINES;
    hits.iter().all(is_short) && group(hits).len() <= MAX_UNASKED_DEFINITIONS
}

/// By rank, and within a rank by file and line.
fn group(hits: &[Hit]) -> Vec<Definition<'_>> {
    let mut definitions: Vec<Definition> = Vec::new();
    let mut positions = FxHashMap::default();
    for hit in hits::by_file(hits).into_iter().flatten() {
        // A file's imports are kept apart from the rest of its top level, which matters more.
        let key = (hit.symbol.id, hit.rank == Rank::Import);
        let position = *positions.entry(key).or_insert(definitions.len());
        if position == definitions.len() {
            definitions.push(Definition {
                symbol: Rc::clone(&hit.symbol),
                rank: hit.rank,
                hits: Vec::new(),
            });
        }
        let definition = &mut definitions[position];
        definition.rank = definition.rank.min(hit.rank);
        definition.hits.push(hit);
    }
    definitions.sort_by_key(|definition| definition.rank);
    definitions
}

/// Writes the first of them, as many as fit, and gives their number.
fn write_definitions(out: &mut Renderer, definitions: &[Definition]) -> Result<usize> {
    let room = out.writer.room();
    let primary = definitions.partition_point(|definition| definition.rank <= Rank::Code);
    let share = (room / primary.max(1)).max(MIN_FOLD_TOKENS);
    // What the conversation holds counts as spent, so that a saving is not filled with more.
    let mut spent = 0;
    let mut written: Vec<(&Symbol, Vec<Lines>)> = Vec::new();
    for (index, definition) in definitions.iter().enumerate() {
        if written
            .iter()
            .any(|(symbol, lines)| definition.is_shown_in(symbol, lines))
        {
            continue;
        }
        let mut limit = room;
        if index >= primary && primary > 0 && !out.is_budget_given {
            limit = room.min(SECONDARY_TOKENS);
        }
        let left = limit.saturating_sub(spent).min(out.writer.room());
        let left = left.saturating_sub(HEAD_TOKENS);
        let mut fold = definition.fold(out, share)?;
        let mut covered = fold.shown.clone();
        fold = definition.without_long_comments(out, fold, definitions)?;
        if fold.tokens > left {
            if index > 0 {
                return Ok(index);
            }
            fold = definition.fold_within(out, left, left)?;
            covered = fold.shown.clone();
        }
        let head = definition.head(written.last().map(|(symbol, _)| *symbol));
        definition.write(out, &head, &fold)?;
        spent += fold.tokens + estimated_tokens(head.len());
        written.push((&definition.symbol, covered));
    }
    Ok(definitions.len())
}

impl Definition<'_> {
    /// Whether an earlier piece, such as its class, has all of it.
    fn is_shown_in(&self, other: &Symbol, covered: &[Lines]) -> bool {
        other.id.file() == self.symbol.id.file()
            && covered.iter().any(|run| run.covers(self.extent()))
    }

    /// A file is no definition, so it reaches only from its first hit to its last.
    fn extent(&self) -> Lines {
        let first = self.hits[0].line;
        let last = self.hits[self.hits.len() - 1].line;
        if self.symbol.id.is_file() {
            return Lines::new(first, last);
        }
        // A hit may be in the comment above it.
        Lines::new(first.min(self.symbol.lines.first), self.symbol.lines.last)
    }

    /// `share` is the most that a long one may take.
    fn fold(&self, out: &Renderer, share: usize) -> Result<Fold> {
        if matches!(self.symbol.kind, Kind::File | Kind::Heading) {
            return self.fold_within(out, share, 0);
        }
        let is_sought = self.rank == Rank::Definition && self.symbol.kind.has_body();
        let max_lines = if is_sought {
            MAX_SOUGHT_LINES
        } else {
            MAX_WHOLE_LINES
        };
        if self.extent().count() <= max_lines {
            let source = out.graph.source(self.symbol.id.file())?;
            return Ok(Fold::whole(&source, self.extent()));
        }
        if is_sought || out.is_budget_given {
            return self.fold_within(out, share, share);
        }
        self.fold_within(out, share, NEIGHBOUR_TOKENS)
    }

    /// A comment stays whole if it has a hit of any definition, since this one may show others too.
    fn without_long_comments(&self, out: &Renderer, fold: Fold, all: &[Self]) -> Result<Fold> {
        if self.symbol.id.is_file() {
            return Ok(fold);
        }
        let hits = all.iter().flat_map(|definition| &definition.hits);
        let in_file = hits.filter(|hit| hit.file() == self.symbol.id.file());
        let wanted: Vec<_> = in_file.map(|hit| hit.line).collect();
        out.graph.fold_comments(&self.symbol, fold, &wanted)
    }

    fn fold_within(&self, out: &Renderer, tokens: usize, context_tokens: usize) -> Result<Fold> {
        let wanted: Vec<_> = self.hits.iter().map(|hit| hit.line).collect();
        out.graph.fold(&FoldRequest {
            subject: &self.symbol,
            lines: self.extent(),
            wanted: &wanted,
            tokens,
            context_tokens,
        })
    }

    /// The path is left out if the previous head has it.
    fn head(&self, previous: Option<&Symbol>) -> String {
        let symbol = &*self.symbol;
        if symbol.id.is_file() {
            return symbol.path.to_string();
        }
        if previous.is_some_and(|previous| previous.path == symbol.path) {
            return format!("{} {}", short_title(symbol), symbol.lines);
        }
        format!("{} {}", symbol.place(), short_title(symbol))
    }

    fn write(&self, out: &mut Renderer, head: &str, fold: &Fold) -> Result<()> {
        let piece = Piece {
            subject: &self.symbol,
            fold,
        };
        if let Shown::Before(line) = show_pieces(out, head, &[piece])? {
            let rest = Lines::new(line, fold.lines.last);
            out.writer
                .note(&format!("… cs_read {}:{rest}", self.symbol.path));
        } else if !fold.left_out.is_empty() {
            let mut folded_away = self.hits.clone();
            folded_away.retain(|hit| fold.left_out.contains(&hit.line));
            out.writer.note(&tally::in_shown_file(&folded_away));
        }
        Ok(())
    }
}
