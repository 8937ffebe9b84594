//! Words the lines that are sent. A number and an arrow cannot be mistaken for source or for
//! indentation, and `-→` marks a line that is gone.

use sliver_graph::Source;
use sliver_ledger::HeldLines;
use sliver_model::{Lines, shorten};

use super::plan::Plan;

/// The first line of a range is numbered, and then one in this many.
const NUMBER_INTERVAL: usize = 10;
/// More removed lines than this in one place become a count.
const MAX_REMOVED_LINES: usize = 4;
/// Enough of a removed line to know it again.
const REMOVED_LINE_CHARS: usize = 200;

/// A line as it is printed, with the removed lines that go beside it.
pub struct Row {
    pub line: u32,
    pub text: String,
}

/// A row for each line that `plan` sends of `lines`.
pub fn format(source: &Source, held: &HeldLines, plan: &Plan, lines: Lines) -> Vec<Row> {
    // With nothing left to name, a diff would only be longer than the text.
    let is_diff = !plan.to_name.is_empty();
    let mut rows = Vec::new();
    for range in &plan.to_send {
        let mut counted = 0;
        for line in range.iter() {
            let code = source.line(line);
            let mut is_numbered = false;
            // A blank line is not worth a number, and so is not counted.
            if line == range.first || !code.trim().is_empty() {
                is_numbered = counted % NUMBER_INTERVAL == 0;
                counted += 1;
            }
            let mut parts = Vec::new();
            if is_diff {
                parts.extend(removed(held.removed_before(line)));
            }
            if is_numbered || !parts.is_empty() {
                parts.push(format!("{line}→{code}"));
            } else {
                parts.push(code.to_owned());
            }
            if is_diff && line == lines.last {
                parts.extend(removed(held.removed_before(line + 1)));
            }
            rows.push(Row {
                line,
                text: parts.join("\n"),
            });
        }
    }
    rows
}

fn removed(lines: &[String]) -> Vec<String> {
    let mark = |line: &String| format!("-→{}", shorten(line.trim(), REMOVED_LINE_CHARS));
    if lines.len() > MAX_REMOVED_LINES {
        return vec![format!(
            "{} … and {} more lines",
            mark(&lines[0]),
            lines.len() - 1
        )];
    }
    lines.iter().map(mark).collect()
}
