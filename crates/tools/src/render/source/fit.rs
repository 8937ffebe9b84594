//! Writes as many rows of source as the budget has room for, and keeps room for the pointers that
//! go with them. A line counts as shown only if its row or its pointer fits.

use sliver_model::shorten;

use super::{Excerpt, Shown, pointers::Pointer, rows::Row};
use crate::render::writer::ReplyWriter;

/// With no more tokens than this, the start of an excerpt is not worth sending.
const MIN_ROOM: usize = 20;
/// A longer line may never fit, so only its start is shown if it does not.
const LONG_LINE_BYTES: usize = 400;
const LONG_LINE_SHOWN_CHARS: usize = 200;

/// How much of an excerpt fitted.
pub struct Fitted<'p> {
    /// How many of its rows were written whole.
    pub rows: usize,
    /// The pointers that there is room for.
    pub pointers: Vec<Pointer<'p>>,
    pub shown: Shown,
}

/// Writes all the rows or none. `pointer` names all that is held of the excerpt.
pub fn whole<'p>(
    writer: &mut ReplyWriter,
    excerpt: &Excerpt,
    rows: &[Row],
    pointer: Option<Pointer<'p>>,
) -> Option<Fitted<'p>> {
    let reserved = pointer
        .as_ref()
        .map_or(0, |pointer| writer.pointer_price(&pointer.text));
    let texts: Vec<_> = rows.iter().map(|row| row.text.as_str()).collect();
    let fits = if rows.is_empty() {
        reserved <= writer.room()
    } else {
        writer.push_leaving(&with_head(excerpt, &texts.join("\n")), reserved)
    };
    if !fits {
        return None;
    }
    Some(Fitted {
        rows: rows.len(),
        pointers: Vec::from_iter(pointer),
        shown: Shown::Whole,
    })
}

/// Takes rows and pointers in the order of their lines, up to the first that does not fit.
pub fn start<'p>(
    writer: &mut ReplyWriter,
    excerpt: &Excerpt,
    rows: &[Row],
    pointers: Vec<Pointer<'p>>,
) -> Fitted<'p> {
    let mut fitted = Fitted {
        rows: 0,
        pointers: Vec::new(),
        shown: Shown::Whole,
    };
    if writer.room() <= MIN_ROOM {
        fitted.shown = Shown::Before(excerpt.lines.first);
        return fitted;
    }
    let mut pointers = pointers.into_iter().peekable();
    let mut reserved = 0;
    let mut line = excerpt.lines.first;
    while line <= excerpt.lines.last {
        if let Some(pointer) = pointers.next_if(|pointer| pointer.lines().first == line) {
            reserved += writer.pointer_price(&pointer.text);
            if reserved > writer.room() {
                break;
            }
            line = pointer.lines().last + 1;
            fitted.pointers.push(pointer);
            continue;
        }
        let text = &rows[fitted.rows].text;
        let is_first = fitted.rows == 0;
        let printed = if is_first {
            with_head(excerpt, text)
        } else {
            text.clone()
        };
        if !writer.push_leaving(&printed, reserved) {
            if is_first && write_long_line(writer, excerpt, text, reserved) {
                line += 1;
            }
            break;
        }
        fitted.rows += 1;
        line += 1;
    }
    if line <= excerpt.lines.last {
        fitted.shown = Shown::Before(line);
    }
    fitted
}

/// Shows the start of a long first row that does not fit, since going on from it would never get
/// past it. Says whether it did.
fn write_long_line(
    writer: &mut ReplyWriter,
    excerpt: &Excerpt,
    row: &str,
    reserved: usize,
) -> bool {
    if row.len() <= LONG_LINE_BYTES {
        return false;
    }
    let start = shorten(row, LONG_LINE_SHOWN_CHARS);
    let text = format!("{start} (a line of {} bytes, cut)", row.len());
    writer.push_leaving(&with_head(excerpt, &text), reserved)
}

fn with_head(excerpt: &Excerpt, text: &str) -> String {
    if excerpt.head.is_empty() {
        text.to_owned()
    } else {
        format!("{}\n{text}", excerpt.head)
    }
}
