//! Settles possible uses by asking something that knows the types, such as a language server.

mod verdict;

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{EdgeKind, FileId, Language, Result, Symbol};
pub(crate) use verdict::{Sought, Verdict};

use crate::{Graph, UseList, UseSite};

/// Says where the names in the code are defined.
pub trait DefinitionFinder {
    fn serves(&self, language: Language) -> bool;

    /// A failure of the finder's own is part of the findings.
    fn find(&self, graph: &Graph, question: &Question) -> Result<Findings>;
}

pub struct Question<'q> {
    pub name: &'q str,
    /// Where the name stands, with the most wanted first.
    pub words: &'q [WordAt],
    pub reuse: Reuse,
    /// The classes that have the symbol as a member, and a supertype that is not in the index.
    pub library_subclasses: &'q [Symbol],
}

/// Whether an earlier answer will do. An edit to a distant file can have made it wrong.
#[derive(Clone, Copy, PartialEq)]
pub enum Reuse {
    Allowed,
    Never,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WordAt {
    pub file: FileId,
    pub start: u32,
}

#[derive(Default)]
pub struct Findings {
    /// A word that was not answered is missing.
    pub destinations: FxHashMap<WordAt, Vec<Destination>>,
    /// The files that define the library subclasses and all their ancestors, if all were found.
    pub ancestor_files: Option<FxHashSet<PathBuf>>,
    /// Why some words were not answered.
    pub failure: Option<String>,
}

/// One of the places at which a name is said to be defined.
#[derive(Clone, PartialEq)]
pub enum Destination {
    /// The same name, in an indexed file.
    Word(WordAt),
    /// A file of a dependency or of the standard library.
    Library(PathBuf),
    Unclear,
}

/// What became of the possible uses.
#[derive(Default)]
pub struct Settled {
    pub confirmed: usize,
    pub dropped: usize,
    pub failure: Option<String>,
}

impl Findings {
    /// Whether an answer leads to a library's member, which the symbol may or may not override.
    pub fn needs_ancestors(&self, question: &Question) -> bool {
        let mut found = self.destinations.values().flatten();
        !question.library_subclasses.is_empty()
            && self.ancestor_files.is_none()
            && found.any(|it| matches!(it, Destination::Library(_)))
    }

    fn at(&self, word: WordAt) -> &[Destination] {
        self.destinations.get(&word).map_or(&[], Vec::as_slice)
    }
}

/// The sites of one name, by their file and line.
type WordsByLine = FxHashMap<(FileId, u32), Vec<WordAt>>;

impl Graph<'_> {
    /// Moves each possible use that leads to `symbol` to the sure ones, and drops each that cannot.
    pub fn settle(
        &self,
        symbol: &Symbol,
        uses: &mut UseList,
        finder: &dyn DefinitionFinder,
    ) -> Result<Settled> {
        if symbol.id.is_file() {
            return Ok(Settled::default());
        }
        let by_line = self.words_by_line(&symbol.name, &uses.remainder.possible, finder)?;
        // A site that is bound to another member is in doubt for what runs, not for what it names.
        let words_of = |site: &UseSite| match by_line.get(&site.place()) {
            Some(words) if site.via.is_none() => words.as_slice(),
            _ => &[],
        };
        let possible = uses.remainder.possible.iter();
        let words: Vec<_> = possible.flat_map(words_of).copied().collect();
        if words.is_empty() {
            return Ok(Settled::default());
        }
        let sought = Sought::new(self, [symbol])?;
        let question = Question {
            name: &symbol.name,
            words: &words,
            reuse: Reuse::Allowed,
            library_subclasses: &sought.library_subclasses,
        };
        let findings = finder.find(self, &question)?;
        let mut settled = Settled::default();
        for site in std::mem::take(&mut uses.remainder.possible) {
            let mut verdicts = Vec::new();
            for &word in words_of(&site) {
                verdicts.push(self.verdict(&sought, &findings, word)?);
            }
            match Verdict::of_all(&verdicts) {
                Verdict::Ours | Verdict::OursAmongOthers => {
                    settled.confirmed += 1;
                    match site.kind {
                        EdgeKind::ImportsName => uses.sure.imports.push(site),
                        _ => uses.sure.sites.push(site),
                    }
                }
                Verdict::Other => settled.dropped += 1,
                Verdict::Open => uses.remainder.possible.push(site),
            }
        }
        self.sort_sites(&mut uses.sure.sites)?;
        self.sort_sites(&mut uses.sure.imports)?;
        settled.failure = findings.failure;
        Ok(settled)
    }

    /// The other files that a file's resolved sites lead to.
    pub fn files_used_by(&self, file: FileId) -> Result<Vec<FileId>> {
        let edges = self.store.edges_in(file)?;
        let mut used: FxHashSet<_> = edges.iter().map(|edge| edge.to.file()).collect();
        used.remove(&file);
        Ok(used.into_iter().collect())
    }

    /// The index has a site's line but not its column, so its file is parsed again.
    fn words_by_line(
        &self,
        name: &str,
        sites: &[UseSite],
        finder: &dyn DefinitionFinder,
    ) -> Result<WordsByLine> {
        let mut by_line = WordsByLine::default();
        let files: FxHashSet<_> = sites.iter().map(|site| site.file).collect();
        for file in files {
            let language = self.file(file)?.language;
            if !finder.serves(language) {
                continue;
            }
            let source = self.source(file)?;
            for site in sliver_languages::extract(language, &source.text)
                .bodies
                .sites
            {
                let span = site.span;
                if source.text.get(span.start as usize..span.end() as usize) != Some(name) {
                    continue;
                }
                let word = WordAt {
                    file,
                    start: span.start,
                };
                let words = by_line.entry((file, span.line)).or_default();
                if !words.contains(&word) {
                    words.push(word);
                }
            }
        }
        Ok(by_line)
    }
}
