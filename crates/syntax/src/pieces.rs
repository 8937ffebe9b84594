//! Cuts a long file between its top-level declarations, so that several cores can parse it.
//!
//! The cuts depend on the text alone, and never on the machine.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::{
    recovery::{start_of_preamble, starts_with_any},
    tree::Origin,
};

/// About a millisecond of parsing, which is worth handing to another thread.
const MIN_PIECE_BYTES: usize = 8 << 10;

pub struct Piece<'s> {
    pub source: &'s [u8],
    pub origin: Origin,
}

/// A declaration is known by a line that starts with one of `openers`.
pub fn cut<'s>(source: &'s [u8], openers: &[&str]) -> Vec<Piece<'s>> {
    let mut pieces = Vec::new();
    let mut origin = Origin::default();
    while origin.byte < source.len() {
        let rest = &source[origin.byte..];
        let piece = &rest[..first_cut(rest, openers).unwrap_or(rest.len())];
        pieces.push(Piece {
            source: piece,
            origin,
        });
        origin = origin.after(piece);
    }
    pieces
}

/// The results for the pieces before the first one for which `parse` gives none.
pub fn parse_until_failure<T: Send>(
    pieces: &[Piece],
    parse: impl Fn(&Piece) -> Option<T> + Sync,
) -> Vec<T> {
    // Outside the workers, a parallel iterator would start a second pool of threads.
    if rayon::current_thread_index().is_none() {
        return pieces.iter().map_while(parse).collect();
    }
    let first_failure = AtomicUsize::new(usize::MAX);
    let attempt = |(index, piece)| {
        if index > first_failure.load(Ordering::Relaxed) {
            return None;
        }
        let result = parse(piece);
        if result.is_none() {
            first_failure.fetch_min(index, Ordering::Relaxed);
        }
        result
    };
    let results: Vec<_> = pieces.par_iter().enumerate().map(attempt).collect();
    results.into_iter().map_while(|result| result).collect()
}

fn first_cut(source: &[u8], openers: &[&str]) -> Option<usize> {
    let searched = source.get(MIN_PIECE_BYTES..source.len().checked_sub(MIN_PIECE_BYTES)?)?;
    let lines = memchr::memchr_iter(b'\n', searched).map(|end| MIN_PIECE_BYTES + end + 1);
    lines
        .filter(|&line| starts_with_any(&source[line..], openers))
        .map(|line| start_of_preamble(source, line))
        .find(|&start| start > 0)
}

#[test]
fn a_long_file_is_cut_above_the_decorators_of_its_declarations() {
    let declaration = format!("@cached\ndef f():\n{}", "    pass\n".repeat(600));
    let source = declaration.repeat(6);
    let pieces = cut(source.as_bytes(), &["def "]);
    let rows: Vec<_> = pieces.iter().map(|piece| piece.origin.row).collect();
    assert_eq!(rows, [0, 1204, 2408]);
    assert!(pieces.iter().all(|piece| piece.source.starts_with(b"@")));
    assert_eq!(cut(source.as_bytes(), &[]).len(), 1);
}
