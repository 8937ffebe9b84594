//! Terms, which are what ranking searches for: hashes of words' stems, and of whole identifiers.

use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};
use sliver_model::{hash, words};

pub type Term = u32;

/// Sorted.
const STOP_WORDS: &[&str] = &[
    "an", "and", "are", "as", "at", "be", "but", "by", "for", "from", "has", "have", "if", "in",
    "is", "it", "not", "of", "on", "or", "self", "that", "the", "this", "to", "was", "we", "when",
    "with",
];
/// In bytes. A shorter part says nothing, and a longer one is data.
const WORD_LENGTHS: Range<usize> = 2..30;
/// Any number would do that turns one hash into another.
const NAME_MASK: Term = 0x9e37_79b9;

/// The terms of an identifier: its parts, then itself if it has several.
pub fn terms_of(identifier: &str) -> Vec<Term> {
    let stemmer = Stemmer::create(Algorithm::English);
    let mut terms = Vec::new();
    let mut whole = String::new();
    let mut part_count = 0;
    for part in words::each_part(identifier) {
        let part = part.to_lowercase();
        if WORD_LENGTHS.contains(&part.len()) && STOP_WORDS.binary_search(&part.as_str()).is_err() {
            terms.push(hash(&*stemmer.stem(&part)) as Term);
        }
        whole.push_str(&part);
        part_count += 1;
    }
    if part_count > 1 {
        terms.push(hash(whole) as Term);
    }
    terms
}

/// The term that finds the files which have `term` in a symbol's name or in their path.
pub fn as_name(term: Term) -> Term {
    term ^ NAME_MASK
}
