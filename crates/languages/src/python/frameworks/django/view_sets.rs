//! The paths that a router gives a view set: its list, its detail and those of `@action`.

use sliver_resolve::{Decoration, DefRef, ExprRef, Scan};

use super::views;
use crate::python::frameworks::class_views::listed_methods;

const LIST_ACTIONS: [(&str, &str); 2] = [("get", "list"), ("post", "create")];
const DETAIL_ACTIONS: [(&str, &str); 4] = [
    ("get", "retrieve"),
    ("put", "update"),
    ("patch", "partial_update"),
    ("delete", "destroy"),
];

/// One path of a view set, below its prefix.
pub struct ViewSetRoute {
    pub is_detail: bool,
    /// What follows the prefix, or for a detail the object's key. `None` if that is not known.
    pub path: Option<String>,
    /// What follows the base name and a dash.
    pub name: String,
    /// Each HTTP method with the name of its action.
    pub actions: Vec<(String, String)>,
}

/// The list and the detail. Gives `None` for a subclass that has a table of routes of its own.
pub fn standard_routes<'w>(
    scan: &mut Scan<'_, 'w>,
    router: ExprRef<'w>,
) -> Option<Vec<ViewSetRoute>> {
    let mut list = ViewSetRoute::standard("list", &LIST_ACTIONS);
    let mut detail = ViewSetRoute::standard("detail", &DETAIL_ACTIONS);
    if let Some(class) = scan.class_of(router) {
        let table = scan.member(class, "routes");
        if table.is_some_and(|table| scan.items(table.value()).is_some()) {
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
pub fn extra_routes<'w>(scan: &mut Scan<'_, 'w>, view_set: DefRef<'w>) -> Vec<ViewSetRoute> {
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
