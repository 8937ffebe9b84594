//! Go's tests, and which uses of a name can be ruled out.

use sliver_model::{Def, Facts, Language, Signature};

use super::{Go, semantics::is_test_file};
use crate::{conventions::Conventions, naming::Naming, roles::TestNaming};

/// The entry points, and the methods by which the standard library formats, encodes and sorts.
const IMPLICIT_NAMES: &[&str] = &[
    "Error",
    "Len",
    "Less",
    "MarshalJSON",
    "MarshalText",
    "ServeHTTP",
    "String",
    "Swap",
    "UnmarshalJSON",
    "UnmarshalText",
    "Unwrap",
    "init",
    "main",
];

impl Conventions for Go {
    fn naming(&self) -> Option<&'static dyn Naming> {
        Some(&Go)
    }

    fn detailed_extractor(&self, _language: Language) -> Option<fn(&str) -> Facts> {
        Some(super::extract::with_conversions)
    }

    fn test_naming(&self, path: &str) -> TestNaming {
        if is_test_file(path) {
            TestNaming::Certain
        } else {
            TestNaming::Plain
        }
    }

    fn runs_whole_test_folders(&self) -> bool {
        false
    }

    fn accepts_arguments(&self, _function: &Def, signature: &Signature, count: usize) -> bool {
        // One argument may be a call that gives several values.
        signature.takes(count) || count == 1 && signature.params.len() > 1
    }

    fn has_duck_typing(&self) -> bool {
        true
    }

    fn is_used_implicitly(&self, name: &str) -> bool {
        IMPLICIT_NAMES.contains(&name)
    }
}
