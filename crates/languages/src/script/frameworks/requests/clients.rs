//! What sends requests. Most clients are wrapped or passed around, so they are told by their library
//! where that is known, and else by their name.

use sliver_model::{Expr, ModulePath, paths, pattern, route_path::METHODS};
use sliver_resolve::{CallSite, ExprRef, Scan, is_within};

use crate::script::frameworks::shared::values::{
    as_written, call_behind, chain_behind, is_function, option, parameter_name,
};

/// The functions that take a whole URL, and options with a method.
const FETCHES: &[&str] = &[
    "$fetch",
    "EventSource",
    "fetch",
    "goto",
    "inject",
    "node-fetch",
    "ofetch",
    "swr",
    "useFetch",
    "useLazyFetch",
    "useSWR",
    "visit",
];
/// The options of a client that say where its URLs start.
const BASE_OPTIONS: &[&str] = &["baseURL", "baseUrl", "prefixUrl"];
/// Their `get(path, …)` serves or mocks a request, and sends none.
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

/// The method that a client's function stands for. Nuxt's client has a `$get` too.
pub fn method_named(function: &str) -> Option<&'static str> {
    let name = function.trim_start_matches('$');
    METHODS.into_iter().find(|it| it.eq_ignore_ascii_case(name))
}

pub fn is_fetch(function: &str) -> bool {
    FETCHES.contains(&function)
}

pub fn is_named_like_client(name: &str) -> bool {
    pattern!(
        r"^(ky|got|\$?api|ajax|server|service|instance)$|(?i-u:(axios|client|agent|fetch|fetcher|http|https|httpService|request|supertest)$)|(Api|API|Instance|[aA]piService)$"
    )
    .is_match(name)
}

pub fn is_from_client_library<'w>(scan: &mut Scan<'_, 'w>, value: ExprRef<'w>) -> bool {
    let libraries = pattern!(
        r"^(axios|ky|got|supertest|superagent|ofetch|openapi-fetch|chai\.request|@angular/common/http\.HttpClient|@nestjs/axios|@playwright/test\.APIRequestContext)([./]|$)"
    );
    let Some(path) = scan.library_path(value) else {
        return false;
    };
    // What comes after a method is a response, whose headers have a `get` too.
    libraries.is_match(&path) && path.split('.').all(|name| method_named(name).is_none())
}

/// Whether `x.get(…)` is called on a client.
pub fn is_call_on_client<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> bool {
    let Some(client) = call.receiver else {
        return false;
    };
    if is_from_client_library(scan, client) {
        return true;
    }
    if !has_name_of_client(scan, client) {
        return false;
    }
    let library = scan.library_path(client).unwrap_or_default();
    let is_server = SERVERS.iter().any(|it| is_within(&library, it));
    let has_handler = call.args.all().any(|it| is_function(scan, it));
    !is_server && !has_handler
}

/// Whether a value, its module, its class or the function that made it has the name of a client.
fn has_name_of_client<'w>(scan: &mut Scan<'_, 'w>, client: ExprRef<'w>) -> bool {
    let mut names = Vec::from_iter(written_name(as_written(client)));
    names.extend(parameter_name(scan, client));
    names.extend(call_behind(scan, client).map(|maker| maker.name));
    for def in [scan.definition(client), scan.class_of(client)] {
        names.extend(def.map(|def| def.get().name.as_str()));
    }
    names.into_iter().any(is_named_like_client)
}

/// A module and its default export go by the name of the file.
pub fn written_name(value: ExprRef<'_>) -> Option<&str> {
    let module = match value.get() {
        Expr::Member(module, name, _) if name == "default" => value.at(*module),
        Expr::Member(_, name, _) | Expr::Global(name, _) => return Some(name),
        _ => value,
    };
    match module.get() {
        Expr::Import(ModulePath::Written(specifier)) => Some(paths::module_name(specifier)),
        _ => None,
    }
}

/// The base of `axios.create({ baseURL })`, for a client or for one of its methods.
pub fn base_of<'w>(scan: &mut Scan<'_, 'w>, mut client: ExprRef<'w>) -> Option<String> {
    if let Expr::Member(object, name, _) = client.get()
        && (name == "request" || method_named(name).is_some())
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
