//! Lexical scopes, and which binding a name means at a given place.

use rustc_hash::FxHashMap;
use sliver_model::{ExprId, Name, Record, Space};

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    /// A name is bound from its declaration on.
    Block,
    /// A name is bound throughout, wherever it is declared.
    Hoisted,
    /// Hoisted, and run later than the code around it, so it sees the last value of outer
    /// variables.
    Function,
    /// The body of a class whose names the functions inside it cannot see.
    ClassBody,
    /// A module that sees nothing of the scopes around it.
    Module,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub space: Space,
    pub value: ExprId,
    /// The byte at which it takes effect.
    pub from: u32,
    /// Where a narrowing ends; `None` for a declaration or an assignment.
    pub until: Option<u32>,
    /// Whether a written type or a definition keeps later assignments from changing it.
    pub is_fixed: bool,
}

impl Binding {
    pub fn throughout(space: Space, value: ExprId) -> Self {
        Self {
            space,
            value,
            from: 0,
            until: None,
            is_fixed: true,
        }
    }

    pub fn is_narrowing(&self) -> bool {
        self.until.is_some()
    }
}

/// The bindings of one name in one scope.
#[derive(Default)]
struct History {
    bindings: Vec<Binding>,
    /// For each binding, the first byte at which it or any later one takes effect.
    earliest: Vec<u32>,
}

impl History {
    fn push(&mut self, binding: Binding) {
        for earliest in self.earliest.iter_mut().rev() {
            if *earliest <= binding.from {
                break;
            }
            *earliest = binding.from;
        }
        self.earliest.push(binding.from);
        self.bindings.push(binding);
    }

    fn push_first(&mut self, binding: Binding) {
        let of_the_rest = self.earliest.first().copied().unwrap_or(u32::MAX);
        self.earliest.insert(0, binding.from.min(of_the_rest));
        self.bindings.insert(0, binding);
    }

    /// Leaves out those at the end that take effect after the byte `at`.
    fn up_to(&self, at: u32) -> &[Binding] {
        &self.bindings[..self.earliest.partition_point(|&from| from <= at)]
    }
}

pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<usize>,
    bindings: FxHashMap<Name, History>,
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

    /// In the order in which they were made. A later one hides an earlier.
    pub fn bindings_of(&self, name: &str) -> &[Binding] {
        self.bindings
            .get(name)
            .map_or(&[], |history| &history.bindings)
    }

    pub fn push(&mut self, name: &str, binding: Binding) {
        self.bindings.entry(name.into()).or_default().push(binding);
    }

    /// Adds a binding that every other of the name hides.
    pub fn push_weakest(&mut self, name: &str, binding: Binding) {
        self.bindings
            .entry(name.into())
            .or_default()
            .push_first(binding);
    }

    /// `runs_later` says that the name is used in a function inside this scope.
    fn find(&self, name: &str, space: Space, at: u32, runs_later: bool) -> Option<Binding> {
        let hoists = matches!(self.kind, ScopeKind::Hoisted | ScopeKind::Function);
        let history = self.bindings.get(name)?;
        let latest_start = if runs_later && hoists { u32::MAX } else { at };
        for &binding in history.up_to(latest_start).iter().rev() {
            if !binding.space.meets(space) {
                continue;
            }
            let is_live = match binding.until {
                Some(until) => (binding.from..until).contains(&at),
                None => binding.from <= at || (runs_later && hoists),
            };
            if is_live {
                return Some(binding);
            }
        }
        if !hoists {
            return None;
        }
        let mut bindings = history.bindings.iter().copied();
        bindings.find(|binding| binding.space.meets(space) && !binding.is_narrowing())
    }

    /// Its bindings as they stand at its end.
    pub fn to_record(&self) -> Record {
        let mut record = Record {
            fields: Vec::new(),
            spreads: self.opened.clone(),
        };
        for (name, history) in &self.bindings {
            let first_field = record.fields.len();
            for binding in history.bindings.iter().rev() {
                let later = &record.fields[first_field..];
                let is_hidden = later.iter().any(|field| field.space.meets(binding.space));
                if !is_hidden && !binding.is_narrowing() {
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

/// What `name` means at the byte `at`, from the scope `start` outwards.
pub fn look_up(scopes: &[Scope], start: usize, name: &str, space: Space, at: u32) -> Lookup {
    let mut lookup = Lookup {
        bound: None,
        opened: Vec::new(),
    };
    let mut runs_later = false;
    let mut next = Some(start);
    while let Some(index) = next {
        let scope = &scopes[index];
        let is_hidden = runs_later && scope.kind == ScopeKind::ClassBody;
        if !is_hidden && let Some(binding) = scope.find(name, space, at, runs_later) {
            lookup.bound = Some(Bound {
                scope: index,
                binding,
            });
            break;
        }
        lookup.opened.extend(&scope.opened);
        match scope.kind {
            ScopeKind::Function => runs_later = true,
            // Macros are scoped by their place in the text, not by module.
            ScopeKind::Module if space != Space::MACRO => break,
            _ => {}
        }
        next = scope.parent;
    }
    lookup
}
