//! Recognises the template that a message was made from, by the runs of words that they share.

use regex::{Regex, RegexBuilder};
use sliver_model::words;

/// With fewer words, a message has nothing left once a value is taken out of it.
const MIN_WORDS: usize = 3;
/// Only this many words of a message, and of a line, are compared.
const MAX_MESSAGE_WORDS: usize = 60;
const MAX_LINE_WORDS: usize = 200;
/// A shorter pair of words, such as "of the", is found everywhere.
const MIN_PAIR_LETTERS: usize = 7;
/// A template has this many of the message's letters, and either this share of them or this many
/// of its words.
const MIN_SHARED_LETTERS: usize = 10;
const MIN_SHARED_PERCENT: usize = 40;
const MIN_SHARED_WORDS: usize = 6;

pub struct Message {
    words: Vec<String>,
    /// Matches any two neighbouring words. Text without a match holds no template.
    pub pairs: Regex,
}

impl Message {
    /// Gives `None` if the text has too little to go by.
    pub fn new(text: &str) -> Option<Self> {
        let words = lowercase_words(text, MAX_MESSAGE_WORDS);
        let pairs: Vec<_> = words
            .windows(2)
            .filter(|pair| pair[0].len() + pair[1].len() >= MIN_PAIR_LETTERS)
            .map(|pair| pair.join(" "))
            .collect();
        if words.len() < MIN_WORDS || pairs.is_empty() {
            return None;
        }
        match RegexBuilder::new(&pairs.join("|"))
            .case_insensitive(true)
            .build()
        {
            Ok(pairs) => Some(Self { words, pairs }),
            Err(error) => {
                tracing::debug!("no template is sought for a message: {error}");
                None
            }
        }
    }

    /// How many of the message's letters `line` has in runs of two words or more, if that is
    /// enough for it to be the template.
    pub fn similarity(&self, line: &str) -> Option<usize> {
        let line_words = lowercase_words(line, MAX_LINE_WORDS);
        let mut is_shared = vec![false; self.words.len()];
        for (index, pair) in self.words.windows(2).enumerate() {
            if line_words.windows(2).any(|other| other == pair) {
                is_shared[index..index + 2].fill(true);
            }
        }
        let mut shared_words = 0;
        let mut shared_letters = 0;
        for (word, is_shared) in self.words.iter().zip(is_shared) {
            if is_shared {
                shared_words += 1;
                shared_letters += word.len();
            }
        }
        let all_letters: usize = self.words.iter().map(String::len).sum();
        let is_much = shared_letters * 100 >= all_letters * MIN_SHARED_PERCENT
            || shared_words >= MIN_SHARED_WORDS;
        if shared_letters >= MIN_SHARED_LETTERS && is_much {
            Some(shared_letters)
        } else {
            None
        }
    }

    /// Whether a line of `code` that has a string on it could be the template.
    pub fn is_made_in(&self, code: &str) -> bool {
        let is_template =
            |line: &str| line.contains(['"', '\'', '`']) && self.similarity(line).is_some();
        self.pairs.is_match(code) && code.lines().any(is_template)
    }
}

fn lowercase_words(text: &str, limit: usize) -> Vec<String> {
    words::identifiers(text)
        .take(limit)
        .map(str::to_lowercase)
        .collect()
}

#[test]
fn a_template_shares_runs_of_words_with_its_message() {
    let message = Message::new("Wrong password for bo@example.com on this server").unwrap();
    assert!(message.is_made_in("throw new Error(`Wrong password for ${email} on this server`);"));
    assert!(!message.is_made_in("log('This server has the password wrong');"));
    assert!(Message::new("not found").is_none());
}
