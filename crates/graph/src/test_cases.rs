//! Which tests bear on some code, named as their runners take them.

use sliver_model::{
    Family, Result, Symbol,
    paths::{self, Role},
};

use crate::Graph;

/// With more cases than this from one file, the file is the thing to run.
const MAX_CASES_PER_FILE: usize = 3;

pub fn is_test(symbol: &Symbol) -> bool {
    let is_inline = symbol.language.family() == Family::Rust
        && ["tests.", "test."]
            .iter()
            .any(|module| symbol.qualified.starts_with(module));
    is_inline
        || symbol.language.family() != Family::Prose && paths::role(&symbol.path) == Role::Test
}

/// One test case as its runner selects it, if the symbol is one and the runner can.
fn selector(test: &Symbol) -> Option<String> {
    let is_case = test.kind.is_callable() && test.name.to_lowercase().starts_with("test");
    match test.language.family() {
        Family::Python if is_case => Some(format!(
            "{}::{}",
            test.path,
            test.title().replace('.', "::")
        )),
        Family::Go if is_case => Some(format!(
            "./{} -run {}",
            paths::parent(&test.path),
            test.name
        )),
        Family::Java if is_case => Some(test.title().replace('.', "#")),
        Family::Rust if test.kind.is_callable() => {
            Some(format!("{} {}", test.path, test.title().replace('.', "::")))
        }
        _ => None,
    }
}

impl Graph<'_> {
    /// The tests among `reached`, which is ordered nearest first, and the test files named after the `changed` ones.
    pub fn tests_for(&self, changed: &[&str], reached: &[Symbol]) -> Result<Vec<String>> {
        let mut files: Vec<(&str, Vec<Option<String>>)> = Vec::new();
        for test in reached.iter().filter(|symbol| is_test(symbol)) {
            match files.iter_mut().find(|(path, _)| test.path == **path) {
                Some((_, cases)) => cases.push(selector(test)),
                None => files.push((&test.path, vec![selector(test)])),
            }
        }
        let mut named = Vec::new();
        for &path in changed {
            let stem = paths::module_name(path);
            let is_named_after = |test: &str| {
                let around = paths::stem(test)
                    .split_once(stem)
                    .filter(|_| !stem.is_empty());
                around.is_some_and(|(before, after)| {
                    matches!(before, "" | "test_")
                        && ["", "_test", "_spec", "-test", "-spec", "Test", "Tests"]
                            .contains(&after)
                })
            };
            let language = self.catalog().by_path(path).map(|file| file.language);
            let tests = self.catalog().iter().filter(|file| {
                language.is_some_and(|language| file.language.can_call(language))
                    && file.path.contains(stem)
            });
            let tests: Vec<&str> = tests
                .map(|file| &*file.path)
                .filter(|test| is_named_after(test) && paths::role(test) == Role::Test)
                .collect();
            let nearest = tests
                .iter()
                .map(|test| paths::shared_depth(test, path))
                .max();
            named.extend(
                tests
                    .into_iter()
                    .filter(|test| Some(paths::shared_depth(test, path)) == nearest),
            );
        }
        named.sort_unstable();
        named.dedup();
        // Both signs together rank first, then an edge, then the name alone.
        files.sort_by_key(|(path, _)| !named.contains(path));
        named.retain(|test| files.iter().all(|(path, _)| path != test));
        let as_run = |(path, cases): (&str, Vec<Option<String>>)| {
            let mut cases = cases
                .into_iter()
                .collect::<Option<Vec<_>>>()
                .unwrap_or_default();
            cases.sort();
            cases.dedup();
            if (1..=MAX_CASES_PER_FILE).contains(&cases.len()) {
                cases
            } else {
                vec![path.to_owned()]
            }
        };
        Ok(files
            .into_iter()
            .flat_map(as_run)
            .chain(named.into_iter().map(str::to_owned))
            .collect())
    }
}
