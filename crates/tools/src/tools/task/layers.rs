//! Lists every file in which a sibling appears, since a new field needs the same places: the
//! model, the forms, the templates, the schema and the tests.

use sliver_graph::Graph;
use sliver_model::{FileId, Kind, Lines, RelPath, Result, Symbol, paths, shorten, words};
use sliver_retrieval::{Boundary, Hit, PathFilter, Pattern, Rank, Retriever};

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
const SKIPPED_NAMED: usize = 2;
const TEXT_CHARS: usize = 60;
const TRANSLATION_EXTENSIONS: &[&str] = &["po", "pot", "xlf", "xliff", "arb", "resx", "strings"];
const TRANSLATION_FOLDERS: &[&str] = &["locale", "locales", "i18n", "l10n", "translations"];

pub struct Layers {
    name: String,
    /// Definitions first, then other product code, documents and tests; within those, by path.
    files: Vec<Layer>,
    translations: Vec<RelPath>,
    /// Lock files, snapshots and other data.
    data_files: usize,
    /// The files that changed during the search.
    skipped: Vec<RelPath>,
}

struct Layer {
    file: FileId,
    /// In order. There is at least one.
    hits: Vec<Hit>,
}

impl Layers {
    /// Gives none if the sibling is no name in this project.
    pub fn of(graph: &Graph, sibling: &Sibling) -> Result<Option<Self>> {
        let name = match *sibling {
            Sibling::Word(word) if graph.named(word)?.is_empty() => return Ok(None),
            Sibling::Word(name) | Sibling::Code(name) => name,
        };
        let pattern = Pattern::new(&[expression(name)], Boundary::Anywhere)?;
        let mut hits = Retriever::new(graph).grep(&pattern, &PathFilter::default())?;
        hits.found
            .retain(|hit| hit.rank != Rank::Import && has_name(&hit.text, name));
        let mut layers = Self {
            name: name.to_owned(),
            files: Vec::new(),
            translations: Vec::new(),
            data_files: 0,
            skipped: hits.skipped,
        };
        for layer in by_file(hits.found) {
            let first = &layer.hits[0];
            if is_translation(&first.symbol) {
                layers.translations.push(first.symbol.path.clone());
            } else if first.rank >= Rank::Generated {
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

    /// The symbols that have the sibling's very name, in any spelling.
    pub fn definitions(&self) -> Vec<Symbol> {
        let wanted = expression(&self.name);
        let mut definitions = Vec::new();
        for hit in self.files.iter().flat_map(|layer| &layer.hits) {
            if hit.rank == Rank::Definition && expression(&hit.symbol.name) == wanted {
                definitions.push(Symbol::clone(&hit.symbol));
            }
        }
        definitions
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
            let Hit { symbol, line, .. } = &layer.hits[0];
            items.push(Item::new(symbol, Lines::new(*line, *line), Level::Card));
        }
        let rest = self.rest(items.len());
        if !rest.is_empty() {
            out.writer.note(&format!("  and {}", rest.join("; ")));
        }
        Ok(items)
    }

    /// Counts of the files that have no row.
    fn rest(&self, listed: usize) -> Vec<String> {
        let mut rest = Vec::new();
        if listed < self.files.len() {
            let count = counted(self.files.len() - listed, "more file");
            rest.push(format!("{count}: cs_grep {}", expression(&self.name)));
        }
        if let Some(first) = self.translations.first() {
            let count = counted(self.translations.len(), "translation");
            rest.push(format!("{count}, such as {first}"));
        }
        if self.data_files > 0 {
            rest.push(counted(self.data_files, "data file"));
        }
        if !self.skipped.is_empty() {
            let files = some_of(&self.skipped, SKIPPED_NAMED);
            rest.push(format!("not searched, since it is changing: {files}"));
        }
        rest
    }
}

impl Layer {
    /// `  app/forms.py:12, 40 SiteForm, SiteFilter`. Where no definition is around the lines, as in
    /// a template or a schema, the first one's text stands for them.
    fn row(&self, out: &Renderer) -> Result<String> {
        let outline = out.graph.outline(self.file)?;
        let mut numbers = Vec::new();
        let mut owners = Vec::new();
        for hit in &self.hits {
            numbers.push(hit.line.to_string());
            let is_owner =
                |symbol: &&Symbol| symbol.kind != Kind::Module && symbol.lines.contains(hit.line);
            if let Some(outermost) = outline.iter().find(is_owner)
                && outermost.kind != Kind::Heading
                && !owners.contains(&&outermost.name)
            {
                owners.push(&outermost.name);
            }
        }
        let first = &self.hits[0];
        let mut row = format!("  {}:{}", first.symbol.path, some_of(&numbers, LINES_NAMED));
        if !owners.is_empty() {
            row += &format!(" {}", some_of(&owners, SYMBOLS_NAMED));
        } else if out.may_show_source {
            row += &format!(" {}", shorten(&first.text, TEXT_CHARS));
        }
        Ok(row)
    }

    fn best_rank(&self) -> Option<Rank> {
        self.hits.iter().map(|hit| hit.rank).min()
    }
}

fn by_file(mut hits: Vec<Hit>) -> Vec<Layer> {
    hits.sort_by(|a, b| (&a.symbol.path, a.line).cmp(&(&b.symbol.path, b.line)));
    let mut layers = Vec::new();
    for together in hits.chunk_by(|a, b| a.file() == b.file()) {
        layers.push(Layer {
            file: together[0].file(),
            hits: together.to_vec(),
        });
    }
    layers.sort_by_key(Layer::best_rank);
    layers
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

/// Whether the file that `place` is in holds translated text.
fn is_translation(place: &Symbol) -> bool {
    let extension = paths::extension(&place.path);
    // Java's bundles are named like `messages_de.properties`.
    let is_bundle = extension == "properties" && paths::stem(&place.path).contains('_');
    let mut folders = paths::parent(&place.path).split('/');
    let is_in_folder = folders.any(|folder| TRANSLATION_FOLDERS.contains(&folder));
    TRANSLATION_EXTENSIONS.contains(&extension)
        || is_bundle
        || (is_in_folder && place.language.is_prose())
}
