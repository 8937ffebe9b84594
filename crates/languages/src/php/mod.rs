//! PHP, and Blade's templates.

mod conventions;
pub mod extract;
mod frameworks;
mod libraries;
mod liveness;
mod modules;
mod naming;
mod semantics;

use crate::table::Support;

pub static SUPPORT: Support = Support {
    semantics: &Php,
    modules: &Php,
    conventions: &Php,
};

struct Php;
