//! The application's routes, each with what it runs.

use serde::Serialize;
use sliver_graph::method_and_path;
use sliver_model::{Result, Role};

use super::shapes::{List, Lister, Node};

#[derive(Serialize)]
pub struct Routes {
    routes: List<Route>,
    /// How many more have a path that is made at run time.
    unknown: usize,
}

#[derive(Serialize)]
struct Route {
    symbol: Node,
    handler: Option<Node>,
}

/// Those that have every word of `query` in their method, path or file. The product's come first.
pub fn draw(lister: &Lister, query: &str) -> Result<Routes> {
    let graph = lister.graph;
    let query = query.to_lowercase();
    let mut routes = graph.routes()?;
    routes.retain(|route| {
        let text = format!("{} {}", route.name, route.path).to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    });
    routes.sort_by_cached_key(|route| {
        let (method, path) = method_and_path(route);
        (route.role >= Role::Test, path.to_owned(), method.to_owned())
    });
    let unknown = graph.unknown_routes()?;
    Ok(Routes {
        routes: lister.list(&routes, |route| {
            Ok(Route {
                symbol: Node::of(route),
                handler: graph.handlers(route.id)?.main.first().map(Node::of),
            })
        })?,
        unknown: unknown.iter().map(|file| file.lines.len()).sum(),
    })
}
