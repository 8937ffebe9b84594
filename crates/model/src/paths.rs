//! Paths as the index keeps them: relative to the root, with forward slashes. The root itself is `""`.

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The file name up to its first dot, not counting a leading one.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.match_indices('.')
        .find(|&(at, _)| at > 0)
        .map_or(name, |(at, _)| &name[..at])
}

/// A folder's entry file goes by the folder's path.
pub fn module_path(path: &str) -> &str {
    if matches!(stem(path), "index" | "__init__" | "mod") {
        parent(path)
    } else {
        path
    }
}

/// The last part of an import of this file.
pub fn module_name(path: &str) -> &str {
    stem(module_path(path))
}

pub fn extension(path: &str) -> &str {
    file_name(path)
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
}

/// The folders that hold `path`, nearest first, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| {
        (!folder.is_empty()).then(|| parent(folder))
    })
}

pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}

/// Follows `relative`, with its `.` and `..`, from `folder`. Gives `None` if it leaves the root.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// What is left of `path` below `folder`, if it is that folder or lies in it.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() {
        Some(rest)
    } else {
        rest.strip_prefix('/')
    }
}

/// How many leading folders two paths have in common.
pub fn shared_depth(a: &str, b: &str) -> usize {
    a.split('/')
        .zip(b.split('/'))
        .take_while(|(a, b)| a == b)
        .count()
}

crate::labelled! {
    /// What a file is for. Ordered by how likely it is to be the one that a question means.
    Role {
        Source = "source",
        /// Examples, benchmarks, vendored code and build output.
        Peripheral = "peripheral",
        Test = "test",
        /// Helpers and data of tests, which no runner takes as a test.
        Fixture = "fixture",
    }
}

pub fn role(path: &str) -> Role {
    let in_folder = |names: &[&str]| {
        parent(path)
            .split('/')
            .any(|folder| names.contains(&folder))
    };
    let (name, stem) = (file_name(path), stem(path));
    let named_as_test = [".test.", ".spec.", ".test-d.", "-test.", "-spec."]
        .iter()
        .any(|mark| name.contains(mark))
        || stem.starts_with("test_")
        || ["_test", "_tests", "_spec", "Test", "Tests"]
            .iter()
            .any(|end| stem.ends_with(end))
        || matches!(name, "tests.py" | "tests.rs" | "test.js");
    // A Python folder named `test` is often a library for testing, and runners go by the file's name anyway.
    let is_python = extension(path) == "py";
    let among_tests = in_folder(&["tests", "__tests__", "__test__", "spec", "e2e"])
        || !is_python && in_folder(&["test"]);
    if in_folder(&[
        "fixtures",
        "__fixtures__",
        "testdata",
        "__mocks__",
        "__snapshots__",
    ]) || name == "conftest.py"
    {
        Role::Fixture
    } else if named_as_test {
        Role::Test
    } else if among_tests {
        let helpers = [
            "helpers", "helper", "utils", "util", "support", "setup", "common",
        ];
        if is_python || in_folder(&helpers) || helpers.contains(&stem) {
            Role::Fixture
        } else {
            Role::Test
        }
    } else if in_folder(&[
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
    ]) {
        Role::Peripheral
    } else {
        Role::Source
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_never_leaves_the_root() {
        assert_eq!(join("a/b", "../c/./d.ts").as_deref(), Some("a/c/d.ts"));
        assert_eq!(join("a", "../../x"), None);
        assert_eq!(below("src-old/a.ts", "src"), None);
        assert_eq!(below("src/a.ts", "src"), Some("a.ts"));
    }

    #[test]
    fn fixtures_are_not_tests() {
        for (path, expected) in [
            ("src/a.test.ts", Role::Test),
            ("pkg/a_test.go", Role::Test),
            ("tests/test_a.py", Role::Test),
            ("tests/models.py", Role::Fixture),
            ("test/fixtures/a.test.js", Role::Fixture),
            ("lib/test/client.py", Role::Source),
            ("src/contest.ts", Role::Source),
        ] {
            assert_eq!(role(path), expected, "{path}");
        }
    }
}
