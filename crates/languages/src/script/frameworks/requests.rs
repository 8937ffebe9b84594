//! The HTTP requests of clients and tests. Most clients are wrapped or passed around, so they are
//! told by their library where that is known, and else by their name.

use sliver_model::{
    Expr, pattern,
    route_path::{self, HOLE, METHODS},
};
use sliver_resolve::{CallSite, ExprRef, Rule, Scan, is_within};

use super::shared::values::{
    as_written, call_behind, chain_behind, is_function, option, parameter_name,
};

/// `fetch` needs no library.
pub const RULE: Rule = Rule {
    libraries: &[],
    read,
};

/// The functions that take a whole URL, and options with a method.
const FETCHES: &[&str] = &[
    "$fetch",
    "EventSource",
    "fetch",
    "node-fetch",
    "ofetch",
    "swr",
    "useFetch",
    "useLazyFetch",
    "useSWR",
];
/// The options of a client that say where its URLs start.
const BASE_OPTIONS: &[&str] = &["baseURL", "baseUrl", "prefixUrl"];
/// Their `get(path, …)` and `request(…)` serve or mock requests, and send none.
const SERVERS: &[&str] = &[
    "@hono/zod-openapi",
    "@koa/router",
    "axios-mock-adapter",
    "express",
    "fastify",
    "fetch-mock",
    "hono",
    "koa-router",
    "msw",
    "nock",
];

fn read(scan: &mut Scan) {
    for call in scan.calls() {
        let Some(first) = call.args.at(0) else {
            continue;
        };
        let method = METHODS.iter().find(|it| it.eq_ignore_ascii_case(call.name));
        if method.is_none() && !is_named_like_client(call.name) && !FETCHES.contains(&call.name) {
            continue;
        }
        if let Some(url) = url_option(scan, first) {
            read_options(scan, &call, method.copied(), first, url);
        } else if let Some(method) = method {
            read_method_call(scan, &call, method, first);
        } else {
            read_function_call(scan, &call, first);
        }
    }
}

fn is_named_like_client(name: &str) -> bool {
    pattern!(
        r"^(ky|got|\$?api|ajax|inject|server|service|instance)$|(?i:(axios|client|agent|fetch|fetcher|http|https|httpService|request|supertest)$)|(Api|API|Instance|[aA]piService)$"
    )
    .is_match(name)
}

/// The `url` of `{ method, url }`. Some generated clients call it `path`.
fn url_option<'w>(scan: &mut Scan<'_, 'w>, options: ExprRef<'w>) -> Option<ExprRef<'w>> {
    if let Some(url) = scan.field(options, "url") {
        return Some(url);
    }
    scan.field(options, "method")?;
    scan.field(options, "path")
}

/// Reads `axios({ method, url })`, `app.inject({ url })` and `client.post({ url })`.
fn read_options<'w>(
    scan: &mut Scan<'_, 'w>,
    call: &CallSite<'w>,
    method: Option<&str>,
    options: ExprRef<'w>,
    url: ExprRef<'w>,
) {
    let method = method
        .map(String::from)
        .or_else(|| method_in(scan, Some(options)));
    let client = if call.name == "inject" {
        None
    } else {
        Some(call.callee)
    };
    add_request(scan, call, method.as_deref(), client, url);
}

/// Reads `client.post(url, body)`.
fn read_method_call<'w>(
    scan: &mut Scan<'_, 'w>,
    call: &CallSite<'w>,
    method: &str,
    url: ExprRef<'w>,
) {
    let Some(client) = call.receiver else {
        return;
    };
    if !scan.template(url).contains('/') && !is_named_client(scan, client) {
        return;
    }
    let library = scan.library_path(client).unwrap_or_default();
    let is_server = SERVERS.iter().any(|it| is_within(&library, it));
    let has_handler = call.args.all().any(|it| is_function(scan, it));
    let is_client = is_client_library(&library) || !has_handler && is_named_client(scan, client);
    if is_client && !is_server {
        add_request(scan, call, Some(method), Some(client), url);
    }
}

fn is_client_library(path: &str) -> bool {
    pattern!(
        r"^(axios|ky|got|supertest|superagent|ofetch|openapi-fetch|chai\.request|@angular/common/http\.HttpClient|@nestjs/axios|@playwright/test\.APIRequestContext)\b"
    )
    .is_match(path)
}

/// Whether a value, its class or the function that made it has the name of a client.
fn is_named_client<'w>(scan: &mut Scan<'_, 'w>, client: ExprRef<'w>) -> bool {
    let mut names = Vec::new();
    if let Expr::Member(_, name, _) | Expr::Global(name, _) = as_written(client).get() {
        names.push(name.as_str());
    }
    names.extend(parameter_name(scan, client));
    names.extend(call_behind(scan, client).map(|maker| maker.name));
    for def in [scan.definition(client), scan.class_of(client)] {
        names.extend(def.map(|def| def.get().name.as_str()));
    }
    names.into_iter().any(is_named_like_client)
}

/// Reads `fetch(url, options)`, `app.request(url)`, and a generated `request(config, { url })`.
fn read_function_call<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>, first: ExprRef<'w>) {
    let options = call.args.at(1);
    if let Some(options) = options
        && let Some(url) = url_option(scan, options)
    {
        return read_options(scan, call, None, options, url);
    }
    // As in `request("POST", url)`.
    if let Some(method) = scan
        .text(first)
        .filter(|it| METHODS.contains(&&*it.to_uppercase()))
        && let Some(url) = options
    {
        return add_request(scan, call, Some(&method), Some(call.callee), url);
    }
    if !scan.template(first).contains('/') {
        return;
    }
    let is_own = scan.definition(call.callee).is_some();
    let mut method = method_in(scan, options);
    // The repository's own wrapper may have any default, and any base.
    if is_own
        && option(scan, options, "method").is_none()
        && !call.name.to_lowercase().contains("fetch")
    {
        method = None;
    }
    let takes_whole_url = !is_own && (FETCHES.contains(&call.name) || call.name == "inject");
    let client = if takes_whole_url {
        None
    } else {
        Some(call.callee)
    };
    add_request(scan, call, method.as_deref(), client, first);
}

/// The method that options give. It is `GET` only if they surely give none.
fn method_in<'w>(scan: &mut Scan<'_, 'w>, options: Option<ExprRef<'w>>) -> Option<String> {
    let Some(options) = options else {
        return Some("GET".to_owned());
    };
    // jQuery calls it `type`.
    if let Some(method) = scan
        .field(options, "method")
        .or_else(|| scan.field(options, "type"))
    {
        return scan.text(method);
    }
    match scan.origin(options).get() {
        Expr::Record(record) if record.spreads.is_empty() => Some("GET".to_owned()),
        _ => None,
    }
}

/// `client` is what may put a base before the URL.
fn add_request<'w>(
    scan: &mut Scan<'_, 'w>,
    call: &CallSite<'w>,
    method: Option<&str>,
    client: Option<ExprRef<'w>>,
    url: ExprRef<'w>,
) {
    let mut url = url_text(scan, url);
    if let Some(client) = client
        && !url.contains("://")
    {
        url = match base_of(scan, client) {
            Some(base) => route_path::join(&base, &url),
            // A base may also be set by an interceptor or a config. A bare `/` would fit none.
            None if url == "/" || url.starts_with(HOLE) => url,
            None => route_path::join(HOLE, &url),
        };
    }
    // What is appended to a whole segment is a query, as in `/items${search}`.
    let url = pattern!(r"([A-Za-z])(\{\})+$").replace(&url, "$1");
    scan.request(call.place, method, &url);
}

/// Looks through `new URL(path)`, `path.replace(…)` and a function that returns the URL.
fn url_text<'w>(scan: &mut Scan<'_, 'w>, url: ExprRef<'w>) -> String {
    let mut written = url;
    for call in chain_behind(scan, url) {
        let inner = match call.name {
            "replace" | "toString" => call.receiver,
            "URL" | "Request" => call.args.at(0),
            _ => scan.returned_by(call.callee),
        };
        written = inner.unwrap_or(url);
        if !matches!(call.name, "replace" | "toString") {
            break;
        }
    }
    scan.template(written)
}

/// The base of `axios.create({ baseURL })`, for a client or for one of its methods.
fn base_of<'w>(scan: &mut Scan<'_, 'w>, mut client: ExprRef<'w>) -> Option<String> {
    if let Expr::Member(object, name, _) = client.get()
        && (name == "request" || METHODS.contains(&&*name.to_uppercase()))
    {
        client = client.at(*object);
    }
    for maker in chain_behind(scan, client) {
        for name in BASE_OPTIONS {
            if let Some(base) = option(scan, maker.args.at(0), name) {
                return Some(scan.template(base));
            }
        }
    }
    None
}
