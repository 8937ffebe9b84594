//! Compares the wording of a passage with that of a task: phrases, names written as code, and
//! whole lines.

use rustc_hash::FxHashSet;
use sliver_model::{pattern, words};

/// A shorter line is the same in two texts by chance.
const SHORTEST_QUOTE: usize = 20;
const BRANCH_KEYWORDS: [&str; 7] = ["if", "elif", "for", "while", "except", "catch", "case"];
/// These stand between the words of a phrase in code or in prose, but seldom in both.
const FILLERS: [WordStart; 3] = [*b"self", *b"this", *b"the\0"];

/// The first letters of a word, in lower case and padded with zeros. Comparing these does most of
/// what stemming would, in far less time.
pub type WordStart = [u8; 4];
/// Two words in a row.
type Phrase = [WordStart; 2];

/// What a task's text offers to be found.
pub struct Wording<'t> {
    phrases: FxHashSet<Phrase>,
    code_names: FxHashSet<&'t str>,
    lines: FxHashSet<&'t str>,
}

/// What one passage has of that, and what it is made of.
#[derive(Default)]
pub struct Overlap<'t> {
    pub phrases: FxHashSet<Phrase>,
    /// Only those outside comments.
    pub code_names: FxHashSet<&'t str>,
    pub quoted_lines: FxHashSet<&'t str>,
    pub words: usize,
    pub code_lines: usize,
    pub branches: usize,
}

impl<'t> Wording<'t> {
    /// `plain` is `text` without its boilerplate.
    pub fn new(text: &'t str, plain: &'t str) -> Self {
        let as_code = pattern!(r"[.`][0-9A-Za-z_]+|[0-9A-Za-z_]+[(`=]").find_iter(plain);
        let code_names = as_code.flat_map(|found| words::identifiers(found.as_str()));
        let lines = text.lines().map(without_quote_marks);
        Self {
            phrases: phrases(plain).into_iter().collect(),
            code_names: code_names.collect(),
            lines: lines.filter(|line| line.len() >= SHORTEST_QUOTE).collect(),
        }
    }

    pub fn compare(&self, passage: &str) -> Overlap<'t> {
        let mut overlap = Overlap::default();
        for phrase in phrases(passage) {
            overlap.words += 1;
            if self.phrases.contains(&phrase) {
                overlap.phrases.insert(phrase);
            }
        }
        for line in passage.lines() {
            if let Some(quoted) = self.lines.get(line.trim()) {
                overlap.quoted_lines.insert(quoted);
            }
        }
        for line in code_lines(passage) {
            overlap.code_lines += 1;
            for word in words::identifiers(line) {
                if let Some(name) = self.code_names.get(word) {
                    overlap.code_names.insert(name);
                }
                if BRANCH_KEYWORDS.contains(&word) {
                    overlap.branches += 1;
                }
            }
        }
        overlap
    }
}

/// Takes off the marks of a diff or a quotation.
fn without_quote_marks(line: &str) -> &str {
    line.trim().trim_start_matches(['+', '-', '>']).trim()
}

fn phrases(text: &str) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    let mut previous = None;
    for word in words::each_part(text) {
        let start = word_start(word);
        if word.len() == 1 || FILLERS.contains(&start) {
            continue;
        }
        if let Some(previous) = previous {
            phrases.push([previous, start]);
        }
        previous = Some(start);
    }
    phrases
}

pub fn word_start(word: &str) -> WordStart {
    let mut start = WordStart::default();
    for (slot, byte) in start.iter_mut().zip(word.bytes()) {
        *slot = byte.to_ascii_lowercase();
    }
    start
}

/// The lines that are not blank, a comment or a docstring, by their look. An error only shifts a
/// rank a little.
fn code_lines(passage: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut is_in_docstring = false;
    for line in passage.lines().map(str::trim) {
        let triple_quotes = line.matches(r#"""""#).count();
        if triple_quotes % 2 == 1 {
            is_in_docstring = !is_in_docstring;
        }
        if !is_in_docstring && triple_quotes == 0 && !is_comment(line) && !line.is_empty() {
            lines.push(line);
        }
    }
    lines
}

/// Whether a line without its indentation looks like a comment.
pub fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '*']) || line.starts_with("//") || line.starts_with("/*")
}

#[test]
fn finds_phrases_names_and_lines_but_no_code_in_comments() {
    let task = "Retry limits are ignored by `send` and `close`:\n> for attempt in range(3): send()";
    let passage = "def run(self):\n  \"\"\"\n  Calls close if it can.\n  \"\"\"\n  # if so\n  \
                   for attempt in range(3): send()\n  return self.retryLimit";
    let overlap = Wording::new(task, task).compare(passage);
    assert!(overlap.phrases.contains(&[*b"retr", *b"limi"]));
    assert_eq!(overlap.code_names, FxHashSet::from_iter(["send", "range"]));
    assert_eq!(
        overlap.quoted_lines,
        FxHashSet::from_iter(["for attempt in range(3): send()"])
    );
    assert_eq!((overlap.code_lines, overlap.branches), (3, 1));
}
