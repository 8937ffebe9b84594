//! The few ways in which languages differ, as far as the evaluator is concerned.

use sliver_model::{Family, Interface, Language};

pub struct Rules {
    /// The prelude's type for a sequence, which a tuple also is.
    pub list: &'static str,
    /// The prelude's type whose members every value has.
    pub root: Option<&'static str>,
    /// The method through which a value lends the members of another.
    pub deref: Option<&'static str>,
    /// The modules whose members the prelude declares, by their first segment.
    pub standard_modules: &'static [&'static str],
    /// Whether a star import or export carries this name out of the file.
    pub star_takes: fn(&Interface, &str) -> bool,
    /// Methods of one name, in a type and its supertypes, are told apart by their arguments.
    pub overloads_methods: bool,
    /// A class and its instances have different members.
    pub separates_statics: bool,
    /// Declarations of one name in one scope are merged, and any function or object can be given members.
    pub merges_declarations: bool,
    /// Methods are declared away from their type.
    pub attaches_members: bool,
    /// A package's files and folders are its members.
    pub has_submodules: bool,
    /// An interface with one abstract method takes a function.
    pub has_functional_interfaces: bool,
    /// A type implements every interface whose methods it has.
    pub implements_implicitly: bool,
    /// Calling a type converts to it, and runs none of its code.
    pub converts_by_call: bool,
    /// Of a file's top-level names, only macros are in scope elsewhere without an import.
    pub shares_only_macros: bool,
    /// A name that nothing in scope binds comes from outside the repository.
    pub knows_every_binding: bool,
}

const PLAIN: Rules = Rules {
    list: "",
    root: None,
    deref: None,
    standard_modules: &[],
    star_takes: |_, _| true,
    overloads_methods: false,
    separates_statics: false,
    merges_declarations: false,
    attaches_members: false,
    has_submodules: false,
    has_functional_interfaces: false,
    implements_implicitly: false,
    converts_by_call: false,
    shares_only_macros: false,
    knows_every_binding: true,
};

pub fn of(language: Language) -> &'static Rules {
    match language.family() {
        Family::Script => &Rules {
            list: "Array",
            star_takes: |_, name| name != "default",
            separates_statics: true,
            merges_declarations: true,
            ..PLAIN
        },
        Family::Python => &Rules {
            list: "list",
            standard_modules: &[
                "typing",
                "typing_extensions",
                "collections",
                "contextlib",
                "contextvars",
                "asyncio",
                "queue",
                "copy",
                "builtins",
            ],
            star_takes: |facts, name| {
                facts
                    .star_names
                    .as_ref()
                    .map_or(!name.starts_with('_'), |names| {
                        names.iter().any(|listed| listed == name)
                    })
            },
            has_submodules: true,
            ..PLAIN
        },
        Family::Go => &Rules {
            list: "slice",
            attaches_members: true,
            implements_implicitly: true,
            converts_by_call: true,
            ..PLAIN
        },
        Family::Rust => &Rules {
            list: "Vec",
            root: Some("Any"),
            deref: Some("deref"),
            standard_modules: // These crates mirror the shapes of the standard library.
&["std", "core", "alloc", "anyhow", "hashbrown", "indexmap", "once_cell", "parking_lot", "rustc_hash",  "tokio"],
            overloads_methods: true,
            attaches_members: true,
            shares_only_macros: true,
            ..PLAIN
        },
        Family::Java => &Rules {
            list: "$array",
            root: Some("Object"),
            standard_modules: &["java"],
            overloads_methods: true,
            has_functional_interfaces: true,
            ..PLAIN
        },
        Family::Prose | Family::NameLevel => &Rules {
            knows_every_binding: false,
            ..PLAIN
        },
    }
}
