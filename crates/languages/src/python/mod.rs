//! Python.

mod comment_runs;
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
    semantics: &Python,
    modules: &Python,
    conventions: &Python,
};

struct Python;
