//! A dependency's symbol: its declaration as it is installed, and the repository's uses of it.

use sliver_graph::{LibraryDeclaration, LibraryDefinition, LibrarySymbol};
use sliver_model::{Kind, Lines, Result, Symbol, shorten};

use super::{
    block::{self, Row},
    outline::head,
    renderer::Renderer,
    sites::SiteList,
    uses::allowance,
};
use crate::{reply::Level, wording::some_of};

/// A declaration up to this size is given as it is written, even where no source is asked for.
const SHORT_BYTES: usize = 1000;
/// Unless source is asked for by its level, anything longer than this is summed up.
const LONG_BYTES: usize = 5000;
/// A package may hold minified code.
const LINE_CHARS: usize = 300;
const MEMBERS_NAMED: usize = 40;
const USES_SHARE: usize = 500;
/// For a list that only goes with what was asked for.
const ASIDE_SHARE: usize = 100;

/// The declaration in brief, then all the uses.
pub fn write_context(out: &mut Renderer, symbol: &LibrarySymbol) -> Result<()> {
    let uses = SiteList::first("used by", &symbol.uses);
    let imports = uses.next("imports", &symbol.imports);
    let possible = imports.next("possible uses", &symbol.possible);
    if out.offset > 0 {
        let Some(list) = [uses, imports, possible]
            .into_iter()
            .find(|list| out.offset < list.end())
        else {
            let (offset, total) = (out.offset, possible.end());
            out.writer
                .note(&format!("nothing at offset {offset}: the list has {total}"));
            return Ok(());
        };
        return list.write_from(out, out.offset - list.start);
    }
    out.within(out.writer.room() / 2, |out| {
        write_declarations(out, symbol, SHORT_BYTES, 0)
    });
    out.within(allowance(out, USES_SHARE), |out| uses.write(out))?;
    // An import is worth a line only if it is all that a file does with the name.
    let is_used_there = |file| symbol.uses.iter().any(|site| site.file == file);
    if out.is_budget_given || !symbol.imports.iter().all(|site| is_used_there(site.file)) {
        out.within(allowance(out, ASIDE_SHARE), |out| imports.write(out))?;
    }
    let share = if symbol.uses.is_empty() {
        USES_SHARE
    } else {
        ASIDE_SHARE
    };
    out.within(allowance(out, share), |out| possible.write(out))?;
    if possible.end() == 0 {
        out.writer.note("no uses found in this repository");
    }
    Ok(())
}

/// The declaration at a level of detail, from the line at `offset`, then the uses in brief.
pub fn write_reading(
    out: &mut Renderer,
    symbol: &LibrarySymbol,
    level: Option<Level>,
    offset: usize,
) -> Result<()> {
    let max_bytes = match level {
        Some(Level::Card | Level::Skeleton) => 0,
        None => LONG_BYTES,
        Some(Level::Annotated | Level::Source) => usize::MAX,
    };
    write_declarations(out, symbol, max_bytes, offset);
    for (title, sites) in [
        ("used by", &symbol.uses),
        ("possible uses", &symbol.possible),
    ] {
        if offset > 0 || sites.is_empty() {
            continue;
        }
        let list = SiteList::first(title, sites);
        if !out.within(ASIDE_SHARE, |out| list.write_whole(out))? {
            let count = sites.len();
            out.writer
                .note(&format!("{title} ({count}): cs_get_context lists them"));
        }
    }
    Ok(())
}

fn write_declarations(out: &mut Renderer, symbol: &LibrarySymbol, max_bytes: usize, offset: usize) {
    let target = &symbol.target;
    let note = match &symbol.definition {
        LibraryDefinition::Declared(declarations) => {
            return write_each(out, declarations, max_bytes, offset);
        }
        LibraryDefinition::Module(path) => format!("the module {path}; ask for {target}.NAME"),
        LibraryDefinition::Undeclared(path) => format!("no declaration found from {path}"),
        LibraryDefinition::Inherited => "inherited from a library".to_owned(),
        LibraryDefinition::NotInstalled => {
            "not installed under the root, so no declaration".to_owned()
        }
    };
    out.writer.note(&format!("{target}: {note}"));
}

fn write_each(
    out: &mut Renderer,
    declarations: &[LibraryDeclaration],
    max_bytes: usize,
    offset: usize,
) {
    for declaration in declarations {
        let LibraryDeclaration { symbol, source, .. } = declaration;
        let text = source.slice(symbol.with_comment());
        if !out.may_show_source || text.len() > max_bytes {
            let rows = summary_rows(declaration);
            if block::write(out, symbol, Level::Card, "card", &head(symbol), &rows) < rows.len() {
                out.writer.note("  … cut: raise budget");
            }
            continue;
        }
        let rows: Vec<_> = text.lines().skip(offset).map(source_row).collect();
        let key = format!("source from {offset}");
        let sent = block::write(out, symbol, Level::Source, &key, &head(symbol), &rows);
        if sent < rows.len() {
            out.writer.note(&format!(
                "… cut; cs_read goes on at offset={}",
                offset + sent
            ));
            return;
        }
    }
}

fn source_row(line: &str) -> Row {
    Row {
        place: String::new(),
        lines: Lines::default(),
        text: shorten(line, LINE_CHARS),
    }
}

/// The signature and the doc, and of a class how it is made and what it has.
fn summary_rows(declaration: &LibraryDeclaration) -> Vec<Row> {
    let symbol = &declaration.symbol;
    let mut rows = Vec::new();
    if symbol.signature.ends_with('…') && !declaration.parameters.is_empty() {
        rows.push(format!(
            "{}({})",
            symbol.name,
            declaration.parameters.join(", ")
        ));
    } else {
        rows.push(symbol.signature.clone());
    }
    if !symbol.doc.is_empty() {
        rows.push(symbol.doc.clone());
    }
    let is_constructor = |member: &&Symbol| member.kind == Kind::Constructor;
    rows.extend(
        declaration
            .members
            .iter()
            .find(is_constructor)
            .map(|member| member.signature.clone()),
    );
    let mut names: Vec<_> = declaration
        .members
        .iter()
        .map(|member| member.name.as_str())
        .collect();
    names.retain(|name| !name.starts_with(['_', '#']) && *name != "constructor");
    names.dedup();
    if !names.is_empty() {
        rows.push(format!("members: {}", some_of(&names, MEMBERS_NAMED)));
    }
    rows.into_iter().map(Row::plain).collect()
}
