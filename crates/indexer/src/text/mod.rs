//! Turns a file's text into its part of the full-text index.

mod mentions;
mod passages;
mod terms;

use std::borrow::Cow;

use sliver_model::{Facts, Language};
use sliver_store::{TextIndex, as_name};

pub use self::terms::forget_identifiers;
use self::{mentions::count_mentions, passages::index_passages, terms::for_each_term};

/// The first and last lines of the block that init adds to an agent's instructions.
pub const OWN_BLOCK: [&str; 2] = ["<!-- contextsliver:start -->", "<!-- contextsliver:end -->"];

pub fn index(path: &str, language: Language, text: &str, facts: &Facts) -> TextIndex {
    let text = without_own_block(text);
    let mentions = count_mentions(language, &text, &facts.explained_words);
    let passages = index_passages(&text, &facts.interface.defs);
    let mut path_terms = Vec::new();
    for_each_term(path, |term| path_terms.extend([term, as_name(term)]));
    TextIndex::new(&mentions, passages, &path_terms)
}

/// For a file that is never ranked, and so needs no passages.
pub fn index_mentions(language: Language, text: &str, facts: &Facts) -> TextIndex {
    TextIndex::of_mentions(&count_mentions(language, text, &facts.explained_words))
}

/// Blanks the block that init writes, keeping every line and byte in its place. It is about these
/// tools and not about the repository, yet it would match many tasks.
fn without_own_block(text: &str) -> Cow<'_, str> {
    let [start, end] = OWN_BLOCK;
    if !text.contains(start) {
        return Cow::Borrowed(text);
    }
    let mut kept = String::with_capacity(text.len());
    let mut is_inside = false;
    for line in text.split('\n') {
        if line == start {
            is_inside = true;
        }
        if is_inside {
            kept.push_str(&" ".repeat(line.len()));
        } else {
            kept.push_str(line);
        }
        kept.push('\n');
        if line == end {
            is_inside = false;
        }
    }
    Cow::Owned(kept)
}
