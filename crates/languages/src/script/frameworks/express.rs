//! Express: `app.get(path, handler)`, `router.route(path).get(handler)` and `app.use(path, router)`.

use sliver_model::wiring::Standing;
use sliver_resolve::{CallSite, ExprRef, Rule, Scan};

use super::shared::{
    middleware::Stack,
    routers::{METHODS, Style, method_of},
    values::chain_behind,
};

const LIBRARIES: &[&str] = &[
    "express",
    "express-promise-router",
    "express-serve-static-core",
];

pub const RULE: Rule = Rule {
    libraries: LIBRARIES,
    read,
};

static STYLE: Style = Style {
    libraries: LIBRARIES,
    makers: &["Application", "Express", "IRouter", "Router"],
    chained: &[
        "all", "del", "delete", "disable", "enable", "get", "head", "options", "param", "patch",
        "post", "put", "route", "set", "use",
    ],
    standing,
};

fn standing(library_path: &str) -> Standing {
    if library_path.to_lowercase().contains("router") {
        Standing::Part
    } else {
        Standing::Application
    }
}

fn read(scan: &mut Scan) {
    let mut stack = Stack::new(&STYLE);
    for call in scan.calls() {
        if call.name == "use" {
            stack.read_use(scan, &call);
        } else if METHODS.contains(&call.name) {
            match shared_path(scan, &call) {
                Some(path) => read_method_of_route(scan, &stack, &call, path),
                None => stack.read_route(scan, &call),
            }
        }
    }
    STYLE.follow_routers(scan);
}

/// The path of the `router.route(path)` that a call goes on from.
fn shared_path<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> Option<ExprRef<'w>> {
    let mut chain = chain_behind(scan, call.receiver?).into_iter();
    let start = chain.find(|link| !METHODS.contains(&link.name))?;
    if start.name != "route" || start.args.at(1).is_some() {
        return None;
    }
    start.args.at(0)
}

fn read_method_of_route<'w>(
    scan: &mut Scan<'_, 'w>,
    stack: &Stack,
    call: &CallSite<'w>,
    path: ExprRef<'w>,
) {
    if let Some(router) = STYLE.receiver(scan, call) {
        let arguments: Vec<_> = [path].into_iter().chain(call.args.all()).collect();
        stack.add_route(scan, call, &router, method_of(call.name), &arguments);
    }
}
