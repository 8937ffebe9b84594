//! C#.

mod conventions;
pub mod extract;
mod frameworks;
mod liveness;
mod modules;
mod naming;
mod semantics;

use crate::table::Support;

pub static SUPPORT: Support = Support {
    semantics: &CSharp,
    modules: &CSharp,
    conventions: &CSharp,
};

struct CSharp;
