//! The one way in which extractors make [`Facts`]: definitions, expressions, scopes and sites.

mod bindings;
mod definitions;
mod expressions;
mod members;
mod sites;
mod split;
mod strings;

pub use bindings::Typing;
pub use members::AssignedField;
use rustc_hash::FxHashMap;
pub use sites::SiteMark;
use sliver_model::{
    Assignment, DefId, Expr, ExprId, Facts, Interface, Name, Return, Site, Space, SymbolId,
};

use crate::{
    places::Places,
    scopes::{self, Scope, ScopeKind},
};

/// A name that is looked up at the end, when every declaration has been seen.
struct PendingName {
    expr: ExprId,
    scope: usize,
    name: Name,
    space: Space,
    at: u32,
    /// Where it is written, if it is.
    start: Option<u32>,
}

pub struct Builder {
    /// Until [`Self::finish`] it holds every expression, those of the bodies too.
    pub interface: Interface,
    /// The definition that new sites and definitions belong to.
    pub owner: Option<DefId>,
    /// Set by an extractor that meets a test which is no definition.
    pub has_tests: bool,
    pub problem: Option<String>,
    sites: Vec<Site>,
    assignments: Vec<Assignment>,
    returns: Vec<Return>,
    places: Places,
    explained_words: Vec<u32>,
    scopes: Vec<Scope>,
    scope: usize,
    pending: Vec<PendingName>,
    shared: FxHashMap<Expr, ExprId>,
    /// How many definitions have each qualified name so far.
    name_counts: FxHashMap<Name, u32>,
}

impl Builder {
    /// Names that are handed to the builder should be slices of `text`, which gives them a place.
    pub fn new(text: &str) -> Self {
        Self {
            interface: Interface::default(),
            owner: None,
            has_tests: false,
            problem: None,
            sites: Vec::new(),
            assignments: Vec::new(),
            returns: Vec::new(),
            places: Places::of(text),
            explained_words: Vec::new(),
            scopes: vec![Scope::new(ScopeKind::Hoisted, None)],
            scope: 0,
            pending: Vec::new(),
            shared: FxHashMap::default(),
            name_counts: FxHashMap::default(),
        }
    }

    pub fn finish(mut self) -> Facts {
        if self.interface.defs.len() > SymbolId::LAST_DEFINITION_SLOT as usize {
            let problem = format!(
                "more symbols than the limit of {}",
                SymbolId::LAST_DEFINITION_SLOT
            );
            return Facts {
                problem: Some(problem),
                ..Facts::default()
            };
        }
        for pending in std::mem::take(&mut self.pending) {
            self.settle(pending);
        }
        self.adopt_attached_members();
        for site in self.sites.iter().filter(|site| site.span.length > 0) {
            self.explained_words.push(site.span.start);
        }
        self.drop_sites_of_variables();
        self.interface.exports.sort();
        self.interface.globals.sort();
        self.interface.augmentations.sort();
        self.explained_words.sort_unstable();
        self.explained_words.dedup();
        let has_tests = self.has_tests || self.interface.defs.iter().any(|def| def.is_test);
        let bodies = split::take_bodies(
            &mut self.interface,
            self.sites,
            self.assignments,
            self.returns,
        );
        Facts {
            interface: self.interface,
            bodies,
            explained_words: self.explained_words,
            has_tests,
            problem: self.problem,
        }
    }

    /// Gives a name the meaning that its scopes have for it.
    fn settle(&mut self, pending: PendingName) {
        let PendingName {
            expr,
            scope,
            name,
            space,
            at,
            start,
        } = pending;
        let lookup = scopes::look_up(&self.scopes, scope, &name, space, at);
        let mut meanings = Vec::new();
        for &opened in &lookup.opened {
            meanings.push(self.shared(Expr::Member(opened, name.clone(), space)));
        }
        let lexical = match lookup.bound {
            Some(bound) => bound.binding.value,
            None => self.shared(Expr::Global(name, space)),
        };
        if let Some(start) = start
            && self.is_variable(lexical)
        {
            self.explained_words.push(start);
        }
        let meaning = if meanings.is_empty() {
            lexical
        } else {
            meanings.push(lexical);
            self.shared(Expr::FirstFound(meanings))
        };
        self.set(expr, Expr::Alias(meaning));
    }

    fn is_variable(&self, id: ExprId) -> bool {
        matches!(
            self.interface.expr(id),
            Expr::Local(_) | Expr::TypeParam { .. } | Expr::Unknown
        )
    }

    /// Reading a local variable uses no symbol.
    fn drop_sites_of_variables(&mut self) {
        let mut sites = std::mem::take(&mut self.sites);
        sites.retain(|site| match self.interface.expr(site.expr) {
            Expr::Alias(bound) => !self.is_variable(*bound),
            _ => true,
        });
        self.sites = sites;
    }
}
