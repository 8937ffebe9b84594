//! Axum's routers, with `route`, `nest` and `merge`.

use sliver_model::{
    Expr,
    wiring::{Endpoint, Mount, PathPart, Place, Router, RouterCopy},
};
use sliver_resolve::{CallSite, ExprRef, Rule, Scan};

use super::chains::{Chain, handler, method_named, method_of, middleware};

pub const RULE: Rule = Rule {
    libraries: &["axum"],
    read,
};

/// Each gives a new router in truth, but nearly always in place of the old one.
const CHAINED: &[&str] = &[
    "clone",
    "expect",
    "fallback",
    "fallback_service",
    "into",
    "layer",
    "merge",
    "method_not_allowed_fallback",
    "nest",
    "nest_service",
    "route",
    "route_layer",
    "route_service",
    "unwrap",
    "with_state",
    "without_v07_checks",
];

fn read(scan: &mut Scan) {
    for call in scan.calls() {
        let first = call.args.at(0);
        match call.name {
            "new" | "default" if first.is_none() => {
                if let Some(made) = router(scan, call.call, call.place) {
                    scan.application(made);
                }
            }
            "route" | "nest" | "nest_service" | "merge" | "layer" | "route_layer" => {
                if let Some(outer) = call.receiver.and_then(|it| router(scan, it, call.place)) {
                    read_method(scan, &call, outer);
                }
            }
            _ if first.is_some() => passed_routers(scan, &call),
            _ => {}
        }
    }
}

fn read_method<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>, outer: Router) {
    let Some(last) = call.args.all().last() else {
        return;
    };
    if call.name.ends_with("layer") {
        return add_layer(scan, call, &outer);
    }
    let path = match call.name {
        "merge" => PathPart::EMPTY,
        _ => scan.path(call.args.at(0)),
    };
    if call.name == "route" {
        add_routes(scan, call.place, &outer, path, last);
    } else if let Some(inner) = router(scan, last, call.place) {
        scan.wiring.mounts.push(Mount::new(outer, path, inner));
    }
}

/// `methods` is a chain such as `get(list).post(create)`, or a call of a function that returns one.
fn add_routes<'w>(
    scan: &mut Scan<'_, 'w>,
    place: Place,
    router: &Router,
    mut path: PathPart,
    methods: ExprRef<'w>,
) {
    // The `/` of a nested router is its prefix, without a slash.
    if path == PathPart::of(Some("/")) {
        path = PathPart::EMPTY;
    }
    let mut calls = Chain::of(scan, methods, place).calls;
    if let Some(returned) = calls.last().and_then(|it| scan.returned_by(it.callee)) {
        calls.pop();
        calls.extend(Chain::of(scan, returned, place).calls);
    }
    let count_before = scan.wiring.endpoints.len();
    let mut layers = Vec::new();
    for call in calls {
        let method = match (call.name.trim_end_matches("_service"), call.args.at(0)) {
            ("layer" | "route_layer", _) => {
                layers.extend(middleware(scan, &call));
                continue;
            }
            ("any", _) => None,
            ("on", Some(filter)) if method_of(scan, filter).is_some() => method_of(scan, filter),
            (name, _) if method_named(name).is_some() => method_named(name),
            _ => continue,
        };
        let mut endpoint = Endpoint::new(place.line, router.clone(), method, path.clone());
        let given = call.args.all().last();
        endpoint
            .handlers
            .extend(given.and_then(|it| handler(scan, it, place)));
        endpoint.middleware.clone_from(&layers);
        scan.wiring.endpoints.push(endpoint);
    }
    if scan.wiring.endpoints.len() == count_before {
        let unknown = Endpoint::new(place.line, router.clone(), None, PathPart::Unknown);
        scan.wiring.endpoints.push(unknown);
    }
}

/// A layer holds for what the router has been given so far.
fn add_layer<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>, router: &Router) {
    let Some(function) = middleware(scan, call) else {
        return;
    };
    for endpoint in &mut scan.wiring.endpoints {
        if endpoint.router == *router {
            endpoint.middleware.push(function);
        }
    }
    for mount in &mut scan.wiring.mounts {
        if mount.parent == *router {
            mount.middleware.push(function);
        }
    }
}

/// A router is passed by value, so its routes go wherever the parameter goes.
fn passed_routers<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    for (copy, argument) in scan.marked_arguments(call) {
        if let Some(original) = router(scan, argument, call.place) {
            scan.wiring.copies.push(RouterCopy { copy, original });
            // Naming the result ties it to what the function returns.
            router(scan, call.call, call.place);
        }
    }
}

fn router<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>, place: Place) -> Option<Router> {
    let chain = Chain::of(scan, expr, place);
    // A method of the repository may make a router from anything: `self.routes()`.
    let made = chain.calls.iter().find(|it| !CHAINED.contains(&it.name));
    let mut start = made.map_or(chain.start, |call| call.call);
    // The written result may be a `Result`, which hides the router's type.
    if let Some(returned) = made.and_then(|call| scan.returned_by(call.callee))
        && let Expr::Typed { written, .. } = returned.get()
        && let Expr::Type(_, type_args) = returned.at(*written).get()
        && let Some(&held) = type_args.first()
        && is_router(scan, returned.at(held))
    {
        start = returned.at(held);
    }
    if !is_router(scan, start) {
        return None;
    }
    scan.router(expr, CHAINED)
}

fn is_router<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> bool {
    let path = scan.library_path(expr).unwrap_or_default();
    let class = path.trim_end_matches(".new").trim_end_matches(".default");
    // A star import leaves the crate out of the path.
    matches!(class, "axum.Router" | "axum.routing.Router" | "Router")
}
