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
        let (head, _) = symbol
            .signature
            .split_once(&symbol.name)
            .unwrap_or_default();
        let mut words = head.split(|c: char| !c.is_alphanumeric() && c != '_');
        // An attribute can make it run at start-up, and a macro can hide one.
        let may_have_attribute = words.any(is_macro_like) || head.contains("[[");
        symbol.kind != Kind::Function
            || !has_modifier(symbol, "static")
            || !SOURCE_EXTENSIONS.contains(&paths::extension(&symbol.path))
            || may_have_attribute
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
