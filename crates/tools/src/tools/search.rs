//! cs_search_symbols: by name, or as text.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_model::{Error, Kind, Lines, Result, Symbol, paths, shorten};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup},
    render::{
        Render, Renderer,
        lists::{self, Row},
    },
    snapshot::Context,
};

pub const TOOL: Tool = Tool {
    name: "cs_search_symbols",
    description: "Find symbols by name or part of one. kind: function, class…, or text for any \
                  string or error message.",
    default_budget: Some(2000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

#[derive(Clone, Deserialize, JsonSchema)]
struct Args {
    query: String,
    #[schemars(range(min = 1, max = 1000))]
    limit: Option<usize>,
    kind: Option<String>,
    path: Option<String>,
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

fn write(out: &mut Renderer, args: &Args) -> Result<()> {
    let (query, kind) = (
        args.query.as_str(),
        args.kind.as_deref().map(str::to_lowercase),
    );
    let wanted = match kind.as_deref() {
        None | Some("text") => None,
        Some(label) => Some(Kind::from_label(label).ok_or_else(|| {
            Error::Usage(format!(
                "kind must be text or one of {}",
                Kind::ALL
                    .iter()
                    .map(|kind| kind.label())
                    .collect::<Vec<_>>()
                    .join(", ")
            ))
        })?),
    };
    let folder = match lookup::folder(out.graph, args.path.as_deref()) {
        Lookup::Found(folder) => folder,
        Lookup::Missed(miss) => return miss.render(out),
    };
    let (offset, limit, quoted) = (
        out.offset,
        args.limit.unwrap_or(20),
        format!("{:?}", shorten(query, 60)),
    );
    if kind.as_deref() == Some("text") {
        if !text(out, query, &folder, limit, "")? {
            out.writer.note(&format!(
                "No indexed file holds {quoted}. cs_index_status lists what is skipped."
            ));
        }
        return Ok(());
    }
    // People ask for a function and mean a method too.
    let is_kind = |kind: Kind| {
        wanted.is_none_or(|wanted| {
            kind == wanted
                || wanted == Kind::Function && kind.is_callable()
                || wanted == Kind::Class && kind == Kind::Struct
        })
    };
    let keep =
        |symbol: &Symbol| is_kind(symbol.kind) && paths::below(&symbol.path, &folder).is_some();
    let (mut found, mut has_more) =
        sliver_retrieval::Retriever::new(out.graph).search(query, offset + limit, &keep)?;
    if wanted == Some(Kind::File) {
        let named = out.graph.catalog().under(&folder).filter(|file| {
            file.status.is_readable() && file.path.to_lowercase().contains(&query.to_lowercase())
        });
        (found, has_more) = (named.map(|file| file.as_symbol()).collect(), false);
    }
    if found.is_empty() && wanted.is_none() {
        found.extend(
            out.graph
                .files_ending_in(query)
                .into_iter()
                .map(|file| file.as_symbol())
                .filter(keep),
        );
    }
    if found.is_empty() {
        found = sliver_retrieval::Retriever::new(out.graph).nearest(
            query,
            offset + limit.min(5),
            &keep,
        )?;
        let head = format!("No symbol matches {quoted}.");
        if !found.is_empty() {
            out.writer.note(&format!("{head} Nearest:"));
        } else if !text(out, query, &folder, limit, &format!("{head} As text:"))? {
            out.writer
                .note(&format!("{head} Nor does any indexed text."));
        }
    }
    let row = |_: &Renderer, symbol: &Symbol| Ok(Row::of(symbol, lists::with_signature(symbol)));
    if !has_more {
        return lists::write(out, &found, offset, limit, row);
    }
    // The search stopped early, so it is not known how many more there are.
    let next = lists::write_rows(out, &found, offset, limit, row)?;
    out.writer.note(&format!("… more: offset={next}"));
    Ok(())
}

/// Says whether there was any hit.
fn text(out: &mut Renderer, query: &str, folder: &str, limit: usize, head: &str) -> Result<bool> {
    let (hits, are_templates) =
        sliver_retrieval::Retriever::new(out.graph).find_text(query, folder)?;
    let head = if are_templates {
        "No exact match. Closest, as a template:"
    } else {
        head
    };
    if !hits.is_empty() && !head.is_empty() {
        out.writer.note(head);
    }
    let mut last_file = None;
    lists::write(out, &hits, out.offset, limit, |out, hit| {
        let around = out
            .graph
            .enclosing(hit.file, Lines::new(hit.line, hit.line))?;
        let path = if last_file.replace(hit.file) == Some(hit.file) {
            "  ".to_owned()
        } else {
            format!("{}:", around.path)
        };
        let name = if around.id.is_file() {
            String::new()
        } else {
            format!(" {}", shorten(around.title(), 60))
        };
        let text = if out.may_show_source {
            format!(": {}", hit.text)
        } else {
            String::new()
        };
        Ok(Row::of(&around, format!("{path}{}{name}{text}", hit.line)))
    })?;
    Ok(!hits.is_empty())
}
