//! The lines by which two versions of a symbol differ, less those that only follow a rename.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag};
use sliver_model::paths;

use super::{pairing::Pair, version::Version};

/// Past this the diff of one symbol gets coarser, which only makes the edit look larger.
const DIFF_TIME: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Edit {
    pub hunks: Vec<Hunk>,
    /// How many other lines differ only in the space around them.
    pub reindented: usize,
}

/// Some lines, and those that have taken their place. Blank lines are left out.
pub struct Hunk {
    /// Where it is in the new text.
    pub line: u32,
    pub removed: Vec<String>,
    /// Each with its number.
    pub added: Vec<(u32, String)>,
}

/// The words that the renames and moves of a diff replace, and how many lines follow each.
#[derive(Default)]
pub(super) struct Renames<'v> {
    /// The new words for each old one.
    followers: FxHashMap<&'v str, FxHashMap<&'v str, usize>>,
}

impl Edit {
    pub fn is_empty(&self) -> bool {
        self.hunks.is_empty() && self.reindented == 0
    }

    pub fn removed_count(&self) -> usize {
        self.hunks.iter().map(|hunk| hunk.removed.len()).sum()
    }

    pub fn added_count(&self) -> usize {
        self.hunks.iter().map(|hunk| hunk.added.len()).sum()
    }

    /// All that is written in a new symbol or file.
    pub(super) fn adding(new: &Version) -> Self {
        let lines = new.symbol.with_comment();
        let mut added = Vec::new();
        for line in lines.iter() {
            let text = new.source.line(line);
            if !text.trim().is_empty() {
                added.push((line, text.to_owned()));
            }
        }
        let mut edit = Self::default();
        edit.push(lines.first, Vec::new(), added);
        edit
    }

    pub(super) fn between(old: &Version, new: &Version, renames: &mut Renames) -> Self {
        let (before, after) = (own_texts(old), own_texts(new));
        let mut edit = Self::default();
        if before == after {
            return edit;
        }
        let deadline = Some(Instant::now() + DIFF_TIME);
        let (old_keys, new_keys) = (trimmed(&before), trimmed(&after));
        for change in
            similar::capture_diff_slices_deadline(Algorithm::Myers, &old_keys, &new_keys, deadline)
        {
            let (tag, from, to) = change.as_tag_tuple();
            let side_by_side = from.clone().zip(to.clone());
            if tag == DiffTag::Equal {
                edit.reindented += side_by_side.filter(|&(a, b)| before[a] != after[b]).count();
                continue;
            }
            let (mut from, mut to): (Vec<_>, Vec<_>) = (from.collect(), to.collect());
            let following_line = new.own_lines.get(change.new_range().start);
            if from.len() == to.len() {
                (from, to) = side_by_side
                    .filter(|&(a, b)| !renames.count_if_followed(before[a], after[b]))
                    .unzip();
            }
            let removed = from.iter().map(|&index| before[index].to_owned());
            let added = to
                .iter()
                .map(|&index| (new.own_lines[index], after[index].to_owned()));
            let line = *following_line.unwrap_or(&new.symbol.lines.last);
            edit.push(line, removed.collect(), added.collect());
        }
        edit
    }

    fn push(&mut self, line: u32, removed: Vec<String>, added: Vec<(u32, String)>) {
        if !removed.is_empty() || !added.is_empty() {
            self.hunks.push(Hunk {
                line: added.first().map_or(line, |&(first, _)| first),
                removed,
                added,
            });
        }
    }
}

impl<'v> Renames<'v> {
    pub fn of(pairs: &[Pair<'v>]) -> Self {
        let mut renames = Self::default();
        for pair in pairs {
            if let Some((old, new)) = replaced_word(pair) {
                renames.followers.entry(old).or_default().insert(new, 0);
            }
        }
        renames
    }

    /// How many lines have changed in nothing but the name of this symbol or file.
    pub fn lines_following(&self, pair: &Pair) -> usize {
        let count = replaced_word(pair).and_then(|(old, new)| self.followers.get(old)?.get(new));
        count.copied().unwrap_or(0)
    }

    /// Like [`Self::lines_following`], but the lines are given only to the first of the symbols or
    /// files that share a new name.
    pub fn take_lines_following(&mut self, pair: &Pair) -> usize {
        let count =
            replaced_word(pair).and_then(|(old, new)| self.followers.get_mut(old)?.get_mut(new));
        count.map_or(0, std::mem::take)
    }

    pub fn differ_otherwise(&self, old: &str, new: &str) -> bool {
        self.replacements(old, new).is_none()
    }

    fn count_if_followed(&mut self, old: &str, new: &str) -> bool {
        let Some(mut replacements) = self.replacements(old, new) else {
            return false;
        };
        replacements.dedup();
        for (old, new) in replacements {
            let counts = self.followers.get_mut(old);
            if let Some(count) = counts.and_then(|counts| counts.get_mut(new)) {
                *count += 1;
            }
        }
        true
    }

    /// The renames that turn one line into the other, if they do.
    fn replacements<'t>(&self, old: &'t str, new: &'t str) -> Option<Vec<(&'t str, &'t str)>> {
        let (old_tokens, new_tokens) = (tokens(old), tokens(new));
        if old_tokens.len() != new_tokens.len() {
            return None;
        }
        let mut replacements = Vec::new();
        for (old, new) in old_tokens.into_iter().zip(new_tokens) {
            if old != new {
                self.followers.get(old)?.get(new)?;
                replacements.push((old, new));
            }
        }
        Some(replacements)
    }
}

fn replaced_word<'v>(pair: &Pair<'v>) -> Option<(&'v str, &'v str)> {
    let (old, new) = (&pair.old?.version.symbol, &pair.new?.version.symbol);
    if !old.id.is_file() {
        return (old.name != new.name).then_some((&old.name, &new.name));
    }
    let (old_name, new_name) = (paths::module_name(&old.path), paths::module_name(&new.path));
    if old_name != new_name {
        return Some((old_name, new_name));
    }
    // Its folder may have been renamed.
    let old_folders = paths::parent(paths::module_path(&old.path)).rsplit('/');
    let new_folders = paths::parent(paths::module_path(&new.path)).rsplit('/');
    old_folders.zip(new_folders).find(|(old, new)| old != new)
}

/// Whole words, and each other character by itself.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let after_word =
            text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '$');
        let length = (text.len() - after_word.len()).max(first.len_utf8());
        tokens.push(&text[..length]);
        text = &text[length..];
    }
    tokens
}

fn own_texts(version: &Version) -> Vec<&str> {
    let lines = version.own_lines.iter();
    lines.map(|&line| version.source.line(line)).collect()
}

fn trimmed<'t>(lines: &[&'t str]) -> Vec<&'t str> {
    lines.iter().map(|line| line.trim()).collect()
}
