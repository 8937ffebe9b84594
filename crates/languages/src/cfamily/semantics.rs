//! How names and members work in C and C++.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use sliver_model::{EdgeKind, Interface, Language, paths};
use sliver_resolve::{LibraryMembers, MethodChoice, ProvidedName, Semantics, Unit, linked_names};

use super::{Dialect, modules::file_name_key};

const PRELUDE_TEXT: &str = include_str!("../../../../grammars/cpp/prelude.txt");
/// The usual names of the C library and of POSIX.
const STANDARD_NAMES: &str = include_str!("../../../../grammars/c/standard-names.txt");
/// The extensions of the files that are compiled. Any other file is there to be included.
const SOURCE_EXTENSIONS: &[&str] = &["c", "c++", "cc", "cpp", "cu", "cxx"];

impl Semantics for Dialect {
    fn prelude(&self) -> &Unit {
        static PRELUDE: LazyLock<Unit> = LazyLock::new(|| Unit::prelude(&Dialect::Cpp, prelude()));
        &PRELUDE
    }

    fn prelude_declares(&self, module: &str) -> bool {
        module == "std"
    }

    fn is_standard_module(&self, module: &str) -> bool {
        module == "std"
    }

    fn is_builtin(&self, name: &str) -> bool {
        static NAMES: LazyLock<FxHashSet<&str>> =
            LazyLock::new(|| STANDARD_NAMES.split_whitespace().collect());
        NAMES.contains(name) || name.starts_with("__builtin_")
    }

    fn library_members(&self) -> LibraryMembers {
        LibraryMembers::Declared
    }

    fn provided_names(&self, unit: &Unit) -> Vec<ProvidedName> {
        let mut names = linked_names(unit);
        names.push(file_name_key(&unit.path));
        names
    }

    fn links_names(&self) -> bool {
        true
    }

    /// Arduino joins the files of a sketch into one, so a sketch counts as a header.
    fn is_header(&self, path: &str) -> bool {
        !SOURCE_EXTENSIONS.contains(&paths::extension(path).to_ascii_lowercase().as_str())
    }

    fn method_choice(&self) -> MethodChoice {
        match self {
            Self::C => MethodChoice::Nearest,
            Self::Cpp => MethodChoice::ByArguments,
        }
    }

    fn edge_for_call_of_variable(&self) -> EdgeKind {
        EdgeKind::References
    }

    fn converts_arguments(&self) -> bool {
        true
    }
}

/// The evaluator asks a prelude for plain names.
fn prelude() -> Interface {
    let mut interface = crate::extract(Language::Cpp, PRELUDE_TEXT).interface;
    for export in &mut interface.exports.fields {
        export.name = export.name.trim_start_matches("::").into();
    }
    interface
}

#[test]
fn the_prelude_parses() {
    assert_eq!(crate::extract(Language::Cpp, PRELUDE_TEXT).problem, None);
}
