//! How names and members work in Rust.

use std::sync::LazyLock;

use sliver_model::{Def, EdgeKind, Expr, Kind, Language, Space};
use sliver_resolve::{LibraryMembers, MethodChoice, Package, ProvidedName, Rule, Semantics, Unit};

use super::Rust;

const PRELUDE_TEXT: &str = include_str!("../../../../grammars/rust/prelude.txt");

const STANDARD_CRATES: &[&str] = &["alloc", "core", "std"];

/// These crates mirror the shapes of the standard library.
const MIRRORING_CRATES: &[&str] = &[
    "anyhow",
    "hashbrown",
    "indexmap",
    "once_cell",
    "parking_lot",
    "rustc_hash",
    "tokio",
];

/// The primitive types, the standard macros, and the names that every module starts with.
const BUILTINS: &[&str] = &[
    "AsMut",
    "AsRef",
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Drop",
    "Eq",
    "Extend",
    "From",
    "FromIterator",
    "Hash",
    "Into",
    "IntoIterator",
    "Ord",
    "PartialEq",
    "PartialOrd",
    "Send",
    "Sized",
    "String",
    "Sync",
    "ToString",
    "TryFrom",
    "TryInto",
    "assert",
    "assert_eq",
    "assert_ne",
    "bool",
    "cfg",
    "char",
    "concat",
    "debug_assert",
    "debug_assert_eq",
    "drop",
    "env",
    "eprint",
    "eprintln",
    "f32",
    "f64",
    "format",
    "format_args",
    "i128",
    "i16",
    "i32",
    "i64",
    "i8",
    "include_bytes",
    "include_str",
    "isize",
    "matches",
    "panic",
    "print",
    "println",
    "str",
    "stringify",
    "thread_local",
    "todo",
    "u128",
    "u16",
    "u32",
    "u64",
    "u8",
    "unimplemented",
    "unreachable",
    "usize",
    "vec",
    "write",
    "writeln",
];

impl Semantics for Rust {
    fn takes_receiver_on_class(&self, method: &Def) -> bool {
        method.kind == Kind::Method && !method.is_static
    }

    fn rules(&self) -> &'static [Rule] {
        super::frameworks::RULES
    }

    fn prelude(&self) -> &Unit {
        static PRELUDE: LazyLock<Unit> = LazyLock::new(|| {
            Unit::prelude(
                &Rust,
                crate::extract(Language::Rust, PRELUDE_TEXT).interface,
            )
        });
        &PRELUDE
    }

    fn sequence_type(&self) -> Option<&'static str> {
        Some("Vec")
    }

    fn root_type(&self) -> Option<&'static str> {
        Some("Any")
    }

    fn prelude_declares(&self, module: &str) -> bool {
        STANDARD_CRATES.contains(&module) || MIRRORING_CRATES.contains(&module)
    }

    fn is_standard_module(&self, module: &str) -> bool {
        STANDARD_CRATES.contains(&module)
    }

    fn is_builtin(&self, name: &str) -> bool {
        BUILTINS.contains(&name)
    }

    fn library_members(&self) -> LibraryMembers {
        LibraryMembers::Extensible
    }

    /// An `impl` block or an exported macro can be in any file of any crate.
    fn package_of(&self, _unit: &Unit) -> Option<Package> {
        Some(Package::Everything)
    }

    fn provided_names(&self, unit: &Unit) -> Vec<ProvidedName> {
        let interface = &unit.interface;
        let mut names = ProvidedName::attachments(&Package::Everything, interface);
        names.extend(ProvidedName::interface_methods(interface, Kind::Trait));
        // Of a file's top-level names, only macros are in scope elsewhere without an import.
        for export in &interface.exports.fields {
            if matches!(*interface.expr(export.value), Expr::Def(def) if interface.def(def).space == Space::MACRO)
            {
                names.push(ProvidedName::top_level(&Package::Everything, &export.name));
            }
        }
        names
    }

    fn attaches_members(&self) -> bool {
        true
    }

    fn deref_method(&self) -> Option<&'static str> {
        Some("deref")
    }

    /// To the compiler it is a call of the variable.
    fn edge_for_call_of_variable(&self) -> EdgeKind {
        EdgeKind::References
    }

    fn has_exact_types(&self) -> bool {
        true
    }

    fn method_choice(&self) -> MethodChoice {
        MethodChoice::ByArguments
    }
}

#[test]
fn the_prelude_parses() {
    assert_eq!(crate::extract(Language::Rust, PRELUDE_TEXT).problem, None);
}
