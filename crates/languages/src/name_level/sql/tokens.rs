//! Splits SQL of any dialect into words, strings and marks.

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Word,
    /// A name in quotes, backticks or brackets, which is never a keyword.
    Quoted,
    String,
    /// `$$` or `$tag$`. What stands between two of them is read as code.
    Dollar,
    /// What ends a batch: `GO` or `/` on a line of its own, or MySQL's chosen delimiter.
    Separator,
    Mark,
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub sort: Sort,
    /// Without the quotes of a name.
    pub text: &'t str,
    pub start: usize,
    pub end: usize,
    pub line: u32,
    /// Whether it stands in the first column.
    pub opens_line: bool,
}

impl Token<'_> {
    /// Whether it is this keyword or mark, in any letter case.
    pub fn is(&self, text: &str) -> bool {
        matches!(self.sort, Sort::Word | Sort::Mark) && self.text.eq_ignore_ascii_case(text)
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub fn is_name(&self) -> bool {
        matches!(self.sort, Sort::Word | Sort::Quoted) && !self.text.is_empty()
    }
}

/// Comments, numbers and the rows of a `COPY` are left out.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut scanner = Scanner {
        text,
        at: 0,
        line: 1,
        delimiter: None,
        dollar: None,
        // Only MySQL escapes with a backslash, and only MySQL quotes names with backticks.
        has_escapes: text.contains('`'),
        tokens: Vec::new(),
    };
    while scanner.at < text.len() {
        scanner.step();
    }
    scanner.tokens
}

struct Scanner<'t> {
    text: &'t str,
    at: usize,
    line: u32,
    delimiter: Option<&'t str>,
    /// Where the open dollar quote is closed. No string or comment inside it runs past that.
    dollar: Option<usize>,
    has_escapes: bool,
    tokens: Vec<Token<'t>>,
}

impl<'t> Scanner<'t> {
    fn step(&mut self) {
        let limit = self.dollar.filter(|&end| end > self.at);
        let rest = &self.text[self.at..limit.unwrap_or(self.text.len())];
        if self.opens_line() && self.whole_line(rest) {
            return;
        }
        let first = rest.chars().next().unwrap_or_default();
        match first {
            _ if let Some(mark) = self.delimiter.filter(|mark| rest.starts_with(mark)) => {
                self.push(Sort::Separator, mark.len());
            }
            '-' if rest.starts_with("--") => self.skip(length_through(rest, 0, "\n")),
            '#' if rest.starts_with("# ") => self.skip(length_through(rest, 0, "\n")),
            // MySQL runs what stands in `/*!50001 … */`, and its dumps put views there.
            '/' if rest.starts_with("/*!") => self.skip(3),
            '*' if rest.starts_with("*/") => self.skip(2),
            '/' if rest.starts_with("/*") => self.skip(length_through(rest, 2, "*/")),
            '\'' => self.push(Sort::String, self.string_length(rest)),
            '"' | '`' => self.quoted(rest, first),
            '[' if !self.follows_value() => self.quoted(rest, ']'),
            '$' => self.dollar_quote(rest),
            _ if first.is_ascii_digit() => self.skip(word_length(rest)),
            _ if first.is_alphabetic() || first == '_' => self.push(Sort::Word, name_length(rest)),
            _ if first.is_whitespace() => self.skip(first.len_utf8()),
            _ => self.push(Sort::Mark, first.len_utf8()),
        }
    }

    /// Takes a line that is meant for the client and not for the server. Says whether it was one.
    fn whole_line(&mut self, rest: &'t str) -> bool {
        let line = rest.split('\n').next().unwrap_or(rest);
        let mut words = line.split_whitespace();
        match (words.next(), words.next()) {
            (Some(word), None) if word == "/" || word.eq_ignore_ascii_case("go") => {
                self.push(Sort::Separator, line.len());
            }
            (Some(word), Some(mark))
                if word.eq_ignore_ascii_case("delimiter")
                    && words.next().is_none()
                    && !mark.starts_with(char::is_alphabetic) =>
            {
                self.delimiter = if mark == ";" { None } else { Some(mark) };
                self.push(Sort::Separator, line.len());
            }
            (Some("COPY"), _) if line.ends_with("FROM stdin;") => {
                self.skip(length_through(rest, 0, "\n\\."));
            }
            _ => return false,
        }
        true
    }

    fn string_length(&self, rest: &str) -> usize {
        let has_escapes = self.has_escapes || self.text[..self.at].ends_with(['E', 'e']);
        let mut bytes = rest.bytes().enumerate().skip(1);
        while let Some((at, byte)) = bytes.next() {
            if byte == b'\'' {
                return at + 1;
            }
            if byte == b'\\' && has_escapes {
                bytes.next();
            }
        }
        rest.len()
    }

    /// A quote that its line does not close is only a mark.
    fn quoted(&mut self, rest: &'t str, closer: char) {
        let inside = &rest[1..];
        match inside.find([closer, '\n', '[']) {
            Some(length) if inside[length..].starts_with(closer) => {
                self.push(Sort::Quoted, length + 2);
                if let Some(token) = self.tokens.last_mut() {
                    token.text = &inside[..length];
                }
            }
            _ => self.push(Sort::Mark, 1),
        }
    }

    fn dollar_quote(&mut self, rest: &str) {
        let length = 1 + word_length(&rest[1..]);
        if !rest[length..].starts_with('$') {
            return self.skip(length);
        }
        let quote = &rest[..=length];
        match self.dollar {
            // A quote inside another holds text, which is often built into a statement.
            Some(end) if end > self.at => {
                return self.push(Sort::String, length_through(rest, quote.len(), quote));
            }
            Some(_) => self.dollar = None,
            None => {
                let inside = &rest[quote.len()..];
                self.dollar =
                    Some(self.at + quote.len() + inside.find(quote).unwrap_or(inside.len()));
            }
        }
        self.push(Sort::Dollar, quote.len());
    }

    /// Whether a bracket here is a subscript, and quotes no name.
    fn follows_value(&self) -> bool {
        self.text[..self.at].ends_with(|c: char| c.is_alphanumeric() || ")]".contains(c))
    }

    fn opens_line(&self) -> bool {
        self.at == 0 || self.text.as_bytes()[self.at - 1] == b'\n'
    }

    fn push(&mut self, sort: Sort, length: usize) {
        let end = self.at + length;
        self.tokens.push(Token {
            sort,
            text: &self.text[self.at..end],
            start: self.at,
            end,
            line: self.line,
            opens_line: self.opens_line(),
        });
        self.skip(length);
    }

    fn skip(&mut self, length: usize) {
        let skipped = &self.text[self.at..self.at + length];
        self.line += skipped.matches('\n').count() as u32;
        self.at += length;
    }
}

/// A `$` between two words is part of a name, as in `x$locks`.
fn name_length(text: &str) -> usize {
    let mut length = word_length(text);
    while let Some(rest) = text[length..].strip_prefix('$')
        && rest.starts_with(char::is_alphabetic)
    {
        length += 1 + word_length(rest);
    }
    length
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_')
        .unwrap_or(text.len())
}

/// The length of `text` up to the end of the first `closer` after `from`, or all of it.
fn length_through(text: &str, from: usize, closer: &str) -> usize {
    text[from..]
        .find(closer)
        .map_or(text.len(), |at| from + at + closer.len())
}
