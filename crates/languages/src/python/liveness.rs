//! What Python and its frameworks may use although no code names it, and which imports wait.

use sliver_model::{Kind, Lines, paths, pattern};

use super::Python;
use crate::{
    liveness::{Declared, Liveness, without_extensions},
    loading::{Loading, whole_file},
};

/// Files that a tool loads, in order to look up names of its own choice.
const LOADED_FILES: &[&str] = &[
    "asgi",
    "conf",
    "dodo",
    "fabfile",
    "gunicorn",
    "hatch_build",
    "hooks",
    "locustfile",
    "noxfile",
    "setup",
    "wsgi",
];
const LOADED_FOLDERS: &[&str] = &["migrations", "versions"];
/// What Django, servers and hosts look up in a module.
const LOADED_NAMES: &[&str] = &[
    "Command",
    "app",
    "app_name",
    "application",
    "create_app",
    "default_app_config",
    "handler",
    "handler400",
    "handler403",
    "handler404",
    "handler500",
    "lambda_handler",
    "load_tests",
    "main",
    "make_app",
    "setup",
    "urlpatterns",
];
/// Methods that the standard library and Django call on any object that has them.
const PROTOCOL_METHODS: &[&str] = &[
    "allow_migrate",
    "allow_relation",
    "close",
    "db_for_read",
    "db_for_write",
    "deconstruct",
    "fileno",
    "flush",
    "isatty",
    "keys",
    "process_exception",
    "process_template_response",
    "process_view",
    "read",
    "readable",
    "readinto",
    "readline",
    "seek",
    "seekable",
    "tell",
    "writable",
    "write",
];

impl Liveness for Python {
    fn is_visible(&self, declared: &Declared) -> bool {
        !declared.symbol.name.starts_with('_')
    }

    fn is_entry_point(&self, declared: &Declared) -> bool {
        let symbol = declared.symbol;
        if declared.owner.is_some() || symbol.name.starts_with('_') {
            return false;
        }
        let is_value = matches!(symbol.kind, Kind::Constant | Kind::Variable);
        let is_setting =
            is_value && pattern!(r"settings|config(uration)?(\.py$|/)").is_match(&symbol.path);
        is_setting
            || LOADED_NAMES.contains(&symbol.name.as_str())
            || symbol.name.starts_with("pytest_")
            || LOADED_FILES.contains(&paths::stem(&symbol.path))
            || LOADED_FOLDERS.contains(&paths::file_name(paths::parent(&symbol.path)))
    }

    fn is_used_by_convention(&self, declared: &Declared) -> bool {
        let symbol = declared.symbol;
        let name = symbol.name.as_str();
        // Enums and notebooks call names such as `_missing_` and `_repr_html_`.
        let is_hook = name.starts_with('_') && name.ends_with('_');
        let is_options = symbol.kind == Kind::Class && matches!(name, "Config" | "Meta");
        is_hook
            || paths::extension(&symbol.path) == "pyi"
            || declared.owner.is_some() && (is_options || PROTOCOL_METHODS.contains(&name))
    }

    fn inert_attributes(&self) -> &'static [&'static str] {
        &[
            "abstractmethod",
            "asynccontextmanager",
            "cache",
            "cached_property",
            "classmethod",
            "contextmanager",
            "dataclass",
            "deleter",
            "final",
            "lru_cache",
            "overload",
            "property",
            "setter",
            "staticmethod",
        ]
    }

    fn is_inert_base(&self, name: &str) -> bool {
        let plain = [
            "ABC",
            "Enum",
            "Exception",
            "Generic",
            "IntEnum",
            "KeyError",
            "NamedTuple",
            "Protocol",
            "RuntimeError",
            "StrEnum",
            "TypeError",
            "TypedDict",
            "ValueError",
            "object",
        ];
        plain.contains(&name)
    }

    fn subclass_hooks(&self) -> &'static [&'static str] {
        &["__init_subclass__", "__subclasses__", "metaclass"]
    }

    fn looks_up_built_names(&self) -> bool {
        true
    }

    fn variant_scope<'p>(&self, path: &'p str) -> &'p str {
        without_extensions(path)
    }
}

impl Loading for Python {
    /// The blocks under `if TYPE_CHECKING:` and `if __name__ == "__main__":`.
    fn lazy_lines(&self, path: &str, text: &str) -> Vec<Lines> {
        if paths::extension(path) == "pyi" {
            return whole_file();
        }
        let guard = pattern!(r"^if\s+\(?((\w+\.)?TYPE_CHECKING\b|False\b|__name__\s*==)");
        let mut blocks: Vec<Lines> = Vec::new();
        let mut guard_indent = None;
        for (number, line) in (1..).zip(text.lines()) {
            let code = line.trim_start();
            if code.is_empty() || code.starts_with('#') {
                continue;
            }
            let indent = line.len() - code.len();
            if guard_indent.is_some_and(|outer| indent > outer)
                && let Some(block) = blocks.last_mut()
            {
                block.last = number;
            } else if guard.is_match(code) {
                guard_indent = Some(indent);
                blocks.push(Lines::new(number, number));
            } else {
                guard_indent = None;
            }
        }
        blocks
    }
}
