//! Keeps a half-typed member from swallowing those after it. Members are told apart by their
//! indentation, and one whose brackets or quotes do not close loses its body.

use std::ops::Range;

const TYPE_KEYWORDS: &[&str] = &[
    "class",
    "enum",
    "extension",
    "interface",
    "namespace",
    "record",
    "struct",
];
/// How a line starts that goes on with the member above it, though it is indented no further.
const CONTINUATIONS: &[&str] = &["{", ")", "]", "=>", ":", "where ", "//"];

/// Says whether it changed anything.
pub fn empty_broken_members(source: &mut [u8]) -> bool {
    let mut is_changed = false;
    for range in members(source) {
        let member = &mut source[range];
        let scan = Scan::of(member);
        if !scan.is_closed {
            empty(member, scan.body);
            is_changed = true;
        }
    }
    is_changed
}

fn members(source: &[u8]) -> Vec<Range<usize>> {
    let mut members: Vec<Range<usize>> = Vec::new();
    // The indentation of the member that is still open.
    let mut open = None;
    let mut is_in_comment = false;
    let mut end = 0;
    for line in source.split_inclusive(|&byte| byte == b'\n') {
        let start = end;
        end += line.len();
        let code = String::from_utf8_lossy(line.trim_ascii());
        let indent = line.len() - line.trim_ascii_start().len();
        if is_in_comment || code.starts_with("/*") {
            is_in_comment = !code.contains("*/");
            continue;
        }
        if code.is_empty() || code.starts_with("//") {
            continue;
        }
        let continues = CONTINUATIONS.iter().any(|mark| code.starts_with(mark));
        let closes = code.starts_with('}');
        match (open, members.last_mut()) {
            (Some(own), Some(member)) if indent > own || indent == own && (continues || closes) => {
                member.end = start + line.trim_ascii_end().len();
            }
            _ if continues
                || closes
                || declares_type(&code)
                || code.ends_with([',', ')']) && !code.contains('(') =>
            {
                open = None
            }
            _ => {
                open = Some(indent);
                members.push(start..start + line.trim_ascii_end().len());
            }
        }
    }
    members
}

fn declares_type(line: &str) -> bool {
    let head = line
        .split(['(', '<', '=', ':', '"'])
        .next()
        .unwrap_or_default();
    head.split_whitespace()
        .any(|word| TYPE_KEYWORDS.contains(&word))
}

/// Keeps the head of a member, if that is whole.
fn empty(member: &mut [u8], body: Option<usize>) {
    let kept = body.unwrap_or(0);
    for byte in &mut member[kept..] {
        if *byte != b'\n' {
            *byte = b' ';
        }
    }
    let last = member.len() - 1;
    match body {
        Some(start) if start < last => {
            member[start] = b'{';
            member[last] = b'}';
        }
        Some(start) => member[start] = b';',
        None => {}
    }
}

struct Scan {
    is_closed: bool,
    /// Where its first `{` or `=>` outside any brackets is.
    body: Option<usize>,
}

impl Scan {
    fn of(code: &[u8]) -> Self {
        let mut scan = Self {
            is_closed: false,
            body: None,
        };
        let mut closers = Vec::new();
        let mut at = 0;
        while at < code.len() {
            let rest = &code[at..];
            if closers.is_empty() && (rest[0] == b'{' || rest.starts_with(b"=>")) {
                scan.body = scan.body.or(Some(at));
            }
            match rest[0] {
                b'(' => closers.push(b')'),
                b'[' => closers.push(b']'),
                b'{' => closers.push(b'}'),
                closer @ (b')' | b']' | b'}') if closers.last() != Some(&closer) => return scan,
                b')' | b']' | b'}' => {
                    closers.pop();
                }
                _ => {}
            }
            match token_length(rest) {
                Some(length) => at += length,
                None => return scan,
            }
        }
        scan.is_closed = closers.is_empty();
        scan
    }
}

/// The length of the comment or string at the start, or else 1. Gives `None` if it does not end.
fn token_length(code: &[u8]) -> Option<usize> {
    let up_to = |from: usize, end: &[u8]| {
        let found = code[from..].windows(end.len()).position(|it| it == end)?;
        Some(from + found + end.len())
    };
    match code {
        [b'/', b'/', ..] => up_to(2, b"\n").or(Some(code.len())),
        [b'/', b'*', ..] => up_to(2, b"*/"),
        [b'"', b'"', b'"', ..] => up_to(3, b"\"\"\""),
        [b'@', b'$', b'"', ..] => up_to(3, b"\""),
        [b'@', b'"', ..] => up_to(2, b"\""),
        [quote @ (b'"' | b'\''), ..] => {
            let mut at = 1;
            while *code.get(at)? != *quote {
                match code[at] {
                    b'\n' => return None,
                    b'\\' => at += 2,
                    _ => at += 1,
                }
            }
            Some(at + 1)
        }
        _ => Some(1),
    }
}
