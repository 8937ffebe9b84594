//! Git's form of a unified diff, on bytes. Git applies it to UTF-16 too, as lines that end in `\n`.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

/// With little context, the patches of several renames can mostly be applied one after another.
const CONTEXT_LINES: usize = 1;

#[derive(Default)]
pub struct Diff {
    pub bytes: Vec<u8>,
    pub has_trailing_space: bool,
}

impl Diff {
    pub fn add(&mut self, old_path: &str, new_path: &str, old: &[u8], new: &[u8]) {
        let (from, to) = (
            quoted(&format!("a/{old_path}")),
            quoted(&format!("b/{new_path}")),
        );
        self.write(&format!("diff --git {from} {to}\n"));
        if old_path != new_path {
            self.write(&format!(
                "rename from {}\nrename to {}\n",
                quoted(old_path),
                quoted(new_path)
            ));
        }
        self.write(&format!("--- {from}\n+++ {to}\n"));

        let (old, new) = (lines(old), lines(new));
        let changes = similar::capture_diff_slices(Algorithm::Patience, &old, &new);
        for hunk in similar::group_diff_ops(changes, CONTEXT_LINES) {
            let (first, last) = (hunk[0], hunk[hunk.len() - 1]);
            let removed = extent(first.old_range().start..last.old_range().end);
            let added = extent(first.new_range().start..last.new_range().end);
            self.write(&format!("@@ -{removed} +{added} @@\n"));
            for change in hunk {
                let (tag, before, after) = change.as_tag_tuple();
                if tag == DiffTag::Equal {
                    self.write_lines(b' ', &old[before]);
                } else {
                    self.write_lines(b'-', &old[before]);
                    self.write_lines(b'+', &new[after]);
                }
            }
        }
    }

    fn write(&mut self, text: &str) {
        self.bytes.extend(text.as_bytes());
    }

    fn write_lines(&mut self, sign: u8, lines: &[&[u8]]) {
        for line in lines {
            let content = line.strip_suffix(b"\n").unwrap_or(line);
            self.has_trailing_space |=
                sign == b'+' && content.last().is_some_and(u8::is_ascii_whitespace);
            self.bytes.push(sign);
            self.bytes.extend(*line);
            if !line.ends_with(b"\n") {
                self.write("\n\\ No newline at end of file\n");
            }
        }
    }
}

fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

fn extent(lines: Range<usize>) -> String {
    format!("{},{}", lines.start + 1, lines.len())
}

/// A path as git reads it: in quotes and with octal escapes, unless it is plain.
fn quoted(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\\');
    if path.bytes().all(is_plain) {
        return path.to_owned();
    }
    let mut text = String::from('"');
    for byte in path.bytes() {
        if is_plain(byte) || byte == b' ' {
            text.push(byte.into());
        } else {
            text.push_str(&format!("\\{byte:03o}"));
        }
    }
    text + "\""
}
