//! What Java and its frameworks may use although no code names it.

use sliver_model::{Kind, pattern};

use super::Java;
use crate::{
    liveness::{Declared, Liveness, has_modifier, without_extensions},
    loading::Loading,
};

/// What serialization looks up by reflection.
const SERIALIZATION: &[&str] = &[
    "readObject",
    "readObjectNoData",
    "readResolve",
    "serialVersionUID",
    "writeObject",
    "writeReplace",
];

impl Liveness for Java {
    fn is_visible(&self, declared: &Declared) -> bool {
        let is_in_interface = declared
            .owner
            .is_some_and(|owner| owner.kind == Kind::Interface);
        is_in_interface
            || has_modifier(declared.symbol, "public")
            || has_modifier(declared.symbol, "protected")
    }

    fn is_used_by_convention(&self, declared: &Declared) -> bool {
        let symbol = declared.symbol;
        // Mappers and templates reach a bean's property through its accessors.
        let is_accessor = pattern!("^(get|set|is)[A-Z]").is_match(&symbol.name)
            && !has_modifier(symbol, "private");
        // Spring Data finds the class of an interface by this ending.
        let is_fragment = symbol.kind == Kind::Class && symbol.name.ends_with("Impl");
        is_accessor || is_fragment || SERIALIZATION.contains(&symbol.name.as_str())
    }

    fn inert_attributes(&self) -> &'static [&'static str] {
        &[
            "Deprecated",
            "FunctionalInterface",
            "NonNull",
            "Nullable",
            "SafeVarargs",
        ]
    }

    fn is_inert_base(&self, name: &str) -> bool {
        matches!(name, "Object" | "Serializable")
    }

    fn variant_scope<'p>(&self, path: &'p str) -> &'p str {
        without_extensions(path)
    }
}

// Only a class of another package is imported, so each circle is one between packages.
impl Loading for Java {}
