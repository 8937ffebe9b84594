//! Gives docs and signatures as people read them: on one line, without comment marks.

use sliver_model::shorten;

use crate::Node;

const MAX_DOC_CHARS: usize = 300;
const MAX_SIGNATURE_CHARS: usize = 240;
/// No character is longer than four bytes, so nothing past this can be shown.
const MAX_SIGNATURE_BYTES: usize = 4 * MAX_SIGNATURE_CHARS;
/// How the lines of a comment start that are meant for a tool.
const TOOL_MARKS: &[&str] = &[
    "@",
    "eslint-",
    "prettier-",
    "ts-",
    ":param",
    "```",
    "<inheritdoc",
    "<param",
    "go:",
    "shellcheck ",
];
const COMMENT_MARKS: &[&str] = &["//", "/*", "* ", "*/", "# "];

/// The comments that stand directly above `node`: their first line, and their text.
pub fn leading<'t>(node: Node<'t>) -> Option<(u32, &'t str)> {
    let last = comment_above(node)?;
    let mut first = last;
    // A block comment is whole in itself, while line comments run on.
    while !first.text().starts_with("/*")
        && let Some(above) = comment_above(first)
    {
        first = above;
    }
    Some((first.line(), node.text_between(first.start(), last.end())))
}

fn comment_above(node: Node) -> Option<Node> {
    let comment = node.previous()?;
    if !comment.is_comment() || !reaches(comment, node) {
        return None;
    }
    match comment.previous() {
        // It ends a line of code, and is about that.
        Some(code) if code.lines().last == comment.line() => None,
        _ => Some(comment),
    }
}

/// Whether nothing but more of its kind stands between a comment and a node. The tree lacks the
/// lines of a run that were hidden from the grammar.
fn reaches(comment: Node, node: Node) -> bool {
    if comment.lines().last + 1 >= node.line() {
        return true;
    }
    let Some(mark) = comment.text().chars().next() else {
        return false;
    };
    let gap = node
        .text_between(comment.end(), node.start())
        .trim_end_matches([' ', '\t']);
    node.is_comment()
        && gap
            .lines()
            .skip(1)
            .all(|line| line.trim_start().starts_with(mark))
        && gap.contains(mark)
}

/// The lines of a comment without their marks.
pub fn unmarked(comment: &str) -> impl Iterator<Item = &str> {
    let marks: &[char] = if comment.starts_with("--") {
        &['-', '[']
    } else {
        &['/', '*', '#', '!']
    };
    comment.lines().map(move |line| {
        let line = line.trim().trim_end_matches("*/");
        line.trim_start_matches(marks).trim()
    })
}

/// The first paragraph of prose, leaving out tags and notes to tools.
pub fn first_paragraph<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut paragraph = Vec::new();
    let mut is_in_admonition = false;
    for line in lines {
        let line = line.trim().trim_start_matches("<summary>");
        let line = line.trim_end_matches("</summary>");
        // MkDocs' boxed remarks, which may stand before the summary.
        is_in_admonition = line.starts_with("!!! ") || is_in_admonition && !line.is_empty();
        if is_prose(line) && !is_in_admonition {
            paragraph.push(line);
            continue;
        }
        // A tag with words after it may run on over the next lines. One that stands alone may
        // come before the prose.
        let is_tag_with_words = line.starts_with('@') && line.contains(' ');
        if is_tag_with_words || !paragraph.is_empty() {
            break;
        }
    }
    shorten(&paragraph.join(" "), MAX_DOC_CHARS)
}

fn is_prose(line: &str) -> bool {
    line.chars().any(char::is_alphanumeric) && !TOOL_MARKS.iter().any(|mark| line.starts_with(mark))
}

/// A declaration's head on one line of a limited length.
pub fn signature(head: &str) -> String {
    shorten(
        &head_on_one_line(head, MAX_SIGNATURE_BYTES),
        MAX_SIGNATURE_CHARS,
    )
}

pub fn uncut_signature(head: &str) -> String {
    head_on_one_line(head, usize::MAX)
}

fn head_on_one_line(head: &str, max_bytes: usize) -> String {
    let joined = join_lines(head, max_bytes);
    let line = joined.strip_prefix("export ").unwrap_or(&joined);
    let line = line.trim_end_matches("=>");
    let line = line.trim_end_matches([' ', '{', ':', ';', '=', ',']);
    line.to_owned()
}

/// Joins lines of code as a formatter would have written them on one.
fn join_lines(code: &str, max_bytes: usize) -> String {
    let mut joined = String::new();
    for line in code.lines().map(str::trim) {
        if line == "*" || COMMENT_MARKS.iter().any(|mark| line.starts_with(mark)) {
            continue;
        }
        for (position, word) in line.split_whitespace().enumerate() {
            let closes_list = position == 0 && word.starts_with([')', ']', '>']);
            if closes_list {
                if joined.ends_with(',') {
                    joined.pop();
                }
            } else if !joined.is_empty() && !joined.ends_with(['(', '[', '<']) {
                joined.push(' ');
            }
            joined.push_str(word);
            if joined.len() > max_bytes {
                return joined;
            }
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    fn doc(comment: &str) -> String {
        first_paragraph(unmarked(comment))
    }

    #[test]
    fn a_doc_is_the_first_paragraph() {
        assert_eq!(doc("/**\n * Opens\n * it.\n *\n * More.\n */"), "Opens it.");
    }

    #[test]
    fn only_a_tag_that_stands_alone_may_come_before_the_prose() {
        assert_eq!(doc("// @internal\n// Opens it."), "Opens it.");
        assert_eq!(doc("// @param path where\n// it lies"), "");
    }

    #[test]
    fn a_signature_loses_its_line_breaks_and_comments() {
        let head = "export function open(\n  // Where.\n  path: string,\n): File {";
        assert_eq!(signature(head), "function open(path: string): File");
    }
}
