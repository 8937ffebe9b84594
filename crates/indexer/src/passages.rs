//! The full-text index of one file: its passages, and which terms each holds.
//!
//! A passage is a whole function, or a stretch of lines between functions. A term is the hash of a word's stem, or of
//! a whole identifier. The index is one flat blob, searched where it lies.

use std::cell::RefCell;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use sliver_model::{Def, Kind, Lines, Name, words};

/// A longer function is ranked piece by piece.
const LONGEST_FUNCTION: u32 = 150;
const PIECE_LINES: u32 = 60;
/// Sorted.
const STOP_WORDS: &[&str] = &[
    "an", "and", "are", "as", "at", "be", "but", "by", "for", "from", "has", "have", "if", "in",
    "is", "it", "not", "of", "on", "or", "self", "that", "the", "this", "to", "was", "we", "when",
    "with",
];
const MAX_CACHED_IDENTIFIERS: usize = 50_000;

/// The first and last lines of the block that init adds to an agent's instructions.
pub const OWN_BLOCK: [&str; 2] = ["<!-- contextsliver:start -->", "<!-- contextsliver:end -->"];

pub type Term = u32;

/// What the file-level index holds for a term that is in a symbol's name or in the path.
pub fn as_name(term: Term) -> Term {
    term ^ 0x9e37_79b9
}

/// The terms of an identifier: its parts, then itself if it has several.
pub fn terms_of(identifier: &str) -> Vec<Term> {
    let parts: Vec<_> = words::parts(identifier)
        .into_iter()
        .map(str::to_lowercase)
        .collect();
    let stemmer = Stemmer::create(Algorithm::English);
    let is_telling = |part: &&String| {
        (2..30).contains(&part.len()) && STOP_WORDS.binary_search(&part.as_str()).is_err()
    };
    let stems = parts
        .iter()
        .filter(is_telling)
        .map(|part| sliver_model::hash(&*stemmer.stem(part)) as Term);
    stems
        .chain((parts.len() > 1).then(|| sliver_model::hash(parts.concat()) as Term))
        .collect()
}

thread_local!(static KNOWN: RefCell<FxHashMap<Name, Box<[Term]>>> = RefCell::default());

pub(crate) fn forget_identifiers() {
    KNOWN.take();
}

fn for_each_term(text: &str, mut visit: impl FnMut(Term)) {
    KNOWN.with_borrow_mut(|known| {
        if known.len() > MAX_CACHED_IDENTIFIERS {
            known.clear();
        }
        for identifier in
            words::identifiers(text).filter(|identifier| (2..80).contains(&identifier.len()))
        {
            let terms = match known.get(identifier) {
                Some(terms) => terms,
                None => known
                    .entry(identifier.into())
                    .or_insert(terms_of(identifier).into()),
            };
            terms.iter().copied().for_each(&mut visit);
        }
    });
}

#[derive(Clone, Copy, Debug)]
pub struct Passage {
    pub lines: Lines,
    /// How many terms it holds.
    pub length: u32,
    pub is_function: bool,
}

/// One term in one passage.
#[derive(Clone, Copy, Default)]
pub struct Posting {
    pub passage: u16,
    pub count: u8,
    /// Whether it is in the name of a symbol that the passage declares, or of one around it.
    pub in_name: bool,
    pub in_owner: bool,
}

pub(crate) struct Indexed {
    pub blob: Vec<u8>,
    /// The distinct terms, for the file-level index.
    pub terms: Vec<Term>,
}

/// Cuts a file into passages, each with the definition that it belongs to.
fn cut(lines: &[&str], defs: &[Def]) -> Vec<(Lines, Option<usize>)> {
    let mut owners = vec![None::<usize>; lines.len() + 1];
    let is_whole = |def: &Def| def.kind.has_body() && def.lines.count() <= LONGEST_FUNCTION;
    let stands_alone = |def: &Def| {
        def.kind.has_body()
            || def.kind.is_class_like()
            || def.kind == Kind::Heading
            || def.lines.count() > 5
    };
    let mut outermost_first: Vec<_> = (0..defs.len())
        .filter(|&index| stands_alone(&defs[index]))
        .collect();
    outermost_first.sort_by_key(|&index| std::cmp::Reverse(defs[index].lines.count()));
    for index in outermost_first {
        let def = &defs[index];
        let is_inside_whole = owners
            .get(def.lines.first as usize)
            .copied()
            .flatten()
            .is_some_and(|owner| is_whole(&defs[owner]));
        if let Some(span) = owners
            .get_mut(def.comment_line as usize..=def.lines.last as usize)
            .filter(|_| !is_inside_whole)
        {
            span.fill(Some(index));
        }
    }
    let mut passages: Vec<(Lines, Option<usize>)> = Vec::new();
    for line in (1..=lines.len() as u32).filter(|&line| !lines[line as usize - 1].trim().is_empty())
    {
        let owner = owners[line as usize];
        match passages.last_mut() {
            Some((span, last))
                if *last == owner
                    && (line - span.first < PIECE_LINES
                        || owner.is_some_and(|def| is_whole(&defs[def]))) =>
            {
                span.last = line
            }
            _ => passages.push((Lines::new(line, line), owner)),
        }
    }
    passages.truncate(u16::MAX.into());
    passages
}

pub(crate) fn index(path: &str, text: &str, defs: &[Def]) -> Indexed {
    // The block that init writes is about these tools and not about the repository, yet it would match many tasks.
    let mut is_ours = false;
    let lines = text.lines().map(|line| {
        is_ours = line == OWN_BLOCK[0] || is_ours && line != OWN_BLOCK[1];
        if is_ours || line == OWN_BLOCK[1] {
            ""
        } else {
            line
        }
    });
    let lines: Vec<_> = lines.collect();
    let passages = cut(&lines, defs);
    let mut blob = Vec::from((passages.len() as u32).to_le_bytes());
    let (mut postings, mut terms, mut held) = (
        Vec::new(),
        Vec::new(),
        FxHashMap::<Term, Posting>::default(),
    );
    let mut small: Vec<_> = defs
        .iter()
        .filter(|def| {
            !def.kind.has_body()
                && def
                    .parent
                    .is_none_or(|parent| !defs[parent.index()].kind.has_body())
        })
        .collect();
    small.sort_by_key(|def| def.lines.first);
    for (number, &(span, owner)) in passages.iter().enumerate() {
        let mut length = 0_u32;
        for line in &lines[span.first as usize - 1..span.last as usize] {
            for_each_term(line, |term| {
                let count = &mut held.entry(term).or_default().count;
                (*count, length) = (count.saturating_add(1), length + 1);
            });
        }
        if let Some(def) = owner.map(|def| &defs[def]) {
            let is_head = span.first <= def.lines.first || def.kind.has_body();
            for_each_term(&def.name, |term| {
                held.entry(term).or_default().in_name |= is_head
            });
            let outer = if is_head {
                def.qualified
                    .rsplit_once('.')
                    .map_or("", |(outer, _)| outer)
            } else {
                &def.qualified
            };
            for_each_term(outer, |term| held.entry(term).or_default().in_owner = true);
        } else {
            let declared = small[small.partition_point(|def| def.lines.first < span.first)..]
                .iter()
                .take_while(|def| def.lines.first <= span.last);
            declared.for_each(|def| {
                for_each_term(&def.name, |term| {
                    held.entry(term).or_default().in_owner = true
                })
            });
        }
        blob.extend(
            [
                span.first,
                span.last,
                length << 1 | u32::from(owner.is_some_and(|def| defs[def].kind.has_body())),
            ]
            .map(u32::to_le_bytes)
            .as_flattened(),
        );
        for (term, posting) in held.drain() {
            terms.extend(posting.in_name.then(|| as_name(term)));
            let flags = u64::from(posting.in_name) | u64::from(posting.in_owner) << 1;
            postings.push(
                u64::from(term) << 32
                    | (number as u64) << 16
                    | u64::from(posting.count) << 8
                    | flags,
            );
        }
    }
    postings.sort_unstable();
    blob.extend(postings.iter().flat_map(|posting| posting.to_le_bytes()));
    terms.extend(
        postings
            .chunk_by(|a, b| a >> 32 == b >> 32)
            .map(|run| (run[0] >> 32) as Term),
    );
    for_each_term(path, |term| terms.extend([term, as_name(term)]));
    terms.sort_unstable();
    terms.dedup();
    Indexed { blob, terms }
}

/// A stored blob.
pub struct Passages<'a> {
    passages: &'a [[u8; 12]],
    postings: &'a [[u8; 8]],
}

impl<'a> Passages<'a> {
    pub fn read(blob: &'a [u8]) -> Option<Self> {
        let (count, rest) = blob.split_first_chunk()?;
        let (passages, postings) =
            rest.split_at_checked(u32::from_le_bytes(*count) as usize * 12)?;
        Some(Self {
            passages: passages.as_chunks().0,
            postings: postings.as_chunks().0,
        })
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Passage> {
        self.passages.iter().map(|bytes| {
            let number = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]);
            Passage {
                lines: Lines::new(number(0), number(1)),
                length: number(2) >> 1,
                is_function: number(2) & 1 != 0,
            }
        })
    }

    pub fn postings(&self, term: Term) -> impl Iterator<Item = Posting> {
        let start = self
            .postings
            .partition_point(|&posting| u64::from_le_bytes(posting) >> 32 < u64::from(term));
        let packed = self.postings[start..]
            .iter()
            .map(|&posting| u64::from_le_bytes(posting))
            .take_while(move |posting| posting >> 32 == u64::from(term));
        packed.map(|posting| Posting {
            passage: (posting >> 16) as u16,
            count: (posting >> 8) as u8,
            in_name: posting & 1 != 0,
            in_owner: posting & 2 != 0,
        })
    }
}
