//! Go.

mod conventions;
pub mod extract;
mod frameworks;
mod liveness;
mod modules;
mod naming;
mod semantics;

use crate::table::Support;

pub static SUPPORT: Support = Support {
    semantics: &Go,
    modules: &Go,
    conventions: &Go,
};

struct Go;
