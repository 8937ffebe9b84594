//! Cuts a file into passages, and counts the terms of each.
//!
//! A passage is a whole function, or a stretch of lines between functions.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use sliver_model::{Def, Kind, Lines};
use sliver_store::{Passage, PassageIndexBuilder, Posting, Term};

use super::terms::for_each_term;

/// In lines. A longer function is ranked piece by piece.
const LONGEST_FUNCTION: u32 = 150;
const PIECE_LINES: u32 = 60;
/// In lines. A constant or a field that is longer gets a passage of its own.
const LONGEST_SMALL_VALUE: u32 = 5;

/// The lines of a passage, with the definition that they belong to.
struct Stretch {
    lines: Lines,
    /// A position among the file's definitions.
    owner: Option<usize>,
}

type Postings = FxHashMap<Term, Posting>;

pub fn index_passages(text: &str, defs: &[Def]) -> PassageIndexBuilder {
    let lines: Vec<&str> = text.lines().collect();
    let declarations = declarations_outside_bodies(defs);
    let mut builder = PassageIndexBuilder::default();
    let mut postings = Postings::default();
    for stretch in cut(&lines, defs) {
        let own_lines = &lines[stretch.lines.first as usize - 1..stretch.lines.last as usize];
        let length = count_terms(own_lines, &mut postings);
        let owner = stretch.owner.map(|index| &defs[index]);
        match owner {
            Some(owner) => mark_owner(owner, stretch.lines, &mut postings),
            None => mark_declarations(&declarations, stretch.lines, &mut postings),
        }
        let passage = Passage {
            lines: stretch.lines,
            length,
            is_function: owner.is_some_and(|owner| owner.kind.has_body()),
        };
        builder.add(passage, postings.drain());
    }
    builder
}

/// Blank lines neither start nor end a stretch.
fn cut(lines: &[&str], defs: &[Def]) -> Vec<Stretch> {
    let owners = owners_by_line(lines.len(), defs);
    let mut stretches: Vec<Stretch> = Vec::new();
    for (number, line) in (1..).zip(lines) {
        if line.trim_start().is_empty() {
            continue;
        }
        let owner = owners[number as usize];
        let stays_whole = owner.is_some_and(|index| is_kept_whole(&defs[index]));
        if let Some(last) = stretches.last_mut()
            && last.owner == owner
            && (stays_whole || number - last.lines.first < PIECE_LINES)
        {
            last.lines.last = number;
        } else {
            let lines = Lines::new(number, number);
            stretches.push(Stretch { lines, owner });
        }
    }
    stretches
}

/// For each line number, the innermost definition around it that has passages of its own.
fn owners_by_line(line_count: usize, defs: &[Def]) -> Vec<Option<usize>> {
    let mut outermost_first: Vec<usize> = (0..defs.len()).collect();
    outermost_first.retain(|&index| has_own_passages(&defs[index]));
    outermost_first.sort_by_key(|&index| Reverse(defs[index].lines.count()));

    let mut owners: Vec<Option<usize>> = vec![None; line_count + 1];
    for index in outermost_first {
        let def = &defs[index];
        if let Some(&Some(outer)) = owners.get(def.lines.first as usize)
            && is_kept_whole(&defs[outer])
        {
            continue;
        }
        if let Some(own) = owners.get_mut(def.comment_line as usize..=def.lines.last as usize) {
            own.fill(Some(index));
        }
    }
    owners
}

fn has_own_passages(def: &Def) -> bool {
    def.kind.has_body()
        || def.kind.is_class_like()
        || def.kind == Kind::Heading
        || def.lines.count() > LONGEST_SMALL_VALUE
}

fn is_kept_whole(def: &Def) -> bool {
    def.kind.has_body() && def.lines.count() <= LONGEST_FUNCTION
}

/// The definitions that are neither functions nor directly inside one, sorted by line.
fn declarations_outside_bodies(defs: &[Def]) -> Vec<&Def> {
    let mut declarations = Vec::new();
    for def in defs {
        let parent = def.parent.map(|parent| &defs[parent.index()]);
        if !def.kind.has_body() && !parent.is_some_and(|parent| parent.kind.has_body()) {
            declarations.push(def);
        }
    }
    declarations.sort_by_key(|def| def.lines.first);
    declarations
}

/// Gives the number of terms, repeats included.
fn count_terms(lines: &[&str], postings: &mut Postings) -> u32 {
    let mut total = 0;
    for line in lines {
        for_each_term(line, |term| {
            let posting = postings.entry(term).or_default();
            posting.count = posting.count.saturating_add(1);
            total += 1;
        });
    }
    total
}

/// A function's name belongs to all of its passages, and a class's only to the first.
fn mark_owner(owner: &Def, lines: Lines, postings: &mut Postings) {
    let mut enclosing = owner.qualified.as_str();
    if lines.first <= owner.lines.first || owner.kind.has_body() {
        for_each_term(&owner.name, |term| {
            postings.entry(term).or_default().in_name = true;
        });
        enclosing = enclosing.rsplit_once('.').map_or("", |(outer, _)| outer);
    }
    mark_in_owner(enclosing, postings);
}

fn mark_declarations(declarations: &[&Def], lines: Lines, postings: &mut Postings) {
    let start = declarations.partition_point(|def| def.lines.first < lines.first);
    let end = declarations.partition_point(|def| def.lines.first <= lines.last);
    for def in &declarations[start..end] {
        mark_in_owner(&def.name, postings);
    }
}

fn mark_in_owner(name: &str, postings: &mut Postings) {
    for_each_term(name, |term| {
        postings.entry(term).or_default().in_owner = true;
    });
}
