//! What the users of the graph need to know of a language: how its tests are named, and
//! which uses of a name can be ruled out or cannot be seen.

use sliver_model::{Def, DefId, Expr, Facts, Interface, Language, Role, Signature, Symbol};
use sliver_resolve::{MethodChoice, StubFiles};

use crate::{Liveness, Loading, naming::Naming, roles::TestNaming, table};

pub trait Conventions: Liveness + Loading {
    /// Its rules for names, if its symbols can be renamed.
    fn naming(&self) -> Option<&'static dyn Naming> {
        None
    }

    /// Why no rename of this symbol could be trusted, given the text of its file.
    fn rename_limit(&self, _symbol: &Symbol, _text: &str) -> Option<&'static str> {
        None
    }

    /// Whether what its grammar rejects is sure to be an error.
    fn has_exact_grammar(&self) -> bool {
        self.is_typed()
    }

    /// Whether a call through a base type has the defaults of that, whatever an override declares.
    fn inherits_defaults(&self) -> bool {
        false
    }

    /// Whether a method without a body has one elsewhere, and so asks nothing of subclasses.
    fn is_defined_elsewhere(&self, _method: &Symbol) -> bool {
        false
    }

    /// Whether a class may leave the methods of an interface to another object.
    fn may_delegate(&self, _class: &Symbol) -> bool {
        false
    }

    /// The extractor behind [`crate::extract_in_detail`], if that gives more than the index has.
    fn detailed_extractor(&self, _language: Language) -> Option<fn(&str) -> Facts> {
        None
    }

    /// What a file's name says of its being a test.
    fn test_naming(&self, path: &str) -> TestNaming;

    /// Whether runners take a file for standing in a folder of tests, whatever its name.
    fn runs_whole_test_folders(&self) -> bool {
        true
    }

    /// Whether tests may stand in the files of the code that they test.
    fn has_inline_tests(&self) -> bool {
        false
    }

    /// Whether a call with this many arguments can be one of a function. In doubt it can.
    fn accepts_arguments(&self, _function: &Def, _signature: &Signature, _count: usize) -> bool {
        true
    }

    /// Whether a call is sure to fail if its arguments do not fit as they are written.
    fn checks_arguments(&self, _language: Language, _function: &Def) -> bool {
        true
    }

    /// Whether an override may take fewer parameters than what it overrides.
    fn lets_overrides_drop_parameters(&self) -> bool {
        false
    }

    /// Whether a type can be of this one without saying so.
    fn is_structural(&self, _declared: &Symbol) -> bool {
        false
    }

    /// Whether an object can be used as a type that its class does not declare.
    fn has_duck_typing(&self) -> bool {
        false
    }

    /// Whether a type's second method of a name replaces the first, and does not overload it.
    fn redefines_methods(&self) -> bool {
        false
    }

    /// The members that every object or function has, and that the prelude does not declare.
    fn universal_members(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether the language or its runtime calls things of this name without naming them.
    fn is_used_implicitly(&self, _name: &str) -> bool {
        false
    }

    /// Whether receivers' types are followed, and not names alone.
    fn is_typed(&self) -> bool {
        true
    }
}

pub(crate) fn of(language: Language) -> &'static dyn Conventions {
    table::support(language).conventions
}

/// Whether a definition that looks like a test is one, in a file of this role.
pub fn marks_tests(language: Language, role: Role) -> bool {
    role == Role::Test || of(language).has_inline_tests()
}

/// Whether, by the rules of `language`, a call with this many arguments can be one of `def`.
pub fn accepts_arguments(
    language: Language,
    interface: &Interface,
    def: DefId,
    count: usize,
) -> bool {
    let function = interface.def(def);
    if !function.kind.is_callable() {
        return true;
    }
    let signatures = match interface.expr(function.value) {
        Expr::Overloads(signatures) => signatures,
        _ => std::slice::from_ref(&function.value),
    };
    signatures.iter().any(|&id| match interface.expr(id) {
        Expr::Function(signature) => of(language).accepts_arguments(function, signature, count),
        _ => true,
    })
}

/// Whether, by the rules of `language`, a call of `function` fails if its arguments do not fit.
pub fn checks_arguments(language: Language, function: &Def) -> bool {
    of(language).checks_arguments(language, function)
}

pub fn lets_overrides_drop_parameters(language: Language) -> bool {
    of(language).lets_overrides_drop_parameters()
}

/// Whether it is a type that another can satisfy without saying so.
pub fn is_structural(symbol: &Symbol) -> bool {
    of(symbol.language).is_structural(symbol)
}

pub fn rename_limit(symbol: &Symbol, text: &str) -> Option<&'static str> {
    of(symbol.language).rename_limit(symbol, text)
}

pub fn has_exact_grammar(language: Language) -> bool {
    of(language).has_exact_grammar()
}

pub fn inherits_defaults(language: Language) -> bool {
    of(language).inherits_defaults()
}

pub fn is_defined_elsewhere(method: &Symbol) -> bool {
    of(method.language).is_defined_elsewhere(method)
}

pub fn may_delegate(class: &Symbol) -> bool {
    of(class.language).may_delegate(class)
}

pub fn has_duck_typing(language: Language) -> bool {
    of(language).has_duck_typing()
}

pub fn redefines_methods(language: Language) -> bool {
    of(language).redefines_methods()
}

pub fn is_used_implicitly(language: Language, name: &str) -> bool {
    of(language).is_used_implicitly(name)
}

/// Whether the standard library has something of this name, such as `get` or `push`.
pub fn is_standard_name(language: Language, name: &str) -> bool {
    let prelude = table::support(language).semantics.prelude();
    prelude.interface.defs.iter().any(|def| def.name == name) || is_universal_member(language, name)
}

/// Whether every object or function has a member of this name.
pub fn is_universal_member(language: Language, name: &str) -> bool {
    of(language).universal_members().contains(&name)
}

pub fn is_typed(language: Language) -> bool {
    of(language).is_typed()
}

/// Whether a type's methods may be declared in other files than the type.
pub fn attaches_members(language: Language) -> bool {
    table::support(language).semantics.attaches_members()
}

pub fn stub_files(language: Language) -> Option<StubFiles> {
    table::support(language).semantics.stub_files()
}

/// Whether functions of one name are told apart by their parameters.
pub fn has_overloads(language: Language) -> bool {
    table::support(language).semantics.method_choice() == MethodChoice::ByArguments
}

/// Whether a function may be declared in one place and defined in another.
pub fn links_names(language: Language) -> bool {
    table::support(language).semantics.links_names()
}
