//! What Rust may use although no code names it, and why its circles of imports are ordinary.

use sliver_model::{Kind, paths};

use super::Rust;
use crate::{
    liveness::{Declared, Liveness, has_modifier},
    loading::Loading,
};

impl Liveness for Rust {
    fn is_visible(&self, declared: &Declared) -> bool {
        match declared.owner {
            Some(owner) if matches!(owner.kind, Kind::Trait | Kind::Enum) => {
                has_modifier(owner, "pub")
            }
            _ => has_modifier(declared.symbol, "pub"),
        }
    }

    fn inert_attributes(&self) -> &'static [&'static str] {
        &[
            "cfg",
            "cold",
            "deprecated",
            "derive",
            "doc",
            "inline",
            "must_use",
            "non_exhaustive",
            "repr",
            "serde",
            "track_caller",
        ]
    }
}

impl Loading for Rust {
    fn allows_circles(&self) -> bool {
        true
    }

    fn are_nested(&self, a: &str, b: &str) -> bool {
        let (a, b) = (folder_of_children(a), folder_of_children(b));
        paths::below(a, b).is_some() || paths::below(b, a).is_some()
    }
}

/// Where the modules lie that a file declares.
fn folder_of_children(path: &str) -> &str {
    match paths::stem(path) {
        "lib" | "main" | "mod" => paths::parent(path),
        _ => path.trim_end_matches(".rs"),
    }
}
