//! Every language that we index: one folder and one row of the table for each. No I/O.
//!
//! A folder holds the language's extractor, its module lookup, its
//! [`Semantics`](sliver_resolve::Semantics) and its conventions. The functions here pass a question
//! on to the right one.
//!
//! ```
//! use sliver_model::Language;
//! let facts = sliver_languages::extract(Language::Python, "def greet(): pass");
//! assert_eq!(facts.interface.defs[0].name, "greet");
//! ```

// A build without some of the languages leaves a few of the shared helpers unused.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports))]

#[cfg(feature = "cpp")]
mod cfamily;
mod conventions;
#[cfg(feature = "csharp")]
mod csharp;
mod decorations;
#[cfg(feature = "go")]
mod go;
mod html;
mod installed;
#[cfg(feature = "java")]
mod java;
#[cfg(feature = "kotlin")]
mod kotlin;
mod libraries;
mod liveness;
mod loading;
#[cfg(feature = "markdown")]
mod markdown;
mod modules;
mod name_level;
mod naming;
mod notebook;
#[cfg(feature = "php")]
mod php;
#[cfg(feature = "python")]
mod python;
mod roles;
mod rst;
#[cfg(feature = "ruby")]
mod ruby;
#[cfg(feature = "rust")]
mod rust;
#[cfg(feature = "typescript")]
mod script;
mod sections;
mod statements;
mod table;
mod toolchains;

pub use conventions::{
    accepts_arguments, attaches_members, checks_arguments, has_duck_typing, has_exact_grammar,
    has_overloads, inherits_defaults, is_defined_elsewhere, is_standard_name, is_structural,
    is_typed, is_universal_member, is_used_implicitly, lets_overrides_drop_parameters, links_names,
    marks_tests, may_delegate, redefines_methods, rename_limit, stub_files,
};
pub use decorations::decorations;
pub use installed::{Declaration, Installed, InstalledFiles, Packages};
pub use liveness::{Declared, Liveness, has_modifier, liveness};
pub use loading::{Loading, loading};
pub use modules::{Manifests, manifest_family, manifest_problem, manifest_summary, modules};
pub use naming::{Naming, Occurrence, Shape, Usage, naming, occurrences, word_starts};
pub use notebook::{is_notebook, shown_text};
pub use roles::{is_boilerplate, is_document, role, tested_name};
use sliver_model::{Error, Facts, FileId, Interface, Language, RelPath};
pub use sliver_resolve::global_key::other_names;
use sliver_resolve::{Unit, imported_libraries};
pub use sliver_syntax::{Statement, Statements};
pub use statements::statements;
pub use table::detect;
pub use toolchains::{
    Offer, Overview, ProjectFile, ProjectFiles, Publications, TestCommand, TestRun, is_manifest,
    overviews, quoted as shell_word, test_commands,
};

/// Never fails: what could not be parsed is named in [`Facts::problem`].
pub fn extract(language: Language, text: &str) -> Facts {
    match table::row(language) {
        Some(row) => completed(language, || (row.extract)(text)),
        None => Facts::default(),
    }
}

/// Like [`extract`], with the sites that would slow every sync and that only a change needs: the
/// keys of typed literals, and the places where a value is used as an interface.
pub fn extract_in_detail(language: Language, text: &str) -> Facts {
    match conventions::of(language).detailed_extractor(language) {
        Some(extractor) => completed(language, || extractor(text)),
        None => extract(language, text),
    }
}

/// Whether [`extract_in_detail`] gives more than [`extract`].
pub fn has_more_detail(language: Language) -> bool {
    conventions::of(language)
        .detailed_extractor(language)
        .is_some()
}

/// Runs an extractor, and adds what all of them leave to it.
fn completed(language: Language, extract: impl FnOnce() -> Facts) -> Facts {
    let mut facts = contained(extract);
    let rules = table::support(language).semantics.rules();
    facts.interface.libraries = imported_libraries(rules, &facts);
    facts
}

/// A file's interface, joined with its language's semantics for the resolver.
pub fn unit(
    id: FileId,
    path: RelPath,
    language: Language,
    interface: Interface,
    slots: Vec<u32>,
) -> Unit {
    Unit::new(
        id,
        path,
        language,
        table::support(language).semantics,
        interface,
        slots,
    )
}

/// A panic costs this file its symbols, and nothing else.
fn contained(extract: impl FnOnce() -> Facts) -> Facts {
    Error::catch(|| Ok(extract())).unwrap_or_else(|error| Facts {
        problem: Some(error.to_string()),
        ..Facts::default()
    })
}

#[test]
fn a_panic_in_one_file_becomes_its_problem() {
    let facts = contained(|| panic!("in one file"));
    assert!(facts.interface.defs.is_empty() && facts.problem.unwrap().contains("in one file"));
}
