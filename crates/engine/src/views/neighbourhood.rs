//! A symbol between what uses it and what it uses.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;
use sliver_graph::{Extent, Graph, Target, UseList, UseSite};
use sliver_model::{EdgeKind, Error, Kind, Result, Role, Symbol, SymbolId};

use super::shapes::{List, Node, Tie};

/// More than this to a side cannot be taken in at a glance.
const USUAL_LIMIT: usize = 18;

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

type Side = List<Neighbour>;

#[derive(Serialize)]
struct Neighbour {
    symbol: Node,
    sites: usize,
    edge: &'static str,
    tie: Tie,
    /// Where the neighbour first uses the centre, if that is in the neighbour's own file.
    line: Option<u32>,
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

pub fn draw(graph: &Graph, target: &str, limit: Option<usize>) -> Result<Neighbourhood> {
    let limit = limit.unwrap_or(USUAL_LIMIT);
    let centre = find(graph, target)?;
    let uses = graph.use_list(&centre, Extent::WithContents)?;
    let mut dependents = Tally::around(&centre);
    for site in &uses.sure.sites {
        dependents.add(Link::of_site(site, Tie::of(site)));
    }
    for &derived in &uses.sure.derived {
        let kind = if centre.kind.has_body() {
            EdgeKind::Overrides
        } else {
            EdgeKind::Extends
        };
        dependents.add(Link::new(derived, kind, Tie::Sure));
    }
    let mut possible = Tally::around(&centre);
    for site in &uses.remainder.possible {
        possible.add(Link::of_site(site, Tie::Possible));
    }
    let mut dependencies = Tally::around(&centre);
    for edge in graph.uses(&centre)? {
        if graph.symbol(edge.to)?.kind != Kind::Field {
            dependencies.add(Link::new(
                edge.to,
                edge.kind,
                Tie::of(&UseSite::from(&edge)),
            ));
        }
    }
    Ok(Neighbourhood {
        symbol: Node::of(&centre),
        members: graph.members(&centre)?.iter().map(Node::of).collect(),
        dependents: side(graph, &dependents.strongest_first(graph)?, limit)?,
        dependencies: side(graph, &dependencies.strongest_first(graph)?, limit)?,
        possible: side(graph, &possible.links, limit)?,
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
    /// The surest of their ties.
    tie: Tie,
    line: Option<u32>,
}

impl Link {
    fn new(neighbour: SymbolId, kind: EdgeKind, tie: Tie) -> Self {
        Self {
            neighbour,
            sites: 1,
            kind,
            tie,
            line: None,
        }
    }

    fn of_site(site: &UseSite, tie: Tie) -> Self {
        let mut link = Self::new(site.from, site.kind, tie);
        if site.file == site.from.file() {
            link.line = Some(site.line);
        }
        link
    }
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

    fn add(&mut self, mut new: Link) {
        // A file's neighbours are files.
        if self.centre.is_file() {
            new.neighbour = SymbolId::of_file(new.neighbour.file());
        }
        if new.neighbour == self.centre {
            return;
        }
        let position = *self
            .positions
            .entry(new.neighbour)
            .or_insert(self.links.len());
        let Some(link) = self.links.get_mut(position) else {
            self.links.push(new);
            return;
        };
        link.sites += 1;
        if (new.tie, new.kind) < (link.tie, link.kind) {
            link.line = new.line;
        }
        link.kind = link.kind.min(new.kind);
        link.tie = link.tie.min(new.tie);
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

fn side(graph: &Graph, links: &[Link], limit: usize) -> Result<Side> {
    let mut nodes = Vec::new();
    for link in links.iter().take(limit) {
        nodes.push(Neighbour {
            symbol: Node::of(&graph.symbol(link.neighbour)?),
            sites: link.sites,
            edge: link.kind.label(),
            tie: link.tie,
            line: link.line,
        });
    }
    Ok(Side {
        total: links.len(),
        nodes,
    })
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
