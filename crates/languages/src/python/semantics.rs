//! How names and members work in Python.

use std::sync::LazyLock;

use sliver_model::{Def, Interface, Language, paths};
use sliver_resolve::{
    DefRef, Library, Module, Package, Probe, ProvidedName, Rule, Semantics, SpecialMember,
    StubFiles, Unit,
};

use super::{
    Python,
    extract::USER_MODEL_SETTING,
    modules::{ROOT_URLS_SETTING, app_of, main_settings, module_at},
};
use crate::roles::{self, TestNaming};

const PRELUDE_TEXT: &str = include_str!("../../../../grammars/python/prelude.txt");

const MODULES_IN_PRELUDE: &[&str] = &[
    "asyncio",
    "builtins",
    "collections",
    "contextlib",
    "contextvars",
    "copy",
    "queue",
    "typing",
    "typing_extensions",
];

/// The usual ones. Any other is treated as a library, which proves less about its members.
const STANDARD_MODULES: &[&str] = &[
    "__future__",
    "abc",
    "argparse",
    "ast",
    "atexit",
    "base64",
    "binascii",
    "bisect",
    "calendar",
    "codecs",
    "concurrent",
    "configparser",
    "csv",
    "ctypes",
    "dataclasses",
    "datetime",
    "decimal",
    "difflib",
    "email",
    "enum",
    "errno",
    "fnmatch",
    "fractions",
    "functools",
    "gc",
    "getpass",
    "gettext",
    "glob",
    "gzip",
    "hashlib",
    "heapq",
    "hmac",
    "html",
    "http",
    "importlib",
    "inspect",
    "io",
    "ipaddress",
    "itertools",
    "json",
    "locale",
    "logging",
    "math",
    "mimetypes",
    "multiprocessing",
    "numbers",
    "operator",
    "os",
    "pathlib",
    "pickle",
    "pkgutil",
    "platform",
    "posixpath",
    "pprint",
    "random",
    "re",
    "secrets",
    "select",
    "shlex",
    "shutil",
    "signal",
    "socket",
    "sqlite3",
    "ssl",
    "stat",
    "statistics",
    "string",
    "struct",
    "subprocess",
    "sys",
    "tarfile",
    "tempfile",
    "textwrap",
    "threading",
    "time",
    "traceback",
    "types",
    "unicodedata",
    "unittest",
    "urllib",
    "uuid",
    "warnings",
    "weakref",
    "xml",
    "zipfile",
    "zlib",
    "zoneinfo",
];

/// Besides what the prelude declares.
const BUILTINS: &[&str] = &[
    "BaseException",
    "Ellipsis",
    "Exception",
    "GeneratorExit",
    "KeyboardInterrupt",
    "NotImplemented",
    "StopAsyncIteration",
    "StopIteration",
    "SystemExit",
    "abs",
    "all",
    "any",
    "ascii",
    "bin",
    "bool",
    "breakpoint",
    "bytearray",
    "bytes",
    "callable",
    "chr",
    "classmethod",
    "compile",
    "complex",
    "delattr",
    "dir",
    "divmod",
    "enumerate",
    "eval",
    "exec",
    "filter",
    "float",
    "format",
    "frozenset",
    "getattr",
    "globals",
    "hasattr",
    "hash",
    "hex",
    "id",
    "input",
    "int",
    "isinstance",
    "issubclass",
    "iter",
    "len",
    "locals",
    "map",
    "max",
    "memoryview",
    "min",
    "next",
    "object",
    "oct",
    "open",
    "ord",
    "pow",
    "print",
    "property",
    "range",
    "repr",
    "reversed",
    "round",
    "setattr",
    "slice",
    "sorted",
    "staticmethod",
    "str",
    "sum",
    "super",
    "type",
    "vars",
    "zip",
];

const ERRORS: &[&str] = &[
    "ArithmeticError",
    "AssertionError",
    "AttributeError",
    "ConnectionError",
    "DeprecationWarning",
    "EOFError",
    "FileExistsError",
    "FileNotFoundError",
    "IOError",
    "ImportError",
    "IndexError",
    "KeyError",
    "LookupError",
    "ModuleNotFoundError",
    "NameError",
    "NotImplementedError",
    "OSError",
    "OverflowError",
    "PermissionError",
    "RuntimeError",
    "RuntimeWarning",
    "SyntaxError",
    "TimeoutError",
    "TypeError",
    "UnicodeDecodeError",
    "UnicodeEncodeError",
    "UnicodeError",
    "UserWarning",
    "ValueError",
    "Warning",
    "ZeroDivisionError",
];

impl Semantics for Python {
    fn takes_receiver_on_class(&self, method: &Def) -> bool {
        let mut decorators = method.attributes.iter().map(|decorator| &decorator.name);
        method.is_member && !decorators.any(|name| name == "staticmethod" || name == "classmethod")
    }

    fn rules(&self) -> &'static [Rule] {
        super::frameworks::RULES
    }

    fn prelude(&self) -> &Unit {
        static PRELUDE: LazyLock<Unit> = LazyLock::new(|| {
            Unit::prelude(
                &Python,
                crate::extract(Language::Python, PRELUDE_TEXT).interface,
            )
        });
        &PRELUDE
    }

    fn libraries(&self) -> &'static [&'static Library] {
        super::libraries::LIBRARIES
    }

    fn sequence_type(&self) -> Option<&'static str> {
        Some("list")
    }

    fn prelude_declares(&self, module: &str) -> bool {
        MODULES_IN_PRELUDE.contains(&module)
    }

    fn is_standard_module(&self, module: &str) -> bool {
        STANDARD_MODULES.contains(&module) || self.prelude_declares(module)
    }

    fn is_builtin(&self, name: &str) -> bool {
        BUILTINS.contains(&name) || ERRORS.contains(&name) || is_dunder(name)
    }

    fn provided_names(&self, unit: &Unit) -> Vec<ProvidedName> {
        let interface = &unit.interface;
        let mut names = Vec::new();
        if let Some(app) = app_of(&unit.path) {
            names.push(ProvidedName::package(&app));
            for def in unit.children(None) {
                names.push(ProvidedName::top_level(&app, &def.get().name));
            }
        }
        if unit
            .children_named(None, USER_MODEL_SETTING)
            .next()
            .is_some()
            && roles::is_in_product(&unit.path)
        {
            let settings = Package::Group(USER_MODEL_SETTING.into());
            names.push(ProvidedName::package(&settings));
            names.push(ProvidedName::top_level(&settings, USER_MODEL_SETTING));
        }
        if unit
            .children_named(None, ROOT_URLS_SETTING)
            .next()
            .is_some()
            && roles::is_in_product(&unit.path)
        {
            for setting in unit.children(None) {
                names.push(ProvidedName::top_level(
                    &main_settings(),
                    &setting.get().name,
                ));
            }
        }
        for added in &interface.added_members {
            names.push(ProvidedName::added_member(&added.name));
        }
        names
    }

    fn star_takes(&self, source: &Interface, name: &str) -> bool {
        match &source.star_names {
            Some(listed) => listed.iter().any(|listed| listed == name),
            None => !name.starts_with('_'),
        }
    }

    fn submodule_folder<'a>(&self, path: &'a str) -> Option<&'a str> {
        (paths::stem(path) == "__init__").then(|| paths::parent(path))
    }

    fn find_submodule(&self, probe: &mut Probe, folder: &str, name: &str) -> Module {
        module_at(probe, &paths::child(folder, name)).unwrap_or(Module::Missing)
    }

    fn stub_files(&self) -> Option<StubFiles> {
        Some(StubFiles {
            source_ending: ".py",
            stub_ending: ".pyi",
        })
    }

    fn has_descriptors(&self) -> bool {
        true
    }

    /// Outside the tests, a function such as `test_connection(config)` is passed no fixtures.
    fn shared_provider_module(&self, asker: DefRef) -> Option<&'static str> {
        let path = &asker.unit.path;
        let is_in_product =
            roles::is_in_product(path) && TestNaming::by_affix(path) == TestNaming::Plain;
        if asker.get().is_test && is_in_product {
            return None;
        }
        Some("conftest")
    }

    fn special_member(&self, name: &str) -> Option<SpecialMember> {
        match name {
            "__class__" => Some(SpecialMember::Class),
            "__doc__" | "__module__" | "__name__" | "__qualname__" => {
                Some(SpecialMember::OfEveryFunction)
            }
            _ => None,
        }
    }
}

pub fn is_dunder(name: &str) -> bool {
    name.starts_with("__") && name.ends_with("__")
}

#[test]
fn the_prelude_parses() {
    assert_eq!(crate::extract(Language::Python, PRELUDE_TEXT).problem, None);
}
