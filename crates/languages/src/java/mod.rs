//! Java.

mod conventions;
pub mod extract;
mod frameworks;
mod libraries;
mod modules;
mod semantics;

use crate::table::Support;

pub static SUPPORT: Support = Support {
    semantics: &Java,
    modules: &Java,
    conventions: &Java,
};

pub struct Java;
