//! Kotlin. It shares its packages, its libraries and Spring's rules with Java.

mod conventions;
pub mod extract;
mod liveness;
mod naming;
mod routers;
mod semantics;
pub mod syntax;

use crate::{java, table::Support};

pub static SUPPORT: Support = Support {
    semantics: &Kotlin,
    modules: &java::Java,
    conventions: &Kotlin,
};

struct Kotlin;
