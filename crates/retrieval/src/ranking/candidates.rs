//! A passage on its way through the ranking, and the cuts between the stages.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_graph::Graph;
use sliver_model::{FileId, Lines, Result};

use super::{boosts::Reason, files, filler, query::Query, terms::TermSet};

/// This many passages are read, which takes most of the time of a ranking.
const READ_PASSAGES: usize = 100;
/// They come from this many files, since each costs its text and its outline. The best passage of
/// each is read whatever its rank.
const READ_FILES: usize = 18;
/// A file below this size costs so little that it is read beyond that number.
const SMALL_FILE_BYTES: u32 = 2000;
const READ_IN_ONE_FILE: f32 = 50.0;
/// Tests and documents repeat a task's words, and would crowd out the code that it is about.
const READ_OUTSIDE_PRODUCT: usize = 10;
/// A passage's claim to be read falls with this power of its rank in its file. Otherwise one large
/// file, all of whose passages share its score, would take most of the places.
const CROWDING_EXPONENT: f32 = 0.17;

pub struct Candidate {
    pub file: FileId,
    pub lines: Lines,
    pub is_function: bool,
    pub score: f32,
    pub parts: ScoreParts,
    pub terms: MatchedTerms,
    /// The sum of its boosts for each [`Reason`].
    pub boosts: [f32; Reason::COUNT],
}

/// What the words alone say of a passage.
#[derive(Clone, Copy, Default)]
pub struct ScoreParts {
    /// BM25 over its own text.
    pub text: f32,
    /// What every passage of its file gets.
    pub file: f32,
    /// The weight of its terms, each shared among the passages of the file that have it.
    pub rare_in_file: f32,
    /// Its score by text and names, as a share of the best in its file.
    pub share_of_best: f32,
}

/// Where a passage has the query's terms.
#[derive(Clone, Copy, Default)]
pub struct MatchedTerms {
    pub in_text: TermSet,
    pub in_name: TermSet,
    /// In the name of a symbol around it.
    pub in_owner: TermSet,
    pub in_path: TermSet,
}

impl Candidate {
    pub fn boost(&self, reason: Reason) -> f32 {
        self.boosts[reason as usize]
    }

    /// Imports and closing braces score through their file, and tell nothing.
    fn is_informative(&self) -> bool {
        self.score > 0.0 && (self.is_function || !self.terms.in_text.is_empty())
    }
}

impl MatchedTerms {
    pub fn anywhere(self) -> TermSet {
        let in_names = self.in_name.union(self.in_owner);
        self.in_text.union(in_names).union(self.in_path)
    }
}

/// Those of `candidates`, which come best first, that get a closer look. The best of all, and of
/// each file, stays the first.
pub fn worth_reading(
    graph: &Graph,
    query: &Query,
    candidates: Vec<Candidate>,
) -> Result<Vec<Candidate>> {
    let mut seen_files = FxHashSet::default();
    let mut outside_product = 0;
    let mut kept = Vec::new();
    for Claim { candidate, .. } in strongest_first(candidates) {
        let is_given = candidate.boost(Reason::Target) > 0.0;
        let file = graph.file(candidate.file)?;
        let is_exempt = is_given || file.bytes < SMALL_FILE_BYTES;
        let has_room = if seen_files.contains(&candidate.file) {
            kept.len() < READ_PASSAGES
        } else {
            seen_files.len() < READ_FILES || is_exempt && kept.len() < READ_PASSAGES
        };
        if !has_room {
            continue;
        }
        if !is_given {
            if !query.is_about_documents && filler::is_paperwork(file) {
                continue;
            }
            if files::role_prior(file) < 1.0 && !query.is_about_tests && !query.is_about_documents {
                outside_product += 1;
                if outside_product > READ_OUTSIDE_PRODUCT {
                    continue;
                }
            }
        }
        seen_files.insert(candidate.file);
        kept.push(candidate);
    }
    Ok(kept)
}

struct Claim {
    candidate: Candidate,
    strength: f32,
}

fn strongest_first(candidates: Vec<Candidate>) -> Vec<Claim> {
    let mut ranks = FxHashMap::<FileId, f32>::default();
    let mut claims = Vec::new();
    for candidate in candidates {
        let is_given = candidate.boost(Reason::Target) > 0.0;
        if !is_given && !candidate.is_informative() {
            continue;
        }
        let rank = ranks.entry(candidate.file).or_default();
        *rank += 1.0;
        if !is_given && *rank > READ_IN_ONE_FILE {
            continue;
        }
        let strength = candidate.score / rank.powf(CROWDING_EXPONENT);
        claims.push(Claim {
            candidate,
            strength,
        });
    }
    claims.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    claims
}

/// The score that others are measured against. `candidates` come best first.
pub fn best_score(candidates: &[Candidate]) -> f32 {
    candidates.first().map_or(1.0, |best| best.score)
}
