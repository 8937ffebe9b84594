//! What a change to a symbol reaches: each use, the symbols beyond those, routes and tests.

use rustc_hash::FxHashSet;
use serde::Serialize;
use sliver_graph::{Direction, Extent, Graph, TestChoice, TestRun, TestSubject, UseList, UseSite};
use sliver_model::{EdgeKind, FileId, Lines, Result, Role, Symbol, words};
use sliver_tools::phrases;

use super::shapes::{List, Lister, Node, Site, Tie};

const DEPTH: u32 = 2;
/// The command runs the likeliest this many files.
const FILES_IN_COMMAND: usize = 5;

#[derive(Serialize)]
pub struct Blast {
    /// In product code.
    uses: List<Site>,
    uses_in_tests: List<Site>,
    possible: List<Site>,
    /// Sites that nothing but the name connects with it.
    unlikely: List<Site>,
    imports: List<Site>,
    docs: List<Site>,
    /// The first in each file.
    mentions: List<Site>,
    derived: List<Node>,
    /// What uses its users.
    further: List<Node>,
    routes: List<Node>,
    tests: Tests,
    /// Why these lists may not be all.
    caveats: Vec<String>,
}

#[derive(Serialize)]
pub struct Tests {
    reaching: List<Node>,
    guessed: List<Node>,
    commands: Vec<String>,
}

pub fn draw(lister: &Lister, symbol: &Symbol) -> Result<Blast> {
    let graph = lister.graph;
    let uses = graph.use_list(symbol, Extent::WithContents)?;
    let UseList { sure, remainder } = &uses;
    let users = sure.dependents(symbol);
    let routes = graph.routes_reaching(symbol, &users)?;
    let tests = graph.choose_tests(&[TestSubject {
        symbol: Some(symbol.id),
        path: Some(&symbol.path),
        users: users.clone(),
        possible_uses: &remainder.possible,
    }])?;
    let mut walk = graph.walk(symbol, users, Direction::Dependents, DEPTH)?;
    graph.drop_tests(&mut walk)?;
    let mut further = walk.hops.get(1).cloned().unwrap_or_default();
    further.retain(|id| !id.is_route());

    let mut in_product = Vec::new();
    let mut in_tests = Vec::new();
    for &site in &sure.sites {
        if graph.role(site.from)? >= Role::Test {
            in_tests.push(site);
        } else {
            in_product.push(site);
        }
    }
    let mut caveats = caveats(graph, &uses)?;
    if walk.is_too_wide {
        caveats.push("its users are too many to follow further".to_owned());
    }
    if routes.is_cut {
        caveats.push("more distant routes may reach it".to_owned());
    }
    Ok(Blast {
        uses: lister.sure_sites(&in_product)?,
        uses_in_tests: lister.sure_sites(&in_tests)?,
        possible: lister.possible_sites(&remainder.possible)?,
        unlikely: lister.possible_sites(&remainder.unlikely)?,
        imports: lister.sure_sites(&sure.imports)?,
        docs: lister.sure_sites(&sure.docs)?,
        mentions: lister.list(&remainder.mentions, |mentions| {
            lister.site(
                &first_mention(graph, symbol, &uses, mentions.file)?,
                Tie::Possible,
            )
        })?,
        derived: lister.symbols(&sure.derived)?,
        further: lister.symbols(&further)?,
        routes: lister.list(&routes.routes, |route| Ok(Node::of(route)))?,
        tests: Tests::of(lister, &tests)?,
        caveats,
    })
}

fn caveats(graph: &Graph, uses: &UseList) -> Result<Vec<String>> {
    let mut caveats = Vec::new();
    for caveat in &uses.remainder.caveats {
        caveats.push(phrases::caveat(graph, caveat)?);
    }
    if uses.remainder.left_out.total() > 0 {
        caveats.push(phrases::left_out(uses.remainder.left_out));
    }
    Ok(caveats)
}

/// The index only counts mentions, so this is the first line that has the name and is no use.
fn first_mention(graph: &Graph, symbol: &Symbol, uses: &UseList, file: FileId) -> Result<UseSite> {
    let edges = graph.edges_on(file, Lines::new(1, u32::MAX))?;
    let mut explained: FxHashSet<_> = edges.iter().map(|edge| edge.line).collect();
    let possible = uses.remainder.possible.iter();
    explained.extend(
        possible
            .filter(|site| site.file == file)
            .map(|site| site.line),
    );
    if file == symbol.id.file() {
        explained.insert(symbol.lines.first);
    }
    let source = graph.source(file)?;
    let mut with_name = Vec::new();
    for line in 1..=source.line_count() {
        if words::identifiers(source.line(line)).any(|word| word == symbol.name) {
            with_name.push(line);
        }
    }
    let unexplained = with_name.iter().find(|line| !explained.contains(line));
    let line = *unexplained.or(with_name.first()).unwrap_or(&1);
    Ok(UseSite {
        from: graph.enclosing(file, Lines::new(line, line))?.id,
        file,
        line,
        kind: EdgeKind::References,
        via: None,
        wired_to: None,
        has_no_other_meaning: false,
    })
}

impl Tests {
    pub fn of(lister: &Lister, choice: &TestChoice) -> Result<Self> {
        let likeliest = &choice.reaching[..choice.reaching.len().min(FILES_IN_COMMAND)];
        let commands = lister.graph.test_commands(likeliest)?;
        Ok(Self {
            reaching: test_list(lister, &choice.reaching)?,
            guessed: test_list(lister, &choice.guessed)?,
            commands: commands
                .into_iter()
                .filter_map(|command| command.line)
                .collect(),
        })
    }
}

fn test_list(lister: &Lister, runs: &[TestRun]) -> Result<List<Node>> {
    let mut tests = Vec::new();
    for run in runs {
        if run.cases.is_empty() {
            tests.extend(lister.graph.find(&run.path, "")?);
        }
        tests.extend_from_slice(&run.cases);
    }
    lister.list(&tests, |test| Ok(Node::of(test)))
}
