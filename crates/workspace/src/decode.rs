//! Turns the bytes of a file into text.

use std::{
    fs,
    io::{self, Read},
    path::Path,
};

use sliver_model::IndexStatus;

/// How many bytes at the start of a file are searched for a run of zeros.
const BINARY_PROBE_BYTES: usize = 1000;

/// Reads UTF-8, or what a byte order mark says, and gives it Unix line ends.
pub fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return text.into_owned();
    }
    let text = text.replace("\r\n", "\n");
    // A stray CR among LF lines is no line end to git, grep or sed, whose numbers ours must match.
    if text.matches('\r').count() > text.matches('\n').count() {
        return text.replace('\r', "\n");
    }
    text
}

/// Refuses anything but a regular file, since opening a pipe would wait for ever.
pub fn read_text(path: &Path) -> io::Result<String> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    Ok(decode(&fs::read(path)?))
}

/// One read of a file's first bytes, which waits for nothing if that has become a pipe.
pub fn read_start(path: &Path, buffer: &mut [u8]) -> io::Result<usize> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        rustix::fs::OFlags::NONBLOCK.bits() as i32,
    );
    options.read(true).open(path)?.read(buffer)
}

/// The text of a file that the walk has just seen to be a regular one.
pub fn read_source(path: &Path) -> Result<String, IndexStatus> {
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) => {
            tracing::debug!("cannot read {}: {error}", path.display());
            return Err(IndexStatus::Unreadable);
        }
    };
    // Decoding what is plainly binary is the slowest way to find that out. Shorter runs of zeros
    // occur in UTF-16.
    let mut runs = bytes.windows(4).take(BINARY_PROBE_BYTES);
    if runs.any(|run| run == [0; 4]) {
        return Err(IndexStatus::Binary);
    }
    Ok(decode(&bytes))
}

/// A last line counts whether or not it ends in a line break.
pub fn line_count(text: &str) -> usize {
    let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).count();
    if text.is_empty() || text.ends_with('\n') {
        breaks
    } else {
        breaks + 1
    }
}

#[test]
fn byte_order_marks_and_windows_line_ends_are_taken_out() {
    assert_eq!(decode(b"\xEF\xBB\xBFa\r\nb"), "a\nb");
    assert_eq!(decode(b"\xFF\xFEa\0\r\0\n\0"), "a\n");
}

#[test]
fn a_lone_cr_ends_a_line_only_where_most_lines_end_so() {
    assert_eq!(decode(b"a\rb\rc\n"), "a\nb\nc\n");
    assert_eq!(decode(b"a\nb\rc\n"), "a\nb\rc\n");
}

#[test]
fn a_last_line_needs_no_line_break() {
    assert_eq!(["", "a", "a\n", "a\nb"].map(line_count), [0, 1, 1, 2]);
}
