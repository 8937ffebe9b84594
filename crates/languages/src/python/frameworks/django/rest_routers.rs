//! The routers of Django's REST framework: `router.register(prefix, ViewSet)` and `@action`.

use sliver_model::{
    Expr, route_path,
    wiring::{Endpoint, Mount, PathPart, Place, Router},
};
use sliver_resolve::{CallSite, DefRef, ExprRef, Rule, Scan};

use super::{
    patterns::path_of_regex,
    rest_views,
    urls::add_unknown,
    view_sets::{extra_routes, standard_routes},
    views,
};
use crate::python::frameworks::{class_views, library_names::LibraryNames};

pub const RULE: Rule = Rule {
    libraries: &["rest_framework"],
    read,
};

const ROUTERS: LibraryNames = LibraryNames {
    packages: &["rest_framework", "rest_framework_nested"],
    names: &[
        "DefaultRouter",
        "SimpleRouter",
        "NestedDefaultRouter",
        "NestedSimpleRouter",
    ],
};
const ROUTERS_WITH_ROOT: LibraryNames = LibraryNames {
    packages: ROUTERS.packages,
    names: &["DefaultRouter"],
};

pub fn router<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Option<Router> {
    if !ROUTERS.has(scan, expr) {
        return None;
    }
    scan.router(expr, &[])
}

fn read(scan: &mut Scan) {
    for call in ROUTERS_WITH_ROOT.constructions(scan) {
        if let Some(router) = scan.router(call.call, &[]) {
            let mut root = Endpoint::new(call.place.line, router, Some("get"), PathPart::EMPTY);
            root.name = Some("api-root".into());
            scan.wiring.endpoints.push(root);
        }
    }
    for call in scan.calls_named(&["register"]) {
        if let Some(receiver) = call.receiver
            && let Some(router) = router(scan, receiver)
            && register(scan, &call, receiver, &router).is_none()
        {
            add_unknown(scan, call.place);
        }
    }
    for call in scan.calls_named(&["extend"]) {
        if let Some(parent) = owner_of_registry(scan, call.receiver)
            && let Some(child) = owner_of_registry(scan, call.args.at(0))
        {
            scan.wiring
                .mounts
                .push(Mount::new(parent, PathPart::EMPTY, child));
        }
    }
}

/// The router of `router.registry`, which is its list of view sets.
fn owner_of_registry<'w>(scan: &mut Scan<'_, 'w>, list: Option<ExprRef<'w>>) -> Option<Router> {
    let list = list?;
    match list.get() {
        Expr::Member(owner, name, _) if name == "registry" => router(scan, list.at(*owner)),
        _ => None,
    }
}

/// Gives `None` if the routes are not known.
fn register<'w>(
    scan: &mut Scan<'_, 'w>,
    call: &CallSite<'w>,
    receiver: ExprRef<'w>,
    router: &Router,
) -> Option<()> {
    let view_set = scan.class_of(call.args.get(1, "viewset")?)?;
    let prefix =
        prefix_of_router(scan, receiver, call.place)? + &scan.text(call.args.get(0, "prefix")?)?;
    let base_name = match call
        .args
        .get(2, "basename")
        .or(call.args.labelled("base_name"))
    {
        Some(name) => scan.text(name),
        None => rest_views::model_of_view(scan, view_set)
            .map(|model| model.get().name.as_str().to_lowercase()),
    };
    let key = format!("(?P<{}>[^/]+)", lookup_name(scan, view_set));
    let has_slash = has_trailing_slash(scan, receiver, call.place);
    let allowed = views::allowed_methods(scan, Some(view_set));
    let mut routes = standard_routes(scan, receiver)?;
    routes.extend(extra_routes(scan, view_set));
    for route in routes {
        let mut regex = prefix.clone();
        if route.is_detail {
            regex = route_path::join(&regex, &key);
        }
        let Some(path) = &route.path else {
            add_unknown(scan, call.place);
            continue;
        };
        let path = route_path::join(&regex, path);
        let slash = if has_slash && !path.is_empty() {
            "/"
        } else {
            ""
        };
        let path = path_of_regex(&format!("{path}{slash}"));
        let mut endpoint = Endpoint::new(call.place.line, router.clone(), None, path);
        endpoint.name = base_name
            .as_ref()
            .map(|base| format!("{base}-{}", route.name).into());
        let mut answers = Vec::new();
        for (method, action) in &route.actions {
            if allowed.contains(&method.as_str()) {
                answers.extend(rest_views::answer(scan, view_set, method, action));
            }
        }
        class_views::add_endpoints(scan, &endpoint, answers);
    }
    Some(())
}

/// It is empty, but for `NestedSimpleRouter(parent, "shops", lookup="shop")`.
fn prefix_of_router<'w>(
    scan: &mut Scan<'_, 'w>,
    mut router: ExprRef<'w>,
    place: Place,
) -> Option<String> {
    const MAX_NESTING: usize = 8;
    let mut prefix = String::new();
    for _ in 0..MAX_NESTING {
        let made = CallSite::of(scan.origin(router), place);
        let Some(nested) = made.filter(|made| made.name.starts_with("Nested")) else {
            return Some(prefix);
        };
        let parent = scan.text(nested.args.get(1, "parent_prefix")?)?;
        let lookup = scan.text(nested.args.labelled("lookup")?)?;
        prefix = format!("{parent}/(?P<{lookup}_pk>[^/]+)/{prefix}");
        router = nested.args.get(0, "parent_router")?;
    }
    None
}

fn has_trailing_slash<'w>(scan: &mut Scan<'_, 'w>, router: ExprRef<'w>, place: Place) -> bool {
    let made = CallSite::of(scan.origin(router), place);
    let flag = made.and_then(|made| made.args.labelled("trailing_slash"));
    flag.and_then(|flag| scan.text(flag)).as_deref() != Some("False")
}

fn lookup_name<'w>(scan: &mut Scan<'_, 'w>, view_set: DefRef<'w>) -> String {
    for field in ["lookup_url_kwarg", "lookup_field"] {
        if let Some(field) = scan.member(view_set, field)
            && let Some(name) = scan.text(field.value())
        {
            return name;
        }
    }
    "pk".to_owned()
}
