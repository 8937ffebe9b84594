//! Skeletons: the signatures in some lines, each with its range, and with the bodies folded away.

use sliver_model::{Kind, Language, Lines, Result, Symbol, shorten};

use super::{
    block::{self, Row},
    outline::SIGNATURE_CHARS,
    renderer::Renderer,
};
use crate::reply::Level;

const SUMMARY_CHARS: usize = 100;
/// A body of this many lines or more shows the definitions inside it.
const LONG_BODY_LINES: u32 = 150;

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// Functions by name only, and no fields.
    Names,
    Signatures,
    SignaturesAndDocs,
}

struct Entry<'a> {
    symbol: &'a Symbol,
    depth: usize,
}

/// Writes the rows from `offset` on, in as much detail as fits. Says whether any of them did.
pub fn write(out: &mut Renderer, symbol: &Symbol, lines: Lines, offset: usize) -> Result<bool> {
    let outline = out.graph.outline(symbol.id.file())?;
    let entries = entries(&outline, symbol, lines);
    let path = &symbol.path;
    let head = format!("{path}:{lines} skeleton; read path:from-to for a body");
    // A skeleton is only ever cut in its least detail, so an offset counts the rows of that.
    let rows = match offset {
        0 => richest_rows(out, &head, &entries),
        _ => rows(&entries, Detail::Names),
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
    for symbol in outline {
        if !lines.covers(symbol.lines) && symbol.id != subject.id {
            continue;
        }
        // Nesting goes by lines and not by parent, since a field that a constructor assigns
        // belongs to the class, and yet is folded with that body.
        let outer = entries.iter().rfind(|outer| {
            outer.symbol.lines.covers(symbol.lines) && outer.symbol.lines != symbol.lines
        });
        let depth = match outer {
            Some(outer) if outer.symbol.id != subject.id && is_folded(outer.symbol) => continue,
            Some(outer) => outer.depth + 1,
            None => 0,
        };
        entries.push(Entry { symbol, depth });
    }
    entries
}

fn is_folded(symbol: &Symbol) -> bool {
    symbol.kind.has_body() && symbol.lines.count() < LONG_BODY_LINES
}

fn richest_rows(out: &Renderer, head: &str, entries: &[Entry]) -> Vec<Row> {
    for detail in [Detail::SignaturesAndDocs, Detail::Signatures] {
        let rows = rows(entries, detail);
        let mut text = head.to_owned();
        for row in &rows {
            text.extend(["\n", &row.place, &row.text]);
        }
        if out.writer.price(&text).is_some() {
            return rows;
        }
    }
    rows(entries, Detail::Names)
}

fn rows(entries: &[Entry], detail: Detail) -> Vec<Row> {
    let mut rows = Vec::new();
    for &Entry { symbol, depth } in entries {
        let is_field = depth > 0 && matches!(symbol.kind, Kind::Field | Kind::Variant);
        if is_field && detail == Detail::Names {
            continue;
        }
        rows.push(Row {
            place: format!("{}{} ", " ".repeat(depth), symbol.lines),
            lines: symbol.lines,
            text: describe(symbol, detail),
        });
    }
    rows
}

fn describe(symbol: &Symbol, detail: Detail) -> String {
    if detail == Detail::Names && symbol.kind.has_body() {
        return symbol.name.clone();
    }
    let signature = shorten(&symbol.signature, SIGNATURE_CHARS);
    let has_doc = !symbol.doc.is_empty() && symbol.language != Language::Markdown;
    if detail == Detail::SignaturesAndDocs && has_doc {
        let summary = shorten(&symbol.summary(), SUMMARY_CHARS);
        return format!("{signature} — {summary}");
    }
    signature
}
