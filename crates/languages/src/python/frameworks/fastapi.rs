//! The routes of FastAPI: `@router.get(…)`, `add_api_route` and `include_router`.

use sliver_model::wiring::{Endpoint, Mount, Router, RouterSetup, Standing};
use sliver_resolve::{Arguments, CallSite, DefRef, ExprRef, Rule, Scan};

use super::{
    class_views::{self, HTTP_METHODS},
    depends::dependencies_in,
    library_names::LibraryNames,
    routers::RouterClasses,
};

pub const RULE: Rule = Rule {
    libraries: &["fastapi", "starlette"],
    read,
};

const APPLICATIONS: LibraryNames = LibraryNames {
    packages: &["fastapi", "starlette"],
    names: &["FastAPI", "Starlette"],
};
pub const ROUTERS: LibraryNames = LibraryNames {
    packages: &["fastapi", "starlette"],
    names: &["FastAPI", "Starlette", "APIRouter", "Router"],
};
const CLASSES: RouterClasses = RouterClasses {
    all: ROUTERS,
    applications: APPLICATIONS,
};

/// The decorators that take their methods as an argument.
const GENERAL_DECORATORS: [&str; 4] = ["api_route", "route", "websocket", "websocket_route"];
const ADDING_CALLS: [&str; 4] = [
    "add_api_route",
    "add_route",
    "add_api_websocket_route",
    "add_websocket_route",
];

fn read(scan: &mut Scan) {
    for call in ROUTERS.constructions(scan) {
        read_router(scan, &call);
    }
    for decoration in scan.decorations_named(&[&HTTP_METHODS[..], &GENERAL_DECORATORS].concat()) {
        if let Some(router) = router(scan, decoration.receiver) {
            let written = Written {
                line: scan.place_of(decoration.def).line,
                name: decoration.name,
                args: decoration.args,
            };
            add_endpoints(scan, router, written, Some(decoration.def));
        }
    }
    for call in scan.calls_named(&ADDING_CALLS) {
        if let Some(router) = router(scan, call.receiver) {
            add_endpoints_of_call(scan, router, &call);
        }
    }
    for call in scan.calls_named(&["include_router", "mount"]) {
        if let Some(parent) = router(scan, call.receiver) {
            read_mount(scan, parent, &call);
        }
    }
    read_middleware(scan);
    scan.mount_passed_routers(&[], |scan, argument| ROUTERS.has(scan, argument));
}

fn router<'w>(scan: &mut Scan<'_, 'w>, receiver: Option<ExprRef<'w>>) -> Option<Router> {
    CLASSES.router(scan, receiver?)
}

fn read_router<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let Some(router) = scan.router(call.call, &[]) else {
        return;
    };
    let mut setup = RouterSetup::of(router);
    if APPLICATIONS.has(scan, call.callee) {
        setup.standing = Standing::Application;
    }
    setup.prefix = Some(scan.path(call.args.labelled("prefix")));
    setup.middleware = dependencies_in(scan, call.args.labelled("dependencies"));
    scan.wiring.routers.push(setup);
}

fn read_mount<'w>(scan: &mut Scan<'_, 'w>, parent: Router, call: &CallSite<'w>) {
    let (child, prefix) = match call.name {
        "mount" => (call.args.get(1, "app"), call.args.get(0, "path")),
        _ => (call.args.get(0, "router"), call.args.labelled("prefix")),
    };
    let Some(child) = child else {
        return;
    };
    for child in class_views::each_value(scan, child) {
        if let Some(child) = router(scan, Some(child)) {
            let mut mount = Mount::new(parent.clone(), scan.path(prefix), child);
            mount.middleware = dependencies_in(scan, call.args.labelled("dependencies"));
            scan.wiring.mounts.push(mount);
        }
    }
}

/// `@app.middleware("http")`, and `app.add_middleware` with a class of the repository.
fn read_middleware(scan: &mut Scan) {
    let mut found = Vec::new();
    for decoration in scan.decorations_named(&["middleware"]) {
        found.push((decoration.receiver, Some(decoration.def)));
    }
    for call in scan.calls_named(&["add_middleware"]) {
        if let Some(class) = call.args.at(0).and_then(|class| scan.class_of(class)) {
            let dispatch = scan.member(class, "dispatch");
            found.push((call.receiver, dispatch.or(scan.member(class, "__call__"))));
        }
    }
    for (receiver, function) in found {
        if let Some(router) = router(scan, receiver) {
            let mut setup = RouterSetup::of(router);
            setup.middleware.extend(function.and_then(DefRef::symbol));
            scan.wiring.routers.push(setup);
        }
    }
}

/// A decorator or a call that makes a route. Its first argument is the path.
struct Written<'w> {
    line: u32,
    name: &'w str,
    args: Arguments<'w>,
}

/// For a call that takes a path and then an endpoint.
pub fn add_endpoints_of_call<'w>(scan: &mut Scan<'_, 'w>, router: Router, call: &CallSite<'w>) {
    let endpoint = call.args.get(1, "endpoint").or(call.args.labelled("route"));
    let handler = endpoint.and_then(|endpoint| scan.definition(endpoint));
    let written = Written {
        line: call.place.line,
        name: call.name,
        args: call.args,
    };
    add_endpoints(scan, router, written, handler);
}

fn add_endpoints<'w>(
    scan: &mut Scan<'_, 'w>,
    router: Router,
    written: Written<'w>,
    handler: Option<DefRef<'w>>,
) {
    let Some(path) = written.args.get(0, "path") else {
        return;
    };
    let mut endpoint = Endpoint::new(written.line, router, None, scan.path(Some(path)));
    endpoint.name = match written.args.labelled("name") {
        Some(name) => scan.text(name).map(Into::into),
        None => handler.map(|handler| handler.get().name.clone()),
    };
    endpoint.middleware = dependencies_in(scan, written.args.labelled("dependencies"));
    let methods = if HTTP_METHODS.contains(&written.name) {
        Some(vec![written.name.to_owned()])
    } else {
        let listed = written.args.labelled("methods");
        listed.map(|listed| class_views::listed_methods(scan, listed))
    };
    let answers = class_views::answers(scan, handler, methods);
    class_views::add_endpoints(scan, &endpoint, answers);
}
