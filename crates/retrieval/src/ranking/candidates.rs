//! A passage on its way through the ranking, and the cuts between the stages.

use rustc_hash::FxHashSet;
use sliver_model::{FileId, Lines};

use super::terms::TermSet;

pub struct Candidate {
    pub file: FileId,
    pub lines: Lines,
    pub is_function: bool,
    pub score: f32,
    pub terms: MatchedTerms,
}

/// Where a passage has the query's terms.
#[derive(Clone, Copy, Default)]
pub struct MatchedTerms {
    pub in_text: TermSet,
    /// In the name of a symbol around it.
    pub in_owner: TermSet,
    pub in_path: TermSet,
}

/// How many candidates pass a cut.
#[derive(Clone, Copy)]
pub struct Quota {
    pub passages: usize,
    /// The best passage of this many files passes too, whatever its rank.
    pub files: usize,
}

/// `candidates` come best first, and stay so.
pub fn best_of(candidates: Vec<Candidate>, quota: Quota) -> Vec<Candidate> {
    let mut files = FxHashSet::default();
    let mut kept = Vec::new();
    for (rank, candidate) in candidates.into_iter().enumerate() {
        let is_best_of_file = files.insert(candidate.file);
        if rank < quota.passages || is_best_of_file && files.len() <= quota.files {
            kept.push(candidate);
        }
    }
    kept
}

/// The score that others are measured against. `candidates` come best first.
pub fn best_score(candidates: &[Candidate]) -> f32 {
    candidates.first().map_or(1.0, |best| best.score)
}
