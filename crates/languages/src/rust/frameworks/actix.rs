//! Actix Web's applications, scopes and resources, and the attributes that make a function a route.

use sliver_model::{
    Expr,
    wiring::{Endpoint, Mount, PathPart, Place, Router, RouterSetup},
};
use sliver_resolve::{CallSite, Decoration, ExprRef, Rule, Scan};

use super::{
    chains::{Chain, handler, method_named, method_of, middleware, route_of_unknown_router},
    test_modules::TestModules,
};

pub const RULE: Rule = Rule {
    libraries: &["actix_web"],
    read,
};

const VERBS: &[&str] = &["delete", "get", "head", "options", "patch", "post", "put"];
/// The methods that return their own receiver.
const CHAINED: &[&str] = &[
    "app_data",
    "configure",
    "data",
    "data_factory",
    "default_service",
    "delete",
    "external_resource",
    "get",
    "guard",
    "head",
    "name",
    "patch",
    "post",
    "put",
    "route",
    "service",
    "to",
    "wrap",
    "wrap_fn",
];
/// The last names of the types of routers, and of the functions that make them.
const ROUTERS: &[&str] = &[
    "App",
    "HttpServiceFactory",
    "Resource",
    "Scope",
    "ServiceConfig",
    "resource",
    "scope",
];

fn read(scan: &mut Scan) {
    let tests = TestModules::of(scan);
    for attribute in scan.decorations_named(&[VERBS, &["route"]].concat()) {
        if !tests.contain(scan.place_of(attribute.def).line) && is_actixs(scan, attribute.callee) {
            attributed_function(scan, &attribute);
        }
    }
    for call in scan.calls() {
        if tests.contain(call.place.line) {
            continue;
        }
        if matches!(call.name, "new" | "scope" | "resource") && is_actixs(scan, call.callee) {
            made_router(scan, &call);
        } else if call.args.at(0).is_none() {
            continue;
        } else if !CHAINED.contains(&call.name) || scan.definition(call.callee).is_some() {
            passed_routers(scan, &call);
        } else if let Some(outer) = call.receiver.and_then(|it| router(scan, it, call.place)) {
            read_method(scan, &call, outer);
        } else if call.name == "route" {
            route_of_unknown_router(scan, &call, "actix_web");
        }
    }
}

/// The function is a router of its own, which `service` mounts.
fn attributed_function<'w>(scan: &mut Scan<'_, 'w>, attribute: &Decoration<'w>) {
    let place = scan.place_of(attribute.def);
    let path = scan.path(attribute.args.at(0));
    let mut methods = Vec::from_iter(method_named(attribute.name));
    for argument in attribute.args.all() {
        if matches!(argument.get(), Expr::Labelled(label, _) if label == "method") {
            methods.extend(method_of(scan, argument));
        }
    }
    for method in methods {
        let router = Router::Symbol(place.from);
        let mut endpoint = Endpoint::new(place.line, router, Some(method), path.clone());
        endpoint.handlers.push(place.from);
        scan.wiring.endpoints.push(endpoint);
    }
}

fn made_router<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let Some(made) = router(scan, call.call, call.place) else {
        return;
    };
    let Some(paths) = call.args.at(0) else {
        return scan.application(made);
    };
    for path in scan.texts(paths) {
        scan.wiring.routers.push(RouterSetup {
            prefix: Some(PathPart::of(path)),
            ..RouterSetup::of(made.clone())
        });
    }
}

fn read_method<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>, outer: Router) {
    let Some(last) = call.args.all().last() else {
        return;
    };
    let place = call.place;
    match call.name {
        "service" => {
            for service in scan.items(last).unwrap_or(vec![last]) {
                let inner = router(scan, service, place);
                let inner = inner.or_else(|| scan.symbol(service).map(Router::Symbol));
                mount(scan, &outer, inner);
            }
        }
        "configure" => {
            let inner = match scan.origin(last).get() {
                Expr::Function(_) => None,
                _ => scan.symbol(last).map(|it| Router::Parameter(it, 0)),
            };
            mount(scan, &outer, inner);
        }
        "wrap" => {
            let middleware = Vec::from_iter(middleware(scan, call));
            scan.wiring.routers.push(RouterSetup {
                middleware,
                ..RouterSetup::of(outer)
            });
        }
        "route" => route(scan, call, outer, last),
        name if name == "to" || VERBS.contains(&name) => {
            let mut endpoint =
                Endpoint::new(place.line, outer, method_named(name), PathPart::EMPTY);
            endpoint.handlers.extend(handler(scan, last, place));
            scan.wiring.endpoints.push(endpoint);
        }
        _ => {}
    }
}

/// `given` is a chain such as `web::get().to(list)`. A resource's route has no path of its own.
fn route<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>, outer: Router, given: ExprRef<'w>) {
    let path = scan.path(call.args.at(1).and(call.args.at(0)));
    let mut endpoint = Endpoint::new(call.place.line, outer, None, path);
    let chain = Chain::of(scan, given, call.place);
    if !is_actixs(scan, chain.start) {
        endpoint.path = PathPart::Unknown;
    }
    for link in chain.calls {
        let method = match (link.name, link.args.at(0)) {
            ("to", Some(function)) => {
                endpoint
                    .handlers
                    .extend(handler(scan, function, call.place));
                None
            }
            ("method", Some(method)) => method_of(scan, method),
            (name, _) => method_named(name),
        };
        endpoint.method = method.map(Into::into).or(endpoint.method);
    }
    scan.wiring.endpoints.push(endpoint);
}

fn passed_routers<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    for (parameter, argument) in scan.marked_arguments(call) {
        if let Some(passed) = router(scan, argument, call.place) {
            mount(scan, &passed, Some(parameter));
        }
    }
}

fn mount(scan: &mut Scan, outer: &Router, inner: Option<Router>) {
    let mount = inner.map(|inner| Mount::new(outer.clone(), PathPart::EMPTY, inner));
    scan.wiring.mounts.extend(mount);
}

fn router<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>, place: Place) -> Option<Router> {
    let chain = Chain::of(scan, expr, place);
    let made = chain.calls.iter().find(|it| !CHAINED.contains(&it.name));
    let start = made.map_or(chain.start, |call| call.call);
    // The parameter of the closure in `app.configure(|config| …)` is as good as `app`.
    if let Expr::ParamOf(expected, 0) = start.get()
        && let Expr::Expected { call, .. } = start.at(*expected).get()
    {
        let configure = CallSite::of(start.at(*call), place)?;
        let configured = configure
            .receiver
            .filter(|_| configure.name == "configure")?;
        return router(scan, configured, place);
    }
    let path = scan.library_path(start)?;
    let name = path.trim_end_matches(".new").rsplit('.').next()?;
    if !ROUTERS.contains(&name) || !is_actixs(scan, start) {
        return None;
    }
    scan.router(expr, CHAINED)
}

/// A star import leaves the crate out of a path.
fn is_actixs<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> bool {
    let path = scan.library_path(expr).unwrap_or_default();
    let first = path.split('.').next().unwrap_or_default();
    first == "actix_web" || first == "web" || ROUTERS.contains(&first) || VERBS.contains(&first)
}
