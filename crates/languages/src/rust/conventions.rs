//! Rust's tests, and which uses of a name can be ruled out.

use sliver_model::{Def, Kind, Signature};

use super::Rust;
use crate::{conventions::Conventions, naming::Naming, roles::TestNaming};

/// The entry point, and the methods behind operators, loops, `?`, formatting and `.into()`.
const IMPLICIT_NAMES: &[&str] = &[
    "add",
    "add_assign",
    "cmp",
    "default",
    "deref",
    "deref_mut",
    "div",
    "drop",
    "eq",
    "fmt",
    "from",
    "from_iter",
    "from_str",
    "hash",
    "index",
    "index_mut",
    "into_iter",
    "main",
    "mul",
    "neg",
    "next",
    "not",
    "partial_cmp",
    "poll",
    "sub",
    "try_from",
];

impl Conventions for Rust {
    fn naming(&self) -> Option<&'static dyn Naming> {
        Some(&Rust)
    }

    fn test_naming(&self, path: &str) -> TestNaming {
        // Any file may hold tests, so one named `hit_test.rs` is not set apart by holding some.
        if path.ends_with("/tests.rs") {
            TestNaming::Certain
        } else {
            TestNaming::Plain
        }
    }

    fn has_inline_tests(&self) -> bool {
        true
    }

    fn accepts_arguments(&self, function: &Def, signature: &Signature, count: usize) -> bool {
        // A method that is called by its path is passed the receiver too.
        let may_include_receiver =
            function.kind == Kind::Method && count > 0 && signature.takes(count - 1);
        signature.takes(count) || may_include_receiver
    }

    fn is_used_implicitly(&self, name: &str) -> bool {
        IMPLICIT_NAMES.contains(&name)
    }
}
