//! Words hits without their text: the lines of a few, or the count of many, with each folder once.
//!
//! ```text
//! src/api/ orders.ts:12,40 users.ts×7
//! docs/guide.md:3
//! ```

use rustc_hash::FxHashSet;
use sliver_model::paths;
use sliver_retrieval::Hit;

use super::by_file;
use crate::{tokens::count_tokens, wording::counted};

/// The lines of this many hits cost little more than their count, and can be read at once.
const MAX_LINES_LISTED: usize = 2;
/// What the heading costs, with the count of the files that are left over.
const FRAME_TOKENS: usize = 10;

/// The first of some files, as many as there was room for.
pub struct Tally {
    pub text: String,
    pub files: usize,
}

struct Folder<'a> {
    path: &'a str,
    entries: Vec<String>,
}

/// `files` holds the hits of each file.
pub fn of_files(files: &[Vec<&Hit>], tokens: usize) -> Tally {
    let mut folders: Vec<Folder> = Vec::new();
    let mut spent = 0;
    for hits in files {
        let file = &hits[0].symbol.path;
        let path = paths::parent(file);
        let entry = format!("{}{}", paths::file_name(file), lines_or_count(hits));
        let known = folders.iter().rposition(|folder| folder.path == path);
        spent += count_tokens(&format!(" {entry}"));
        if known.is_none() {
            spent += count_tokens(&format!("{path}/\n")) + 1;
        }
        if spent > tokens {
            break;
        }
        match known {
            Some(position) => folders[position].entries.push(entry),
            None => folders.push(Folder {
                path,
                entries: vec![entry],
            }),
        }
    }
    let rows: Vec<_> = folders.iter().map(Folder::row).collect();
    Tally {
        text: rows.join("\n"),
        files: folders.iter().map(|folder| folder.entries.len()).sum(),
    }
}

/// The files that have hits in `rest` and none in `shown`. It is empty if there are none.
pub fn of_other_files(shown: &[Hit], rest: &[Hit], tokens: usize) -> String {
    let shown_files: FxHashSet<_> = shown.iter().map(Hit::file).collect();
    let files = by_file(rest.iter().filter(|hit| !shown_files.contains(&hit.file())));
    if files.is_empty() {
        return String::new();
    }
    also_in(&files, tokens)
}

/// Ends a reply with the files whose hits are not shown.
pub fn also_in(files: &[Vec<&Hit>], tokens: usize) -> String {
    let tally = of_files(files, tokens.saturating_sub(FRAME_TOKENS));
    match files.len() - tally.files {
        0 => format!("also in:\n{}", tally.text),
        _ if tally.files == 0 => format!("also in {}", counted(files.len(), "file")),
        left => format!("also in:\n{}\n+{}", tally.text, counted(left, "file")),
    }
}

/// The last row of a file of which these hits are not shown.
pub fn in_shown_file(hits: &[&Hit]) -> String {
    if hits.len() > MAX_LINES_LISTED {
        return format!("+{} more", hits.len());
    }
    format!("also {}", line_numbers(hits))
}

fn lines_or_count(hits: &[&Hit]) -> String {
    if hits.len() > MAX_LINES_LISTED {
        return format!("×{}", hits.len());
    }
    format!(":{}", line_numbers(hits))
}

fn line_numbers(hits: &[&Hit]) -> String {
    let numbers: Vec<_> = hits.iter().map(|hit| hit.line.to_string()).collect();
    numbers.join(",")
}

impl Folder<'_> {
    fn row(&self) -> String {
        if self.entries.len() == 1 || self.path.is_empty() {
            return paths::child(self.path, &self.entries.join(" "));
        }
        format!("{}/ {}", self.path, self.entries.join(" "))
    }
}
