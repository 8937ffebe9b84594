//! Chi's routers, with `Route`, `Group`, `With` and `Mount`.

use sliver_model::{
    Expr,
    wiring::{Endpoint, PathPart, Router},
};
use sliver_resolve::{CallSite, ExprRef, Rule, Scan};

use super::{
    net_http,
    routers::{Library, library_behind, router_behind},
    routes::{self, Routes},
};

pub const RULE: Rule = Rule {
    libraries: &[LIBRARY.module],
    read: |scan| routes::read(scan, &LIBRARY),
};

pub const LIBRARY: Library = Library {
    module: "github.com/go-chi/chi",
    makers: &["NewMux", "NewRouter"],
    top_types: &[],
    part_types: &["Mux", "Router"],
    methods: &[
        "Connect",
        "Delete",
        "Get",
        "Group",
        "Handle",
        "HandleFunc",
        "Head",
        "Method",
        "MethodFunc",
        "Mount",
        "Options",
        "Patch",
        "Post",
        "Put",
        "Route",
        "Trace",
        "Use",
        "With",
    ],
    read_method,
};

fn read_method<'w>(routes: &mut Routes<'_, '_, 'w>, call: &CallSite<'w>, router: Router) {
    match (call.name, call.args.at(0)) {
        ("With", _) => {
            if let Some(inner) = routes.router(call.call) {
                routes.mount(router, PathPart::EMPTY, inner.clone());
                routes.add_middleware(inner, call.args.all());
            }
        }
        (_, None) => {}
        ("Use", _) => routes.add_middleware(router, call.args.all()),
        ("Group", _) => nest(routes, call, router, PathPart::EMPTY),
        ("Route", path) => {
            let prefix = routes.scan.path(path);
            nest(routes, call, router, prefix);
        }
        ("Mount", Some(path)) => mount(routes, call, router, path),
        ("Method" | "MethodFunc", Some(method)) => routes.endpoint_for(call, router, method),
        (name, Some(pattern)) => {
            let pattern = routes.scan.text(pattern);
            let (method, path) = match pattern.as_deref() {
                Some(pattern) if name.starts_with("Handle") => {
                    let (method, path) = net_http::split_method(pattern);
                    (method, Some(path))
                }
                path => (Some(name), path),
            };
            // The `/` of a router inside another answers with or without a slash.
            let path = path.map(|path| if path == "/" { "" } else { path });
            let endpoint = Endpoint::new(call.place.line, router, method, PathPart::of(path));
            routes.endpoint(call, endpoint, 1);
        }
    }
}

/// The call's last argument is a function that fills a new router, which the call also returns.
fn nest<'w>(routes: &mut Routes<'_, '_, 'w>, call: &CallSite<'w>, outer: Router, prefix: PathPart) {
    let filler = call.args.all().last();
    let given = filler.and_then(|filler| router_given_to(routes, filler));
    for inner in given.into_iter().chain(routes.router(call.call)) {
        routes.mount(outer.clone(), prefix.clone(), inner);
    }
}

fn router_given_to<'w>(routes: &mut Routes<'_, '_, 'w>, function: ExprRef<'w>) -> Option<Router> {
    if let Some(parameter) = routes.first_parameter(function) {
        return Some(parameter);
    }
    let origin = routes.scan.origin(function);
    match origin.get() {
        Expr::Call { callee, .. } => routes.scan.symbol(origin.at(*callee)).map(Router::Symbol),
        _ => Some(Router::Parameter(routes.scan.symbol(function)?, 0)),
    }
}

fn mount<'w>(
    routes: &mut Routes<'_, '_, 'w>,
    call: &CallSite<'w>,
    outer: Router,
    path: ExprRef<'w>,
) {
    let Some(handler) = call.args.at(1) else {
        return;
    };
    let path = routes.scan.text(path);
    let Some(inner) = router_behind(routes.scan, handler) else {
        if may_be_any_handler(routes.scan, handler) {
            routes.mount(outer.clone(), PathPart::Unknown, Router::Unknown);
        }
        let below = path.map(|path| format!("{}/*", path.trim_end_matches('/')));
        let endpoint = Endpoint::new(call.place.line, outer, None, PathPart::of(below));
        routes.endpoint(call, endpoint, 1);
        return;
    };
    // Any other router reads the request's whole path, and not what is left of it.
    let library = library_behind(routes.scan, handler);
    let origin = routes.scan.origin(handler);
    if library.is_some_and(|library| library.module == LIBRARY.module)
        && !net_http::strips_prefix(routes.scan, origin)
    {
        routes.mount(outer, PathPart::of(path), inner);
    } else {
        routes.mount(Router::Root, PathPart::EMPTY, inner);
    }
}

/// A parameter or a field, of which nothing is known but that it serves requests.
fn may_be_any_handler<'w>(scan: &mut Scan<'_, 'w>, handler: ExprRef<'w>) -> bool {
    !matches!(scan.origin(handler).get(), Expr::Call { .. })
        && scan.library_path(handler).as_deref() == Some("net/http.Handler")
}
