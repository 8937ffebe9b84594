//! The list of an application's routes, or the counts by prefix where it has too many.

use std::collections::{BTreeMap, BTreeSet};

use sliver_graph::{Graph, method_and_path};
use sliver_model::{Result, Role, Symbol, paths, route_path};

use super::{
    lists::{self, Row},
    renderer::{Render, Renderer},
    routes,
};
use crate::wording::{counted, end_of, first_of};

/// A route's row costs about this many tokens.
const TOKENS_PER_ROW: usize = 16;
/// With more than this many pages of routes, the first reply gives counts instead.
const MAX_PAGES: usize = 2;
const MAX_PREFIXES: usize = 40;
const UNKNOWN_NAMED: usize = 4;
const TITLE_CHARS: usize = 60;

pub struct RouteList {
    /// In the order of files and lines.
    routes: Vec<Symbol>,
    /// The routes of tests, where they were left out.
    in_tests: usize,
    /// `path:line` of each endpoint whose full path is not known.
    unknown: Vec<String>,
    /// How many endpoints have a known path, and may also stand below one that is not.
    also_unknown: usize,
    is_filtered: bool,
}

/// Neighbouring routes that differ only in their methods.
struct Group<'a> {
    routes: &'a [Symbol],
    /// Whether it is the first of its file.
    opens_file: bool,
}

impl RouteList {
    /// Those declared under `folder` whose names hold every word of `query`.
    pub fn find(graph: &Graph, folder: &str, query: Option<&str>) -> Result<Self> {
        let is_inside = |path: &str| path == folder || paths::below(path, folder).is_some();
        let words: Vec<_> = query.unwrap_or_default().split_whitespace().collect();
        let words: Vec<_> = words.into_iter().map(route_path::normalize).collect();
        let mut routes = graph.routes()?;
        let known_places: BTreeSet<_> = routes
            .iter()
            .map(|route| (route.id.file(), route.lines.first))
            .collect();
        routes.retain(|route| {
            let name = route.name.to_lowercase();
            is_inside(&route.path) && words.iter().all(|word| name.contains(&word.to_lowercase()))
        });
        let total = routes.len();
        let has_product = routes.iter().any(|route| route.role < Role::Test);
        if has_product {
            routes.retain(|route| route.role < Role::Test);
        }
        let mut unknown = Vec::new();
        let mut also_unknown = 0;
        for endpoints in graph.unknown_routes()? {
            let file = graph.file(endpoints.file)?;
            if !is_inside(&file.path) || file.role >= Role::Test && has_product {
                continue;
            }
            for &line in &endpoints.lines {
                if known_places.contains(&(endpoints.file, line)) {
                    also_unknown += 1;
                } else {
                    unknown.push(format!("{}:{line}", file.path));
                }
            }
        }
        Ok(Self {
            in_tests: total - routes.len(),
            routes,
            unknown,
            also_unknown,
            is_filtered: !folder.is_empty() || !words.is_empty(),
        })
    }

    fn groups(&self) -> Vec<Group<'_>> {
        let is_alike = |a: &Symbol, b: &Symbol| {
            (&a.path, a.lines, method_and_path(a).1) == (&b.path, b.lines, method_and_path(b).1)
        };
        let mut groups: Vec<Group> = Vec::new();
        for routes in self.routes.chunk_by(is_alike) {
            let last = groups.last();
            groups.push(Group {
                opens_file: last.is_none_or(|last| last.routes[0].path != routes[0].path),
                routes,
            });
        }
        groups
    }

    fn heading(&self) -> String {
        match (self.routes.len(), self.in_tests) {
            (0, _) if self.is_filtered => "No known route matches.".to_owned(),
            (0, _) => "No routes of a known framework were found.".to_owned(),
            (count, 0) => counted(count, "route"),
            (count, in_tests) => format!("{}, and {in_tests} in tests", counted(count, "route")),
        }
    }

    fn unknown_line(&self) -> Option<String> {
        let mut notes = Vec::new();
        let count = self.unknown.len();
        if count > 0 {
            let places = first_of(&self.unknown[..count.min(UNKNOWN_NAMED)], count);
            notes.push(format!("path made at run time ({count}): {places}"));
        }
        if self.also_unknown > 0 {
            let count = self.also_unknown;
            notes.push(format!("{count} may also have a prefix made at run time"));
        }
        (!notes.is_empty()).then(|| notes.join("; "))
    }

    /// Counts by the longest prefixes of which there are few enough.
    fn prefix_counts(&self) -> BTreeMap<String, usize> {
        let mut counts = self.counts_at(1);
        for depth in 2.. {
            let finer = self.counts_at(depth);
            if finer.len() > MAX_PREFIXES || finer == counts {
                break;
            }
            counts = finer;
        }
        counts
    }

    fn counts_at(&self, depth: usize) -> BTreeMap<String, usize> {
        let mut counts = BTreeMap::new();
        for route in &self.routes {
            let mut segments = route_path::segments(method_and_path(route).1);
            segments.truncate(depth);
            *counts
                .entry(format!("/{}", segments.join("/")))
                .or_default() += 1;
        }
        counts
    }

    fn write_routes(&self, out: &mut Renderer) -> Result<()> {
        let mut groups = self.groups();
        let is_long = groups.len() * TOKENS_PER_ROW > MAX_PAGES * out.writer.room();
        if is_long && out.offset == 0 && !out.is_budget_given {
            let counts = self.prefix_counts().into_iter();
            let counts: Vec<_> = counts
                .map(|(path, count)| format!("{path} ×{count}"))
                .collect();
            let advice = "query with a prefix lists its routes";
            if counts.len() > 1 && out.writer.push(&format!("{}\n{advice}", counts.join(", "))) {
                return Ok(());
            }
        }
        if let Some(first_shown) = groups.get_mut(out.offset) {
            first_shown.opens_file = true;
        }
        lists::write(out, &groups, out.offset, usize::MAX, |out, group| {
            row(out.graph, group)
        })
    }
}

impl Render for RouteList {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        out.writer.note(&self.heading());
        let unknown = self.unknown_line();
        let price = unknown.as_ref().and_then(|line| out.writer.price(line));
        let room = out.writer.room().saturating_sub(price.unwrap_or(0));
        out.within(room, |out| self.write_routes(out))?;
        if let Some(line) = unknown {
            out.writer.note(&line);
        }
        Ok(())
    }
}

/// `  12 GET|PUT /items/{id} ItemView`, under the file's path.
fn row(graph: &Graph, group: &Group) -> Result<Row> {
    let first = &group.routes[0];
    let mut text = format!(
        "  {} {}",
        first.lines.first,
        routes::with_methods(group.routes)
    );
    let mut handlers = Vec::new();
    for route in group.routes {
        // The class comes last, and says more than the method that it inherits.
        handlers.extend(graph.handlers(route.id)?.main.pop());
    }
    if let Some(name) = handler_name(graph, &handlers)? {
        text = format!("{text} {}", end_of(&name, TITLE_CHARS));
    }
    if group.opens_file {
        text = format!("{}\n{text}", first.path);
    }
    Ok(Row::of(first, text))
}

/// The one handler of some routes, or the class that holds them all, or each of them.
fn handler_name(graph: &Graph, handlers: &[Symbol]) -> Result<Option<String>> {
    let mut titles: Vec<_> = handlers.iter().map(Symbol::title).collect();
    titles.dedup();
    if titles.len() <= 1 {
        return Ok(titles.pop().map(str::to_owned));
    }
    let class_of = |handler: &Symbol| {
        if handler.kind.is_class_like() {
            Some(handler.id)
        } else {
            handler.parent
        }
    };
    match class_of(&handlers[0]) {
        Some(class) if handlers.iter().all(|other| class_of(other) == Some(class)) => {
            Ok(Some(graph.symbol(class)?.title().to_owned()))
        }
        _ => Ok(Some(titles.join("|"))),
    }
}
