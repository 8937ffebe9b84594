//! The standard library's `ServeMux`, with the methods and wildcards of Go 1.22.

use sliver_model::{
    Expr,
    wiring::{Endpoint, Mount, PathPart, Router},
};
use sliver_resolve::{CallSite, ExprRef, Rule, Scan};

use super::{
    routers::{Library, router_behind},
    routes::{self, Routes},
};

pub const RULE: Rule = Rule {
    libraries: &[LIBRARY.module],
    read,
};

pub const LIBRARY: Library = Library {
    module: "net/http",
    makers: &["NewServeMux"],
    top_types: &["ServeMux", "DefaultServeMux"],
    part_types: &[],
    methods: &["Handle", "HandleFunc"],
    read_method: handle,
};

fn read(scan: &mut Scan) {
    routes::read(scan, &LIBRARY);
    for call in scan.calls_named(&["StripPrefix"]) {
        if strips_prefix(scan, call.call) {
            strip_prefix(scan, &call);
        }
    }
}

fn handle<'w>(routes: &mut Routes<'_, '_, 'w>, call: &CallSite<'w>, router: Router) {
    let (Some(pattern), Some(handler)) = (call.args.at(0), call.args.at(1)) else {
        return;
    };
    // A router inside another sees the whole path.
    if let Some(inner) = router_behind(routes.scan, handler) {
        routes.mount(router, PathPart::EMPTY, inner);
        return;
    }
    let pattern = routes.scan.text(pattern);
    let (method, path) = match pattern.as_deref().map(split_method) {
        Some((method, address)) => (method, path_of(address)),
        None => (None, None),
    };
    let endpoint = Endpoint::new(call.place.line, router, method, PathPart::of(path));
    routes.endpoint(call, endpoint, 1);
}

/// The method that a pattern starts with, and the rest.
pub fn split_method(pattern: &str) -> (Option<&str>, &str) {
    match pattern.split_once([' ', '\t']) {
        Some((method, rest)) => (Some(method), rest.trim_start()),
        None => (None, pattern),
    }
}

/// Leaves out a host. A path that ends in a slash takes all below it, unless `{$}` follows.
fn path_of(address: &str) -> Option<String> {
    let path = &address[address.find('/')?..];
    if path.len() > 1 && path.ends_with('/') {
        return Some(format!("{path}*"));
    }
    Some(path.trim_end_matches("{$}").to_owned())
}

pub fn strips_prefix<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> bool {
    let Expr::Call { callee, .. } = expr.get() else {
        return false;
    };
    LIBRARY.path_to(scan, expr.at(*callee)).as_deref() == Some("StripPrefix")
}

/// The call is a router of its own, with the one that it is given below the prefix.
fn strip_prefix<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> Option<()> {
    let inner = router_behind(scan, call.args.at(1)?)?;
    let outer = LIBRARY.router(scan, call.call)?;
    let prefix = scan.path(call.args.at(0));
    scan.application(outer.clone());
    scan.wiring.mounts.push(Mount::new(outer, prefix, inner));
    Some(())
}
