//! Finds the bracket or the quote that a piece of code leaves open.

#[derive(Clone, Copy, PartialEq)]
enum Opened {
    /// With the byte that closes it.
    Bracket(u8),
    Text,
    RawText,
}

struct Opening {
    what: Opened,
    at: usize,
    /// That of its line.
    indent: usize,
}

/// Where the first opening is that turns out not to be closed. A surplus bracket ends the search.
pub fn unclosed(code: &[u8]) -> Option<usize> {
    let mut open: Vec<Opening> = Vec::new();
    let mut line_start = 0;
    let mut indent = indent_of(code);
    let mut at = 0;
    while at < code.len() {
        let rest = &code[at..];
        let innermost = open.last();
        let mut opened = None;
        let mut length = 1;
        match (innermost.map(|it| it.what), rest) {
            (Some(Opened::Text), [b'\n', ..]) => return innermost.map(|it| it.at),
            (_, [b'\n', next @ ..]) => {
                line_start = at + 1;
                indent = indent_of(next);
            }
            (Some(Opened::Text), [b'\\', ..]) => length = 2,
            (Some(Opened::Text), [b'"', ..]) => {
                open.pop();
            }
            (Some(Opened::RawText), [b'"', b'"', b'"', ..]) => {
                length = rest.iter().take_while(|&&byte| byte == b'"').count();
                open.pop();
            }
            (Some(Opened::Text | Opened::RawText), [b'$', b'{', ..]) => {
                opened = Some(Opened::Bracket(b'}'));
                length = 2;
            }
            (Some(Opened::Text | Opened::RawText), _) => {}
            (_, [b'/', b'/', ..]) => length = distance_to(rest, b"\n"),
            (_, [b'/', b'*', ..]) => length = distance_to(rest, b"*/") + 2,
            (_, [b'"', b'"', b'"', ..]) => {
                opened = Some(Opened::RawText);
                length = 3;
            }
            (_, [b'"', ..]) => opened = Some(Opened::Text),
            (_, [b'\'', b'\\', _, b'\'', ..]) => length = 4,
            (_, [b'\'', _, b'\'', ..]) => length = 3,
            (_, [b'`', name @ ..]) => length = distance_to(name, b"`") + 2,
            (_, [b'(', ..]) => opened = Some(Opened::Bracket(b')')),
            (_, [b'[', ..]) => opened = Some(Opened::Bracket(b']')),
            (_, [b'{', ..]) => opened = Some(Opened::Bracket(b'}')),
            (_, [closer @ (b')' | b']' | b'}'), ..]) => {
                let opening = open.pop()?;
                // A brace that starts a line further left belongs to an outer block.
                let is_outer = *closer == b'}'
                    && at == line_start + indent
                    && indent < opening.indent
                    && !open.is_empty();
                if is_outer || opening.what != Opened::Bracket(*closer) {
                    return Some(opening.at);
                }
            }
            _ => {}
        }
        if let Some(what) = opened {
            open.push(Opening { what, at, indent });
        }
        at += length;
    }
    open.last().map(|opening| opening.at)
}

pub fn indent_of(line: &[u8]) -> usize {
    line.iter()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count()
}

fn distance_to(code: &[u8], mark: &[u8]) -> usize {
    let mut windows = code.windows(mark.len());
    windows
        .position(|window| window == mark)
        .unwrap_or(code.len())
}

#[test]
fn brackets_in_strings_and_comments_do_not_count() {
    assert_eq!(unclosed(b"f(\"(${g(')')}\") // (\n/* { */ `(`"), None);
    assert_eq!(unclosed(b"{\n  f(1,\n}"), Some(5));
    assert_eq!(unclosed(b"f(\"a)\ng()"), Some(2));
}
