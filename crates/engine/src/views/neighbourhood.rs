//! A symbol between what uses it and what it uses.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;
use sliver_graph::{Extent, Graph, Target, UseList};
use sliver_model::{EdgeKind, Error, Kind, RelPath, Result, Role, Symbol, SymbolId};

/// More than this to a side cannot be taken in at a glance.
const MAX_NEIGHBOURS: usize = 18;

#[derive(Serialize)]
pub struct Neighbourhood {
    symbol: Node,
    members: Vec<Node>,
    dependents: Side,
    dependencies: Side,
    /// What may use it, in the order of the tools' lists.
    possible: Side,
    remainder: RemainderCounts,
}

#[derive(Serialize)]
struct Node {
    id: String,
    title: String,
    kind: &'static str,
    path: RelPath,
    line: u32,
    end_line: u32,
}

#[derive(Serialize)]
struct Side {
    /// How many neighbours there are, drawn or not.
    total: usize,
    nodes: Vec<Neighbour>,
}

#[derive(Serialize)]
struct Neighbour {
    symbol: Node,
    sites: usize,
    edge: &'static str,
}

/// What the blast radius lists and no side shows.
#[derive(Serialize)]
struct RemainderCounts {
    imports: usize,
    left_out: usize,
    mentions: u32,
    /// Whether there may be uses that the index cannot see.
    has_caveats: bool,
}

pub fn draw(graph: &Graph, target: &str) -> Result<Neighbourhood> {
    let centre = find(graph, target)?;
    let uses = graph.use_list(&centre, Extent::WithContents)?;
    let mut dependents = Tally::around(&centre);
    for site in &uses.sure.sites {
        dependents.add(site.from, site.kind);
    }
    for &derived in &uses.sure.derived {
        dependents.add(derived, EdgeKind::Extends);
    }
    let mut possible = Tally::around(&centre);
    for site in &uses.remainder.possible {
        possible.add(site.from, site.kind);
    }
    let mut dependencies = Tally::around(&centre);
    for edge in graph.uses(&centre)? {
        if graph.symbol(edge.to)?.kind != Kind::Field {
            dependencies.add(edge.to, edge.kind);
        }
    }
    Ok(Neighbourhood {
        symbol: Node::of(&centre),
        members: graph.members(&centre)?.iter().map(Node::of).collect(),
        dependents: Side::of(graph, dependents.strongest_first(graph)?)?,
        dependencies: Side::of(graph, dependencies.strongest_first(graph)?)?,
        possible: Side::of(graph, possible.links)?,
        remainder: RemainderCounts::of(&uses),
    })
}

fn find(graph: &Graph, target: &str) -> Result<Symbol> {
    match graph.target(target)? {
        Target::Symbol(symbol) => Ok(symbol),
        Target::Range(file, lines) => graph.enclosing(file.id.file(), lines),
        Target::Ambiguous(meanings) => {
            let count = meanings.len();
            Err(Error::Usage(format!(
                "{target} has {count} meanings; give its id"
            )))
        }
        _ => Err(Error::NotFound(format!("{target} is not in the index"))),
    }
}

/// All the sites between the centre and one neighbour.
struct Link {
    neighbour: SymbolId,
    sites: usize,
    /// The most telling of their kinds.
    kind: EdgeKind,
}

/// Sums up sites by neighbour, in the order in which the neighbours first come.
struct Tally {
    centre: SymbolId,
    links: Vec<Link>,
    positions: BTreeMap<SymbolId, usize>,
}

impl Tally {
    fn around(centre: &Symbol) -> Self {
        Self {
            centre: centre.id,
            links: Vec::new(),
            positions: BTreeMap::new(),
        }
    }

    fn add(&mut self, mut neighbour: SymbolId, kind: EdgeKind) {
        // A file's neighbours are files.
        if self.centre.is_file() {
            neighbour = SymbolId::of_file(neighbour.file());
        }
        if neighbour == self.centre {
            return;
        }
        let position = *self.positions.entry(neighbour).or_insert(self.links.len());
        if position == self.links.len() {
            self.links.push(Link {
                neighbour,
                sites: 0,
                kind,
            });
        }
        let link = &mut self.links[position];
        link.sites += 1;
        link.kind = link.kind.min(kind);
    }

    /// Product code before tests, calls before references, and then by the number of sites.
    fn strongest_first(self, graph: &Graph) -> Result<Vec<Link>> {
        let mut keyed = Vec::new();
        for link in self.links {
            let is_test = graph.role(link.neighbour)? >= Role::Test;
            keyed.push((
                (
                    is_test,
                    link.kind == EdgeKind::References,
                    Reverse(link.sites),
                ),
                link,
            ));
        }
        keyed.sort_by_key(|(key, _)| *key);
        Ok(keyed.into_iter().map(|(_, link)| link).collect())
    }
}

impl Side {
    fn of(graph: &Graph, links: Vec<Link>) -> Result<Self> {
        let mut nodes = Vec::new();
        for link in links.iter().take(MAX_NEIGHBOURS) {
            nodes.push(Neighbour {
                symbol: Node::of(&graph.symbol(link.neighbour)?),
                sites: link.sites,
                edge: link.kind.label(),
            });
        }
        Ok(Self {
            total: links.len(),
            nodes,
        })
    }
}

impl Node {
    fn of(symbol: &Symbol) -> Self {
        let title = if symbol.id.is_file() {
            &symbol.name
        } else {
            symbol.title()
        };
        Self {
            id: symbol.public_id(),
            title: title.to_owned(),
            kind: symbol.kind.label(),
            path: symbol.path.clone(),
            line: symbol.lines.first,
            end_line: symbol.lines.last,
        }
    }
}

impl RemainderCounts {
    fn of(uses: &UseList) -> Self {
        let remainder = &uses.remainder;
        Self {
            imports: uses.sure.imports.len(),
            left_out: remainder.left_out.total() + remainder.unlikely.len(),
            mentions: remainder
                .mentions
                .iter()
                .map(|mentions| mentions.count)
                .sum(),
            has_caveats: !remainder.caveats.is_empty(),
        }
    }
}
