//! Guesses the tests of some code: by the names of their files and classes, and by the names that
//! they use on values of unknown type.

use sliver_languages::tested_name;
use sliver_model::{Result, Role, Symbol, SymbolId, paths, words};
use sliver_store::File;

use super::{Hits, TestSubject, by_use::is_test_or_group};
use crate::Graph;

const FILE_SCORE: f32 = 1.0;
/// A file that is named after a folder tests much else too.
const FOLDER_SCORE: f32 = 0.5;
/// What a file's score is multiplied by if a test in it is named after the symbol.
const CASE_FACTOR: f32 = 3.0;
const POSSIBLE_USE_SCORE: f32 = 0.7;
/// With more possible uses than this, the name is too common to say anything.
const MAX_POSSIBLE_USES: usize = 40;
/// The words of a test's name that do not say what it tests.
const FILLERS: &[&str] = &["test", "tests", "case", "spec"];

impl Graph<'_> {
    pub(super) fn tests_by_name(
        &self,
        subject: &TestSubject,
        test_files: &[&File],
    ) -> Result<Hits> {
        let mut hits = Hits::default();
        if subject.possible_uses.len() <= MAX_POSSIBLE_USES {
            for site in subject.possible_uses {
                if let Some(test) = self.test_around(site.from)? {
                    hits.add(test, POSSIBLE_USE_SCORE);
                }
            }
        }
        let source = subject.path.and_then(|path| self.catalog().by_path(path));
        let Some(source) = source.filter(|file| file.role < Role::Test) else {
            return Ok(hits);
        };
        let symbol = subject.symbol.filter(|symbol| !symbol.id.is_file());
        for (file, score) in self.files_named_after(source, symbol, test_files) {
            let whole = file.as_symbol();
            if !self.is_runnable(&whole)? {
                continue;
            }
            let outline = self.outline(file.id)?;
            let named = symbol.map_or_else(Vec::new, |symbol| tests_named_after(symbol, &outline));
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

    /// The test case, the group or the file of tests that a symbol is or lies in.
    fn test_around(&self, id: SymbolId) -> Result<Option<Symbol>> {
        if self.role(id)? != Role::Test {
            return Ok(None);
        }
        let mut symbol = self.symbol(id)?;
        while !is_test_or_group(&symbol) {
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
    ) -> Vec<(&'f File, f32)> {
        let module = paths::module_name(&source.path);
        let outermost = symbol.and_then(|symbol| symbol.title().split('.').next());
        let outermost = lower_words(outermost.unwrap_or_default());
        let (mut by_file, mut by_folder) = (Vec::new(), Vec::new());
        for &test in test_files
            .iter()
            .filter(|test| test.language.can_call(source.language))
        {
            let tested = tested_name(&test.path);
            let shared = paths::shared_depth(&test.path, &source.path);
            let mut own_folders = paths::parent(&source.path).split('/').skip(shared);
            if !tested.is_empty() && tested == module {
                if !self.has_nearer_namesake(source, test) {
                    by_file.push((test, FILE_SCORE));
                }
            } else if outermost.len() > 1 && lower_words(tested).starts_with(&outermost) {
                by_file.push((test, FILE_SCORE));
            } else if !tested.is_empty() && own_folders.any(|folder| folder == tested) {
                by_folder.push((test, FOLDER_SCORE));
            }
        }
        let mut found = if by_file.is_empty() {
            by_folder
        } else {
            by_file
        };
        let depth = |test: &File| paths::shared_depth(&test.path, &source.path);
        let nearest = found.iter().map(|(test, _)| depth(test)).max();
        found.retain(|(test, _)| Some(depth(test)) == nearest);
        found
    }

    /// `shop/tests/test_views.py` is about `shop/views.py`, and so not about `shop/api/views.py`.
    fn has_nearer_namesake(&self, source: &File, test: &File) -> bool {
        let module = paths::module_name(&source.path);
        let nearness = |path: &str| {
            let is_test_folder_too =
                |folder: &&str| test.path.split('/').any(|other| other == *folder);
            let folders = paths::parent(paths::module_path(path)).split('/');
            let shared = folders.clone().filter(is_test_folder_too).count();
            (
                paths::shared_depth(path, &test.path),
                shared,
                std::cmp::Reverse(folders.count()),
            )
        };
        let own = nearness(&source.path);
        self.catalog().iter().any(|other| {
            other.role == Role::Source
                && other.language.can_call(source.language)
                && paths::module_name(&other.path) == module
                && nearness(&other.path) > own
        })
    }
}

/// The tests whose names hold the symbol's. Or else the groups whose names its class starts with,
/// as `SiteViewSet` does with that of `SiteTestCase`.
fn tests_named_after<'o>(symbol: &Symbol, outline: &'o [Symbol]) -> Vec<&'o Symbol> {
    let own = lower_words(&symbol.name);
    let outermost = lower_words(symbol.title().split('.').next().unwrap_or_default());
    let mut holding = Vec::new();
    let mut groups = Vec::new();
    for test in outline.iter().filter(|test| is_test_or_group(test)) {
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
    if let [(group, _)] = groups[..]
        && holding.iter().all(|test| test.parent != Some(group.id))
    {
        // The namesakes in other groups test the same method of other classes.
        if symbol.parent.is_some() {
            holding.clear();
        }
        holding.push(group);
    }
    holding
}

fn lower_words(name: &str) -> Vec<String> {
    words::each_part(name).map(str::to_lowercase).collect()
}
