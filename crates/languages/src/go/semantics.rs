//! How names and members work in Go.

use std::sync::LazyLock;

use sliver_model::{Def, EdgeKind, Expr, ExprId, Interface, Kind, Language, paths};
use sliver_resolve::{Conformance, LibraryMembers, Package, ProvidedName, Rule, Semantics, Unit};

use super::Go;

const PRELUDE_TEXT: &str = include_str!("../../../../grammars/go/prelude.txt");

const BUILTINS: &[&str] = &[
    "any",
    "append",
    "bool",
    "byte",
    "cap",
    "clear",
    "close",
    "comparable",
    "complex",
    "complex128",
    "complex64",
    "copy",
    "delete",
    "error",
    "float32",
    "float64",
    "imag",
    "int",
    "int16",
    "int32",
    "int64",
    "int8",
    "iota",
    "len",
    "make",
    "max",
    "min",
    "new",
    "panic",
    "print",
    "println",
    "real",
    "recover",
    "rune",
    "string",
    "uint",
    "uint16",
    "uint32",
    "uint64",
    "uint8",
    "uintptr",
];

const STANDARD_MODULES: &[&str] = &[
    "bufio", "bytes", "context", "crypto", "encoding", "errors", "flag", "fmt", "io", "log",
    "maps", "math", "net", "os", "path", "reflect", "regexp", "runtime", "slices", "sort",
    "strconv", "strings", "sync", "testing", "text", "time", "unicode", "unsafe",
];

impl Semantics for Go {
    fn takes_receiver_on_class(&self, method: &Def) -> bool {
        method.kind == Kind::Method
    }

    fn rules(&self) -> &'static [Rule] {
        super::frameworks::RULES
    }

    fn prelude(&self) -> &Unit {
        static PRELUDE: LazyLock<Unit> = LazyLock::new(|| {
            Unit::prelude(&Go, crate::extract(Language::Go, PRELUDE_TEXT).interface)
        });
        &PRELUDE
    }

    fn sequence_type(&self) -> Option<&'static str> {
        Some("slice")
    }

    fn is_standard_module(&self, module: &str) -> bool {
        STANDARD_MODULES.contains(&module)
    }

    fn is_builtin(&self, name: &str) -> bool {
        BUILTINS.contains(&name)
    }

    fn library_members(&self) -> LibraryMembers {
        LibraryMembers::Declared
    }

    fn package_of(&self, unit: &Unit) -> Option<Package> {
        Some(package_of(unit))
    }

    fn provided_names(&self, unit: &Unit) -> Vec<ProvidedName> {
        let package = package_of(unit);
        let mut names = ProvidedName::exports(&package, &unit.interface);
        names.extend(ProvidedName::attachments(&package, &unit.interface));
        names.extend(ProvidedName::interface_methods(
            &unit.interface,
            Kind::Interface,
        ));
        for def in &unit.interface.defs {
            if def.kind == Kind::Interface
                && let Some(&first) = def.supertypes.first()
                && let Some(part) = written_name(&unit.interface, first)
            {
                names.push(ProvidedName::composite_interface(part));
            }
        }
        names
    }

    fn is_imported_with_package(&self, path: &str) -> bool {
        !is_test_file(path)
    }

    fn attaches_members(&self) -> bool {
        true
    }

    fn conformance(&self) -> Conformance {
        Conformance::ByMethods
    }

    /// To the compiler it is a call of the variable.
    fn edge_for_call_of_variable(&self) -> EdgeKind {
        EdgeKind::References
    }

    fn edge_for_call_of_type(&self) -> EdgeKind {
        EdgeKind::References
    }
}

/// The `Dock` of `Dock`, `dock.Dock` or `Dock[T]`.
fn written_name(interface: &Interface, written: ExprId) -> Option<&str> {
    match interface.expr(written) {
        Expr::Type(named, _) | Expr::Alias(named) => written_name(interface, *named),
        Expr::FirstFound(meanings) => written_name(interface, *meanings.first()?),
        Expr::Member(_, name, _) => Some(name),
        Expr::Def(def) => Some(&interface.def(*def).name),
        _ => None,
    }
}

pub fn package_of(unit: &Unit) -> Package {
    let folder = paths::parent(&unit.path).into();
    if unit.interface.package.ends_with("_test") {
        Package::TestsInFolder(folder)
    } else {
        Package::Folder(folder)
    }
}

pub fn is_test_file(path: &str) -> bool {
    path.ends_with("_test.go")
}

#[test]
fn the_prelude_parses() {
    assert_eq!(crate::extract(Language::Go, PRELUDE_TEXT).problem, None);
}
