//! Blocks of rows, such as cards and skeletons, less what the conversation holds.

use sliver_ledger::{BlockRow, RowChange};
use sliver_model::{Lines, Symbol, hash};

use super::{renderer::Renderer, writer::ReplyWriter};
use crate::{
    reply::{Item, Level},
    tokens::count_tokens,
};

/// A block no longer than this costs less to send than to name.
const POINTER_BYTES: usize = 70;

/// A line of a block. `place` is how its `lines` are printed.
pub struct Row {
    pub place: String,
    pub lines: Lines,
    pub text: String,
}

/// Writes a block, or what changed in it, or only its name. `key` tells it from the symbol's other
/// blocks. Gives how many of its rows the reader has after that.
pub fn write(
    out: &mut Renderer,
    symbol: &Symbol,
    level: Level,
    key: &str,
    head: &str,
    rows: &[Row],
) -> usize {
    let key = format!("{key} {}", symbol.public_id());
    let recorded: Vec<_> = rows.iter().map(Row::recorded).collect();
    let text: String = rows.iter().map(|row| row.text.as_str()).collect();
    let digest = hash(&text);
    let item = Item::new(symbol, symbol.lines, level);

    if text.len() > POINTER_BYTES
        && let Some(sent) = out.ledger.block(&key, digest)
    {
        let changes = sliver_ledger::compare(sent, &recorded);
        if changes.is_empty() {
            out.writer
                .hold(pointer(symbol), [item], count_tokens(&text));
            out.ledger.note_withheld(digest);
            return rows.len();
        }
        let diff = diff(head, &changes, rows);
        if diff.len() < text.len() && out.writer.push(&diff) {
            let pointer = format!("the rest of {}", pointer(symbol));
            out.writer.hold(
                pointer,
                [item],
                count_tokens(&text).saturating_sub(count_tokens(&diff)),
            );
            out.ledger.note_withheld(digest);
            out.ledger.note_block(key, recorded);
            return rows.len();
        }
    }

    if !out.writer.push(head) {
        return 0;
    }
    let sent = write_rows(&mut out.writer, rows);
    out.writer.items.push(item);
    out.ledger.note_block(key, recorded[..sent].to_vec());
    sent
}

/// Gives how many of them fitted.
fn write_rows(writer: &mut ReplyWriter, rows: &[Row]) -> usize {
    for (index, row) in rows.iter().enumerate() {
        if !writer.push(&row.printed()) {
            return index;
        }
    }
    rows.len()
}

fn diff(head: &str, changes: &[RowChange], rows: &[Row]) -> String {
    let mut lines = vec![format!("{head}, changes only")];
    for change in changes {
        lines.push(match change {
            RowChange::Gone(text) => format!("- {text}"),
            RowChange::New(index) => format!("+{}", rows[*index].printed()),
            RowChange::Moved { line, by } => {
                format!("  from what is now line {line} on: moved by {by:+}")
            }
        });
    }
    lines.join("\n")
}

fn pointer(symbol: &Symbol) -> String {
    if symbol.id.is_file() {
        format!("outline of {}", symbol.place())
    } else {
        format!("{} {}", symbol.title(), symbol.place())
    }
}

impl Row {
    /// An indented row that tells of no lines.
    pub fn plain(text: String) -> Self {
        Self {
            place: "  ".to_owned(),
            lines: Lines::default(),
            text,
        }
    }

    fn printed(&self) -> String {
        format!("{}{}", self.place, self.text)
    }

    fn recorded(&self) -> BlockRow {
        BlockRow {
            lines: self.lines,
            text: self.text.clone(),
        }
    }
}
