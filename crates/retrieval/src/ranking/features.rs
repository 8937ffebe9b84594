//! Measures what an index of single words cannot tell of the best passages: their full text, and
//! their neighbours' scores. Each feature is a number of about unit size. No weight is known here.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{FileId, Lines, Result, Symbol, paths, words};
use sliver_store::{Term, terms_of};

use super::{
    candidates::Candidate,
    files::role_prior,
    query::Query,
    terms::WeightedTerm,
    wording::{Overlap, Wording},
};
use crate::Retriever;

/// Passages that are fewer lines apart are neighbours.
const NEAR_LINES: u32 = 6;
/// The score that a passage with no neighbour among the candidates is taken to have beside it.
const NO_NEIGHBOUR: f32 = 0.2;
/// The folders of this many of the best passages are likelier than others.
const LEADING_PASSAGES: usize = 10;
/// What this many of the best files use is likelier than other files.
const LEADING_FILES: usize = 5;
/// Those files vote with this power of their scores, so that the very best decide.
const VOTE_EXPONENT: i32 = 4;
/// The votes that every file starts with, which keeps their logarithm finite.
const BASE_VOTES: f32 = 0.05;
/// Uses are counted no further.
const MANY_USES: u32 = 50;
/// A task that quotes a whole function says no more of it than two lines would.
const MAX_QUOTED_LINES: f32 = 2.0;
/// Added to a count of words, so that tiny passages differ little.
const WORD_COUNT_OFFSET: usize = 10;
/// Added to a ratio of passages, so that what all of them hold is still worth a little.
const RARITY_OFFSET: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// The logarithm of the passage's score from the first stage, as a share of the best.
    FirstScore,
    /// The best first score in its file.
    BestInFile,
    /// The best first score in its folder, among the leading passages and itself.
    BestInFolder,
    /// The logarithm of its rank within its file.
    RankInFile,
    /// The best first score next to it.
    BestNeighbour,
    /// The logarithm of its file's [`role_prior`].
    RolePrior,
    /// The logarithm of the votes of the leading files that use its file.
    UsedByLeaders,
    /// The pairs of words that it shares with the task, by their rarity.
    SharedPhrases,
    /// The names that the task writes as code and that its code has, by their rarity.
    SharedCodeNames,
    /// Its lines that the task quotes.
    QuotedLines,
    /// The logarithm of its number of conditions and loops.
    Branches,
    /// The logarithm of its number of lines that are not comments.
    CodeLines,
    /// The logarithm of its number of words.
    Words,
    /// The share of the words of its symbol's name that the task has.
    NameInTask,
    /// The logarithm of its function's number of uses.
    Uses,
    /// It is 1 for the part of a class that is outside its methods.
    IsClassBody,
    /// The weight of the task's terms that its path has.
    TermsInPath,
    /// The weight of those that its text has.
    TermsInText,
    /// The weight of those that its text, its path or the name of its owner has.
    TermsAnywhere,
}

/// One feature's value for each candidate.
pub struct Column {
    pub feature: Feature,
    pub values: Vec<f32>,
}

/// Every feature of `candidates`, which come best first and were scored by `terms`.
pub fn measure(
    retriever: &Retriever,
    query: &Query,
    terms: &[WeightedTerm],
    candidates: &[Candidate],
) -> Result<Vec<Column>> {
    let scores = shares_of_largest(candidates.iter().map(|candidate| candidate.score));
    let mut table = Table::default();
    table.add_scores_nearby(retriever, candidates, &scores)?;
    table.add_file_features(retriever, candidates, &scores)?;
    table.add_wording(retriever, query, candidates)?;
    table.add_symbol_features(retriever, query, candidates)?;
    table.add_term_coverage(terms, candidates);
    Ok(table.columns)
}

#[derive(Default)]
struct Table {
    columns: Vec<Column>,
}

impl Table {
    /// Gives the next candidate's value of a feature.
    fn push(&mut self, feature: Feature, value: f32) {
        match self
            .columns
            .iter_mut()
            .find(|column| column.feature == feature)
        {
            Some(column) => column.values.push(value),
            None => self.add(feature, vec![value]),
        }
    }

    /// Gives every candidate's value of a feature.
    fn add(&mut self, feature: Feature, values: Vec<f32>) {
        self.columns.push(Column { feature, values });
    }

    fn add_scores_nearby(
        &mut self,
        retriever: &Retriever,
        candidates: &[Candidate],
        scores: &[f32],
    ) -> Result<()> {
        let mut folders = Vec::new();
        for (rank, candidate) in candidates.iter().enumerate() {
            let folder = paths::parent(&retriever.graph.file(candidate.file)?.path);
            let folder_leader = folders
                .iter()
                .take(LEADING_PASSAGES)
                .position(|&other| other == folder);
            folders.push(folder);
            let in_file: Vec<_> = (0..candidates.len())
                .filter(|&other| candidates[other].file == candidate.file)
                .collect();
            let rank_in_file = in_file.partition_point(|&other| other < rank);
            let neighbour = in_file
                .iter()
                .find(|&&other| are_neighbours(candidate.lines, candidates[other].lines));

            self.push(Feature::FirstScore, scores[rank].ln());
            self.push(Feature::BestInFile, scores[in_file[0]]);
            self.push(Feature::BestInFolder, scores[folder_leader.unwrap_or(rank)]);
            self.push(Feature::RankInFile, log_count(rank_in_file));
            self.push(
                Feature::BestNeighbour,
                neighbour.map_or(NO_NEIGHBOUR, |&other| scores[other]),
            );
        }
        Ok(())
    }

    fn add_file_features(
        &mut self,
        retriever: &Retriever,
        candidates: &[Candidate],
        scores: &[f32],
    ) -> Result<()> {
        let votes = votes_of_leaders(retriever, candidates, scores)?;
        for candidate in candidates {
            let file = retriever.graph.file(candidate.file)?;
            let votes = votes.get(&file.id).unwrap_or(&0.0) + BASE_VOTES;
            self.push(Feature::RolePrior, role_prior(file).ln());
            self.push(Feature::UsedByLeaders, votes.ln());
        }
        Ok(())
    }

    fn add_wording(
        &mut self,
        retriever: &Retriever,
        query: &Query,
        candidates: &[Candidate],
    ) -> Result<()> {
        let wording = Wording::new(query.text, &query.plain);
        let mut overlaps: Vec<Overlap> = Vec::new();
        for candidate in candidates {
            let source = retriever.graph.source(candidate.file)?;
            overlaps.push(wording.compare(source.slice(candidate.lines)));
        }
        let rarity = |holders: f32| (candidates.len() as f32 / holders + RARITY_OFFSET).ln();
        let phrases = weigh_members(overlaps.iter().map(|overlap| &overlap.phrases), rarity);
        let names = weigh_members(overlaps.iter().map(|overlap| &overlap.code_names), rarity);
        let quotes = weigh_members(
            overlaps.iter().map(|overlap| &overlap.quoted_lines),
            f32::recip,
        );

        self.add(
            Feature::SharedPhrases,
            shares_of_largest(phrases.into_iter().map(f32::sqrt)),
        );
        self.add(Feature::SharedCodeNames, shares_of_largest(names));
        for (overlap, quotes) in overlaps.iter().zip(quotes) {
            self.push(Feature::QuotedLines, quotes.min(MAX_QUOTED_LINES));
            self.push(Feature::Branches, log_count(overlap.branches));
            self.push(Feature::CodeLines, log_count(overlap.code_lines));
            self.push(Feature::Words, log_count(overlap.words + WORD_COUNT_OFFSET));
        }
        Ok(())
    }

    fn add_symbol_features(
        &mut self,
        retriever: &Retriever,
        query: &Query,
        candidates: &[Candidate],
    ) -> Result<()> {
        let task_terms: FxHashSet<_> = query.terms.iter().map(|weighted| weighted.term).collect();
        for candidate in candidates {
            let symbol = retriever.graph.enclosing(candidate.file, candidate.lines)?;
            let mut uses = 0;
            if symbol.kind.has_body() {
                uses = retriever.store.use_count(symbol.id, MANY_USES)?;
            }
            self.push(Feature::NameInTask, share_of_name(&symbol, &task_terms));
            self.push(Feature::Uses, log_count(uses as usize));
            self.push(Feature::IsClassBody, f32::from(symbol.kind.is_class_like()));
        }
        Ok(())
    }

    fn add_term_coverage(&mut self, terms: &[WeightedTerm], candidates: &[Candidate]) {
        let mut in_path = Vec::new();
        let mut in_text = Vec::new();
        let mut anywhere = Vec::new();
        for candidate in candidates {
            let matched = candidate.terms;
            let all = matched
                .in_text
                .union(matched.in_path)
                .union(matched.in_owner);
            in_path.push(matched.in_path.weight(terms));
            in_text.push(matched.in_text.weight(terms));
            anywhere.push(all.weight(terms));
        }
        self.add(Feature::TermsInPath, shares_of_largest(in_path));
        self.add(Feature::TermsInText, shares_of_largest(in_text));
        self.add(Feature::TermsAnywhere, shares_of_largest(anywhere));
    }
}

/// A report names what its author called, and the fault often lies in what that uses. So each
/// leading file votes for the files that it uses. A file that all of them use gets 1.
fn votes_of_leaders(
    retriever: &Retriever,
    candidates: &[Candidate],
    scores: &[f32],
) -> Result<FxHashMap<FileId, f32>> {
    let mut leaders = Vec::new();
    let mut strengths = Vec::new();
    for (candidate, score) in candidates.iter().zip(scores) {
        if leaders.len() < LEADING_FILES && !leaders.contains(&candidate.file) {
            leaders.push(candidate.file);
            strengths.push(score.powi(VOTE_EXPONENT));
        }
    }
    let total: f32 = strengths.iter().sum();
    let mut votes = FxHashMap::default();
    for (leader, strength) in leaders.into_iter().zip(strengths) {
        for link in retriever.store.links_from(leader)? {
            *votes.entry(link.to).or_default() += strength / total;
        }
    }
    Ok(votes)
}

fn are_neighbours(a: Lines, b: Lines) -> bool {
    a != b && a.first < b.last + NEAR_LINES && b.first < a.last + NEAR_LINES
}

fn share_of_name(symbol: &Symbol, task_terms: &FxHashSet<Term>) -> f32 {
    if symbol.id.is_file() {
        return 0.0;
    }
    let name: Vec<_> = words::each_part(&symbol.name).flat_map(terms_of).collect();
    let shared = name.iter().filter(|term| task_terms.contains(term)).count();
    shared as f32 / name.len().max(1) as f32
}

fn log_count(count: usize) -> f32 {
    (count as f32).ln_1p()
}

fn shares_of_largest(values: impl IntoIterator<Item = f32>) -> Vec<f32> {
    let values: Vec<_> = values.into_iter().collect();
    let largest = values.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    values.into_iter().map(|value| value / largest).collect()
}

/// For each set, the sum of its members' worth, which depends on how many of the sets hold them.
fn weigh_members<'s, T: Hash + Eq + 's>(
    sets: impl Iterator<Item = &'s FxHashSet<T>> + Clone,
    worth: impl Fn(f32) -> f32,
) -> Vec<f32> {
    let mut holders = FxHashMap::<&T, f32>::default();
    for member in sets.clone().flatten() {
        *holders.entry(member).or_default() += 1.0;
    }
    sets.map(|set| set.iter().map(|member| worth(holders[member])).sum())
        .collect()
}
