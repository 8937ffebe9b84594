//! Finds what may still mean a symbol or a file that is gone: sites of unknown type, and text.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{FileId, Kind, Result, Symbol, SymbolId, paths, words};

use super::{Cause, Certainty, Inspection, fates::Fate, line_in};
use crate::{Graph, UseSite, Users, delta::version::owner_title, remainder::Subject};

/// A file is parsed to tell its mentions from its code, so no more than this many are looked at.
const MAX_FILES_READ: usize = 200;
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// The history of a project rightly keeps its old names.
const HISTORY_NAMES: [&str; 5] = ["changelog", "changes", "history", "news", "release"];

/// How text has to spell something for that to count as a mention of it.
enum Spelling {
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
struct MentionReader<'g> {
    graph: &'g Graph<'g>,
    /// Where the words of each file start that are code.
    explained: FxHashMap<FileId, Rc<[u32]>>,
    unread: FxHashSet<FileId>,
}

impl Inspection<'_> {
    /// Gives the number of files that mention an old name and were not read.
    pub(super) fn find_leftovers(&mut self) -> Result<usize> {
        let graph = self.graph;
        let mut reader = MentionReader {
            graph,
            explained: FxHashMap::default(),
            unread: FxHashSet::default(),
        };
        let mut found: Vec<(Certainty, Cause, UseSite)> = Vec::new();
        let mut asked = FxHashSet::default();
        for (fate, cause) in self.fates.departed() {
            let old = &fate.old;
            // A family of overrides goes together, and leaves the same sites behind.
            let is_repeat = old.kind == Kind::Method && !asked.insert(&old.name);
            if is_repeat || !self.has_lost_its_name(fate)? {
                continue;
            }
            let left = graph.complete(Users::default(), &Subject::gone(graph, old)?)?;
            if old.kind != Kind::File {
                for &site in &left.remainder.possible {
                    found.push((Certainty::Possible, cause.clone(), site));
                }
            }
            let spelling = self.spelling(fate)?;
            let mut files: Vec<_> = left.remainder.mentions.iter().map(|it| it.file).collect();
            files.extend(left.sure.docs.iter().map(|site| site.file));
            files.dedup();
            for file in files {
                for line in reader.lines(file, &spelling)? {
                    let place = line_in(SymbolId::of_file(file), line);
                    found.push((Certainty::Mention, cause.clone(), place));
                }
            }
        }
        for (certainty, cause, site) in found {
            self.findings.add(certainty, cause, site);
        }
        Ok(reader.unread.len())
    }

    /// A symbol that has moved, or whose class has another of its name, can still be named so.
    fn has_lost_its_name(&self, fate: &Fate) -> Result<bool> {
        let old = &fate.old;
        if old.kind == Kind::File {
            return Ok(true);
        }
        let is_unnamed = old.is_test_case || old.kind == Kind::Constructor;
        if is_unnamed || fate.calls_super || fate.new.is_some() && !fate.is_renamed() {
            return Ok(false);
        }
        let path = fate.new.map_or(&old.path, |new| &new.path);
        match self.current.find(path, owner_title(old))? {
            Some(owner) => Ok(self.graph.inherited(vec![owner], &old.name)?.is_none()),
            None => Ok(true),
        }
    }

    fn spelling(&self, fate: &Fate) -> Result<Spelling> {
        let old = &fate.old;
        let name = old.name.clone();
        if old.kind == Kind::File {
            return Ok(Spelling::Paths(path_spellings(old, fate.new)));
        }
        let has_namesakes = self.graph.store.has_symbol_named(&name)?;
        if has_namesakes || sliver_languages::is_standard_name(old.language, &name) {
            let holder = match owner_title(old) {
                "" => paths::module_name(&old.path),
                owner => owner.rsplit('.').next().unwrap_or(owner),
            };
            let holder = holder.to_lowercase();
            return Ok(Spelling::WordWith { name, holder });
        }
        if words::parts(&name).len() < 2 {
            return Ok(Spelling::WordAsCode(name));
        }
        Ok(Spelling::Word(name))
    }
}

/// `app/crud.py` is written as `crud.py`, `app/crud` or `app.crud`. What its new path has too, or
/// what many files are called, is left out.
fn path_spellings(old: &Symbol, new: Option<&Symbol>) -> Vec<String> {
    let module = paths::module_path(&old.path);
    let folder = paths::file_name(paths::parent(module));
    let mut spellings = Vec::new();
    if module == old.path.as_str() {
        spellings.push(old.name.clone());
    }
    if !folder.is_empty() {
        spellings.push(format!("{folder}/{}", paths::stem(module)));
        spellings.push(format!("{folder}.{}", paths::stem(module)));
    }
    if let Some(new) = new {
        let kept = path_spellings(new, None);
        spellings.retain(|spelling| !kept.contains(spelling));
    }
    spellings
}

impl MentionReader<'_> {
    fn lines(&mut self, id: FileId, spelling: &Spelling) -> Result<Vec<u32>> {
        let mut lines = Vec::new();
        let Some(explained) = self.explained_words(id)? else {
            return Ok(lines);
        };
        let source = self.graph.source(id)?;
        let mut line_start = 0;
        for (number, line) in (1..).zip(source.text.split_inclusive('\n')) {
            let is_code = |at: &usize| explained.binary_search(&((line_start + at) as u32)).is_ok();
            if spelling.places_in(line).iter().any(|at| !is_code(at)) {
                lines.push(number);
            }
            line_start += line.len();
        }
        Ok(lines)
    }

    /// Gives `None` for a file that is not to be read.
    fn explained_words(&mut self, id: FileId) -> Result<Option<Rc<[u32]>>> {
        let file = self.graph.file(id)?;
        if !file.status.is_parsed() || is_history(&file.path) {
            return Ok(None);
        }
        if !self.explained.contains_key(&id) {
            if self.explained.len() == MAX_FILES_READ {
                self.unread.insert(id);
                return Ok(None);
            }
            let mut words = Vec::new();
            // A code span in a document is a site, but is as much a mention.
            if !file.language.is_prose() {
                let source = self.graph.source(id)?;
                words = sliver_languages::extract(file.language, &source.text).explained_words;
            }
            self.explained.insert(id, words.into());
        }
        Ok(self.explained.get(&id).cloned())
    }
}

fn is_history(path: &str) -> bool {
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
