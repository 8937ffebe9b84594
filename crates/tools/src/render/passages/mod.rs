//! Ranked passages: a short list of places, and the source of those that are worth their tokens.
//!
//! [`choice`] decides which passages are sent, and [`extent`] which of their lines. [`sources`]
//! writes them file by file, and [`list`] names the rest.

mod choice;
mod extent;
mod list;
mod sources;

use sliver_model::Result;
use sliver_retrieval::Ranked;

use self::{choice::Spending, list::Style};
use super::renderer::Renderer;
use crate::reply::Item;

/// If even the best passage is less likely than this, the reply says that nothing stands out.
const MIN_LEADING_PROBABILITY: f32 = 0.1;
/// The share of a given budget that is kept for naming what is not sent.
const NAMED_SHARE: f32 = 0.01;
/// The room that a default reply keeps for its list, unless that is more than half.
const LIST_TOKENS: usize = 400;

/// An item, with what decides its place in the reply's `items`. The text has another order.
struct RankedItem {
    /// Whether an earlier item is of the same function. All first items come before these.
    is_repeat: bool,
    rank: usize,
    item: Item,
}

/// `ranked` is not empty. A passage's probability is divided by its cost to the power
/// `cost_exponent`.
pub fn write(out: &mut Renderer, ranked: &[Ranked], cost_exponent: f32) -> Result<()> {
    let mut items = if !out.may_show_source {
        list::write(out, ranked, &[], Style::Signatures)?
    } else if out.is_budget_given {
        fill_budget(out, ranked, cost_exponent)?
    } else {
        size_to_confidence(out, ranked, cost_exponent)?
    };
    items.sort_by_key(|ranked| ranked.rank);
    mark_repeats(&mut items, ranked);
    items.sort_by_key(|ranked| ranked.is_repeat);
    let items = items.into_iter().map(|ranked| ranked.item);
    out.writer.items.extend(items);
    Ok(())
}

/// Sends source until the room is used, and then names the best of the rest.
fn fill_budget(
    out: &mut Renderer,
    ranked: &[Ranked],
    cost_exponent: f32,
) -> Result<Vec<RankedItem>> {
    let room = out.writer.room();
    let for_source = room - (room as f32 * NAMED_SHARE) as usize;
    let chosen = choice::choose(
        out.graph,
        ranked,
        for_source,
        cost_exponent,
        Spending::AllTheRoom,
    )?;
    let mut items = sources::write(out, ranked, &chosen)?;
    items.extend(list::write(out, ranked, &chosen, Style::Names)?);
    let is_unsent = |rank: &usize| chosen.iter().all(|choice| choice.rank != *rank);
    if let Some(rank) = (1..ranked.len()).find(is_unsent) {
        out.writer
            .note(&format!("more: offset={}", out.offset + rank));
    }
    Ok(items)
}

/// Lists the likely places, and then sends the source that probably saves a call.
fn size_to_confidence(
    out: &mut Renderer,
    ranked: &[Ranked],
    cost_exponent: f32,
) -> Result<Vec<RankedItem>> {
    let stands_out = |passage: &Ranked| passage.probability >= MIN_LEADING_PROBABILITY;
    if !ranked.iter().any(stands_out) {
        let items = list::write(out, ranked, &[], Style::Guesses)?;
        out.writer
            .note("Try cs_grep for a name, a message or a setting that the code would hold.");
        return Ok(items);
    }
    let room = out.writer.room();
    let for_list = LIST_TOKENS.min(room / 2);
    let chosen = choice::choose(
        out.graph,
        ranked,
        room - for_list,
        cost_exponent,
        Spending::WhatPays,
    )?;
    let mut items = out.within(for_list, |out| {
        list::write(out, ranked, &chosen, Style::Evidence)
    })?;
    items.extend(sources::write(out, ranked, &chosen)?);
    Ok(items)
}

/// Keeps the runs and pieces of one long function from crowding other functions out of the lead.
fn mark_repeats(items: &mut [RankedItem], ranked: &[Ranked]) {
    let mut seen = Vec::new();
    for item in items {
        let id = ranked[item.rank].symbol.id;
        item.is_repeat = seen.contains(&id);
        seen.push(id);
    }
}
