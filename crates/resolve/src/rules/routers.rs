//! Tells which router an expression stands for, so that every file has the same name for it.

use rustc_hash::FxHashMap;
use sliver_model::{
    Expr, ExprId, Kind, NameForm, SymbolId,
    wiring::{Mount, PathPart, Router, RouterCopy},
};

use super::{
    CallSite, Scan,
    values::{MAX_NESTING, Step, holds_value, returned},
};
use crate::{DefRef, ExprRef, eval::Call, sites::Access};

/// A whole application's routes may be written as one chain of calls, but none is longer than this.
const MAX_CHAINED: usize = 1000;

impl<'w> Scan<'_, 'w> {
    /// The router that an expression stands for. `chained` names the methods that return their own
    /// receiver, and must be the same throughout a rule. Any other call makes a new router, and a
    /// function or a module can be one too.
    pub fn router(&mut self, expr: ExprRef<'w>, chained: &[&str]) -> Option<Router> {
        let start = Step { expr, holder: None };
        self.router_from(start, chained, MAX_NESTING)
    }

    /// Mounts the parameters of the repository's functions on the routers that this file passes to
    /// them. `is_router` says whether an argument is one.
    pub fn mount_passed_routers(
        &mut self,
        chained: &[&str],
        is_router: impl Fn(&mut Self, ExprRef<'w>) -> bool,
    ) {
        for call in self.calls() {
            if call.args.all().next().is_none() {
                continue;
            }
            let Some(function) = self.called_function(&call) else {
                continue;
            };
            for (position, argument) in (0..).zip(call.args.all()) {
                let (index, argument) = match argument.get() {
                    Expr::Labelled(label, value) => {
                        (index_of(function, label), argument.at(*value))
                    }
                    _ => (Some(position), argument),
                };
                if let (Some(index), Some(function)) = (index, function.symbol())
                    && is_router(self, argument)
                    && let Some(passed) = self.router(argument, chained)
                {
                    let parameter = Router::Parameter(function, index);
                    let mount = Mount::new(passed, PathPart::EMPTY, parameter);
                    self.wiring.mounts.push(mount);
                }
            }
        }
    }

    /// The arguments of a call whose parameters are marked as ones that may take a router, each
    /// with the router that its parameter is.
    pub fn marked_arguments(&mut self, call: &CallSite<'w>) -> Vec<(Router, ExprRef<'w>)> {
        let mut marked = Vec::new();
        if let Some(function) = self.definition(call.callee)
            && let Some(symbol) = function.symbol()
            && let Expr::Function(signature) = function.value().get()
        {
            for (param, argument) in signature.params.iter().zip(call.args.positional()) {
                if let Expr::Parameter { index, .. } = function.expr(param.value).get() {
                    marked.push((Router::Parameter(symbol, *index), argument));
                }
            }
        }
        marked
    }

    /// The function that gets a call's arguments. For a class, that is its constructor.
    fn called_function(&mut self, call: &CallSite<'w>) -> Option<DefRef<'w>> {
        let called = self.definition(call.callee)?;
        if !called.get().kind.is_class_like() {
            return Some(called);
        }
        let mut members = self.members(called).into_iter();
        members.find(|member| member.get().kind == Kind::Constructor)
    }

    fn router_from(&mut self, start: Step<'w>, chained: &[&str], nesting: u32) -> Option<Router> {
        let Step { expr, holder } = self.trace(start, chained);
        let router = match expr.get() {
            Expr::Parameter {
                function, index, ..
            } => Router::Parameter(self.symbol(expr.at(*function))?, *index),
            Expr::Def(_) | Expr::Global(..) | Expr::Import(_) | Expr::Member(..) => {
                let module = self.module(expr).map(|unit| unit.symbol(None));
                Router::Symbol(self.symbol(expr).or(module).or(holder)?)
            }
            Expr::Unknown | Expr::Nothing => Router::Symbol(holder?),
            _ if expr.unit.id != self.unit().id => Router::Symbol(holder?),
            _ => match holder.or_else(|| self.holder_of(expr.id, chained)) {
                Some(holder) => Router::Symbol(holder),
                None => Router::Local(expr.unit.id, expr.id),
            },
        };
        self.note_copy(&router, expr, chained, nesting);
        Some(router)
    }

    /// If one of the repository's functions made the router, notes that it has that function's routes.
    fn note_copy(&mut self, copy: &Router, made: ExprRef<'w>, chained: &[&str], nesting: u32) {
        let (Some(call), Some(nesting)) = (Call::of(made), nesting.checked_sub(1)) else {
            return;
        };
        if self.wiring.copies.iter().any(|noted| noted.copy == *copy) {
            return;
        }
        let function = self.definition(call.callee);
        let Some(result) = function.and_then(returned) else {
            return;
        };
        let start = Step {
            expr: result,
            holder: function.and_then(DefRef::symbol),
        };
        if let Some(original) = self.router_from(start, chained, nesting)
            && original != *copy
        {
            self.wiring.copies.push(RouterCopy {
                copy: copy.clone(),
                original,
            });
        }
    }

    /// Goes back to where a router is made, and gives the last holder on the way.
    fn trace(&mut self, mut at: Step<'w>, chained: &[&str]) -> Step<'w> {
        for _ in 0..MAX_CHAINED {
            if let Some(inner) = same_router(at.expr, chained)
                && !self.is_own_getter(at.expr)
            {
                at.expr = inner;
                continue;
            }
            let Some(step) = self.step_back(at.expr, MAX_NESTING) else {
                break;
            };
            at.expr = step.expr;
            at.holder = step.holder.or(at.holder);
        }
        at
    }

    /// Whether this calls one of the repository's methods without arguments, as `self.routes()` may.
    /// Such a call is not chained, whatever its name.
    pub fn is_own_getter(&mut self, expr: ExprRef<'w>) -> bool {
        Call::of(expr)
            .is_some_and(|call| call.args.is_empty() && self.definition(call.callee).is_some())
    }

    /// The symbol by which other files know a router that this one makes.
    fn holder_of(&mut self, made: ExprId, chained: &[&str]) -> Option<SymbolId> {
        if self.holders.is_none() {
            self.holders = Some(self.find_holders(chained));
        }
        self.holders.as_ref()?.get(&made).copied()
    }

    fn find_holders(&mut self, chained: &[&str]) -> FxHashMap<ExprId, SymbolId> {
        let unit = self.unit();
        let mut held = Vec::new();
        for def in self.definitions() {
            let value = if holds_value(def) {
                Some(def.value())
            } else {
                returned(def)
            };
            held.extend(value.map(|value| (unit.symbol(Some(def.id)), value)));
        }
        let module_value = unit.interface.module_value;
        held.extend(module_value.map(|value| (unit.symbol(None), self.expr(value))));

        let mut holders = FxHashMap::default();
        for (symbol, expr) in held {
            let end = self.trace(Step { expr, holder: None }, chained);
            if end.holder.is_none() && end.expr.unit.id == unit.id {
                holders.entry(end.expr.id).or_insert(symbol);
            }
        }
        holders
    }
}

/// The position of a function's parameter of this name.
fn index_of(function: DefRef, name: &str) -> Option<u32> {
    let Expr::Function(signature) = function.value().get() else {
        return None;
    };
    let index = signature
        .params
        .iter()
        .position(|param| param.name == name)?;
    Some(index as u32)
}

/// The receiver of a chained method, also for the first of its results, or the first of a variable's
/// values.
fn same_router<'w>(expr: ExprRef<'w>, chained: &[&str]) -> Option<ExprRef<'w>> {
    if let Expr::Either(ids) | Expr::Both(ids) = expr.get() {
        return ids.iter().find(|id| id.is_known()).map(|&id| expr.at(id));
    }
    if let Expr::Nth(results, 0) = expr.get() {
        let is_chained = Call::of(expr.at(*results))
            .and_then(|call| Access::as_written(call.callee))
            .is_some_and(|access| chained.contains(&access.name));
        return is_chained.then(|| expr.at(*results));
    }
    let access = Access::as_written(Call::of(expr)?.callee)?;
    if !chained.contains(&access.name) {
        return None;
    }
    // A function of the same name that is imported from a module is no method.
    access.receiver.filter(|_| access.form == NameForm::Member)
}
