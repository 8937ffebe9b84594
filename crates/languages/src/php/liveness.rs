//! What PHP and its frameworks may use although no code names it.

use sliver_model::{Kind, paths};

use super::Php;
use crate::{
    liveness::{Declared, Liveness, has_modifier},
    loading::Loading,
};

impl Liveness for Php {
    fn is_visible(&self, declared: &Declared) -> bool {
        !has_modifier(declared.symbol, "private")
    }

    /// Containers find classes by their folders, and frameworks call whatever method they can see
    /// by a name that they put together, as with scopes, policies and getters.
    fn is_used_by_convention(&self, declared: &Declared) -> bool {
        let symbol = declared.symbol;
        match (symbol.kind, declared.owner) {
            (Kind::Function, None) => {
                // The hooks of a plugin start with its name.
                let mut places = symbol.path.split('/').map(paths::stem);
                places.any(|place| symbol.name.starts_with(&format!("{place}_")))
            }
            (_, Some(owner)) => owner.kind == Kind::Trait || self.is_visible(declared),
            _ => true,
        }
    }

    fn looks_up_built_names(&self) -> bool {
        true
    }
}

impl Loading for Php {
    /// A `use` loads nothing.
    fn allows_circles(&self) -> bool {
        true
    }
}
