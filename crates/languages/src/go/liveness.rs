//! What Go may use although no code names it.

use sliver_model::{Kind, Symbol, paths};

use super::Go;
use crate::{
    liveness::{Declared, Liveness},
    loading::Loading,
};

impl Liveness for Go {
    fn is_visible(&self, declared: &Declared) -> bool {
        let mut folders = paths::parent(&declared.symbol.path).split('/');
        is_exported(declared.symbol)
            && declared.package != "main"
            && !folders.any(|folder| folder == "internal")
    }

    fn is_entry_point(&self, declared: &Declared) -> bool {
        let symbol = declared.symbol;
        // Mage runs the exported functions of its file.
        matches!(symbol.title(), "main" | "init")
            || paths::stem(&symbol.path) == "magefile" && is_exported(symbol)
    }

    fn is_used_by_convention(&self, declared: &Declared) -> bool {
        // Deleting a constant of an `iota` list renumbers those after it.
        let symbol = declared.symbol;
        let is_counted = !symbol.signature.contains('=') || symbol.signature.contains("iota");
        symbol.kind == Kind::Constant && is_counted
    }

    fn may_fit_library(&self, method: &Symbol) -> bool {
        is_exported(method)
    }

    fn variant_scope<'p>(&self, path: &'p str) -> &'p str {
        paths::parent(path)
    }
}

// An import leads to every file of a package, so the only circles are those of packages, which do
// not compile.
impl Loading for Go {}

fn is_exported(symbol: &Symbol) -> bool {
    symbol.name.starts_with(char::is_uppercase)
}
