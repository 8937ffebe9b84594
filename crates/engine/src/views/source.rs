//! A symbol's lines, in which the names that the graph knows are links.

use std::{collections::BTreeMap, ops::Range};

use serde::Serialize;
use sliver_graph::Graph;
use sliver_model::{Confidence, EdgeKind, Lines, Result, Symbol};

const MARGIN_LINES: u32 = 6;

#[derive(Serialize)]
pub struct SourceView {
    /// The symbol's lines, with its comment.
    first: u32,
    last: u32,
    /// Those around the line that was asked for, up to the limit.
    lines: Vec<Line>,
}

#[derive(Serialize)]
struct Line {
    number: u32,
    /// Together they are its text.
    parts: Vec<Part>,
    /// What it leads to under another name, or by a framework's rule.
    also: Vec<Part>,
}

#[derive(Serialize)]
struct Part {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<String>,
}

/// What one line uses or defines.
struct Reference {
    target: Symbol,
    is_call: bool,
    is_named: bool,
}

pub fn draw(graph: &Graph, symbol: &Symbol, line: Option<u32>, limit: usize) -> Result<SourceView> {
    let mut all = symbol.with_comment();
    let source = graph.source(symbol.id.file())?;
    // A use in a field or a route of one line says little without the lines around it.
    if let Some(line) = line.filter(|line| (1..=source.line_count()).contains(line)) {
        let margin = if symbol.kind.has_body() {
            0
        } else {
            MARGIN_LINES
        };
        let first = line.saturating_sub(margin).max(1);
        let last = source.line_count().min(line + margin);
        all = Lines::new(all.first.min(first), all.last.max(last));
    }
    let shown = window(all, line.unwrap_or(all.first), limit as u32);
    let mut references = references(graph, symbol, shown)?;
    let mut lines = Vec::new();
    for number in shown.iter() {
        let own = references.remove(&number).unwrap_or_default();
        lines.push(Line::new(number, source.line(number), &own));
    }
    Ok(SourceView {
        first: all.first,
        last: all.last,
        lines,
    })
}

/// At most `limit` of `all`, with `middle` as near their middle as can be.
fn window(all: Lines, middle: u32, limit: u32) -> Lines {
    let latest_start = (all.last + 1).saturating_sub(limit);
    let first = middle
        .saturating_sub(limit / 2)
        .min(latest_start)
        .max(all.first);
    Lines::new(first, all.last.min(first + limit - 1))
}

fn references(
    graph: &Graph,
    subject: &Symbol,
    lines: Lines,
) -> Result<BTreeMap<u32, Vec<Reference>>> {
    let file = subject.id.file();
    let mut by_line = BTreeMap::<u32, Vec<Reference>>::new();
    for edge in graph.edges_on(file, lines)? {
        // One line may declare many routes, each with handlers of its own.
        if edge.from.is_route() && edge.from != subject.id {
            continue;
        }
        let own = by_line.entry(edge.line).or_default();
        if own.iter().all(|known| known.target.id != edge.to) {
            own.push(Reference {
                target: graph.symbol(edge.to)?,
                is_call: edge.kind == EdgeKind::Calls,
                is_named: edge.confidence != Confidence::Rule && edge.kind != EdgeKind::Overrides,
            });
        }
    }
    let source = graph.source(file)?;
    for member in graph.outline(file)?.iter() {
        // Decorators stand before the line that has the name.
        let has_name = |&line: &u32| {
            occurrences(source.line(line), &member.name)
                .next()
                .is_some()
        };
        if member.id != subject.id
            && lines.contains(member.lines.first)
            && let Some(line) = member.lines.iter().find(has_name)
        {
            by_line.entry(line).or_default().push(Reference {
                target: member.clone(),
                is_call: false,
                is_named: true,
            });
        }
    }
    Ok(by_line)
}

impl Line {
    /// Edges have no columns, so a name is linked only where it can mean nothing else on its line.
    fn new(number: u32, text: &str, references: &[Reference]) -> Self {
        let mut links = Vec::new();
        let mut also = Vec::new();
        for reference in references {
            let target = &reference.target;
            let is_rival = |other: &Reference| {
                other.is_named && other.target.name == target.name && other.target.id != target.id
            };
            match place_of(text, reference) {
                Some(place) if !references.iter().any(is_rival) => links.push((place, target)),
                _ => also.push(Part::link(target.title(), target)),
            }
        }
        links.sort_by_key(|(place, _)| place.start);
        let mut parts = Vec::new();
        let mut written = 0;
        for (place, target) in links {
            if place.start >= written {
                parts.push(Part::plain(&text[written..place.start]));
                parts.push(Part::link(&text[place.clone()], target));
                written = place.end;
            }
        }
        parts.push(Part::plain(&text[written..]));
        Self {
            number,
            parts,
            also,
        }
    }
}

fn place_of(text: &str, reference: &Reference) -> Option<Range<usize>> {
    let target = &reference.target;
    if !reference.is_named {
        return None;
    }
    if target.id.is_file() {
        return occurrences(text, sliver_model::paths::module_name(&target.path)).last();
    }
    let is_called = |place: &Range<usize>| text[place.end..].starts_with(['(', '<']);
    let called =
        occurrences(text, &target.name).find(|place| reference.is_call && is_called(place));
    called.or_else(|| occurrences(text, &target.name).next())
}

/// Where `name` stands as a whole word.
fn occurrences<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = Range<usize>> + 't {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let places = text
        .match_indices(name)
        .map(|(at, found)| at..at + found.len());
    places.filter(move |place| {
        !place.is_empty()
            && !text[..place.start].ends_with(is_in_word)
            && !text[place.end..].starts_with(is_in_word)
    })
}

impl Part {
    fn plain(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            to: None,
        }
    }

    fn link(text: &str, target: &Symbol) -> Self {
        Self {
            text: text.to_owned(),
            to: Some(target.public_id()),
        }
    }
}

#[test]
fn a_window_keeps_its_size_at_either_end() {
    let all = Lines::new(10, 100);
    assert_eq!(window(all, 10, 20), Lines::new(10, 29));
    assert_eq!(window(all, 50, 20), Lines::new(40, 59));
    assert_eq!(window(all, 99, 20), Lines::new(81, 100));
    assert_eq!(window(all, 50, 500), all);
}
