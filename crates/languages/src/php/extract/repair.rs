//! Keeps a half-typed function from swallowing the code below it. Functions are told apart by
//! their indentation, and one that does not end where it should is parsed without its body.

use std::ops::Range;

use sliver_model::pattern;
use sliver_syntax::Tree;

use super::GRAMMAR;

#[derive(PartialEq)]
enum Damage {
    None,
    Contained,
    /// A method that follows is no longer read as one.
    Spreading,
}

pub(super) fn parse(text: &str) -> Tree<'_> {
    let tree = GRAMMAR.parse(text, text.as_bytes());
    if tree.problem.is_none() {
        return tree;
    }
    let mut source = text.as_bytes().to_vec();
    split_echoed_lists(text, &mut source);
    let functions = functions(text);
    let mut broken = Vec::new();
    let mut has_lost_code = false;
    for range in &functions {
        match damage(&source[range.clone()]) {
            Damage::None => {}
            Damage::Contained => broken.push(range),
            Damage::Spreading => {
                take_out_body(&mut source[range.clone()]);
                has_lost_code = true;
            }
        }
    }
    let mut repaired = GRAMMAR.parse(text, &source);
    // An open quote may look harmless alone, and still pair with one further down.
    if !broken.is_empty() && !has_all(&repaired, &functions) {
        for range in broken {
            take_out_body(&mut source[range.clone()]);
        }
        has_lost_code = true;
        repaired = GRAMMAR.parse(text, &source);
    }
    if has_lost_code {
        repaired.problem = tree.problem;
    }
    repaired
}

/// Whether a function starts in each of these ranges.
fn has_all(tree: &Tree, functions: &[Range<usize>]) -> bool {
    let mut names = Vec::new();
    for node in tree.root().descendants() {
        if matches!(node.kind(), "method_declaration" | "function_definition") {
            names.extend(node.field("name").map(|name| name.start() as usize));
        }
    }
    functions.iter().all(|range| {
        let first = names.partition_point(|&start| start < range.start);
        names.get(first).is_some_and(|start| range.contains(start))
    })
}

/// Blanks the head too, if that is what is broken.
fn take_out_body(function: &mut [u8]) {
    let emptied = without_body(function).filter(|emptied| damage(emptied) != Damage::Spreading);
    function.copy_from_slice(&emptied.unwrap_or_else(|| blanked(function)));
}

/// The grammar rejects `<?= $a, $b ?>`, but takes the same with a `;`.
fn split_echoed_lists(text: &str, source: &mut [u8]) {
    let tokens = pattern!(r#"(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[,(\[{}\])]"#);
    for echo in pattern!(r"(?s)<\?=.*?\?>").find_iter(text) {
        let mut depth = 0;
        for token in tokens.find_iter(echo.as_str()) {
            match token.as_str() {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                "," if depth == 0 => source[echo.start() + token.start()] = b';',
                _ => {}
            }
        }
    }
}

/// The same lines, with nothing on them.
pub(super) fn blanked(code: &[u8]) -> Vec<u8> {
    let blank = |&byte: &u8| if byte == b'\n' { byte } else { b' ' };
    code.iter().map(blank).collect()
}

/// The named functions that are not inside another.
fn functions(text: &str) -> Vec<Range<usize>> {
    let head =
        pattern!(r"^(?:(?:abstract|final|public|protected|private|static) +)*function +&?\w");
    let next = pattern!(
        r"^(?:\}|/\*\*|#\[|(?:abstract|final|public|protected|private|class|interface|trait|enum|const)\b)"
    );
    let mut found = Vec::new();
    let mut open: Option<(usize, usize)> = None;
    let mut at = 0;
    for line in text.split_inclusive('\n') {
        let code = line.trim_start();
        let indent = line.len() - code.len();
        let is_head = head.is_match(code);
        if let Some((start, own_indent)) = open
            && indent <= own_indent
            && (is_head || next.is_match(code))
        {
            let is_own_brace = indent == own_indent && code.starts_with('}');
            found.push(start..if is_own_brace { at + indent + 1 } else { at });
            open = None;
        }
        if is_head && open.is_none() {
            open = Some((at, indent));
        }
        at += line.len();
    }
    found.extend(open.map(|(start, _)| start..text.len()));
    found
}

/// What comes of parsing a function alone, with a sound one after it.
fn damage(function: &[u8]) -> Damage {
    let function = String::from_utf8_lossy(function);
    let trial =
        format!("<?php class A {{\n{function}\npublic function after() {{ f('', \"\"); }} }}");
    let tree = GRAMMAR.parse(&trial, trial.as_bytes());
    if tree.problem.is_none() {
        return Damage::None;
    }
    let Some(class) = tree.root().child("class_declaration") else {
        return Damage::Spreading;
    };
    let mut members = class.items("body");
    let starts_well = members
        .next()
        .is_some_and(|first| first.is("method_declaration"));
    let ends_well = members.last().is_some_and(|last| {
        last.text().starts_with("public function after") && last.end() < class.end()
    });
    if starts_well && ends_well {
        Damage::Contained
    } else {
        Damage::Spreading
    }
}

fn without_body(function: &[u8]) -> Option<Vec<u8>> {
    let brace = function.iter().position(|&byte| byte == b'{')?;
    let last = function
        .iter()
        .rposition(|byte| !byte.is_ascii_whitespace())?;
    let mut emptied = function[..=brace].to_vec();
    emptied.extend(blanked(&function[brace + 1..]));
    emptied[last] = if last == brace { b';' } else { b'}' };
    Some(emptied)
}

#[test]
fn an_echoed_list_is_no_error() {
    assert_eq!(parse("<p><?= $a, f(',', 1) ?></p>").problem, None);
}
