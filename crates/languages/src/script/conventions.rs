//! The tests of TypeScript and JavaScript, and the uses that cannot be seen.

use sliver_model::{Def, Facts, Kind, Language, Symbol, paths};

use super::Script;
use crate::{conventions::Conventions, naming::Naming, roles::TestNaming};

const TEST_MARKS: &[&str] = &[".test.", ".spec.", ".test-d.", ".e2e-spec.", ".cy."];

// No call is ruled out by its arguments: a caller may pass too few, and a method that is called
// through an interface may take fewer than it is given.
impl Conventions for Script {
    fn naming(&self) -> Option<&'static dyn Naming> {
        Some(&Script)
    }

    fn detailed_extractor(&self, language: Language) -> Option<fn(&str) -> Facts> {
        super::extract::with_keys(language)
    }

    fn test_naming(&self, path: &str) -> TestNaming {
        let name = paths::file_name(path);
        if TEST_MARKS.iter().any(|mark| name.contains(mark)) {
            return TestNaming::Certain;
        }
        if name.contains("-test.") || name.contains("-spec.") {
            return TestNaming::Likely;
        }
        TestNaming::by_affix(path)
    }

    fn checks_arguments(&self, language: Language, function: &Def) -> bool {
        // A component is passed its props whether or not the tag gives any.
        matches!(language, Language::TypeScript | Language::Tsx) && function.kind != Kind::Component
    }

    fn lets_overrides_drop_parameters(&self) -> bool {
        true
    }

    fn is_structural(&self, declared: &Symbol) -> bool {
        matches!(declared.kind, Kind::Interface | Kind::Type)
    }

    fn has_duck_typing(&self) -> bool {
        true
    }

    fn universal_members(&self) -> &'static [&'static str] {
        &[
            "apply",
            "bind",
            "call",
            "constructor",
            "hasOwnProperty",
            "isPrototypeOf",
            "length",
            "name",
            "propertyIsEnumerable",
            "toLocaleString",
            "toString",
            "valueOf",
        ]
    }

    fn is_used_implicitly(&self, name: &str) -> bool {
        matches!(
            name,
            "default" | "toString" | "toJSON" | "valueOf" | "then" | "handleEvent"
        ) || name.starts_with('[')
    }
}
