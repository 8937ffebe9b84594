//! Lists of symbols grouped by file, and of the documents that bear on some code.

use sliver_graph::{Graph, UseSite};
use sliver_model::{Kind, Result, Symbol, SymbolId};

use super::{
    lists::{self, Row},
    renderer::Renderer,
};
use crate::wording::{counted, end_of, first_of};

/// A file's row names this many symbols, or one for each `ROOM_PER_NAME` tokens if that is more.
const MIN_NAMES_PER_FILE: usize = 12;
const ROOM_PER_NAME: usize = 100;
const TITLE_CHARS: usize = 60;

/// How to get the rest of a list that is cut.
#[derive(Clone, Copy)]
pub enum Rest {
    /// The reply's `offset` counts this list's files.
    ByOffset,
    ByBudget,
}

pub fn write(out: &mut Renderer, title: &str, ids: &[SymbolId], rest: Rest) -> Result<()> {
    if ids.is_empty() {
        return Ok(());
    }
    let ids = out.graph.sort_symbols(ids)?;
    let names_per_file = MIN_NAMES_PER_FILE.max(out.writer.room() / ROOM_PER_NAME);
    let files: Vec<_> = ids.chunk_by(|a, b| a.file() == b.file()).collect();
    let row = |out: &Renderer, ids: &&[SymbolId]| {
        file_row(out.graph, ids, names_per_file).map(Row::plain)
    };
    out.writer.note(&format!("{title} ({})", ids.len()));
    match rest {
        Rest::ByOffset => lists::write(out, &files, out.offset, usize::MAX, row)?,
        Rest::ByBudget => {
            let written = lists::write_rows(out, &files, 0, usize::MAX, row)?;
            if written < files.len() {
                let rest = counted(files.len() - written, "more file");
                out.writer.note(&format!("  … {rest}: raise budget"));
            }
        }
    }
    Ok(())
}

/// `  src/users.ts:1 User, 6 UserRepository +3`
fn file_row(graph: &Graph, ids: &[SymbolId], limit: usize) -> Result<String> {
    let path = &graph.file(ids[0].file())?.path;
    let inner: Vec<_> = ids.iter().filter(|id| !id.is_file()).collect();
    if inner.is_empty() {
        return Ok(format!("  {path}"));
    }
    let mut symbols = Vec::new();
    for &&id in inner.iter().take(limit) {
        symbols.push(graph.symbol(id)?);
    }
    symbols.sort_by_key(|symbol| symbol.lines);
    let name = |symbol: &Symbol| {
        format!(
            "{} {}",
            symbol.lines.first,
            end_of(symbol.title(), TITLE_CHARS)
        )
    };
    let names: Vec<_> = symbols.iter().map(name).collect();
    Ok(format!("  {path}:{}", first_of(&names, inner.len())))
}

/// What to call those that extend, implement or override a symbol.
pub fn derived_title(symbol: &Symbol) -> &'static str {
    if symbol.kind.is_class_like() || matches!(symbol.kind, Kind::Type | Kind::Module | Kind::File)
    {
        "subtypes"
    } else {
        "overridden by"
    }
}

/// The sections of documents that hold some sites.
pub fn write_docs(out: &mut Renderer, sites: &[UseSite]) -> Result<()> {
    let sections: Vec<_> = sites.iter().map(|site| site.from).collect();
    write(out, "docs", &sections, Rest::ByBudget)
}
