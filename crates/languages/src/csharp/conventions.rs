//! C#'s tests, and which uses of a name can be ruled out.

use sliver_model::{Def, Kind, Language, Signature, Symbol, paths};

use super::CSharp;
use crate::{
    conventions::Conventions,
    liveness::has_modifier,
    naming::{Naming, is_among},
    roles::TestNaming,
};

/// The entry point, and what the language's own statements and collections call.
const IMPLICIT_NAMES: &[&str] = &[
    "CompareTo",
    "Current",
    "Deconstruct",
    "Dispose",
    "DisposeAsync",
    "Equals",
    "Finalize",
    "GetAsyncEnumerator",
    "GetAwaiter",
    "GetEnumerator",
    "GetHashCode",
    "Main",
    "MoveNext",
    "ToString",
    "this",
];
/// What the clauses of `from … where … select …` are turned into.
const QUERY_METHODS: &str = "GroupBy GroupJoin Join OrderBy OrderByDescending Select SelectMany \
    ThenBy ThenByDescending Where";
/// How the names of test projects end: `Shop.Tests`, `Shop.UnitTests`.
const TEST_PROJECT_ENDINGS: &[&str] = &["Tests", ".Test", ".Specs"];

impl Conventions for CSharp {
    fn naming(&self) -> Option<&'static dyn Naming> {
        Some(&CSharp)
    }

    fn rename_limit(&self, symbol: &Symbol, _text: &str) -> Option<&'static str> {
        if is_among(QUERY_METHODS, &symbol.name) && symbol.signature.contains("Func<") {
            return Some("a query expression may call it by this name");
        }
        (symbol.kind == Kind::Module)
            .then_some("a namespace is spread over files, projects and generated code")
    }

    /// An extension method may be given its first argument as the receiver.
    fn checks_arguments(&self, _language: Language, function: &Def) -> bool {
        !function.signature.contains("this ")
    }

    fn inherits_defaults(&self) -> bool {
        true
    }

    fn is_defined_elsewhere(&self, method: &Symbol) -> bool {
        has_modifier(method, "extern") || has_modifier(method, "partial")
    }

    fn test_naming(&self, path: &str) -> TestNaming {
        let mut folders = paths::parent(path).split('/');
        if folders.any(|name| TEST_PROJECT_ENDINGS.iter().any(|end| name.ends_with(end))) {
            return TestNaming::Likely;
        }
        TestNaming::by_affix(path)
    }

    /// Only a file with a marked method has anything for a runner.
    fn runs_whole_test_folders(&self) -> bool {
        false
    }

    /// An extension method is given its first argument as the receiver.
    fn accepts_arguments(&self, function: &Def, signature: &Signature, count: usize) -> bool {
        signature.takes(count) || function.is_static && signature.takes(count + 1)
    }

    fn is_used_implicitly(&self, name: &str) -> bool {
        IMPLICIT_NAMES.contains(&name) || name.starts_with("operator ")
    }
}
