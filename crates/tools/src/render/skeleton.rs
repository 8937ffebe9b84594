//! Skeletons: the signatures in some lines, each with its range, and with the bodies folded away.
//! Decorations stay, and so do the declarations in a class's body.

use sliver_model::{Family, Kind, Lines, Result, Symbol, shorten};

use super::{
    block::{self, Row},
    outline::SIGNATURE_CHARS,
    renderer::Renderer,
};
use crate::{reply::Level, wording::on_one_line};

const SUMMARY_CHARS: usize = 100;
const DECORATION_CHARS: usize = 80;
/// A body of this many lines or more shows the definitions inside it.
const LONG_BODY_LINES: u32 = 150;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    /// Functions by name only, and no fields, declarations or decorations.
    Names,
    Signatures,
    SignaturesAndDocs,
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    symbol: &'a Symbol,
    depth: usize,
}

/// What a skeleton is made of.
struct Contents<'a> {
    entries: Vec<Entry<'a>>,
    declarations: Vec<Lines>,
}

/// Writes the rows from `offset` on, in as much detail as fits, up to `detail`. Says whether any of
/// them did.
pub fn write(
    out: &mut Renderer,
    symbol: &Symbol,
    lines: Lines,
    offset: usize,
    detail: Detail,
) -> Result<bool> {
    let outline = out.graph.outline(symbol.id.file())?;
    let mut contents = Contents {
        entries: entries(&outline, symbol, lines),
        declarations: Vec::new(),
    };
    // Declarations and decorations quote the source.
    if out.may_show_source {
        contents.declarations = out.graph.class_declarations(symbol.id.file(), lines)?;
    }
    let head = format!("{}:{lines} skeleton", symbol.path);
    // A skeleton is only ever cut in its least detail, so an offset counts the rows of that.
    let rows = match offset {
        0 => richest_rows(out, &head, &contents, detail)?,
        _ => rows(out, &contents, Detail::Names)?,
    };
    let rest = rows.get(offset..).unwrap_or_default();
    let key = format!("skeleton {offset}");
    let sent = block::write(out, symbol, Level::Skeleton, &key, &head, rest);
    if sent > 0 && sent < rest.len() {
        out.writer.note(&format!(
            "… {} more: this target alone with offset={}",
            rest.len() - sent,
            offset + sent
        ));
    }
    Ok(sent > 0 || rest.is_empty())
}

fn entries<'a>(outline: &'a [Symbol], subject: &Symbol, lines: Lines) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut unfinished: Vec<Entry> = Vec::new();
    for symbol in outline {
        if !lines.covers(symbol.lines) && symbol.id != subject.id {
            continue;
        }
        unfinished.retain(|entry| entry.symbol.lines.last >= symbol.lines.first);
        // Nesting goes by lines and not by parent, since a field that a constructor assigns
        // belongs to the class, and yet is folded with that body.
        let outer = unfinished.iter().rfind(|outer| {
            outer.symbol.lines.covers(symbol.lines) && outer.symbol.lines != symbol.lines
        });
        let depth = match outer {
            Some(outer) if outer.symbol.id != subject.id && is_folded(outer.symbol) => continue,
            Some(outer) => outer.depth + 1,
            None => 0,
        };
        entries.push(Entry { symbol, depth });
        unfinished.push(Entry { symbol, depth });
    }
    entries
}

fn is_folded(symbol: &Symbol) -> bool {
    symbol.kind.has_body() && symbol.lines.count() < LONG_BODY_LINES
}

fn richest_rows(out: &Renderer, head: &str, contents: &Contents, most: Detail) -> Result<Vec<Row>> {
    for detail in [Detail::SignaturesAndDocs, Detail::Signatures] {
        if detail > most {
            continue;
        }
        let rows = rows(out, contents, detail)?;
        let mut text = head.to_owned();
        for row in &rows {
            text.extend(["\n", &row.place, &row.text]);
        }
        if out.writer.price(&text).is_some() {
            return Ok(rows);
        }
    }
    rows(out, contents, Detail::Names)
}

fn rows(out: &Renderer, contents: &Contents, detail: Detail) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for &Entry { symbol, depth } in &contents.entries {
        let is_field = depth > 0 && matches!(symbol.kind, Kind::Field | Kind::Variant);
        if is_field && detail == Detail::Names {
            continue;
        }
        let mut text = describe(symbol, detail);
        if detail > Detail::Names && out.may_show_source {
            if is_field {
                text = with_arguments(out, symbol, text)?;
            }
            text = decorations(out, symbol)? + &text;
        }
        if detail == Detail::SignaturesAndDocs
            && let Some(summary) = out.models.summary(out.graph, symbol)?
        {
            text += &format!(" — {}", shorten(&summary, SUMMARY_CHARS));
        }
        if depth == 0
            && let Some(extended) = extended_type(symbol)
        {
            text = format!("in {extended}: {text}");
        }
        rows.push(row(symbol.lines, depth, text));
    }
    if detail > Detail::Names {
        rows.extend(declaration_rows(out, contents)?);
        rows.sort_by_key(|row| row.lines.first);
    }
    Ok(rows)
}

/// The type of a member of a name-level extension, which has no row and is in no signature.
fn extended_type(symbol: &Symbol) -> Option<&str> {
    let is_member = matches!(
        symbol.kind,
        Kind::Method | Kind::Constructor | Kind::Property | Kind::Field
    );
    if !is_member || symbol.language.family() != Family::NameLevel {
        return None;
    }
    let owner = symbol
        .title()
        .strip_suffix(&symbol.name)?
        .strip_suffix('.')?;
    let is_in_signature = [".", ":", "::"].iter().any(|mark| {
        symbol
            .signature
            .contains(&format!("{owner}{mark}{}", symbol.name))
    });
    if is_in_signature { None } else { Some(owner) }
}

/// Each with a space after it. One that comes again counts only if it has a string, as a second
/// route does.
fn decorations(out: &Renderer, symbol: &Symbol) -> Result<String> {
    let mut text = String::new();
    for decoration in out.graph.decorations(symbol)? {
        let name = decoration.split_inclusive('(').next().unwrap_or_default();
        if !text.contains(name) || decoration.contains(['"', '\'']) {
            text += &shorten(&on_one_line(&decoration), DECORATION_CHARS);
            text.push(' ');
        }
    }
    Ok(text)
}

/// A field's signature stops before a long list of arguments, whose start says what it holds, as
/// in `ForeignKey(to="Site", …`.
fn with_arguments(out: &Renderer, field: &Symbol, described: String) -> Result<String> {
    let source = out.graph.source(field.id.file())?;
    let text = source.slice(field.lines).trim_start();
    let after = text.strip_prefix(described.as_str());
    let Some(arguments) = after.and_then(|after| after.strip_prefix('(')) else {
        return Ok(described);
    };
    let first = arguments.trim_start().lines().next().unwrap_or_default();
    Ok(format!("{described}({}…", shorten(first, DECORATION_CHARS)))
}

fn declaration_rows(out: &Renderer, contents: &Contents) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut ahead = contents.entries.iter().peekable();
    let mut unfinished: Vec<&Entry> = Vec::new();
    for &lines in &contents.declarations {
        while let Some(entry) = ahead.next_if(|entry| entry.symbol.lines.first <= lines.first) {
            unfinished.push(entry);
        }
        unfinished.retain(|entry| entry.symbol.lines.last >= lines.first);
        // A class inside a folded function is not listed, and neither are its declarations.
        if let Some(class) = unfinished
            .iter()
            .rfind(|entry| entry.symbol.lines.covers(lines))
            && class.symbol.kind.is_class_like()
        {
            let source = out.graph.source(class.symbol.id.file())?;
            let text = shorten(&on_one_line(source.slice(lines)), SIGNATURE_CHARS);
            rows.push(row(lines, class.depth + 1, text));
        }
    }
    Ok(rows)
}

fn row(lines: Lines, depth: usize, text: String) -> Row {
    Row {
        place: format!("{}{lines} ", " ".repeat(depth)),
        lines,
        text,
    }
}

fn describe(symbol: &Symbol, detail: Detail) -> String {
    if detail == Detail::Names && symbol.kind.has_body() {
        return symbol.name.clone();
    }
    let signature = shorten(&symbol.signature, SIGNATURE_CHARS);
    let has_doc = !symbol.doc.is_empty() && !symbol.language.is_prose();
    if detail == Detail::SignaturesAndDocs && has_doc {
        let summary = shorten(&symbol.summary(), SUMMARY_CHARS);
        return format!("{signature} — {summary}");
    }
    signature
}
