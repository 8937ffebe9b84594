//! Prepares the text for the parser. Every byte keeps its place.

use sliver_syntax::{Grammar, Tree};

use super::repair;

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_c_sharp::LANGUAGE.into());

const DIRECTIVES: &[&str] = &[
    "define",
    "elif",
    "else",
    "endif",
    "endregion",
    "error",
    "if",
    "line",
    "nullable",
    "pragma",
    "region",
    "undef",
    "warning",
];

/// Which branches of an `#if` are read.
#[derive(Clone, Copy, PartialEq)]
enum Branches {
    All,
    /// For a file in which the branches are rival halves of one declaration or statement.
    First,
}

pub fn parse(text: &str) -> Tree<'_> {
    let mut source = without_directives(text, Branches::All);
    let mut tree = GRAMMAR.parse(text, &source);
    if tree.problem.is_some() && text.contains("#el") {
        source = without_directives(text, Branches::First);
        tree = GRAMMAR.parse(text, &source);
    }
    if tree.problem.is_some() && repair::empty_broken_members(&mut source) {
        let problem = tree.problem.take();
        tree = GRAMMAR.parse(text, &source);
        tree.problem = problem;
    }
    tree
}

fn without_directives(text: &str, branches: Branches) -> Vec<u8> {
    let mut source = text.as_bytes().to_vec();
    if !text.contains('#') {
        return source;
    }
    let mut depth = 0_usize;
    // The depth of the `#if` whose later branches are being left out.
    let mut skipped = None;
    for line in source.split_mut(|&byte| byte == b'\n') {
        let directive = directive_of(line);
        match directive {
            Some("if") => depth += 1,
            Some("elif" | "else") if branches == Branches::First => {
                skipped = skipped.or(Some(depth))
            }
            Some("endif") => {
                if skipped == Some(depth) {
                    skipped = None;
                }
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
        if directive.is_some() || skipped.is_some() {
            line.fill(b' ');
        }
    }
    source
}

fn directive_of(line: &[u8]) -> Option<&'static str> {
    let rest = line
        .trim_ascii_start()
        .strip_prefix(b"#")?
        .trim_ascii_start();
    let name = rest.split(|byte| !byte.is_ascii_alphabetic()).next()?;
    DIRECTIVES.iter().copied().find(|it| it.as_bytes() == name)
}
