//! Keeps a half-typed declaration from costing the others, by blanking as little of it as it takes.
//! Its extent is known from the indentation.

use std::ops::Range;

use sliver_model::pattern;

use super::{
    GRAMMAR, blank,
    brackets::{indent_of, unclosed},
};

/// Where all brackets are closed, lines are left out in turn, and each costs a parse.
const MAX_SUSPECT_LINES: usize = 40;
const RAW_QUOTES: &str = "\"\"\"";

/// Gives the line of the first fault that it mended.
pub fn mend(text: &str, source: &mut [u8]) -> Option<usize> {
    let head = pattern!(
        r"^[ \t]*(?:@[0-9A-Za-z_.:]+ +|[a-z]+ +)*?(fun +[^ ]|va[lr] |init *\{|constructor\(.*\{)"
    );
    let lines = lines_of(text);
    let mut first_fault = None;
    let mut index = 0;
    while index < lines.len() {
        let line = &lines[index];
        let code = &text[line.range.clone()];
        let keyword = head.captures(code).and_then(|found| found.get(1));
        let Some(keyword) = keyword.filter(|_| line.is_code && !code.contains("fun interface "))
        else {
            index += 1;
            continue;
        };
        let end = end_of_declaration(text, &lines, index);
        let piece = &mut source[line.range.start..lines[end - 1].range.end];
        let fault = unclosed(piece);
        // A property may be a constructor's parameter, which does not parse by itself.
        let may_stay = keyword.as_str().starts_with("va") || is_contained(piece);
        if !may_stay || fault.is_some() && !is_sound(piece) {
            let before = &piece[..fault.unwrap_or(0)];
            let lines_before = before.iter().filter(|&&byte| byte == b'\n').count();
            first_fault.get_or_insert(index + lines_before + 1);
            mend_declaration(piece, fault);
        }
        index = end;
    }
    first_fault
}

struct Line {
    range: Range<usize>,
    /// Whether it is not blank, and starts outside comments and raw strings.
    is_code: bool,
}

fn lines_of(text: &str) -> Vec<Line> {
    // If a raw string is unclosed, there is no telling which.
    let knows_raw_strings = text.matches(RAW_QUOTES).count().is_multiple_of(2);
    let mut lines = Vec::new();
    let mut start = 0;
    let mut is_in_raw_string = false;
    for line in text.split_inclusive('\n') {
        let code = line.trim();
        lines.push(Line {
            range: start..start + line.len(),
            is_code: !is_in_raw_string && !code.is_empty() && !code.starts_with(['/', '*']),
        });
        start += line.len();
        is_in_raw_string ^=
            knows_raw_strings && !line.matches(RAW_QUOTES).count().is_multiple_of(2);
    }
    lines
}

/// The index of the line after the declaration that starts at `first`.
fn end_of_declaration(text: &str, lines: &[Line], first: usize) -> usize {
    let bytes = |line: &Line| &text.as_bytes()[line.range.clone()];
    let own_indent = indent_of(bytes(&lines[first]));
    let mut end = first + 1;
    for (index, line) in lines.iter().enumerate().skip(end) {
        let code = bytes(line);
        if !line.is_code {
            if text[line.range.clone()].contains(RAW_QUOTES) {
                end = index + 1;
            }
            continue;
        }
        let indent = indent_of(code);
        let goes_on = matches!(code[indent], b')' | b']' | b'}' | b'{');
        if indent < own_indent || indent == own_indent && !goes_on {
            break;
        }
        end = index + 1;
    }
    end
}

fn mend_declaration(piece: &mut [u8], fault: Option<usize>) {
    let suspects = match fault {
        Some(at) => vec![at],
        None => {
            let line_starts = (1..piece.len()).filter(|&at| piece[at - 1] == b'\n');
            line_starts.take(MAX_SUSPECT_LINES).collect()
        }
    };
    let by_line = suspects.iter().map(|&at| without_line(piece, at));
    let mut attempts = by_line
        .chain([without_body(piece), without_parameters(piece)])
        .flatten();
    match attempts.find(|attempt| unclosed(attempt).is_none() && is_sound(attempt)) {
        Some(mended) => piece.copy_from_slice(&mended),
        None => blank(piece),
    }
}

/// The first line stays, since it has the name.
fn without_line(piece: &[u8], at: usize) -> Option<Vec<u8>> {
    let start = piece[..at].iter().rposition(|&byte| byte == b'\n')?;
    let length = piece[at..]
        .iter()
        .take_while(|&&byte| byte != b'\n')
        .count();
    let mut attempt = piece.to_vec();
    blank(&mut attempt[start..at + length]);
    Some(attempt)
}

fn without_body(piece: &[u8]) -> Option<Vec<u8>> {
    let mut depth = 0;
    for (at, byte) in piece.iter().enumerate() {
        match byte {
            b'(' => depth += 1,
            b')' => depth -= 1,
            b'{' if depth == 0 => return Some(closed_after(piece, at, b'}')),
            b'=' if depth == 0 => return Some(closed_after(piece, at, b'0')),
            _ => {}
        }
    }
    None
}

fn without_parameters(piece: &[u8]) -> Option<Vec<u8>> {
    let opening = piece.iter().position(|&byte| byte == b'(')?;
    Some(closed_after(piece, opening, b')'))
}

/// Blanks all after `opening`, and puts `closer` at the end, so that the declaration keeps its lines.
fn closed_after(piece: &[u8], opening: usize, closer: u8) -> Vec<u8> {
    let mut attempt = piece.to_vec();
    let last = piece.trim_ascii_end().len() - 1;
    blank(&mut attempt[opening + 1..]);
    // With no room for the closer, the opening goes too.
    attempt[last] = if last > opening { closer } else { b' ' };
    attempt
}

fn as_member(piece: &[u8]) -> String {
    format!(
        "class A {{\n{}\nfun next() {{}}\n}}\n",
        String::from_utf8_lossy(piece)
    )
}

fn is_sound(piece: &[u8]) -> bool {
    let class = as_member(piece);
    GRAMMAR.parse(&class, class.as_bytes()).problem.is_none() && is_contained(piece)
}

/// Whether any error in it leaves both itself and the next member standing.
fn is_contained(piece: &[u8]) -> bool {
    let class = as_member(piece);
    let tree = GRAMMAR.parse(&class, class.as_bytes());
    let Some(body) = tree.root().first().and_then(|it| it.child("class_body")) else {
        return false;
    };
    let last = body.children().last();
    !body.has("ERROR")
        && body.children().count() > 1
        && last.is_some_and(|it| it.text() == "fun next() {}")
}
