//! The routes that utoipa's `routes!` makes of handlers, from their `path` attributes.

use sliver_model::{
    Expr,
    wiring::{Endpoint, PathPart, Place, Router},
};
use sliver_resolve::{Arguments, Decoration, ExprRef, Scan};

use super::chains::{Chain, method_named};

/// `listed` is the call of the macro.
pub fn add_routes<'w>(scan: &mut Scan<'_, 'w>, place: Place, router: &Router, listed: ExprRef<'w>) {
    let start = Chain::of(scan, listed, place).start;
    let tokens = Arguments::of(start).at(0).unwrap_or(start);
    for handler in scan.items(tokens).unwrap_or(vec![tokens]) {
        let attributes = match scan.definition(handler) {
            Some(function) => scan.decorations_of(function),
            None => Vec::new(),
        };
        let Some(attribute) = attributes.iter().find(|one| one.name == "path") else {
            let unknown = Endpoint::new(place.line, router.clone(), None, PathPart::Unknown);
            scan.wiring.endpoints.push(unknown);
            continue;
        };
        let path = scan.path(attribute.args.labelled("path"));
        for method in methods(attribute) {
            let mut endpoint =
                Endpoint::new(place.line, router.clone(), Some(method), path.clone());
            endpoint.handlers.extend(attribute.def.symbol());
            scan.wiring.endpoints.push(endpoint);
        }
    }
}

/// They are written as `get`, or as `method(get, head)`.
fn methods(attribute: &Decoration) -> Vec<&'static str> {
    let mut settings: Vec<_> = attribute.args.all().collect();
    if let Some(listed) = attribute.args.labelled("method")
        && let Expr::Tuple(items) = listed.get()
    {
        settings.extend(items.iter().map(|&item| listed.at(item)));
    }
    let mut methods = Vec::new();
    for setting in settings {
        if let Expr::Labelled(word, _) = setting.get() {
            methods.extend(method_named(word));
        }
    }
    methods
}
