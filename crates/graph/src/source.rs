//! The text of an indexed file, by line.

use sliver_model::{Error, Lines, Result};
use sliver_store::File;
use sliver_workspace::Workspace;

/// A file's text, known to be the text that was indexed.
pub struct Source {
    pub text: String,
    pub hash: i64,
    /// Where each line starts, and where one more would.
    starts: Vec<usize>,
}

impl Source {
    pub fn new(text: String) -> Self {
        let mut starts = vec![0];
        starts.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1));
        if starts.last() != Some(&text.len()) {
            starts.push(text.len());
        }
        Self {
            hash: sliver_model::hash(&text),
            text,
            starts,
        }
    }

    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// Without the last line end. Lines past the end of the file are empty.
    pub fn slice(&self, lines: Lines) -> &str {
        let start = self.end_of(lines.first.saturating_sub(1));
        let end = self.end_of(lines.last);
        let text = self.text.get(start..end).unwrap_or_default();
        text.strip_suffix('\n').unwrap_or(text)
    }

    pub fn line(&self, number: u32) -> &str {
        self.slice(Lines::new(number, number))
    }

    /// The line that holds a byte.
    pub fn line_at(&self, offset: u32) -> u32 {
        self.starts
            .partition_point(|&start| start <= offset as usize) as u32
    }

    /// The offset of a line's first byte.
    pub fn start_of(&self, line: u32) -> u32 {
        self.end_of(line.saturating_sub(1)) as u32
    }

    fn end_of(&self, line: u32) -> usize {
        self.starts[line.min(self.line_count()) as usize]
    }
}

/// The only way in which text leaves the repository. Since it must match the hash of a file that
/// was indexed, a file that has become a link to a secret, say, gives an error and no text.
pub fn read_indexed(workspace: &Workspace, file: &File) -> Result<String> {
    let path = workspace.root().join(file.path.as_str());
    let saved = sliver_workspace::read_text(&path);
    match saved.map(|saved| sliver_languages::shown_text(&file.path, saved)) {
        Ok(text) if file.status.is_readable() && sliver_model::hash(&text) == file.hash => Ok(text),
        // Whatever kept it from being read, the next sync will record it.
        _ => Err(Error::Stale(file.path.clone())),
    }
}
