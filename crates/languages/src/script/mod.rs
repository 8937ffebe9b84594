//! TypeScript and JavaScript, and the scripts of Vue, Svelte and Astro components.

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
    semantics: &Script,
    modules: &Script,
    conventions: &Script,
};

struct Script;
