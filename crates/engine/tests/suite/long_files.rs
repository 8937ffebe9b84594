//! A long file is parsed in pieces, and reads as it would in one.

use crate::support::Repo;

const FUNCTIONS: usize = 120;
/// The lines of each function, with the comment above it.
const LINES: usize = 13;

/// About 40 KB of functions, each of which calls the one before.
fn chain() -> String {
    let mut text = String::new();
    for number in 1..=FUNCTIONS {
        text += &format!("# Step {number}.\ndef step{number}():\n");
        text += &"    total = 1000 + 2000 + 3000\n".repeat(LINES - 3);
        text += &format!("    step{}()\n", number - 1);
    }
    text
}

/// The symbols as `name first-last comment`, the number of edges, and the file's problem.
fn indexed(text: &str) -> (Vec<String>, usize, Option<Box<str>>) {
    let repo = Repo::of(&[("long.py", text)]);
    let store = repo.store();
    let file = store.catalog().by_path("long.py").unwrap();
    let mut symbols = Vec::new();
    for symbol in store.symbols_in(file.id).unwrap() {
        let (name, lines, comment) = (symbol.name, symbol.lines, symbol.comment_line);
        symbols.push(format!("{name} {lines} {comment}"));
    }
    let edges = store.edges_in(file.id).unwrap();
    (symbols, edges.len(), file.problem.clone())
}

#[test]
fn every_definition_keeps_its_lines_its_comment_and_its_calls() {
    let expected = (1..=FUNCTIONS).map(|number| {
        let comment = (number - 1) * LINES + 1;
        format!("step{number} {}-{} {comment}", comment + 1, number * LINES)
    });
    assert_eq!(indexed(&chain()), (expected.collect(), FUNCTIONS - 1, None));
}

#[test]
fn definitions_inside_a_long_string_are_none() {
    let quoted = chain().replace("step", "quoted");
    let text = format!("{}TEXT = '''\n{quoted}'''\ndef last(): ...\n", chain());
    let (symbols, _, problem) = indexed(&text);
    assert_eq!((symbols.len(), problem), (FUNCTIONS + 2, None));
}

#[test]
fn an_error_in_a_later_piece_is_named_by_its_line_in_the_file() {
    let (symbols, _, problem) = indexed(&chain().replace("    step99()", "    step99() ) +"));
    let line = 100 * LINES;
    assert_eq!(problem, Some(format!("syntax error at line {line}").into()));
    assert_eq!(symbols.len(), FUNCTIONS);
}
