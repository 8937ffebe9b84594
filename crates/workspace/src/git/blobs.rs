//! Reads the contents of many files from git at once.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::Result;

use super::command::Git;
use crate::decode;

pub(super) enum Blob {
    Text(String),
    TooLarge,
    /// A partial clone has not fetched it.
    Missing,
}

/// Gives a blob for each of the ids.
pub(super) fn read(
    git: &Git,
    ids: &FxHashSet<&str>,
    max_bytes: usize,
) -> Result<FxHashMap<String, Blob>> {
    let mut blobs = FxHashMap::default();
    let ids: Vec<_> = ids.iter().copied().collect();
    let sizes = cat_file(git, "--batch-check=%(objectsize)", &ids)?;
    let mut wanted = Vec::new();
    for (id, size) in ids.iter().zip(String::from_utf8_lossy(&sizes).lines()) {
        match size.parse::<usize>() {
            Ok(size) if size <= max_bytes => wanted.push(*id),
            Ok(_) => {
                blobs.insert((*id).to_owned(), Blob::TooLarge);
            }
            Err(_) => {
                blobs.insert((*id).to_owned(), Blob::Missing);
            }
        }
    }
    let output = cat_file(git, "--batch=%(objectsize)", &wanted)?;
    let mut unread = output.as_slice();
    for id in wanted {
        let blob = match take_object(&mut unread) {
            Some(bytes) => Blob::Text(decode(bytes)),
            None => Blob::Missing,
        };
        blobs.insert(id.to_owned(), blob);
    }
    Ok(blobs)
}

fn cat_file(git: &Git, format: &str, ids: &[&str]) -> Result<Vec<u8>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let request = ids.join("\n") + "\n";
    git.ask(&["cat-file", format], &request)?.output()
}

/// Takes one answer of `git cat-file` off the front. That is a line with a size, so many bytes and
/// a line break, or else a line that says that the object is missing.
fn take_object<'a>(unread: &mut &'a [u8]) -> Option<&'a [u8]> {
    let header_end = memchr::memchr(b'\n', unread)?;
    let header = &unread[..header_end];
    *unread = &unread[header_end + 1..];
    let size: usize = str::from_utf8(header).ok()?.trim().parse().ok()?;
    let object = unread.get(..size)?;
    *unread = unread.get(size + 1..)?;
    Some(object)
}

#[test]
fn a_missing_object_does_not_shift_those_after_it() {
    let mut unread: &[u8] = b"2\na\n\n0123 missing\n1\nc\n";
    assert_eq!(take_object(&mut unread), Some(&b"a\n"[..]));
    assert_eq!(take_object(&mut unread), None);
    assert_eq!(take_object(&mut unread), Some(&b"c"[..]));
}
