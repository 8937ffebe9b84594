//! The tree of files, folded to fit: the weightiest parts are opened first.

use std::collections::BTreeMap;

use sliver_graph::Graph;
use sliver_model::{
    Family, IndexStatus, Kind, Result,
    paths::{self, Role},
};
use sliver_store::File;

use super::renderer::Renderer;
use crate::wording::{counted, rounded, some_of};

const SYMBOLS_PER_ROW: usize = 4;
/// Rough costs of a row, for a first guess at how many fit.
const ROW_TOKENS: [usize; 2] = [8, 15];

struct Node<'f> {
    name: String,
    /// Its files, weightiest first.
    files: Vec<&'f File>,
    is_folder: bool,
    weight: f32,
    /// `None` until it is shown.
    children: Option<Vec<Node<'f>>>,
}

fn weight(file: &File) -> f32 {
    let share = match (paths::role(&file.path), file.language.family()) {
        (Role::Source, Family::Prose) => 0.15,
        (Role::Source, _) => 1.0,
        _ => 0.1,
    };
    share * (file.rank + 0.3).powf(0.6) * (file.bytes as f32).sqrt()
}

/// Less than the sum, so that a thousand slight files do not crowd out one that matters.
fn joint_weight(files: &[&File]) -> f32 {
    files
        .iter()
        .map(|file| weight(file).powi(2))
        .sum::<f32>()
        .sqrt()
}

/// The entries of a folder, weightiest first. A folder with a single entry is joined to it.
fn entries<'f>(files: &[&'f File], prefix: usize) -> Vec<Node<'f>> {
    let mut groups = BTreeMap::<&str, Vec<&File>>::new();
    files.iter().for_each(|file| {
        groups
            .entry(file.path[prefix..].split('/').next().unwrap_or_default())
            .or_default()
            .push(file)
    });
    let node = |files: Vec<&'f File>| {
        let first = &files[0].path;
        let depth = files
            .iter()
            .map(|file| paths::shared_depth(first, &file.path))
            .min()
            .unwrap_or(0);
        let shared: usize = first
            .split('/')
            .take(depth)
            .map(|part| part.len() + 1)
            .sum();
        let name = first[prefix..shared.min(first.len())].to_owned();
        Node {
            name,
            is_folder: files.len() > 1,
            weight: joint_weight(&files),
            files,
            children: None,
        }
    };
    let mut nodes: Vec<_> = groups.into_values().map(node).collect();
    nodes.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    nodes
}

/// Opens the nodes that weigh at least `least`, and counts the rows that this takes.
fn open(nodes: &mut [Node], prefix: usize, least: f32, is_top: bool) -> usize {
    let shown = shown_count(nodes, least, is_top);
    let mut rows = shown + usize::from(shown < nodes.len());
    for node in nodes[..shown].iter_mut().filter(|node| node.is_folder) {
        let prefix = prefix + node.name.len();
        let children = node
            .children
            .get_or_insert_with(|| entries(&node.files, prefix));
        rows += if is_worth_opening(children, least) {
            open(children, prefix, least, false)
        } else {
            0
        };
    }
    rows
}

/// A folder's own row says more than one entry of it would, unless that entry is to be opened in turn.
fn is_worth_opening(children: &[Node], least: f32) -> bool {
    children[1].weight >= least || children[0].weight >= 3.0 * least
}

/// The top level is worth seeing even where it is light.
fn shown_count(nodes: &[Node], least: f32, is_top: bool) -> usize {
    let shown =
        nodes.partition_point(|node| node.weight >= if is_top { least / 30.0 } else { least });
    if shown + 1 == nodes.len() {
        nodes.len()
    } else {
        shown
    }
}

fn size(files: &[&File]) -> String {
    rounded(files.iter().map(|file| file.estimated_tokens()).sum())
}

/// The top-level symbols that the most files use, among the weightiest of these files.
fn central(graph: &Graph, files: &[&File]) -> Result<Vec<String>> {
    let mut scored = Vec::new();
    for file in files.iter().take(4) {
        let uses = graph.store.uses_in(file.id)?;
        let outline = graph.outline(file.id)?;
        let is_top = |symbol: &&sliver_model::Symbol| {
            symbol.parent.is_none_or(|parent| {
                outline
                    .iter()
                    .any(|outer| outer.id == parent && outer.kind == Kind::Module)
            })
        };
        for symbol in outline
            .iter()
            .filter(|symbol| {
                symbol.kind != Kind::Module
                    && !symbol.name.starts_with('_')
                    && !sliver_graph::is_test(symbol)
            })
            .filter(is_top)
        {
            let users = uses
                .binary_search_by_key(&symbol.id, |(id, ..)| *id)
                .map_or(0, |at| uses[at].1);
            // Size stands in for the users that a library has outside its own repository.
            scored.push((
                (users as f32 + 0.5) * (symbol.lines.count() as f32).sqrt(),
                sliver_model::shorten(&symbol.name, 40),
            ));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut names = Vec::new();
    scored.into_iter().for_each(|(_, name)| {
        names.extend((names.len() < SYMBOLS_PER_ROW && !names.contains(&name)).then_some(name))
    });
    Ok(names)
}

fn render(
    graph: Option<&Graph>,
    nodes: &[Node],
    least: f32,
    depth: usize,
    rows: &mut Vec<String>,
) -> Result<()> {
    let (shown, rest) = nodes.split_at(shown_count(nodes, least, depth == 0));
    let indent = " ".repeat(depth);
    for node in shown {
        let children = node
            .children
            .as_deref()
            .filter(|children| is_worth_opening(children, least));
        let count = if node.is_folder {
            format!(" {}", counted(node.files.len(), "file"))
        } else {
            String::new()
        };
        let names = graph
            .filter(|_| children.is_none())
            .map(|graph| central(graph, &node.files))
            .transpose()?
            .unwrap_or_default();
        rows.push(format!(
            "{indent}{}{count} {}{}{}",
            node.name,
            size(&node.files),
            if names.is_empty() { "" } else { ": " },
            names.join(", ")
        ));
        children.map_or(Ok(()), |children| {
            render(graph, children, least, depth + 1, rows)
        })?;
    }
    if !rest.is_empty() {
        let names: Vec<_> = rest.iter().map(|node| node.name.as_str()).collect();
        rows.push(format!("{indent}… {}", some_of(&names, 4)));
    }
    Ok(())
}

pub fn write(out: &mut Renderer, folder: &str, with_symbols: bool) -> Result<()> {
    let mut files: Vec<_> = out
        .graph
        .catalog()
        .under(folder)
        .filter(|file| file.status == IndexStatus::Full)
        .map(|file| (weight(file), file))
        .collect();
    files.sort_by(|a, b| b.0.total_cmp(&a.0));
    let files: Vec<_> = files.into_iter().map(|(_, file)| file).collect();
    let base = paths::child(
        if out.graph.catalog().by_path(folder).is_some() {
            paths::parent(folder)
        } else {
            folder
        },
        "",
    );
    out.writer.push(&format!(
        "{} {}, {} tokens",
        if base.is_empty() { "./" } else { &base },
        counted(files.len(), "file"),
        size(&files)
    ));
    let mut nodes = entries(&files, base.len());
    nodes.drain(..out.offset.min(nodes.len()) * usize::from(with_symbols));
    let mut most_rows = out.writer.room() / ROW_TOKENS[usize::from(with_symbols)];
    while most_rows > 0 && !nodes.is_empty() {
        let mut least = 100.0 * nodes[0].weight.max(1.0);
        while least > 0.01 && open(&mut nodes, base.len(), least * 0.85, true) <= most_rows {
            least *= 0.85;
        }
        let mut rows = Vec::new();
        render(
            with_symbols.then_some(out.graph),
            &nodes,
            if least > 0.01 { least } else { 0.0 },
            0,
            &mut rows,
        )?;
        if out.writer.push(&rows.join("\n")) {
            if with_symbols && least > 0.01 {
                out.writer.note("cs_map with a path opens a folder");
            }
            return Ok(());
        }
        most_rows = most_rows.min(rows.len()) * 7 / 8;
    }
    Ok(())
}
