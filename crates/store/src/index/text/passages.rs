//! The passages of one file, and which terms each holds.
//!
//! They are stored as one blob, which is searched where it lies. It has three parts:
//!
//! 1. The passages and the numbers of terms and postings, as postcard.
//! 2. For each term in order, the term in 4 bytes and the number of postings up to its last.
//! 3. The postings, by term and then by passage: the passage's number, and one byte for the rest.
//!
//! Each number takes as many bytes as the largest of its kind needs.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use sliver_model::Lines;

use crate::{Term, as_name, blob};

const TERM_BYTES: usize = size_of::<Term>();
// A posting's last byte holds these two flags above its count.
const IN_NAME: u8 = 1 << 7;
const IN_OWNER: u8 = 1 << 6;
/// BM25 has long been flat at this count.
const MAX_COUNT: u8 = IN_OWNER - 1;

/// A whole function, or a stretch of lines between functions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    pub lines: Lines,
    /// How many terms it holds.
    pub length: u32,
    pub is_function: bool,
}

/// One term in one passage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Posting {
    /// A position in [`PassageIndex::passages`].
    pub passage: u16,
    pub count: u8,
    /// Whether it is in the name of the symbol that the passage declares.
    pub in_name: bool,
    /// Whether it is in the name of a symbol around the passage, or of a small one inside it.
    pub in_owner: bool,
}

#[derive(Debug, PartialEq)]
pub struct PassageIndex {
    passages: Vec<Passage>,
    bytes: Vec<u8>,
    /// Where the second and the third part start in `bytes`.
    terms_start: usize,
    postings_start: usize,
    widths: Widths,
}

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Widths {
    end: usize,
    passage: usize,
}

#[derive(Serialize, Deserialize)]
struct Header {
    passages: Vec<Passage>,
    term_count: u32,
    posting_count: u32,
}

impl Header {
    fn widths(&self) -> Widths {
        let bytes_for = |largest: u32| (largest.max(1).ilog2() / u8::BITS + 1) as usize;
        Widths {
            end: bytes_for(self.posting_count),
            passage: bytes_for(self.passages.len().saturating_sub(1) as u32),
        }
    }
}

impl PassageIndex {
    pub(super) fn decode(bytes: Vec<u8>) -> Option<Self> {
        let (header, rest) = postcard::take_from_bytes::<Header>(&bytes).ok()?;
        let terms_start = bytes.len() - rest.len();
        let widths = header.widths();
        let postings_start = terms_start + header.term_count as usize * (TERM_BYTES + widths.end);
        if postings_start > bytes.len() {
            return None;
        }
        Some(Self {
            passages: header.passages,
            bytes,
            terms_start,
            postings_start,
            widths,
        })
    }

    pub fn passages(&self) -> &[Passage] {
        &self.passages
    }

    /// In the order of the passages, each of which exists.
    pub fn postings(&self, term: Term) -> impl Iterator<Item = Posting> {
        let packed = self.packed_postings(term).unwrap_or_default();
        let postings = packed
            .chunks_exact(self.widths.passage + 1)
            .map(Posting::unpack);
        postings.filter(|posting| usize::from(posting.passage) < self.passages.len())
    }

    fn packed_postings(&self, term: Term) -> Option<&[u8]> {
        let entries = &self.bytes[self.terms_start..self.postings_start];
        let entry_bytes = TERM_BYTES + self.widths.end;
        let entry = |at: usize| TermEntry::unpack(&entries[at * entry_bytes..][..entry_bytes]);
        // A binary search, which the standard library has only for items of a known size.
        let (mut low, mut high) = (0, entries.len() / entry_bytes);
        while low < high {
            let middle = low.midpoint(high);
            match entry(middle).term.cmp(&term) {
                Ordering::Less => low = middle + 1,
                Ordering::Greater => high = middle,
                Ordering::Equal => {
                    let start = middle.checked_sub(1).map_or(0, |before| entry(before).end);
                    let offset = |count: u32| {
                        self.postings_start + count as usize * (self.widths.passage + 1)
                    };
                    return self.bytes.get(offset(start)..offset(entry(middle).end));
                }
            }
        }
        None
    }
}

#[derive(Default)]
pub struct PassageIndexBuilder {
    passages: Vec<Passage>,
    postings: Vec<TermPosting>,
}

struct TermPosting {
    term: Term,
    posting: Posting,
}

pub(super) struct Built {
    pub bytes: Vec<u8>,
    /// The terms by which the file is found.
    pub terms: Vec<Term>,
}

impl PassageIndexBuilder {
    /// Adds the next passage with the postings of its distinct terms, which are numbered here.
    /// Passages past the last number are left out.
    pub fn add(&mut self, passage: Passage, postings: impl Iterator<Item = (Term, Posting)>) {
        let Ok(number) = u16::try_from(self.passages.len()) else {
            return;
        };
        self.passages.push(passage);
        for (term, mut posting) in postings {
            posting.passage = number;
            self.postings.push(TermPosting { term, posting });
        }
    }

    pub(super) fn build(mut self) -> Built {
        self.postings.sort_unstable_by_key(|entry| {
            u64::from(entry.term) << 16 | u64::from(entry.posting.passage)
        });
        let by_term = || self.postings.chunk_by(|a, b| a.term == b.term);
        let header = Header {
            passages: self.passages,
            term_count: by_term().count() as u32,
            posting_count: self.postings.len() as u32,
        };
        let widths = header.widths();
        let mut bytes = blob::encode_uncompressed(&header);
        let mut terms = Vec::new();
        let mut end = 0;
        for run in by_term() {
            let term = run[0].term;
            end += run.len() as u32;
            bytes.extend(term.to_le_bytes());
            bytes.extend(&end.to_le_bytes()[..widths.end]);
            terms.push(term);
            if run.iter().any(|entry| entry.posting.in_name) {
                terms.push(as_name(term));
            }
        }
        for entry in &self.postings {
            bytes.extend(&entry.posting.passage.to_le_bytes()[..widths.passage]);
            bytes.push(entry.posting.last_byte());
        }
        Built { bytes, terms }
    }
}

struct TermEntry {
    term: Term,
    /// How many postings this term and those before it have.
    end: u32,
}

impl TermEntry {
    fn unpack(bytes: &[u8]) -> Self {
        let (term, end) = bytes.split_at(TERM_BYTES);
        Self {
            term: little_endian(term),
            end: little_endian(end),
        }
    }
}

impl Posting {
    fn last_byte(self) -> u8 {
        let mut last = self.count.min(MAX_COUNT);
        if self.in_name {
            last |= IN_NAME;
        }
        if self.in_owner {
            last |= IN_OWNER;
        }
        last
    }

    fn unpack(bytes: &[u8]) -> Self {
        let (passage, last) = (&bytes[..bytes.len() - 1], bytes[bytes.len() - 1]);
        Self {
            passage: little_endian(passage) as u16,
            count: last & MAX_COUNT,
            in_name: last & IN_NAME != 0,
            in_owner: last & IN_OWNER != 0,
        }
    }
}

fn little_endian(bytes: &[u8]) -> u32 {
    let highest_first = bytes.iter().rev();
    highest_first.fold(0, |number, &byte| number << u8::BITS | u32::from(byte))
}

#[test]
fn postings_are_found_at_every_width() {
    for passage_count in [1_u16, 256, 257, 40_000] {
        let mut builder = PassageIndexBuilder::default();
        let passage = Passage {
            lines: Lines::new(1, 1),
            length: 2,
            is_function: true,
        };
        for number in 0..passage_count {
            let terms = [Term::MAX, number.into()];
            builder.add(
                passage,
                terms.into_iter().map(|term| (term, Posting::default())),
            );
        }
        let index = PassageIndex::decode(builder.build().bytes).unwrap();
        let holders = |term| -> Vec<_> { index.postings(term).map(|it| it.passage).collect() };
        let last = passage_count - 1;
        assert_eq!(holders(last.into()), [last]);
        assert_eq!(holders(Term::MAX).len(), usize::from(passage_count));
        assert!(holders(passage_count.into()).is_empty());
    }
}
