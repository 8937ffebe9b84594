//! cs_map: the tree of files, the files that a query ranks, routes, unused symbols or cycles.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_graph::{Graph, Overview};
use sliver_model::Result;
use sliver_retrieval::{RankedFile, Retriever};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup},
    render::{
        Render, Renderer,
        cycle_list::CycleList,
        lists::{self, Row},
        opening,
        route_list::RouteList,
        tree,
        unused_list::UnusedList,
    },
    snapshot::Context,
    wording::{end_of, rounded},
};

pub const TOOL: Tool = Tool {
    name: "cs_map",
    description: "Stack, commands and tree; query ranks files.",
    default_budget: Some(2000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

const FILES_PER_PAGE: usize = 15;
const PASSAGES_PER_FILE: usize = 3;
const TITLE_CHARS: usize = 60;

#[derive(Deserialize, JsonSchema)]
struct Args {
    path: Option<String>,
    query: Option<String>,
    #[serde(default)]
    show: Show,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Show {
    #[default]
    Tree,
    Routes,
    Unused,
    Cycles,
}

enum Map {
    Tree {
        folder: String,
        overviews: Vec<Overview>,
    },
    /// The best file first.
    Ranked(Vec<RankedFile>),
    Routes(RouteList),
    Unused(UnusedList),
    Cycles(CycleList),
}

impl Run for Args {
    type Output = Lookup<Map>;

    fn run(&self, context: &Context) -> Result<Lookup<Map>> {
        let folder = match lookup::folder(context.graph, self.path.as_deref()) {
            Lookup::Found(folder) => folder,
            Lookup::Missed(miss) => return Ok(Lookup::Missed(miss)),
        };
        let query = self.query.as_deref();
        let map = match self.show {
            Show::Tree => self.files(context, folder)?,
            Show::Routes => Map::Routes(RouteList::find(context.graph, &folder, query)?),
            Show::Unused => Map::Unused(UnusedList::find(context.graph, &folder, query)?),
            Show::Cycles => Map::Cycles(CycleList::find(context.graph, &folder, query)?),
        };
        Ok(Lookup::Found(map))
    }
}

impl Args {
    fn files(&self, context: &Context, folder: String) -> Result<Map> {
        let Some(query) = &self.query else {
            let mut overviews = Vec::new();
            if folder.is_empty() || context.graph.is_package(&folder) {
                overviews = context.graph.overviews(&folder)?;
            }
            return Ok(Map::Tree { folder, overviews });
        };
        let files = Retriever::new(context.graph).matching_files(query, &folder)?;
        Ok(Map::Ranked(files))
    }
}

impl Render for Map {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        let files = match self {
            Self::Tree { folder, overviews } => {
                if out.offset == 0 {
                    opening::write(out, folder, overviews);
                }
                return tree::write(out, folder, tree::Style::Map);
            }
            Self::Routes(routes) => return routes.render(out),
            Self::Unused(unused) => return unused.render(out),
            Self::Cycles(cycles) => return cycles.render(out),
            Self::Ranked(files) => files,
        };
        if files.is_empty() {
            out.writer.note("No indexed file there holds these words.");
        }
        lists::write(out, files, out.offset, FILES_PER_PAGE, |out, file| {
            row(out.graph, file)
        })
    }
}

/// The file, its size, and the symbols around its best passages.
fn row(graph: &Graph, ranked: &RankedFile) -> Result<Row> {
    let mut names = Vec::new();
    for &lines in ranked.passages.iter().take(PASSAGES_PER_FILE) {
        let around = graph.enclosing(ranked.file, lines)?;
        let name = if around.id.is_file() {
            lines.to_string()
        } else {
            let title = end_of(around.title(), TITLE_CHARS);
            format!("{} {title}", around.lines.first)
        };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let file = graph.file(ranked.file)?;
    let size = rounded(file.estimated_tokens());
    let text = format!("{} {size}: {}", file.path, names.join(", "));
    Ok(Row::of(&file.as_symbol(), text))
}
