//! Lists every file in which a sibling appears, since a new field needs the same places: the
//! model, the forms, the templates, the schema and the tests.

use sliver_graph::{Graph, read_indexed};
use sliver_model::{FileId, IndexStatus, Lines, Result, paths, shorten, words};
use sliver_retrieval::{Boundary, MatchedLine, Pattern};
use sliver_store::File;

use super::sibling::Sibling;
use crate::{
    render::Renderer,
    reply::{Item, Level},
    wording::{counted, some_of},
};

/// How many files a default reply lists.
const USUAL_FILES: usize = 40;
const LINES_NAMED: usize = 6;
const SYMBOLS_NAMED: usize = 3;
const TEXT_CHARS: usize = 60;
const TRANSLATION_EXTENSIONS: &[&str] = &["po", "pot", "xlf", "xliff", "arb", "resx", "strings"];
const TRANSLATION_FOLDERS: &[&str] = &["locale", "locales", "i18n", "l10n", "translations"];

pub struct Layers {
    name: String,
    /// Product code first, then by path.
    files: Vec<Layer>,
    translations: Vec<FileId>,
    /// Lock files, snapshots and other data.
    data_files: usize,
}

struct Layer {
    file: FileId,
    /// There is at least one.
    lines: Vec<MatchedLine>,
}

impl Layers {
    /// Gives none if the sibling is no name in this project.
    pub fn of(graph: &Graph, sibling: &Sibling) -> Result<Option<Self>> {
        let name = match *sibling {
            Sibling::Word(word) if graph.named(word)?.is_empty() => return Ok(None),
            Sibling::Word(name) | Sibling::Code(name) => name,
        };
        let mut layers = Self {
            name: name.to_owned(),
            files: Vec::new(),
            translations: Vec::new(),
            data_files: 0,
        };
        for layer in search(graph, name)? {
            let file = graph.file(layer.file)?;
            if is_translation(file) {
                layers.translations.push(file.id);
            } else if file.status == IndexStatus::Bulk {
                layers.data_files += 1;
            } else {
                layers.files.push(layer);
            }
        }
        if layers.files.is_empty() {
            return Ok(None);
        }
        Ok(Some(layers))
    }

    pub fn includes(&self, file: FileId) -> bool {
        self.files.iter().any(|layer| layer.file == file)
    }

    /// Gives the items apart from the reply's own, since the ranked passages come before them.
    pub fn write(&self, out: &mut Renderer) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        let title = format!("`{}`, in any spelling, is in", self.name);
        if !out.writer.push(&title) {
            return Ok(items);
        }
        for layer in &self.files {
            if !out.is_budget_given && items.len() == USUAL_FILES {
                break;
            }
            if !out.writer.push(&layer.row(out)?) {
                break;
            }
            let line = layer.lines[0].number;
            let lines = Lines::new(line, line);
            let symbol = out.graph.enclosing(layer.file, lines)?;
            items.push(Item::new(&symbol, lines, Level::Card));
        }
        let rest = self.rest(out.graph, items.len())?;
        if !rest.is_empty() {
            out.writer.note(&format!("  and {}", rest.join("; ")));
        }
        Ok(items)
    }

    /// Counts of the files that have no row.
    fn rest(&self, graph: &Graph, listed: usize) -> Result<Vec<String>> {
        let mut rest = Vec::new();
        if listed < self.files.len() {
            let count = counted(self.files.len() - listed, "more file");
            rest.push(format!("{count}: cs_grep {}", expression(&self.name)));
        }
        if let Some(&first) = self.translations.first() {
            let count = counted(self.translations.len(), "translation");
            rest.push(format!("{count}, such as {}", graph.file(first)?.path));
        }
        if self.data_files > 0 {
            rest.push(counted(self.data_files, "data file"));
        }
        Ok(rest)
    }
}

impl Layer {
    /// `  app/forms.py:12, 40 SiteForm, SiteFilter`. Where no symbol is around the lines, as in a
    /// template or a schema, the first one's text stands for them.
    fn row(&self, out: &Renderer) -> Result<String> {
        let mut numbers = Vec::new();
        let mut symbols = Vec::new();
        for line in &self.lines {
            numbers.push(line.number.to_string());
            let lines = Lines::new(line.number, line.number);
            let symbol = out.graph.enclosing(self.file, lines)?;
            let title = symbol.title().to_owned();
            if !symbol.id.is_file() && !symbols.contains(&title) {
                symbols.push(title);
            }
        }
        let path = &out.graph.file(self.file)?.path;
        let mut row = format!("  {path}:{}", some_of(&numbers, LINES_NAMED));
        if !symbols.is_empty() {
            row += &format!(" {}", some_of(&symbols, SYMBOLS_NAMED));
        } else if out.may_show_source {
            row += &format!(" {}", shorten(self.lines[0].text.trim(), TEXT_CHARS));
        }
        Ok(row)
    }
}

fn search(graph: &Graph, name: &str) -> Result<Vec<Layer>> {
    let pattern = Pattern::new(&[expression(name)], Boundary::Anywhere)?;
    let mut files: Vec<_> = graph.catalog().iter().collect();
    files.retain(|file| file.status.is_readable());
    files.sort_by_key(|file| (file.role, &file.path));
    let mut layers = Vec::new();
    for file in files {
        let mut lines = pattern.matching_lines(&read_indexed(graph.workspace, file)?)?;
        lines.retain(|line| has_name(&line.text, name));
        if !lines.is_empty() {
            layers.push(Layer {
                file: file.id,
                lines,
            });
        }
    }
    Ok(layers)
}

/// Matches a name in snake, kebab and camel case. It has no capital, so case is ignored.
fn expression(name: &str) -> String {
    words::parts(name).join("[_-]?").to_lowercase()
}

/// Whether the name's words are whole words of the line: `city` is in `getCity`, and not in
/// `capacity`.
fn has_name(line: &str, name: &str) -> bool {
    let wanted = words::parts(name);
    let is_same = |(a, b): (&&str, &&str)| a.to_lowercase() == b.to_lowercase();
    let parts = words::parts(line);
    let mut windows = parts.windows(wanted.len());
    windows.any(|window| window.iter().zip(&wanted).all(is_same))
}

fn is_translation(file: &File) -> bool {
    let extension = paths::extension(&file.path);
    // Java's bundles are named like `messages_de.properties`.
    let is_bundle = extension == "properties" && paths::stem(&file.path).contains('_');
    let mut folders = paths::parent(&file.path).split('/');
    let is_in_folder = folders.any(|folder| TRANSLATION_FOLDERS.contains(&folder));
    TRANSLATION_EXTENSIONS.contains(&extension)
        || is_bundle
        || (is_in_folder && file.language.is_prose())
}
