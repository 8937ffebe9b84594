//! Circles of imports: the sets of files of which each imports all the others, at some remove.

use std::{cmp::Reverse, collections::VecDeque};

use petgraph::{algo::kosaraju_scc, graphmap::DiGraphMap};
use rustc_hash::{FxHashMap, FxHashSet};
use sliver_languages::loading;
use sliver_model::{Edge, EdgeKind, FileId, Kind, Result};
use sliver_store::File;

use crate::{Graph, read_indexed};

/// The shortest circle is looked for from this many files of a set, which keeps the time linear.
const MAX_STARTS: usize = 32;

/// Files, and the line of the first import of one by another.
type ImportGraph = DiGraphMap<FileId, u32>;

/// Files that all import each other.
pub struct Cycle {
    /// Sorted by path.
    pub files: Vec<FileId>,
    /// A shortest circle among them. Each step imports the file of the next.
    pub circle: Vec<ImportStep>,
}

#[derive(Clone, Copy)]
pub struct ImportStep {
    pub file: FileId,
    pub line: u32,
}

/// Each list has the largest set first.
pub struct Cycles {
    /// By the imports that run when their file is loaded.
    pub eager: Vec<Cycle>,
    /// Also by imports of types, by deferred ones, and in languages where circles are ordinary.
    pub all: Vec<Cycle>,
}

impl Graph<'_> {
    /// The cycles that hold a wanted file, each with a circle through such a file.
    pub fn cycles(&self, is_wanted: impl Fn(&File) -> bool) -> Result<Cycles> {
        let mut all = ImportGraph::new();
        for file in self.catalog().under("") {
            if file.status.is_parsed() && !file.language.is_prose() {
                add_imports(&mut all, &self.imports_of(file)?);
            }
        }
        // Only a file that is in some circle has to be read.
        let sets = circular_sets(&all);
        let mut eager = ImportGraph::new();
        for &id in sets.iter().flatten() {
            add_imports(&mut eager, &self.eager_imports_of(self.file(id)?)?);
        }
        Ok(Cycles {
            eager: self.describe_sets(&eager, circular_sets(&eager), &is_wanted)?,
            all: self.describe_sets(&all, sets, &is_wanted)?,
        })
    }

    /// In the order of their lines.
    fn imports_of(&self, file: &File) -> Result<Vec<Edge>> {
        let rules = loading(file.language);
        let mut imports = Vec::new();
        for edge in self.store.edges_in(file.id)? {
            if edge.kind == EdgeKind::Imports && edge.to.file() != file.id {
                let imported = &self.file(edge.to.file())?.path;
                if !rules.are_nested(&file.path, imported) {
                    imports.push((edge.line, imported, edge));
                }
            }
        }
        imports.sort_unstable();
        Ok(imports.into_iter().map(|(.., edge)| edge).collect())
    }

    fn eager_imports_of(&self, file: &File) -> Result<Vec<Edge>> {
        let rules = loading(file.language);
        if rules.allows_circles() {
            return Ok(Vec::new());
        }
        let mut lazy = rules.lazy_lines(&file.path, &read_indexed(self.workspace, file)?);
        for symbol in self.store.symbols_in(file.id)? {
            if symbol.kind.has_body() {
                lazy.push(symbol.lines);
            }
        }
        lazy.sort_unstable_by_key(|lines| lines.first);
        let mut lazy = lazy.into_iter().peekable();
        let mut imports = self.imports_of(file)?;
        if rules.erases_imports_of_types() {
            let erased = self.lines_importing_only_types(file, &imports)?;
            imports.retain(|import| !erased.contains(&import.line));
        }
        imports.retain(|import| {
            while lazy.next_if(|lines| lines.last < import.line).is_some() {}
            !lazy.peek().is_some_and(|lines| lines.contains(import.line))
        });
        Ok(imports)
    }

    /// An import's line is that of its module's name, which comes after the names that it takes.
    fn lines_importing_only_types(&self, file: &File, imports: &[Edge]) -> Result<FxHashSet<u32>> {
        let mut has_only_types = FxHashMap::default();
        for name in self.store.edges_in(file.id)? {
            let next = imports.partition_point(|import| import.line < name.line);
            if name.kind == EdgeKind::ImportsName
                && name.to.file() != file.id
                && let Some(import) = imports.get(next)
            {
                let is_type = matches!(self.symbol(name.to)?.kind, Kind::Interface | Kind::Type);
                *has_only_types.entry(import.line).or_insert(true) &= is_type;
            }
        }
        has_only_types.retain(|_, only_types| *only_types);
        Ok(has_only_types.into_keys().collect())
    }

    fn describe_sets(
        &self,
        imports: &ImportGraph,
        sets: Vec<Vec<FileId>>,
        is_wanted: impl Fn(&File) -> bool,
    ) -> Result<Vec<Cycle>> {
        let mut cycles = Vec::new();
        for set in sets {
            let files = set.iter().map(|&id| self.file(id));
            let mut files = files.collect::<Result<Vec<_>>>()?;
            files.sort_by_key(|file| &file.path);
            let wanted = files.iter().filter(|file| is_wanted(file));
            let starts: Vec<_> = wanted.map(|file| file.id).collect();
            if let Some(circle) = shortest_circle(imports, &set.into_iter().collect(), &starts) {
                let order = (Reverse(files.len()), &files[0].path);
                let files = files.iter().map(|file| file.id).collect();
                cycles.push((order, Cycle { files, circle }));
            }
        }
        cycles.sort_by_key(|&(order, _)| order);
        Ok(cycles.into_iter().map(|(_, cycle)| cycle).collect())
    }
}

fn add_imports(graph: &mut ImportGraph, imports: &[Edge]) {
    for import in imports {
        if !graph.contains_edge(import.file, import.to.file()) {
            graph.add_edge(import.file, import.to.file(), import.line);
        }
    }
}

/// Kosaraju's algorithm, since petgraph's version of Tarjan's recurses.
fn circular_sets(imports: &ImportGraph) -> Vec<Vec<FileId>> {
    let mut sets = kosaraju_scc(imports);
    sets.retain(|set| set.len() > 1);
    sets
}

fn shortest_circle(
    imports: &ImportGraph,
    set: &FxHashSet<FileId>,
    starts: &[FileId],
) -> Option<Vec<ImportStep>> {
    let is_in_pair = |&start: &FileId| {
        let mut imported = imports.neighbors(start);
        imported.any(|other| imports.contains_edge(other, start))
    };
    if let Some(start) = starts.iter().copied().find(is_in_pair) {
        return circle_through(imports, set, start);
    }
    let starts = starts.iter().take(MAX_STARTS);
    let circles = starts.filter_map(|&start| circle_through(imports, set, start));
    circles.min_by_key(Vec::len)
}

/// Searches breadth first, until it is back at `start`.
fn circle_through(
    imports: &ImportGraph,
    set: &FxHashSet<FileId>,
    start: FileId,
) -> Option<Vec<ImportStep>> {
    let mut reached_by = FxHashMap::default();
    let mut queue = VecDeque::from([start]);
    while !reached_by.contains_key(&start) {
        let file = queue.pop_front()?;
        for (_, imported, &line) in imports.edges(file) {
            if set.contains(&imported) && !reached_by.contains_key(&imported) {
                reached_by.insert(imported, ImportStep { file, line });
                queue.push_back(imported);
            }
        }
    }
    let mut step = reached_by[&start];
    let mut circle = vec![step];
    while step.file != start {
        step = reached_by[&step.file];
        circle.push(step);
    }
    circle.reverse();
    Some(circle)
}
