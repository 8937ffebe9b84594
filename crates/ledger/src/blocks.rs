//! Compares a block, which is a card or a skeleton, with the one that was sent.

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};
use sliver_model::Lines;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BlockRow {
    /// The lines of the file that the row tells of, or the default if it tells of none.
    pub lines: Lines,
    pub text: String,
}

#[derive(Debug, PartialEq)]
pub enum RowChange<'a> {
    Gone(&'a str),
    /// The row at this index has to be sent.
    New(usize),
    /// The rows from the one at `line` on stand `by` lines from where they were said to.
    Moved {
        line: u32,
        by: i64,
    },
}

/// What a reader who holds the rows `sent` has to be told in order to hold the rows `current`.
pub fn compare<'a>(sent: &'a [BlockRow], current: &[BlockRow]) -> Vec<RowChange<'a>> {
    let mut changes = Vec::new();
    let mut shift = 0;
    for change in similar::capture_diff_slices(Algorithm::Myers, &texts(sent), &texts(current)) {
        let (tag, from, to) = change.as_tag_tuple();
        if tag != DiffTag::Equal {
            changes.extend(sent[from].iter().map(|row| RowChange::Gone(&row.text)));
            changes.extend(to.map(RowChange::New));
            continue;
        }
        for (row, index) in sent[from].iter().zip(to) {
            if row.lines == Lines::default() {
                continue;
            }
            let lines = current[index].lines;
            let by = i64::from(lines.first) - i64::from(row.lines.first);
            if lines.count() != row.lines.count() {
                changes.push(RowChange::New(index));
            } else if by != shift {
                shift = by;
                changes.push(RowChange::Moved {
                    line: lines.first,
                    by,
                });
            }
        }
    }
    changes
}

fn texts(rows: &[BlockRow]) -> Vec<&str> {
    rows.iter().map(|row| row.text.as_str()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(line: u32, text: &str) -> BlockRow {
        BlockRow {
            lines: Lines::new(line, line),
            text: text.to_owned(),
        }
    }

    #[test]
    fn tells_of_a_repeated_row_and_of_rows_that_moved() {
        let sent = [row(1, "class A"), row(2, "close"), row(4, "class B")];
        assert_eq!(compare(&sent, &sent), []);
        let current = [
            row(6, "class A"),
            row(7, "close"),
            row(9, "class B"),
            row(10, "close"),
        ];
        assert_eq!(
            compare(&sent, &current),
            [RowChange::Moved { line: 6, by: 5 }, RowChange::New(3)]
        );
    }
}
