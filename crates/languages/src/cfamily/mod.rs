//! C and C++, which share their headers and their linker, and so one extractor.

mod conventions;
pub mod extract;
mod liveness;
mod modules;
mod naming;
mod preprocess;
mod semantics;

use crate::table::Support;

pub static C: Support = Support {
    semantics: &Dialect::C,
    modules: &Dialect::C,
    conventions: &Dialect::C,
};

pub static CPP: Support = Support {
    semantics: &Dialect::Cpp,
    modules: &Dialect::Cpp,
    conventions: &Dialect::Cpp,
};

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    C,
    Cpp,
}
