//! Compares the wording of a passage with that of a task: phrases, names written as code, and
//! whole lines.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{Lines, pattern, words};
use sliver_store::terms_of;

use super::{
    query::Query,
    terms::{TermSet, WeightedTerm},
};

/// A shorter line is the same in two texts by chance.
const SHORTEST_QUOTE: usize = 20;
const BRANCH_KEYWORDS: [&str; 11] = [
    "if", "elif", "elsif", "unless", "for", "while", "except", "catch", "case", "when", "match",
];
/// These stand between the words of a phrase in code or in prose, but seldom in both.
const FILLERS: [WordStart; 3] = [*b"self", *b"this", *b"the\0"];
/// A comment repeats the task's words more often than it is at fault.
const COMMENT_FACTOR: f32 = 0.5;
const MAX_BEST_LINES: usize = 12;
/// A line is not among the best if it has less than this share of the first one's weight.
const MIN_SHARE_OF_BEST_LINE: f32 = 0.35;

/// The first letters of a word, in lower case and padded with zeros. Comparing these does most of
/// what stemming would, in far less time.
type WordStart = [u8; 4];
/// Two words in a row.
type Phrase = [WordStart; 2];

/// What a task's text offers to be found.
pub struct Wording<'t> {
    terms: &'t [WeightedTerm],
    /// Each of the task's words, with the heaviest of `terms` that starts so, if any does.
    words: FxHashMap<WordStart, TermSet>,
    title_words: FxHashSet<WordStart>,
    phrases: FxHashSet<Phrase>,
    title_phrases: FxHashSet<Phrase>,
    identifiers: FxHashSet<&'t str>,
    title_identifiers: FxHashSet<&'t str>,
    code_names: FxHashSet<&'t str>,
    lines: FxHashSet<&'t str>,
}

/// What one passage has of that, and what it is made of.
#[derive(Default)]
pub struct Overlap<'t> {
    pub phrases: FxHashSet<Phrase>,
    pub title_phrases: FxHashSet<Phrase>,
    /// Only those outside comments.
    pub code_names: FxHashSet<&'t str>,
    pub quoted_lines: FxHashSet<&'t str>,
    pub terms_in_code: TermSet,
    pub terms_in_conditions: TermSet,
    /// Every identifier outside comments, with repeats.
    pub identifiers: Vec<&'t str>,
    pub words: usize,
    pub code_lines: Vec<&'t str>,
    pub branches: usize,
    /// Best first.
    matched_lines: Vec<MatchedLine>,
}

struct MatchedLine {
    number: u32,
    weight: f32,
}

/// How much of a name the task has, whatever the style: `max-depth` has all of `MaxDepth`.
#[derive(Clone, Copy, Default)]
pub struct NameMatch {
    /// The shares of its words.
    pub in_task: f32,
    pub in_title: f32,
    /// The share of its pairs of neighbouring words.
    pub as_phrase: f32,
    /// Whether it is there letter for letter.
    pub is_spelt: bool,
    pub is_spelt_in_title: bool,
    pub is_spelt_as_code: bool,
}

impl<'t> Wording<'t> {
    /// `terms` are those of `query` that are sought, heaviest first.
    pub fn new(query: &'t Query, terms: &'t [WeightedTerm]) -> Self {
        let plain = query.plain.as_str();
        let as_code = pattern!(r"[.`:#>][0-9A-Za-z_]+|[0-9A-Za-z_]+[(`=]").find_iter(plain);
        let code_names = as_code.flat_map(|found| words::identifiers(found.as_str()));
        let lines = query.text.lines().map(without_quote_marks);
        Self {
            terms,
            words: terms_by_start(plain, terms),
            title_words: word_starts(query.title).collect(),
            phrases: phrases(plain),
            title_phrases: phrases(query.title),
            identifiers: words::identifiers(plain).collect(),
            title_identifiers: words::identifiers(query.title).collect(),
            code_names: code_names.collect(),
            lines: lines.filter(|line| line.len() >= SHORTEST_QUOTE).collect(),
        }
    }

    /// `passage` is the text of `lines`.
    pub fn compare(&self, passage: &'t str, lines: Lines) -> Overlap<'t> {
        let mut overlap = Overlap::default();
        let mut comments = Comments::default();
        let mut previous = None;
        for (number, line) in (lines.first..).zip(passage.lines().map(str::trim)) {
            let terms = self.add_words(line, &mut previous, &mut overlap);
            let mut weight = terms.weight(self.terms);
            if comments.is_code(line) {
                self.add_code(line, terms, &mut overlap);
            } else {
                weight *= COMMENT_FACTOR;
            }
            if let Some(quoted) = self.lines.get(line) {
                overlap.quoted_lines.insert(quoted);
            }
            if weight > 0.0 {
                overlap.matched_lines.push(MatchedLine { number, weight });
            }
        }
        let matched = &mut overlap.matched_lines;
        matched.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        overlap
    }

    pub fn compare_name(&self, name: &str) -> NameMatch {
        let starts: Vec<_> = word_starts(name).collect();
        let pairs = starts.array_windows();
        NameMatch {
            in_task: share(starts.iter().map(|start| self.words.contains_key(start))),
            in_title: share(starts.iter().map(|start| self.title_words.contains(start))),
            as_phrase: share(pairs.map(|pair| self.phrases.contains(pair))),
            is_spelt: self.identifiers.contains(name),
            is_spelt_in_title: self.title_identifiers.contains(name),
            is_spelt_as_code: self.code_names.contains(name),
        }
    }

    /// Gives the terms on `line`. `previous` is the word before it, if the task has that word.
    fn add_words(
        &self,
        line: &str,
        previous: &mut Option<WordStart>,
        overlap: &mut Overlap,
    ) -> TermSet {
        let mut terms = TermSet::default();
        for start in word_starts(line) {
            overlap.words += 1;
            let Some(&term) = self.words.get(&start) else {
                *previous = None;
                continue;
            };
            terms = terms.union(term);
            let Some(before) = previous.replace(start) else {
                continue;
            };
            let phrase = [before, start];
            if self.phrases.contains(&phrase) {
                overlap.phrases.insert(phrase);
                if self.title_phrases.contains(&phrase) {
                    overlap.title_phrases.insert(phrase);
                }
            }
        }
        terms
    }

    fn add_code(&self, line: &'t str, terms: TermSet, overlap: &mut Overlap<'t>) {
        overlap.code_lines.push(line);
        overlap.terms_in_code = overlap.terms_in_code.union(terms);
        for word in words::identifiers(line) {
            overlap.identifiers.push(word);
            if self.code_names.contains(word) {
                overlap.code_names.insert(word);
            }
            if BRANCH_KEYWORDS.contains(&word) {
                overlap.branches += 1;
                overlap.terms_in_conditions = overlap.terms_in_conditions.union(terms);
            }
        }
    }
}

impl Overlap<'_> {
    /// The weight of the task's terms on the line that has most.
    pub fn best_line_weight(&self) -> f32 {
        self.matched_lines.first().map_or(0.0, |best| best.weight)
    }

    /// The numbers of the few lines that have most of the task, best first.
    pub fn best_lines(&self) -> Vec<u32> {
        let floor = self.best_line_weight() * MIN_SHARE_OF_BEST_LINE;
        let leading = self.matched_lines.iter().take(MAX_BEST_LINES);
        let best = leading.filter(|line| line.weight >= floor);
        best.map(|line| line.number).collect()
    }
}

/// Tells code from comments and docstrings by their look. An error only shifts a rank a little.
#[derive(Default)]
struct Comments {
    is_in_docstring: bool,
}

impl Comments {
    /// Takes the next line, without its indentation.
    fn is_code(&mut self, line: &str) -> bool {
        if line.contains('"') {
            let triple_quotes = line.matches(r#"""""#).count();
            self.is_in_docstring ^= triple_quotes % 2 == 1;
            if triple_quotes > 0 {
                return false;
            }
        }
        let is_macro = line.starts_with("#define");
        let is_comment = line.starts_with(['#', '*']) && !is_macro
            || line.starts_with("//")
            || line.starts_with("/*");
        !self.is_in_docstring && !is_comment && !line.is_empty()
    }
}

/// Takes off the marks of a diff or a quotation.
fn without_quote_marks(line: &str) -> &str {
    line.trim().trim_start_matches(['+', '-', '>']).trim()
}

fn terms_by_start(text: &str, terms: &[WeightedTerm]) -> FxHashMap<WordStart, TermSet> {
    let distinct: FxHashSet<_> = words::each_part(text).collect();
    let mut by_start = FxHashMap::<WordStart, TermSet>::default();
    for word in distinct {
        let own = terms_of(word);
        let found = by_start.entry(word_start(word)).or_default();
        let same = TermSet::matching(terms, |term| own.contains(&term.term));
        *found = found.union(same).first_only();
    }
    by_start
}

fn phrases(text: &str) -> FxHashSet<Phrase> {
    let starts: Vec<_> = word_starts(text).collect();
    starts.array_windows().copied().collect()
}

fn word_starts(text: &str) -> impl Iterator<Item = WordStart> {
    let words = words::each_part(text).filter(|word| word.len() > 1);
    words
        .map(word_start)
        .filter(|start| !FILLERS.contains(start))
}

fn word_start(word: &str) -> WordStart {
    let mut start = WordStart::default();
    for (slot, byte) in start.iter_mut().zip(word.bytes()) {
        *slot = byte.to_ascii_lowercase();
    }
    start
}

fn share(answers: impl ExactSizeIterator<Item = bool>) -> f32 {
    let total = answers.len().max(1);
    answers.filter(|&is_yes| is_yes).count() as f32 / total as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_phrases_names_and_lines_but_no_code_in_comments() {
        let query = Query::parse(
            "Retry limits are ignored by `send` and `close`:\n> for attempt in range(3): send()",
        );
        let passage = "def run(self):\n  \"\"\"\n  Calls close if it can.\n  \"\"\"\n  # if so\n  \
                       for attempt in range(3): send()\n  return self.retryLimit";
        let overlap = Wording::new(&query, &query.terms).compare(passage, Lines::new(1, 7));
        assert!(overlap.phrases.contains(&[*b"retr", *b"limi"]));
        assert_eq!(overlap.code_names, FxHashSet::from_iter(["send", "range"]));
        assert_eq!(
            overlap.quoted_lines,
            FxHashSet::from_iter(["for attempt in range(3): send()"])
        );
        assert_eq!((overlap.code_lines.len(), overlap.branches), (3, 1));
    }

    #[test]
    fn puts_a_line_of_code_before_a_comment_with_the_same_words() {
        let query = Query::parse("the retry limit is ignored");
        let passage =
            "def send():\n  # the retry limit\n  open()\n  if n > retryLimit:\n    stop()";
        let overlap = Wording::new(&query, &query.terms).compare(passage, Lines::new(10, 14));
        assert_eq!(overlap.best_lines(), [13, 11]);
    }

    #[test]
    fn finds_a_name_in_another_style() {
        let query = Query::parse("max-line-length counts tabs");
        let name = Wording::new(&query, &query.terms).compare_name("MaxLineLength");
        assert_eq!((name.in_title, name.as_phrase), (1.0, 1.0));
        assert!(!name.is_spelt);
    }
}
