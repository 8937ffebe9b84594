//! What the search box offers: a place, symbols, routes and files.

use rustc_hash::FxHashSet;
use serde::Serialize;
use sliver_graph::{Graph, Target, TypedRequest};
use sliver_model::{Lines, Result, Symbol, pattern};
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
    let places = places(graph, query)?;
    if !places.is_empty() {
        search.has_more = places.len() > limit;
        search.hits.extend(places.into_iter().take(limit));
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

/// For `path:line`. Several files may end in that path.
fn places(graph: &Graph, query: &str) -> Result<Vec<Hit>> {
    let Some(parts) = pattern!(r"^(.+?):([0-9]{1,9})[-:0-9]*$").captures(query) else {
        return Ok(Vec::new());
    };
    let line = parts[2].parse().unwrap_or(1).max(1);
    let files = match graph.target(&parts[1])? {
        Target::Symbol(symbol) => vec![symbol],
        Target::Ambiguous(symbols) => symbols,
        _ => Vec::new(),
    };
    let mut hits = Vec::new();
    for file in files.iter().filter(|symbol| symbol.id.is_file()) {
        hits.push(Hit {
            symbol: Node::of(&graph.enclosing(file.id.file(), Lines::new(line, line))?),
            line: Some(line),
        });
    }
    Ok(hits)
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
