//! How names and members work in Kotlin.

use std::sync::LazyLock;

use sliver_model::{Def, Kind, Language, Name, Purpose, Space, paths};
use sliver_resolve::{
    Library, LibraryMembers, MethodChoice, Package, ProvidedName, Rule, Semantics, Unit,
};

use super::{
    Kotlin,
    extract::{FILE_CLASS, accessor_name},
    routers,
};
use crate::{java::Java, libraries::library};

const PRELUDE_TEXT: &str = include_str!("../../../../grammars/kotlin/prelude.txt");

/// The usual names that need no import, and that neither the prelude nor Java's list has.
const BUILTINS: &[&str] = &[
    "DslMarker",
    "JvmField",
    "JvmInline",
    "JvmMultifileClass",
    "JvmName",
    "JvmOverloads",
    "JvmStatic",
    "OptIn",
    "PublishedApi",
    "ReplaceWith",
    "Retention",
    "Suppress",
    "Synchronized",
    "Target",
    "Throws",
    "Transient",
    "Volatile",
    "assert",
    "print",
    "println",
    "readLine",
    "readln",
];

static LIBRARIES: &[&Library] = &[
    library!(
        Kotlin,
        "kotlin/libraries/spring-data.txt",
        ["org.springframework.data.repository"]
    ),
    library!(
        Kotlin,
        "kotlin/libraries/holders.txt",
        [
            "io.mockk",
            "org.mockito.kotlin",
            "androidx.activity",
            "androidx.fragment.app",
            "androidx.hilt.navigation.compose",
            "androidx.lifecycle.viewmodel.compose",
            "org.koin.android.ext.android",
            "org.koin.core.component",
            "org.koin.ktor.ext",
        ]
    ),
    library!(
        Kotlin,
        "kotlin/libraries/compose.txt",
        [
            "androidx.compose.runtime",
            "androidx.compose.foundation.lazy",
            "androidx.compose.foundation.lazy.grid",
            "androidx.compose.runtime.saveable",
            "androidx.lifecycle.compose"
        ]
    ),
];

impl Semantics for Kotlin {
    fn rules(&self) -> &'static [Rule] {
        static RULES: LazyLock<Vec<Rule>> =
            LazyLock::new(|| [Java.rules(), &[routers::RULE]].concat());
        &RULES
    }

    fn prelude(&self) -> &Unit {
        static PRELUDE: LazyLock<Unit> = LazyLock::new(|| {
            Unit::prelude(
                &Kotlin,
                crate::extract(Language::Kotlin, PRELUDE_TEXT).interface,
            )
        });
        &PRELUDE
    }

    fn libraries(&self) -> &'static [&'static Library] {
        static ALL: LazyLock<Vec<&Library>> =
            LazyLock::new(|| [Java.libraries(), LIBRARIES].concat());
        &ALL
    }

    fn root_type(&self) -> Option<&'static str> {
        Some("Any")
    }

    fn prelude_declares(&self, module: &str) -> bool {
        matches!(module, "java" | "kotlin" | "kotlinx")
    }

    fn is_standard_module(&self, module: &str) -> bool {
        module == "kotlin" || Java.is_standard_module(module)
    }

    fn is_builtin(&self, name: &str) -> bool {
        BUILTINS.contains(&name) || Java.is_builtin(name)
    }

    fn library_members(&self) -> LibraryMembers {
        LibraryMembers::Declared
    }

    fn package_of(&self, unit: &Unit) -> Option<Package> {
        Java.package_of(unit)
    }

    fn provided_names(&self, unit: &Unit) -> Vec<ProvidedName> {
        let mut names = Java.provided_names(unit);
        if let (Some(package), Some(class)) = (self.package_of(unit), self.file_class(unit)) {
            names.push(ProvidedName::top_level(&package, &class));
        }
        names
    }

    fn own_name_for<'a>(&self, foreign: &'a str) -> &'a str {
        match foreign {
            "$array" => "Array",
            "$boolean" => "Boolean",
            "$byte" => "Byte",
            "$char" | "Character" => "Char",
            "$double" => "Double",
            "$float" => "Float",
            "$int" | "Integer" => "Int",
            "$long" => "Long",
            "$short" => "Short",
            "Object" => "Any",
            _ => foreign,
        }
    }

    fn file_class(&self, unit: &Unit) -> Option<Name> {
        let exports = &unit.interface.exports.fields;
        if let Some(renamed) = exports.iter().find(|export| export.space == FILE_CLASS) {
            return Some(renamed.name.clone());
        }
        if exports.iter().all(|export| export.space == Space::TYPE) {
            return None;
        }
        let mut letters = paths::stem(&unit.path).chars();
        let mut name: Name = letters.next()?.to_uppercase().chain(letters).collect();
        name.push_str("Kt");
        Some(name)
    }

    fn accessor_name(&self, property: &str, purpose: Purpose) -> Option<Name> {
        accessor_name(property, purpose)
    }

    fn method_choice(&self) -> MethodChoice {
        MethodChoice::ByArguments
    }

    fn takes_function(&self, declared: &Def) -> bool {
        declared.kind == Kind::Interface
    }

    fn call_operator(&self) -> Option<&'static str> {
        Some("invoke")
    }
}

#[test]
fn the_prelude_parses() {
    assert_eq!(crate::extract(Language::Kotlin, PRELUDE_TEXT).problem, None);
}
