//! A template has no types, and its only built-in names are the tags that its extractor keeps.

use std::sync::LazyLock;

use sliver_model::Interface;
use sliver_resolve::{Rule, Semantics, Unit};

use super::{Html, jinja, templates, thymeleaf};

impl Semantics for Html {
    fn prelude(&self) -> &Unit {
        static PRELUDE: LazyLock<Unit> =
            LazyLock::new(|| Unit::prelude(&Html, Interface::default()));
        &PRELUDE
    }

    fn is_builtin(&self, name: &str) -> bool {
        [jinja::INCLUDE, jinja::URL, jinja::URL_FOR].contains(&name)
            || thymeleaf::FUNCTIONS.contains(&name)
    }

    fn rules(&self) -> &'static [Rule] {
        &[templates::RULE, thymeleaf::RULE]
    }
}
