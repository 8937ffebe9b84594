//! Counts tokens in cl100k_base.

/// The tokenizer is slow on a very long run of one character, and panics on one of spaces. Cutting such a line can
/// only raise its count, so a budget still holds.
const LONGEST_LINE: usize = 2000;

pub fn count_tokens(text: &str) -> usize {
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

/// `~840`, `~12k`, `~1.3M`.
pub fn rounded(tokens: usize) -> String {
    match tokens {
        ..1000 => format!("~{}", tokens.next_multiple_of(10)),
        1000..1_000_000 => format!("~{}k", (tokens + 500) / 1000),
        _ => format!("~{:.1}M", tokens as f64 / 1e6),
    }
}

#[test]
fn a_megabyte_of_spaces_is_counted() {
    assert!(count_tokens(&format!("{}x", " ".repeat(1 << 20))) > 8000);
    assert_eq!(count_tokens("hello <|endoftext|>"), 7);
}
