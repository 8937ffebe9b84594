//! What each variable of a function holds at the place being read.
//!
//! A branch is read, its assignments are taken back, and those of all branches are then merged.

use rustc_hash::FxHashMap;
use sliver_model::{EdgeKind, Expr, ExprId, UNKNOWN};
use sliver_syntax::Node;

use super::Extractor;

/// Only so many of the latest narrowings are looked at, which keeps a long function linear.
const MAX_NARROWINGS: usize = 32;

#[derive(Default)]
pub(super) struct Variables<'t> {
    values: FxHashMap<&'t str, Held>,
    /// Each assignment so far, with what it replaced.
    journal: Vec<(&'t str, Option<Held>)>,
    pub narrowings: Vec<Narrowing<'t>>,
    pub loops: Vec<Node<'t>>,
    /// The assignments of branches that end in `break` or `continue`.
    pub jumps: Vec<Changes<'t>>,
    /// What the `@var` comments before the next statement say. The name may be empty.
    pub stated: Vec<(&'t str, ExprId)>,
}

#[derive(Clone, Copy)]
struct Held {
    value: ExprId,
    /// The byte at which it was assigned.
    at: u32,
}

/// A type that a test has proven of an expression.
#[derive(Clone, Copy)]
pub(super) struct Narrowing<'t> {
    pub written: &'t str,
    pub value: ExprId,
    pub at: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    journal: usize,
    narrowings: usize,
}

/// The last value of each variable that a branch assigns.
pub(super) type Changes<'t> = FxHashMap<&'t str, ExprId>;

impl<'t> Variables<'t> {
    pub fn mark(&self) -> Mark {
        Mark {
            journal: self.journal.len(),
            narrowings: self.narrowings.len(),
        }
    }

    /// Takes back all that has happened since `mark`.
    pub fn undo(&mut self, mark: Mark) -> Changes<'t> {
        self.narrowings.truncate(mark.narrowings);
        let mut changes = Changes::default();
        for (name, earlier) in self.journal.drain(mark.journal..).rev() {
            let replaced = match earlier {
                Some(earlier) => self.values.insert(name, earlier),
                None => self.values.remove(name),
            };
            if let Some(replaced) = replaced {
                changes.entry(name).or_insert(replaced.value);
            }
        }
        changes
    }

    /// What a variable was last assigned, whatever has been proven of it since.
    pub fn assigned(&self, name: &str) -> Option<ExprId> {
        Some(self.values.get(name)?.value)
    }

    /// The narrower type of an expression, if nothing has been assigned to it since the test.
    pub fn narrowed(&self, written: &str) -> Option<ExprId> {
        let mut latest = self.narrowings.iter().rev().take(MAX_NARROWINGS);
        let found = latest.find(|narrowing| narrowing.written == written)?;
        let is_stale = self
            .values
            .get(written)
            .is_some_and(|held| held.at > found.at);
        (!is_stale).then_some(found.value)
    }

    pub fn stated_type(&self, name: &str) -> Option<ExprId> {
        let mut stated = self.stated.iter().rev().take(MAX_NARROWINGS);
        Some(stated.find(|(variable, _)| *variable == name)?.1)
    }
}

impl<'t> Extractor<'t> {
    pub(super) fn set_variable(&mut self, name: &'t str, mut value: ExprId, at: u32) {
        self.explain_variable(name);
        if value.is_known() {
            value = self.out.add(Expr::Local(value));
        }
        let earlier = self.variables.values.insert(name, Held { value, at });
        self.variables.journal.push((name, earlier));
    }

    /// A promoted parameter shares its name with its property, so that neither can be renamed alone.
    pub(super) fn explain_variable(&mut self, variable: &str) {
        let name = variable.trim_start_matches('$');
        self.out.explain(name);
        if let Some(&property) = self
            .class
            .as_ref()
            .and_then(|class| class.promoted.get(name))
        {
            let property = self.out.shared(Expr::Def(property));
            self.site_at(EdgeKind::References, property, name);
        }
    }

    pub(super) fn variable(&mut self, node: Node<'t>) -> ExprId {
        let name = node.text();
        self.explain_variable(name);
        let Some(&held) = self.variables.values.get(name) else {
            return if name == "$this" {
                self.this()
            } else {
                UNKNOWN
            };
        };
        // A later round of a loop sees what the earlier ones assigned further down.
        let mut loops = self.variables.loops.iter();
        let outermost = loops.find(|around| around.start() > held.at);
        if outermost.is_some_and(|&around| self.reassignments.has(name, around)) {
            return self.out.either([held.value, UNKNOWN]);
        }
        held.value
    }

    /// Gives each variable any of the values that it has at the ends of these branches.
    pub(super) fn merge(&mut self, branches: Vec<Changes<'t>>, at: u32) {
        let count = branches.len();
        let mut merged = FxHashMap::<&str, Vec<ExprId>>::default();
        for (name, value) in branches.into_iter().flatten() {
            merged.entry(name).or_default().push(value);
        }
        for (name, mut values) in merged {
            if values.len() < count
                && let Some(earlier) = self.variables.assigned(name)
            {
                values.insert(0, earlier);
            }
            let value = self.out.either(values);
            self.set_variable(name, value, at);
        }
    }
}
