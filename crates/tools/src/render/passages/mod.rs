//! Ranked passages: those that are worth the room as source, and the next best as one line each.

mod choice;

use sliver_model::{RelPath, Result};
use sliver_retrieval::Ranked;

use self::choice::{Chosen, choose};
use super::{
    lists, notes,
    renderer::Renderer,
    source::{self, Excerpt, Overflow, Shown},
};
use crate::reply::{Item, Level};

/// How many passages are named after the source, and how many where none may be shown.
const NAMED: usize = 8;
const NAMED_WITHOUT_SOURCE: usize = 24;
/// Until a reply touches this many files, a passage of another file is named first.
const FILES_WANTED: usize = 6;
/// The share of the room that is kept for naming.
const NAMED_SHARE: f32 = 0.03;
/// Up to this share of the best score, a passage is not worth even its name.
const MIN_NAMED_SCORE: f32 = 0.1;

/// `items` is in the order of rank, although the text has all the source first.
struct RankedItem {
    rank: usize,
    item: Item,
}

/// `ranked` is not empty. A passage's score is divided by its cost to the power `cost_exponent`.
pub fn write(out: &mut Renderer, ranked: &[Ranked], cost_exponent: f32) -> Result<()> {
    let mut chosen = Vec::new();
    if out.may_show_source {
        let room = out.writer.room();
        let for_names = (room as f32 * NAMED_SHARE) as usize;
        chosen = choose(out.graph, ranked, room - for_names, cost_exponent)?;
    }
    let mut items = Vec::new();
    let mut unsent = Vec::new();
    for (rank, passage) in ranked.iter().enumerate() {
        let is_sent = match chosen.iter().find(|choice| choice.rank == rank) {
            Some(choice) => write_source(out, choice, &mut items)?,
            None => false,
        };
        let is_inside = |choice: &Chosen| choice.rank != rank && choice.covers(passage);
        if is_sent {
            notes::write(out, &passage.symbol)?;
        } else if passage.score > MIN_NAMED_SCORE && !chosen.iter().any(is_inside) {
            unsent.push(rank);
        }
    }
    let unsent = new_files_first(ranked, &unsent, &chosen);
    write_names(out, ranked, &unsent, &mut items);
    items.sort_by_key(|ranked| ranked.rank);
    let items = items.into_iter().map(|ranked| ranked.item);
    out.writer.items.extend(items);
    Ok(())
}

/// Says whether any of it was sent, or named as held.
fn write_source(out: &mut Renderer, choice: &Chosen, items: &mut Vec<RankedItem>) -> Result<bool> {
    let &Chosen {
        rank,
        symbol,
        lines,
    } = choice;
    let mut head = format!("{}:{lines}", symbol.path);
    if !symbol.id.is_file() {
        head += &format!(" {}", symbol.title());
    }
    if symbol.kind.has_body() && !lines.covers(symbol.lines) {
        head += &format!(", part of {}", symbol.lines);
    }
    let items_before = out.writer.items.len();
    let saved_before = out.writer.saved;
    let overflow = if rank == 0 {
        Overflow::Cut
    } else {
        Overflow::LeaveOut
    };
    let excerpt = Excerpt {
        head: &head,
        subject: symbol,
        lines,
        level: Level::Source,
        overflow,
    };
    let shown = source::show(out, &excerpt)?;
    out.writer.forgo(out.writer.saved - saved_before);
    for item in out.writer.items.drain(items_before..) {
        items.push(RankedItem { rank, item });
    }
    Ok(shown != Shown::Before(lines.first))
}

/// A file that the reply has not touched is news. More of one that it has is less so.
fn new_files_first(ranked: &[Ranked], unsent: &[usize], chosen: &[Chosen]) -> Vec<usize> {
    let mut touched: Vec<&RelPath> = chosen.iter().map(|choice| &choice.symbol.path).collect();
    let mut in_new_files = Vec::new();
    let mut others = Vec::new();
    for &rank in unsent {
        let path = &ranked[rank].symbol.path;
        if touched.len() < FILES_WANTED && !touched.contains(&path) {
            touched.push(path);
            in_new_files.push(rank);
        } else {
            others.push(rank);
        }
    }
    [in_new_files, others].concat()
}

fn write_names(
    out: &mut Renderer,
    ranked: &[Ranked],
    ranks: &[usize],
    items: &mut Vec<RankedItem>,
) {
    let limit = if out.may_show_source {
        NAMED
    } else {
        NAMED_WITHOUT_SOURCE
    };
    for (index, &rank) in ranks.iter().take(limit).enumerate() {
        let passage = &ranked[rank];
        let mut row = format!("  {}", name(out, passage).trim_end());
        // Joined to the first row, the title is never left without one.
        if index == 0 {
            row.insert_str(0, "also relevant; cs_read has them\n");
        }
        if !out.writer.push(&row) {
            break;
        }
        let item = Item::new(&passage.symbol, passage.lines, Level::Card);
        items.push(RankedItem { rank, item });
    }
}

fn name(out: &Renderer, passage: &Ranked) -> String {
    let Ranked { symbol, lines, .. } = passage;
    if symbol.id.is_file() {
        format!("{}:{lines}", symbol.path)
    } else if !lines.covers(symbol.lines) {
        format!("{}:{lines} {}", symbol.path, symbol.title())
    } else if out.may_show_source {
        lists::with_kind(symbol)
    } else {
        lists::with_signature(symbol)
    }
}
