//! The HTTP requests of clients and tests, in the forms of call that they are written in.

mod clients;
mod generated_axios;
mod urls;

use clients::{
    base_of, is_call_on_client, is_fetch, is_from_client_library, is_named_like_client,
    method_named,
};
use sliver_model::{
    Expr, Space, pattern,
    route_path::{self, HOLE},
};
use sliver_resolve::{CallSite, ExprRef, Rule, Scan};
use urls::urls_of;

use super::shared::values::option;

/// `fetch` needs no library.
pub const RULE: Rule = Rule {
    libraries: &[],
    read,
};

fn read(scan: &mut Scan) {
    let mut generated = Vec::new();
    for call in scan.calls() {
        let Some(first) = call.args.at(0) else {
            continue;
        };
        if let Some(method) = method_named(call.name) {
            read_method_call(scan, &call, method, first);
        } else if is_fetch(call.name)
            || is_named_like_client(call.name)
            || call
                .args
                .all()
                .take(2)
                .any(|it| is_given_request(&call, it))
            || is_written_like_request(first) && is_from_client_library(scan, call.callee)
        {
            read_function_call(scan, &call, first);
        } else if generated_axios::makes_url(&call) {
            generated.push(call);
        }
    }
    generated_axios::read(scan, &generated);
}

/// Any function that is given `{ method, url }` sends it, but for a router's and a test's matcher.
fn is_given_request(call: &CallSite, argument: ExprRef) -> bool {
    let Expr::Record(options) = argument.get() else {
        return false;
    };
    options.has("url", Space::ANY)
        && options.has("method", Space::ANY)
        && !options.has("handler", Space::ANY)
        && !pattern!(r"^route$|^to[A-Z]|[Mm]ock|intercept|[Ee]qual|Containing").is_match(call.name)
}

/// Like [`is_given_request`], this evaluates nothing, since it is asked of every call.
fn is_written_like_request(argument: ExprRef) -> bool {
    let start = match argument.get() {
        Expr::Record(options) => return options.has("url", Space::ANY),
        Expr::Joined(parts, _) => parts.first().map_or(argument, |&part| argument.at(part)),
        _ => argument,
    };
    matches!(start.get(), Expr::Literal(text, _) if text.starts_with('/'))
}

/// Reads `client.post(url, body)` and `client.post({ url })`.
fn read_method_call<'w>(
    scan: &mut Scan<'_, 'w>,
    call: &CallSite<'w>,
    method: &str,
    first: ExprRef<'w>,
) {
    if let Some(url) = url_option(scan, first) {
        let urls = urls_of(scan, url);
        return add_requests(scan, call, Some(method), urls);
    }
    let urls = urls_of(scan, first);
    if !urls.is_empty() && is_call_on_client(scan, call) {
        add_requests(scan, call, Some(method), urls);
    }
}

/// Reads `fetch(url, options)`, `axios({ method, url })`, `request("POST", url)`, and a generated
/// `request(config, { method, url })`.
fn read_function_call<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>, first: ExprRef<'w>) {
    let second = call.args.at(1);
    let mut urls = urls_of(scan, first);
    if let ([written], Some(url)) = (&urls[..], second)
        && let Some(method) = method_named(written)
    {
        let urls = urls_of(scan, url);
        return add_requests(scan, call, Some(method), urls);
    }
    urls.retain(|url| url.contains('/'));
    if !urls.is_empty() {
        let method = method_of_call(scan, call, second);
        return add_requests(scan, call, method.as_deref(), urls);
    }
    for options in call.args.all().take(2) {
        if let Some(url) = url_option(scan, options) {
            let method = method_in(scan, options);
            let urls = urls_of(scan, url);
            return add_requests(scan, call, method.as_deref(), urls);
        }
    }
}

/// The `url` of `{ method, url }`. Some generated clients call it `path`.
fn url_option<'w>(scan: &mut Scan<'_, 'w>, options: ExprRef<'w>) -> Option<ExprRef<'w>> {
    if let Some(url) = scan.field(options, "url") {
        return Some(url);
    }
    scan.field(options, "method")?;
    scan.field(options, "path")
}

/// The repository's own wrapper may have any default, unless it is named after `fetch`.
fn method_of_call<'w>(
    scan: &mut Scan<'_, 'w>,
    call: &CallSite<'w>,
    options: Option<ExprRef<'w>>,
) -> Option<String> {
    let has_own_default =
        scan.definition(call.callee).is_some() && !call.name.to_lowercase().contains("fetch");
    if has_own_default && option(scan, options, "method").is_none() {
        return None;
    }
    match options {
        Some(options) => method_in(scan, options),
        None => Some("GET".to_owned()),
    }
}

/// The method that options give. It is `GET` only if they surely give none.
fn method_in<'w>(scan: &mut Scan<'_, 'w>, options: ExprRef<'w>) -> Option<String> {
    // jQuery calls it `type`.
    for name in ["method", "type"] {
        if let Some(method) = scan.field(options, name) {
            return scan.text(method);
        }
    }
    match scan.origin(options).get() {
        Expr::Record(record) if record.spreads.is_empty() => Some("GET".to_owned()),
        _ => None,
    }
}

fn add_requests<'w>(
    scan: &mut Scan<'_, 'w>,
    call: &CallSite<'w>,
    method: Option<&str>,
    urls: Vec<String>,
) {
    let takes_whole_url = is_fetch(call.name) && scan.definition(call.callee).is_none();
    for mut url in urls {
        if !takes_whole_url && !url.contains("://") {
            url = match base_of(scan, call.callee) {
                Some(base) => route_path::join(&base, &url),
                // A base may also be set by an interceptor or a config. A bare `/` would fit none.
                None if url == "/" || url.starts_with(HOLE) => url,
                None => route_path::join(HOLE, &url),
            };
        }
        scan.request(call.place, method, &url);
    }
}
