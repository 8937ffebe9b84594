//! Jupyter notebooks. One is indexed and shown as a script of its cells, without their outputs:
//!
//! ```text
//! # %% [markdown] id=a1
//! # What the next cell does.
//!
//! # %% id=a2
//!
//! rows = load()
//! ```

#[cfg(feature = "python")]
mod magics;

#[cfg(feature = "python")]
pub use magics::extract;
use serde::Deserialize;
use sliver_model::{paths, pattern};

/// Starts the line above each cell.
const CELL_MARK: &str = "# %% ";
/// Start the first line of a notebook that is not in Python, and of one that cannot be read.
const OTHER_KERNEL: &str = "# The cells of this notebook are in ";
const UNREADABLE: &str = "# This notebook cannot be read: ";

pub fn is_notebook(path: &str) -> bool {
    paths::extension(path).eq_ignore_ascii_case("ipynb")
}

/// The text that stands for a file in the index and in every reply. Only a notebook's is not the
/// one that is `saved`.
pub fn shown_text(path: &str, saved: String) -> String {
    if !is_notebook(path) || saved.trim().is_empty() {
        return saved;
    }
    match serde_json::from_str::<Notebook>(&saved) {
        Ok(notebook) => notebook.script(),
        Err(error) => format!(
            "{UNREADABLE}it is not in Jupyter's format 4 at line {}, column {}\n",
            error.line(),
            error.column()
        ),
    }
}

/// Of the text that [`shown_text`] gave.
pub fn has_other_kernel(text: &str) -> bool {
    text.starts_with(OTHER_KERNEL)
}

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    id: Option<String>,
    source: Option<Source>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Source {
    Whole(String),
    Lines(Vec<String>),
}

impl Notebook {
    fn script(&self) -> String {
        let mut pieces = Vec::new();
        let of_kernel = self.metadata["kernelspec"]["language"].as_str();
        if let Some(language) = of_kernel.or(self.metadata["language_info"]["name"].as_str())
            && !language.to_lowercase().contains("python")
        {
            pieces.push(format!("{OTHER_KERNEL}{}.\n", language.escape_debug()));
        }
        for (index, cell) in self.cells.iter().enumerate() {
            pieces.push(cell.script(index));
        }
        pieces.join("\n")
    }
}

impl Cell {
    /// An id stays the same when cells are added above, so only a cell without one is numbered.
    fn script(&self, index: usize) -> String {
        let label = match &self.id {
            Some(id) => format!("id={}", id.escape_debug()),
            None => format!("cell {}", index + 1),
        };
        let source = match &self.source {
            Some(Source::Whole(text)) => text.replace("\r\n", "\n"),
            Some(Source::Lines(lines)) => lines.concat().replace("\r\n", "\n"),
            None => String::new(),
        };
        let source = source.trim_end();
        if self.cell_type == "code" && !source.is_empty() {
            // The blank line keeps the mark from being the doc of the cell's first definition.
            return format!("{CELL_MARK}{label}\n\n{source}\n");
        }
        let mut script = format!("{CELL_MARK}[{}] {label}\n", self.cell_type.escape_debug());
        let prose = pattern!(r";base64,[A-Za-z0-9+/=]+").replace_all(source, ";base64,…");
        for line in prose.lines() {
            script.push_str(format!("# {line}").trim_end());
            script.push('\n');
        }
        script
    }
}
