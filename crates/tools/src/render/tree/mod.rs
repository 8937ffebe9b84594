//! The tree of files, folded to fit the room: its weightiest parts are opened first.

mod central;
mod fold;

use sliver_graph::Graph;
use sliver_model::{IndexStatus, Result, paths};
use sliver_store::File;

use self::{
    central::central_symbols,
    fold::{Node, OPEN_ALL},
};
use super::renderer::Renderer;
use crate::wording::{counted, rounded, some_of};

/// How many of the entries that are too light for a row are named.
const FOLDED_NAMED: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Names and sizes, as a part of another reply.
    Sketch,
    /// With each row's central symbols, as a reply of its own.
    Map,
}

impl Style {
    /// Roughly, for a first guess at how many rows fit.
    fn tokens_per_row(self) -> usize {
        match self {
            Self::Sketch => 8,
            Self::Map => 15,
        }
    }
}

/// `path` is a folder or a file.
pub fn write(out: &mut Renderer, path: &str, style: Style) -> Result<()> {
    let catalog = out.graph.catalog();
    let mut files: Vec<_> = catalog.under(path).collect();
    files.retain(|file| file.status == IndexStatus::Full);
    let base = match catalog.by_path(path) {
        Some(_) => paths::child(paths::parent(path), ""),
        None => paths::child(path, ""),
    };
    let title = if base.is_empty() { "./" } else { &base };
    let count = counted(files.len(), "file");
    out.writer
        .push(&format!("{title} {count}, {} tokens", size(&files)));

    let mut nodes = fold::top_level(&files, base.len());
    if style == Style::Map {
        nodes.drain(..out.offset.min(nodes.len()));
    }
    let mut max_rows = out.writer.room() / style.tokens_per_row();
    while max_rows > 0 && !nodes.is_empty() {
        let mut printer = Printer {
            graph: out.graph,
            style,
            min_weight: fold::open_to_fit(&mut nodes, max_rows),
            rows: Vec::new(),
        };
        printer.print(&nodes, 0)?;
        if out.writer.push(&printer.rows.join("\n")) {
            if style == Style::Map && printer.min_weight > OPEN_ALL {
                out.writer.note("cs_map with a path opens a folder");
            }
            break;
        }
        // The guess was too high, so an eighth of the rows go.
        max_rows = max_rows.min(printer.rows.len()) * 7 / 8;
    }
    Ok(())
}

struct Printer<'a> {
    graph: &'a Graph<'a>,
    style: Style,
    min_weight: f32,
    rows: Vec<String>,
}

impl Printer<'_> {
    fn print(&mut self, nodes: &[Node], depth: usize) -> Result<()> {
        let (shown, folded) = nodes.split_at(fold::shown_count(nodes, self.min_weight, depth));
        let indent = " ".repeat(depth);
        for node in shown {
            let mut row = format!("{indent}{}", node.name);
            if node.is_folder() {
                row += &format!(" {}", counted(node.files.len(), "file"));
            }
            row += &format!(" {}", size(&node.files));
            if let Some(children) = node.open_children(self.min_weight) {
                self.rows.push(row);
                self.print(children, depth + 1)?;
            } else {
                self.rows.push(row + &self.symbols_of(node)?);
            }
        }
        if !folded.is_empty() {
            let names: Vec<_> = folded.iter().map(|node| node.name).collect();
            let names = some_of(&names, FOLDED_NAMED);
            self.rows.push(format!("{indent}… {names}"));
        }
        Ok(())
    }

    /// The end of the row of a file, or of a folder that stays closed.
    fn symbols_of(&self, node: &Node) -> Result<String> {
        if self.style == Style::Map {
            let names = central_symbols(self.graph, &node.files)?;
            if !names.is_empty() {
                return Ok(format!(": {}", names.join(", ")));
            }
        }
        Ok(String::new())
    }
}

fn size(files: &[&File]) -> String {
    rounded(files.iter().map(|file| file.estimated_tokens()).sum())
}
