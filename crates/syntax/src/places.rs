//! Finds where a piece of a file's text stands in that file.

use std::ops::Range;

use sliver_model::Span;

/// A slice of the text knows its place by its address, so names can be passed around as `&str`.
pub struct Places {
    addresses: Range<usize>,
    line_ends: Vec<u32>,
}

impl Places {
    pub fn of(text: &str) -> Self {
        let first = text.as_ptr().addr();
        Self {
            addresses: first..first + text.len(),
            line_ends: memchr::memchr_iter(b'\n', text.as_bytes())
                .map(|at| at as u32)
                .collect(),
        }
    }

    /// Gives `None` for a word that is not a slice of the text, such as a name that we made up.
    pub fn start_of(&self, word: &str) -> Option<u32> {
        let address = word.as_ptr().addr();
        if word.is_empty() || !self.addresses.contains(&address) {
            return None;
        }
        Some((address - self.addresses.start) as u32)
    }

    pub fn span_of(&self, word: &str) -> Option<Span> {
        let start = self.start_of(word)?;
        let lines_before = self.line_ends.partition_point(|&end| end < start);
        Some(Span {
            line: lines_before as u32 + 1,
            start,
            length: word.len() as u32,
        })
    }
}

#[test]
fn only_a_slice_of_the_text_has_a_place() {
    let text = String::from("one\ntwo three");
    let places = Places::of(&text);
    assert_eq!(
        places.span_of(&text[8..]),
        Some(Span {
            line: 2,
            start: 8,
            length: 5
        })
    );
    assert_eq!(places.span_of("three"), None);
}
