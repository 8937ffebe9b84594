//! The method that answers a route, in each of the ways in which Laravel lets it be named.

use sliver_model::{
    Expr, SymbolId,
    wiring::{Effect, Endpoint},
};
use sliver_resolve::{DefRef, ExprRef, Scan};

use super::{route_name, routes::Definition};

/// Where an application keeps the controllers that strings name.
const CONTROLLERS: &str = "App\\Http\\Controllers";
const FORM_REQUEST: &str = "Illuminate.Foundation.Http.FormRequest";
/// What Laravel runs of a form request before it passes that to the handler.
const VALIDATION: [&str; 3] = ["prepareForValidation", "authorize", "rules"];

pub(super) fn add<'w>(
    scan: &mut Scan<'_, 'w>,
    definition: &Definition<'_, 'w>,
    mut action: ExprRef<'w>,
    endpoint: &mut Endpoint,
) {
    if let Some(name) = scan.field(action, "as").and_then(|name| scan.text(name)) {
        endpoint.name = Some(route_name(&name).into());
    }
    action = scan.field(action, "uses").unwrap_or(action);
    let written = scan.text(action).unwrap_or_default();
    let (class, method) = if let Some(&[class, method]) = scan.items(action).as_deref() {
        let method = scan.text(method).unwrap_or_default();
        (controller(scan, definition, class), method)
    } else if let Some((class, method)) = written.split_once('@') {
        (named_controller(scan, definition, class), method.to_owned())
    } else if let Some(class) = definition.controller.filter(|_| !written.is_empty()) {
        (controller(scan, definition, class), written)
    } else {
        (controller(scan, definition, action), "__invoke".to_owned())
    };
    if let Some(class) = class {
        add_handler(scan, class, &method, endpoint);
    }
}

pub(super) fn controller<'w>(
    scan: &mut Scan<'_, 'w>,
    definition: &Definition<'_, 'w>,
    written: ExprRef<'w>,
) -> Option<DefRef<'w>> {
    match scan.text(written) {
        Some(name) => named_controller(scan, definition, &name),
        None => scan.class_of(written),
    }
}

fn named_controller<'w>(
    scan: &mut Scan<'_, 'w>,
    definition: &Definition<'_, 'w>,
    name: &str,
) -> Option<DefRef<'w>> {
    let in_group = format!("{}\\{name}", definition.namespace);
    for full in [&format!("{CONTROLLERS}\\{in_group}"), &in_group, name] {
        let mut parts: Vec<_> = full.split('\\').filter(|part| !part.is_empty()).collect();
        let class = parts.pop()?;
        if let Some(found) = scan.imported_class(&parts.join("."), class) {
            return Some(found);
        }
    }
    None
}

pub(super) fn add_handler<'w>(
    scan: &mut Scan<'_, 'w>,
    controller: DefRef<'w>,
    name: &str,
    endpoint: &mut Endpoint,
) {
    let Some(handler) = scan.method(controller, name) else {
        return;
    };
    endpoint.handlers.extend(handler.symbol());
    let Expr::Function(signature) = handler.value().get() else {
        return;
    };
    for param in &signature.params {
        if let Some(request) = scan.class_of(handler.expr(param.value))
            && scan
                .library_bases(request)
                .iter()
                .any(|base| base == FORM_REQUEST)
        {
            for step in VALIDATION {
                if let Some(step) = scan.method(request, step).and_then(DefRef::symbol) {
                    endpoint.effects.push(Effect::symbol(step, "form request"));
                }
            }
        }
    }
}

/// A method of the class that an expression names, or is an instance of.
pub(super) fn method<'w>(
    scan: &mut Scan<'_, 'w>,
    class: ExprRef<'w>,
    name: &str,
) -> Option<SymbolId> {
    let class = scan.class_of(class)?;
    scan.method(class, name)?.symbol()
}
