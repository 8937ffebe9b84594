//! Blocks of rows, such as cards and skeletons, less what the conversation holds.

use sliver_ledger::{BlockRow, RowChange};
use sliver_model::{Lines, Symbol, hash};

use super::renderer::Renderer;
use crate::reply::{Item, Level};

/// A block shorter than this costs less to send than to name.
const POINTER_BYTES: usize = 70;

/// A line of a block. `place` is how its `lines` are printed.
pub struct Row {
    pub place: String,
    pub lines: Lines,
    pub text: String,
}

impl Row {
    pub fn plain(text: String) -> Self {
        Self {
            place: "  ".to_owned(),
            lines: Lines::default(),
            text,
        }
    }
}

/// Writes a block, or what changed in it, or only its name. Gives how many of its rows the reader now has.
pub fn write(
    out: &mut Renderer,
    symbol: &Symbol,
    level: Level,
    key: &str,
    head: &str,
    rows: &[Row],
) -> usize {
    let key = format!("{key} {}", symbol.public_id());
    let texts: Vec<_> = rows
        .iter()
        .map(|row| BlockRow {
            lines: row.lines,
            text: row.text.clone(),
        })
        .collect();
    let whole: String = rows.iter().map(|row| row.text.as_str()).collect();
    let (digest, bytes) = (hash(&whole), whole.len());
    let item = Item::new(symbol, symbol.lines, level);
    let printed = |row: &Row| format!("{}{}", row.place, row.text);
    if let Some(sent) = out
        .ledger
        .block(&key, digest)
        .filter(|_| bytes > POINTER_BYTES)
    {
        let describe = |change| match change {
            RowChange::Gone(text) => format!("- {text}"),
            RowChange::New(index) => format!("+{}", printed(&rows[index])),
            RowChange::Moved { line, by } => {
                format!("  from what is now line {line} on: moved by {by:+}")
            }
        };
        let changes: Vec<_> = sliver_ledger::compare(sent, &texts)
            .into_iter()
            .map(describe)
            .collect();
        let diff = format!("{head}, changes only\n{}", changes.join("\n"));
        if changes.is_empty() || diff.len() < bytes && out.writer.push(&diff) {
            let what = if changes.is_empty() {
                ""
            } else {
                "the rest of "
            };
            out.writer.hold(
                format!(
                    "{what}{} {}",
                    if symbol.id.is_file() {
                        "outline of"
                    } else {
                        symbol.title()
                    },
                    symbol.place()
                ),
                [item],
                bytes,
            );
            out.ledger.note_withheld(digest);
            if !changes.is_empty() {
                out.ledger.note_block(key, texts);
            }
            return rows.len();
        }
    }
    if !out.writer.push(head) {
        return 0;
    }
    let sent = rows
        .iter()
        .take_while(|row| out.writer.push(&printed(row)))
        .count();
    out.writer.items.push(item);
    out.ledger.note_block(key, texts[..sent].to_vec());
    sent
}
