//! Docs and signatures as people read them: one line, without comment marks.

use sliver_model::shorten;

use crate::tree::Node;

const MAX_DOC_CHARS: usize = 300;
const MAX_SIGNATURE_CHARS: usize = 240;

/// The comments that stand directly above `node`: their first line, and their text.
pub fn leading<'t>(node: Node<'t>) -> Option<(u32, &'t str)> {
    let adjoins = |comment: Node, below: Node| {
        let ends_a_line_of_code = comment
            .previous()
            .is_some_and(|code| code.lines().last == comment.line());
        comment.is_comment() && comment.lines().last + 1 >= below.line() && !ends_a_line_of_code
    };
    let last = node.previous().filter(|&comment| adjoins(comment, node))?;
    let mut first = last;
    while !first.text().starts_with("/*")
        && let Some(above) = first.previous().filter(|&above| adjoins(above, first))
    {
        first = above;
    }
    Some((first.line(), node.text_between(first.start(), last.end())))
}

/// The lines of a comment without their marks.
pub fn unmarked(comment: &str) -> impl Iterator<Item = &str> {
    comment.lines().map(|line| {
        line.trim()
            .trim_end_matches("*/")
            .trim_start_matches(['/', '*', '#', '!'])
            .trim()
    })
}

/// The first paragraph of prose, leaving out tags and notes to tools.
pub fn first_paragraph<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let is_prose = |line: &&str| {
        let for_tools = [
            "@",
            "eslint-",
            "prettier-",
            "ts-",
            ":param",
            "```",
            "<param",
            "go:",
            "shellcheck ",
        ];
        line.chars().any(char::is_alphanumeric)
            && !for_tools.iter().any(|mark| line.starts_with(mark))
    };
    let lines = lines.map(|line| {
        line.trim()
            .trim_start_matches("<summary>")
            .trim_end_matches("</summary>")
    });
    // A tag with words after it may run on over the next lines; one that stands alone may come before the prose.
    let before_prose =
        |line: &&str| !(is_prose(line) || line.starts_with('@') && line.contains(' '));
    shorten(
        &lines
            .skip_while(before_prose)
            .take_while(is_prose)
            .collect::<Vec<_>>()
            .join(" "),
        MAX_DOC_CHARS,
    )
}

/// A declaration's head on one line.
pub fn signature(head: &str) -> String {
    let mut line = String::new();
    let is_comment = |row: &&str| {
        ["//", "/*", "* ", "*/", "# "]
            .iter()
            .any(|mark| row.starts_with(mark))
            || *row == "*"
    };
    let rows = head.lines().map(str::trim).filter(|row| !is_comment(row));
    for (position, word) in rows.flat_map(|row| row.split_whitespace().enumerate()) {
        let closes = position == 0 && word.starts_with([')', ']', '>']);
        if closes && line.ends_with(',') {
            line.pop();
        } else if !line.is_empty() && !line.ends_with(['(', '[', '<']) && !closes {
            line.push(' ');
        }
        line.push_str(word);
        if line.len() > 4 * MAX_SIGNATURE_CHARS {
            break;
        }
    }
    let line = line.strip_prefix("export ").unwrap_or(&line);
    shorten(
        line.trim_end_matches("=>")
            .trim_end_matches([' ', '{', ':', ';', '=', ',']),
        MAX_SIGNATURE_CHARS,
    )
}
