//! cs_search_symbols: symbols by name, files by path, or any text.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_graph::Graph;
use sliver_model::{Error, FileId, Kind, Lines, Result, Symbol, paths, shorten};
use sliver_retrieval::{Retriever, SymbolHits, TextHit, TextHits};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup},
    render::{
        Render, Renderer,
        lists::{self, Row},
    },
    snapshot::Context,
    wording::some_of,
};

pub const TOOL: Tool = Tool {
    name: "cs_search_symbols",
    description: "Find symbols by name or part of one. kind: function, class…, or text for any \
                  string or error message.",
    default_budget: Some(2000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

const DEFAULT_LIMIT: usize = 20;
/// Names that are a typo away are guesses, so a page has only a few.
const NEAREST_LIMIT: usize = 5;
const SKIPPED_FILES_NAMED: usize = 3;
const QUERY_CHARS: usize = 60;
const TITLE_CHARS: usize = 60;

#[derive(Deserialize, JsonSchema)]
struct Args {
    query: String,
    #[schemars(range(min = 1, max = 1000))]
    limit: Option<usize>,
    kind: Option<String>,
    path: Option<String>,
}

/// What `kind` asks for.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Anything,
    Kind(Kind),
    Text,
}

struct Search {
    query: String,
    /// The most hits on a page.
    limit: usize,
    found: Found,
}

/// Each list starts at its first hit, whatever the offset.
enum Found {
    Symbols(SymbolHits),
    /// No name matches, and these are a typo away.
    Nearest(SymbolHits),
    Text(TextHits),
    /// No name matches or is near, so the query was sought as text.
    TextInstead(TextHits),
}

impl Run for Args {
    type Output = Lookup<Search>;

    fn run(&self, context: &Context) -> Result<Lookup<Search>> {
        let wanted = Wanted::parse(self.kind.as_deref())?;
        let folder = match lookup::folder(context.graph, self.path.as_deref()) {
            Lookup::Found(folder) => folder,
            Lookup::Missed(miss) => return Ok(Lookup::Missed(miss)),
        };
        Ok(Lookup::Found(Search {
            query: self.query.clone(),
            limit: self.limit(),
            found: self.find(context, wanted, &folder)?,
        }))
    }
}

impl Args {
    fn limit(&self) -> usize {
        self.limit.unwrap_or(DEFAULT_LIMIT)
    }

    /// Tries looser and looser readings of the query, until one finds something.
    fn find(&self, context: &Context, wanted: Wanted, folder: &str) -> Result<Found> {
        let query = self.query.as_str();
        let retriever = Retriever::new(context.graph);
        let keep = |symbol: &Symbol| {
            wanted.takes(symbol.kind) && paths::below(&symbol.path, folder).is_some()
        };
        let page_end = context.offset.saturating_add(self.limit());
        let mut hits = match wanted {
            Wanted::Text => return Ok(Found::Text(retriever.search_text(query, folder)?)),
            Wanted::Kind(Kind::File) => files_by_path(context.graph, query, folder),
            Wanted::Kind(_) | Wanted::Anything => retriever.find_symbols(query, page_end, &keep)?,
        };
        if hits.symbols.is_empty() && wanted == Wanted::Anything {
            let files = context.graph.files_ending_in(query);
            hits.symbols = files
                .iter()
                .map(|file| file.as_symbol())
                .filter(keep)
                .collect();
        }
        if !hits.symbols.is_empty() {
            return Ok(Found::Symbols(hits));
        }

        let page_end = context
            .offset
            .saturating_add(self.limit().min(NEAREST_LIMIT));
        let nearest = retriever.nearest(query, page_end.saturating_add(1), &keep)?;
        if !nearest.is_empty() {
            return Ok(Found::Nearest(SymbolHits::first(page_end, nearest)));
        }
        Ok(Found::TextInstead(retriever.search_text(query, folder)?))
    }
}

impl Wanted {
    fn parse(kind: Option<&str>) -> Result<Self> {
        let Some(label) = kind.map(str::to_lowercase) else {
            return Ok(Self::Anything);
        };
        if label == "text" {
            return Ok(Self::Text);
        }
        if let Some(kind) = Kind::from_label(&label) {
            return Ok(Self::Kind(kind));
        }
        let labels: Vec<_> = Kind::ALL.iter().map(|kind| kind.label()).collect();
        let labels = labels.join(", ");
        Err(Error::Usage(format!(
            "kind must be text or one of {labels}"
        )))
    }

    fn takes(self, kind: Kind) -> bool {
        match self {
            Self::Anything | Self::Text => true,
            // People ask for a function and mean a method too.
            Self::Kind(Kind::Function) => kind.is_callable(),
            Self::Kind(Kind::Class) => matches!(kind, Kind::Class | Kind::Struct),
            Self::Kind(wanted) => kind == wanted,
        }
    }
}

/// The files whose paths hold `query`: those of that very name first, and product code before tests.
fn files_by_path(graph: &Graph, query: &str, folder: &str) -> SymbolHits {
    let query = query.to_lowercase();
    let mut symbols = Vec::new();
    for file in graph.catalog().under(folder) {
        if file.status.is_readable() && file.path.to_lowercase().contains(&query) {
            symbols.push(file.as_symbol());
        }
    }
    symbols.sort_by_cached_key(|file| {
        let name = file.name.to_lowercase();
        let has_other_name = name != query && paths::stem(&name) != query;
        (has_other_name, file.role)
    });
    SymbolHits {
        symbols,
        has_more: false,
    }
}

impl Render for Search {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        if let Some(heading) = self.heading() {
            out.writer.note(&heading);
        }
        match &self.found {
            Found::Symbols(hits) | Found::Nearest(hits) => write_symbols(out, hits, self.limit),
            Found::Text(hits) | Found::TextInstead(hits) => write_text(out, hits, self.limit),
        }
    }
}

impl Search {
    /// Says so if the hits are not what was asked for, or if there are none.
    fn heading(&self) -> Option<String> {
        let query = shorten(&self.query, QUERY_CHARS);
        let heading = match &self.found {
            Found::Symbols(_) => return None,
            Found::Nearest(_) => format!("No symbol matches {query:?}. Nearest:"),
            Found::Text(text) | Found::TextInstead(text) if text.are_templates => {
                "No exact match. Closest, as a template:".to_owned()
            }
            Found::Text(text) if text.hits.is_empty() => {
                format!("No indexed file holds {query:?}. cs_index_status lists what is skipped.")
            }
            Found::Text(_) => return None,
            Found::TextInstead(text) if text.hits.is_empty() => {
                format!("No symbol matches {query:?}. Nor does any indexed text.")
            }
            Found::TextInstead(_) => format!("No symbol matches {query:?}. As text:"),
        };
        Some(heading)
    }
}

fn write_symbols(out: &mut Renderer, hits: &SymbolHits, limit: usize) -> Result<()> {
    let row = |_: &Renderer, symbol: &Symbol| Ok(Row::of(symbol, lists::with_signature(symbol)));
    if !hits.has_more {
        return lists::write(out, &hits.symbols, out.offset, limit, row);
    }
    // The search stopped early, so it is not known how many more there are.
    let next = lists::write_rows(out, &hits.symbols, out.offset, limit, row)?;
    out.writer.note(&format!("… more: offset={next}"));
    Ok(())
}

fn write_text(out: &mut Renderer, found: &TextHits, limit: usize) -> Result<()> {
    // It comes first, so that the hits cannot take its room.
    if !found.skipped.is_empty() {
        let files = some_of(&found.skipped, SKIPPED_FILES_NAMED);
        out.writer
            .note(&format!("skipped, as changed during the search: {files}"));
    }
    let mut previous = None;
    lists::write(out, &found.hits, out.offset, limit, |out, hit| {
        let row = text_row(out, hit, previous);
        previous = Some(hit.file);
        row
    })
}

/// `path:12 Class.method: the line`. The path is left out if the previous row has it.
fn text_row(out: &Renderer, hit: &TextHit, previous: Option<FileId>) -> Result<Row> {
    let around = out
        .graph
        .enclosing(hit.file, Lines::new(hit.line, hit.line))?;
    let mut text = if previous == Some(hit.file) {
        format!("  {}", hit.line)
    } else {
        format!("{}:{}", around.path, hit.line)
    };
    if !around.id.is_file() {
        text += &format!(" {}", shorten(around.title(), TITLE_CHARS));
    }
    if out.may_show_source {
        text += &format!(": {}", hit.text);
    }
    Ok(Row::of(&around, text))
}
