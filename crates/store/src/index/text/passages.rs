//! The passages of one file, and which terms each holds.
//!
//! They are stored as one blob, which is searched where it lies. It has three parts:
//!
//! 1. The passages and the number of terms, as postcard.
//! 2. For each term in order, the term and the number of postings up to its last: 4 bytes each.
//! 3. The postings, by term and then by passage: 3 bytes each.

use serde::{Deserialize, Serialize};
use sliver_model::Lines;

use crate::{Term, as_name, blob};

const TERM_BYTES: usize = 8;
const POSTING_BYTES: usize = 3;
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
}

#[derive(Serialize, Deserialize)]
struct Header {
    passages: Vec<Passage>,
    term_count: u32,
}

impl PassageIndex {
    pub(super) fn decode(bytes: Vec<u8>) -> Option<Self> {
        let (header, rest) = postcard::take_from_bytes::<Header>(&bytes).ok()?;
        let terms_start = bytes.len() - rest.len();
        let postings_start = terms_start + header.term_count as usize * TERM_BYTES;
        if postings_start > bytes.len() {
            return None;
        }
        Some(Self {
            passages: header.passages,
            bytes,
            terms_start,
            postings_start,
        })
    }

    pub fn passages(&self) -> &[Passage] {
        &self.passages
    }

    /// In the order of the passages, each of which exists.
    pub fn postings(&self, term: Term) -> impl Iterator<Item = Posting> {
        let packed = self.packed_postings(term).unwrap_or_default();
        let postings = packed.iter().map(|&bytes| Posting::unpack(bytes));
        postings.filter(|posting| usize::from(posting.passage) < self.passages.len())
    }

    fn packed_postings(&self, term: Term) -> Option<&[[u8; POSTING_BYTES]]> {
        let (entries, _) = self.bytes[self.terms_start..self.postings_start].as_chunks();
        let (postings, _) = self.bytes[self.postings_start..].as_chunks();
        let at = entries
            .binary_search_by_key(&term, |&entry| TermEntry::unpack(entry).term)
            .ok()?;
        let start = match at.checked_sub(1) {
            Some(before) => TermEntry::unpack(entries[before]).end,
            None => 0,
        };
        let end = TermEntry::unpack(entries[at]).end;
        postings.get(start as usize..end as usize)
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
        let mut bytes = blob::encode_uncompressed(&Header {
            passages: self.passages,
            term_count: by_term().count() as u32,
        });
        let mut terms = Vec::new();
        let mut end = 0;
        for run in by_term() {
            let term = run[0].term;
            end += run.len() as u32;
            bytes.extend(TermEntry { term, end }.pack());
            terms.push(term);
            if run.iter().any(|entry| entry.posting.in_name) {
                terms.push(as_name(term));
            }
        }
        for entry in &self.postings {
            bytes.extend(entry.posting.pack());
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
    fn pack(self) -> [u8; TERM_BYTES] {
        (u64::from(self.term) << 32 | u64::from(self.end)).to_le_bytes()
    }

    fn unpack(bytes: [u8; TERM_BYTES]) -> Self {
        let both = u64::from_le_bytes(bytes);
        Self {
            term: (both >> 32) as Term,
            end: both as u32,
        }
    }
}

impl Posting {
    fn pack(self) -> [u8; POSTING_BYTES] {
        let [low, high] = self.passage.to_le_bytes();
        let mut last = self.count.min(MAX_COUNT);
        if self.in_name {
            last |= IN_NAME;
        }
        if self.in_owner {
            last |= IN_OWNER;
        }
        [low, high, last]
    }

    fn unpack([low, high, last]: [u8; POSTING_BYTES]) -> Self {
        Self {
            passage: u16::from_le_bytes([low, high]),
            count: last & MAX_COUNT,
            in_name: last & IN_NAME != 0,
            in_owner: last & IN_OWNER != 0,
        }
    }
}
