//! Finds the lines of text that speak of a name or a path, and do not merely use the same word.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{EdgeKind, FileId, Result};

use crate::Graph;

/// A file is parsed to tell its mentions from its code, so no more than this many are looked at.
const MAX_FILES_READ: usize = 200;
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// The history of a project rightly keeps its old names.
const HISTORY_NAMES: [&str; 5] = ["changelog", "changes", "history", "news", "release"];

/// How text has to spell something for that to count as a mention of it.
pub(super) enum Spelling {
    /// A name that nothing else has.
    Word(String),
    /// An everyday word, which counts after a dot, before a bracket or in quotes.
    WordAsCode(String),
    /// A name that others still have, which counts only on a line with that of its class or module.
    WordWith { name: String, holder: String },
    /// The ends of a file's path, as imports and settings write them.
    Paths(Vec<String>),
}

/// Finds the lines of mentions, within a limit on the files that it reads.
pub(super) struct MentionReader<'g> {
    graph: &'g Graph<'g>,
    code: FxHashMap<FileId, Rc<Code>>,
    unread: FxHashSet<FileId>,
}

/// What is code in one file, and so no mention.
#[derive(Default)]
struct Code {
    /// Where each such word starts.
    words: Vec<u32>,
    /// An import may give what it takes any name that it likes.
    import_lines: FxHashSet<u32>,
}

impl<'g> MentionReader<'g> {
    pub fn new(graph: &'g Graph<'g>) -> Self {
        Self {
            graph,
            code: FxHashMap::default(),
            unread: FxHashSet::default(),
        }
    }

    /// How many files were asked for after the limit was reached.
    pub fn unread_count(&self) -> usize {
        self.unread.len()
    }

    pub fn lines(&mut self, id: FileId, spelling: &Spelling) -> Result<Vec<u32>> {
        let mut lines = Vec::new();
        let Some(code) = self.code_in(id)? else {
            return Ok(lines);
        };
        let source = self.graph.source(id)?;
        let mut line_start = 0;
        for (number, line) in (1..).zip(source.text.split_inclusive('\n')) {
            let is_text = |at: &usize| {
                code.words
                    .binary_search(&((line_start + at) as u32))
                    .is_err()
            };
            if spelling.places_in(line).iter().any(is_text) && !code.import_lines.contains(&number)
            {
                lines.push(number);
            }
            line_start += line.len();
        }
        Ok(lines)
    }

    /// Gives `None` for a file that is not to be read.
    fn code_in(&mut self, id: FileId) -> Result<Option<Rc<Code>>> {
        let file = self.graph.file(id)?;
        if !file.status.is_parsed() || is_history(&file.path) {
            return Ok(None);
        }
        if !self.code.contains_key(&id) {
            if self.code.len() == MAX_FILES_READ {
                self.unread.insert(id);
                return Ok(None);
            }
            let mut code = Code::default();
            // A code span in a document is a site, but is as much a mention.
            if !file.language.is_prose() {
                let facts = sliver_languages::extract(file.language, &self.graph.source(id)?.text);
                let imports = facts
                    .bodies
                    .sites
                    .iter()
                    .filter(|site| site.kind == EdgeKind::Imports);
                code.import_lines = imports.map(|site| site.span.line).collect();
                code.words = facts.explained_words;
            }
            self.code.insert(id, code.into());
        }
        Ok(self.code.get(&id).cloned())
    }
}

pub(crate) fn is_history(path: &str) -> bool {
    let path = path.to_lowercase();
    let is_named_so = |part: &str| HISTORY_NAMES.iter().any(|name| part.starts_with(name));
    let is_migration = path.split('/').any(|part| part == "migrations");
    is_migration || sliver_languages::is_document(&path) && path.split('/').any(is_named_so)
}

impl Spelling {
    /// Where a line has it, in bytes.
    fn places_in(&self, line: &str) -> Vec<usize> {
        match self {
            Self::Word(name) => whole_words(line, name),
            Self::WordAsCode(name) => {
                let mut places = whole_words(line, name);
                places.retain(|&at| looks_like_code(&line[..at], &line[at + name.len()..]));
                places
            }
            Self::WordWith { name, holder } => {
                let mut places = whole_words(line, name);
                places.retain(|&at| {
                    looks_like_code(&line[..at], &line[at + name.len()..])
                        && !whole_words(&line.to_lowercase(), holder).is_empty()
                });
                places
            }
            Self::Paths(spellings) => {
                let spellings = spellings.iter();
                spellings.flat_map(|path| whole_words(line, path)).collect()
            }
        }
    }
}

fn looks_like_code(before: &str, after: &str) -> bool {
    before.ends_with(['.', '#'])
        || before.ends_with("::")
        || after.starts_with('(')
        || before.ends_with(QUOTES) && after.starts_with(QUOTES)
        || before.trim_end().ends_with("{{")
}

fn whole_words(line: &str, word: &str) -> Vec<usize> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let mut places = Vec::new();
    for (at, _) in line.match_indices(word) {
        if !line[..at].ends_with(is_letter) && !line[at + word.len()..].starts_with(is_letter) {
            places.push(at);
        }
    }
    places
}
