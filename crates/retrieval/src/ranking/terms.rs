//! The terms of a task, and how much each counts.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::words;
use sliver_store::{Term, terms_of};

use super::weights;

const CODE_FENCE: &str = "```";
const MAX_TERMS: usize = 300;
/// A word of this many bytes is a hash or encoded data, which the index leaves out.
const DATA_BYTES: usize = 80;

#[derive(Clone, Copy)]
pub struct WeightedTerm {
    pub term: Term,
    pub weight: f32,
    pub is_in_title: bool,
    /// Whether it occurs outside the blocks of code.
    pub is_in_prose: bool,
}

/// Some of a list of terms, by their positions in it.
#[derive(Clone, Copy, Default)]
pub struct TermSet(u64);

/// The distinct terms of `text`, in order. A repeated word counts for more, but not without end,
/// and the title and the opening count most.
pub fn weighted_terms(text: &str, title: &str) -> Vec<WeightedTerm> {
    let mut in_order = Vec::new();
    let mut counts = FxHashMap::<Term, f32>::default();
    let mut in_prose = FxHashSet::default();
    for (position, stretch) in text.split(CODE_FENCE).enumerate() {
        for term in terms_in(stretch) {
            if !counts.contains_key(&term) {
                in_order.push(term);
            }
            *counts.entry(term).or_default() += 1.0;
            if position % 2 == 0 {
                in_prose.insert(term);
            }
        }
    }
    let in_title = terms_in(title);

    let mut terms = Vec::new();
    for (position, term) in in_order.into_iter().take(MAX_TERMS).enumerate() {
        let count = counts[&term];
        let mut weight = count * (weights::SATURATION + 1.0) / (count + weights::SATURATION);
        let is_in_title = in_title.contains(&term);
        if is_in_title {
            weight += weights::IN_TITLE;
        }
        weight /= 1.0 + weights::LATENESS * position as f32 / weights::LATENESS_TERMS;
        terms.push(WeightedTerm {
            term,
            weight,
            is_in_title,
            is_in_prose: in_prose.contains(&term),
        });
    }
    terms
}

/// An option or a rule such as `max-depth` is also one word, since code spells it `maxDepth`.
fn terms_in(text: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    for word in text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-') {
        if word.len() >= DATA_BYTES {
            continue;
        }
        terms.extend(words::identifiers(word).flat_map(terms_of));
        if word.trim_matches('-').contains('-') {
            terms.extend(terms_of(word).last());
        }
    }
    terms
}

impl TermSet {
    /// The most terms that the list may have.
    pub const CAPACITY: usize = u64::BITS as usize;

    /// Those of the first [`Self::CAPACITY`] of `terms` that pass a test.
    pub fn matching(terms: &[WeightedTerm], passes: impl Fn(&WeightedTerm) -> bool) -> Self {
        let mut set = Self::default();
        for (position, term) in terms.iter().take(Self::CAPACITY).enumerate() {
            if passes(term) {
                set.insert(position);
            }
        }
        set
    }

    pub fn insert(&mut self, position: usize) {
        self.0 |= 1 << position;
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// Its member with the lowest position, if it has any.
    pub fn first_only(self) -> Self {
        Self(self.0 & self.0.wrapping_neg())
    }

    /// The total weight of its members, which are among `terms`.
    pub fn weight(self, terms: &[WeightedTerm]) -> f32 {
        let mut total = 0.0;
        let mut rest = self.0;
        while rest != 0 {
            total += terms[rest.trailing_zeros() as usize].weight;
            rest &= rest - 1;
        }
        total
    }
}
