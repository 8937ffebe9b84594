//! cs_blast_radius: what a change reaches, hop by hop; or the call paths between two symbols.

mod paths;
mod radius;

use paths::CallPaths;
use radius::Radius;
use schemars::JsonSchema;
use serde::Deserialize;
use sliver_graph::{LibrarySymbol, TestChoice, TestSubject};
use sliver_model::{Result, Symbol};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup, Miss},
    render::{Render, Renderer, library, tests},
    snapshot::Context,
};

pub const TOOL: Tool = Tool {
    name: "cs_blast_radius",
    description: "What changing a symbol or file reaches, with tests. to: call paths.",
    default_budget: Some(2000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

#[derive(Deserialize, JsonSchema)]
struct Args {
    symbol_name: String,
    #[schemars(range(min = 1, max = 10))]
    max_depth: Option<u32>,
    #[serde(default)]
    direction: Sides,
    to: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Sides {
    #[default]
    Both,
    Dependents,
    Dependencies,
}

enum Blast {
    Radius(Box<Radius>),
    Paths(Box<CallPaths>),
    Library(Box<LibrarySymbol>, TestChoice),
}

impl Run for Args {
    type Output = Lookup<Blast>;

    fn run(&self, context: &Context) -> Result<Self::Output> {
        let graph = context.graph;
        let symbol = match lookup::place_or_library(graph, &self.symbol_name)? {
            Lookup::Found(place) => place.enclosing(graph)?,
            Lookup::Missed(Miss::Library(symbol)) => {
                let tests = graph.choose_tests(&[TestSubject {
                    symbol: None,
                    path: None,
                    users: symbol.uses.iter().map(|site| site.from).collect(),
                    possible_uses: &symbol.possible,
                }])?;
                return Ok(Lookup::Found(Blast::Library(symbol, tests)));
            }
            Lookup::Missed(miss) => {
                return match miss.overloads() {
                    Some(overloads) if self.to.is_none() => {
                        self.radius(context, overloads.to_vec())
                    }
                    _ => Ok(Lookup::Missed(miss)),
                };
            }
        };
        let Some(to) = &self.to else {
            return self.radius(context, vec![symbol]);
        };
        let to = match lookup::symbol(graph, to)? {
            Lookup::Found(to) => to,
            Lookup::Missed(miss) => return Ok(Lookup::Missed(miss)),
        };
        let paths = CallPaths::find(graph, symbol, to)?;
        Ok(Lookup::Found(Blast::Paths(Box::new(paths))))
    }
}

impl Args {
    fn radius(&self, context: &Context, symbols: Vec<Symbol>) -> Result<Lookup<Blast>> {
        let radius = Radius::find(context.graph, symbols, self.direction, self.max_depth)?;
        Ok(Lookup::Found(Blast::Radius(Box::new(radius))))
    }
}

impl Render for Blast {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        match self {
            Self::Radius(radius) => radius.render(out),
            Self::Paths(paths) => paths.render(out),
            Self::Library(symbol, _) if out.offset > 0 => library::write_context(out, symbol),
            Self::Library(symbol, choice) => {
                out.within(out.writer.room() * 4 / 5, |out| {
                    library::write_context(out, symbol)
                })?;
                tests::write(out, choice)
            }
        }
    }
}
