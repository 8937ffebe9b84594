//! Counts a file's mentions: its words that are no site, definition or variable.

use sliver_model::{Family, Language};
use sliver_store::MentionCounter;

/// Marks that may be part of a name's span, as in `#private`, `$variable` and `@field`.
const SIGILS: [char; 3] = ['#', '$', '@'];

struct Word<'t> {
    start: usize,
    text: &'t str,
}

/// `explained` is [`Facts::explained_words`](sliver_model::Facts::explained_words).
pub fn count_mentions(language: Language, text: &str, explained: &[u32]) -> MentionCounter {
    let family = language.family();
    let names_have_dollars = family == Family::Script || language == Language::Java;
    let is_letter = |c: char| is_word_letter(c) || c == '$' && names_have_dollars;

    let mut counter = MentionCounter::default();
    let mut explained = explained.iter().map(|&start| start as usize).peekable();
    for word in words(text, is_letter) {
        let has_sigil = text[..word.start].ends_with(SIGILS);
        let earliest = word.start - usize::from(has_sigil);
        while explained.next_if(|&start| start < earliest).is_some() {}
        let is_explained = explained.peek().is_some_and(|&start| start <= word.start);
        let is_number = word.text.starts_with(|c: char| c.is_ascii_digit());
        if !is_explained && !is_number {
            counter.add(word.text);
        }
    }
    // A template or a document may speak of any language, so `$http` there is both `http` and
    // `$http`.
    if family == Family::Prose && text.contains('$') {
        for word in words(text, |c| is_word_letter(c) || c == '$') {
            if word.text.contains('$') {
                counter.add(word.text);
            }
        }
    }
    counter
}

fn is_word_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The longest runs of letters.
fn words(text: &str, is_letter: impl Fn(char) -> bool) -> impl Iterator<Item = Word<'_>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let start = position + text[position..].find(&is_letter)?;
        let rest = &text[start..];
        let length = rest.find(|c| !is_letter(c)).unwrap_or(rest.len());
        position = start + length;
        Some(Word {
            start,
            text: &rest[..length],
        })
    })
}
