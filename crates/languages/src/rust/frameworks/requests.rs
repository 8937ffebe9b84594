//! Requests that are built with `http`'s or Actix Web's builders, or sent with reqwest or axum-test.

use sliver_resolve::{CallSite, ExprRef, Rule, Scan};

use super::{
    chains::{Chain, method_named, method_of},
    test_modules::TestModules,
};

pub const RULE: Rule = Rule {
    libraries: &["actix_web", "axum", "reqwest"],
    read,
};

/// The types whose `get`, `post` and so on take a URL, by how their paths end.
const CLIENTS: &[&str] = &[
    "http.Request",
    "reqwest",
    "reqwest.Client",
    "reqwest.blocking",
    "reqwest.blocking.Client",
    "axum_test.TestServer",
];
/// What may be called on the way from such a type to its value.
const MAKERS: &[&str] = &["build", "builder", "clone", "expect", "new", "unwrap"];

fn read(scan: &mut Scan) {
    let tests = TestModules::with_routes(scan);
    for call in scan.calls() {
        if tests.contain(call.place.line) {
            continue;
        }
        let Some(url) = call.args.at(0) else { continue };
        if call.name == "uri" {
            built_request(scan, &call, url);
        } else if let Some(method) = method_named(call.name)
            && is_clients(scan, &call)
        {
            let url = scan.template(url);
            scan.request(call.place, Some(method), &url);
        }
    }
}

fn is_clients<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> bool {
    let path = call.receiver.and_then(|it| scan.library_path(it));
    let path = path.unwrap_or_default();
    let names: Vec<_> = path.split('.').filter(|it| !MAKERS.contains(it)).collect();
    let client = names.join(".");
    // A star import, such as a test module's `use super::*`, leaves the crate out of the path.
    client == "Request" || CLIENTS.iter().any(|ending| client.ends_with(ending))
}

/// `Request::builder().method("PUT").uri("/x")` or `TestRequest::put().uri("/x")`.
fn built_request<'w>(scan: &mut Scan<'_, 'w>, uri: &CallSite<'w>, url: ExprRef<'w>) {
    let chain = Chain::of(scan, uri.call, uri.place);
    let start = scan.library_path(chain.start).unwrap_or_default();
    if !start
        .split('.')
        .any(|name| matches!(name, "Request" | "TestRequest"))
    {
        return;
    }
    let named = chain
        .calls
        .last()
        .and_then(|first| method_named(first.name));
    let mut method = named.or(Some("GET"));
    // The method may be set before the URL or after it.
    for setter in scan.calls_named(&["method"]) {
        if let Some(given) = setter.args.at(0)
            && Chain::of(scan, setter.call, uri.place).start.id == chain.start.id
        {
            method = method_of(scan, given);
        }
    }
    let url = scan.template(url);
    scan.request(uri.place, method, &url);
}
