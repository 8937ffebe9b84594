//! FastAPI's `Depends` and `Security`: whatever declares a dependency runs it.

use std::collections::HashMap;

use sliver_model::{Expr, Kind, SymbolId, wiring::Place};
use sliver_resolve::{CallSite, DefRef, ExprRef, Rule, Scan};

use super::library_names::LibraryNames;
use crate::python::extract::OWN_DEPENDENCY;

pub const RULE: Rule = Rule {
    libraries: &["fastapi"],
    read,
};

const DEPENDS: LibraryNames = LibraryNames {
    packages: &["fastapi"],
    names: &["Depends", "Security"],
};
/// No alias is renamed more often than this.
const MAX_RENAMINGS: usize = 4;

fn read(scan: &mut Scan) {
    let variables: HashMap<_, _> = scan
        .definitions()
        .filter(|def| is_variable(*def))
        .map(|def| (scan.place_of(def).from, def))
        .collect();
    for call in DEPENDS.calls(scan) {
        let Some(dependency) = dependency(scan, &call) else {
            continue;
        };
        scan.runs(call.place, dependency, "Depends");
        if let Some(&alias) = variables.get(&call.place.from) {
            scan.provides(&alias_key(alias), dependency);
        }
    }
    for def in scan.definitions() {
        read_signature(scan, def);
        if is_variable(def)
            && let Some(class) = own_dependency(scan, def.value())
        {
            scan.provides(&alias_key(def), class);
        }
    }
}

/// What the items of `dependencies=[…]` run.
pub fn dependencies_in<'w>(scan: &mut Scan<'_, 'w>, list: Option<ExprRef<'w>>) -> Vec<SymbolId> {
    let place = Place {
        from: scan.unit().symbol(None),
        line: 0,
    };
    let mut found = Vec::new();
    for item in list.and_then(|list| scan.items(list)).unwrap_or_default() {
        if let Some(call) = CallSite::of(scan.origin(item), place)
            && DEPENDS.has(scan, call.callee)
        {
            found.extend(dependency(scan, &call));
            found.extend(factory_of_dependency(scan, &call));
        }
    }
    found
}

/// A function, a class, or the `__call__` of an instance.
fn dependency<'w>(scan: &mut Scan<'_, 'w>, depends: &CallSite<'w>) -> Option<SymbolId> {
    let argument = depends.args.get(0, "dependency")?;
    let named = scan.definition(argument);
    if named.is_none_or(is_variable)
        && let Some(class) = scan.class_of(argument)
    {
        return scan.member(class, "__call__")?.symbol();
    }
    named?.symbol()
}

/// The `has_role` of `Depends(has_role("admin"))`.
fn factory_of_dependency<'w>(scan: &mut Scan<'_, 'w>, depends: &CallSite<'w>) -> Option<SymbolId> {
    let made = CallSite::of(depends.args.get(0, "dependency")?, depends.place)?;
    scan.symbol(made.callee)
}

/// With `User = Annotated[Account, Depends(log_in)]`, a parameter of type `User` runs `log_in`.
fn read_signature<'w>(scan: &mut Scan<'_, 'w>, function: DefRef<'w>) {
    let Expr::Function(signature) = function.value().get() else {
        return;
    };
    for param in &signature.params {
        let written = function.expr(param.value);
        if let Some(class) = own_dependency(scan, written) {
            scan.runs(scan.place_of(function), class, "Depends");
        } else if let Expr::Type(name, _) = written.get()
            && let Some(alias) = first_alias(scan, written.at(*name))
        {
            scan.runs_every(scan.place_of(function), &alias_key(alias), "Depends");
        }
    }
}

/// The variable that a name leads to, behind any that only rename it.
fn first_alias<'w>(scan: &mut Scan<'_, 'w>, name: ExprRef<'w>) -> Option<DefRef<'w>> {
    let mut alias = scan.definition(name).filter(|def| is_variable(*def))?;
    for _ in 0..MAX_RENAMINGS {
        match scan.definition(alias.value()) {
            Some(renamed) if is_variable(renamed) => alias = renamed,
            _ => break,
        }
    }
    Some(alias)
}

/// The `Cart` of `cart: Cart = Depends()` and of `Annotated[Cart, Depends()]`.
fn own_dependency<'w>(scan: &mut Scan<'_, 'w>, written: ExprRef<'w>) -> Option<SymbolId> {
    let instance = match written.get() {
        Expr::ClassOf(instance) => written.at(*instance),
        _ => written,
    };
    match instance.get() {
        Expr::Labelled(label, _) if label == OWN_DEPENDENCY => scan.class_of(instance)?.symbol(),
        _ => None,
    }
}

fn is_variable(def: DefRef) -> bool {
    matches!(def.get().kind, Kind::Variable | Kind::Constant | Kind::Type)
}

fn alias_key(alias: DefRef) -> String {
    format!("dependency:{}#{}", alias.unit.path, alias.get().qualified)
}
