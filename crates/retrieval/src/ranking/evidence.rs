//! Picks the lines that made a passage a candidate, for a reply to show or to fold around.

use rustc_hash::FxHashMap;
use sliver_model::{Lines, words};
use sliver_store::terms_of;

use super::{
    terms::{TermSet, WeightedTerm},
    wording::{WordStart, is_comment, word_start},
};

const MAX_LINES: usize = 12;
/// A line is left out if it has less than this share of the best line's weight.
const MIN_SHARE_OF_BEST: f32 = 0.35;
/// A comment repeats the task's words more often than it is at fault.
const COMMENT_FACTOR: f32 = 0.5;

/// Finds a task's terms in lines by the starts of their words, which is far quicker than stemming.
pub struct LineMatcher<'t> {
    terms: &'t [WeightedTerm],
    /// Positions in `terms`.
    by_start: FxHashMap<WordStart, usize>,
}

struct MatchedLine {
    number: u32,
    weight: f32,
}

impl<'t> LineMatcher<'t> {
    /// `terms` are those of `task` that are sought, heaviest first.
    pub fn new(task: &str, terms: &'t [WeightedTerm]) -> Self {
        let mut parts: Vec<_> = words::each_part(task).collect();
        parts.sort_unstable();
        parts.dedup();
        let mut by_start = FxHashMap::default();
        for part in parts {
            let own = terms_of(part);
            if let Some(position) = terms.iter().position(|term| own.contains(&term.term)) {
                let heaviest = by_start.entry(word_start(part)).or_insert(position);
                *heaviest = position.min(*heaviest);
            }
        }
        Self { terms, by_start }
    }

    /// The numbers of the best of `lines`, whose text is `passage`, best first.
    pub fn best_lines(&self, passage: &str, lines: Lines) -> Vec<u32> {
        let mut matched = Vec::new();
        for (number, line) in (lines.first..).zip(passage.lines()) {
            let weight = self.weight_of(line);
            if weight > 0.0 {
                matched.push(MatchedLine { number, weight });
            }
        }
        matched.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        matched.truncate(MAX_LINES);
        let floor = matched.first().map_or(0.0, |best| best.weight) * MIN_SHARE_OF_BEST;
        matched.retain(|line| line.weight >= floor);
        matched.into_iter().map(|line| line.number).collect()
    }

    fn weight_of(&self, line: &str) -> f32 {
        let mut found = TermSet::default();
        for part in words::each_part(line) {
            if let Some(&position) = self.by_start.get(&word_start(part)) {
                found.insert(position);
            }
        }
        if found.is_empty() {
            return 0.0;
        }
        let weight = found.weight(self.terms);
        if is_comment(line.trim_start()) {
            return weight * COMMENT_FACTOR;
        }
        weight
    }
}

#[test]
fn puts_the_line_with_most_of_the_task_first_and_a_comment_after_code() {
    let task = "the retry limit is ignored";
    let terms = super::terms::weighted_terms(task, task);
    let passage = "def send():\n  # the retry limit\n  open()\n  if n > retryLimit:\n    stop()";
    let lines = LineMatcher::new(task, &terms).best_lines(passage, Lines::new(10, 14));
    assert_eq!(lines, [13, 11]);
}
