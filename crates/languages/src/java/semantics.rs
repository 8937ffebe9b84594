//! How names and members work in Java.

use std::sync::LazyLock;

use sliver_model::{Def, Kind, Language};
use sliver_resolve::{
    Library, LibraryMembers, MethodChoice, Package, ProvidedName, Rule, Semantics, Unit,
};

use super::Java;

const PRELUDE_TEXT: &str = include_str!("../../../../grammars/java/prelude.txt");

/// The usual classes of `java.lang` that the prelude does not declare.
const BUILTINS: &[&str] = &[
    "ArithmeticException",
    "AssertionError",
    "AutoCloseable",
    "Boolean",
    "Byte",
    "Character",
    "Class",
    "ClassCastException",
    "ClassLoader",
    "ClassNotFoundException",
    "Cloneable",
    "Comparable",
    "Deprecated",
    "Double",
    "Enum",
    "Error",
    "Exception",
    "Float",
    "FunctionalInterface",
    "IllegalAccessException",
    "IllegalArgumentException",
    "IllegalStateException",
    "IndexOutOfBoundsException",
    "Integer",
    "InterruptedException",
    "Long",
    "Math",
    "NullPointerException",
    "Number",
    "NumberFormatException",
    "Override",
    "Process",
    "ProcessBuilder",
    "Runtime",
    "RuntimeException",
    "SafeVarargs",
    "Short",
    "StringBuffer",
    "StringBuilder",
    "SuppressWarnings",
    "System",
    "Thread",
    "Throwable",
    "UnsupportedOperationException",
    "Void",
];

impl Semantics for Java {
    fn rules(&self) -> &'static [Rule] {
        super::frameworks::RULES
    }

    fn prelude(&self) -> &Unit {
        static PRELUDE: LazyLock<Unit> = LazyLock::new(|| {
            Unit::prelude(
                &Java,
                crate::extract(Language::Java, PRELUDE_TEXT).interface,
            )
        });
        &PRELUDE
    }

    fn libraries(&self) -> &'static [&'static Library] {
        super::libraries::LIBRARIES
    }

    fn sequence_type(&self) -> Option<&'static str> {
        Some("$array")
    }

    fn root_type(&self) -> Option<&'static str> {
        Some("Object")
    }

    fn prelude_declares(&self, module: &str) -> bool {
        module == "java"
    }

    fn is_standard_module(&self, module: &str) -> bool {
        matches!(module, "java" | "javax")
    }

    fn is_builtin(&self, name: &str) -> bool {
        BUILTINS.contains(&name)
    }

    fn library_members(&self) -> LibraryMembers {
        LibraryMembers::Declared
    }

    fn package_of(&self, unit: &Unit) -> Option<Package> {
        Some(package_of(unit))
    }

    fn provided_names(&self, unit: &Unit) -> Vec<ProvidedName> {
        ProvidedName::exports(&package_of(unit), &unit.interface)
    }

    fn own_name_for<'a>(&self, foreign: &'a str) -> &'a str {
        match foreign {
            "Any" => "Object",
            "Array" => "$array",
            "Char" => "$char",
            "Int" | "$integer" => "$int",
            "MutableCollection" => "Collection",
            "MutableList" => "List",
            "MutableMap" => "Map",
            "MutableSet" => "Set",
            _ => foreign,
        }
    }

    fn method_choice(&self) -> MethodChoice {
        MethodChoice::ByArguments
    }

    fn takes_function(&self, declared: &Def) -> bool {
        declared.kind == Kind::Interface
    }
}

pub fn package_of(unit: &Unit) -> Package {
    Package::Named(unit.interface.package.clone())
}

#[test]
fn the_prelude_parses() {
    assert_eq!(crate::extract(Language::Java, PRELUDE_TEXT).problem, None);
}
