//! The routers of Django's REST framework: `router.register(prefix, ViewSet)` and `@action`.

use sliver_model::{
    route_path,
    wiring::{Endpoint, PathPart, Place, Router},
};
use sliver_resolve::{CallSite, Decoration, DefRef, ExprRef, Rule, Scan};

use super::{patterns::path_of_regex, rest_views, urls::add_unknown, views};
use crate::python::frameworks::{
    class_views::{self, listed_methods},
    library_names::LibraryNames,
};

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
const LIST_ACTIONS: [(&str, &str); 2] = [("get", "list"), ("post", "create")];
const DETAIL_ACTIONS: [(&str, &str); 4] = [
    ("get", "retrieve"),
    ("put", "update"),
    ("patch", "partial_update"),
    ("delete", "destroy"),
];

/// One path of a view set, below its prefix.
struct ViewSetRoute {
    is_detail: bool,
    /// What follows the prefix, or for a detail the object's key. `None` if that is not known.
    path: Option<String>,
    /// What follows the base name and a dash.
    name: String,
    /// Each HTTP method with the name of its action.
    actions: Vec<(String, String)>,
}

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

/// The list and the detail. Gives `None` for a subclass that has a table of routes of its own.
fn standard_routes<'w>(scan: &mut Scan<'_, 'w>, router: ExprRef<'w>) -> Option<Vec<ViewSetRoute>> {
    let mut list = ViewSetRoute::standard("list", &LIST_ACTIONS);
    let mut detail = ViewSetRoute::standard("detail", &DETAIL_ACTIONS);
    if let Some(class) = scan.class_of(router) {
        if scan.member(class, "routes").is_some() {
            return None;
        }
        let constructor = scan.member(class, "__init__");
        for update in constructor
            .map(|def| scan.decorations_of(def))
            .unwrap_or_default()
        {
            let Some(added) = update.args.at(0).filter(|_| update.name == "update") else {
                continue;
            };
            // The framework's table has the list first and the detail third.
            let attributes = &update.def.get().attributes;
            let written = attributes
                .iter()
                .find(|one| one.target == update.callee.id)?;
            match written.name.as_str() {
                "self.routes[0].mapping.update" => list.actions.extend(views::mapping(scan, added)),
                "self.routes[2].mapping.update" => {
                    detail.actions.extend(views::mapping(scan, added))
                }
                _ => {}
            }
        }
    }
    Some(vec![list, detail])
}

/// The routes of the methods with `@action`, which may be inherited.
fn extra_routes<'w>(scan: &mut Scan<'_, 'w>, view_set: DefRef<'w>) -> Vec<ViewSetRoute> {
    let mut routes = Vec::new();
    for class in scan.ancestors(view_set) {
        let members = scan.members(class);
        for &member in &members {
            let decorations = scan.decorations_of(member);
            if let Some(action) = decorations.iter().find(|one| one.name == "action")
                && scan.member(view_set, &member.get().name) == Some(member)
            {
                let mut route = ViewSetRoute::of_action(scan, action);
                route.actions.extend(mapped_actions(member, &members));
                routes.push(route);
            }
        }
    }
    routes
}

/// The methods with `@action_name.mapping.delete` and the like.
fn mapped_actions(action: DefRef, members: &[DefRef]) -> Vec<(String, String)> {
    let start = format!("{}.mapping.", action.get().name);
    let mut actions = Vec::new();
    for member in members {
        for attribute in &member.get().attributes {
            if let Some(method) = attribute.name.strip_prefix(&start) {
                actions.push((method.to_owned(), member.get().name.to_string()));
            }
        }
    }
    actions
}

impl ViewSetRoute {
    fn standard(name: &str, actions: &[(&str, &str)]) -> Self {
        let owned = |&(method, action): &(&str, &str)| (method.to_owned(), action.to_owned());
        Self {
            is_detail: name == "detail",
            path: Some(String::new()),
            name: name.to_owned(),
            actions: actions.iter().map(owned).collect(),
        }
    }

    fn of_action<'w>(scan: &mut Scan<'_, 'w>, action: &Decoration<'w>) -> Self {
        let function = action.def.get().name.as_str();
        let methods = match action.args.get(0, "methods") {
            Some(listed) => listed_methods(scan, listed),
            None => vec!["get".to_owned()],
        };
        let detail = action
            .args
            .labelled("detail")
            .and_then(|flag| scan.text(flag));
        let mut path = match action.args.labelled("url_path") {
            Some(path) => scan.text(path),
            None => Some(function.to_owned()),
        };
        if detail.is_none() || methods.is_empty() {
            path = None;
        }
        let name = action
            .args
            .labelled("url_name")
            .and_then(|name| scan.text(name));
        Self {
            is_detail: detail.as_deref() == Some("True"),
            path,
            name: name.unwrap_or_else(|| function.replace('_', "-")),
            actions: methods
                .into_iter()
                .map(|method| (method, function.to_owned()))
                .collect(),
        }
    }
}
