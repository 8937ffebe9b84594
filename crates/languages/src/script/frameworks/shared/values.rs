//! Questions about a script's values that many rules ask.

use sliver_model::{Expr, SymbolId, wiring::Place};
use sliver_resolve::{CallSite, DefRef, ExprRef, Scan};

/// How many calls such as `asyncHandler(…)` are looked through.
const MAX_WRAPPERS: u32 = 4;
/// No chain of calls on one object is longer, and broken code may form a circle.
const MAX_CHAIN: usize = 200;

/// The call that a value is the result of, in any file.
pub fn call_behind<'w>(scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> Option<CallSite<'w>> {
    let nowhere = Place {
        from: scan.unit().symbol(None),
        line: 1,
    };
    CallSite::of(scan.origin(value), nowhere)
}

/// The `x` of `Promise<x>` or of `await x`. A router is the same one whether or not it is awaited.
pub fn promised_value(value: ExprRef) -> Option<ExprRef> {
    match value.get() {
        Expr::Type(name, args) => match (value.at(*name).get(), &args[..]) {
            (Expr::Global(name, _), &[promised]) if name == "Promise" => Some(value.at(promised)),
            _ => None,
        },
        Expr::FirstFound(alternatives) => {
            let &[settled, promise] = &alternatives[..] else {
                return None;
            };
            let Expr::Call { callee, .. } = value.at(settled).get() else {
                return None;
            };
            match value.at(*callee).get() {
                Expr::Member(_, name, _) if name == "__awaited__" => Some(value.at(promise)),
                _ => None,
            }
        }
        _ => None,
    }
}

/// The calls of `a.b().c()` that lead to a value, the last first.
pub fn chain_behind<'w>(scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> Vec<CallSite<'w>> {
    let mut chain = Vec::new();
    let mut next = Some(value);
    while chain.len() < MAX_CHAIN
        && let Some(call) = next.and_then(|value| call_behind(scan, value))
    {
        next = call.receiver;
        chain.push(call);
    }
    chain
}

/// A field of the object that an argument is, if the argument is given.
pub fn option<'w>(
    scan: &mut Scan<'_, 'w>,
    options: Option<ExprRef<'w>>,
    name: &str,
) -> Option<ExprRef<'w>> {
    scan.field(options?, name)
}

pub fn is_object<'w>(scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> bool {
    matches!(scan.origin(value).get(), Expr::Record(_))
}

pub fn is_function<'w>(scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> bool {
    matches!(scan.origin(value).get(), Expr::Function(_))
        || scan.definition(value).is_some_and(is_callable)
}

fn is_callable(def: DefRef) -> bool {
    def.get().kind.is_callable()
}

/// The items of a list, or a value that stands alone.
pub fn one_or_many<'w>(scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> Vec<ExprRef<'w>> {
    scan.items(value).unwrap_or_else(|| vec![value])
}

/// The symbol that runs when a value is called: a function, the one that `wrap(f)` or `f.bind(x)`
/// is made of, or else the one that makes it, as in `requireRole("admin")`.
pub fn function_of<'w>(scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> Option<SymbolId> {
    definition_within(scan, value, MAX_WRAPPERS)?.symbol()
}

fn definition_within<'w>(
    scan: &mut Scan<'_, 'w>,
    value: ExprRef<'w>,
    wrappers: u32,
) -> Option<DefRef<'w>> {
    if let Some(def) = scan.definition(value) {
        return Some(def);
    }
    let wrappers = wrappers.checked_sub(1)?;
    let call = call_behind(scan, value)?;
    if call.name == "bind" {
        return definition_within(scan, call.receiver?, wrappers);
    }
    for argument in call.args.all() {
        let wrapped = definition_within(scan, argument, wrappers);
        if wrapped.is_some_and(is_callable) {
            return wrapped;
        }
    }
    scan.definition(call.callee)
}

/// The symbols of handlers, which may stand in lists.
pub fn functions_of<'w>(scan: &mut Scan<'_, 'w>, values: &[ExprRef<'w>]) -> Vec<SymbolId> {
    let mut symbols = Vec::new();
    for &value in values {
        for item in one_or_many(scan, value) {
            symbols.extend(function_of(scan, item));
        }
    }
    symbols
}

/// The name of the parameter that a value is.
pub fn parameter_name<'w>(scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> Option<&'w str> {
    let parameter = scan.origin(value);
    let Expr::Parameter {
        function, index, ..
    } = parameter.get()
    else {
        return None;
    };
    let function = scan.definition(parameter.at(*function))?;
    match scan.origin(parameter.at(function.get().value)).get() {
        Expr::Function(signature) => Some(&signature.params.get(*index as usize)?.name),
        _ => None,
    }
}

/// The arguments of a call, once for each item if the call stands in a loop over a list that is
/// written out: `routes.forEach((route) => app.use(route.path, route.router))`.
pub fn unrolled<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> Vec<Vec<ExprRef<'w>>> {
    let mut rows = vec![Vec::new()];
    for argument in call.args.all() {
        let Some(values) = values_in_loop(scan, argument) else {
            rows.iter_mut().for_each(|row| row.push(argument));
            continue;
        };
        if rows.len() == 1 {
            rows = vec![rows.remove(0); values.len()];
        }
        for (index, row) in rows.iter_mut().enumerate() {
            row.push(values.get(index).copied().unwrap_or(argument));
        }
    }
    rows
}

/// What a loop's variable, or a part of it, is at each turn.
fn values_in_loop<'w>(scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> Option<Vec<ExprRef<'w>>> {
    let written = as_written(value);
    let (whole, field, position) = match written.get() {
        Expr::Member(whole, field, _) => (written.at(*whole), Some(field), 0),
        Expr::Nth(whole, position) => (written.at(*whole), None, *position as usize),
        _ => return looped_items(scan, written),
    };
    let mut parts = Vec::new();
    for item in looped_items(scan, as_written(whole))? {
        let part = match field {
            Some(field) => scan.field(item, field),
            None => scan.items(item).and_then(|it| it.get(position).copied()),
        };
        parts.push(part.unwrap_or(value));
    }
    Some(parts)
}

/// The items that the variable of a `for…of` or of a `forEach` goes through.
fn looped_items<'w>(scan: &mut Scan<'_, 'w>, variable: ExprRef<'w>) -> Option<Vec<ExprRef<'w>>> {
    let mut call = variable;
    if let Expr::ParamOf(callback, 0) = variable.get()
        && let Expr::Expected { call: id, .. } = variable.at(*callback).get()
    {
        call = variable.at(*id);
    }
    let call = call_behind(scan, call)?;
    if !matches!(call.name, "__element__" | "forEach" | "map") {
        return None;
    }
    let mut list = call.receiver?;
    // A map's `forEach` gives its values, where a loop gives its pairs.
    if let Some(made) = call_behind(scan, list)
        && (made.name == "Set" || made.name == "Map" && call.name == "__element__")
    {
        list = made.args.at(0)?;
    }
    scan.items(list)
}

/// What a local name stands for, without following any field or import.
pub fn as_written(mut value: ExprRef) -> ExprRef {
    for _ in 0..MAX_CHAIN {
        match value.get() {
            Expr::Alias(inner) | Expr::Local(inner) | Expr::Labelled(_, inner) => {
                value = value.at(*inner)
            }
            _ => break,
        }
    }
    value
}

/// A name for a definition that is the same in every file.
pub fn key_of(def: DefRef) -> String {
    format!("{}#{}", def.unit.path, def.get().qualified)
}
