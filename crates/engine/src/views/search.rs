//! What the search box offers: a place, symbols, routes and files.

use rustc_hash::FxHashSet;
use serde::Serialize;
use sliver_graph::{Graph, Target, TypedRequest};
use sliver_model::{Lines, Result, Symbol};
use sliver_retrieval::{PathFilter, Retriever};

use super::shapes::Node;

/// Names that are a typo away are guesses, so there are only a few.
const MAX_NEAREST: usize = 5;

#[derive(Default, Serialize)]
pub struct Search {
    hits: Vec<Hit>,
    has_more: bool,
    /// Whether nothing matches, and the hits are a typo away.
    is_near_miss: bool,
}

#[derive(Serialize)]
struct Hit {
    symbol: Node,
    /// The line that the query names.
    line: Option<u32>,
}

pub fn draw(graph: &Graph, query: &str, limit: usize) -> Result<Search> {
    let query = query.trim();
    let mut search = Search::default();
    if query.is_empty() {
        return Ok(search);
    }
    if let Target::Range(file, lines) = graph.target(query)? {
        let symbol = graph.enclosing(file.id.file(), Lines::new(lines.first, lines.first))?;
        search.hits.push(Hit {
            symbol: Node::of(&symbol),
            line: Some(lines.first),
        });
        return Ok(search);
    }
    let mut found = matches(graph, query, limit + 1)?;
    if found.is_empty() {
        found = Retriever::new(graph).nearest(query, MAX_NEAREST, &|_| true)?;
        search.is_near_miss = !found.is_empty();
    }
    search.has_more = found.len() > limit;
    for symbol in found.iter().take(limit) {
        search.hits.push(Hit {
            symbol: Node::of(symbol),
            line: None,
        });
    }
    Ok(search)
}

/// What is called just so comes first. Then a query with a slash is more likely a path.
fn matches(graph: &Graph, query: &str, limit: usize) -> Result<Vec<Symbol>> {
    let retriever = Retriever::new(graph);
    let symbols = retriever.find_symbols(query, limit, &|_| true)?.symbols;
    let everywhere = PathFilter::new(graph, &[] as &[&str]);
    let files = retriever.find_files(query, &everywhere).symbols;
    let mut found = Vec::new();
    if query.contains('#')
        && let Target::Symbol(symbol) = graph.target(query)?
    {
        found.push(symbol);
    }
    if let Some(request) = TypedRequest::parse(query) {
        found.extend(graph.routes_for(&request)?);
    }
    found.extend(files.iter().filter(|file| file.name == query).cloned());
    if query.contains('/') {
        found.extend(files.into_iter().chain(symbols));
    } else {
        found.extend(symbols.into_iter().chain(files));
    }
    if query.contains('.') {
        found.sort_by_key(|symbol| symbol.title() != query);
    }
    let mut seen = FxHashSet::default();
    found.retain(|symbol| seen.insert(symbol.id));
    Ok(found)
}
