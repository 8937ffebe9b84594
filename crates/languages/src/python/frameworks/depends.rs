//! FastAPI's `Depends` and `Security`: whatever declares a dependency runs it.

use std::collections::HashMap;

use sliver_model::{Expr, Kind, SymbolId, wiring::Place};
use sliver_resolve::{CallSite, DefRef, ExprRef, Rule, Scan};

use super::library_names::LibraryNames;

pub const RULE: Rule = Rule {
    libraries: &["fastapi"],
    read,
};

const DEPENDS: LibraryNames = LibraryNames {
    packages: &["fastapi"],
    names: &["Depends", "Security"],
};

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
    for function in scan.definitions() {
        read_aliases_in_signature(scan, function);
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
fn read_aliases_in_signature<'w>(scan: &mut Scan<'_, 'w>, function: DefRef<'w>) {
    let Expr::Function(signature) = function.value().get() else {
        return;
    };
    for param in &signature.params {
        if let Expr::Type(name, _) = function.expr(param.value).get()
            && let Some(alias) = scan.definition(function.expr(*name))
            && is_variable(alias)
        {
            scan.runs_every(scan.place_of(function), &alias_key(alias), "Depends");
        }
    }
}

fn is_variable(def: DefRef) -> bool {
    matches!(def.get().kind, Kind::Variable | Kind::Constant | Kind::Type)
}

fn alias_key(alias: DefRef) -> String {
    format!("dependency:{}#{}", alias.unit.path, alias.get().qualified)
}
