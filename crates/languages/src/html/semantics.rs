//! A template has no types, and its only built-in names are the tags that its extractor keeps.

use std::sync::LazyLock;

use sliver_model::Interface;
use sliver_resolve::{Semantics, Unit};

use super::{Html, jinja};

impl Semantics for Html {
    fn prelude(&self) -> &Unit {
        static PRELUDE: LazyLock<Unit> =
            LazyLock::new(|| Unit::prelude(&Html, Interface::default()));
        &PRELUDE
    }

    fn is_builtin(&self, name: &str) -> bool {
        name == jinja::INCLUDE || name == jinja::URL
    }
}
