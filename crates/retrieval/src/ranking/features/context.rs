//! The features that a passage has through the leaders: the few passages that are likeliest by
//! their own features. A fix seldom stops at the function that a report describes.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{FileId, Lines, Result, paths, words};
use sliver_store::Store;

use super::{Column, Table, log_count, shares_of_largest};
use crate::ranking::reading::Reading;

const LEADERS: usize = 8;
/// Passages that are fewer lines apart are neighbours.
const NEAR_LINES: u32 = 6;
/// Added to a share, which keeps its logarithm finite.
const BASE_SHARE: f32 = 0.02;
/// A shorter identifier is a keyword or a local variable.
const SHORTEST_TELLING_IDENTIFIER: usize = 4;

struct Leader<'t, 'a> {
    passage: &'t Reading<'a>,
    share: f32,
    identifiers: FxHashSet<&'a str>,
    name_words: Vec<&'t str>,
}

/// `shares` are the chances of `passages` by their own features, and add up to 1.
pub fn measure(store: &Store, passages: &[Reading], shares: &[f32]) -> Result<Vec<Column>> {
    let mut best_first: Vec<_> = (0..passages.len()).collect();
    best_first.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
    let leading = best_first.iter().take(LEADERS);
    let leaders: Vec<_> = leading
        .map(|&index| Leader::new(&passages[index], shares[index]))
        .collect();

    let mut table = Table::new(passages);
    add_place_in_file(&mut table, &best_first, shares);
    add_relations(&mut table, &leaders);
    add_shared_identifiers(&mut table, &leaders);
    let votes = votes_for_used_files(store, &leaders)?;
    table.add("file_used_by_leaders", |p| {
        log_share(votes.get(&p.file.id).copied().unwrap_or_default())
    });
    Ok(table.columns)
}

#[derive(Default)]
struct FileTally {
    passages: usize,
    share: f32,
}

fn add_place_in_file(table: &mut Table, best_first: &[usize], shares: &[f32]) {
    let mut files = FxHashMap::<FileId, FileTally>::default();
    let mut ranks = vec![0.0; shares.len()];
    for &index in best_first {
        let file = files.entry(table.passages[index].file.id).or_default();
        ranks[index] = log_count(file.passages);
        file.passages += 1;
        file.share += shares[index];
    }
    let mut of_others = Vec::new();
    for (passage, share) in table.passages.iter().zip(shares) {
        of_others.push(log_share(files[&passage.file.id].share - share));
    }
    table.add_values("rank_in_file", ranks);
    table.add_values("share_of_file_others", of_others);
    table.add("share_of_file", |p| log_share(files[&p.file.id].share));
    table.add("candidates_in_file", |p| {
        log_count(files[&p.file.id].passages)
    });
}

/// Each is the root of the shares of the other leaders that the passage is so related to.
fn add_relations<'t, 'a>(table: &mut Table<'t, 'a>, leaders: &[Leader<'t, 'a>]) {
    let mut add = |name, relation: fn(&Leader<'t, 'a>, &Reading<'a>) -> f32| {
        table.add(name, |passage| {
            let others = leaders.iter().filter(|leader| !leader.is(passage));
            let votes = others.map(|leader| leader.share * relation(leader, passage));
            votes.sum::<f32>().sqrt()
        });
    };
    add("called_by_leader", |l, p| l.calls(p).into());
    add("called_by_leader_in_file", |l, p| {
        (l.shares_file(p) && l.calls(p)).into()
    });
    add("calls_leader", |l, p| l.is_called_by(p).into());
    add("namesake_of_leader", |l, p| l.is_namesake(p).into());
    add("named_like_leader", Leader::likeness_of_name);
    add("beside_leader", |l, p| l.is_beside(p).into());
    add("in_class_of_leader", |l, p| l.shares_owner(p).into());
    add("in_folder_of_leader", |l, p| l.shares_folder(p).into());
}

/// Passages that have the same rare fields and callees are often changed together.
fn add_shared_identifiers(table: &mut Table, leaders: &[Leader]) {
    let mut holders = FxHashMap::<&str, Vec<usize>>::default();
    for &identifier in leaders.iter().flat_map(|leader| &leader.identifiers) {
        if identifier.len() >= SHORTEST_TELLING_IDENTIFIER {
            holders.entry(identifier).or_default();
        }
    }
    for (index, passage) in table.passages.iter().enumerate() {
        for identifier in &passage.overlap.identifiers {
            if let Some(found) = holders.get_mut(identifier)
                && found.last() != Some(&index)
            {
                found.push(index);
            }
        }
    }
    let mut sums = vec![0.0; table.passages.len()];
    for leader in leaders {
        for found in leader.identifiers.iter().filter_map(|id| holders.get(id)) {
            for &index in found {
                if !leader.is(&table.passages[index]) {
                    sums[index] += leader.share / found.len() as f32;
                }
            }
        }
    }
    let roots = sums.into_iter().map(f32::sqrt);
    table.add_values("identifiers_of_leaders", shares_of_largest(roots));
}

/// A report names what its author called, and the fault often lies in what that uses. So each
/// leader votes for the files that its own file uses.
fn votes_for_used_files(store: &Store, leaders: &[Leader]) -> Result<FxHashMap<FileId, f32>> {
    let mut voters = FxHashMap::<FileId, f32>::default();
    for leader in leaders {
        *voters.entry(leader.passage.file.id).or_default() += leader.share;
    }
    let mut votes = FxHashMap::default();
    for (voter, share) in voters {
        for link in store.links_from(voter)? {
            *votes.entry(link.to).or_default() += share;
        }
    }
    Ok(votes)
}

impl<'t, 'a> Leader<'t, 'a> {
    fn new(passage: &'t Reading<'a>, share: f32) -> Self {
        Self {
            passage,
            share,
            identifiers: passage.overlap.identifiers.iter().copied().collect(),
            name_words: words::parts(&passage.symbol.name),
        }
    }

    fn is(&self, other: &Reading) -> bool {
        self.shares_file(other) && self.passage.candidate.lines == other.candidate.lines
    }

    /// Calls are told by name, so that those which were not resolved count too.
    fn calls(&self, other: &Reading) -> bool {
        other.candidate.is_function
            && other.symbol.name != self.passage.symbol.name
            && self.identifiers.contains(other.symbol.name.as_str())
    }

    fn is_called_by(&self, other: &Reading) -> bool {
        let name = self.passage.symbol.name.as_str();
        self.passage.candidate.is_function
            && other.symbol.name != name
            && other.overlap.identifiers.contains(&name)
    }

    /// As an override, an overload or another platform's version is.
    fn is_namesake(&self, other: &Reading) -> bool {
        let own = &self.passage.symbol;
        other.candidate.is_function && own.name == other.symbol.name && own.id != other.symbol.id
    }

    /// The share of the words of its name that another function of its file has.
    fn likeness_of_name(&self, other: &Reading) -> f32 {
        if !self.shares_file(other) || !other.candidate.is_function {
            return 0.0;
        }
        let words = words::each_part(&other.symbol.name);
        let shared = words.filter(|word| self.name_words.contains(word)).count();
        (shared as f32 / self.name_words.len().max(1) as f32).min(1.0)
    }

    fn is_beside(&self, other: &Reading) -> bool {
        self.shares_file(other) && are_near(self.passage.candidate.lines, other.candidate.lines)
    }

    fn shares_owner(&self, other: &Reading) -> bool {
        let owner = self.passage.symbol.parent;
        owner.is_some() && (owner == other.symbol.parent || owner == Some(other.symbol.id))
    }

    fn shares_file(&self, other: &Reading) -> bool {
        self.passage.file.id == other.file.id
    }

    /// Only from another file.
    fn shares_folder(&self, other: &Reading) -> bool {
        !self.shares_file(other)
            && paths::parent(&self.passage.file.path) == paths::parent(&other.file.path)
    }
}

fn are_near(a: Lines, b: Lines) -> bool {
    a.first < b.last + NEAR_LINES && b.first < a.last + NEAR_LINES
}

fn log_share(share: f32) -> f32 {
    (share + BASE_SHARE).ln()
}
