//! Chooses which of the ranked passages are sent as source, and which lines of each.
//!
//! A passage is offered whole, and a long one folded as well. Offers are taken in the order of
//! their probability for their cost.

use sliver_graph::{Fold, Graph, Source};
use sliver_model::{FileId, Lines, Result};
use sliver_retrieval::Ranked;

use super::extent;
use crate::tokens::count_tokens;

/// What a reader spends on getting code that was only named, besides the code itself: a call, and
/// the two or so wrong places that it opens on the way.
const FOLLOW_UP_TOKENS: f32 = 1500.0;
/// However short it is, a less likely passage is only a distraction in a default reply.
const MIN_SENT_PROBABILITY: f32 = 0.05;
/// Below this share of the best probability, a passage is filler whatever the room.
const MIN_SHARE_OF_BEST: f32 = 0.001;
/// A passage is offered folded too if it is longer than this.
const LONG_PASSAGE_TOKENS: usize = 450;
const FOLD_TOKENS: usize = 300;
/// How often a fold shows what is needed of its passage.
const FOLD_RECALL: f32 = 0.4;
/// What a run of lines adds to its file's head, with the mark of the gap before it.
const LABEL_TOKENS: usize = 6;
const NUMBER_TOKENS_PER_TEN_LINES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Spending {
    AllTheRoom,
    /// Only on source that costs less than it is expected to save.
    WhatPays,
}

/// Lines to send for the passage at `rank`.
pub struct Chosen {
    pub rank: usize,
    pub file: FileId,
    pub fold: Fold,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Whole,
    Folded,
}

struct Offer {
    rank: usize,
    form: Form,
    /// The chance that it shows what the task needs.
    probability: f32,
    /// An estimate.
    tokens: usize,
}

/// The passages to send within `room` tokens, best first.
pub fn choose(
    graph: &Graph,
    ranked: &[Ranked],
    room: usize,
    cost_exponent: f32,
    spending: Spending,
) -> Result<Vec<Chosen>> {
    let mut offers = offers(graph, ranked, spending)?;
    if spending == Spending::WhatPays {
        offers.retain(|offer| offer.pays() || offer.is_short_form_of_best());
    }
    offers.sort_by(|a, b| b.value(cost_exponent).total_cmp(&a.value(cost_exponent)));

    let mut selection = Selection {
        graph,
        chosen: Vec::new(),
        room,
    };
    for offer in &offers {
        selection.consider(offer, &ranked[offer.rank])?;
    }
    let mut chosen = selection.chosen;
    // A reply shows at least the heart of its best passage, even if that has to be cut.
    if chosen.is_empty() {
        let tokens = match spending {
            Spending::AllTheRoom => room,
            Spending::WhatPays => room.min(FOLD_TOKENS),
        };
        chosen.push(Chosen {
            rank: 0,
            file: ranked[0].symbol.id.file(),
            fold: extent::folded(graph, &ranked[0], tokens)?,
        });
    }
    chosen.sort_by_key(|choice| choice.rank);
    Ok(chosen)
}

/// Whether any of `chosen` shows this line.
pub fn is_shown(chosen: &[Chosen], file: FileId, line: u32) -> bool {
    let in_file = chosen.iter().filter(|choice| choice.file == file);
    let mut runs = in_file.flat_map(|choice| &choice.fold.shown);
    runs.any(|run| run.contains(line))
}

fn offers(graph: &Graph, ranked: &[Ranked], spending: Spending) -> Result<Vec<Offer>> {
    let probabilities = ranked.iter().map(|passage| passage.probability);
    let floor = probabilities.fold(0.0, f32::max) * MIN_SHARE_OF_BEST;
    let mut offers = Vec::new();
    for (rank, passage) in ranked.iter().enumerate() {
        if passage.probability < floor {
            continue;
        }
        let tokens = extent::estimated_cost(graph, passage)?;
        let is_long = tokens > LONG_PASSAGE_TOKENS;
        // A piece is cut by its length and not by its meaning, so its fold loses little.
        let is_folded_only = is_long && extent::is_piece(passage) && spending == Spending::WhatPays;
        if !is_folded_only {
            offers.push(Offer {
                rank,
                form: Form::Whole,
                probability: passage.probability,
                tokens: tokens + LABEL_TOKENS,
            });
        }
        if is_long {
            offers.push(Offer {
                rank,
                form: Form::Folded,
                probability: passage.probability * FOLD_RECALL,
                tokens: FOLD_TOKENS + LABEL_TOKENS,
            });
        }
    }
    Ok(offers)
}

impl Offer {
    fn value(&self, cost_exponent: f32) -> f32 {
        self.probability / (self.tokens as f32).powf(cost_exponent)
    }

    /// A reader opens the first place whatever else is sent, so it always comes, whole or folded.
    fn is_short_form_of_best(&self) -> bool {
        self.rank == 0 && self.tokens <= LONG_PASSAGE_TOKENS + LABEL_TOKENS
    }

    fn pays(&self) -> bool {
        let tokens = self.tokens as f32;
        self.probability >= MIN_SENT_PROBABILITY
            && self.probability * (FOLLOW_UP_TOKENS + tokens) > tokens
    }
}

struct Selection<'a> {
    graph: &'a Graph<'a>,
    chosen: Vec<Chosen>,
    room: usize,
}

impl Selection<'_> {
    /// Takes an offer if it shows anything new and there is room. A passage that is there folded may
    /// still be made whole.
    fn consider(&mut self, offer: &Offer, passage: &Ranked) -> Result<()> {
        let is_chosen = self.chosen.iter().any(|old| old.rank == offer.rank);
        if offer.form == Form::Folded && is_chosen {
            return Ok(());
        }
        // The estimate spares folding and counting what is unlikely to fit.
        if !is_chosen && offer.tokens > self.room {
            return Ok(());
        }
        let fold = match offer.form {
            Form::Whole => extent::whole(self.graph, passage)?,
            Form::Folded => extent::folded(self.graph, passage, FOLD_TOKENS)?,
        };
        let Some(cost) = self.added_cost(passage, &fold)? else {
            return Ok(());
        };
        if cost > self.room {
            return Ok(());
        }
        self.room -= cost;
        self.chosen.push(Chosen {
            rank: offer.rank,
            file: passage.symbol.id.file(),
            fold,
        });
        Ok(())
    }

    /// What the lines of `fold` that are not chosen yet would cost, if there are any.
    fn added_cost(&self, passage: &Ranked, fold: &Fold) -> Result<Option<usize>> {
        let file = passage.symbol.id.file();
        let lines = fold.shown.iter().flat_map(|run| run.iter());
        let new_runs = Lines::runs(lines.filter(|&line| !is_shown(&self.chosen, file, line)));
        if new_runs.is_empty() {
            return Ok(None);
        }
        let source = self.graph.source(file)?;
        let mut cost: usize = new_runs.iter().map(|&run| run_cost(&source, run)).sum();
        if !self.chosen.iter().any(|choice| choice.file == file) {
            cost += count_tokens(&passage.symbol.path);
        }
        Ok(Some(cost))
    }
}

fn run_cost(source: &Source, run: Lines) -> usize {
    let numbers = run.count().div_ceil(10) as usize * NUMBER_TOKENS_PER_TEN_LINES;
    count_tokens(source.slice(run)) + numbers + LABEL_TOKENS
}
