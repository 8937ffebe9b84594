//! The tests of C and C++, and which uses of a name can be ruled out.

use sliver_model::{Def, Kind, Language, Signature, Symbol, paths, pattern};

use super::Dialect;
use crate::{conventions::Conventions, naming::Naming, roles::TestNaming};

/// Entry points, and what a `for` over a range calls.
const IMPLICIT_NAMES: &[&str] = &[
    "DllMain", "WinMain", "begin", "end", "loop", "main", "setup",
];

impl Conventions for Dialect {
    fn naming(&self) -> Option<&'static dyn Naming> {
        Some(&Dialect::C)
    }

    /// Every header is read as C++, so one of C is told by the words that it lacks.
    fn rename_limit(&self, symbol: &Symbol, text: &str) -> Option<&'static str> {
        let cpp_words = pattern!(r"(?m)^\s*(template\s*<|(class|namespace) \w+\s*[:{\n]|virtual )");
        let is_c_header = paths::extension(&symbol.path) == "h"
            && symbol.kind != Kind::Method
            && !cpp_words.is_match(text);
        (*self == Self::Cpp && !is_c_header).then_some(
            "in C++, templates and macros use names in ways that the index cannot follow",
        )
    }

    /// In C++ the defaults stand in a declaration, and in C `()` says nothing of the parameters.
    fn checks_arguments(&self, _language: Language, function: &Def) -> bool {
        let has_all_defaults = *self == Self::C || function.is_declaration && !function.is_member;
        has_all_defaults && !function.signature.contains("()")
    }

    fn inherits_defaults(&self) -> bool {
        true
    }

    fn has_exact_grammar(&self) -> bool {
        false
    }

    fn is_defined_elsewhere(&self, method: &Symbol) -> bool {
        !method
            .signature
            .replace(' ', "")
            .trim_end_matches(';')
            .ends_with("=0")
    }

    /// Many tests are programs with a `main` of their own, so their names have to be enough.
    fn test_naming(&self, path: &str) -> TestNaming {
        let stem = paths::stem(path);
        if stem.ends_with("_test") || stem.ends_with("_unittest") {
            return TestNaming::Certain;
        }
        TestNaming::by_affix(path)
    }

    /// Defaults stand in the declaration alone, and in C `()` says nothing of the parameters.
    fn accepts_arguments(&self, _function: &Def, signature: &Signature, count: usize) -> bool {
        *self == Self::C || signature.is_variadic || count <= signature.params.len()
    }

    fn is_used_implicitly(&self, name: &str) -> bool {
        let is_operator = name
            .strip_prefix("operator")
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'));
        is_operator || name.starts_with('~') || IMPLICIT_NAMES.contains(&name)
    }
}
