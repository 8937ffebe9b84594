//! What a linker, a loader or the preprocessor may use although no code names it.

use sliver_model::{Kind, paths};

use super::{Dialect, preprocess::is_macro_like};
use crate::{
    liveness::{Declared, Liveness, has_modifier},
    loading::Loading,
};

/// The files that are compiled, and not included.
const SOURCE_EXTENSIONS: &[&str] = &["c", "cc", "cpp", "cxx"];

impl Liveness for Dialect {
    /// Only a plain `static` function is out of the reach of `dlsym`, a table of interrupts, a
    /// library's template and a header that tests a macro.
    fn is_used_by_convention(&self, declared: &Declared) -> bool {
        let symbol = declared.symbol;
        symbol.kind != Kind::Function
            || !has_modifier(symbol, "static")
            || !SOURCE_EXTENSIONS.contains(&paths::extension(&symbol.path))
    }

    /// An attribute can make a function run at start-up, and a macro can hide one.
    fn is_registered_by(&self, head: &str) -> bool {
        let own = head.rsplit(['}', ';']).next().unwrap_or_default();
        let code = own.lines().filter(|line| !line.starts_with('#'));
        let mut words =
            code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
        words.any(is_macro_like) || own.contains("[[")
    }

    /// A macro pastes names together with `##`.
    fn looks_up_built_names(&self) -> bool {
        true
    }

    fn variant_scope<'p>(&self, path: &'p str) -> &'p str {
        path
    }
}

impl Loading for Dialect {}
