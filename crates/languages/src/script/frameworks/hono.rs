//! Hono: `app.get(path, handler)`, `app.on`, `app.route(path, child)`, `basePath` and `app.openapi`.

use sliver_model::{
    Expr,
    wiring::{PathPart, Router, Standing},
};
use sliver_resolve::{CallSite, ExprRef, Rule, Scan};

use super::shared::{
    middleware::Stack,
    routers::{METHODS, Style, method_of, mount, path_part, paths, set_prefix},
    values::{call_behind, chain_behind, is_function, unrolled},
};

pub const RULE: Rule = Rule {
    libraries: &["hono", "@hono/zod-openapi"],
    read,
};

static STYLE: Style = Style {
    libraries: &["hono", "hono/quick", "hono/tiny", "@hono/zod-openapi"],
    // `basePath` gives another router, with the routes of its receiver.
    makers: &["Hono", "OpenAPIHono", "basePath"],
    chained: &[
        "all", "del", "delete", "doc", "doc31", "get", "head", "notFound", "on", "onError",
        "openapi", "options", "patch", "post", "put", "route", "use",
    ],
    // An application and its parts are made in the same way.
    standing: |_| Standing::Unclaimed,
};

fn read(scan: &mut Scan) {
    let mut stack = Stack::new(&STYLE);
    for call in scan.calls() {
        match call.name {
            "use" => stack.read_use(scan, &call),
            "route" if call.args.at(1).is_some() => read_child(scan, &mut stack, &call),
            "basePath" => read_base_path(scan, &call),
            "on" => read_listed_methods(scan, &stack, &call),
            "openapi" => read_described_route(scan, &stack, &call),
            "doc" | "doc31" => read_document(scan, &stack, &call),
            name if METHODS.contains(&name) => read_route(scan, &stack, &call),
            _ => {}
        }
    }
    STYLE.follow_routers(scan);
}

/// In `app.get(path, a).post(b)`, the second route has the path of the first.
fn read_route<'w>(scan: &mut Scan<'_, 'w>, stack: &Stack, call: &CallSite<'w>) {
    let (Some(first), Some(receiver)) = (call.args.at(0), call.receiver) else {
        return;
    };
    let Some(router) = STYLE.receiver_of_route(scan, call) else {
        return;
    };
    if !is_handler(scan, first) {
        return stack.read_route(scan, call);
    }
    let chain = chain_behind(scan, receiver);
    let routes = chain.iter().take_while(|link| METHODS.contains(&link.name));
    let mut firsts = routes.filter_map(|link| link.args.at(0));
    if let Some(path) = firsts.find(|&first| !is_handler(scan, first)) {
        let arguments: Vec<_> = [path].into_iter().chain(call.args.all()).collect();
        stack.add_route(scan, call, &router, method_of(call.name), &arguments);
    }
}

fn is_handler<'w>(scan: &mut Scan<'_, 'w>, argument: ExprRef<'w>) -> bool {
    is_function(scan, argument) || call_behind(scan, argument).is_some()
}

fn read_child<'w>(scan: &mut Scan<'_, 'w>, stack: &mut Stack, call: &CallSite<'w>) {
    let Some(parent) = STYLE.receiver(scan, call) else {
        return;
    };
    for arguments in unrolled(scan, call) {
        let child = arguments[1];
        if STYLE.router(scan, child).is_none() && scan.library_path(child).is_none() {
            mount(scan, parent.clone(), PathPart::Unknown, Router::Unknown);
            continue;
        }
        for prefix in paths(scan, arguments[0]) {
            stack.add_used(scan, &parent, &prefix, &[child]);
        }
    }
}

fn read_base_path<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let (Some(receiver), Some(written)) = (call.receiver, call.args.at(0)) else {
        return;
    };
    let Some(based) = STYLE.router(scan, call.call) else {
        return;
    };
    let prefix = path_part(scan.text(written));
    set_prefix(scan, based.clone(), prefix);
    // Nothing else can mount a router that is made on the spot.
    if !matches!(receiver.get(), Expr::New { .. } | Expr::Call { .. })
        && let Some(parent) = STYLE.router(scan, receiver)
    {
        mount(scan, parent, PathPart::EMPTY, based);
    }
}

/// Reads `app.on(["GET", "POST"], path, handler)`.
fn read_listed_methods<'w>(scan: &mut Scan<'_, 'w>, stack: &Stack, call: &CallSite<'w>) {
    let arguments: Vec<_> = call.args.all().collect();
    if arguments.len() > 2
        && let Some(router) = STYLE.receiver(scan, call)
    {
        for method in scan.texts(arguments[0]).into_iter().flatten() {
            stack.add_route(scan, call, &router, method_of(&method), &arguments[1..]);
        }
    }
}

/// Reads `app.openapi(createRoute({ method, path, middleware }), handler)`.
fn read_described_route<'w>(scan: &mut Scan<'_, 'w>, stack: &Stack, call: &CallSite<'w>) {
    let (Some(route), Some(handler)) = (call.args.at(0), call.args.at(1)) else {
        return;
    };
    let Some(router) = STYLE.receiver(scan, call) else {
        return;
    };
    let created = call_behind(scan, route).and_then(|create| create.args.at(0));
    let described = created.unwrap_or(route);
    let method = scan.field(described, "method").and_then(|it| scan.text(it));
    // Without its method, a route is as unknown as without its path.
    let path = scan.field(described, "path").filter(|_| method.is_some());
    let mut arguments = vec![path.unwrap_or(route)];
    arguments.extend(scan.field(described, "middleware"));
    arguments.push(handler);
    stack.add_route(scan, call, &router, method.as_deref(), &arguments);
}

/// `app.doc(path, options)` serves the OpenAPI document.
fn read_document<'w>(scan: &mut Scan<'_, 'w>, stack: &Stack, call: &CallSite<'w>) {
    if let (Some(path), Some(router)) = (call.args.at(0), STYLE.receiver(scan, call)) {
        stack.add_route(scan, call, &router, Some("get"), &[path]);
    }
}
