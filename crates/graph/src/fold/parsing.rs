//! Finds the statements around some lines while parsing little else, since a long file takes far
//! more time to parse than a reply may.

use sliver_languages::Statements;
use sliver_model::{Language, Lines, Symbol};

use crate::{Source, nesting::Nesting};

/// A value with more lines than this is worth leaving out, as a function or a class always is.
const LONG_VALUE_LINES: u32 = 10;

pub fn statements(
    language: Language,
    source: &Source,
    outline: &[Symbol],
    wanted: &[u32],
) -> Statements {
    let all = Lines::new(1, source.line_count());
    let needed = needed_lines(outline, wanted, all);
    let statements = sliver_languages::statements(language, &source.text, &needed);
    // What was left out may have been half of something, such as one of two names in a `const`.
    if wanted.iter().any(|&line| statements.is_in_error(line)) && needed != [all] {
        return sliver_languages::statements(language, &source.text, &[all]);
    }
    statements
}

/// The outermost symbols that hold the wanted lines, or all the file if one lies outside them,
/// less the definitions that hold none.
fn needed_lines(outline: &[Symbol], wanted: &[u32], all: Lines) -> Vec<Lines> {
    let mut is_needed = vec![false; all.last as usize + 1];
    let mut mark = |lines: Lines, value: bool| {
        let indices = lines.first as usize..=lines.last.min(all.last) as usize;
        if let Some(flags) = is_needed.get_mut(indices) {
            flags.fill(value);
        }
    };
    let mut wanted = wanted.to_vec();
    wanted.sort_unstable();
    let nesting = Nesting::of(outline.iter().map(Symbol::with_comment));
    let mut marked = None;
    for &line in &wanted {
        let around = nesting.around(Lines::new(line, line));
        let around = around.iter().map(|&at| outline[at].with_comment());
        let outermost = around.max_by_key(|lines| lines.count()).unwrap_or(all);
        if marked != Some(all) && marked != Some(outermost) {
            mark(outermost, true);
            marked = Some(outermost);
        }
    }
    // Only a needed container loses members. Anything else stays or goes with all that it defines.
    let mut settled = Lines::default();
    for symbol in outline {
        let lines = symbol.with_comment();
        if settled.covers(lines) {
            continue;
        }
        let next = wanted.partition_point(|&line| line < lines.first);
        if wanted.get(next).is_some_and(|&line| lines.contains(line)) {
            if symbol.kind.has_body() {
                settled = lines;
            }
            continue;
        }
        settled = lines;
        if is_separable(symbol) {
            mark(lines, false);
        }
    }
    Lines::runs(all.iter().filter(|&line| is_needed[line as usize]))
}

/// A definition of one line may share it with others.
fn is_separable(symbol: &Symbol) -> bool {
    let is_block = symbol.kind.has_body() || symbol.kind.is_class_like();
    symbol.lines.count() > if is_block { 1 } else { LONG_VALUE_LINES }
}
