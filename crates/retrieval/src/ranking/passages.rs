//! Scores the passages of one file by the query's terms: BM25, and more for a term in a name.

use sliver_model::{Result, words};
use sliver_store::{File, Passage, PassageIndex, Store, terms_of};

use super::{
    boosts::Reason,
    candidates::{Candidate, MatchedTerms, ScoreParts},
    files,
    terms::{TermSet, WeightedTerm},
    weights,
};

/// Every passage of `file`. Each gets a share of the file's score besides its own.
pub fn score(store: &Store, file: &File, terms: &[WeightedTerm]) -> Result<Vec<Candidate>> {
    let Some(index) = store.passage_index(file.id)? else {
        return Ok(Vec::new());
    };
    let passages = index.passages();
    let mut candidates: Vec<_> = passages
        .iter()
        .map(|passage| unscored(file, passage))
        .collect();
    let file_length = passages.iter().map(|passage| passage.length).sum();
    let path_terms: Vec<_> = words::identifiers(&file.path).flat_map(terms_of).collect();

    let mut in_path = TermSet::default();
    let mut file_score = 0.0;
    for (position, &term) in terms.iter().enumerate() {
        let count = add_term(&mut candidates, &index, term, position);
        let mut worth = weights::WHOLE_FILE * bm25(count, file_length, weights::AVERAGE_FILE_TERMS);
        if path_terms.contains(&term.term) {
            in_path.insert(position);
            worth += weights::IN_PATH;
        }
        file_score += term.weight * worth;
    }
    let best = candidates
        .iter()
        .map(|candidate| candidate.score)
        .fold(0.0, f32::max);
    file_score += weights::BEST_IN_FILE * best;

    let prior = files::prior(file);
    for (candidate, passage) in candidates.iter_mut().zip(passages) {
        candidate.terms.in_path = in_path;
        candidate.parts.file = file_score;
        candidate.parts.share_of_best = candidate.score / best.max(f32::MIN_POSITIVE);
        candidate.score += file_score;
        candidate.score *=
            (passage.length as f32 + weights::LENGTH_OFFSET).powf(weights::LENGTH_EXPONENT);
        if !passage.is_function {
            candidate.score *= weights::NOT_FUNCTION;
        }
        candidate.score *= prior;
    }
    Ok(candidates)
}

fn unscored(file: &File, passage: &Passage) -> Candidate {
    Candidate {
        file: file.id,
        lines: passage.lines,
        is_function: passage.is_function,
        score: 0.0,
        parts: ScoreParts::default(),
        terms: MatchedTerms::default(),
        boosts: [0.0; Reason::COUNT],
    }
}

/// Credits each passage that has the query's term at `position`. Gives its count in the file.
fn add_term(
    candidates: &mut [Candidate],
    index: &PassageIndex,
    term: WeightedTerm,
    position: usize,
) -> f32 {
    let mut count_in_file = 0.0;
    let holders = index.postings(term.term).count() as f32;
    for posting in index.postings(term.term) {
        let number = usize::from(posting.passage);
        let Some(candidate) = candidates.get_mut(number) else {
            continue;
        };
        if posting.count > 0 {
            candidate.terms.in_text.insert(position);
        }
        let mut for_names = 0.0;
        if posting.in_name {
            candidate.terms.in_name.insert(position);
            for_names += weights::IN_NAME;
        }
        if posting.in_owner {
            candidate.terms.in_owner.insert(position);
            for_names += weights::IN_OWNER;
        }
        let count = f32::from(posting.count);
        let length = index.passages()[number].length;
        let for_text = bm25(count, length, weights::AVERAGE_PASSAGE_TERMS);
        candidate.score += term.weight * (for_text + for_names);
        candidate.parts.text += term.weight * for_text;
        candidate.parts.rare_in_file += term.weight / holders;
        count_in_file += count;
    }
    count_in_file
}

/// BM25's saturating worth, from 0 to 1, of `count` occurrences in a text of `length` terms.
fn bm25(count: f32, length: u32, average_length: f32) -> f32 {
    let normalised_length = 1.0 - weights::B + weights::B * length as f32 / average_length;
    count / (count + weights::K1 * normalised_length)
}
