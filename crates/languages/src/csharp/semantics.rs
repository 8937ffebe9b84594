//! How names and members work in C#.

use std::sync::LazyLock;

use sliver_model::{Interface, Language};
use sliver_resolve::{
    LibraryMembers, MethodChoice, ProvidedName, Rule, Semantics, SpecialMember, Unit,
};

use super::CSharp;

const PRELUDE_TEXT: &str = include_str!("../../../../grammars/csharp/prelude.txt");

/// Second names for the prelude's types, which no type of a repository can hide.
const KEYWORDS: &[(&str, &str)] = &[
    ("[,]", "MultidimensionalArray"),
    ("[]", "Array"),
    ("async", "AsyncResult"),
    ("bool", "Boolean"),
    ("byte", "Byte"),
    ("char", "Char"),
    ("decimal", "Decimal"),
    ("double", "Double"),
    ("enum", "Enum"),
    ("float", "Single"),
    ("int", "Int32"),
    ("long", "Int64"),
    ("nint", "IntPtr"),
    ("nuint", "UIntPtr"),
    ("object", "Object"),
    ("sbyte", "SByte"),
    ("short", "Int16"),
    ("string", "String"),
    ("struct", "ValueType"),
    ("typeof", "Type"),
    ("uint", "UInt32"),
    ("ulong", "UInt64"),
    ("ushort", "UInt16"),
];

impl Semantics for CSharp {
    fn rules(&self) -> &'static [Rule] {
        super::frameworks::RULES
    }

    fn prelude(&self) -> &Unit {
        static PRELUDE: LazyLock<Unit> = LazyLock::new(|| Unit::prelude(&CSharp, prelude()));
        &PRELUDE
    }

    fn sequence_type(&self) -> Option<&'static str> {
        Some("Array")
    }

    fn root_type(&self) -> Option<&'static str> {
        Some("Object")
    }

    fn prelude_declares(&self, module: &str) -> bool {
        module == "System"
    }

    fn is_standard_module(&self, module: &str) -> bool {
        module == "System"
    }

    fn library_members(&self) -> LibraryMembers {
        LibraryMembers::Extensible
    }

    fn provided_names(&self, unit: &Unit) -> Vec<ProvidedName> {
        let mut names = ProvidedName::in_namespaces(&unit.interface);
        names.extend(ProvidedName::extensions(&unit.interface));
        names.extend(ProvidedName::parts(&unit.interface));
        names
    }

    fn has_namespaces(&self) -> bool {
        true
    }

    fn special_member(&self, name: &str) -> Option<SpecialMember> {
        (name == "Invoke").then_some(SpecialMember::OfEveryFunction)
    }

    fn method_choice(&self) -> MethodChoice {
        MethodChoice::ByArguments
    }

    fn checks_applicability(&self) -> bool {
        true
    }

    fn constructs_without_new(&self) -> bool {
        false
    }
}

fn prelude() -> Interface {
    let mut interface = crate::extract(Language::CSharp, PRELUDE_TEXT).interface;
    for export in interface.exports.fields.clone() {
        if let Some((keyword, _)) = KEYWORDS.iter().find(|(_, name)| export.name == name) {
            interface.exports.push(keyword, export.space, export.value);
        }
    }
    interface.exports.sort();
    interface
}

#[test]
fn the_prelude_parses_and_declares_every_keyword() {
    assert_eq!(crate::extract(Language::CSharp, PRELUDE_TEXT).problem, None);
    let exports = prelude().exports;
    for (keyword, _) in KEYWORDS {
        assert!(exports.has(keyword, sliver_model::Space::ANY), "{keyword}");
    }
}
