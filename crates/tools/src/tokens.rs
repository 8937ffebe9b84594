//! Counts tokens in cl100k_base.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

const MAX_KNOWN_PIECES: usize = 10_000;
/// The tokenizer is slow on a very long run of one character, and panics on one of spaces. Cutting such a line can
/// only raise its count, so a budget still holds.
const LONGEST_LINE: usize = 2000;

/// A reply's lines are counted when they are chosen, when they are written and again in the whole, so counts are kept.
pub fn count_tokens(text: &str) -> usize {
    thread_local!(static KNOWN: RefCell<FxHashMap<i64, usize>> = RefCell::default());
    KNOWN.with_borrow_mut(|known| {
        if known.len() > MAX_KNOWN_PIECES {
            *known = FxHashMap::default();
        }
        pieces(text)
            .map(|piece| {
                *known
                    .entry(sliver_model::hash(piece))
                    .or_insert_with(|| count_piece(piece))
            })
            .sum()
    })
}

/// Each line with the blank lines after it. No token reaches from one such piece into the next.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let opens_piece = |&at: &usize| {
        text[at..]
            .trim_start_matches([' ', '\t'])
            .starts_with(|first: char| !first.is_whitespace())
    };
    let ends = text
        .match_indices('\n')
        .map(|(at, _)| at + 1)
        .filter(opens_piece)
        .chain([text.len()]);
    ends.scan(0, |start, end| {
        Some(&text[std::mem::replace(start, end)..end])
    })
}

fn count_piece(text: &str) -> usize {
    let count = |piece: &str| tiktoken_rs::cl100k_base_singleton().count_ordinary(piece);
    let has_long_run = text.len() > LONGEST_LINE
        && text
            .as_bytes()
            .chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace())
            .any(|run| run.len() > LONGEST_LINE);
    let (mut rest, mut total) = (text, 0);
    while has_long_run && rest.len() > LONGEST_LINE {
        let (piece, after) = rest.split_at(rest.floor_char_boundary(LONGEST_LINE));
        (rest, total) = (after, total + count(piece) + 1);
    }
    total + count(rest)
}

/// Loads the tokenizer on another thread, while the caller gets on with the index.
pub fn warm_tokenizer() {
    std::thread::spawn(|| count_tokens(""));
}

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
            tiktoken_rs::cl100k_base_singleton().count_ordinary(&text),
            "{text:?}"
        );
    }
}
