//! PHP's tests, and which uses of a name can be ruled out.

use sliver_model::{Def, Language, Signature};

use super::Php;
use crate::{conventions::Conventions, naming::Naming, roles::TestNaming};

/// What the language's own statements call, besides the magic methods.
const IMPLICIT_NAMES: &[&str] = &[
    "count",
    "current",
    "getIterator",
    "jsonSerialize",
    "key",
    "next",
    "offsetExists",
    "offsetGet",
    "offsetSet",
    "offsetUnset",
    "rewind",
    "valid",
];

impl Conventions for Php {
    fn naming(&self) -> Option<&'static dyn Naming> {
        Some(&Php)
    }

    /// Arguments that are left over are no error.
    fn checks_arguments(&self, _language: Language, _function: &Def) -> bool {
        false
    }

    fn test_naming(&self, path: &str) -> TestNaming {
        TestNaming::by_affix(path)
    }

    /// Any function may be passed more arguments than it declares.
    fn accepts_arguments(&self, _function: &Def, signature: &Signature, count: usize) -> bool {
        signature.takes(count.min(signature.params.len()))
    }

    fn is_used_implicitly(&self, name: &str) -> bool {
        name.starts_with("__") || IMPLICIT_NAMES.contains(&name)
    }
}
