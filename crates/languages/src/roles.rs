//! Tells tests, their helpers and peripheral code from the product's own source.

use sliver_model::{Language, Role, paths};

use crate::table;

const FIXTURE_FOLDERS: &[&str] = &[
    "fixtures",
    "__fixtures__",
    "testdata",
    "__mocks__",
    "__snapshots__",
];
const TEST_FOLDERS: &[&str] = &["tests", "Tests", "__tests__", "__test__", "e2e"];
/// A folder such as `tests_e2e` or `integration-tests` holds one kind of tests.
const TEST_FOLDER_WORDS: &[&str] = &["tests", "e2e"];
/// Storybook's stories show a component, as examples do.
const STORY_MARK: &str = ".stories.";
const HELPER_NAMES: &[&str] = &[
    "helpers", "helper", "utils", "util", "support", "setup", "common",
];
const PERIPHERAL_FOLDERS: &[&str] = &[
    "vendor",
    "_vendor",
    "vendored",
    "third_party",
    "extern",
    "externals",
    "examples",
    "benches",
    "benchmarks",
    "dist",
];
/// Where generators and component kits put code that an application uses much but is not about.
const BOILERPLATE_FOLDERS: &[&str] = &[
    "generated",
    "__generated__",
    "migrations",
    "icons",
    "shadcn",
];
const BOILERPLATE_MARKS: &[&str] = &[
    "/components/ui/",
    "alembic/versions/",
    ".gen.",
    ".generated.",
];
const DOCUMENT_EXTENSIONS: &[&str] = &["md", "markdown", "mdx", "rst", "txt", "adoc"];
/// What test files put before and after the name of the file that they test.
const TEST_PREFIX: &str = "test_";
const TEST_SUFFIXES: &[&str] = &[
    "_test", "_tests", "_spec", "-test", "-spec", "Test", "Tests", "Spec", "Suite",
];

/// What a file's name says of its being a test.
#[derive(Clone, Copy, PartialEq)]
pub enum TestNaming {
    /// Runners take any file of this name.
    Certain,
    /// Tests are named so, but so are `tensor_spec.py` and `resizeTest.ts`.
    Likely,
    /// Runners load it, but find no tests in it.
    Helper,
    Plain,
}

impl TestNaming {
    /// By the prefixes and suffixes that are usual in every language.
    pub fn by_affix(path: &str) -> Self {
        let stem = paths::stem(path);
        let has_affix = stem.starts_with(TEST_PREFIX)
            || TEST_SUFFIXES.iter().any(|suffix| stem.ends_with(suffix));
        if has_affix || matches!(stem, "test" | "tests") {
            Self::Likely
        } else {
            Self::Plain
        }
    }
}

/// What a file is for. `has_tests` is that of its [`Facts`](sliver_model::Facts).
pub fn role(path: &str, language: Language, has_tests: bool) -> Role {
    let conventions = table::support(language).conventions;
    let naming = conventions.test_naming(path);
    if is_in_fixtures(path) || naming == TestNaming::Helper {
        return Role::Fixture;
    }
    let runs_whole_folders = conventions.runs_whole_test_folders();
    // Where runners go by the file's name, a folder named `test` is often a library for testing.
    // One named `spec` may hold a specification.
    let is_among_tests = is_in_test_folder(path)
        || is_in_folder(path, &["test"]) && (runs_whole_folders || has_tests)
        || is_in_folder(path, &["spec"]) && (has_tests || !conventions.is_typed());
    if naming == TestNaming::Certain
        || naming == TestNaming::Likely && (has_tests || is_among_tests)
    {
        return Role::Test;
    }
    if is_among_tests {
        let is_helper =
            is_in_folder(path, HELPER_NAMES) || HELPER_NAMES.contains(&paths::stem(path));
        return if has_tests || runs_whole_folders && !is_helper {
            Role::Test
        } else {
            Role::Fixture
        };
    }
    if is_in_folder(path, PERIPHERAL_FOLDERS) || paths::file_name(path).contains(STORY_MARK) {
        Role::Peripheral
    } else {
        Role::Source
    }
}

/// The name of a test file without the usual affix, which is often that of the file that it tests.
pub fn tested_name(test_path: &str) -> &str {
    let stem = paths::stem(test_path);
    let name = stem.strip_prefix(TEST_PREFIX).unwrap_or(stem);
    let mut shorter = TEST_SUFFIXES
        .iter()
        .filter_map(|suffix| name.strip_suffix(suffix));
    shorter.next().unwrap_or(name)
}

/// Whether a file is written for people to read, as templates and settings are not.
pub fn is_document(path: &str) -> bool {
    let extension = paths::extension(path).to_ascii_lowercase();
    let is_in_capitals = paths::file_name(path)
        .chars()
        .all(|c| c.is_ascii_uppercase());
    DOCUMENT_EXTENSIONS.contains(&extension.as_str()) || is_in_capitals
}

/// Whether a path is, by its name alone, that of a UI kit or of code that a tool wrote.
pub fn is_boilerplate(path: &str) -> bool {
    is_in_folder(path, BOILERPLATE_FOLDERS)
        || path.starts_with("components/ui/")
        || BOILERPLATE_MARKS.iter().any(|mark| path.contains(mark))
}

pub fn is_in_fixtures(path: &str) -> bool {
    is_in_folder(path, FIXTURE_FOLDERS)
}

/// Whether a path lies outside all folders of tests, fixtures, examples and vendored code.
pub fn is_in_product(path: &str) -> bool {
    let others = [FIXTURE_FOLDERS, &["test", "spec"], PERIPHERAL_FOLDERS];
    !is_in_test_folder(path) && !others.iter().any(|names| is_in_folder(path, names))
}

fn is_in_test_folder(path: &str) -> bool {
    let mut words = paths::parent(path).split(['/', '_', '-']);
    is_in_folder(path, TEST_FOLDERS)
        || words.any(|word| TEST_FOLDER_WORDS.contains(&word))
        || is_in_test_source_set(path)
}

/// Gradle's `src/commonTest/kotlin` or `src/integrationTest/java`.
fn is_in_test_source_set(path: &str) -> bool {
    ["Test/kotlin/", "Test/java/"].iter().any(|ending| {
        let before = path.split_once(ending).map(|(before, _)| before);
        before.is_some_and(|before| paths::file_name(paths::parent(before)) == "src")
    })
}

fn is_in_folder(path: &str, names: &[&str]) -> bool {
    paths::parent(path)
        .split('/')
        .any(|folder| names.contains(&folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_only_looks_like_a_test_is_source() {
        for (path, text, expected) in [
            ("lib/tensor_spec.py", "class TensorSpec: ...", Role::Source),
            (
                "src/resizeTest.ts",
                "export function isOnHandle() {}",
                Role::Source,
            ),
            (
                "src/spec/parse.ts",
                "export function parse() {}",
                Role::Source,
            ),
            ("lib/test/client.py", "class Client: ...", Role::Source),
            ("db/health.py", "def test_connection(): ...", Role::Source),
            (
                "src/LoadTest.java",
                "class LoadTest { void run() {} }",
                Role::Source,
            ),
            ("src/contest.ts", "", Role::Source),
            ("src/resizeTest.ts", "it('resizes', () => {});", Role::Test),
            ("src/a.test.ts", "", Role::Test),
            ("pkg/a_test.go", "package a", Role::Test),
            ("app/test_a.py", "def test_a(): ...", Role::Test),
            ("tests/test_a.py", "", Role::Test),
            ("spec/models/user_spec.rb", "", Role::Test),
            ("tests/models.py", "", Role::Fixture),
            ("conftest.py", "", Role::Fixture),
            ("test/fixtures/a.test.js", "", Role::Fixture),
            ("app/tests_e2e/pages.py", "", Role::Fixture),
            ("src/button.stories.tsx", "", Role::Peripheral),
            ("examples/a.rs", "", Role::Peripheral),
        ] {
            let language = crate::detect(path, text);
            let has_tests = crate::extract(language, text).has_tests;
            assert_eq!(role(path, language, has_tests), expected, "{path}: {text}");
        }
    }
}
