//! Requests that are made with `net/http`, `httptest`, or a test's own helper.

use sliver_model::{Expr, route_path::METHODS};
use sliver_resolve::{CallSite, ExprRef, Rule, Scan};

use crate::go::semantics::is_test_file;

pub const RULE: Rule = Rule {
    libraries: &["net/http"],
    read,
};

/// What the functions `Get`, `Post` and so on are taken from.
const CLIENTS: &[&str] = &[
    "net/http",
    "net/http.Client",
    "net/http.DefaultClient",
    "net/http/httptest.NewServer.Client",
    "net/http/httptest.Server.Client",
];

fn read(scan: &mut Scan) {
    let is_test = is_test_file(&scan.unit().path);
    for call in scan.calls() {
        match call.name {
            "NewRequest" => new_request(scan, &call, 0),
            "NewRequestWithContext" => new_request(scan, &call, 1),
            "Get" | "Head" | "Post" | "PostForm" => client_call(scan, &call),
            _ if is_test => helper_call(scan, &call),
            _ => {}
        }
    }
}

fn new_request<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>, first: usize) {
    if let (Some(method), Some(url)) = (call.args.at(first), call.args.at(first + 1))
        && scan.is_from(call.callee, "net/http")
    {
        let method = method_of(scan, method);
        let url = scan.template(url);
        scan.request(call.place, method.as_deref(), &url);
    }
}

fn client_call<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    if let (Some(receiver), Some(url)) = (call.receiver, call.args.at(0))
        && let Some(client) = scan.library_path(receiver)
        && CLIENTS.contains(&client.as_str())
    {
        let url = scan.template(url);
        scan.request(call.place, Some(call.name.trim_end_matches("Form")), &url);
    }
}

/// A call of the repository's own function with a method and then a path: `send(r, "GET", "/ping")`.
fn helper_call<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) {
    for (method, url) in call.args.all().zip(call.args.all().skip(1)) {
        if matches!(method.get(), Expr::Literal(..) | Expr::Member(..))
            && let Some(method) = method_of(scan, method)
            && scan.definition(call.callee).is_some()
        {
            let url = scan.template(url);
            if url.contains('/') {
                scan.request(call.place, Some(&method), &url);
            }
        }
    }
}

/// The method that `"GET"` or `http.MethodGet` names, in capitals.
pub fn method_of<'w>(scan: &mut Scan<'_, 'w>, expr: ExprRef<'w>) -> Option<String> {
    let method = match scan.text(expr) {
        Some(text) => text,
        None => {
            let path = scan.library_path(expr)?;
            path.strip_prefix("net/http.Method")?.to_uppercase()
        }
    };
    METHODS.contains(&method.as_str()).then_some(method)
}
