//! Java.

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
    semantics: &Java,
    modules: &Java,
    conventions: &Java,
};

pub struct Java;
