//! Parses Kotlin. The grammar rejects some valid code, and one error can cost it a whole file, so the
//! text is mended first. Positions stay the same, and names are read from the original.

mod brackets;
mod half_typed;
mod rewrites;

use sliver_syntax::{Grammar, Statements, Tree};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_kotlin_sg::LANGUAGE.into());
static CUTTING_GRAMMAR: Grammar =
    Grammar::with_openers(|| tree_sitter_kotlin_sg::LANGUAGE.into(), OPENERS);

const OPENERS: &[&str] = &[
    "abstract ",
    "annotation ",
    "class ",
    "const ",
    "data ",
    "enum ",
    "fun ",
    "inline ",
    "interface ",
    "internal ",
    "object ",
    "open ",
    "private ",
    "public ",
    "sealed ",
    "suspend ",
    "typealias ",
    "val ",
    "var ",
];

pub fn parse(text: &str) -> Tree<'_> {
    let mut source = rewrites::rewritten(text);
    let tree = GRAMMAR.parse(text, &source);
    if !tree
        .problem
        .as_ref()
        .is_some_and(|problem| problem.starts_with("syntax"))
    {
        return tree;
    }
    let mended_line = half_typed::mend(text, &mut source);
    let mut mended = CUTTING_GRAMMAR.parse(text, &source);
    // Mending goes by indentation, which may mislead it.
    if count_functions(&mended) + 1 < count_functions(&tree) {
        return tree;
    }
    // The grammar often puts an error at the start of the class that it ruins.
    mended.problem = mended_line
        .map(|line| format!("syntax error at line {line}"))
        .or(tree.problem);
    mended
}

pub fn statements(text: &str) -> Statements {
    Statements::of(&parse(text), crate::statements::role)
}

fn count_functions(tree: &Tree) -> usize {
    let nodes = tree.root().descendants();
    nodes.filter(|node| node.is("function_declaration")).count()
}

/// Fills all but the line breaks with spaces.
fn blank(bytes: &mut [u8]) {
    for byte in bytes.iter_mut().filter(|byte| **byte != b'\n') {
        *byte = b' ';
    }
}
