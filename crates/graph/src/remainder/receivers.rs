//! Whether the receiver at a site is spelt like a symbol's class or module. Facts keep no names of
//! variables, so this is read off the line.

use std::cell::RefCell;

use rustc_hash::FxHashSet;
use sliver_model::{FileId, Result, words};

use super::Subject;
use crate::{Graph, UseSite};

/// A common name has sites in hundreds of files, and reading them all would make a lookup slow.
const MAX_FILES_READ: usize = 48;

/// `db` and `ctx` are abbreviations, but a longer word is a word of its own.
const MAX_ABBREVIATION_CHARS: usize = 4;

pub(super) struct Receivers<'g> {
    graph: &'g Graph<'g>,
    name: String,
    /// The words of the class's or the module's name, in lower case.
    holder: Vec<String>,
    files_read: RefCell<FxHashSet<FileId>>,
}

impl<'g> Receivers<'g> {
    pub fn new(graph: &'g Graph, subject: &Subject) -> Self {
        Self {
            graph,
            name: subject.name().to_owned(),
            holder: words::each_part(subject.holder_name())
                .map(str::to_lowercase)
                .collect(),
            files_read: RefCell::default(),
        }
    }

    /// It is false for a file beyond the limit on reading.
    pub fn is_spelt_alike(&self, site: &UseSite) -> Result<bool> {
        let mut files_read = self.files_read.borrow_mut();
        if files_read.len() == MAX_FILES_READ && !files_read.contains(&site.file) {
            return Ok(false);
        }
        files_read.insert(site.file);
        let source = self.graph.source(site.file)?;
        let line = source.line(site.line);
        for before in before_each_access(line, &self.name) {
            let receiver = words::identifiers(before).last().unwrap_or_default();
            for word in words::each_part(receiver).map(str::to_lowercase) {
                if self.holder.iter().any(|whole| stands_for(&word, whole)) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// Whether a line takes a member of this name, and each time from `super`, `super(…)` or `parent::`.
pub(super) fn is_only_on_super(line: &str, name: &str) -> bool {
    let receivers = before_each_access(line, name);
    for &(mut receiver) in &receivers {
        if line[receiver.len()..].starts_with("::") && receiver.ends_with("parent") {
            continue;
        }
        if receiver.ends_with(')')
            && let Some((callee, _)) = receiver.rsplit_once('(')
        {
            receiver = callee;
        }
        if words::identifiers(receiver).last() != Some("super") {
            return false;
        }
    }
    !receivers.is_empty()
}

/// The start of a line, up to each `.name`, `->name` or `::name` on it.
fn before_each_access<'l>(line: &'l str, name: &str) -> Vec<&'l str> {
    let mut starts = Vec::new();
    for (at, _) in line.match_indices(name) {
        let mut operators = [".", "->", "::"].into_iter();
        starts.extend(operators.find_map(|operator| line[..at].strip_suffix(operator)));
    }
    starts
}

/// Whether `word` is `whole`, its plural or an abbreviation of it.
fn stands_for(word: &str, whole: &str) -> bool {
    if word == whole || word.strip_suffix('s') == Some(whole) {
        return true;
    }
    let is_short = (2..=MAX_ABBREVIATION_CHARS).contains(&word.len());
    let mut letters = whole.chars();
    is_short
        && word.chars().next() == whole.chars().next()
        && word
            .chars()
            .all(|letter| letters.any(|other| other == letter))
}

#[test]
fn a_word_stands_for_its_singular_and_for_what_it_abbreviates() {
    assert!(stands_for("orders", "order") && stands_for("db", "database"));
    assert!(!stands_for("d", "database") && !stands_for("base", "database"));
}

#[test]
fn a_member_may_follow_an_arrow_or_two_colons() {
    assert_eq!(before_each_access("$cart->pay(pay)", "pay"), ["$cart"]);
    assert!(
        is_only_on_super("parent::pay();", "pay") && !is_only_on_super("$parent->pay();", "pay")
    );
}
