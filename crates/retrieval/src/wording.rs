//! Compares the wording of a passage with that of a task: phrases, names written as code, and whole lines.

use rustc_hash::FxHashSet;
use sliver_model::{pattern, words};

/// A shorter line is the same in two texts by chance.
const SHORTEST_QUOTE: usize = 20;

/// The starts of two words in a row. Comparing starts does most of what stemming would, in far less time.
type Phrase = [[u8; 4]; 2];

/// What a task's text offers to be found.
pub struct Wanted<'t> {
    phrases: FxHashSet<Phrase>,
    code_names: FxHashSet<&'t str>,
    lines: FxHashSet<&'t str>,
}

/// What one passage has of that, and its make-up.
#[derive(Default)]
pub struct Wording<'t> {
    pub phrases: FxHashSet<Phrase>,
    /// Only those outside comments.
    pub code_names: FxHashSet<&'t str>,
    pub quoted_lines: FxHashSet<&'t str>,
    pub words: usize,
    pub code_lines: usize,
    pub branches: usize,
}

impl<'t> Wanted<'t> {
    /// `plain` is `text` without its boilerplate.
    pub fn new(text: &'t str, plain: &'t str) -> Self {
        let as_code = pattern!(r"[.`][0-9A-Za-z_]+|[0-9A-Za-z_]+[(`=]").find_iter(plain);
        Self {
            phrases: phrases(plain).collect(),
            code_names: as_code
                .flat_map(|found| words::identifiers(found.as_str()))
                .collect(),
            lines: text
                .lines()
                .map(|line| line.trim().trim_start_matches(['+', '-', '>']).trim())
                .filter(|line| line.len() >= SHORTEST_QUOTE)
                .collect(),
        }
    }

    pub fn compare(&self, passage: &str) -> Wording<'t> {
        let mut found = Wording::default();
        for phrase in phrases(passage) {
            found.words += 1;
            found.phrases.extend(self.phrases.get(&phrase));
        }
        found.quoted_lines.extend(
            passage
                .lines()
                .filter_map(|line| self.lines.get(line.trim())),
        );
        for line in code_lines(passage) {
            found.code_lines += 1;
            for name in words::identifiers(line) {
                found.code_names.extend(self.code_names.get(name));
                found.branches += usize::from(matches!(
                    name,
                    "if" | "elif" | "for" | "while" | "except" | "catch" | "case"
                ));
            }
        }
        found
    }
}

fn phrases(text: &str) -> impl Iterator<Item = Phrase> {
    let starts = words::each_part(text)
        .filter(|word| word.len() > 1)
        .map(|word| {
            std::array::from_fn(|at| word.as_bytes().get(at).map_or(0, u8::to_ascii_lowercase))
        });
    let is_telling = |start: &[u8; 4]| !matches!(start, b"self" | b"this" | b"the\0");
    starts
        .filter(is_telling)
        .scan([0; 4], |previous, start| {
            Some([std::mem::replace(previous, start), start])
        })
        .skip(1)
}

/// The lines that are not blank, a comment or a docstring, by their look. An error only shifts a rank a little.
fn code_lines(passage: &str) -> impl Iterator<Item = &str> {
    let mut in_docstring = false;
    passage.lines().map(str::trim).filter(move |line| {
        let quotes = line.matches(r#"""""#).count();
        let is_docstring = in_docstring || quotes > 0;
        in_docstring ^= quotes % 2 == 1;
        !is_docstring
            && !line.is_empty()
            && !line.starts_with(['#', '*'])
            && !line.starts_with("//")
            && !line.starts_with("/*")
    })
}

#[test]
fn finds_phrases_names_and_lines_but_no_code_in_comments() {
    let task = "Retry limits are ignored by `send` and `close`:\n> for attempt in range(3): send()";
    let passage = "def run(self):\n  \"\"\"\n  Calls close if it can.\n  \"\"\"\n  # if so\n  \
                   for attempt in range(3): send()\n  return self.retryLimit";
    let found = Wanted::new(task, task).compare(passage);
    assert!(found.phrases.contains(&[*b"retr", *b"limi"]));
    assert_eq!(found.code_names, FxHashSet::from_iter(["send", "range"]));
    assert_eq!(
        found.quoted_lines,
        FxHashSet::from_iter(["for attempt in range(3): send()"])
    );
    assert_eq!((found.code_lines, found.branches), (3, 1));
}
