//! The routes of Flask: `@app.route`, blueprints, `add_url_rule` and class views.

use sliver_model::wiring::{Endpoint, Mount, Router, RouterSetup, Standing};
use sliver_resolve::{CallSite, Decoration, DefRef, ExprRef, Rule, Scan};

use super::{
    class_views::{self, HTTP_METHODS},
    library_names::LibraryNames,
    routers::{RouterClasses, is_untyped_parameter},
};

/// Flask, and the libraries that have its classes.
pub const PACKAGES: &[&str] = &["flask", "quart", "apiflask", "flask_smorest"];

pub const RULE: Rule = Rule {
    libraries: PACKAGES,
    read,
};

const APPLICATIONS: LibraryNames = LibraryNames {
    packages: PACKAGES,
    names: &["Flask", "Quart", "APIFlask"],
};
const ROUTERS: LibraryNames = LibraryNames {
    packages: PACKAGES,
    names: &["Flask", "Quart", "APIFlask", "Blueprint", "APIBlueprint"],
};
const CLASSES: RouterClasses = RouterClasses {
    all: ROUTERS,
    applications: APPLICATIONS,
};

/// Flask separates a blueprint's name from a view's by a dot, and the index by a colon.
pub fn route_name(endpoint: &str) -> String {
    endpoint.replace('.', ":")
}

fn read(scan: &mut Scan) {
    for call in ROUTERS.constructions(scan) {
        read_router(scan, &call);
    }
    for decoration in scan.decorations_named(&[&HTTP_METHODS[..], &["route"]].concat()) {
        read_decoration(scan, &decoration);
    }
    for call in scan.calls_named(&["add_url_rule"]) {
        read_added_rule(scan, &call);
    }
    for call in scan.calls_named(&["register_blueprint"]) {
        read_mount(scan, &call);
    }
    for hook in scan.decorations_named(&["before_request", "after_request"]) {
        if let Some(router) = router(scan, hook.receiver) {
            let mut setup = RouterSetup::of(router);
            setup.middleware.extend(hook.def.symbol());
            scan.wiring.routers.push(setup);
        }
    }
    scan.mount_passed_routers(&[], |scan, argument| ROUTERS.has(scan, argument));
}

pub fn router<'w>(scan: &mut Scan<'_, 'w>, receiver: Option<ExprRef<'w>>) -> Option<Router> {
    let receiver = receiver?;
    if let Some(router) = CLASSES.router(scan, receiver) {
        return Some(router);
    }
    // A repository's one application, as `current_app` is.
    if scan.is_from(receiver, "flask.current_app") {
        return Some(Router::Root);
    }
    None
}

/// The name of the blueprint that all of this file's routes are on, for `url_for(".index")`.
pub fn blueprint_of_file(scan: &mut Scan) -> Option<String> {
    let decorations = scan.decorations_named(&[&HTTP_METHODS[..], &["route"]].concat());
    let mut names = Vec::new();
    for decoration in decorations {
        let made = scan.origin(decoration.receiver?);
        let call = CallSite::of(made, scan.place_of(decoration.def))?;
        names.push(scan.text(call.args.get(0, "name")?)?);
    }
    names.dedup();
    if names.len() > 1 { None } else { names.pop() }
}

fn read_router<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let Some(router) = scan.router(call.call, &[]) else {
        return;
    };
    let mut setup = RouterSetup::of(router);
    if APPLICATIONS.has(scan, call.callee) {
        setup.standing = Standing::Application;
    } else {
        setup.prefix = Some(scan.path(call.args.labelled("url_prefix")));
        let name = call.args.get(0, "name");
        setup.namespace = name.and_then(|name| scan.text(name)).map(Into::into);
    }
    scan.wiring.routers.push(setup);
}

fn read_mount<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let (Some(parent), Some(blueprint)) =
        (router(scan, call.receiver), call.args.get(0, "blueprint"))
    else {
        return;
    };
    let prefix = call.args.labelled("url_prefix");
    for blueprint in class_views::each_value(scan, blueprint) {
        if let Some(child) = router(scan, Some(blueprint)) {
            let mut mount = Mount::new(parent.clone(), scan.path(prefix), child);
            mount.replaces_prefix = prefix.is_some();
            let name = call.args.labelled("name");
            mount.namespace = name.and_then(|name| scan.text(name)).map(Into::into);
            scan.wiring.mounts.push(mount);
        }
    }
}

fn read_decoration<'w>(scan: &mut Scan<'_, 'w>, decoration: &Decoration<'w>) {
    let Some(receiver) = decoration.receiver else {
        return;
    };
    // FastAPI's rule reads the same decorators on a parameter, and would list each route again.
    let has_other_reader = scan.uses_library("fastapi") || scan.uses_library("starlette");
    if has_other_reader && is_untyped_parameter(scan, receiver) {
        return;
    }
    let (Some(router), Some(path)) = (router(scan, Some(receiver)), decoration.args.get(0, "rule"))
    else {
        return;
    };
    let line = scan.place_of(decoration.def).line;
    let mut endpoint = Endpoint::new(line, router, None, scan.path(Some(path)));
    endpoint.name = match decoration.args.labelled("endpoint") {
        Some(name) => scan.text(name).map(|name| route_name(&name).into()),
        None => Some(decoration.def.get().name.clone()),
    };
    let methods = match decoration.args.labelled("methods") {
        Some(listed) => Some(class_views::listed_methods(scan, listed)),
        None if decoration.name == "route" => None,
        None => Some(vec![decoration.name.to_owned()]),
    };
    let answers = class_views::answers(scan, Some(decoration.def), methods);
    class_views::add_endpoints(scan, &endpoint, answers);
}

fn read_added_rule<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let (Some(router), Some(view)) = (router(scan, call.receiver), call.args.get(2, "view_func"))
    else {
        return;
    };
    let mut name = call.args.get(1, "endpoint");
    let mut handler = scan.definition(view);
    if let Some(made) = CallSite::of(scan.origin(view), call.place)
        && made.name == "as_view"
    {
        handler = made.receiver.and_then(|class| scan.class_of(class));
        name = name.or(made.args.get(0, "name"));
    }
    let path = scan.path(call.args.get(0, "rule"));
    let mut endpoint = Endpoint::new(call.place.line, router, None, path);
    endpoint.name = match name.and_then(|name| scan.text(name)) {
        Some(name) => Some(route_name(&name).into()),
        None => handler.map(|handler| handler.get().name.clone()),
    };
    let listed = call
        .args
        .labelled("methods")
        .or_else(|| methods_of_class(scan, handler?));
    let methods = listed.map(|listed| class_views::listed_methods(scan, listed));
    let answers = class_views::answers(scan, handler, methods);
    class_views::add_endpoints(scan, &endpoint, answers);
}

fn methods_of_class<'w>(scan: &mut Scan<'_, 'w>, view: DefRef<'w>) -> Option<ExprRef<'w>> {
    if !view.get().kind.is_class_like() {
        return None;
    }
    Some(scan.member(view, "methods")?.value())
}
