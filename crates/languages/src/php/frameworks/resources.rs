//! The routes that `Route::resource` and its kin stand for.

use sliver_model::{Expr, wiring::Endpoint};
use sliver_resolve::{CallSite, ExprRef, Scan};

use super::{
    actions, route_name,
    routes::{Definition, without_slashes},
};

struct Action {
    name: &'static str,
    method: &'static str,
    /// Whether its path has the parameter of one item.
    is_of_item: bool,
    /// What its path ends with. Those with an ending show a form, and an API has none.
    ending: &'static str,
}

const fn action(name: &'static str, method: &'static str, is_of_item: bool) -> Action {
    Action {
        name,
        method,
        is_of_item,
        ending: "",
    }
}

const ACTIONS: [Action; 8] = [
    action("index", "GET", false),
    Action {
        ending: "/create",
        ..action("create", "GET", false)
    },
    action("store", "POST", false),
    action("show", "GET", true),
    Action {
        ending: "/edit",
        ..action("edit", "GET", true)
    },
    action("update", "PUT", true),
    action("update", "PATCH", true),
    action("destroy", "DELETE", true),
];

pub(super) fn endpoints<'w>(
    scan: &mut Scan<'_, 'w>,
    definition: &Definition<'_, 'w>,
    call: &CallSite<'w>,
) -> Vec<Endpoint> {
    let Some(first) = call.args.at(0) else {
        return Vec::new();
    };
    let mut endpoints = Vec::new();
    let origin = scan.origin(first);
    if let Expr::Record(record) = origin.get() {
        for field in &record.fields {
            let controller = origin.at(field.value);
            endpoints.extend(resource(scan, definition, call, &field.name, controller));
        }
    } else if let (Some(name), Some(controller)) = (scan.text(first), call.args.at(1)) {
        endpoints = resource(scan, definition, call, &name, controller);
    } else {
        let (router, path) = (definition.router.clone(), definition.path(scan, None));
        endpoints.push(Endpoint::new(call.place.line, router, None, path));
    }
    endpoints
}

fn resource<'w>(
    scan: &mut Scan<'_, 'w>,
    definition: &Definition<'_, 'w>,
    call: &CallSite<'w>,
    written: &str,
    controller: ExprRef<'w>,
) -> Vec<Endpoint> {
    let written = without_slashes(written);
    let (prefix, name) = written.rsplit_once('/').unwrap_or(("", written));
    let mut list = prefix.to_owned();
    let mut item = list.clone();
    for part in name.split('.') {
        let outer = item;
        list = format!("{outer}/{part}");
        item = format!("{list}/{{{}}}", parameter(scan, definition, part));
    }
    if definition.call("shallow").is_some() {
        let last = name.rsplit('.').next().unwrap_or(name);
        item = format!("{prefix}/{last}/{{{}}}", parameter(scan, definition, last));
    }
    let only = listed(scan, definition, call, "only");
    let except = listed(scan, definition, call, "except").unwrap_or_default();
    let controller = actions::controller(scan, definition, controller);
    let middleware = definition.middleware(scan);
    let mut endpoints = Vec::new();
    for action in &ACTIONS {
        let is_it = |name: &String| name == action.name;
        let is_left_out = only.as_ref().is_some_and(|only| !only.iter().any(is_it))
            || except.iter().any(is_it)
            || call.name.starts_with("api") && !action.ending.is_empty();
        if is_left_out {
            continue;
        }
        let start = if action.is_of_item { &item } else { &list };
        let path = definition.path(scan, Some(&format!("{start}{}", action.ending)));
        let router = definition.router.clone();
        let mut endpoint = Endpoint::new(call.place.line, router, Some(action.method), path);
        endpoint.name = Some(route_name(&format!("{name}.{}", action.name)).into());
        endpoint.middleware.clone_from(&middleware);
        if let Some(controller) = controller {
            actions::add_handler(scan, controller, action.name, &mut endpoint);
        }
        endpoints.push(endpoint);
    }
    endpoints
}

/// The actions in `only(…)` or `except(…)`, or under that key of the options.
fn listed<'w>(
    scan: &mut Scan<'_, 'w>,
    definition: &Definition<'_, 'w>,
    resource: &CallSite<'w>,
    option: &str,
) -> Option<Vec<String>> {
    let lists = match definition.call(option) {
        Some(call) => call.args.all().collect(),
        None => vec![scan.field(resource.args.all().skip(1).last()?, option)?],
    };
    let mut names = Vec::new();
    for list in lists {
        names.extend(scan.texts(list).into_iter().flatten());
    }
    Some(names)
}

fn parameter<'w>(scan: &mut Scan<'_, 'w>, definition: &Definition<'_, 'w>, part: &str) -> String {
    let given = definition.call("parameters").and_then(|call| {
        let name = scan.field(call.args.at(0)?, part)?;
        scan.text(name)
    });
    given.unwrap_or_else(|| singular(part)).replace('-', "_")
}

/// By the regular rules of English. The name of a parameter plays no part in matching a request.
fn singular(plural: &str) -> String {
    if let Some(stem) = plural.strip_suffix("ies") {
        return format!("{stem}y");
    }
    let adds_es = ["sses", "shes", "ches", "xes", "tuses"];
    let ending = if adds_es.iter().any(|end| plural.ends_with(end)) {
        "es"
    } else if plural.ends_with("ss") || plural.ends_with("tus") {
        ""
    } else {
        "s"
    };
    plural.strip_suffix(ending).unwrap_or(plural).to_owned()
}
