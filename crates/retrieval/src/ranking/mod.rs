//! Ranks code by how likely a task is to need it.
//!
//! 1. [`query`] reads the task for terms, names, paths, stack frames and messages.
//! 2. [`files`] picks the files that are worth a closer look, from the file-level index.
//! 3. [`passages`] scores their passages by BM25 over body, name, owner and path.
//! 4. [`mentions`] and [`boosts`] raise the passages that the task names, and their neighbours in
//!    the graph.
//! 5. [`rerank`] reads the best, drops the [`filler`], and has the [`model`] weigh their
//!    [`features`].
//! 6. [`fusion`] weighs in what an optional model speaks for.
//!
//! The numbers of the first four steps were tuned, and are in [`weights`]. The model's are fitted.

mod boosts;
mod candidates;
mod features;
mod files;
mod filler;
mod frames;
mod fusion;
mod mentions;
mod model;
mod passages;
mod query;
mod reading;
mod rerank;
mod terms;
mod weights;
mod wording;

use boosts::Boost;
use candidates::Candidate;
pub use features::Column;
use query::Query;
pub use rerank::Measurements;
use rustc_hash::FxHashSet;
use sliver_model::{FileId, Lines, Result, Symbol, paths};
use terms::WeightedTerm;

use crate::{Lead, Retriever};

const RETURNED_PASSAGES: usize = 60;
/// The best passage of this many files is returned too, whatever its rank.
const RETURNED_FILES: usize = 8;
/// A passage is listed with its file if it has more than this share of the best score.
const MIN_LISTED_SHARE: f32 = 0.4;

/// Code that the caller says the task is about.
pub struct TaskTarget {
    pub symbol: Symbol,
    pub lines: Lines,
}

pub struct Ranked {
    /// The function that the lines are, or else what they lie in.
    pub symbol: Symbol,
    pub lines: Lines,
    /// The highest is 1.
    pub score: f32,
    /// The chance that the fix touches these lines. A fix may touch several passages, or none of
    /// those that were found, so the chances need not add up to 1.
    pub probability: f32,
    /// The numbers of the few lines that have most of the task's words, best first. It is empty if
    /// only the passage's place or its neighbours speak for it.
    pub lines_matched: Vec<u32>,
}

pub struct RankedFile {
    pub file: FileId,
    /// Best first.
    pub passages: Vec<Lines>,
}

/// What the first stage found.
struct FirstStage {
    /// The terms that the candidates were scored by.
    terms: Vec<WeightedTerm>,
    /// Best first, until those worth reading are chosen.
    candidates: Vec<Candidate>,
}

impl Retriever<'_> {
    /// The passages that `task` most likely needs, best first.
    pub fn rank_passages(&self, task: &str, targets: &[TaskTarget]) -> Result<Vec<Ranked>> {
        self.rank_with_leads(task, targets, &[])
    }

    /// The same, with what a model speaks for weighed in.
    pub fn rank_with_leads(
        &self,
        task: &str,
        targets: &[TaskTarget],
        leads: &[Lead],
    ) -> Result<Vec<Ranked>> {
        let mut passages = self.measure(task, targets, leads)?.passages;
        passages.sort_by(|a, b| b.score.total_cmp(&a.score));
        let best = passages.first().map_or(1.0, |best| best.score);
        let mut files = FxHashSet::default();
        let mut ranked = Vec::new();
        for (rank, mut passage) in passages.into_iter().enumerate() {
            let is_best_of_file = files.insert(passage.symbol.id.file());
            if rank < RETURNED_PASSAGES || is_best_of_file && files.len() <= RETURNED_FILES {
                passage.score /= best;
                ranked.push(passage);
            }
        }
        Ok(ranked)
    }

    /// Every passage that the model is asked about, with its features. A fit starts from these.
    pub fn measure_passages(&self, task: &str, targets: &[TaskTarget]) -> Result<Measurements> {
        self.measure(task, targets, &[])
    }

    fn measure(&self, task: &str, targets: &[TaskTarget], leads: &[Lead]) -> Result<Measurements> {
        let query = Query::parse(task);
        let given = self.target_boosts(targets)?;
        let mut stage = self.first_stage(&query, &given, "")?;
        self.expand(&query, &mut stage)?;
        stage.candidates = candidates::worth_reading(self.graph, &query, stage.candidates)?;
        self.add_leads(&mut stage, leads)?;
        self.rerank(&query, &stage, leads)
    }

    /// The files under `folder` that hold the words of `text`, best first.
    pub fn matching_files(&self, text: &str, folder: &str) -> Result<Vec<RankedFile>> {
        let candidates = self
            .first_stage(&Query::parse(text), &[], folder)?
            .candidates;
        let floor = candidates::best_score(&candidates) * MIN_LISTED_SHARE;
        let mut files: Vec<RankedFile> = Vec::new();
        for candidate in candidates
            .iter()
            .take_while(|candidate| candidate.score > floor)
        {
            match files
                .iter_mut()
                .find(|listed| listed.file == candidate.file)
            {
                Some(listed) => listed.passages.push(candidate.lines),
                None => files.push(RankedFile {
                    file: candidate.file,
                    passages: vec![candidate.lines],
                }),
            }
        }
        Ok(files)
    }

    /// Scores the passages of the likeliest files, and of those that the task or the caller names.
    fn first_stage(&self, query: &Query, given: &[Boost], folder: &str) -> Result<FirstStage> {
        let files::Shortlist { terms, mut files } = files::shortlist(self.store, query, folder)?;
        let mentions = self.mention_boosts(query)?;
        for boost in given.iter().chain(&mentions).take(files::SHORTLISTED) {
            let path = &self.graph.file(boost.file)?.path;
            if !files.contains(&boost.file) && paths::below(path, folder).is_some() {
                files.push(boost.file);
            }
        }
        let mut candidates = Vec::new();
        for file in files {
            candidates.extend(passages::score(self.store, self.graph.file(file)?, &terms)?);
        }
        let scores = candidates.iter().map(|candidate| candidate.score);
        let best = scores.fold(f32::MIN_POSITIVE, f32::max);
        boosts::apply(&mut candidates, &mentions, best);
        boosts::apply(&mut candidates, given, best);
        candidates.retain(|candidate| candidate.score > 0.0);
        Ok(FirstStage { terms, candidates })
    }

    /// Raises the callers and callees of the best passages, in whichever file they are, and the
    /// passages that make a quoted message.
    fn expand(&self, query: &Query, stage: &mut FirstStage) -> Result<()> {
        let best = candidates::best_score(&stage.candidates);
        let mut boosts = self.call_boosts(&stage.candidates)?;
        boosts.extend(self.message_boosts(query, &stage.candidates)?);
        let mut scored: FxHashSet<_> = stage
            .candidates
            .iter()
            .map(|candidate| candidate.file)
            .collect();
        for boost in &boosts {
            if scored.insert(boost.file) {
                let file = self.graph.file(boost.file)?;
                stage
                    .candidates
                    .extend(passages::score(self.store, file, &stage.terms)?);
            }
        }
        boosts::apply(&mut stage.candidates, &boosts, best);
        Ok(())
    }
}
