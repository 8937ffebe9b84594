//! Picks the few symbols that stand for a file or a folder in the tree.

use sliver_graph::Graph;
use sliver_model::{Kind, Result, Role, Symbol};

use crate::wording::end_of;
use sliver_store::File;

const FILES_PER_ROW: usize = 4;
const SYMBOLS_PER_ROW: usize = 4;
const NAME_CHARS: usize = 40;
/// Lets size order the symbols that have no user here, as those of a library may not.
const BASE_USERS: f32 = 0.5;

struct Candidate {
    name: String,
    score: f32,
}

/// The large top-level symbols that the most files use, from the first few of `files`.
pub fn central_symbols(graph: &Graph, files: &[&File]) -> Result<Vec<String>> {
    let mut candidates = Vec::new();
    for file in files.iter().take(FILES_PER_ROW) {
        let user_counts = graph.user_file_counts(file.id)?;
        let outline = graph.outline(file.id)?;
        for symbol in outline.iter() {
            if !is_candidate(symbol, &outline) {
                continue;
            }
            let users = user_counts.get(&symbol.id).copied().unwrap_or(0);
            candidates.push(Candidate {
                name: end_of(&symbol.name, NAME_CHARS),
                score: (users as f32 + BASE_USERS) * (symbol.lines.count() as f32).sqrt(),
            });
        }
    }
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut names = Vec::new();
    for Candidate { name, .. } in candidates {
        if names.len() < SYMBOLS_PER_ROW && !names.contains(&name) {
            names.push(name);
        }
    }
    Ok(names)
}

fn is_candidate(symbol: &Symbol, outline: &[Symbol]) -> bool {
    if symbol.kind == Kind::Module || symbol.name.starts_with('_') || symbol.role == Role::Test {
        return false;
    }
    let Some(parent) = symbol.parent else {
        return true;
    };
    let is_parent_module = |outer: &Symbol| outer.id == parent && outer.kind == Kind::Module;
    outline.iter().any(is_parent_module)
}
