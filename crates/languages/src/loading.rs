//! Which imports load their module at once, and so can make a circle that matters.

use sliver_model::{Language, Lines};

use crate::table;

pub trait Loading: Sync {
    /// The lines of a file whose imports are only for types, or wait until they are needed. Those in
    /// functions need not be among them.
    fn lazy_lines(&self, _path: &str, _text: &str) -> Vec<Lines> {
        Vec::new()
    }

    /// Whether the compiler drops an import of nothing but interfaces and type aliases.
    fn erases_imports_of_types(&self) -> bool {
        false
    }

    /// Whether modules that import each other are ordinary, since none is loaded before another.
    fn allows_circles(&self) -> bool {
        false
    }

    /// Whether one of two files is a module inside the other, so that they are parts of one whole.
    fn are_nested(&self, _a: &str, _b: &str) -> bool {
        false
    }
}

pub fn loading(language: Language) -> &'static dyn Loading {
    table::support(language).conventions
}

/// All the lines that a file can have.
pub(crate) fn whole_file() -> Vec<Lines> {
    vec![Lines::new(1, u32::MAX)]
}
