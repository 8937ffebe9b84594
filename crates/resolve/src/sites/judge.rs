//! Decides the outcome of a site, by its kind.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use sliver_model::{Confidence, Dispatch, EdgeKind, Expr, ExprId, Reason, Site, SymbolId};

use super::{
    Access, Judged, Outcome, Target,
    name_use::{NameUse, external},
    named_expr,
};
use crate::{
    DefRef, ProvidedName, Unit,
    eval::{Evaluator, Value},
    unit::ExprRef,
};

pub struct Judge<'w> {
    pub evaluator: Evaluator<'w>,
    /// The expressions of the file that a member is taken from, each with one such member.
    receivers: OnceCell<FxHashMap<ExprId, ExprId>>,
}

impl<'w> Judge<'w> {
    pub fn new(evaluator: Evaluator<'w>) -> Self {
        Self {
            evaluator,
            receivers: OnceCell::new(),
        }
    }

    pub fn judge(&mut self, site: &Site) -> Judged<'w> {
        self.evaluator.refuel();
        let expr = named_expr(self.evaluator.unit, site);
        let outcome = match site.kind {
            EdgeKind::Imports => import(&mut self.evaluator, expr),
            // Its edges start from the functions in it, and so are made with the hierarchy's.
            EdgeKind::Overrides => written_edges(site.kind, []),
            EdgeKind::Documents => link(&mut self.evaluator, expr),
            _ => match self
                .module_as_value(site, expr)
                .or_else(|| self.type_behind_namesake(site, expr))
            {
                Some(named) => written_edges(EdgeKind::References, [named]),
                None => {
                    return NameUse::evaluate(&mut self.evaluator, site, expr)
                        .judge(&mut self.evaluator);
                }
            },
        };
        let is_broken_link = site.kind == EdgeKind::Documents
            && matches!(outcome, Outcome::Unknown(Reason::NotFound));
        let access = if is_broken_link {
            None
        } else {
            Access::as_written(expr)
        };
        Judged {
            outcome,
            access,
            receiver: None,
        }
    }

    /// The file of a module that is handed on whole, after which any of its functions may be called
    /// on a value of unknown type.
    fn module_as_value(&mut self, site: &Site, expr: ExprRef<'w>) -> Option<SymbolId> {
        if site.kind != EdgeKind::References {
            return None;
        }
        let found = self.evaluator.eval(expr);
        let (Value::File(module), None) = (found.value, found.symbol) else {
            return None;
        };
        let receivers = self.receivers.get_or_init(|| receivers_in(expr.unit));
        // All imports of one module are one expression, so another may be the receiver.
        let is_receiver =
            receivers.contains_key(&expr.id) && !matches!(expr.get(), Expr::Import(_));
        if is_receiver || !module.is_in_repository() {
            None
        } else {
            Some(module.symbol(None))
        }
    }

    /// The type that `Color.Red` names, where `Color` is also a property of that type.
    fn type_behind_namesake(&mut self, site: &Site, expr: ExprRef<'w>) -> Option<SymbolId> {
        if site.kind != EdgeKind::References || !self.evaluator.semantics.has_namespaces() {
            return None;
        }
        let found = self.evaluator.eval(expr);
        let class = found.value.class()?;
        if found.symbol?.get().name != class.get().name || !matches!(expr.get(), Expr::Alias(_)) {
            return None;
        }
        let receivers = self.receivers.get_or_init(|| receivers_in(expr.unit));
        let member = self.evaluator.eval(expr.at(*receivers.get(&expr.id)?));
        if member.symbol?.get().is_static && member.symbol?.parent() == Some(class) {
            class.symbol()
        } else {
            None
        }
    }
}

fn receivers_in(unit: &Unit) -> FxHashMap<ExprId, ExprId> {
    let mut receivers = FxHashMap::default();
    let exprs = unit.interface.exprs.iter().chain(&unit.bodies.exprs);
    for (index, expr) in exprs.enumerate() {
        if let Expr::Member(receiver, ..) = expr {
            receivers.insert(*receiver, ExprId::new(index));
        }
    }
    receivers
}

fn import<'w>(evaluator: &mut Evaluator<'w>, expr: ExprRef<'w>) -> Outcome {
    let found = evaluator.eval(expr);
    if let Some(library) = evaluator.external_at_site(&found, None, None) {
        return external(evaluator, &library);
    }
    let mut files = Vec::new();
    match (&found.value, found.symbol.and_then(DefRef::symbol)) {
        (Value::File(unit), _) => files.push(unit.id),
        (Value::Package(package, _), _) => {
            for unit in evaluator.providers(&ProvidedName::package(package), evaluator.unit) {
                if evaluator.semantics.is_imported_with_package(&unit.path) {
                    files.push(unit.id);
                }
            }
        }
        (_, Some(symbol)) => files.push(symbol.file()),
        (Value::External(library), None) => return external(evaluator, library),
        (Value::Unknown, None) => return Outcome::Unknown(Reason::NotFound),
        _ => {}
    }
    written_edges(EdgeKind::Imports, files.into_iter().map(SymbolId::of_file))
}

/// A link or a code span in a document.
fn link<'w>(evaluator: &mut Evaluator<'w>, expr: ExprRef<'w>) -> Outcome {
    if let Expr::Global(..) = expr.get() {
        return Outcome::Unknown(Reason::InDocument);
    }
    let found = evaluator.eval(expr);
    match (found.symbol.and_then(DefRef::symbol), found.value) {
        (Some(heading), _) => written_edges(EdgeKind::Documents, [heading]),
        (None, Value::File(unit)) => written_edges(EdgeKind::Documents, [unit.symbol(None)]),
        _ => Outcome::Unknown(Reason::NotFound),
    }
}

fn written_edges(kind: EdgeKind, symbols: impl IntoIterator<Item = SymbolId>) -> Outcome {
    let target = |symbol| Target {
        symbol,
        kind,
        confidence: Confidence::Written,
        dispatch: Dispatch::Any,
    };
    Outcome::Resolved {
        targets: symbols.into_iter().map(target).collect(),
        is_complete: true,
    }
}
