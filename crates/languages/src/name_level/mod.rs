//! What the languages without types share: those that a `tags.scm` describes, and documents.

mod conventions;

mod modules;
mod semantics;

use crate::table::Support;

pub static SUPPORT: Support = Support {
    semantics: &NameLevel,
    modules: &NameLevel,
    conventions: &NameLevel,
};

pub struct NameLevel;
