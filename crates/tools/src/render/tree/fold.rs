//! Weighs files and folders, and finds the least weight that earns a row of the tree.

use std::collections::BTreeMap;

use sliver_graph::is_boilerplate;
use sliver_model::{Family, Role, paths};
use sliver_store::File;

/// The least weight when there is room for everything.
pub const OPEN_ALL: f32 = 0.0;

/// What docs, and all else that is not source, weigh beside source of the same size and rank.
const PROSE_FACTOR: f32 = 0.15;
const NON_SOURCE_FACTOR: f32 = 0.1;
/// A file that nothing uses still weighs something, and a much used one does not drown the rest.
const BASE_RANK: f32 = 0.3;
const RANK_EXPONENT: f32 = 0.6;
/// The top level is worth seeing even where it is this many times too light.
const TOP_LEVEL_ALLOWANCE: f32 = 30.0;
/// An entry this many times over the least weight is likely to be opened in turn.
const HEAVY_ENTRY_FACTOR: f32 = 3.0;
/// The search for the least weight starts this far above the weightiest entry, and goes down by
/// steps until so little is left that everything is shown.
const SEARCH_START_FACTOR: f32 = 100.0;
const SEARCH_STEP: f32 = 0.85;
const SEARCH_END: f32 = 0.01;

/// A file, or a folder of two files or more.
pub struct Node<'f> {
    /// A folder with a single entry is joined to it, so this may hold several slashes.
    pub name: &'f str,
    /// Weightiest first.
    pub files: Vec<&'f File>,
    /// How much of each file's path this node and those above it spell.
    prefix_len: usize,
    weight: f32,
    /// `None` for a file, and for a folder until it is first shown.
    children: Option<Vec<Node<'f>>>,
}

impl<'f> Node<'f> {
    fn new(files: Vec<&'f File>, parent_prefix_len: usize) -> Self {
        let first = files[0].path.as_str();
        let depths = files
            .iter()
            .map(|file| paths::shared_depth(first, &file.path));
        let shared_parts = first.split_inclusive('/').take(depths.min().unwrap_or(0));
        let prefix_len = shared_parts.map(str::len).sum();
        // Less than the sum, so that a thousand slight files do not crowd out one that matters.
        let squares: f32 = files.iter().map(|file| weight(file).powi(2)).sum();
        Self {
            name: &first[parent_prefix_len..prefix_len],
            files,
            prefix_len,
            weight: squares.sqrt(),
            children: None,
        }
    }

    pub fn is_folder(&self) -> bool {
        self.files.len() > 1
    }

    /// Its entries, if they get rows of their own.
    pub fn open_children(&self, min_weight: f32) -> Option<&[Self]> {
        let children = self.children.as_deref();
        children.filter(|children| is_worth_opening(children, min_weight))
    }
}

/// The entries of the folder whose path takes `prefix_len` bytes, weightiest first.
pub fn top_level<'f>(files: &[&'f File], prefix_len: usize) -> Vec<Node<'f>> {
    let mut weighed: Vec<_> = files.iter().map(|&file| (weight(file), file)).collect();
    weighed.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let files: Vec<_> = weighed.into_iter().map(|(_, file)| file).collect();
    entries(&files, prefix_len)
}

/// Opens as much as fits in `max_rows`, and gives the least weight that is then shown.
pub fn open_to_fit(nodes: &mut [Node], max_rows: usize) -> f32 {
    let mut min_weight = SEARCH_START_FACTOR * nodes[0].weight.max(1.0);
    while min_weight > SEARCH_END {
        if open(nodes, min_weight * SEARCH_STEP, 0) > max_rows {
            return min_weight;
        }
        min_weight *= SEARCH_STEP;
    }
    OPEN_ALL
}

/// How many of these get a row. The rest share one.
pub fn shown_count(nodes: &[Node], mut min_weight: f32, depth: usize) -> usize {
    if depth == 0 {
        min_weight /= TOP_LEVEL_ALLOWANCE;
    }
    let shown = nodes.partition_point(|node| node.weight >= min_weight);
    // Folding a single entry would save no row.
    if shown + 1 == nodes.len() {
        nodes.len()
    } else {
        shown
    }
}

fn weight(file: &File) -> f32 {
    if is_boilerplate(&file.path) {
        // Everything uses a UI kit, so its rank says nothing.
        return NON_SOURCE_FACTOR * BASE_RANK.powf(RANK_EXPONENT) * (file.bytes as f32).sqrt();
    }
    let factor = match (file.role, file.language.family()) {
        (Role::Source, Family::Prose) => PROSE_FACTOR,
        (Role::Source, _) => 1.0,
        _ => NON_SOURCE_FACTOR,
    };
    factor * (file.rank + BASE_RANK).powf(RANK_EXPONENT) * (file.bytes as f32).sqrt()
}

fn entries<'f>(files: &[&'f File], prefix_len: usize) -> Vec<Node<'f>> {
    let mut groups = BTreeMap::<&str, Vec<&File>>::new();
    for file in files {
        let rest = &file.path[prefix_len..];
        let entry = rest.split_once('/').map_or(rest, |(folder, _)| folder);
        groups.entry(entry).or_default().push(file);
    }
    let mut nodes = Vec::new();
    for files in groups.into_values() {
        nodes.push(Node::new(files, prefix_len));
    }
    nodes.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    nodes
}

/// Opens the folders that are weighty enough, and counts the rows that this takes.
fn open(nodes: &mut [Node], min_weight: f32, depth: usize) -> usize {
    let shown = shown_count(nodes, min_weight, depth);
    let mut rows = shown;
    if shown < nodes.len() {
        rows += 1;
    }
    for node in &mut nodes[..shown] {
        if !node.is_folder() {
            continue;
        }
        let children = node
            .children
            .get_or_insert_with(|| entries(&node.files, node.prefix_len));
        if is_worth_opening(children, min_weight) {
            rows += open(children, min_weight, depth + 1);
        }
    }
    rows
}

/// A folder's own row says more than one entry of it would, unless that entry is opened in turn.
fn is_worth_opening(children: &[Node], min_weight: f32) -> bool {
    children[1].weight >= min_weight || children[0].weight >= HEAVY_ENTRY_FACTOR * min_weight
}
