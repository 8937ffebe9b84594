//! Which tests bear on some code: those that reach it, and then those that are named after it.

mod by_name;
mod by_use;

use std::collections::BTreeMap;

use sliver_languages::{TestCommand, TestRun};
use sliver_model::{FileId, Result, Role, Symbol, SymbolId};
use sliver_store::File;

use crate::{Graph, UseSite};

/// With more cases than this from one file, their classes or the file are the thing to run.
const MAX_CASES_PER_FILE: usize = 3;
/// How many symbols' users are looked up for all subjects together, and for each at the least.
const MAX_FOLLOWED: usize = 400;
const MIN_FOLLOWED: usize = 30;
/// What a file's score is multiplied by if its name points to the subject too.
const NAMED_FACTOR: f32 = 4.0;
const MAX_GUESSES: usize = 3;

/// Some code that tests are wanted for.
pub struct TestSubject<'a> {
    /// There is none for a dependency's symbol, or for one that is gone.
    pub symbol: Option<SymbolId>,
    /// The file that it is or was in, if that is the repository's.
    pub path: Option<&'a str>,
    /// What surely uses it.
    pub users: Vec<SymbolId>,
    pub possible_uses: &'a [UseSite],
}

/// One run for each file, the likeliest to fail first.
#[derive(Default)]
pub struct TestChoice {
    /// Through calls, routes and fixtures.
    pub reaching: Vec<TestRun>,
    /// By their names, or by a name that they use.
    pub guessed: Vec<TestRun>,
}

/// Test cases, groups of them or whole files, by file.
#[derive(Default)]
struct Hits(BTreeMap<FileId, FileHits>);

#[derive(Default)]
struct FileHits {
    score: f32,
    tests: Vec<Symbol>,
}

impl Hits {
    /// Many weak ties to a file count for less than their sum.
    fn add(&mut self, test: Symbol, score: f32) {
        let hits = self.0.entry(test.id.file()).or_default();
        hits.score = hits.score.hypot(score);
        hits.tests.push(test);
    }

    /// Scales the other's scores so that its best is 1. Each subject then has a test near the top.
    fn absorb(&mut self, other: Self) {
        let best = other.0.values().map(|hits| hits.score).fold(0.0, f32::max);
        for (file, hits) in other.0 {
            let own = self.0.entry(file).or_default();
            own.score = own.score.hypot(hits.score / best);
            own.tests.extend(hits.tests);
        }
    }
}

impl Graph<'_> {
    pub fn choose_tests(&self, subjects: &[TestSubject]) -> Result<TestChoice> {
        let max_followed = MIN_FOLLOWED.max(MAX_FOLLOWED / subjects.len().max(1));
        let test_files = self.test_files();
        let (mut reaching, mut guessed) = (Hits::default(), Hits::default());
        for subject in subjects {
            let symbol = subject.symbol.map(|id| self.symbol(id)).transpose()?;
            let mut by_use = self.tests_by_use(symbol.as_ref(), &subject.users, max_followed)?;
            let mut by_name = self.tests_by_name(symbol.as_ref(), subject, &test_files)?;
            for (file, hits) in &mut by_use.0 {
                if let Some(named) = by_name.0.remove(file) {
                    hits.score *= NAMED_FACTOR;
                    hits.tests
                        .extend(named.tests.into_iter().filter(|test| !test.id.is_file()));
                }
            }
            reaching.absorb(by_use);
            guessed.absorb(by_name);
        }
        for (file, hits) in &mut reaching.0 {
            if let Some(named) = guessed.0.remove(file) {
                hits.tests.extend(named.tests);
            }
        }
        let mut guessed = self.runs(guessed)?;
        guessed.truncate(MAX_GUESSES);
        Ok(TestChoice {
            reaching: self.runs(reaching)?,
            guessed,
        })
    }

    pub fn test_commands(&self, runs: &[TestRun]) -> Result<Vec<TestCommand>> {
        sliver_languages::test_commands(self, runs)
    }

    fn test_files(&self) -> Vec<&File> {
        let catalog = self.catalog();
        let ids = self.rows.test_files.get_or_init(|| {
            let tests = catalog.iter().filter(|file| file.role == Role::Test);
            tests.map(|file| file.id).collect()
        });
        ids.iter().filter_map(|&id| catalog.get(id)).collect()
    }

    fn runs(&self, hits: Hits) -> Result<Vec<TestRun>> {
        let mut files: Vec<_> = hits.0.into_values().collect();
        files.sort_by(|a, b| {
            b.score
                .total_cmp(&a.score)
                .then_with(|| a.tests[0].path.cmp(&b.tests[0].path))
        });
        let mut runs = Vec::new();
        for FileHits { tests, .. } in files {
            let file = self.file(tests[0].id.file())?;
            let outline = self.outline(file.id)?;
            let is_case = |symbol: &&Symbol| symbol.is_test_case && symbol.kind.is_callable();
            runs.push(TestRun {
                path: file.path.clone(),
                language: file.language,
                cases: fewest(tests, &outline),
                all_cases: outline.iter().filter(is_case).cloned().collect(),
            });
        }
        Ok(runs)
    }
}

/// A few selections that cover `tests`, which are of one file. None stands for the whole file.
fn fewest(mut tests: Vec<Symbol>, outline: &[Symbol]) -> Vec<Symbol> {
    if tests.iter().any(|test| test.id.is_file()) {
        return Vec::new();
    }
    drop_covered(&mut tests);
    if tests.len() > MAX_CASES_PER_FILE {
        for test in tests.iter_mut().filter(|test| test.kind.is_callable()) {
            if let Some(group) = outline.iter().find(|symbol| Some(symbol.id) == test.parent) {
                *test = group.clone();
            }
        }
        drop_covered(&mut tests);
    }
    if tests.len() > MAX_CASES_PER_FILE {
        tests.clear();
    }
    tests
}

/// Sorts them, and keeps only those that lie in no other.
fn drop_covered(tests: &mut Vec<Symbol>) {
    tests.sort_by_key(|test| (test.lines.first, test.qualified.len(), test.id));
    tests.dedup_by(|inner, outer| {
        let rest = inner.qualified.strip_prefix(&outer.qualified);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    });
}
