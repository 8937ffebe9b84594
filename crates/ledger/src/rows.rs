//! Compares a card or a skeleton with the one that was sent.

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};
use sliver_model::Lines;

/// A row of a block, with the lines of the file that it tells of, if any.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BlockRow {
    pub lines: Lines,
    pub text: String,
}

#[derive(Debug, PartialEq)]
pub enum RowChange<'a> {
    Gone(&'a str),
    /// The row at this index has to be sent.
    New(usize),
    /// The rows from the one that is now at `line` on stand `by` lines from where they were said to.
    Moved {
        line: u32,
        by: i64,
    },
}

pub fn compare<'a>(sent: &'a [BlockRow], now: &[BlockRow]) -> Vec<RowChange<'a>> {
    let [old, new] =
        [sent, now].map(|rows| rows.iter().map(|row| row.text.as_str()).collect::<Vec<_>>());
    let (mut changes, mut shift) = (Vec::new(), 0);
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, from, to) = operation.as_tag_tuple();
        if tag != DiffTag::Equal {
            changes.extend(
                from.map(|index| RowChange::Gone(&sent[index].text))
                    .chain(to.map(RowChange::New)),
            );
            continue;
        }
        for (then, index) in from
            .map(|index| sent[index].lines)
            .zip(to)
            .filter(|(then, _)| then.first > 0)
        {
            let lines = now[index].lines;
            let by = i64::from(lines.first) - i64::from(then.first);
            if lines.count() != then.count() {
                changes.push(RowChange::New(index));
            } else if std::mem::replace(&mut shift, by) != by {
                changes.push(RowChange::Moved {
                    line: lines.first,
                    by,
                });
            }
        }
    }
    changes
}

#[test]
fn tells_of_a_repeated_row_and_of_rows_that_moved() {
    let rows = |rows: &[(u32, &str)]| {
        rows.iter()
            .map(|&(line, text)| BlockRow {
                lines: Lines::new(line, line),
                text: text.into(),
            })
            .collect::<Vec<_>>()
    };
    let sent = rows(&[(1, "class A"), (2, "close"), (4, "class B")]);
    assert_eq!(compare(&sent, &sent), []);
    let now = rows(&[(6, "class A"), (7, "close"), (9, "class B"), (10, "close")]);
    assert_eq!(
        compare(&sent, &now),
        [RowChange::Moved { line: 6, by: 5 }, RowChange::New(3)]
    );
}
