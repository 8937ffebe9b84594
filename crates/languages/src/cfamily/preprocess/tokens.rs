//! Splits the text into the tokens of code and those of directives.

use sliver_model::Lines;

const LONG_MARKS: [&str; 4] = ["::", "->", "##", "..."];
const RAW_PREFIXES: [&str; 5] = ["R", "LR", "uR", "UR", "u8R"];
/// The standard's limit for the delimiter of a raw string.
const MAX_DELIMITER_BYTES: usize = 16;

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub text: &'t str,
    pub start: usize,
    pub line: u32,
    /// How far it is indented, if it is the first of its line.
    pub indent: Option<usize>,
    /// Whether it is a string that lacks its closing quote, and so runs to the end of its line.
    pub is_unclosed: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_word(&self) -> bool {
        self.text.bytes().next().is_some_and(is_in_word) && !self.is_literal()
    }

    pub fn is_literal(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit()) || self.text.ends_with(['"', '\''])
    }
}

pub struct Directive<'t> {
    /// `define`, `include` and so on.
    pub name: &'t str,
    /// Those after its name.
    pub tokens: Vec<Token<'t>>,
    pub start: usize,
    pub end: usize,
    pub lines: Lines,
    /// The comment directly above it.
    pub comment: Option<Comment>,
    /// Whether it defines a macro only in case that is not defined yet.
    pub is_default: bool,
    /// How many tokens of code come before it.
    pub(super) position: usize,
}

#[derive(Clone, Copy)]
pub struct Comment {
    pub start: usize,
    pub end: usize,
    pub lines: Lines,
}

#[derive(Default)]
pub struct Scanned<'t> {
    pub code: Vec<Token<'t>>,
    pub directives: Vec<Directive<'t>>,
}

pub fn scan(text: &str) -> Scanned<'_> {
    let mut scanner = Scanner {
        text,
        at: 0,
        line: 1,
        line_start: 0,
        starts_line: true,
        comment: None,
    };
    let mut scanned = Scanned::default();
    while scanner.at < text.len() {
        let Some(token) = scanner.next_on_line() else {
            scanner.next_line();
            continue;
        };
        let comment = scanner.comment.take();
        if token.text == "#" && token.indent.is_some() {
            let directive = scanner.directive(token, comment, scanned.code.len());
            scanned.directives.push(directive);
        } else {
            scanned.code.push(token);
        }
    }
    scanned
}

struct Scanner<'t> {
    text: &'t str,
    at: usize,
    line: u32,
    line_start: usize,
    starts_line: bool,
    /// The comment on lines of its own since the last token.
    comment: Option<Comment>,
}

impl<'t> Scanner<'t> {
    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn next_line(&mut self) {
        self.advance(self.rest().len().min(1));
        self.starts_line = true;
    }

    fn advance(&mut self, length: usize) {
        for (offset, &byte) in self.rest()[..length].iter().enumerate() {
            if byte == b'\n' {
                self.line += 1;
                self.line_start = self.at + offset + 1;
            }
        }
        self.at += length;
    }

    fn directive(
        &mut self,
        hash: Token,
        comment: Option<Comment>,
        position: usize,
    ) -> Directive<'t> {
        let name = self.next_on_line().map_or("", |name| name.text);
        let tokens = std::iter::from_fn(|| self.next_on_line()).collect();
        Directive {
            name,
            tokens,
            start: hash.start,
            end: self.at,
            lines: Lines::new(hash.line, self.line),
            comment: comment.filter(|comment| comment.lines.last + 1 == hash.line),
            is_default: false,
            position,
        }
    }

    /// Gives `None` at a line break that no backslash takes back.
    fn next_on_line(&mut self) -> Option<Token<'t>> {
        loop {
            match self.rest() {
                [] | [b'\n', ..] => return None,
                [b'\\', b'\n', ..] => self.advance(2),
                [b'\\', b'\r', b'\n', ..] => self.advance(3),
                [b'/', b'/' | b'*', ..] => self.skip_comment(),
                [byte, ..] if byte.is_ascii_whitespace() => self.at += 1,
                _ => return Some(self.token()),
            }
        }
    }

    fn skip_comment(&mut self) {
        let (start, first_line) = (self.at, self.line);
        let rest = &self.text[start..];
        let is_block = rest.starts_with("/*");
        let length = if is_block {
            rest[2..].find("*/").map_or(rest.len(), |end| end + 4)
        } else {
            rest.find('\n').unwrap_or(rest.len())
        };
        self.advance(length);
        if !self.starts_line {
            return;
        }
        let mut comment = Comment {
            start,
            end: self.at,
            lines: Lines::new(first_line, self.line),
        };
        if let Some(above) = self.comment
            && !is_block
            && above.lines.last + 1 == first_line
        {
            comment.start = above.start;
            comment.lines.first = above.lines.first;
        }
        self.comment = Some(comment);
    }

    fn token(&mut self) -> Token<'t> {
        let rest = &self.text[self.at..];
        let mut is_unclosed = false;
        let length = match self.rest()[0] {
            b'"' | b'\'' => quoted_length(self.rest()).unwrap_or_else(|| {
                is_unclosed = true;
                rest.find('\n').unwrap_or(rest.len())
            }),
            b'0'..=b'9' => number_length(self.rest()),
            byte if is_in_word(byte) => word_length(rest),
            _ => {
                let long = LONG_MARKS.iter().find(|mark| rest.starts_with(**mark));
                long.map_or(1, |mark| mark.len())
            }
        };
        let token = Token {
            text: &rest[..length],
            start: self.at,
            line: self.line,
            indent: self.starts_line.then_some(self.at - self.line_start),
            is_unclosed,
        };
        self.starts_line = false;
        self.advance(length);
        token
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

/// A raw string is one token with its prefix.
fn word_length(text: &str) -> usize {
    let length = text.bytes().take_while(|&byte| is_in_word(byte)).count();
    let (word, rest) = text.split_at(length);
    if !rest.starts_with('"') || !RAW_PREFIXES.contains(&word) {
        return length;
    }
    let mut opening = rest.bytes().take(MAX_DELIMITER_BYTES + 2);
    let Some(bracket) = opening.position(|byte| byte == b'(') else {
        return length;
    };
    let closing = format!("){}\"", &rest[1..bracket]);
    match rest.find(&closing) {
        Some(end) => length + end + closing.len(),
        None => text.len(),
    }
}

fn number_length(bytes: &[u8]) -> usize {
    let mut length = 1;
    loop {
        match bytes[length..] {
            [b'\'', digit, ..] if digit.is_ascii_hexdigit() => length += 2,
            [byte, ..] if is_in_word(byte) || byte == b'.' => length += 1,
            _ => return length,
        }
    }
}

fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let mut length = 1;
    loop {
        match bytes.get(length..)? {
            [] | [b'\n', ..] => return None,
            [b'\\', b'\r', b'\n', ..] => length += 3,
            [b'\\', ..] => length += 2,
            [byte, ..] if *byte == bytes[0] => return Some(length + 1),
            _ => length += 1,
        }
    }
}
