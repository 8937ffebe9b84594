//! Ranks code by how likely a task is to need it.
//!
//! The file-level index picks the files worth a closer look. Their passages are then scored by BM25 over body, name,
//! owner and path, and raised by exact mentions, stack frames, quoted messages and calls from the best of them.
//! `rerank` then orders the leaders.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_indexer::passages::{Passages, Term, as_name, terms_of};
use sliver_model::{EdgeKind, Error, Family, FileId, Kind, Lines, Result, Symbol, paths, words};
use sliver_store::File;

use crate::{Retriever, rerank, task::Task, weights};

const FILES_SCORED: usize = 80;
/// Each has a bit in `Held`.
const TERMS_SCORED: usize = u64::BITS as usize;
const PASSAGES_RERANKED: usize = 120;
const FILES_RERANKED: usize = 16;
const PASSAGES_KEPT: usize = 60;
/// The best passage of this many files is kept, whatever its rank.
const FILES_KEPT: usize = 8;
/// The best passages, whose callees are raised and whose files are searched for messages.
const SEEDS: usize = 5;
/// With this many callers or more, calling a seed says little.
const FEW_CALLERS: u32 = 6;
const MAX_NAMESAKES: usize = 12;

pub struct Ranked {
    /// The function that the lines are, or else what they lie in.
    pub symbol: Symbol,
    pub lines: Lines,
    /// The highest is 1.
    pub score: f32,
}

/// Each with its weight.
pub(crate) type Terms = Vec<(Term, f32)>;

pub(crate) struct Candidate {
    pub file: FileId,
    pub lines: Lines,
    pub score: f32,
    pub held: Held,
    is_function: bool,
}

/// Which of the `Terms` a passage has, a bit for each.
#[derive(Clone, Copy, Default)]
pub(crate) struct Held {
    pub in_text: u64,
    pub in_owner: u64,
    pub in_path: u64,
}

/// Lines that something other than their words speaks for, and how strongly, as a share of the best lexical score.
struct Clue {
    file: FileId,
    lines: Lines,
    strength: f32,
}

impl Clue {
    fn touches(&self, lines: Lines) -> bool {
        self.lines.first <= lines.last && lines.first <= self.lines.last
    }
}

const WHOLE_FILE: Lines = Lines {
    first: 1,
    last: u32::MAX,
};

/// Less than 1 for a file that a task is seldom about.
pub(crate) fn standing(file: &File) -> f32 {
    let role = if paths::role(&file.path) == paths::Role::Source {
        1.0
    } else {
        weights::ASIDE
    };
    let kind = if file.language.family() == Family::Prose || file.path.ends_with(".d.ts") {
        weights::PROSE
    } else {
        1.0
    };
    role * kind
}

fn file_weight(file: &File) -> f32 {
    standing(file) * (1.0 + weights::PRIOR * file.rank.ln_1p())
}

impl Retriever<'_> {
    /// The files under `folder` that hold the words of `text`, best first, each with its passages that do.
    pub fn rank_files(&self, text: &str, folder: &str) -> Result<Vec<(FileId, Vec<Lines>)>> {
        let mut files: Vec<(FileId, Vec<Lines>)> = Vec::new();
        let (candidates, _) = self.score(&Task::read(text), &[], folder)?;
        for found in candidates
            .iter()
            .take_while(|found| found.score > candidates[0].score * 0.4)
        {
            match files.iter_mut().find(|(file, _)| *file == found.file) {
                Some((_, passages)) => passages.push(found.lines),
                None => files.push((found.file, vec![found.lines])),
            }
        }
        Ok(files)
    }

    pub fn rank(&self, text: &str, targets: &[(Symbol, Lines)]) -> Result<Vec<Ranked>> {
        let task = Task::read(text);
        let mut clues = Vec::new();
        for (symbol, lines) in targets {
            clues.push(Clue {
                file: symbol.id.file(),
                lines: *lines,
                strength: if symbol.kind.has_body() {
                    weights::TARGET
                } else {
                    weights::INSIDE_TARGET
                },
            });
            let users = self.users(symbol)?.sites.into_iter().take(MAX_NAMESAKES);
            clues.extend(users.map(|site| Clue {
                file: site.file,
                lines: Lines::new(site.line, site.line),
                strength: weights::NEAR_TARGET,
            }));
            self.callee_clues(symbol, weights::NEAR_TARGET, &mut clues)?;
        }
        let (mut candidates, terms) = self.score(&task, &clues, "")?;
        let best = candidates.first().map_or(1.0, |best| best.score);
        let given = std::mem::take(&mut clues);
        for seed in candidates.iter().take(SEEDS) {
            let symbol = self.enclosing(seed.file, seed.lines)?;
            if symbol.kind.has_body() {
                self.callee_clues(&symbol, weights::CALLEE * seed.score / best, &mut clues)?;
                if self.store.use_count(symbol.id, FEW_CALLERS)? < FEW_CALLERS {
                    clues.extend(self.store.edges_to(symbol.id)?.iter().map(|edge| Clue {
                        file: edge.file,
                        lines: Lines::new(edge.line, edge.line),
                        strength: weights::CALLER,
                    }));
                }
            }
        }
        self.message_clues(&task, &candidates, &mut clues)?;
        let mut scored: FxHashSet<_> = candidates.iter().map(|found| found.file).collect();
        for clue in clues.iter().filter(|clue| scored.insert(clue.file)) {
            self.score_passages(self.file(clue.file)?, &terms, &mut candidates)?;
        }
        raise(&mut candidates, &clues, best);
        // Imports and closing braces score through their file, and tell nothing.
        let is_telling = |found: &Candidate| {
            found.is_function
                || found.held.in_text != 0
                || given
                    .iter()
                    .any(|clue| clue.file == found.file && clue.touches(found.lines))
        };
        candidates.retain(|found| found.score > 0.0 && is_telling(found));
        let mut candidates = best_of(candidates, PASSAGES_RERANKED, FILES_RERANKED);
        self.rerank(&task, &terms, &mut candidates)?;
        // What the caller has named outweighs whatever the closer look found.
        raise(&mut candidates, &given, 1.0);
        let best = candidates.first().map_or(1.0, |best| best.score);
        rerank::present(&mut candidates);
        best_of(candidates, PASSAGES_KEPT, FILES_KEPT)
            .into_iter()
            .map(|found| {
                Ok(Ranked {
                    symbol: self.enclosing(found.file, found.lines)?,
                    lines: found.lines,
                    score: found.score / best,
                })
            })
            .collect()
    }

    /// Every passage of the likeliest files that has any score, best first, and the terms that they were scored by.
    fn score(&self, task: &Task, given: &[Clue], folder: &str) -> Result<(Vec<Candidate>, Terms)> {
        let (terms, mut files) = self.likely_files(task, folder)?;
        let mentions = self.mention_clues(task)?;
        for clue in given.iter().chain(&mentions).take(FILES_SCORED) {
            let is_wanted = !files.contains(&clue.file)
                && paths::below(&self.file(clue.file)?.path, folder).is_some();
            files.extend(is_wanted.then_some(clue.file));
        }
        let mut candidates = Vec::new();
        for id in files {
            self.score_passages(self.file(id)?, &terms, &mut candidates)?;
        }
        let best = candidates
            .iter()
            .map(|found| found.score)
            .fold(f32::MIN_POSITIVE, f32::max);
        raise(&mut candidates, &mentions, best);

        raise(&mut candidates, given, best);
        candidates.retain(|found| found.score > 0.0);
        Ok((candidates, terms))
    }

    /// The task's most telling terms, weighted by their rarity, and the files that hold most of them.
    fn likely_files(&self, task: &Task, folder: &str) -> Result<(Terms, Vec<FileId>)> {
        let catalog = self.catalog();
        let total = catalog
            .iter()
            .filter(|file| file.status == sliver_model::IndexStatus::Full)
            .count() as f32;
        let mut terms = Vec::new();
        for &(term, weight) in &task.terms {
            let files = self.store.files_with_term(term)?;
            let rarity =
                (1.0 + (total - files.len() as f32 + 0.5) / (files.len() as f32 + 0.5)).ln();
            terms.extend((!files.is_empty()).then_some((term, weight * rarity, files)));
        }
        terms.sort_by(|a, b| b.1.total_cmp(&a.1));
        terms.truncate(TERMS_SCORED);
        let mut scores = vec![0.0_f32; catalog.id_limit()];
        for (term, weight, files) in &terms {
            let named = self.store.files_with_term(as_name(*term))?;
            files.iter().chain(&named).for_each(|&id| {
                scores
                    .get_mut(id.index())
                    .into_iter()
                    .for_each(|score| *score += weight)
            });
        }
        let matching = catalog.iter().filter(|file| {
            scores[file.id.index()] > 0.0 && paths::below(&file.path, folder).is_some()
        });
        // A large file holds many words by chance.
        let mut files: Vec<_> = matching
            .map(|file| {
                (
                    scores[file.id.index()]
                        / (1.0 + weights::COARSE * (file.bytes as f32 / 20_000.0).ln_1p()),
                    file,
                )
            })
            .collect();
        let order = |a: &(f32, &File), b: &(f32, &File)| {
            b.0.total_cmp(&a.0).then_with(|| a.1.path.cmp(&b.1.path))
        };
        if files.len() > 20 * FILES_SCORED {
            files.select_nth_unstable_by(20 * FILES_SCORED, order);
            files.truncate(20 * FILES_SCORED);
        }
        files
            .iter_mut()
            .for_each(|(score, file)| *score *= file_weight(file));
        files.sort_by(order);
        Ok((
            terms
                .into_iter()
                .map(|(term, weight, _)| (term, weight))
                .collect(),
            files
                .into_iter()
                .take(FILES_SCORED)
                .map(|(_, file)| file.id)
                .collect(),
        ))
    }

    fn score_passages(
        &self,
        file: &File,
        terms: &[(Term, f32)],
        out: &mut Vec<Candidate>,
    ) -> Result<()> {
        let Some(blob) = self.store.passages(file.id)? else {
            return Ok(());
        };
        let index = Passages::read(&blob).ok_or_else(|| Error::Corrupt {
            path: Default::default(),
            detail: format!("the passages of {}", file.path),
        })?;
        let passages: Vec<_> = index.iter().collect();
        let file_length: u32 = passages.iter().map(|passage| passage.length).sum();
        let bm25 = |count: f32, length: u32, average: f32| {
            count
                / (count + weights::K1 * (1.0 - weights::B + weights::B * length as f32 / average))
        };
        let in_path: Vec<_> = words::identifiers(&file.path).flat_map(terms_of).collect();
        let (mut scores, mut shared) = (vec![0.0_f32; passages.len()], 0.0);
        let (mut held, mut path_holds) = (vec![Held::default(); passages.len()], 0);
        for (bit, &(term, weight)) in terms.iter().enumerate() {
            let mut in_file = 0.0;
            path_holds |= u64::from(in_path.contains(&term)) << bit;
            for posting in index
                .postings(term)
                .filter(|posting| usize::from(posting.passage) < passages.len())
            {
                let (at, count) = (usize::from(posting.passage), f32::from(posting.count));
                let fields = f32::from(posting.in_name) * weights::NAME
                    + f32::from(posting.in_owner) * weights::OWNER;
                scores[at] +=
                    weight * (bm25(count, passages[at].length, weights::AVERAGE) + fields);
                in_file += count;
                held[at].in_text |= u64::from(posting.count > 0) << bit;
                held[at].in_owner |= u64::from(posting.in_owner) << bit;
            }
            shared += weight
                * (weights::FILE * bm25(in_file, file_length, 15.0 * weights::AVERAGE)
                    + if in_path.contains(&term) {
                        weights::PATH
                    } else {
                        0.0
                    });
        }
        shared += weights::FILE_BEST * scores.iter().copied().fold(0.0, f32::max);
        let file_weight = file_weight(file);
        let scored = passages.iter().zip(scores).map(|(passage, score)| {
            (
                passage,
                (score + shared)
                    * (passage.length as f32 + 10.0).powf(weights::SIZE)
                    * if passage.is_function {
                        1.0
                    } else {
                        weights::BETWEEN
                    },
            )
        });
        out.extend(scored.zip(held).map(|((passage, score), held)| Candidate {
            file: file.id,
            lines: passage.lines,
            score: score * file_weight,
            held: Held {
                in_path: path_holds,
                ..held
            },
            is_function: passage.is_function,
        }));
        Ok(())
    }

    fn mention_clues(&self, task: &Task) -> Result<Vec<Clue>> {
        let mut clues = Vec::new();
        for &(written, in_title) in &task.names {
            let tails = [0]
                .into_iter()
                .chain(written.match_indices('.').map(|(at, _)| at + 1))
                .map(|at| &written[at..]);
            let name = written.rsplit('.').next().unwrap_or(written);
            let mut named = self.store.symbols_named(name, 400)?;
            named.retain(|symbol| {
                symbol.name == name
                    && !matches!(symbol.kind, Kind::Heading | Kind::Field)
                    && !sliver_graph::is_test(symbol)
            });
            if let Some(tail) = tails
                .into_iter()
                .find(|tail| named.iter().any(|symbol| symbol.title().ends_with(tail)))
            {
                named.retain(|symbol| symbol.title().ends_with(tail));
            }
            let strength = weights::MENTION
                * if in_title {
                    weights::TITLE_MENTION
                } else {
                    1.0
                }
                / (named.len() as f32).sqrt();
            for symbol in named.iter().take(if named.len() <= MAX_NAMESAKES {
                usize::MAX
            } else {
                0
            }) {
                clues.push(Clue {
                    file: symbol.id.file(),
                    lines: symbol.lines,
                    strength: strength
                        * if symbol.kind.is_class_like() {
                            weights::OWNER_MENTION
                        } else {
                            1.0
                        },
                });
                // What a class does is often written in its base.
                if symbol.kind.is_class_like() {
                    let inherited = |base: Symbol| Clue {
                        file: base.id.file(),
                        lines: base.lines,
                        strength: strength * weights::OWNER_MENTION * weights::BASE,
                    };
                    clues.extend(self.supertypes(symbol)?.into_iter().map(inherited));
                }
            }
        }
        let mut by_stem = FxHashMap::<&str, Vec<&File>>::default();
        task.paths
            .iter()
            .chain(task.frames.iter().map(|(path, _)| path))
            .flat_map(|path| path.rsplit('/').take(3))
            .for_each(|stem| _ = by_stem.entry(stem).or_default());
        for file in self
            .catalog()
            .iter()
            .take(if by_stem.is_empty() { 0 } else { usize::MAX })
            .filter(|file| file.language.family() != Family::Prose)
        {
            by_stem
                .entry(paths::stem(&file.path))
                .and_modify(|files| files.push(file));
        }
        for path in &task.paths {
            let files = files_ending(&by_stem, path);
            clues.extend(files.iter().map(|file| Clue {
                file: file.id,
                lines: WHOLE_FILE,
                strength: weights::PATH_MENTION / files.len() as f32,
            }));
        }
        for (depth, (path, function)) in task.frames.iter().enumerate() {
            for file in files_ending(&by_stem, path) {
                let outline = self.outline(file.id)?;
                let named = outline.iter().filter(|symbol| symbol.name == *function);
                clues.extend(named.map(|symbol| Clue {
                    file: file.id,
                    lines: symbol.lines,
                    strength: weights::FRAME / (1.0 + depth as f32).sqrt(),
                }));
            }
        }
        Ok(clues)
    }

    fn callee_clues(&self, caller: &Symbol, strength: f32, clues: &mut Vec<Clue>) -> Result<()> {
        let mut callees: Vec<_> = self
            .uses(caller)?
            .into_iter()
            .filter(|edge| edge.kind == EdgeKind::Calls)
            .map(|edge| edge.to)
            .collect();
        callees.sort();
        callees.dedup();
        for callee in callees.into_iter().take(30) {
            let callee = self.symbol(callee)?;
            let strength = strength
                * if callee.kind.has_body() {
                    1.0
                } else {
                    weights::CALLEE_CLASS
                };
            clues.push(Clue {
                file: callee.id.file(),
                lines: callee.lines,
                strength,
            });
        }
        Ok(())
    }

    fn message_clues(
        &self,
        task: &Task,
        candidates: &[Candidate],
        clues: &mut Vec<Clue>,
    ) -> Result<()> {
        for found in candidates.iter().take(if task.messages.is_empty() {
            0
        } else {
            2 * PASSAGES_KEPT
        }) {
            let source = self.source(found.file)?;
            let text = source.slice(found.lines);
            let is_made_here = |message: &crate::text::Message| {
                message.pairs.is_match(text)
                    && text.lines().any(|line| {
                        line.contains(['"', '\'', '`']) && message.likeness(line).is_some()
                    })
            };
            clues.extend(task.messages.iter().any(is_made_here).then_some(Clue {
                file: found.file,
                lines: found.lines,
                strength: weights::MESSAGE,
            }));
        }
        Ok(())
    }
}

/// The files whose paths agree with the longest end of `path`. A dotted name may go on past its module.
fn files_ending<'f>(by_stem: &FxHashMap<&str, Vec<&'f File>>, path: &str) -> Vec<&'f File> {
    let mut parts: Vec<_> = path.split('/').collect();
    for dropped in 0..3 {
        let agreement = |file: &File| {
            paths::parent(&file.path)
                .rsplit('/')
                .zip(parts.iter().rev().skip(1))
                .take_while(|(a, b)| a == *b)
                .count()
        };
        let named = parts
            .last()
            .and_then(|stem| by_stem.get(stem))
            .map_or(&[][..], Vec::as_slice);
        let best = named
            .iter()
            .map(|file| agreement(file))
            .max()
            .filter(|&best| best > 0 || dropped == 0 && parts.len() == 1);
        if best.is_some() {
            return named
                .iter()
                .copied()
                .filter(|file| Some(agreement(file)) == best)
                .take(MAX_NAMESAKES)
                .collect();
        }
        parts.pop();
    }
    Vec::new()
}

/// The first `passages`, and the first passage of each of the first `files`.
fn best_of(candidates: Vec<Candidate>, passages: usize, files: usize) -> Vec<Candidate> {
    let mut seen = FxHashSet::default();
    let kept = candidates.into_iter().enumerate();
    let kept = kept
        .filter(|(rank, found)| seen.insert(found.file) && seen.len() <= files || *rank < passages);
    kept.map(|(_, found)| found).collect()
}

/// Adds each clue to the passages that it overlaps, and sorts them.
fn raise(candidates: &mut [Candidate], clues: &[Clue], unit: f32) {
    let mut by_file = FxHashMap::<FileId, Vec<&Clue>>::default();
    clues
        .iter()
        .for_each(|clue| by_file.entry(clue.file).or_default().push(clue));
    for found in candidates.iter_mut() {
        let overlapping = by_file
            .get(&found.file)
            .into_iter()
            .flatten()
            .filter(|clue| clue.touches(found.lines));
        found.score += unit * overlapping.map(|clue| clue.strength).sum::<f32>();
    }
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
}
