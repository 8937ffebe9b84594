//! Lexical scopes, and which binding a name means at a given place.

use rustc_hash::FxHashMap;
use sliver_model::{ExprId, Name, Record, Space};

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    /// A name is bound from its declaration on.
    Block,
    /// A name is bound throughout, wherever it is declared.
    Hoisted,
    /// Hoisted, and run later than the code around it, so it sees the last value of outer variables.
    Function,
    /// A Python class body, which the functions inside it cannot see.
    ClassBody,
    /// A Rust module, which sees nothing of the scopes around it.
    Module,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub space: Space,
    pub value: ExprId,
    pub from: u32,
    /// Where a narrowing ends; `None` for a declaration or an assignment.
    pub until: Option<u32>,
    /// Whether a written type or a definition keeps later assignments from changing it.
    pub is_fixed: bool,
}

pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<usize>,
    pub bindings: FxHashMap<Name, Vec<Binding>>,
    /// Values whose members are in scope: star imports, the package, an implicit `this`.
    pub opened: Vec<ExprId>,
}

impl Scope {
    pub fn new(kind: ScopeKind, parent: Option<usize>) -> Self {
        Self {
            kind,
            parent,
            bindings: FxHashMap::default(),
            opened: Vec::new(),
        }
    }

    fn find(&self, name: &str, space: Space, at: u32, runs_later: bool) -> Option<Binding> {
        let mut candidates = self
            .bindings
            .get(name)?
            .iter()
            .filter(|binding| binding.space.meets(space));
        let hoists = matches!(self.kind, ScopeKind::Hoisted | ScopeKind::Function);
        let is_live = |binding: &&Binding| match binding.until {
            Some(until) => (binding.from..until).contains(&at),
            None => binding.from <= at || runs_later && hoists,
        };
        let live = candidates.clone().rev().find(is_live);
        live.or_else(|| candidates.find(|binding| hoists && binding.until.is_none()))
            .copied()
    }

    /// Its bindings as they stand at its end.
    pub fn to_record(&self) -> Record {
        let mut record = Record {
            fields: Vec::new(),
            spreads: self.opened.clone(),
        };
        for (name, bindings) in &self.bindings {
            let mut seen = Vec::new();
            for binding in bindings
                .iter()
                .rev()
                .filter(|binding| binding.until.is_none())
            {
                if !seen.iter().any(|space| binding.space.meets(*space)) {
                    seen.push(binding.space);
                    record.push(name, binding.space, binding.value);
                }
            }
        }
        record.sort();
        record
    }
}

/// A binding, and the scope that holds it.
pub struct Bound {
    pub scope: usize,
    pub binding: Binding,
}

/// The outcome of looking a name up.
pub struct Lookup {
    pub bound: Option<Bound>,
    /// The opened values passed on the way, nearest first. Each may have a member of that name.
    pub opened: Vec<ExprId>,
}

pub fn look_up(scopes: &[Scope], start: usize, name: &str, space: Space, at: u32) -> Lookup {
    let (mut next, mut runs_later, mut opened) = (Some(start), false, Vec::new());
    while let Some(index) = next {
        let scope = &scopes[index];
        let is_hidden = runs_later && scope.kind == ScopeKind::ClassBody;
        if !is_hidden && let Some(binding) = scope.find(name, space, at, runs_later) {
            return Lookup {
                bound: Some(Bound {
                    scope: index,
                    binding,
                }),
                opened,
            };
        }
        opened.extend(&scope.opened);
        runs_later |= scope.kind == ScopeKind::Function;
        // Macros are scoped by their place in the text, not by module.
        next = scope
            .parent
            .filter(|_| scope.kind != ScopeKind::Module || space == Space::MACRO);
    }
    Lookup {
        bound: None,
        opened,
    }
}
