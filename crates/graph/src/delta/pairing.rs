//! Says which symbol after a change is which one from before it, through renames and moves.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{Kind, hash, paths::child, words};

use super::{
    revisions::Revision,
    version::{Version, owner_title},
};

/// The share of their words that two symbols must have in common, to be one under two names or in
/// two files.
const RENAMED_LIKENESS: f32 = 0.75;
const MOVED_LIKENESS: f32 = 0.5;
/// Shorter symbols are alike by chance, so only the very same text makes them one.
const MIN_WORDS_FOR_LIKENESS: usize = 10;
/// Each old symbol is compared with no more new ones than this, which keeps the search linear.
const MAX_COMPARED: usize = 20;

/// A symbol or a file, before and after. At least one side is there.
#[derive(Clone, Copy)]
pub(super) struct Pair<'v> {
    pub old: Option<Placed<'v>>,
    pub new: Option<Placed<'v>>,
}

#[derive(Clone, Copy)]
pub(super) struct Placed<'v> {
    pub version: &'v Version,
    pub file: &'v Revision,
}

#[derive(Default)]
struct Unpaired<'v> {
    old: Vec<Placed<'v>>,
    new: Vec<Placed<'v>>,
}

#[derive(Default)]
struct Pairing<'v> {
    pairs: Vec<Pair<'v>>,
    /// The new name of each type that was renamed.
    renamed_types: FxHashMap<&'v str, &'v str>,
}

pub(super) fn pair_up(files: &[Revision]) -> Vec<Pair<'_>> {
    let mut pairing = Pairing::default();
    // Outer symbols go first, so that the members of a renamed class are still known by name.
    let mut by_depth = BTreeMap::<(usize, usize), Unpaired>::new();
    for (index, file) in files.iter().enumerate() {
        let placed = |version| Placed { version, file };
        pairing.pairs.push(Pair {
            old: file.before.as_ref().map(|old| placed(&old.top)),
            new: file.after.as_ref().map(|new| placed(&new.top)),
        });
        for old in file.before.iter().flat_map(|old| &old.symbols) {
            let level = by_depth.entry((depth(old), index)).or_default();
            level.old.push(placed(old));
        }
        for new in file.after.iter().flat_map(|new| &new.symbols) {
            let level = by_depth.entry((depth(new), index)).or_default();
            level.new.push(placed(new));
        }
    }
    let mut left = Unpaired::default();
    for mut level in by_depth.into_values() {
        pairing.pair_within_file(&mut level);
        left.old.extend(level.old);
        left.new.extend(level.new);
    }
    pairing.pair_by(&mut left, Pairing::title, |old, new| {
        likeness(old, new) >= MOVED_LIKENESS
    });
    pairing.finish(left)
}

impl<'v> Pairing<'v> {
    fn pair_within_file(&mut self, left: &mut Unpaired<'v>) {
        // Overloads share a title, and their numbers shift when one is put in.
        let with_text = |this: &Self, version: &Version, age| {
            format!("{} {}", this.title(version, age), hash(version.text()))
        };
        self.pair_by(left, with_text, |_, _| true);
        let with_signature = |this: &Self, version: &Version, age| {
            this.title(version, age) + &version.symbol.signature
        };
        self.pair_by(left, with_signature, |_, _| true);
        self.pair_by(left, Self::title, |_, _| true);

        let text_without_name = |this: &Self, version: &Version, age| {
            let text = words_without_name(version).join(" ");
            this.place(version, age) + &text
        };
        self.pair_by(left, text_without_name, |_, _| true);
        self.pair_by(left, Self::place, |old, new| {
            words_without_name(old).len() >= MIN_WORDS_FOR_LIKENESS
                && likeness(old, new) >= RENAMED_LIKENESS
        });
    }

    /// Pairs each old symbol with the first new one that has the same key and is accepted.
    fn pair_by(
        &mut self,
        left: &mut Unpaired<'v>,
        key: impl Fn(&Self, &Version, Age) -> String,
        accepts: impl Fn(&Version, &Version) -> bool,
    ) {
        if left.old.is_empty() || left.new.is_empty() {
            return;
        }
        let mut waiting = BTreeMap::<String, VecDeque<Placed>>::new();
        for new in left.new.drain(..) {
            let key = key(self, new.version, Age::New);
            waiting.entry(key).or_default().push_back(new);
        }
        for old in std::mem::take(&mut left.old) {
            let queue = waiting.entry(key(self, old.version, Age::Old)).or_default();
            let mut nearest = queue.iter().take(MAX_COMPARED);
            let position = nearest.position(|new| accepts(old.version, new.version));
            match position.and_then(|position| queue.remove(position)) {
                Some(new) => self.join(old, new),
                None => left.old.push(old),
            }
        }
        left.new.extend(waiting.into_values().flatten());
        left.new.sort_by_key(|new| new.version.symbol.lines.first);
    }

    fn join(&mut self, old: Placed<'v>, new: Placed<'v>) {
        let (before, after) = (&old.version.symbol, &new.version.symbol);
        if before.name != after.name && !before.kind.has_body() && before.kind != Kind::Field {
            self.renamed_types.insert(&before.name, &after.name);
        }
        self.pairs.push(Pair {
            old: Some(old),
            new: Some(new),
        });
    }

    /// The title that a symbol has, or that it would have now if only its owners were renamed.
    fn title(&self, version: &Version, age: Age) -> String {
        child(&self.owner(version, age), &version.symbol.name)
    }

    /// What a renamed symbol keeps: its owner and its kind.
    fn place(&self, version: &Version, age: Age) -> String {
        format!("{} {} ", self.owner(version, age), version.symbol.kind)
    }

    fn owner(&self, version: &Version, age: Age) -> String {
        let mut names: Vec<&str> = owner_title(&version.symbol).split('.').collect();
        if age == Age::Old {
            for name in &mut names {
                *name = self.renamed_types.get(name).unwrap_or(name);
            }
        }
        names.join(".")
    }

    fn finish(mut self, left: Unpaired<'v>) -> Vec<Pair<'v>> {
        for old in left.old {
            if !is_hidden_by_syntax_error(old) {
                self.pairs.push(Pair {
                    old: Some(old),
                    new: None,
                });
            }
        }
        for new in left.new {
            self.pairs.push(Pair {
                old: None,
                new: Some(new),
            });
        }
        self.pairs
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Age {
    Old,
    New,
}

/// A half-typed file may lose symbols that are still written in it.
fn is_hidden_by_syntax_error(old: Placed) -> bool {
    let first_line = old.version.text().lines().next().unwrap_or_default();
    old.file.new_syntax_error().is_some() && old.file.latest().source().text.contains(first_line)
}

fn depth(version: &Version) -> usize {
    let owner = owner_title(&version.symbol);
    owner.split('.').filter(|name| !name.is_empty()).count()
}

fn words_without_name(version: &Version) -> Vec<&str> {
    let words = words::identifiers(version.text());
    words.filter(|word| *word != version.symbol.name).collect()
}

/// From 0 to 1: how many of their distinct words two symbols share.
fn likeness(old: &Version, new: &Version) -> f32 {
    let old_words: FxHashSet<_> = words_without_name(old).into_iter().collect();
    let new_words: FxHashSet<_> = words_without_name(new).into_iter().collect();
    let total = old_words.len() + new_words.len();
    if total == 0 {
        return 1.0;
    }
    2.0 * old_words.intersection(&new_words).count() as f32 / total as f32
}
