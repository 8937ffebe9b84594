//! Python's tests, and which uses of a name can be ruled out.

use sliver_model::{Def, Language, Signature, Symbol, paths};

use super::{Python, semantics::is_dunder};
use crate::{conventions::Conventions, naming::Naming, roles::TestNaming};

/// Any other decorator may add arguments or take some away.
const TRANSPARENT_DECORATORS: &[&str] = &[
    "abstractmethod",
    "classmethod",
    "contextmanager",
    "overload",
    "override",
    "staticmethod",
];

impl Conventions for Python {
    fn naming(&self) -> Option<&'static dyn Naming> {
        Some(&Python)
    }

    fn test_naming(&self, path: &str) -> TestNaming {
        if paths::file_name(path) == "conftest.py" {
            return TestNaming::Helper;
        }
        TestNaming::by_affix(path)
    }

    fn runs_whole_test_folders(&self) -> bool {
        false
    }

    fn accepts_arguments(&self, function: &Def, signature: &Signature, count: usize) -> bool {
        // A method that is called on its class is passed the receiver too.
        let may_include_receiver = function.is_member && count > 0 && signature.takes(count - 1);
        is_wrapped(function) || signature.takes(count) || may_include_receiver
    }

    fn checks_arguments(&self, _language: Language, function: &Def) -> bool {
        !is_wrapped(function)
    }

    fn is_structural(&self, declared: &Symbol) -> bool {
        declared.is_protocol
    }

    fn has_duck_typing(&self) -> bool {
        true
    }

    fn is_used_implicitly(&self, name: &str) -> bool {
        is_dunder(name)
    }
}

fn is_wrapped(function: &Def) -> bool {
    function.attributes.iter().any(|decorator| {
        let last_name = decorator.name.rsplit('.').next().unwrap_or_default();
        !TRANSPARENT_DECORATORS.contains(&last_name)
    })
}
