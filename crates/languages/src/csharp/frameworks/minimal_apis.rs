//! Minimal APIs: `app.MapGet("/orders", handler)`, its groups, and the methods that are given one.

use sliver_model::{
    Expr,
    wiring::{Endpoint, Mount, PathPart, Router},
};
use sliver_resolve::{CallSite, DefRef, ExprRef, Rule, Scan};

use super::{controllers::CONVENTIONAL, path};

pub const RULE: Rule = Rule {
    libraries: &[],
    read,
};

pub const ROUTE_METHODS: &[&str] = &[
    "Map",
    "MapDelete",
    "MapGet",
    "MapMethods",
    "MapPatch",
    "MapPost",
    "MapPut",
];
pub const ROUTER_TYPES: &[&str] = &["IEndpointRouteBuilder", GROUP_TYPE, "WebApplication"];
const GROUP_TYPE: &str = "RouteGroupBuilder";
/// How many calls such as `WithTags(…)` may stand between a group and its use.
const MAX_CHAINED: usize = 32;

fn read(scan: &mut Scan) {
    let mut has_router = false;
    for call in scan.calls() {
        // Only a file that makes or gets a router can pass one on.
        has_router |= matches!(
            call.name,
            "CreateBuilder" | "CreateSlimBuilder" | "UseEndpoints" | "MapGroup"
        );
        match call.name {
            "MapGroup" => group(scan, &call),
            "MapControllerRoute" | "MapDefaultControllerRoute" => conventional_route(scan, &call),
            "MapHub" => hub(scan, &call),
            name if ROUTE_METHODS.contains(&name) => route(scan, &call),
            _ => {}
        }
    }
    for function in scan.definitions() {
        has_router |= router_parameters(scan, function);
    }
    if has_router {
        for call in scan.calls() {
            mount_arguments(scan, &call);
        }
    }
}

/// A parameter that nothing is seen to fill is taken for the application, unless it is a group.
/// Says whether the function has any that takes a router.
fn router_parameters<'w>(scan: &mut Scan<'_, 'w>, function: DefRef<'w>) -> bool {
    let (Expr::Function(signature), Some(symbol)) = (function.value().get(), function.symbol())
    else {
        return false;
    };
    let mut has_any = false;
    for param in &signature.params {
        let value = function.expr(param.value);
        if let Expr::Parameter { index, .. } = value.get() {
            has_any = true;
            if !scan.is_from(value, GROUP_TYPE) {
                scan.unclaimed(Router::Parameter(symbol, *index));
            }
        }
    }
    has_any
}

fn route<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let (Some(receiver), Some(last)) = (call.receiver, call.args.all().skip(1).last()) else {
        return;
    };
    if scan.definition(call.callee).is_some() {
        return;
    }
    let template = call.args.get(0, "pattern").and_then(|it| scan.text(it));
    let handler = scan
        .definition(last)
        .filter(|it| it.get().kind.is_callable());
    // Object mappers have a `Map` too.
    if call.name == "Map" && (template.is_none() || handler.is_none()) {
        return;
    }
    let methods = match (call.name, call.args.at(1)) {
        ("Map", _) => vec![None],
        ("MapMethods", Some(listed)) => scan.texts(listed),
        (name, _) => vec![Some(name.trim_start_matches("Map").to_owned())],
    };
    let router = router_of(scan, receiver, call);
    for method in methods {
        let path = path(template.as_deref());
        let mut endpoint = Endpoint::new(call.place.line, router.clone(), method.as_deref(), path);
        endpoint.handlers.extend(handler.and_then(DefRef::symbol));
        scan.wiring.endpoints.push(endpoint);
    }
}

/// SignalR's `MapHub<ChatHub>("/chat")`.
fn hub<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let (Some(receiver), Some(pattern), Expr::Call { type_args, .. }) =
        (call.receiver, call.args.at(0), call.call.get())
    else {
        return;
    };
    let router = router_of(scan, receiver, call);
    let mut endpoint = Endpoint::new(
        call.place.line,
        router,
        None,
        path(scan.text(pattern).as_deref()),
    );
    let class = type_args
        .first()
        .and_then(|&id| scan.class_of(call.call.at(id)));
    endpoint.handlers.extend(class.and_then(DefRef::symbol));
    scan.wiring.endpoints.push(endpoint);
}

fn group<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let (Some(receiver), Some(prefix)) = (call.receiver, call.args.get(0, "prefix")) else {
        return;
    };
    let parent = router_of(scan, receiver, call);
    let prefix = path(scan.text(prefix).as_deref());
    let made = Router::Local(call.call.unit.id, call.call.id);
    scan.wiring.mounts.push(Mount::new(parent, prefix, made));
}

/// Only the usual pattern is followed, with any fixed segments before it.
fn conventional_route<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let pattern = match call.args.get(1, "pattern") {
        Some(pattern) => scan.text(pattern).unwrap_or_default(),
        None => "{controller}/{action}".to_owned(),
    };
    if let Some((before, after)) = pattern.split_once("{controller")
        && after.contains("}/{action")
        && !before.contains('{')
    {
        let mount = Mount::new(Router::Root, path(Some(before)), CONVENTIONAL);
        scan.wiring.mounts.push(mount);
    }
}

/// Mounts the parameters of one of the repository's methods on the routers that it is called with.
fn mount_arguments<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let Some(function) = scan.definition(call.callee) else {
        return;
    };
    let (Expr::Function(signature), Some(symbol)) = (function.value().get(), function.symbol())
    else {
        return;
    };
    let mut extensions = function.unit.interface.extensions.iter();
    let is_extension = extensions.any(|it| it.def == function.id);
    let receiver = call
        .receiver
        .filter(|&it| is_extension && scan.definition(it) != function.parent());
    let arguments = receiver.into_iter().chain(call.args.positional());
    for (param, argument) in signature.params.iter().zip(arguments) {
        if let Expr::Parameter { index, .. } = function.expr(param.value).get() {
            let parent = router_of(scan, argument, call);
            let parameter = Router::Parameter(symbol, *index);
            scan.wiring
                .mounts
                .push(Mount::new(parent, PathPart::EMPTY, parameter));
        }
    }
}

/// The nearest group or parameter behind a chain of calls, or else the application.
fn router_of<'w>(scan: &mut Scan<'_, 'w>, mut expr: ExprRef<'w>, user: &CallSite<'w>) -> Router {
    for _ in 0..MAX_CHAINED {
        let origin = scan.origin(expr);
        if let Expr::Parameter {
            function, index, ..
        } = origin.get()
        {
            let function = scan.symbol(origin.at(*function));
            return function.map_or(Router::Unknown, |it| Router::Parameter(it, *index));
        }
        let Some(call) = CallSite::of(origin, user.place) else {
            return if scan.is_from(expr, GROUP_TYPE) {
                Router::Unknown
            } else {
                Router::Root
            };
        };
        if call.name == "MapGroup" && origin.unit.id == scan.unit().id {
            return Router::Local(origin.unit.id, origin.id);
        }
        // One of the repository's methods may have made a group with any prefix.
        if scan
            .returned_by(call.callee)
            .is_some_and(|it| scan.is_from(it, GROUP_TYPE))
            && !call.receiver.is_some_and(|it| is_group(scan, it, user))
        {
            return Router::Unknown;
        }
        match call.receiver {
            Some(receiver) => expr = receiver,
            None => return Router::Root,
        }
    }
    Router::Unknown
}

fn is_group<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>, user: &CallSite<'w>) -> bool {
    let path = scan.library_path(expr).unwrap_or_default();
    let made = CallSite::of(scan.origin(expr), user.place);
    path.starts_with(GROUP_TYPE)
        || path.contains("MapGroup")
        || made.is_some_and(|it| it.name == "MapGroup")
}
