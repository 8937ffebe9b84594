//! What a language and its frameworks may use although no code names it.

use sliver_model::{Language, Symbol, paths};

use crate::table;

/// A symbol, with what its file says of it.
pub struct Declared<'a> {
    pub symbol: &'a Symbol,
    pub owner: Option<&'a Symbol>,
    /// The package that its file declares, if files do that.
    pub package: &'a str,
    /// The names under which its module exports it.
    pub exported_as: &'a [&'a str],
}

/// Every default is the answer that keeps a symbol.
pub trait Liveness: Sync {
    /// Whether code outside its package could name it, if that package is published.
    fn is_visible(&self, _declared: &Declared) -> bool {
        true
    }

    /// Whether a runtime or a tool starts from it, which finds it by its name or its place.
    fn is_entry_point(&self, declared: &Declared) -> bool {
        declared.symbol.name == "main"
    }

    /// Whether the language or a library may use it by a convention, such as that for getters.
    fn is_used_by_convention(&self, _declared: &Declared) -> bool {
        false
    }

    /// Whether the text before a definition's name, from the line above it, may register it in a
    /// way that its facts do not show.
    fn is_registered_by(&self, _head: &str) -> bool {
        false
    }

    /// Whether a method may fit a library's interface that its type never names.
    fn may_fit_library(&self, _method: &Symbol) -> bool {
        false
    }

    /// The decorators and attributes that hand a definition to nobody, by their last names.
    fn inert_attributes(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a library's class of this name neither finds its subclasses nor calls their methods.
    fn is_inert_base(&self, _name: &str) -> bool {
        false
    }

    /// The words by which a base class keeps track of its subclasses.
    fn subclass_hooks(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a name can be put together from strings, and then be looked up.
    fn looks_up_built_names(&self) -> bool {
        false
    }

    /// What the files have in common among which a build chooses, such as `a.ios.ts` and `a.ts`.
    /// Uses are bound to only one of them.
    fn variant_scope<'p>(&self, _path: &'p str) -> &'p str {
        ""
    }
}

pub fn liveness(language: Language) -> &'static dyn Liveness {
    table::support(language).conventions
}

/// A path up to the first dot of its file's name.
pub(crate) fn without_extensions(path: &str) -> &str {
    let extensions = paths::file_name(path).len() - paths::stem(path).len();
    &path[..path.len() - extensions]
}

/// Whether a symbol's signature has this keyword.
pub fn has_modifier(symbol: &Symbol, modifier: &str) -> bool {
    let mut words = symbol.signature.split_whitespace();
    words.any(|word| word == modifier)
}
