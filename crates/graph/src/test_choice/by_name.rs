//! Guesses the tests of some code: by the names of their files and classes, and by the names that
//! they use on values of unknown type.

use std::cmp::Reverse;

use sliver_languages::tested_name;
use sliver_model::{Result, Role, Symbol, SymbolId, paths, words};
use sliver_store::File;

use super::{Hits, TestSubject};
use crate::{Graph, UseSite};

const FILE_SCORE: f32 = 1.0;
/// A file that is named after a folder tests much else too.
const FOLDER_SCORE: f32 = 0.5;
/// What a file's score is multiplied by if a test in it is named after the symbol.
const CASE_FACTOR: f32 = 3.0;
const POSSIBLE_USE_SCORE: f32 = 0.7;
/// With more possible uses than this, the name is too common to say anything.
const MAX_POSSIBLE_USES: usize = 40;
/// Each file that is named after the code is opened, and few are guessed in the end.
const MAX_NAMED_FILES: usize = 10;
/// The words of a test's name that do not say what it tests.
const FILLERS: &[&str] = &["test", "tests", "case", "spec"];

impl Graph<'_> {
    pub(super) fn tests_by_name(
        &self,
        symbol: Option<&Symbol>,
        subject: &TestSubject,
        test_files: &[&File],
    ) -> Result<Hits> {
        let mut hits = Hits::default();
        if subject.possible_uses.len() <= MAX_POSSIBLE_USES {
            for site in subject.possible_uses {
                if let Some(test) = self.test_around(site.from)?
                    && self.is_telling_use(symbol, site)?
                {
                    hits.add(test, POSSIBLE_USE_SCORE);
                }
            }
        }
        let source = subject.path.and_then(|path| self.catalog().by_path(path));
        let Some(source) = source.filter(|file| file.role < Role::Test) else {
            return Ok(hits);
        };
        let symbol = symbol.filter(|symbol| !symbol.id.is_file());
        let NamedFiles { files, score } = self.files_named_after(source, symbol, test_files);
        for file in files {
            let whole = file.as_symbol();
            if !self.is_runnable(&whole)? {
                continue;
            }
            let outline = self.outline(file.id)?;
            let mut tests = Vec::new();
            for each in outline.iter() {
                if self.is_test_or_group(each)? {
                    tests.push(each);
                }
            }
            let named = symbol.map_or_else(Vec::new, |symbol| tests_named_after(symbol, &tests));
            if named.is_empty() {
                hits.add(whole, score);
            }
            for &test in &named {
                hits.add(
                    test.clone(),
                    score * CASE_FACTOR / (named.len() as f32).sqrt(),
                );
            }
        }
        Ok(hits)
    }

    /// Many classes have a member of a one-word name, such as `clean`. A use of it says something
    /// only in a file that names the class.
    fn is_telling_use(&self, symbol: Option<&Symbol>, site: &UseSite) -> Result<bool> {
        let Some(symbol) = symbol.filter(|symbol| lower_words(&symbol.name).len() == 1) else {
            return Ok(true);
        };
        let Some(class) = symbol.parent else {
            return Ok(true);
        };
        let class = self.symbol(class)?;
        Ok(self.source(site.file)?.text.contains(&class.name))
    }

    /// The test case, the group or the file of tests that a symbol is or lies in.
    fn test_around(&self, id: SymbolId) -> Result<Option<Symbol>> {
        if self.role(id)? != Role::Test {
            return Ok(None);
        }
        let mut symbol = self.symbol(id)?;
        while !self.is_test_or_group(&symbol)? {
            let Some(parent) = symbol.parent else {
                let file = self.file(id.file())?.as_symbol();
                return Ok(self.is_runnable(&file)?.then_some(file));
            };
            symbol = self.symbol(parent)?;
        }
        Ok(Some(symbol))
    }

    /// The nearest of the test files that are named after a source file or the symbol's class, or
    /// else after one of its folders.
    fn files_named_after<'f>(
        &self,
        source: &File,
        symbol: Option<&Symbol>,
        test_files: &[&'f File],
    ) -> NamedFiles<'f> {
        let module = paths::module_name(&source.path);
        let outermost = symbol.map_or_else(Vec::new, outermost_words);
        let (mut by_module, mut by_class, mut by_folder) = (Vec::new(), Vec::new(), Vec::new());
        for &test in test_files {
            let tested = tested_name(&test.path);
            if tested.is_empty() || !test.language.can_call(source.language) {
                continue;
            }
            let shared = paths::shared_depth(&test.path, &source.path);
            let mut own_folders = paths::parent(&source.path).split('/').skip(shared);
            if tested == module {
                by_module.push(test);
            } else if outermost.len() > 1 && lower_words(tested).starts_with(&outermost) {
                by_class.push(test);
            } else if own_folders.any(|folder| folder == tested) {
                by_folder.push(test);
            }
        }
        let mut files = nearest(by_module, source);
        if !files.is_empty() {
            let namesakes = self.namesakes(source);
            files.retain(|test| {
                let own = Nearness::between(source, test);
                namesakes
                    .iter()
                    .all(|other| Nearness::between(other, test) <= own)
            });
        }
        files.extend(by_class);
        let score = if files.is_empty() {
            files = by_folder;
            FOLDER_SCORE
        } else {
            FILE_SCORE
        };
        NamedFiles {
            files: nearest(files, source),
            score,
        }
    }

    /// The source files of the same name.
    fn namesakes(&self, source: &File) -> Vec<&File> {
        let module = paths::module_name(&source.path);
        let is_namesake = |other: &&File| {
            other.role == Role::Source
                && other.language.can_call(source.language)
                && paths::module_name(&other.path) == module
        };
        self.catalog().iter().filter(is_namesake).collect()
    }
}

struct NamedFiles<'f> {
    files: Vec<&'f File>,
    score: f32,
}

/// How near a source file is to a test of its name. `shop/tests/test_views.py` is about
/// `shop/views.py`, and so not about `shop/api/views.py`.
#[derive(PartialEq, PartialOrd)]
struct Nearness {
    shared_depth: usize,
    /// Tests may mirror the folders of the source, in a tree of their own.
    mirrored_folders: usize,
    depth: Reverse<usize>,
}

impl Nearness {
    fn between(source: &File, test: &File) -> Self {
        let folders = paths::parent(paths::module_path(&source.path)).split('/');
        let is_mirrored = |folder: &&str| test.path.split('/').any(|other| other == *folder);
        Self {
            shared_depth: paths::shared_depth(&source.path, &test.path),
            mirrored_folders: folders.clone().filter(is_mirrored).count(),
            depth: Reverse(folders.count()),
        }
    }
}

/// Those that share the most folders with `source`, and of them the few that mirror it best.
fn nearest<'f>(mut tests: Vec<&'f File>, source: &File) -> Vec<&'f File> {
    let depth = |test: &File| paths::shared_depth(&test.path, &source.path);
    let greatest = tests.iter().map(|test| depth(test)).max();
    tests.retain(|test| Some(depth(test)) == greatest);
    tests.sort_by_cached_key(|test| {
        let mirrored = Nearness::between(source, test).mirrored_folders;
        (Reverse(mirrored), test.path.clone())
    });
    tests.truncate(MAX_NAMED_FILES);
    tests
}

/// The tests whose names hold the symbol's. Or else the groups whose names its class starts with,
/// as `SiteViewSet` does with that of `SiteTestCase`.
fn tests_named_after<'o>(symbol: &Symbol, tests: &[&'o Symbol]) -> Vec<&'o Symbol> {
    let own = lower_words(&symbol.name);
    let outermost = outermost_words(symbol);
    let mut holding = Vec::new();
    let mut groups = Vec::new();
    for &test in tests {
        let mut tested = lower_words(&test.name);
        tested.retain(|word| !FILLERS.contains(&word.as_str()));
        // One word is part of too many names.
        if tested == own || own.len() > 1 && tested.windows(own.len()).any(|run| run == own) {
            holding.push(test);
        } else if !test.kind.is_callable() && !tested.is_empty() && outermost.starts_with(&tested) {
            groups.push((test, tested.len()));
        }
    }
    let longest = groups.iter().map(|&(_, length)| length).max();
    groups.retain(|&(_, length)| Some(length) == longest);
    let [(group, _)] = groups[..] else {
        return holding;
    };
    if symbol.parent.is_some() {
        // The namesakes in other groups test the same method of other classes.
        holding.retain(|test| test.parent == Some(group.id));
    }
    if symbol.parent.is_none() || holding.is_empty() {
        holding.push(group);
    }
    holding
}

/// The words of a symbol's name, or of its class's if it is a member.
fn outermost_words(symbol: &Symbol) -> Vec<String> {
    lower_words(symbol.title().split('.').next().unwrap_or_default())
}

fn lower_words(name: &str) -> Vec<String> {
    words::each_part(name).map(str::to_lowercase).collect()
}
