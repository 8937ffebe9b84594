//! Whether a name stands in text anywhere but in its own definition.

use rustc_hash::FxHashMap;
use sliver_languages::liveness;
use sliver_model::{FileId, Language, Lines, Result, Symbol};

use crate::{Graph, read_indexed};

/// The files that mention a word.
#[derive(Clone, Copy)]
enum Spread {
    Nowhere,
    Only(FileId),
    Several,
}

pub(super) struct MentionSearch<'g> {
    graph: &'g Graph<'g>,
    spreads: FxHashMap<String, Spread>,
    /// The languages of the files that mention each part of a name.
    parts: FxHashMap<String, Vec<Language>>,
    /// The file that `word_lines` is about.
    read_file: Option<FileId>,
    /// The lines on which each word stands.
    word_lines: FxHashMap<String, Vec<u32>>,
}

impl<'g> MentionSearch<'g> {
    pub fn new(graph: &'g Graph<'g>) -> Self {
        Self {
            graph,
            spreads: FxHashMap::default(),
            parts: FxHashMap::default(),
            read_file: None,
            word_lines: FxHashMap::default(),
        }
    }

    /// A symbol's own comment and messages do not count. Ask about one file's symbols in a row.
    pub fn is_mentioned(&mut self, symbol: &Symbol, export_line: Option<u32>) -> Result<bool> {
        match self.spread(&symbol.name)? {
            Spread::Nowhere => Ok(false),
            Spread::Only(file) if file == symbol.id.file() => {
                self.read(file)?;
                let is_own =
                    |&line: &u32| symbol.with_comment().contains(line) || export_line == Some(line);
                let lines = self.word_lines.get(symbol.name.trim_start_matches('#'));
                Ok(!lines.is_some_and(|lines| lines.iter().all(is_own)))
            }
            _ => Ok(true),
        }
    }

    /// Whether code holds the start or the end of its name, as `"visit_" + kind` does.
    pub fn may_be_built(&mut self, symbol: &Symbol) -> Result<bool> {
        if !liveness(symbol.language).looks_up_built_names() {
            return Ok(false);
        }
        let name = &symbol.name;
        for (at, _) in name.match_indices('_') {
            for part in [&name[..=at], &name[at..]] {
                let is_telling = part != name && part.contains(char::is_alphabetic);
                if is_telling && self.is_part_in(part, symbol.language)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether something that is written before its name may hand it to the runtime.
    pub fn may_be_registered(&self, symbol: &Symbol) -> Result<bool> {
        let source = self.graph.source(symbol.id.file())?;
        let above = symbol.lines.first.saturating_sub(1).max(1);
        let text = source.slice(Lines::new(above, symbol.lines.last));
        let head = text.split(&symbol.name).next().unwrap_or_default();
        Ok(liveness(symbol.language).is_registered_by(head))
    }

    fn is_part_in(&mut self, part: &str, language: Language) -> Result<bool> {
        if !self.parts.contains_key(part) {
            let mut languages = Vec::new();
            for mentions in self.graph.store.mentions(part)? {
                let language = self.graph.file(mentions.file)?.language;
                if !languages.contains(&language) {
                    languages.push(language);
                }
            }
            self.parts.insert(part.to_owned(), languages);
        }
        Ok(self.parts[part].contains(&language))
    }

    fn spread(&mut self, name: &str) -> Result<Spread> {
        if let Some(&known) = self.spreads.get(name) {
            return Ok(known);
        }
        let spread = match self.graph.store.mentions(name)?[..] {
            [] => Spread::Nowhere,
            [only] => Spread::Only(only.file),
            _ => Spread::Several,
        };
        self.spreads.insert(name.to_owned(), spread);
        Ok(spread)
    }

    fn read(&mut self, file: FileId) -> Result<()> {
        if self.read_file == Some(file) {
            return Ok(());
        }
        let text = read_indexed(self.graph.workspace, self.graph.file(file)?)?;
        self.read_file = Some(file);
        self.word_lines = FxHashMap::default();
        for (number, line) in (1..).zip(text.lines()) {
            let words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
            for word in words.filter(|word| !word.is_empty()) {
                self.word_lines
                    .entry(word.to_owned())
                    .or_default()
                    .push(number);
            }
        }
        Ok(())
    }
}
