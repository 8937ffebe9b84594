//! Koa's router: `router.get(name?, path, handler)`, its `prefix`, and `app.use(router.routes())`.

use sliver_model::wiring::Standing;
use sliver_resolve::{CallSite, Rule, Scan, is_within};

use super::shared::{
    middleware::Stack,
    routers::{METHODS, Style, method_of, path_part, set_prefix},
    values::{call_behind, option},
};

const LIBRARIES: &[&str] = &["@koa/router", "koa-router", "koa"];

pub const RULE: Rule = Rule {
    libraries: LIBRARIES,
    read,
};

static STYLE: Style = Style {
    libraries: LIBRARIES,
    makers: &["Router"],
    chained: &[
        "all",
        "del",
        "delete",
        "get",
        "head",
        "middleware",
        "options",
        "param",
        "patch",
        "post",
        "prefix",
        "put",
        "routes",
        "use",
    ],
    standing,
};

fn standing(library_path: &str) -> Standing {
    if is_within(library_path, "koa") {
        Standing::Application
    } else {
        Standing::Part
    }
}

fn read(scan: &mut Scan) {
    let mut stack = Stack::new(&STYLE);
    for call in scan.calls() {
        if call.name == "use" {
            read_use(scan, &mut stack, &call);
        } else if METHODS.contains(&call.name) {
            read_route(scan, &stack, &call);
        } else if call.name == "register" {
            read_listed_methods(scan, &stack, &call);
        } else {
            read_prefix(scan, &call);
        }
    }
    STYLE.follow_routers(scan);
}

fn read_route<'w>(scan: &mut Scan<'_, 'w>, stack: &Stack, call: &CallSite<'w>) {
    let arguments: Vec<_> = call.args.all().collect();
    let has_name = arguments.len() > 2 && scan.text(arguments[1]).is_some();
    if !has_name {
        return stack.read_route(scan, call);
    }
    if let Some(router) = STYLE.receiver_of_route(scan, call) {
        stack.add_route(scan, call, &router, method_of(call.name), &arguments[1..]);
    }
}

/// Reads `router.register(path, ["get", "post"], handlers)`.
fn read_listed_methods<'w>(scan: &mut Scan<'_, 'w>, stack: &Stack, call: &CallSite<'w>) {
    let arguments: Vec<_> = call.args.all().collect();
    if let [path, methods, handlers, ..] = arguments[..]
        && let Some(router) = STYLE.receiver(scan, call)
    {
        for method in scan.texts(methods).into_iter().flatten() {
            stack.add_route(scan, call, &router, Some(&method), &[path, handlers]);
        }
    }
}

/// `app.use(mount("/api", router.routes()))` gives a prefix too.
fn read_use<'w>(scan: &mut Scan<'_, 'w>, stack: &mut Stack, call: &CallSite<'w>) {
    if let Some(inner) = call.args.at(0).and_then(|used| call_behind(scan, used))
        && scan.is_from(inner.callee, "koa-mount")
    {
        let unwrapped = CallSite {
            args: inner.args,
            ..*call
        };
        return stack.read_use(scan, &unwrapped);
    }
    stack.read_use(scan, call);
}

/// Reads `new Router({ prefix })` and `router.prefix(path)`.
fn read_prefix<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let written = match call.name {
        "prefix" => call.args.at(0),
        _ => option(scan, call.args.at(0), "prefix"),
    };
    if let Some(written) = written
        && let Some(router) = STYLE.router(scan, call.call)
    {
        let prefix = path_part(scan.text(written));
        set_prefix(scan, router, prefix);
    }
}
