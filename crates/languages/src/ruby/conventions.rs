//! Ruby's tests, and which uses of a name can be ruled out.

use sliver_model::{Def, Language, Signature, Symbol, paths};

use super::Ruby;
use crate::{conventions::Conventions, roles::TestNaming};

/// What the language, its standard library and Rails call without naming it.
const IMPLICIT_NAMES: &[&str] = &[
    "as_json",
    "call",
    "coerce",
    "each",
    "eql?",
    "extended",
    "hash",
    "included",
    "inherited",
    "initialize_copy",
    "inspect",
    "method_missing",
    "prepended",
    "respond_to_missing?",
    "to_a",
    "to_ary",
    "to_hash",
    "to_json",
    "to_param",
    "to_proc",
    "to_s",
    "to_str",
];

impl Conventions for Ruby {
    fn rename_limit(&self, _symbol: &Symbol, _text: &str) -> Option<&'static str> {
        Some(
            "in Ruby, most receivers have no known type and names are made at run time, so a patch would miss uses",
        )
    }

    /// Keywords and a hash can stand for each other.
    fn checks_arguments(&self, _language: Language, _function: &Def) -> bool {
        false
    }

    fn test_naming(&self, path: &str) -> TestNaming {
        let stem = paths::stem(path);
        let by_affix = TestNaming::by_affix(path);
        let is_named = by_affix == TestNaming::Likely || stem.starts_with("spec_");
        match test_folder(path) {
            Some(_) if is_named && !stem.ends_with("_helper") => TestNaming::Certain,
            Some(_) => TestNaming::Helper,
            None if stem.ends_with("_test") => TestNaming::Certain,
            None => by_affix,
        }
    }

    /// Any number of keywords may make one hash, so only a method without parameters can get too many.
    fn accepts_arguments(&self, _function: &Def, signature: &Signature, count: usize) -> bool {
        let required = signature.params.iter().filter(|param| !param.is_optional);
        count >= required.count() && (count == 0 || !signature.params.is_empty())
    }

    fn redefines_methods(&self) -> bool {
        true
    }

    fn has_duck_typing(&self) -> bool {
        true
    }

    fn is_used_implicitly(&self, name: &str) -> bool {
        let is_operator = !name.contains(char::is_alphabetic);
        is_operator || IMPLICIT_NAMES.contains(&name)
    }
}

/// The folder of tests that holds a file. One inside `lib` or `app` is part of the product.
pub fn test_folder(path: &str) -> Option<&str> {
    let mut folders = paths::parent(path).split('/');
    let first = folders.find(|folder| matches!(*folder, "spec" | "test" | "lib" | "app"))?;
    matches!(first, "spec" | "test").then_some(first)
}
