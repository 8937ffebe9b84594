//! Patterns that lines are matched against, with ripgrep's syntax and smart case.

use grep_matcher::Matcher;
use grep_regex::{ErrorKind, RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{SearcherBuilder, sinks};
use sliver_model::{Error, Result};

/// Ripgrep allows ten times as much, but a server should not spend seconds on compiling one call.
const MAX_COMPILED_BYTES: usize = 10 << 20;

/// One pattern or several. A line matches if any of them matches it.
#[derive(Clone)]
pub struct Pattern {
    matcher: RegexMatcher,
    taken_literally: Vec<String>,
}

/// Where a match may begin and end.
#[derive(Clone, Copy, PartialEq)]
pub enum Boundary {
    Anywhere,
    Word,
}

/// A line that a pattern matches.
pub struct MatchedLine {
    /// Counted from 1.
    pub number: u32,
    /// Without its line end.
    pub text: String,
    /// The bytes of `text` at which the first match starts and ends.
    pub match_start: usize,
    pub match_end: usize,
}

impl Pattern {
    /// Case is ignored unless there is a capital letter. A pattern that is no regular expression
    /// is taken literally, and one that is too large to compile is an error.
    pub fn new(patterns: &[impl AsRef<str>], boundary: Boundary) -> Result<Self> {
        let mut expressions = Vec::new();
        let mut taken_literally = Vec::new();
        for pattern in patterns {
            let pattern = pattern.as_ref();
            if is_expression(pattern) {
                expressions.push(pattern.to_owned());
            } else {
                expressions.push(regex::escape(pattern));
                taken_literally.push(pattern.to_owned());
            }
        }
        let matcher = builder()
            .case_smart(true)
            .word(boundary == Boundary::Word)
            .build_many(&expressions)
            .map_err(usage_error)?;
        Ok(Self {
            matcher,
            taken_literally,
        })
    }

    /// Like [`Self::new`], but no character has a special meaning.
    pub fn literal(texts: &[impl AsRef<str>], boundary: Boundary) -> Result<Self> {
        let escaped: Vec<_> = texts
            .iter()
            .map(|text| regex::escape(text.as_ref()))
            .collect();
        Self::new(&escaped, boundary)
    }

    /// The patterns that are no regular expressions. A reply should say so.
    pub fn taken_literally(&self) -> &[String] {
        &self.taken_literally
    }

    /// Whether any line of these bytes may match. It is far quicker than finding the lines.
    pub fn may_match(&self, bytes: &[u8]) -> bool {
        !matches!(self.matcher.find_candidate_line(bytes), Ok(None))
    }

    /// The lines of `text` that match, in order.
    pub fn matching_lines(&self, text: &str) -> Result<Vec<MatchedLine>> {
        let mut lines = Vec::new();
        let sink = sinks::UTF8(|number, line| {
            let line = line.trim_end_matches('\n');
            let found = self.matcher.find(line.as_bytes())?;
            lines.push(MatchedLine {
                number: number as u32,
                text: line.to_owned(),
                match_start: found.map_or(0, |found| found.start()),
                match_end: found.map_or(0, |found| found.end()),
            });
            Ok(true)
        });
        // The text is decoded already.
        let mut searcher = SearcherBuilder::new().bom_sniffing(false).build();
        searcher
            .search_slice(&self.matcher, text.as_bytes(), sink)
            .map_err(|error| Error::Unexpected(format!("a search failed: {error}")))?;
        Ok(lines)
    }
}

fn builder() -> RegexMatcherBuilder {
    let mut builder = RegexMatcherBuilder::new();
    builder
        .multi_line(true)
        .line_terminator(Some(b'\n'))
        .size_limit(MAX_COMPILED_BYTES);
    builder
}

/// The matcher's own errors do not tell bad syntax from excessive size, so this parses by itself.
fn is_expression(pattern: &str) -> bool {
    let mut parser = regex_syntax::ParserBuilder::new().utf8(false).build();
    parser.parse(pattern).is_ok()
}

fn usage_error(error: grep_regex::Error) -> Error {
    Error::Usage(match error.kind() {
        ErrorKind::NotAllowed(_) => {
            r"a pattern matches within one line, so it cannot hold a line break or \n".to_owned()
        }
        _ => format!("the pattern is too large or too complex to compile: {error}"),
    })
}
