//! Lists that go on at an offset, and the one line that stands for a symbol in them.

use sliver_model::{Kind, Result, Symbol, shorten};

use super::renderer::Renderer;
use crate::{
    reply::{Item, Level},
    wording::end_of,
};

const TITLE_CHARS: usize = 100;
const PARAMETER_CHARS: usize = 80;

/// One entry of a list, as it is printed.
pub struct Row {
    text: String,
    item: Option<Item>,
}

impl Row {
    pub fn plain(text: String) -> Self {
        Self { text, item: None }
    }

    /// A row that adds its symbol to the reply's `items`.
    pub fn of(symbol: &Symbol, text: String) -> Self {
        Self {
            text,
            item: Some(Item::new(symbol, symbol.lines, Level::Card)),
        }
    }
}

/// Writes the entries from `offset` on, until `limit` or the room runs out, and says how to go on.
pub fn write<T>(
    out: &mut Renderer,
    entries: &[T],
    offset: usize,
    limit: usize,
    row: impl FnMut(&Renderer, &T) -> Result<Row>,
) -> Result<()> {
    let next = write_rows(out, entries, offset, limit, row)?;
    let total = entries.len();
    if offset > 0 && offset >= total {
        out.writer
            .note(&format!("nothing at offset {offset}: the list has {total}"));
    } else if next < total {
        out.writer
            .note(&format!("  … {} more: offset={next}", total - next));
    }
    Ok(())
}

/// Like [`write`], but says nothing of the rest, and gives the index of the first entry left out.
pub fn write_rows<T>(
    out: &mut Renderer,
    entries: &[T],
    offset: usize,
    limit: usize,
    mut row: impl FnMut(&Renderer, &T) -> Result<Row>,
) -> Result<usize> {
    let mut next = offset;
    for entry in entries.iter().skip(offset).take(limit) {
        let Row { text, item } = row(out, entry)?;
        if !out.writer.push(&text) {
            break;
        }
        out.writer.items.extend(item);
        next += 1;
    }
    Ok(next)
}

/// `src/auth.ts:12-88 class AuthService`
pub fn with_kind(symbol: &Symbol) -> String {
    if symbol.kind == Kind::File {
        return symbol.path.to_string();
    }
    let title = end_of(symbol.title(), TITLE_CHARS);
    format!("{} {} {title}", symbol.place(), symbol.kind)
}

/// `src/auth.ts:20-31 AuthService.login(name: string): User`, or [`with_kind`] for what cannot be
/// called.
pub fn with_signature(symbol: &Symbol) -> String {
    if !symbol.kind.is_callable() {
        return with_kind(symbol);
    }
    let parameters = match symbol.signature.split_once(symbol.name.as_str()) {
        Some((_, after_name)) => shorten(after_name, PARAMETER_CHARS),
        None => String::new(),
    };
    format!("{} {}{parameters}", symbol.place(), symbol.title())
}
