//! The parts that several views are made of.

use serde::Serialize;
use sliver_graph::{Graph, UseSite};
use sliver_model::{RelPath, Result, Role, Symbol, SymbolId, shorten};

/// Enough of a line to know the use by.
const QUOTED_CHARS: usize = 160;

/// A symbol or a file.
#[derive(Serialize)]
pub struct Node {
    id: String,
    title: String,
    kind: &'static str,
    path: RelPath,
    line: u32,
    end_line: u32,
    is_test: bool,
}

/// The start of a list. A higher `limit` gives more of it.
#[derive(Serialize)]
pub struct List<T> {
    pub total: usize,
    pub nodes: Vec<T>,
}

/// How a use is known, from most sure to least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tie {
    Sure,
    /// It names a member that this one overrides.
    Dispatch,
    /// A framework makes the connection.
    Rule,
    Possible,
}

/// One line that uses something.
#[derive(Serialize)]
pub struct Site {
    /// What the line lies in.
    symbol: Node,
    path: RelPath,
    line: u32,
    tie: Tie,
    /// The overridden member that it names, or the framework's rule.
    through: Option<String>,
    /// `None` where the policy withholds source.
    text: Option<String>,
}

/// Makes the lists of one view.
pub struct Lister<'a> {
    pub graph: &'a Graph<'a>,
    pub limit: usize,
    pub may_show_source: bool,
}

impl Node {
    pub fn of(symbol: &Symbol) -> Self {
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
            is_test: symbol.role >= Role::Test,
        }
    }
}

impl Tie {
    /// Of a site that was resolved.
    pub fn of(site: &UseSite) -> Self {
        if site.wired_to.is_some() {
            Self::Rule
        } else if site.via.is_some() {
            Self::Dispatch
        } else {
            Self::Sure
        }
    }
}

impl Lister<'_> {
    pub fn list<S, T>(&self, all: &[S], make: impl FnMut(&S) -> Result<T>) -> Result<List<T>> {
        Ok(List {
            total: all.len(),
            nodes: all
                .iter()
                .take(self.limit)
                .map(make)
                .collect::<Result<_>>()?,
        })
    }

    /// Product code comes first.
    pub fn symbols(&self, ids: &[SymbolId]) -> Result<List<Node>> {
        let sorted = self.graph.sort_symbols(ids)?;
        self.list(&sorted, |&id| Ok(Node::of(&self.graph.symbol(id)?)))
    }

    pub fn sure_sites(&self, sites: &[UseSite]) -> Result<List<Site>> {
        self.list(sites, |site| self.site(site, Tie::of(site)))
    }

    pub fn possible_sites(&self, sites: &[UseSite]) -> Result<List<Site>> {
        self.list(sites, |site| self.site(site, Tie::Possible))
    }

    pub fn site(&self, site: &UseSite, tie: Tie) -> Result<Site> {
        let graph = self.graph;
        let file = graph.file(site.file)?;
        // A method in Go or Rust may lie in another file than its type.
        let holder = if site.from.file() == site.file {
            graph.symbol(site.from)?
        } else {
            file.as_symbol()
        };
        let through = match site.via {
            Some(member) => Some(graph.symbol(member)?.title().to_owned()),
            None => graph.rule_at(site)?.map(String::from),
        };
        let mut text = None;
        if self.may_show_source {
            let source = graph.source(site.file)?;
            text = Some(shorten(source.line(site.line).trim(), QUOTED_CHARS));
        }
        Ok(Site {
            symbol: Node::of(&holder),
            path: file.path.clone(),
            line: site.line,
            tie,
            through,
            text,
        })
    }
}
