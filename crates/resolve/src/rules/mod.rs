//! The rules of frameworks: what types cannot say of how an application is put together.
//!
//! A [`Rule`] reads one file through a [`Scan`], and adds what it finds to that file's [`Wiring`].
//! Whatever a scan reads of other files is logged, so rules are as incremental as the evaluator.

mod classes;
mod findings;
mod injection;
mod names;
mod routers;
mod sites;
mod strings;
mod values;

pub use names::NamedString;
use rustc_hash::FxHashMap;
pub use sites::{Arguments, CallSite, Decoration};
use sliver_model::{Expr, ExprId, Facts, ModulePath, Name, SymbolId, wiring::Wiring};

use crate::{ExprRef, Unit, eval::Evaluator};

#[derive(Clone, Copy)]
pub struct Rule {
    /// The rule is on if any file imports one of these, or a module inside it, or if the file's
    /// manifest declares one. With none, it is always on.
    pub libraries: &'static [&'static str],
    pub read: fn(&mut Scan),
}

/// One file, as a rule sees it.
pub struct Scan<'s, 'w> {
    pub(crate) evaluator: &'s mut Evaluator<'w>,
    /// What has been found so far.
    pub wiring: Wiring,
    /// The symbol that holds each router which this file makes. Made for each rule on first need.
    holders: Option<FxHashMap<ExprId, SymbolId>>,
}

impl<'w> Scan<'_, 'w> {
    /// The file that is being read.
    pub fn unit(&self) -> &'w Unit {
        self.evaluator.unit
    }

    /// One of its expressions.
    pub fn expr(&self, id: ExprId) -> ExprRef<'w> {
        ExprRef {
            unit: self.unit(),
            id,
        }
    }

    /// Whether a manifest above this file declares a library that some rule lists.
    pub fn declares_library(&self, library: &str) -> bool {
        self.evaluator.declares_library(library)
    }

    /// Whether the repository imports or declares a library that some rule lists.
    pub fn uses_library(&self, library: &'static str) -> bool {
        self.evaluator.uses_library(library)
    }
}

/// Runs the rules of the evaluator's file that are on.
pub(crate) fn wiring(evaluator: &mut Evaluator) -> Wiring {
    let mut scan = Scan {
        evaluator,
        wiring: Wiring::default(),
        holders: None,
    };
    for rule in scan.evaluator.semantics.rules() {
        let mut libraries = rule.libraries.iter();
        if rule.libraries.is_empty() || libraries.any(|library| scan.uses_library(library)) {
            scan.holders = None;
            (rule.read)(&mut scan);
        }
    }
    scan.wiring
}

/// The libraries of these rules that a file imports, sorted.
pub fn imported_libraries(rules: &[Rule], facts: &Facts) -> Vec<Name> {
    let mut imported = Vec::new();
    if rules.is_empty() {
        return imported;
    }
    for expr in facts.interface.exprs.iter().chain(&facts.bodies.exprs) {
        let Expr::Import(ModulePath::Written(specifier)) = expr else {
            continue;
        };
        for library in rules.iter().flat_map(|rule| rule.libraries) {
            if is_within(specifier, library) {
                imported.push(Name::const_new(library));
            }
        }
    }
    imported.sort_unstable();
    imported.dedup();
    imported
}

/// Whether a path is `outer` itself or something inside it: `flask.views` of `flask`.
pub fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/', ':']))
}
