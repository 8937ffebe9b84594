//! Kotlin's tests, and which uses of a name can be ruled out.

use sliver_model::{Def, Language, Signature, Symbol, paths};

use super::Kotlin;
use crate::{conventions::Conventions, liveness::has_modifier, naming::Naming, roles::TestNaming};

/// The entry point, and what operators, loops, delegates and collections call.
const IMPLICIT_NAMES: &[&str] = &[
    "close",
    "compareTo",
    "contains",
    "dec",
    "div",
    "divAssign",
    "equals",
    "get",
    "getValue",
    "hasNext",
    "hashCode",
    "inc",
    "invoke",
    "iterator",
    "main",
    "minus",
    "minusAssign",
    "next",
    "not",
    "plus",
    "plusAssign",
    "provideDelegate",
    "rangeTo",
    "rangeUntil",
    "rem",
    "remAssign",
    "set",
    "setValue",
    "times",
    "timesAssign",
    "toString",
    "unaryMinus",
    "unaryPlus",
];

impl Conventions for Kotlin {
    fn naming(&self) -> Option<&'static dyn Naming> {
        Some(&Kotlin)
    }

    fn rename_limit(&self, symbol: &Symbol, _text: &str) -> Option<&'static str> {
        has_modifier(symbol, "operator").then_some("Kotlin calls an operator by this name")
    }

    /// A lambda after the brackets skips parameters, and an override has the defaults of its base.
    fn checks_arguments(&self, _language: Language, _function: &Def) -> bool {
        false
    }

    fn inherits_defaults(&self) -> bool {
        true
    }

    fn has_exact_grammar(&self) -> bool {
        false
    }

    fn is_defined_elsewhere(&self, method: &Symbol) -> bool {
        has_modifier(method, "external") || has_modifier(method, "expect")
    }

    fn may_delegate(&self, class: &Symbol) -> bool {
        has_modifier(class, "by")
    }

    fn test_naming(&self, path: &str) -> TestNaming {
        if paths::stem(path).ends_with("Spec") {
            return TestNaming::Likely;
        }
        TestNaming::by_affix(path)
    }

    /// An override takes its default values from elsewhere, so no count is too low.
    fn accepts_arguments(&self, _function: &Def, signature: &Signature, count: usize) -> bool {
        // Java passes the receiver of an extension as an argument.
        let most = signature.params.len() + usize::from(signature.receiver.is_known());
        signature.is_variadic || count <= most
    }

    fn is_used_implicitly(&self, name: &str) -> bool {
        let position = name.strip_prefix("component");
        IMPLICIT_NAMES.contains(&name) || position.is_some_and(|it| it.parse::<u8>().is_ok())
    }
}
