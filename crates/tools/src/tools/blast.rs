//! cs_blast_radius: what a change reaches, hop by hop; or the call paths between two symbols.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_graph::{Direction, Hop, is_test};
use sliver_model::{Kind, Result, Symbol, SymbolId};

use super::context::{dependencies, heirs_title};
use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup},
    render::{Render, Renderer, outline::head, sites},
    reply::{Item, Level},
    snapshot::Context,
};

pub const TOOL: Tool = Tool {
    name: "cs_blast_radius",
    description: "What changing a symbol or file reaches, with tests and docs. With `to`: call \
                  paths to that symbol.",
    default_budget: Some(2000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

#[derive(Clone, Deserialize, JsonSchema)]
struct Args {
    symbol_name: String,
    #[schemars(range(min = 1, max = 10))]
    max_depth: Option<u32>,
    #[serde(default)]
    direction: Sides,
    to: Option<String>,
}

impl Run for Args {
    type Output = Self;

    fn run(&self, _: &Context) -> Result<Self> {
        Ok(self.clone())
    }
}

impl Render for Args {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        write(out, self)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Sides {
    #[default]
    Both,
    Dependents,
    Dependencies,
}

const BY_BUDGET: Option<&str> = Some("raise budget");

fn write(out: &mut Renderer, args: &Args) -> Result<()> {
    let symbol = match lookup::symbol(out.graph, &args.symbol_name)? {
        Lookup::Found(symbol) => symbol,
        Lookup::Missed(miss) => return miss.render(out),
    };
    if let Some(to) = &args.to {
        return match lookup::symbol(out.graph, to)? {
            Lookup::Found(to) => paths(out, &symbol, &to),
            Lookup::Missed(miss) => miss.render(out),
        };
    }
    let depth = args.max_depth.unwrap_or(2);
    let direction = args.direction;
    out.writer.push(&head(&symbol));
    out.writer
        .items
        .push(Item::new(&symbol, symbol.lines, Level::Card));
    if direction != Sides::Dependencies {
        let room = out.writer.room();
        out.within(
            if direction == Sides::Both {
                room * 4 / 5
            } else {
                room
            },
            |out| dependents(out, &symbol, depth),
        )?;
    }
    if direction == Sides::Dependencies || direction == Sides::Both && out.offset == 0 {
        let first = dependencies(out, &symbol, BY_BUDGET.filter(|_| direction == Sides::Both))?;
        if first.is_empty() {
            out.writer.note("no dependencies in this repository");
        }
        let (hops, is_too_wide) =
            out.graph
                .spread(&symbol, first, Direction::Dependencies, depth)?;
        later_hops(out, "dependencies", &hops, is_too_wide)?;
    }
    Ok(())
}

fn dependents(out: &mut Renderer, symbol: &Symbol, depth: u32) -> Result<()> {
    let graph = out.graph;
    let users = graph.users_of_whole(symbol)?;
    let first = users
        .sites
        .iter()
        .map(|site| site.from)
        .chain(
            users
                .heirs
                .iter()
                .copied()
                .filter(|_| !symbol.kind.has_body()),
        )
        .collect();
    let (mut hops, is_too_wide) = graph.spread(symbol, first, Direction::Dependents, depth)?;
    let mut tests = Vec::new();
    for &id in hops.iter().flatten() {
        let file = graph.file(id.file())?;
        if file.language == sliver_model::Language::Rust || is_test(&file.as_symbol()) {
            tests.extend(Some(graph.symbol(id)?).filter(is_test));
        }
    }
    let test_ids: rustc_hash::FxHashSet<_> = tests.iter().map(|test| test.id).collect();
    hops.iter_mut()
        .for_each(|hop| hop.retain(|id| !test_ids.contains(id)));
    let direct: Vec<_> = users
        .sites
        .iter()
        .filter(|site| !test_ids.contains(&site.from))
        .cloned()
        .collect();
    if out.offset > 0 {
        return sites::sites(out, "dependents", &direct, None);
    }
    let room = out.writer.room();
    out.within(room * 3 / 5, |out| {
        sites::sites(out, "dependents", &direct, None)
    })?;
    out.within(room / 8, |out| {
        sites::symbols(out, heirs_title(symbol), &users.heirs, BY_BUDGET)
    })?;
    sites::completeness(
        out,
        symbol,
        !users.sites.is_empty() || !users.heirs.is_empty(),
    )?;
    out.within(out.writer.room() * 2 / 3, |out| {
        later_hops(out, "dependents", &hops, is_too_wide)
    })?;
    out.within(out.writer.room() * 2 / 3, |out| {
        sites::tests(out, &[&symbol.path], &tests)
    })?;
    sites::symbols(
        out,
        "docs",
        &users.docs.iter().map(|site| site.from).collect::<Vec<_>>(),
        BY_BUDGET,
    )
}

fn later_hops(
    out: &mut Renderer,
    title: &str,
    hops: &[Vec<SymbolId>],
    is_too_wide: bool,
) -> Result<()> {
    for (index, hop) in hops.iter().enumerate().skip(1) {
        sites::symbols(
            out,
            &format!("{title} at hop {}", index + 1),
            hop,
            BY_BUDGET,
        )?;
    }
    if is_too_wide {
        out.writer.note(&format!(
            "hop {} is too wide to follow; ask about one of its symbols",
            hops.len()
        ));
    }
    Ok(())
}

fn paths(out: &mut Renderer, from: &Symbol, to: &Symbol) -> Result<()> {
    let mut paths = out.graph.call_paths(from, to)?;
    if paths.is_empty() {
        paths = out.graph.call_paths(to, from)?;
        let reverse = if paths.is_empty() {
            "Unresolved calls are not followed."
        } else {
            "The other way round:"
        };
        out.writer.note(&format!(
            "No call path from {} to {}. {reverse}",
            from.title(),
            to.title()
        ));
    }
    for (index, path) in paths.iter().enumerate() {
        // A later path is given from where it leaves the first.
        let is_shared =
            |(hop, first): &(&Hop, &Hop)| index > 0 && (hop.from, hop.to) == (first.from, first.to);
        let shared = path.iter().zip(&paths[0]).take_while(is_shared).count();
        let start = out.graph.symbol(path[shared].from)?;
        let mut rows = vec![format!(
            "{}from {}",
            if index == 0 { "path " } else { "or " },
            start.title()
        )];
        for hop in &path[shared..] {
            let (caller, callee) = (out.graph.symbol(hop.from)?, out.graph.symbol(hop.to)?);
            rows.push(match hop.line {
                Some(line) => format!("  {}:{line} calls {}", caller.path, callee.title()),
                None if callee.kind == Kind::Constructor => {
                    format!(
                        "  {}:{} runs {}",
                        callee.path,
                        callee.lines.first,
                        callee.title()
                    )
                }
                None => format!(
                    "  {}:{} overridden by {}",
                    callee.path,
                    callee.lines.first,
                    callee.title()
                ),
            });
        }
        if !out.writer.push(&rows.join("\n")) {
            out.writer
                .note(&format!("… a path of {} hops: raise budget", path.len()));
            break;
        }
    }
    Ok(())
}
