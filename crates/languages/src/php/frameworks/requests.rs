//! The requests that Laravel's tests make, and the code that asks for a route's URL.

use sliver_model::{Expr, Kind, route_path::HOLE};
use sliver_resolve::{CallSite, ExprRef, Rule, Scan};

use super::{LARAVEL, is_helper, is_on_facade, route_name};

pub const RULE: Rule = Rule {
    libraries: LARAVEL,
    read,
};

const VERBS: [&str; 6] = ["get", "post", "put", "patch", "delete", "options"];
const TEST_CASES: [&str; 2] = [
    "Illuminate.Foundation.Testing.TestCase",
    "Orchestra.Testbench.TestCase",
];

fn read(scan: &mut Scan) {
    let has_test_case = has_test_case(scan);
    // Pest's tests are closures in a file without a class.
    let is_pest_file = scan.unit().path.ends_with("Test.php")
        && !scan.definitions().any(|def| def.get().kind == Kind::Class);
    for call in scan.calls() {
        if let Some(name) = named_route(scan, &call) {
            // In a test, the request that takes the URL tells the method.
            if !has_test_case && !is_pest_file {
                scan.request_by_name(call.place, None, &name);
            }
        } else if has_test_case || is_pest_file {
            test_request(scan, &call);
        }
    }
}

fn has_test_case(scan: &mut Scan) -> bool {
    let mut classes = scan
        .definitions()
        .filter(|def| def.get().kind == Kind::Class);
    classes.any(|class| {
        let bases = scan.library_bases(class);
        bases.iter().any(|base| TEST_CASES.contains(&base.as_str()))
    })
}

/// The name in `route('name')` and its kin. A request's own `route` takes that of a parameter.
fn named_route<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> Option<String> {
    if !matches!(
        call.name,
        "route" | "to_route" | "signedRoute" | "temporarySignedRoute"
    ) {
        return None;
    }
    let made_by = call
        .receiver
        .and_then(|receiver| CallSite::of(receiver, call.place));
    let gives_url = is_helper(scan, call)
        || is_on_facade(scan, call, "URL")
        || is_on_facade(scan, call, "Redirect")
        || made_by.is_some_and(|maker| matches!(maker.name, "redirect" | "url"));
    if !gives_url {
        return None;
    }
    Some(route_name(&scan.text(call.args.at(0)?)?))
}

/// `$this->get(…)`, `postJson`, `json('PUT', …)`, or a test's own wrapper such as `getAs`.
fn test_request<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    let (method, url) = if matches!(call.name, "call" | "json") {
        let method = call.args.at(0).and_then(|method| scan.text(method));
        (method, call.args.at(1))
    } else {
        let verb = call
            .name
            .split(char::is_uppercase)
            .next()
            .unwrap_or_default();
        if !VERBS.contains(&verb) {
            return;
        }
        (Some(verb.to_owned()), call.args.at(0))
    };
    let Some(url) = url.filter(|_| is_on_test(scan, call)) else {
        return;
    };
    if let Some(inner) = CallSite::of(scan.origin(url), call.place)
        && let Some(name) = named_route(scan, &inner)
    {
        return scan.request_by_name(call.place, method.as_deref(), &name);
    }
    let written = scan.template(url);
    let is_own = scan.definition(call.callee).is_some();
    if written.starts_with(HOLE) || is_own && !written.contains('/') {
        return;
    }
    if written.starts_with('/') || written.contains("://") {
        scan.request(call.place, method.as_deref(), &written);
    } else {
        scan.request(call.place, method.as_deref(), &format!("/{written}"));
    }
}

/// Whether a chain of calls starts at the test itself, or at one of Pest's functions.
fn is_on_test<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> bool {
    let mut first = *call;
    while let Some(before) = first.receiver.and_then(|on| CallSite::of(on, call.place)) {
        first = before;
    }
    first.receiver.is_some_and(is_this) || scan.is_from(first.callee, "Pest.Laravel")
}

fn is_this(expr: ExprRef) -> bool {
    matches!(expr.get(), Expr::This(_))
}
