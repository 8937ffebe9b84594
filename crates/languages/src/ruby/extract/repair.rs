//! Keeps a syntax error inside its method or example. One missing `end` or quote changes the meaning
//! of all that follows, so their extents are taken from the indentation.

use std::ops::Range;

use rustc_hash::FxHashSet;
use sliver_model::Lines;
use sliver_syntax::Tree;

use super::GRAMMAR;

const METHOD_OPENERS: &[&str] = &["def ", "private def ", "protected def "];
const EXAMPLE_OPENERS: &[&str] = &["it ", "test ", "specify ", "scenario ", "before do"];
/// Besides the openers, these show that what stands above them was left open.
const OTHER_STARTS: &[&str] = &["end", "class ", "module ", "private", "protected"];

pub struct Repaired {
    /// As long as the text, with the same lines.
    pub source: Vec<u8>,
    /// The first line of the first method that is broken.
    pub line: usize,
}

struct Line<'t> {
    start: usize,
    indent: usize,
    code: &'t str,
    end: usize,
}

/// Gives `None` if no method is at fault, or if `tree` already keeps each error inside its method.
pub fn without_broken_methods(text: &str, tree: &Tree) -> Option<Repaired> {
    let closed: FxHashSet<Lines> = tree
        .root()
        .descendants()
        .filter(|node| node.is("end") && !node.text().is_empty())
        .map(|end| end.parent().lines())
        .collect();
    let lines = lines_of(text);
    let mut repaired = None;
    let mut index = 0;
    while index < lines.len() {
        let first = &lines[index];
        if !is_opener(first.code) {
            index += 1;
            continue;
        }
        let last = last_line(&lines, index);
        let whole = first.start..lines[last].end;
        let extent = Lines::new(index as u32 + 1, last as u32 + 1);
        if !closed.contains(&extent) && !is_sound(&text[whole.clone()]) {
            let Repaired { source, .. } = repaired.get_or_insert_with(|| Repaired {
                source: text.as_bytes().to_vec(),
                line: index + 1,
            });
            empty(source, whole, first);
        }
        index = last + 1;
    }
    repaired
}

fn lines_of(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        lines.push(Line {
            start,
            indent: line.len() - line.trim_start().len(),
            code: line.trim(),
            end: start + line.len(),
        });
        start += line.len();
    }
    lines
}

fn starts_with_any(code: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| code.starts_with(start))
}

fn is_opener(code: &str) -> bool {
    starts_with_any(code, METHOD_OPENERS) || starts_with_any(code, EXAMPLE_OPENERS)
}

fn last_line(lines: &[Line], first: usize) -> usize {
    if is_sound(lines[first].code) {
        return first;
    }
    let indent = lines[first].indent;
    let mut last = first;
    for (index, line) in lines.iter().enumerate().skip(first + 1) {
        if line.indent == indent && (line.code.starts_with("end") || line.code == "}") {
            return index;
        }
        if line.indent <= indent
            && (is_opener(line.code) || starts_with_any(line.code, OTHER_STARTS))
        {
            break;
        }
        if !line.code.is_empty() && !line.code.starts_with('#') {
            last = index;
        }
    }
    last
}

fn is_sound(code: &str) -> bool {
    GRAMMAR.parse(code, code.as_bytes()).problem.is_none()
}

/// Blanks a method but for its head, which is closed again if there is room.
fn empty(source: &mut [u8], whole: Range<usize>, first: &Line) {
    const CLOSER: &[u8] = b";end";
    let mut kept = "";
    if starts_with_any(first.code, METHOD_OPENERS) {
        let up_to_name = first.code.split('(').next().unwrap_or_default();
        let mut heads = [first.code, up_to_name].into_iter();
        kept = heads
            .find(|head| is_sound(&format!("{head}\nend")))
            .unwrap_or_default();
    }
    let rest = first.start + first.indent + kept.len()..whole.end;
    blank(&mut source[rest.clone()]);
    let mut places = source[rest.clone()].windows(CLOSER.len());
    match places.rposition(|place| !place.contains(&b'\n')) {
        Some(at) if !kept.is_empty() => {
            source[rest.start + at..][..CLOSER.len()].copy_from_slice(CLOSER);
        }
        _ => blank(&mut source[whole]),
    }
}

fn blank(bytes: &mut [u8]) {
    for byte in bytes.iter_mut().filter(|byte| **byte != b'\n') {
        *byte = b' ';
    }
}
