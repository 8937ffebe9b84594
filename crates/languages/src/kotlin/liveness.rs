//! What Kotlin and its frameworks may use although no code names it.

use sliver_model::{Kind, paths};

use super::Kotlin;
use crate::{
    java::Java,
    liveness::{Declared, Liveness, has_modifier},
    loading::Loading,
};

/// Each ties a definition to something that need not spell its name.
const BINDING_MODIFIERS: &[&str] = &[
    "actual",
    "companion",
    "expect",
    "external",
    "operator",
    "override",
];

impl Liveness for Kotlin {
    fn is_visible(&self, declared: &Declared) -> bool {
        !has_modifier(declared.symbol, "private") && !has_modifier(declared.symbol, "internal")
    }

    fn is_used_by_convention(&self, declared: &Declared) -> bool {
        let symbol = declared.symbol;
        // Mappers, templates and Java reach a property through its accessors.
        let is_property = matches!(
            symbol.kind,
            Kind::Property | Kind::Variable | Kind::Constant
        ) && !has_modifier(symbol, "private");
        is_property
            || BINDING_MODIFIERS.iter().any(|it| has_modifier(symbol, it))
            || paths::extension(&symbol.path) == "kts"
            || Java.is_used_by_convention(declared)
    }

    fn inert_attributes(&self) -> &'static [&'static str] {
        &[
            "Composable",
            "Deprecated",
            "JvmOverloads",
            "OptIn",
            "Throws",
        ]
    }

    fn is_inert_base(&self, name: &str) -> bool {
        name == "Any" || Java.is_inert_base(name)
    }

    /// Serializers and reflection list the subclasses of a sealed class.
    fn subclass_hooks(&self) -> &'static [&'static str] {
        &["sealed "]
    }
}

// As in Java, each circle is one between packages.
impl Loading for Kotlin {}
