//! How names and members work in PHP.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use sliver_model::Language;
use sliver_resolve::{Library, LibraryMembers, Package, ProvidedName, Rule, Semantics, Unit};

use super::{Php, modules::package};

const PRELUDE_TEXT: &str = include_str!("../../../../grammars/php/prelude.txt");
/// The usual functions, classes and constants that the prelude leaves out. One that ends in `_`
/// stands for all that start so.
const BUILTINS: &str = include_str!("../../../../grammars/php/builtins.txt");

/// The prelude's class for an array.
pub const ARRAY: &str = "__array";
/// The method whose result lends its members, as the class after `@mixin` does.
pub const MIXIN: &str = "__mixin__";

impl Semantics for Php {
    fn rules(&self) -> &'static [Rule] {
        super::frameworks::RULES
    }

    fn prelude(&self) -> &Unit {
        static PRELUDE: LazyLock<Unit> = LazyLock::new(|| {
            Unit::prelude(&Php, crate::extract(Language::Php, PRELUDE_TEXT).interface)
        });
        &PRELUDE
    }

    fn libraries(&self) -> &'static [&'static Library] {
        super::libraries::LIBRARIES
    }

    fn sequence_type(&self) -> Option<&'static str> {
        Some(ARRAY)
    }

    fn is_builtin(&self, name: &str) -> bool {
        static NAMES: LazyLock<FxHashSet<&str>> =
            LazyLock::new(|| BUILTINS.split_whitespace().collect());
        let family = name.split_inclusive('_').next().unwrap_or(name);
        NAMES.contains(name) || NAMES.contains(family) || name.starts_with('@')
    }

    fn library_members(&self) -> LibraryMembers {
        LibraryMembers::Declared
    }

    fn package_of(&self, unit: &Unit) -> Option<Package> {
        Some(package(&unit.interface.package))
    }

    /// A file with several namespaces also exports each name in full, which tells where it belongs.
    fn provided_names(&self, unit: &Unit) -> Vec<ProvidedName> {
        let interface = &unit.interface;
        let mut names = Vec::new();
        for export in &interface.exports.fields {
            if let Some((namespace, name)) = export.name.split_once('\\') {
                names.push(ProvidedName::package(&package(namespace)));
                names.push(ProvidedName::top_level(&package(namespace), name));
            }
        }
        if names.is_empty() && !interface.exports.fields.is_empty() {
            return ProvidedName::exports(&package(&interface.package), interface);
        }
        names
    }

    fn is_imported_with_package(&self, _path: &str) -> bool {
        false
    }

    fn deref_method(&self) -> Option<&'static str> {
        Some(MIXIN)
    }
}

#[test]
fn the_prelude_parses() {
    assert_eq!(crate::extract(Language::Php, PRELUDE_TEXT).problem, None);
}
