//! Cuts a long file between its top-level declarations, so that several cores can parse it.
//!
//! The cuts depend on the text alone, and never on the machine.

use memchr::memmem::rfind;

use crate::{
    recovery::{start_of_preamble, starts_with_any},
    tree::Origin,
};

/// It must be more than any prelude or declaration of a library has. Those are parsed under a lock,
/// and a worker that waits for a piece may take up other work that needs the same lock.
const MIN_FILE_BYTES: usize = 32 << 10;
/// About a millisecond of parsing, which is worth handing to another thread.
const MIN_PIECE_BYTES: usize = 8 << 10;

pub struct Piece<'s> {
    pub source: &'s [u8],
    pub origin: Origin,
}

/// A declaration is known by a line that starts with one of `openers`. A short file gives no pieces.
pub fn cut<'s>(source: &'s [u8], openers: &[&str]) -> Vec<Piece<'s>> {
    if source.len() < MIN_FILE_BYTES {
        return Vec::new();
    }
    let mut pieces = Vec::new();
    let mut origin = Origin::default();
    while origin.byte < source.len() {
        let rest = &source[origin.byte..];
        let end = first_cut(rest, openers).filter(|&end| !may_end_in_comment(&rest[..end]));
        let piece = &rest[..end.unwrap_or(rest.len())];
        pieces.push(Piece {
            source: piece,
            origin,
        });
        origin = origin.after(piece);
    }
    pieces
}

fn first_cut(source: &[u8], openers: &[&str]) -> Option<usize> {
    let searched = source.get(MIN_PIECE_BYTES..source.len().checked_sub(MIN_PIECE_BYTES)?)?;
    let lines = memchr::memchr_iter(b'\n', searched).map(|end| MIN_PIECE_BYTES + end + 1);
    lines
        .filter(|&line| starts_with_any(&source[line..], openers))
        .map(|line| start_of_preamble(source, line))
        .find(|&start| start > 0)
}

/// The start of a block comment need be no error by itself: `/* a/b` is also a regular expression.
fn may_end_in_comment(piece: &[u8]) -> bool {
    rfind(piece, b"/*") > rfind(piece, b"*/")
}

#[test]
fn a_long_file_is_cut_above_the_decorators_of_its_declarations() {
    let declaration = format!("@cached\ndef f():\n{}", "    pass\n".repeat(600));
    let source = declaration.repeat(8);
    let pieces = cut(source.as_bytes(), &["def "]);
    let rows: Vec<_> = pieces.iter().map(|piece| piece.origin.row).collect();
    assert_eq!(rows, [0, 1204, 2408, 3612]);
    assert!(pieces.iter().all(|piece| piece.source.starts_with(b"@")));
    assert_eq!(cut(source.as_bytes(), &[]).len(), 1);
}

#[test]
fn nothing_is_cut_inside_a_block_comment() {
    let source = format!("/* old/unused\n{}// */\n", "function f() {}\n".repeat(3000));
    assert_eq!(cut(source.as_bytes(), &["function "]).len(), 1);
}

#[test]
fn no_prelude_or_declaration_is_long_enough_to_be_cut() {
    let mut paths = vec![std::path::PathBuf::from("../../grammars")];
    let mut sizes = Vec::new();
    while let Some(path) = paths.pop() {
        if path.is_file() {
            sizes.push(path.metadata().unwrap().len() as usize);
        } else if !path.ends_with("cases") {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        }
    }
    assert!(sizes.into_iter().max().unwrap() < MIN_FILE_BYTES);
}
