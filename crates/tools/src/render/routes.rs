//! How replies name routes, and the rules of frameworks.

use sliver_graph::{ReachingRoutes, method_and_path};
use sliver_model::{
    Name, Result, Symbol, SymbolId, estimated_tokens,
    wiring::{HANDLER_RULE, REQUEST_RULE},
};

use super::renderer::Renderer;
use crate::wording::counted;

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
    write_line(out, "routes", &reaching.routes, reaching);
}

/// The routes that are no more than `depth` symbols away, each with those symbols; then the rest.
pub fn write_with_chains(out: &mut Renderer, reaching: &ReachingRoutes, depth: u32) -> Result<()> {
    let is_near = |route: &&Symbol| reaching.chain(route.id).len() <= depth as usize;
    let (near, far) = reaching
        .routes
        .split_at(reaching.routes.iter().take_while(is_near).count());
    let mut rows = Vec::new();
    for route in near {
        rows.push(chain_row(out, route, &reaching.chain(route.id))?);
    }
    let has_chains = near
        .iter()
        .any(|route| !reaching.chain(route.id).is_empty());
    let bytes = rows.iter().map(String::len).sum();
    if !has_chains || estimated_tokens(bytes) > out.writer.room() * 3 / 4 {
        write_reaching(out, reaching);
        return Ok(());
    }
    let at_least = if reaching.is_cut && far.is_empty() {
        "at least "
    } else {
        ""
    };
    out.writer.push(&format!(
        "routes ({at_least}{}) within {}",
        near.len(),
        counted(depth as usize, "hop")
    ));
    for row in rows {
        out.writer.push(&row);
    }
    write_line(out, "routes farther away", far, reaching);
    Ok(())
}

/// `POST /orders: Orders.Post → Save → Store.Add`. A class is named once for its members in a row.
fn chain_row(out: &Renderer, route: &Symbol, chain: &[SymbolId]) -> Result<String> {
    let mut row = format!("  {}", route.name);
    let mut owner = None;
    for (index, &id) in chain.iter().enumerate() {
        let step = out.graph.symbol(id)?;
        row += if index == 0 { ": " } else { " → " };
        row += if owner.is_some() && step.parent == owner {
            &step.name
        } else {
            step.title()
        };
        owner = step.parent;
    }
    Ok(row)
}

fn write_line(out: &mut Renderer, title: &str, routes: &[Symbol], reaching: &ReachingRoutes) {
    if routes.is_empty() {
        return;
    }
    let at_least = if reaching.is_cut { "at least " } else { "" };
    let names = names(out, routes);
    out.writer
        .note(&format!("{title} ({at_least}{}): {names}", routes.len()));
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
