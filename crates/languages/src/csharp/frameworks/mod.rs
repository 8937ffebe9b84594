//! The rules of ASP.NET Core. They are always on, since a web project imports its namespaces
//! without saying so in any file.

mod controllers;
mod injection;
pub mod minimal_apis;
mod requests;

use sliver_model::{route_path, wiring::PathPart};
use sliver_resolve::Rule;

pub static RULES: &[Rule] = &[
    controllers::RULE,
    minimal_apis::RULE,
    injection::RULE,
    requests::RULE,
];

/// A route's template as a path. It is `None` if it is made at run time.
fn path(template: Option<&str>) -> PathPart {
    PathPart::of(template.map(|template| {
        let segments: Vec<_> = template.split('/').map(with_optional_mark).collect();
        route_path::join("", &segments.join("/"))
    }))
}

/// `{id:int?}` and `{page=1}` may be left out, as `{id?}` may.
fn with_optional_mark(segment: &str) -> String {
    let inside = segment
        .strip_prefix('{')
        .and_then(|it| it.strip_suffix('}'));
    match inside.filter(|it| !it.contains(['{', '(']) && (it.ends_with('?') || it.contains('='))) {
        Some(inside) => format!(
            "{{{}?}}",
            inside.split([':', '=', '?']).next().unwrap_or_default()
        ),
        None => segment.to_owned(),
    }
}
