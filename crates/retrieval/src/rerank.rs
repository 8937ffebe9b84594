//! A closer look at the best passages, for what an index of single words cannot tell: their text, and their company.
//!
//! Each signal is a number of about unit size, and a weighted sum of them is the logarithm of a passage's odds.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_indexer::passages::terms_of;
use sliver_model::{FileId, Lines, Result, paths, words};

use crate::{
    Retriever,
    rank::{Candidate, Held, Terms, standing},
    task::Task,
    weights::closer as weights,
    wording::{self, Wording},
};

/// Passages that are fewer lines apart are neighbours.
const NEAR_LINES: u32 = 6;
/// What a passage with no neighbour among the candidates is taken to have beside it.
const NO_NEIGHBOUR: f32 = 0.2;
/// The best passages, whose folders are likelier than others.
const LEADERS: usize = 10;
/// The best files, whose dependencies are likelier than other files, and what a file has that none of them uses.
const LEADING_FILES: usize = 5;
const UNUSED: f32 = 0.05;
const MANY_USERS: u32 = 50;

impl Retriever<'_> {
    /// Scores `candidates` again, which come best first. The best gets 1.
    pub(crate) fn rerank(
        &self,
        task: &Task,
        terms: &Terms,
        candidates: &mut [Candidate],
    ) -> Result<()> {
        let mut odds = vec![0.0; candidates.len()];
        let signals = [
            self.company(candidates)?,
            self.text(task, candidates)?,
            self.names(task, terms, candidates)?,
        ];
        for (weight, values) in signals.into_iter().flatten() {
            odds.iter_mut()
                .zip(values)
                .for_each(|(odds, value)| *odds += weight * value);
        }
        let best = odds.iter().copied().fold(f32::MIN, f32::max);
        for (found, odds) in candidates.iter_mut().zip(odds) {
            found.score = ((odds - best) / weights::SOFTNESS).exp();
        }
        Ok(())
    }

    /// The first score of each passage, and of those around it.
    fn company(&self, candidates: &[Candidate]) -> Result<Vec<Signal>> {
        let files = candidates
            .iter()
            .map(|found| self.file(found.file))
            .collect::<Result<Vec<_>>>()?;
        let scores = scaled(candidates.iter().map(|found| found.score).collect());
        let each = |value: &dyn Fn(usize) -> f32| (0..candidates.len()).map(value).collect();
        let in_file = |at: usize| {
            (0..candidates.len())
                .filter(move |&other| candidates[other].file == candidates[at].file)
        };
        let is_near = |a: Lines, b: Lines| {
            a != b && a.first < b.last + NEAR_LINES && b.first < a.last + NEAR_LINES
        };
        let neighbour = |at: usize| {
            in_file(at).find(|&other| is_near(candidates[at].lines, candidates[other].lines))
        };
        let leader = |at: usize| {
            (0..at.min(LEADERS))
                .find(|&other| paths::parent(&files[other].path) == paths::parent(&files[at].path))
        };
        // A report names what its author called, and the fault often lies in what that uses.
        let mut used = FxHashMap::<FileId, f32>::default();
        let leaders: Vec<_> = (0..candidates.len())
            .filter(|&at| in_file(at).next() == Some(at))
            .take(LEADING_FILES)
            .collect();
        let pull = |at: usize| scores[at].powi(4);
        let all_pull: f32 = leaders.iter().map(|&at| pull(at)).sum();
        for at in leaders {
            for (file, _) in self.store.files_used_by(candidates[at].file)? {
                *used.entry(file).or_default() += pull(at) / all_pull;
            }
        }
        Ok(vec![
            (weights::FIRST_SCORE, each(&|at| scores[at].ln())),
            (
                weights::FILE_BEST,
                each(&|at| scores[in_file(at).next().unwrap_or(at)]),
            ),
            (
                weights::FOLDER_BEST,
                each(&|at| scores[leader(at).unwrap_or(at)]),
            ),
            (
                weights::PLACE_IN_FILE,
                each(&|at| log_count(in_file(at).take_while(|&other| other < at).count())),
            ),
            (
                weights::NEIGHBOUR,
                each(&|at| neighbour(at).map_or(NO_NEIGHBOUR, |other| scores[other])),
            ),
            (weights::STANDING, each(&|at| standing(files[at]).ln())),
            (
                weights::USED_BY_LEADERS,
                each(&|at| (used.get(&candidates[at].file).unwrap_or(&0.0) + UNUSED).ln()),
            ),
        ])
    }

    /// What each passage has in common with the task, and how much logic it holds.
    fn text(&self, task: &Task, candidates: &[Candidate]) -> Result<Vec<Signal>> {
        let sources = candidates
            .iter()
            .map(|found| self.source(found.file))
            .collect::<Result<Vec<_>>>()?;
        let wanted = wording::Wanted::new(task.text, &task.plain);
        let read: Vec<_> = candidates
            .iter()
            .zip(&sources)
            .map(|(found, source)| wanted.compare(source.slice(found.lines)))
            .collect();
        let each = |value: fn(&Wording) -> f32| read.iter().map(value).collect();
        let rarity = |holders: f32| (candidates.len() as f32 / holders + 0.5).ln();
        let phrases = weigh_shared(read.iter().map(|found| &found.phrases), rarity);
        let quotes = weigh_shared(read.iter().map(|found| &found.quoted_lines), f32::recip);
        Ok(vec![
            (
                weights::PHRASES,
                scaled(phrases.into_iter().map(f32::sqrt).collect()),
            ),
            (
                weights::CODE_NAMES,
                scaled(weigh_shared(
                    read.iter().map(|found| &found.code_names),
                    rarity,
                )),
            ),
            (
                weights::QUOTED_LINES,
                quotes.into_iter().map(|quotes| quotes.min(2.0)).collect(),
            ),
            (weights::BRANCHES, each(|found| log_count(found.branches))),
            (
                weights::CODE_LINES,
                each(|found| log_count(found.code_lines)),
            ),
            (weights::WORDS, each(|found| log_count(found.words + 10))),
        ])
    }

    /// What each passage is called, where it lies, and how widely it is used.
    fn names(&self, task: &Task, terms: &Terms, candidates: &[Candidate]) -> Result<Vec<Signal>> {
        let in_task: FxHashSet<_> = task.terms.iter().map(|&(term, _)| term).collect();
        let (mut named, mut users, mut classes) = (Vec::new(), Vec::new(), Vec::new());
        for found in candidates {
            let symbol = self.enclosing(found.file, found.lines)?;
            let name = if symbol.id.is_file() {
                Vec::new()
            } else {
                words::parts(&symbol.name)
            };
            let name: Vec<_> = name.into_iter().flat_map(terms_of).collect();
            named.push(
                name.iter().filter(|term| in_task.contains(term)).count() as f32
                    / name.len().max(1) as f32,
            );
            let uses = if symbol.kind.has_body() {
                self.store.use_count(symbol.id, MANY_USERS)?
            } else {
                0
            };
            users.push(log_count(uses as usize));
            classes.push(f32::from(symbol.kind.is_class_like()));
        }
        let total = |mask: fn(Held) -> u64| {
            let weight = |held: u64| {
                terms
                    .iter()
                    .enumerate()
                    .map(|(bit, term)| (held >> bit & 1) as f32 * term.1)
                    .sum()
            };
            scaled(
                candidates
                    .iter()
                    .map(|found| weight(mask(found.held)))
                    .collect(),
            )
        };
        Ok(vec![
            (weights::NAME_IN_TASK, named),
            (weights::USERS, users),
            (weights::CLASS, classes),
            (weights::PATH, total(|held| held.in_path)),
            (weights::TEXT, total(|held| held.in_text)),
            (
                weights::ANYWHERE,
                total(|held| held.in_text | held.in_path | held.in_owner),
            ),
        ])
    }
}

/// Sorts by score, except that the best passage of a file also speaks for the others there: many fair passages make a
/// file likelier than one good one does.
pub(crate) fn present(candidates: &mut [Candidate]) {
    let mut files = FxHashMap::<FileId, (Lines, f32)>::default();
    for found in candidates.iter() {
        files.entry(found.file).or_insert((found.lines, 0.0)).1 +=
            found.score.powf(weights::SOFTNESS);
    }
    let worth = |found: &Candidate| match files[&found.file] {
        (best, odds) if best == found.lines => {
            (found.score * odds.powf(weights::SOFTNESS.recip())).sqrt()
        }
        _ => found.score,
    };
    candidates.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
}

/// A weight, and a value for each candidate.
type Signal = (f32, Vec<f32>);

fn log_count(count: usize) -> f32 {
    (count as f32).ln_1p()
}

/// As shares of the largest.
fn scaled(values: Vec<f32>) -> Vec<f32> {
    let largest = values.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    values.into_iter().map(|value| value / largest).collect()
}

/// For each set, the sum of its members' worth, which depends on how many of the sets hold them.
fn weigh_shared<'s, T: Hash + Eq + 's>(
    sets: impl Iterator<Item = &'s FxHashSet<T>> + Clone,
    worth: impl Fn(f32) -> f32,
) -> Vec<f32> {
    let mut holders = FxHashMap::<&T, f32>::default();
    sets.clone()
        .flatten()
        .for_each(|member| *holders.entry(member).or_default() += 1.0);
    sets.map(|set| set.iter().map(|member| worth(holders[member])).sum())
        .collect()
}
