//! What depends on a symbol and what it depends on, by hop.

use sliver_graph::{
    Dependencies, Direction, Gaps, Graph, ReachingRoutes, TestChoice, TestSubject, UseList,
    UseSite, Walk,
};
use sliver_model::{Result, Role, Symbol};

use super::Sides;
use crate::{
    render::{
        Render, Renderer, dependencies,
        outline::head,
        routes,
        sites::SiteList,
        symbols::{self, Rest},
        tests,
        uses::UseSections,
    },
    reply::{Item, Level},
    wording::{counted, some_of},
};

/// How many of the symbols are named at which a walk may have stopped short.
const GAPS_NAMED: usize = 5;
const OVERLOADS_NAMED: usize = 5;
const DEFAULT_DEPTH: u32 = 2;

pub struct Radius {
    /// One symbol, or the overloads of one function.
    symbols: Vec<Symbol>,
    dependents: Option<DependentSide>,
    dependencies: Option<DependencySide>,
}

struct DependentSide {
    uses: UseList,
    /// The sure sites outside tests. Tests are taken out of the walk too, and listed on their own.
    direct: Vec<UseSite>,
    walk: Walk,
    gaps: Gaps,
    /// They are taken out of the sites and the walk as well.
    routes: ReachingRoutes,
    /// Where a depth is asked for, the routes within it are shown with their ways.
    max_depth: Option<u32>,
    tests: TestChoice,
}

struct DependencySide {
    direct: Dependencies,
    walk: Walk,
    gaps: Gaps,
}

impl Radius {
    /// `symbols` is not empty.
    pub fn find(
        graph: &Graph,
        symbols: Vec<Symbol>,
        sides: Sides,
        max_depth: Option<u32>,
    ) -> Result<Self> {
        let depth = max_depth.unwrap_or(DEFAULT_DEPTH);
        let mut radius = Self {
            symbols,
            dependents: None,
            dependencies: None,
        };
        if sides != Sides::Dependencies {
            radius.dependents = Some(DependentSide::find(graph, &radius.symbols, max_depth)?);
        }
        if sides != Sides::Dependents {
            radius.dependencies = Some(DependencySide::find(graph, &radius.symbols, depth)?);
        }
        Ok(radius)
    }
}

impl Render for Radius {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        let symbol = &self.symbols[0];
        let others: Vec<_> = self.symbols[1..]
            .iter()
            .map(|it| format!(":{}", it.lines.first))
            .collect();
        if others.is_empty() {
            out.writer.push(&head(symbol));
        } else {
            let overloads = counted(others.len(), "overload");
            out.writer.push(&format!(
                "{}, with {overloads} at {}",
                head(symbol),
                some_of(&others, OVERLOADS_NAMED)
            ));
        }
        out.writer
            .items
            .push(Item::new(symbol, symbol.lines, Level::Card));
        match (&self.dependents, &self.dependencies) {
            // The offset is into the first list of the reply, and later pages have only that.
            (Some(dependents), Some(dependencies)) if out.offset == 0 => {
                out.within(out.writer.room() * 4 / 5, |out| {
                    dependents.write(out, symbol)
                })?;
                dependencies.write(out, Rest::ByBudget)
            }
            (Some(dependents), _) => dependents.write(out, symbol),
            (None, Some(dependencies)) => dependencies.write(out, Rest::ByOffset),
            (None, None) => Ok(()),
        }
    }
}

impl DependentSide {
    fn find(graph: &Graph, symbols: &[Symbol], max_depth: Option<u32>) -> Result<Self> {
        let symbol = &symbols[0];
        let depth = max_depth.unwrap_or(DEFAULT_DEPTH);
        let uses = graph.use_list_of_overloads(symbols)?;
        let first = uses.sure.dependents(symbol);
        let routes = graph.routes_reaching(symbol, &first)?;
        let tests = graph.choose_tests(&[TestSubject {
            symbol: Some(symbol.id),
            path: Some(&symbol.path),
            users: first.clone(),
            possible_uses: &uses.remainder.possible,
        }])?;
        let mut walk = graph.walk(symbol, first, Direction::Dependents, depth)?;
        let gaps = graph.gaps(&walk)?;
        graph.drop_tests(&mut walk)?;
        for hop in &mut walk.hops {
            hop.retain(|id| !id.is_route());
        }
        let mut direct = Vec::new();
        for site in uses.sure.sites.iter().filter(|site| !site.from.is_route()) {
            if symbol.role == Role::Test || graph.role(site.from)? != Role::Test {
                direct.push(*site);
            }
        }
        Ok(Self {
            uses,
            direct,
            walk,
            gaps,
            routes,
            max_depth,
            tests,
        })
    }

    fn write(&self, out: &mut Renderer, symbol: &Symbol) -> Result<()> {
        let direct = SiteList::first("dependents", &self.direct);
        let sections = UseSections::new(symbol, &self.uses, &[direct]);
        if out.offset > 0 {
            return sections.write_page(out);
        }
        // Each list leaves room for those after it.
        let sure = &self.uses.sure;
        out.within(out.writer.room() * 3 / 5, |out| direct.write(out))?;
        out.within(out.writer.room() / 4, |out| {
            symbols::write(
                out,
                symbols::derived_title(symbol),
                &sure.derived,
                Rest::ByBudget,
            )
        })?;
        out.within(out.writer.room() / 8, |out| {
            symbols::write_docs(out, &sure.docs)
        })?;
        out.within(out.writer.room() * 2 / 3, |out| sections.write_rest(out))?;
        match self.max_depth {
            Some(depth) => routes::write_with_chains(out, &self.routes, depth)?,
            None => routes::write_reaching(out, &self.routes),
        }
        out.within(out.writer.room() * 2 / 3, |out| {
            write_later_hops(out, &self.walk, &self.gaps)
        })?;
        if symbol.language.is_prose() && self.tests.reaching.is_empty() {
            return Ok(());
        }
        tests::write(out, &self.tests)
    }
}

impl DependencySide {
    fn find(graph: &Graph, symbols: &[Symbol], depth: u32) -> Result<Self> {
        let symbol = &symbols[0];
        let mut direct = graph.dependencies(symbol)?;
        for overload in &symbols[1..] {
            let more = graph.dependencies(overload)?;
            direct.used.extend(more.used);
            direct.overridden.extend(more.overridden);
            direct.unknown_calls += more.unknown_calls;
        }
        let walk = graph.walk(symbol, direct.used.clone(), Direction::Dependencies, depth)?;
        let gaps = graph.gaps(&walk)?;
        Ok(Self { direct, walk, gaps })
    }

    fn write(&self, out: &mut Renderer, rest: Rest) -> Result<()> {
        if self.direct.used.is_empty() {
            out.writer.note("no dependencies in this repository");
        }
        dependencies::write(out, &self.direct, rest)?;
        write_later_hops(out, &self.walk, &self.gaps)
    }
}

/// The hops after the first, and where they may fall short.
fn write_later_hops(out: &mut Renderer, walk: &Walk, gaps: &Gaps) -> Result<()> {
    let (title, gap) = match walk.direction {
        Direction::Dependents => ("dependents", "possible users of"),
        Direction::Dependencies => ("dependencies", "unresolved calls in"),
    };
    for (index, hop) in walk.hops.iter().enumerate().skip(1) {
        symbols::write(
            out,
            &format!("{title} at hop {}", index + 1),
            hop,
            Rest::ByBudget,
        )?;
    }
    if walk.is_too_wide {
        let hop = walk.hops.len();
        out.writer.note(&format!(
            "hop {hop} is too wide to follow; ask about one of its symbols"
        ));
    }
    let mut doubts = Vec::new();
    if !gaps.symbols.is_empty() {
        let titles: Vec<_> = gaps.symbols.iter().map(Symbol::title).collect();
        doubts.push(format!("{gap} {}", some_of(&titles, GAPS_NAMED)));
    }
    if gaps.unchecked > 0 {
        doubts.push(format!("{} not checked", counted(gaps.unchecked, "symbol")));
    }
    if !doubts.is_empty() {
        out.writer
            .note(&format!("may stop short: {}", doubts.join("; ")));
    }
    Ok(())
}
