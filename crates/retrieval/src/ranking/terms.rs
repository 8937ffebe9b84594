//! The terms of a task, and how much each counts.

use rustc_hash::FxHashMap;
use sliver_model::words;
use sliver_store::{Term, terms_of};

use super::weights;

const MAX_TERMS: usize = 300;
/// A first line with more words is a paragraph, of which only the start counts as the title.
const MAX_TITLE_WORDS: usize = 40;
/// A word of this many bytes is a hash or encoded data, which the index leaves out.
const DATA_BYTES: usize = 80;

#[derive(Clone, Copy)]
pub struct WeightedTerm {
    pub term: Term,
    pub weight: f32,
}

/// Some of a list of terms, by their positions in it.
#[derive(Clone, Copy, Default)]
pub struct TermSet(u64);

/// The distinct terms of `text`, in order. A repeated word counts for more, but not without end,
/// and the title and the opening count most.
pub fn weighted_terms(text: &str, title: &str) -> Vec<WeightedTerm> {
    let mut in_order = Vec::new();
    let mut counts = FxHashMap::<Term, f32>::default();
    let words = words::identifiers(text).filter(|word| word.len() < DATA_BYTES);
    for term in words.flat_map(terms_of) {
        if !counts.contains_key(&term) {
            in_order.push(term);
        }
        *counts.entry(term).or_default() += 1.0;
    }
    let title_words = words::identifiers(title).take(MAX_TITLE_WORDS);
    let in_title: Vec<_> = title_words.flat_map(terms_of).collect();

    let mut terms = Vec::new();
    for (position, term) in in_order.into_iter().take(MAX_TERMS).enumerate() {
        let count = counts[&term];
        let mut weight = count * (weights::SATURATION + 1.0) / (count + weights::SATURATION);
        if in_title.contains(&term) {
            weight += weights::IN_TITLE;
        }
        weight /= 1.0 + weights::LATENESS * position as f32 / weights::LATENESS_TERMS;
        terms.push(WeightedTerm { term, weight });
    }
    terms
}

impl TermSet {
    /// The most terms that the list may have.
    pub const CAPACITY: usize = u64::BITS as usize;

    pub fn insert(&mut self, position: usize) {
        self.0 |= 1 << position;
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The total weight of its members, which are among `terms`.
    pub fn weight(self, terms: &[WeightedTerm]) -> f32 {
        let mut total = 0.0;
        for (position, term) in terms.iter().enumerate() {
            if self.0 & (1 << position) != 0 {
                total += term.weight;
            }
        }
        total
    }
}
