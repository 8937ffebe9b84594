//! Counts tokens in cl100k_base.

use std::{cell::RefCell, thread};

use rustc_hash::FxHashMap;
use sliver_model::hash;
use tiktoken_rs::cl100k_base_singleton;

const MAX_CACHED_PIECES: usize = 10_000;
/// The tokenizer is slow on a very long run of one character, and panics on one of spaces. Cutting
/// such a run can only raise its count, so a budget still holds.
const LONGEST_RUN: usize = 2000;

thread_local! {
    /// Counts by the hash of a piece. A reply's lines are counted when they are chosen, when they
    /// are written, and again in the whole.
    static CACHE: RefCell<FxHashMap<i64, usize>> = RefCell::default();
}

pub fn count_tokens(text: &str) -> usize {
    let mut total = 0;
    let mut start = 0;
    // A piece is a line with the blank lines after it. No token reaches from one into the next.
    for (newline, _) in text.match_indices('\n') {
        let end = newline + 1;
        let next_line = text[end..].trim_start_matches([' ', '\t']);
        if next_line.starts_with(|first: char| !first.is_whitespace()) {
            total += count_cached(&text[start..end]);
            start = end;
        }
    }
    total + count_cached(&text[start..])
}

/// Loads the tokenizer on another thread, while the caller gets on with the index.
pub fn warm_tokenizer() {
    thread::spawn(cl100k_base_singleton);
}

fn count_cached(piece: &str) -> usize {
    CACHE.with_borrow_mut(|cache| {
        if cache.len() > MAX_CACHED_PIECES {
            cache.clear();
        }
        *cache.entry(hash(piece)).or_insert_with(|| count(piece))
    })
}

fn count(mut text: &str) -> usize {
    let tokenizer = cl100k_base_singleton();
    let mut total = 0;
    if has_long_run(text) {
        while text.len() > LONGEST_RUN {
            let (part, rest) = text.split_at(text.floor_char_boundary(LONGEST_RUN));
            total += tokenizer.count_ordinary(part) + 1;
            text = rest;
        }
    }
    total + tokenizer.count_ordinary(text)
}

fn has_long_run(text: &str) -> bool {
    let is_same_run = |a: &u8, b: &u8| a.is_ascii_whitespace() == b.is_ascii_whitespace();
    let mut runs = text.as_bytes().chunk_by(is_same_run);
    text.len() > LONGEST_RUN && runs.any(|run| run.len() > LONGEST_RUN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_megabyte_of_spaces_is_counted() {
        assert!(count_tokens(&format!("{}x", " ".repeat(1 << 20))) > 8000);
        assert_eq!(count_tokens("hello <|endoftext|>"), 7);
    }

    #[test]
    fn counting_by_pieces_agrees_with_counting_the_whole() {
        let parts = [
            "\n", "\n", "\r\n", "\r", " ", "    ", "\t", "\u{a0}", "\u{2028}", "word", "'s", "12",
            "};", "→", "é",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..random.usize(..20))
                .filter_map(|_| random.choice(parts))
                .collect();
            assert_eq!(
                count_tokens(&text),
                cl100k_base_singleton().count_ordinary(&text),
                "{text:?}"
            );
        }
    }
}
