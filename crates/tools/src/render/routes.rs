//! How replies name routes, and the rules of frameworks.

use sliver_graph::{ReachingRoutes, method_and_path};
use sliver_model::{
    Name, Symbol,
    wiring::{HANDLER_RULE, REQUEST_RULE},
};

use super::renderer::Renderer;

/// How many paths a default reply names.
const USUAL_PATHS_NAMED: usize = 6;
/// A path costs about 12 tokens, so the routes take up to a quarter of a budget that was asked for.
const ROOM_PER_PATH: usize = 50;

/// ` (via post_save)`. A handler and a request speak for themselves.
pub fn via(rule: Option<Name>) -> String {
    match rule {
        Some(rule) if rule != HANDLER_RULE && rule != REQUEST_RULE => format!(" (via {rule})"),
        _ => String::new(),
    }
}

/// `route: PUT /items/{id}`, or `routes (9): GET|PUT /items/{id}, POST /items +6`.
pub fn line(out: &Renderer, routes: &[Symbol]) -> Option<String> {
    match routes {
        [] => None,
        [only] => Some(format!("route: {}", only.name)),
        _ => Some(format!("routes ({}): {}", routes.len(), names(out, routes))),
    }
}

pub fn write_reaching(out: &mut Renderer, reaching: &ReachingRoutes) {
    let routes = &reaching.routes;
    if routes.is_empty() {
        return;
    }
    let at_least = if reaching.is_cut { "at least " } else { "" };
    let names = names(out, routes);
    out.writer
        .note(&format!("routes ({at_least}{}): {names}", routes.len()));
}

/// Neighbours with one path are named together.
fn names(out: &Renderer, routes: &[Symbol]) -> String {
    let affordable = (out.writer.room() / ROOM_PER_PATH).max(1);
    let limit = if out.is_budget_given {
        affordable
    } else {
        affordable.min(USUAL_PATHS_NAMED)
    };
    let groups = routes.chunk_by(|a, b| method_and_path(a).1 == method_and_path(b).1);
    let mut names = Vec::new();
    let mut left = routes.len();
    for group in groups.take(limit) {
        names.push(with_methods(group));
        left -= group.len();
    }
    match left {
        0 => names.join(", "),
        _ => format!("{} +{left}: raise budget", names.join(", ")),
    }
}

/// `GET|PUT /items/{id}`, for some routes of one path.
pub fn with_methods(routes: &[Symbol]) -> String {
    let mut methods: Vec<_> = routes
        .iter()
        .map(|route| method_and_path(route).0)
        .collect();
    methods.dedup();
    format!("{} {}", methods.join("|"), method_and_path(&routes[0]).1)
}
