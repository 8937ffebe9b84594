//! Names and scopes alone, with no standard library.

use std::sync::LazyLock;

use sliver_model::Interface;
use sliver_resolve::{Semantics, Unit};

use super::NameLevel;

impl Semantics for NameLevel {
    fn prelude(&self) -> &Unit {
        static PRELUDE: LazyLock<Unit> =
            LazyLock::new(|| Unit::prelude(&NameLevel, Interface::default()));
        &PRELUDE
    }
}
