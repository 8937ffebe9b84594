//! Finds the repository's function behind an expression that is given as a handler.

use sliver_model::{Expr, Kind, SymbolId};
use sliver_resolve::{Arguments, DefRef, ExprRef, Scan};

const MAX_WRAPPERS: u32 = 6;

pub struct Handler {
    /// The handler itself, or the function that makes it.
    pub function: SymbolId,
    /// The repository's functions that it is wrapped in.
    pub wrappers: Vec<SymbolId>,
}

impl Handler {
    pub fn of<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Option<Self> {
        Self::within(scan, expr, MAX_WRAPPERS)
    }

    fn within<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>, wrappers: u32) -> Option<Self> {
        if let Some(function) = function_or_server(scan, expr) {
            return Self::unwrapped(function);
        }
        let origin = scan.origin(expr);
        let Expr::Call { callee, .. } = origin.get() else {
            return None;
        };
        let wrappers = wrappers.checked_sub(1)?;
        let called = scan.definition(origin.at(*callee));
        let called = called.filter(|def| def.get().kind.is_callable());
        for argument in Arguments::of(origin).all() {
            if may_be_handler(scan, argument)
                && let Some(mut inner) = Self::within(scan, argument, wrappers)
            {
                inner.wrappers.extend(called.and_then(DefRef::symbol));
                return Some(inner);
            }
        }
        Self::unwrapped(called?)
    }

    fn unwrapped(function: DefRef) -> Option<Self> {
        Some(Self {
            function: function.symbol()?,
            wrappers: Vec::new(),
        })
    }
}

/// The function that a value names, or the `ServeHTTP` method of its struct.
fn function_or_server<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Option<DefRef<'w>> {
    let named = scan.definition(expr);
    if named.is_some_and(|def| def.get().kind.is_callable()) {
        return named;
    }
    let class = scan.class_of(expr)?;
    if class.get().kind != Kind::Struct {
        return None;
    }
    scan.member(class, "ServeHTTP")
}

/// Tells the `list` of `logged(list)` from the `db` of `handleList(db)`.
fn may_be_handler<'w>(scan: &mut Scan<'_, 'w>, argument: ExprRef<'w>) -> bool {
    if function_or_server(scan, argument).is_some() {
        return true;
    }
    if let Some(class) = scan.class_of(argument) {
        return class.get().kind == Kind::Type;
    }
    let origin = scan.origin(argument);
    if let Expr::Call { callee, .. } = origin.get()
        && let Some(returned) = scan.returned_by(origin.at(*callee))
        && matches!(returned.get(), Expr::Function(_))
    {
        return true;
    }
    let path = scan.library_path(argument).unwrap_or_default();
    path.ends_with("Handler") || path.ends_with("HandlerFunc")
}
