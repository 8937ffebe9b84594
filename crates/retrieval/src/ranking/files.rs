//! Picks the files whose passages are worth scoring, and says how likely a file is beforehand.

use std::cmp::Ordering;

use sliver_model::{FileId, IndexStatus, Result, Role, paths};
use sliver_store::{File, Store, as_name};

use super::{
    query::Query,
    terms::{TermSet, WeightedTerm},
    weights,
};

pub const SHORTLISTED: usize = 80;
/// Only this many files, the best by their words alone, are weighed by their prior.
const LONGLISTED: usize = 20 * SHORTLISTED;
/// Deeper than this, a folder named `example` or `demo` is more likely a package of the product.
const OUTER_FOLDERS: usize = 2;
const SIDE_FOLDERS: [&str; 12] = [
    "bench",
    "benchmark",
    "demo",
    "demos",
    "deps",
    "doc",
    "docs",
    "example",
    "fuzz",
    "sample",
    "samples",
    "website",
];
/// These stand before the extension.
const GENERATED_MARKS: [&str; 5] = [".min", ".pb", "_pb2", ".generated", ".Designer"];

pub struct Shortlist {
    /// The query's most telling terms, each weighted by its rarity too.
    pub terms: Vec<WeightedTerm>,
    /// The files that hold most of them, best first.
    pub files: Vec<FileId>,
}

/// A term, and the files that hold it.
struct IndexedTerm {
    weighted: WeightedTerm,
    files: Vec<FileId>,
}

struct ScoredFile<'f> {
    file: &'f File,
    score: f32,
}

pub fn shortlist(store: &Store, query: &Query, folder: &str) -> Result<Shortlist> {
    let terms = most_telling_terms(store, query)?;
    let mut files = score_files(store, &terms, folder)?;
    if files.len() > LONGLISTED {
        files.select_nth_unstable_by(LONGLISTED, best_first);
        files.truncate(LONGLISTED);
    }
    for scored in &mut files {
        scored.score *= prior(scored.file);
    }
    files.sort_by(best_first);
    files.truncate(SHORTLISTED);
    Ok(Shortlist {
        terms: terms.iter().map(|term| term.weighted).collect(),
        files: files.iter().map(|scored| scored.file.id).collect(),
    })
}

/// How likely any task is to be about a file, as a factor on its scores.
pub fn prior(file: &File) -> f32 {
    role_prior(file) * (1.0 + weights::PAGE_RANK * file.rank.ln_1p())
}

/// It is 1 for product code, and less for a file that a task is seldom about.
pub fn role_prior(file: &File) -> f32 {
    let mut prior = 1.0;
    if file.role != Role::Source || is_peripheral(file) {
        prior *= weights::NOT_PRODUCT;
    }
    if file.language.is_prose() || file.path.ends_with(".d.ts") {
        prior *= weights::NOT_CODE;
    }
    prior
}

/// Whether a file is an example, a site's, or vendored or generated code.
pub fn is_peripheral(file: &File) -> bool {
    let mut outer_folders = paths::parent(&file.path).split('/').take(OUTER_FOLDERS);
    let (base, _) = file.path.rsplit_once('.').unwrap_or_default();
    file.role == Role::Peripheral
        || outer_folders.any(|folder| SIDE_FOLDERS.contains(&folder))
        || GENERATED_MARKS.iter().any(|mark| base.ends_with(mark))
}

fn most_telling_terms(store: &Store, query: &Query) -> Result<Vec<IndexedTerm>> {
    let all_files = store.catalog().iter();
    let file_count = all_files
        .filter(|file| file.status == IndexStatus::Full)
        .count();
    let mut terms = Vec::new();
    for mut weighted in query.terms.iter().copied() {
        let files = store.files_with_term(weighted.term)?;
        if !files.is_empty() {
            weighted.weight *= inverse_document_frequency(files.len() as f32, file_count as f32);
            terms.push(IndexedTerm { weighted, files });
        }
    }
    terms.sort_by(|a, b| b.weighted.weight.total_cmp(&a.weighted.weight));
    terms.truncate(TermSet::CAPACITY);
    Ok(terms)
}

/// As BM25 defines it.
fn inverse_document_frequency(holders: f32, total: f32) -> f32 {
    (1.0 + (total - holders + 0.5) / (holders + 0.5)).ln()
}

/// The files under `folder` that hold any term. One that is in a name or the path counts twice.
fn score_files<'s>(
    store: &'s Store,
    terms: &[IndexedTerm],
    folder: &str,
) -> Result<Vec<ScoredFile<'s>>> {
    let catalog = store.catalog();
    let mut sums = vec![0.0_f32; catalog.id_limit()];
    for term in terms {
        let in_names = store.files_with_term(as_name(term.weighted.term))?;
        for file in term.files.iter().chain(&in_names) {
            if let Some(sum) = sums.get_mut(file.index()) {
                *sum += term.weighted.weight;
            }
        }
    }
    let mut files = Vec::new();
    for file in catalog.iter() {
        let sum = sums[file.id.index()];
        if sum > 0.0 && paths::below(&file.path, folder).is_some() {
            // A large file holds many words by chance.
            let size = (file.bytes as f32 / weights::LARGE_FILE_BYTES).ln_1p();
            files.push(ScoredFile {
                file,
                score: sum / (1.0 + weights::FILE_SIZE_PENALTY * size),
            });
        }
    }
    Ok(files)
}

fn best_first(a: &ScoredFile, b: &ScoredFile) -> Ordering {
    b.score
        .total_cmp(&a.score)
        .then_with(|| a.file.path.cmp(&b.file.path))
}
