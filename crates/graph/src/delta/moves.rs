//! Finds the files that have moved: one is gone, and a new one has most of its lines.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{hash, paths};

use super::{revisions::Revision, version::FileVersion};

/// A line that more of the deleted files have than this is no sign of any one of them. Leaving such
/// lines out of the search keeps it linear.
const MAX_FILES_PER_LINE: usize = 8;

/// Which of several likenesses is taken first. Lower is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    shared_percent: Reverse<usize>,
    has_other_name: bool,
    deleted: usize,
    added: usize,
}

pub(super) fn join_moved_files(mut files: Vec<Revision>) -> Vec<Revision> {
    for Likeness { deleted, added, .. } in likenesses(&files) {
        if files[added].before.is_none() && files[deleted].before.is_some() {
            files[added].before = files[deleted].before.take();
            files[added].is_in_tree &= files[deleted].is_in_tree;
        }
    }
    files.retain(|file| file.before.is_some() || file.after.is_some());
    files
}

/// Each deleted and added file that share half of their text, the most alike first.
fn likenesses(files: &[Revision]) -> Vec<Likeness> {
    let mut deleted_lines = FxHashMap::default();
    let mut deleted_by_key = FxHashMap::<i64, Vec<usize>>::default();
    for (index, file) in files.iter().enumerate() {
        if let (Some(old), None) = (&file.before, &file.after) {
            let lines = distinct_lines(old);
            for key in keys(old, &lines) {
                deleted_by_key.entry(key).or_default().push(index);
            }
            deleted_lines.insert(index, lines);
        }
    }
    deleted_by_key.retain(|_, files| files.len() <= MAX_FILES_PER_LINE);

    let mut found = Vec::new();
    for (added, file) in files.iter().enumerate() {
        let (None, Some(new)) = (&file.before, &file.after) else {
            continue;
        };
        let lines = distinct_lines(new);
        for deleted in likeliest(&keys(new, &lines), &deleted_by_key) {
            let old_lines = &deleted_lines[&deleted];
            let larger = byte_count(&lines).max(byte_count(old_lines));
            let shared = byte_count(lines.intersection(old_lines));
            let old_path = files[deleted].latest().path();
            if 2 * shared >= larger {
                found.push(Likeness {
                    shared_percent: Reverse((100 * shared).checked_div(larger).unwrap_or(100)),
                    has_other_name: paths::file_name(old_path) != paths::file_name(new.path()),
                    deleted,
                    added,
                });
            }
        }
    }
    found.sort();
    found
}

/// The few deleted files that have the most of these keys.
fn likeliest(keys: &[i64], deleted_by_key: &FxHashMap<i64, Vec<usize>>) -> Vec<usize> {
    let mut votes = FxHashMap::<usize, usize>::default();
    for files in keys.iter().filter_map(|key| deleted_by_key.get(key)) {
        for &file in files {
            *votes.entry(file).or_default() += 1;
        }
    }
    let mut files: Vec<_> = votes.keys().copied().collect();
    files.sort_by_key(|file| (Reverse(votes[file]), *file));
    files.truncate(MAX_FILES_PER_LINE);
    files
}

/// What a file is looked up by: its lines, and its name, which is all that an empty one has.
fn keys(file: &FileVersion, lines: &FxHashSet<&str>) -> Vec<i64> {
    let mut keys: Vec<_> = lines.iter().map(hash).collect();
    keys.push(hash(paths::file_name(file.path())));
    keys
}

fn distinct_lines(file: &FileVersion) -> FxHashSet<&str> {
    let lines = file.source().text.lines().map(str::trim);
    lines.filter(|line| !line.is_empty()).collect()
}

fn byte_count<'t>(lines: impl IntoIterator<Item = &'t &'t str>) -> usize {
    lines.into_iter().map(|line| line.len()).sum()
}
