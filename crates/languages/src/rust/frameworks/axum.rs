//! Axum's routers, with `route`, `nest` and `merge`, and those of utoipa and aide that wrap them.

use sliver_model::{
    Expr,
    wiring::{Endpoint, Mount, PathPart, Place, Router, RouterCopy},
};
use sliver_resolve::{CallSite, ExprRef, Rule, Scan};

use super::{
    chains::{Chain, handler, method_named, method_of, middleware, route_of_unknown_router},
    test_modules::TestModules,
    utoipa,
};

pub const RULE: Rule = Rule {
    libraries: &["axum"],
    read,
};

/// Each gives a new router in truth, but nearly always in place of the old one.
const CHAINED: &[&str] = &[
    "api_route",
    "api_route_with",
    "clone",
    "expect",
    "fallback",
    "fallback_service",
    "finish_api",
    "finish_api_with",
    "into",
    "layer",
    "merge",
    "method_not_allowed_fallback",
    "nest",
    "nest_api_service",
    "nest_service",
    "route",
    "route_layer",
    "route_service",
    "routes",
    "split_for_parts",
    "unwrap",
    "with_path_items",
    "with_state",
    "without_v07_checks",
];

const ROUTERS: &[&str] = &[
    "aide.axum.ApiRouter",
    "axum.Router",
    "axum.routing.Router",
    "utoipa_axum.router.OpenApiRouter",
    // A star import leaves the crate out of the path.
    "Router",
];
const MAKERS: &[&str] = &["default", "new", "with_openapi"];

fn read(scan: &mut Scan) {
    let is_program = scan.calls().any(|call| call.name == "serve");
    let tests = TestModules::of(scan);
    for call in scan.calls() {
        if tests.contain(call.place.line) {
            continue;
        }
        if MAKERS.contains(&call.name) && is_router(scan, call.call) {
            match router(scan, call.call, call.place) {
                Some(made) if is_program => scan.application(made),
                Some(made) => scan.unclaimed(made),
                None => {}
            }
        } else if call.args.at(0).is_none() {
            continue;
        } else if !CHAINED.contains(&call.name) || scan.definition(call.callee).is_some() {
            passed_routers(scan, &call);
        } else if let Some(outer) = call.receiver.and_then(|it| router(scan, it, call.place)) {
            read_method(scan, &call, outer);
        } else if call.name == "route" {
            route_of_unknown_router(scan, &call, "axum");
        }
    }
}

fn read_method<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>, outer: Router) {
    match (call.name, call.args.at(0), call.args.at(1)) {
        ("layer" | "route_layer", ..) => add_layer(scan, call, &outer),
        ("route" | "api_route" | "api_route_with", path, Some(methods)) => {
            let path = scan.path(path);
            add_routes(scan, call.place, &outer, path, methods);
        }
        ("routes", Some(listed), None) => utoipa::add_routes(scan, call.place, &outer, listed),
        ("merge", Some(inner), None) => {
            if let Some(inner) = router(scan, inner, call.place) {
                let mount = Mount::new(outer, PathPart::EMPTY, inner);
                scan.wiring.mounts.push(mount);
            }
        }
        ("nest" | "nest_service" | "nest_api_service", path, Some(inner)) => {
            let path = scan.path(path);
            // Only `nest` takes nothing but routers.
            let unknown = (call.name == "nest").then_some(Router::Unknown);
            if let Some(inner) = router(scan, inner, call.place).or(unknown) {
                scan.wiring.mounts.push(Mount::new(outer, path, inner));
            }
        }
        _ => {}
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
        let name = call
            .name
            .trim_end_matches("_service")
            .trim_end_matches("_with");
        let method = match (name, call.args.at(0)) {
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
        let given = call.args.at(usize::from(name == "on"));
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
    let made = chain
        .calls
        .iter()
        .find(|it| !CHAINED.contains(&it.name) || scan.is_own_getter(it.call));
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
    match path.rsplit_once('.') {
        Some((class, maker)) if MAKERS.contains(&maker) => ROUTERS.contains(&class),
        _ => ROUTERS.contains(&path.as_str()),
    }
}
