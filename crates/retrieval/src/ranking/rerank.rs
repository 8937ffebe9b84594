//! Scores the best passages again: a weighted sum of a passage's features is its log-odds.

use rustc_hash::FxHashMap;
use sliver_model::{FileId, Lines};

use super::{candidates::Candidate, features::Column, weights};

/// Replaces the scores of `candidates`, whose features are `columns`. The best gets 1.
pub fn score(candidates: &mut [Candidate], columns: &[Column]) {
    let mut log_odds = vec![0.0; candidates.len()];
    for column in columns {
        let weight = weights::of_feature(column.feature);
        for (sum, value) in log_odds.iter_mut().zip(&column.values) {
            *sum += weight * value;
        }
    }
    let best = log_odds.iter().copied().fold(f32::MIN, f32::max);
    for (candidate, log_odds) in candidates.iter_mut().zip(log_odds) {
        candidate.score = ((log_odds - best) / weights::TEMPERATURE).exp();
    }
}

struct FileOdds {
    best_passage: Lines,
    /// The sum over its passages.
    odds: f32,
}

/// Sorts `candidates`, which come best first, so that the best passage of a file also speaks for
/// the others there: many fair passages make a file likelier than one good one does.
pub fn sort_for_output(candidates: &mut [Candidate]) {
    let mut files = FxHashMap::<FileId, FileOdds>::default();
    for candidate in candidates.iter() {
        let file = files.entry(candidate.file).or_insert(FileOdds {
            best_passage: candidate.lines,
            odds: 0.0,
        });
        file.odds += candidate.score.powf(weights::TEMPERATURE);
    }
    let worth = |candidate: &Candidate| files[&candidate.file].worth_of(candidate);
    candidates.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
}

impl FileOdds {
    /// For the best passage, the geometric mean of its score and the file's.
    fn worth_of(&self, candidate: &Candidate) -> f32 {
        if candidate.lines != self.best_passage {
            return candidate.score;
        }
        let file_score = self.odds.powf(weights::TEMPERATURE.recip());
        (candidate.score * file_score).sqrt()
    }
}
