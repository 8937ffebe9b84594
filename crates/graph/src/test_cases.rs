//! Which tests bear on some code.

use sliver_model::{RelPath, Role, Symbol, paths};

use crate::Graph;

/// With more cases than this from one file, the file is the thing to run.
const MAX_CASES_PER_FILE: usize = 3;

/// Tests to run in one file.
pub struct TestRun {
    pub path: RelPath,
    /// Single cases, as their runner selects them. With none, the whole file is meant.
    pub selectors: Vec<String>,
}

impl Graph<'_> {
    /// The tests among `reached`, which is ordered nearest first, and the test files that are
    /// named after the `changed` ones.
    pub fn tests_for(&self, changed: &[&str], reached: &[Symbol]) -> Vec<TestRun> {
        let mut by_file: Vec<Vec<&Symbol>> = Vec::new();
        for test in reached.iter().filter(|symbol| symbol.role == Role::Test) {
            match by_file.iter_mut().find(|tests| tests[0].path == test.path) {
                Some(tests) => tests.push(test),
                None => by_file.push(vec![test]),
            }
        }
        let mut runs: Vec<_> = by_file.iter().map(|tests| run_of(tests)).collect();

        let mut named: Vec<_> = changed
            .iter()
            .flat_map(|path| self.tests_named_after(path))
            .collect();
        named.sort_unstable();
        named.dedup();
        // Both signs together rank first, then an edge, then the name alone.
        runs.sort_by_key(|run| !named.contains(&run.path));
        for path in named {
            if runs.iter().all(|run| run.path != path) {
                runs.push(TestRun {
                    path,
                    selectors: Vec::new(),
                });
            }
        }
        runs
    }

    /// Of the test files that are named after a source file, those nearest to it.
    fn tests_named_after(&self, path: &str) -> Vec<RelPath> {
        let Some(source) = self.catalog().by_path(path) else {
            return Vec::new();
        };
        let module = paths::module_name(path);
        let mut tests = Vec::new();
        for file in self.catalog().iter() {
            if file.role == Role::Test
                && file.path.contains(module)
                && file.language.can_call(source.language)
                && sliver_languages::is_test_named_after(&file.path, path)
            {
                tests.push(file.path.clone());
            }
        }
        let nearest = tests
            .iter()
            .map(|test| paths::shared_depth(test, path))
            .max();
        tests.retain(|test| Some(paths::shared_depth(test, path)) == nearest);
        tests
    }
}

/// `tests` are in one file. If any is no case, such as a shared set-up, the whole file is run.
fn run_of(tests: &[&Symbol]) -> TestRun {
    let selectors: Option<Vec<_>> = tests
        .iter()
        .copied()
        .map(sliver_languages::test_selector)
        .collect();
    let mut selectors = selectors.unwrap_or_default();
    selectors.sort();
    selectors.dedup();
    if selectors.len() > MAX_CASES_PER_FILE {
        selectors.clear();
    }
    TestRun {
        path: tests[0].path.clone(),
        selectors,
    }
}
