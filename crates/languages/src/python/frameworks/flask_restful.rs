//! The resources of Flask-RESTful and Flask-RESTX, and the namespaces of the latter.

use sliver_model::wiring::{Endpoint, Mount, PathPart, Router, RouterSetup};
use sliver_resolve::{Arguments, CallSite, DefRef, ExprRef, Rule, Scan};

use super::{class_views, flask, library_names::LibraryNames};

const PACKAGES: &[&str] = &["flask_restful", "flask_restx", "flask_restplus"];

pub const RULE: Rule = Rule {
    libraries: PACKAGES,
    read,
};

const APIS: LibraryNames = LibraryNames {
    packages: PACKAGES,
    names: &["Api"],
};
const NAMESPACES: LibraryNames = LibraryNames {
    packages: PACKAGES,
    names: &["Namespace", "namespace"],
};

fn read(scan: &mut Scan) {
    for call in APIS.constructions(scan) {
        if let Some(api) = scan.router(call.call, &[]) {
            let mut setup = RouterSetup::of(api.clone());
            setup.prefix = Some(scan.path(call.args.labelled("prefix")));
            scan.wiring.routers.push(setup);
            mount_api(scan, api, &call);
        }
    }
    for call in scan.calls_named(&["init_app"]) {
        if let Some(api) = router(scan, call.receiver) {
            mount_api(scan, api, &call);
        }
    }
    for call in NAMESPACES.calls(scan) {
        read_namespace(scan, &call);
    }
    for call in scan.calls_named(&["add_namespace"]) {
        if let Some(api) = router(scan, call.receiver)
            && let Some(namespace) = router(scan, call.args.get(0, "ns"))
        {
            let path = call.args.get(1, "path");
            let mut mount = Mount::new(api, scan.path(path), namespace);
            mount.replaces_prefix = path.is_some();
            scan.wiring.mounts.push(mount);
        }
    }
    read_resources(scan);
}

fn router<'w>(scan: &mut Scan<'_, 'w>, expr: Option<ExprRef<'w>>) -> Option<Router> {
    let expr = expr?;
    if APIS.has(scan, expr) || NAMESPACES.has(scan, expr) {
        return scan.router(expr, &[]);
    }
    None
}

/// For a call whose first argument is an application or a blueprint.
fn mount_api<'w>(scan: &mut Scan<'_, 'w>, api: Router, call: &CallSite<'w>) {
    if let Some(parent) = flask::router(scan, call.args.get(0, "app")) {
        let mount = Mount::new(parent, PathPart::EMPTY, api);
        scan.wiring.mounts.push(mount);
    }
}

/// `Namespace("cats")`, or `api.namespace("cats")`, which also mounts it.
fn read_namespace<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let Some(namespace) = scan.router(call.call, &[]) else {
        return;
    };
    let mut setup = RouterSetup::of(namespace.clone());
    let path = call.args.labelled("path").or(call.args.get(0, "name"));
    setup.prefix = Some(scan.path(path));
    scan.wiring.routers.push(setup);
    if call.name == "namespace"
        && let Some(api) = router(scan, call.receiver)
    {
        let mount = Mount::new(api, PathPart::EMPTY, namespace);
        scan.wiring.mounts.push(mount);
    }
}

fn read_resources(scan: &mut Scan) {
    for decoration in scan.decorations_named(&["route", "resource"]) {
        if let Some(router) = router(scan, decoration.receiver) {
            let line = scan.place_of(decoration.def).line;
            for path in decoration.args.positional() {
                let endpoint = Endpoint::new(line, router.clone(), None, scan.path(Some(path)));
                add_resource(scan, endpoint, Some(decoration.def), decoration.args);
            }
        }
    }
    for call in scan.calls_named(&["add_resource"]) {
        if let Some(router) = router(scan, call.receiver) {
            let class = call.args.at(0).and_then(|class| scan.class_of(class));
            for path in call.args.positional().skip(1) {
                let path = scan.path(Some(path));
                let endpoint = Endpoint::new(call.place.line, router.clone(), None, path);
                add_resource(scan, endpoint, class, call.args);
            }
        }
    }
}

fn add_resource<'w>(
    scan: &mut Scan<'_, 'w>,
    mut endpoint: Endpoint,
    class: Option<DefRef<'w>>,
    args: Arguments<'w>,
) {
    let name = args.labelled("endpoint").and_then(|name| scan.text(name));
    endpoint.name = name.map(|name| flask::route_name(&name).into());
    let listed = args.labelled("methods");
    let methods = listed.map(|listed| class_views::listed_methods(scan, listed));
    let answers = class_views::answers(scan, class, Some(methods.unwrap_or_default()));
    class_views::add_endpoints(scan, &endpoint, answers);
}
