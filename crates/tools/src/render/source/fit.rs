//! Writes as many rows of source as the budget has room for.

use sliver_model::{Lines, shorten};

use super::{Excerpt, Overflow, Shown, rows::Row};
use crate::render::writer::ReplyWriter;

/// With no more tokens than this, the start of an excerpt is not worth sending.
const MIN_ROOM: usize = 20;
/// A longer line may never fit, so only its start is shown if it does not.
const LONG_LINE_BYTES: usize = 400;
const LONG_LINE_SHOWN_CHARS: usize = 200;

pub struct Written {
    /// The lines that were sent whole.
    pub sent: Vec<Lines>,
    pub shown: Shown,
}

pub fn write(writer: &mut ReplyWriter, excerpt: &Excerpt, rows: &[Row]) -> Written {
    let texts: Vec<_> = rows.iter().map(|row| row.text.as_str()).collect();
    if rows.is_empty() || writer.push(&with_head(excerpt, &texts.join("\n"))) {
        return Written::first(rows.len(), rows);
    }
    if excerpt.overflow == Overflow::LeaveOut || writer.room() <= MIN_ROOM {
        return Written::nothing(excerpt);
    }
    if !writer.push(&with_head(excerpt, &rows[0].text)) {
        return write_long_line(writer, excerpt, &rows[0]);
    }
    let mut count = 1;
    while count < rows.len() && writer.push(&rows[count].text) {
        count += 1;
    }
    Written::first(count, rows)
}

/// Shows the start of a first row that does not fit, since going on from it would never get past it.
fn write_long_line(writer: &mut ReplyWriter, excerpt: &Excerpt, row: &Row) -> Written {
    let bytes = row.text.len();
    let start = shorten(&row.text, LONG_LINE_SHOWN_CHARS);
    let text = with_head(excerpt, &format!("{start} (a line of {bytes} bytes, cut)"));
    if bytes <= LONG_LINE_BYTES || !writer.push(&text) {
        return Written::nothing(excerpt);
    }
    let shown = if row.line == excerpt.lines.last {
        Shown::Whole
    } else {
        Shown::Before(row.line + 1)
    };
    Written {
        sent: Vec::new(),
        shown,
    }
}

fn with_head(excerpt: &Excerpt, text: &str) -> String {
    if excerpt.head.is_empty() {
        text.to_owned()
    } else {
        format!("{}\n{text}", excerpt.head)
    }
}

impl Written {
    fn first(count: usize, rows: &[Row]) -> Self {
        Self {
            sent: Lines::runs(rows[..count].iter().map(|row| row.line)),
            shown: match rows.get(count) {
                Some(next) => Shown::Before(next.line),
                None => Shown::Whole,
            },
        }
    }

    fn nothing(excerpt: &Excerpt) -> Self {
        Self {
            sent: Vec::new(),
            shown: Shown::Before(excerpt.lines.first),
        }
    }
}
