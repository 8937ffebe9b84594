//! Our own short declarations of a library, which say how a repository's types flow through it.

use std::sync::OnceLock;

use sliver_model::Facts;

use crate::{Semantics, Unit};

/// One file of declarations. It is parsed when a name is first asked of one of its modules.
pub struct Library {
    /// The paths of the modules that offer its names. The first is the one that it goes by.
    pub modules: &'static [&'static str],
    pub parse: fn() -> Facts,
    unit: OnceLock<Unit>,
}

impl Library {
    pub const fn new(modules: &'static [&'static str], parse: fn() -> Facts) -> Self {
        Self {
            modules,
            parse,
            unit: OnceLock::new(),
        }
    }

    pub(crate) fn unit(&self, semantics: &'static dyn Semantics) -> &Unit {
        self.unit
            .get_or_init(|| Unit::library(self.modules[0], semantics, (self.parse)().interface))
    }
}
