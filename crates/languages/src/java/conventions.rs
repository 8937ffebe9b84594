//! Java's tests, and which uses of a name can be ruled out.

use sliver_model::{Def, Signature};

use super::Java;
use crate::{conventions::Conventions, naming::Naming, roles::TestNaming};

/// The entry point, and what the language's own statements and collections call.
const IMPLICIT_NAMES: &[&str] = &[
    "close",
    "compareTo",
    "equals",
    "hashCode",
    "iterator",
    "main",
    "toString",
];

impl Conventions for Java {
    fn naming(&self) -> Option<&'static dyn Naming> {
        Some(&Java)
    }

    fn test_naming(&self, path: &str) -> TestNaming {
        TestNaming::by_affix(path)
    }

    fn accepts_arguments(&self, _function: &Def, signature: &Signature, count: usize) -> bool {
        signature.takes(count)
    }

    fn is_used_implicitly(&self, name: &str) -> bool {
        IMPLICIT_NAMES.contains(&name)
    }
}
