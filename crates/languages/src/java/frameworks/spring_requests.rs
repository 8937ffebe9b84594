//! Requests that are made with MockMvc, `RestTemplate`, Spring's fluent clients or REST Assured.

use sliver_resolve::{CallSite, ExprRef, Rule, Scan};

use super::spring::{is_springs, method_of};

pub const RULE: Rule = Rule {
    libraries: &[
        "io.restassured",
        "org.springframework.boot.test.web",
        "org.springframework.test.web",
        "org.springframework.web.client",
        "org.springframework.web.reactive",
    ],
    read,
};

const VERBS: &[&str] = &["delete", "get", "head", "options", "patch", "post", "put"];
const FLUENT_CLIENTS: &[&str] = &["MockMvcTester", "RestClient", "WebClient", "WebTestClient"];
/// Kotlin gives MockMvc a method for each verb.
const TEMPLATES: &[&str] = &[
    "MockMvc",
    "RestOperations",
    "RestTemplate",
    "TestRestTemplate",
];
/// How many calls may be chained to a request's builder before it is performed.
const MAX_CHAINED: usize = 32;

fn read(scan: &mut Scan) {
    for call in scan.calls() {
        let Some(first) = call.args.at(0) else {
            continue;
        };
        match call.name {
            "perform" => mock_request(scan, &call, first),
            "uri" => fluent_request(scan, &call, first),
            _ => direct_request(scan, &call, first),
        }
    }
}

/// `mvc.perform(get("/pets").param(…))`.
fn mock_request<'w>(scan: &mut Scan<'_, 'w>, perform: &CallSite<'w>, mut builder: ExprRef<'w>) {
    for _ in 0..MAX_CHAINED {
        let Some(call) = CallSite::of(scan.origin(builder), perform.place) else {
            return;
        };
        let (method, url) = match (call.name, call.args.at(0)) {
            ("request", Some(method)) => (method_of(scan, method), call.args.at(1)),
            ("multipart", url) => (Some("POST".to_owned()), url),
            (name, url) if VERBS.contains(&name) => (Some(name.to_owned()), url),
            _ => (None, None),
        };
        if let Some(url) = url {
            if is_springs(scan, call.callee) {
                add_request(scan, &call, method.as_deref(), url);
            }
            return;
        }
        let Some(receiver) = call.receiver else {
            return;
        };
        builder = receiver;
    }
}

/// `client.get().uri("/pets")`.
fn fluent_request<'w>(scan: &mut Scan<'_, 'w>, uri: &CallSite<'w>, url: ExprRef<'w>) {
    let Some(verb) = uri.receiver.and_then(|it| CallSite::of(it, uri.place)) else {
        return;
    };
    let method = match verb.args.at(0) {
        Some(method) if verb.name == "method" => method_of(scan, method),
        None if VERBS.contains(&verb.name) => Some(verb.name.to_owned()),
        _ => return,
    };
    if is_member_of(scan, &verb, FLUENT_CLIENTS) {
        add_request(scan, uri, method.as_deref(), url);
    }
}

/// `template.getForObject("/pets", …)`, or `given().get("/pets")`.
fn direct_request<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>, url: ExprRef<'w>) {
    let verb = call.name.split("For").next().unwrap_or_default();
    if verb != "exchange" && !VERBS.contains(&verb) {
        return;
    }
    if !is_member_of(scan, call, TEMPLATES) && !scan.is_from(call.callee, "io.restassured") {
        return;
    }
    let method = match call.args.at(1) {
        Some(method) if verb == "exchange" => method_of(scan, method),
        _ => Some(verb.to_owned()),
    };
    add_request(scan, call, method.as_deref(), url);
}

fn is_member_of<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>, classes: &[&str]) -> bool {
    let path = scan.library_path(call.callee).unwrap_or_default();
    path.split('.').any(|name| classes.contains(&name))
}

fn add_request<'w>(
    scan: &mut Scan<'_, 'w>,
    call: &CallSite<'w>,
    method: Option<&str>,
    url: ExprRef<'w>,
) {
    let url = scan.template(url);
    scan.request(call.place, method, &url);
}
