//! Rust.

mod conventions;
pub mod extract;
mod frameworks;
mod liveness;
mod modules;
mod naming;
mod semantics;

use crate::table::Support;

pub static SUPPORT: Support = Support {
    semantics: &Rust,
    modules: &Rust,
    conventions: &Rust,
};

struct Rust;
