//! Raises passages for reasons other than their words: the caller's targets, calls to and from the
//! best passages, and quoted messages.

use rustc_hash::FxHashMap;
use sliver_model::{EdgeKind, FileId, Lines, Result, Symbol};

use super::{
    TaskTarget,
    candidates::{Candidate, best_score},
    query::Query,
    weights,
};
use crate::Retriever;

/// The callers and callees of this many of the best passages are raised.
const SEEDS: usize = 5;
/// With this many uses or more, calling a seed says little.
const MANY_USES: u32 = 6;
const MAX_CALLEES: usize = 30;
const MAX_TARGET_USES: usize = 12;
/// This many of the best passages are read for the template of a message.
const SEARCHED_FOR_MESSAGES: usize = 120;

/// Lines that something speaks for.
pub struct Boost {
    pub file: FileId,
    pub lines: Lines,
    /// As a share of the best score.
    pub strength: f32,
    pub reason: Reason,
}

#[derive(Clone, Copy)]
pub enum Reason {
    /// The caller gave it as a target, or it uses one or is called by one.
    Target,
    Name,
    Path,
    Frame,
    Message,
    Callee,
    Caller,
}

impl Reason {
    pub const COUNT: usize = Self::Caller as usize + 1;
}

impl Boost {
    pub fn of_symbol(symbol: &Symbol, strength: f32, reason: Reason) -> Self {
        Self {
            file: symbol.id.file(),
            lines: symbol.lines,
            strength,
            reason,
        }
    }

    pub fn of_line(file: FileId, line: u32, strength: f32, reason: Reason) -> Self {
        Self {
            file,
            lines: Lines::new(line, line),
            strength,
            reason,
        }
    }

    fn touches(&self, candidate: &Candidate) -> bool {
        self.file == candidate.file
            && self.lines.first <= candidate.lines.last
            && candidate.lines.first <= self.lines.last
    }
}

/// Adds each boost's share of `best` to the passages that it touches, and sorts them best first.
pub fn apply(candidates: &mut [Candidate], boosts: &[Boost], best: f32) {
    let mut by_file = FxHashMap::<FileId, Vec<&Boost>>::default();
    for boost in boosts {
        by_file.entry(boost.file).or_default().push(boost);
    }
    for candidate in candidates.iter_mut() {
        let Some(in_file) = by_file.get(&candidate.file) else {
            continue;
        };
        for boost in in_file {
            if boost.touches(candidate) {
                candidate.score += best * boost.strength;
                candidate.boosts[boost.reason as usize] += boost.strength;
            }
        }
    }
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
}

impl Retriever<'_> {
    /// The targets themselves, their uses and their callees.
    pub(super) fn target_boosts(&self, targets: &[TaskTarget]) -> Result<Vec<Boost>> {
        let mut boosts = Vec::new();
        for TaskTarget { symbol, lines } in targets {
            let strength = if symbol.kind.has_body() {
                weights::TARGET
            } else {
                weights::INSIDE_TARGET
            };
            boosts.push(Boost {
                file: symbol.id.file(),
                lines: *lines,
                strength,
                reason: Reason::Target,
            });
            for site in self.graph.users(symbol)?.sites.iter().take(MAX_TARGET_USES) {
                boosts.push(Boost::of_line(
                    site.file,
                    site.line,
                    weights::NEAR_TARGET,
                    Reason::Target,
                ));
            }
            boosts.extend(self.callee_boosts(symbol, weights::NEAR_TARGET, Reason::Target)?);
        }
        Ok(boosts)
    }

    /// The callees and callers of the first few `candidates`, which come best first.
    pub(super) fn call_boosts(&self, candidates: &[Candidate]) -> Result<Vec<Boost>> {
        let best = best_score(candidates);
        let mut boosts = Vec::new();
        for seed in candidates.iter().take(SEEDS) {
            let function = self.graph.enclosing(seed.file, seed.lines)?;
            if !function.kind.has_body() {
                continue;
            }
            let strength = weights::CALLEE * seed.score / best;
            boosts.extend(self.callee_boosts(&function, strength, Reason::Callee)?);
            if self.store.use_count(function.id, MANY_USES)? >= MANY_USES {
                continue;
            }
            for edge in self.store.edges_to(function.id)? {
                if edge.kind != EdgeKind::ImportsName {
                    boosts.push(Boost::of_line(
                        edge.file,
                        edge.line,
                        weights::CALLER,
                        Reason::Caller,
                    ));
                }
            }
        }
        Ok(boosts)
    }

    fn callee_boosts(&self, caller: &Symbol, strength: f32, reason: Reason) -> Result<Vec<Boost>> {
        let edges = self.graph.uses(caller)?;
        let calls = edges.iter().filter(|edge| edge.kind == EdgeKind::Calls);
        let mut callees: Vec<_> = calls.map(|edge| edge.to).collect();
        callees.sort();
        callees.dedup();
        let mut boosts = Vec::new();
        for id in callees.into_iter().take(MAX_CALLEES) {
            let callee = self.graph.symbol(id)?;
            let mut boost = Boost::of_symbol(&callee, strength, reason);
            if !callee.kind.has_body() {
                boost.strength *= weights::CONSTRUCTED_CLASS;
            }
            boosts.push(boost);
        }
        Ok(boosts)
    }

    /// Those of the best `candidates` that hold the template of a message in the query.
    pub(super) fn message_boosts(
        &self,
        query: &Query,
        candidates: &[Candidate],
    ) -> Result<Vec<Boost>> {
        let mut boosts = Vec::new();
        if query.messages.is_empty() {
            return Ok(boosts);
        }
        for candidate in candidates.iter().take(SEARCHED_FOR_MESSAGES) {
            let source = self.graph.source(candidate.file)?;
            let code = source.slice(candidate.lines);
            if query
                .messages
                .iter()
                .any(|message| message.is_made_in(code))
            {
                boosts.push(Boost {
                    file: candidate.file,
                    lines: candidate.lines,
                    strength: weights::MESSAGE,
                    reason: Reason::Message,
                });
            }
        }
        Ok(boosts)
    }
}
