//! Chains of calls, by which routers and requests are built.

use sliver_model::{
    Expr, Space, SymbolId,
    route_path::METHODS,
    wiring::{Endpoint, PathPart, Place, Router},
};
use sliver_resolve::{CallSite, ExprRef, Scan};

/// Names may form a circle in broken code, and no real chain is longer.
const MAX_LINKS: usize = 1000;

/// The calls that lead to a value, from the last back to the first.
pub struct Chain<'w> {
    pub calls: Vec<CallSite<'w>>,
    /// The first call, or the parameter or other value that the first method is called on.
    pub start: ExprRef<'w>,
}

impl<'w> Chain<'w> {
    /// Goes through variables, but not into functions.
    pub fn of(scan: &mut Scan<'_, 'w>, mut expr: ExprRef<'w>, place: Place) -> Self {
        let mut calls = Vec::new();
        for _ in 0..MAX_LINKS {
            expr = scan.origin(expr);
            if let Expr::Either(values) = expr.get()
                && let Some(&first) = values.iter().find(|value| value.is_known())
            {
                expr = expr.at(first);
                continue;
            }
            // `let (router, api) = documented.split_for_parts()`.
            if let Expr::Nth(parts, 0) = expr.get() {
                expr = expr.at(*parts);
                continue;
            }
            let Some(call) = CallSite::of(expr, place) else {
                break;
            };
            calls.push(call);
            match call.callee.get() {
                Expr::Member(receiver, _, space) if *space == Space::METHOD => {
                    expr = expr.at(*receiver);
                }
                // What `?` calls.
                Expr::Member(receiver, name, _) if name == "unwrap" => expr = expr.at(*receiver),
                _ => break,
            }
        }
        Self { calls, start: expr }
    }
}

/// The repository's function that a value names, or that is called to make it.
pub fn handler<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>, place: Place) -> Option<SymbolId> {
    let start = Chain::of(scan, expr, place).start;
    match start.get() {
        Expr::Call { callee, .. } => scan.symbol(start.at(*callee)),
        _ => scan.symbol(start),
    }
}

/// Counts a route that is made with a library's functions, for a router that could not be followed.
pub fn route_of_unknown_router<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>, library: &str) {
    let Some(given) = call.args.all().last() else {
        return;
    };
    let start = Chain::of(scan, given, call.place).start;
    if scan.is_from(start, library) {
        let unknown = Endpoint::new(call.place.line, Router::Root, None, PathPart::Unknown);
        scan.wiring.endpoints.push(unknown);
    }
}

/// The function of `from_fn(function)` and `from_fn_with_state(state, function)`.
pub fn middleware<'w>(scan: &mut Scan<'_, 'w>, layer: &CallSite<'w>) -> Option<SymbolId> {
    let made = CallSite::of(scan.origin(layer.args.at(0)?), layer.place)?;
    if !made.name.starts_with("from_fn") {
        return None;
    }
    scan.symbol(made.args.all().last()?)
}

/// The method that a function such as `get` is named after.
pub fn method_named(name: &str) -> Option<&'static str> {
    METHODS.into_iter().find(|it| it.eq_ignore_ascii_case(name))
}

/// The method that `"GET"`, `Method::GET` or `MethodFilter::GET` names.
pub fn method_of<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Option<&'static str> {
    let written = scan.text(expr).or_else(|| scan.library_path(expr))?;
    method_named(written.rsplit('.').next()?)
}
