//! Source, verbatim, less what the conversation holds.

use sliver_graph::Source;
use sliver_ledger::Holding;
use sliver_model::{Lines, Result, Symbol, shorten};

use super::renderer::Renderer;
use crate::reply::{Item, Level};

/// Held text shorter than this costs less to send than to name.
const POINTER_BYTES: usize = 48;
/// More removed lines than this in one place become a count.
const MAX_REMOVED_LINES: usize = 4;

/// How much is shown of a line that cannot fit whole.
const CUT_LINE_CHARS: usize = 200;

#[derive(PartialEq)]
pub enum Shown {
    /// It was sent or named.
    Whole,
    /// The lines from this one on did not fit.
    Before(u32),
}

/// A line as it is printed. A number and an arrow cannot be mistaken for source or for indentation.
fn row(
    source: &Source,
    holding: Option<&Holding>,
    line: u32,
    is_numbered: bool,
    lines: Lines,
) -> String {
    let removed = |line| {
        holding.map_or(String::new(), |holding| {
            removed_rows(holding.removed_before(line))
        })
    };
    let mut row = removed(line);
    if is_numbered || !row.is_empty() {
        row += &format!("{line}→");
    }
    row += source.line(line);
    match removed(line + 1).strip_suffix('\n') {
        Some(after) if line == lines.last => format!("{row}\n{after}"),
        _ => row,
    }
}

fn removed_rows(removed: &[String]) -> String {
    match removed.len() {
        ..=MAX_REMOVED_LINES => removed
            .iter()
            .map(|text| format!("-→{}\n", shorten(text.trim(), CUT_LINE_CHARS)))
            .collect(),
        count => format!(
            "-→{} … and {} more lines\n",
            shorten(removed[0].trim(), CUT_LINE_CHARS),
            count - 1
        ),
    }
}

/// Whether the conversation holds every one of a symbol's lines.
pub fn is_held(out: &mut Renderer, symbol: &Symbol) -> Result<bool> {
    let source = out.graph.source(symbol.id.file())?;
    let holding = out
        .ledger
        .holding(&symbol.path, &source.text, source.hash)?;
    Ok(symbol.lines.iter().all(|line| holding.holds(line)))
}

/// Writes `head`, if there is one, and the lines. Unless `may_cut`, nothing is written if they do not all fit.
pub fn write(
    out: &mut Renderer,
    head: &str,
    subject: &Symbol,
    lines: Lines,
    level: Level,
    may_cut: bool,
) -> Result<Shown> {
    let source = out.graph.source(subject.id.file())?;
    let holding = out
        .ledger
        .holding(&subject.path, &source.text, source.hash)?;
    let mut held = Lines::runs(lines.iter().filter(|&line| holding.holds(line)));
    held.retain(|&run| source.slice(run).len() >= POINTER_BYTES);
    let bytes = held.iter().map(|&run| source.slice(run).len()).sum();
    let new = Lines::runs(
        lines
            .iter()
            .filter(|&line| !held.iter().any(|run| run.contains(line))),
    );
    // With nothing left to name, a diff would only be longer than the text.
    let changes = Some(holding).filter(|_| !held.is_empty());
    let mut rows = Vec::new();
    for run in new {
        let mut written = 0;
        for line in run.iter() {
            // The first line and every tenth. A blank one is not worth a number, and so is not counted.
            let counts = line == run.first || !source.line(line).trim().is_empty();
            rows.push((
                line,
                row(&source, changes, line, counts && written % 10 == 0, lines),
            ));
            written += usize::from(counts);
        }
    }

    let text = Some(head)
        .filter(|head| !head.is_empty())
        .into_iter()
        .chain(rows.iter().map(|(_, row)| row.as_str()))
        .collect::<Vec<_>>()
        .join("\n");
    let sent = if rows.is_empty() || out.writer.push(&text) {
        rows.len()
    } else if may_cut && out.writer.room() > 20 && (head.is_empty() || out.writer.push(head)) {
        rows.iter()
            .take_while(|(_, row)| out.writer.push(row))
            .count()
    } else {
        return Ok(Shown::Before(lines.first));
    };
    let ranges = Lines::runs(rows[..sent].iter().map(|&(line, _)| line));
    out.writer
        .items
        .extend(ranges.iter().map(|&range| Item::new(subject, range, level)));
    if !ranges.is_empty() {
        out.ledger
            .note_lines(&subject.path, &source.text, source.hash, ranges);
    }
    if !held.is_empty() {
        let pointer = match held[..] {
            [_] if rows.is_empty() && !subject.id.is_file() => {
                format!("{} {}:{lines}", subject.title(), subject.path)
            }
            [run] => format!("{}:{run}", subject.path),
            _ => format!("the rest of {}:{lines}", subject.path),
        };
        out.writer.hold(
            pointer,
            held.iter()
                .map(|&run| Item::new(subject, run, Level::Source)),
            bytes,
        );
        out.ledger.note_withheld(source.hash);
    }
    Ok(match rows.get(sent) {
        None => Shown::Whole,
        // Going on from this line would never get past it.
        Some((line, row)) if sent == 0 && row.len() > 2 * CUT_LINE_CHARS => {
            out.writer.push(&format!(
                "{} (a line of {} bytes, cut)",
                shorten(row, CUT_LINE_CHARS),
                row.len()
            ));
            if *line == lines.last {
                Shown::Whole
            } else {
                Shown::Before(line + 1)
            }
        }
        Some(&(line, _)) => Shown::Before(line),
    })
}
