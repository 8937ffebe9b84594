//! Finds the tests that reach some code, by a search from it that takes the strongest ties first.
//!
//! A tie weakens with each step, and more so at a symbol that has many users, since a test of one
//! of those is hardly a test of the code.

use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;
use sliver_languages::has_modifier;
use sliver_model::{EdgeKind, Kind, Result, Role, Symbol, SymbolId};

use super::Hits;
use crate::{Graph, hierarchy::Towards};

/// What is left of a tie after a step to a user.
const USER_FACTOR: f32 = 0.5;
/// After a step to a route or within the tests' own code, neither of which does anything itself.
const RELAY_FACTOR: f32 = 0.9;
/// After a step from a member to its class.
const OWNER_FACTOR: f32 = 0.7;
const FAN_OUT_EXPONENT: f32 = 0.25;
/// The search ends at ties this weak, or this much weaker than that of the best test.
const MIN_SCORE: f32 = 0.0001;
const MIN_SHARE_OF_BEST: f32 = 0.08;
/// A class of tests with such a word in its name is there to be extended, and no runner takes it.
const ABSTRACT_MARKS: &[&str] = &["Base", "Mixin", "Abstract"];

struct Search<'g> {
    graph: &'g Graph<'g>,
    /// Each score as its bits, which for positive numbers have the same order.
    queue: BinaryHeap<(u32, SymbolId)>,
    seen: FxHashSet<SymbolId>,
    hits: Hits,
    best: f32,
    followed: usize,
}

impl Graph<'_> {
    /// Looks up the users of no more than `max_followed` symbols.
    pub(super) fn tests_by_use(
        &self,
        symbol: Option<&Symbol>,
        users: &[SymbolId],
        max_followed: usize,
    ) -> Result<Hits> {
        let mut search = Search {
            graph: self,
            queue: BinaryHeap::new(),
            seen: FxHashSet::default(),
            hits: Hits::default(),
            best: 0.0,
            followed: 0,
        };
        search.spread(users.to_vec(), 1.0)?;
        match symbol {
            Some(symbol) if symbol.role == Role::Test => search.push(symbol.id, 1.0),
            Some(symbol) => {
                search.seen.insert(symbol.id);
                search.go_to_owner(symbol, !users.is_empty(), 1.0);
            }
            None => {}
        }
        while let Some((bits, id)) = search.queue.pop() {
            let score = f32::from_bits(bits);
            if score < MIN_SCORE.max(search.best * MIN_SHARE_OF_BEST) {
                break;
            }
            let may_follow = search.followed < max_followed;
            if (may_follow || self.role(id)? == Role::Test) && search.seen.insert(id) {
                search.visit(&*self.shared_symbol(id)?, score)?;
            }
        }
        Ok(search.hits)
    }

    /// Whether a runner can select a symbol. A class that only inherits its tests is not marked as
    /// a group, but extends one or is named so. Unlike a helper of such a name, nothing uses it.
    pub(super) fn is_test_or_group(&self, symbol: &Symbol) -> Result<bool> {
        if symbol.is_test_case {
            return Ok(true);
        }
        if symbol.role != Role::Test || symbol.kind != Kind::Class {
            return Ok(false);
        }
        if !symbol.name.contains("Test") && !self.inherits_tests(symbol)? {
            return Ok(false);
        }
        if let Some(parent) = symbol.parent
            && self.symbol(parent)?.kind.is_callable()
        {
            return Ok(false);
        }
        Ok(self.users(symbol)?.sites.is_empty())
    }

    fn inherits_tests(&self, class: &Symbol) -> Result<bool> {
        for base in self.hierarchy(&[class.id], Towards::Base)? {
            if self.symbol(base)?.is_test_case {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a runner finds tests in a file. Where tests are no symbols, a file among them that
    /// others import is taken for a helper.
    pub(super) fn is_runnable(&self, file: &Symbol) -> Result<bool> {
        if file.role != Role::Test || file.language.is_prose() {
            return Ok(false);
        }
        if self
            .outline(file.id.file())?
            .iter()
            .any(|symbol| symbol.is_test_case)
        {
            return Ok(true);
        }
        let edges = self.edges_to(file.id)?;
        Ok(edges.iter().all(|edge| edge.kind != EdgeKind::Imports))
    }
}

impl Search<'_> {
    fn push(&mut self, id: SymbolId, score: f32) {
        if !self.seen.contains(&id) {
            self.queue.push((score.to_bits(), id));
        }
    }

    fn spread(&mut self, mut users: Vec<SymbolId>, score: f32) -> Result<()> {
        users.sort_unstable();
        users.dedup();
        let share = score / (users.len() as f32).powf(FAN_OUT_EXPONENT);
        for user in users {
            let is_relay = user.is_route() || self.graph.file(user.file())?.role >= Role::Test;
            self.push(
                user,
                share * if is_relay { RELAY_FACTOR } else { USER_FACTOR },
            );
        }
        Ok(())
    }

    fn hit(&mut self, test: Symbol, score: f32) {
        self.best = self.best.max(score);
        self.hits.add(test, score);
    }

    fn visit(&mut self, symbol: &Symbol, score: f32) -> Result<()> {
        if symbol.id.is_file() {
            if self.graph.is_runnable(symbol)? {
                self.hit(symbol.clone(), score);
                return Ok(());
            }
            // Importing a file of the product does not depend on what its top level happens to call.
            if symbol.role < Role::Test {
                return Ok(());
            }
        }
        if self.graph.is_test_or_group(symbol)? {
            return self.visit_test(symbol.clone(), score);
        }
        self.followed += 1;
        let mut users = self.graph.users(symbol)?.dependents(symbol);
        users.retain(|&user| user != symbol.id);
        self.go_to_owner(symbol, !users.is_empty(), score);
        self.spread(users, score)
    }

    /// What nothing calls is run by a framework, for its class or its file of tests: a hook, a
    /// set-up. A field is part of every instance.
    fn go_to_owner(&mut self, symbol: &Symbol, has_users: bool, score: f32) {
        if has_users && symbol.kind != Kind::Field {
            return;
        }
        match symbol.parent {
            Some(owner) => self.push(owner, score * OWNER_FACTOR),
            None if symbol.role == Role::Test => {
                self.push(SymbolId::of_file(symbol.id.file()), score)
            }
            None => {}
        }
    }

    /// The classes that inherit a test run it too.
    fn visit_test(&mut self, test: Symbol, score: f32) -> Result<()> {
        let class = match test.parent {
            Some(parent) if test.kind.is_callable() => self.graph.symbol(parent)?,
            _ => test.clone(),
        };
        let mut subclasses = Vec::new();
        if class.kind.is_class_like() {
            subclasses = self.graph.users(&class)?.derived;
        }
        let is_abstract = has_modifier(&class, "abstract")
            || ABSTRACT_MARKS.iter().any(|mark| class.name.contains(mark));
        if !is_abstract || subclasses.is_empty() {
            self.hit(test, score);
        }
        self.spread(subclasses, score)
    }
}
