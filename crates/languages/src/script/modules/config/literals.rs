//! Works out the strings and paths that a config spells with literals and Node's path functions.

use sliver_model::paths;
use sliver_syntax::Node;

use crate::script::extract::{is_plain_string, unwrapped};

/// Stands for the repository's root at the start of an absolute path.
const ROOT: &str = "<root>";
/// Constants may be defined by each other.
const MAX_DEPTH: u32 = 8;

pub struct Literals<'t> {
    root: Node<'t>,
    /// The config's own folder.
    folder: &'t str,
    /// The folder in which the tool is run.
    project: &'t str,
}

/// Where an expression is worked out.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    depth: u32,
    /// Inside a helper such as `(dir) => path.join(__dirname, dir)`: its parameter, with its value.
    parameter: Option<(&'a str, &'a str)>,
}

impl<'t> Literals<'t> {
    pub fn new(root: Node<'t>, folder: &'t str, project: &'t str) -> Self {
        Self {
            root,
            folder,
            project,
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'t>> + use<'t> {
        self.root.descendants()
    }

    /// The value of each option of this name, however deeply it lies.
    pub fn options(&self, name: &str) -> impl Iterator<Item = Node<'t>> {
        self.nodes()
            .filter_map(move |entry| self.value_if_named(entry, name))
    }

    pub fn option(&self, object: Node<'t>, name: &str) -> Option<Node<'t>> {
        let mut entries = object.children();
        entries.find_map(|entry| self.value_if_named(entry, name))
    }

    fn value_if_named(&self, entry: Node<'t>, name: &str) -> Option<Node<'t>> {
        match entry.kind() {
            "pair" if entry.field("key")?.unquoted() == name => {
                Some(self.followed(entry.field("value")?))
            }
            "shorthand_property_identifier" if entry.text() == name => Some(self.followed(entry)),
            _ => None,
        }
    }

    /// What a constant's name stands for. Anything else stands for itself.
    pub fn followed(&self, node: Node<'t>) -> Node<'t> {
        let node = unwrapped(node);
        self.declaration(node).unwrap_or(node)
    }

    /// The value of the constant, or the function, that alone has this name in the file.
    fn declaration(&self, name: Node<'t>) -> Option<Node<'t>> {
        if !matches!(name.kind(), "identifier" | "shorthand_property_identifier") {
            return None;
        }
        let mut declarations = self.nodes().filter(|node| {
            matches!(node.kind(), "variable_declarator" | "function_declaration")
                && node.field_text("name") == name.text()
        });
        let only = declarations.next()?;
        if declarations.next().is_some() {
            return None;
        }
        Some(only.field("value").map_or(only, unwrapped))
    }

    pub fn string(&self, node: Node<'t>) -> Option<String> {
        self.evaluate(node, Context::default())
    }

    /// The place in the repository that a path means, which is taken from the project's folder
    /// unless it is absolute.
    pub fn place(&self, path: &str) -> Option<String> {
        match path.strip_prefix(ROOT) {
            Some(absolute) => paths::join("", absolute),
            None => paths::join(self.project, path),
        }
    }

    /// Whether a string is surely a path, and not the name of a package.
    pub fn is_path(text: &str) -> bool {
        text.starts_with(['.', '/']) || text.starts_with(ROOT)
    }

    fn evaluate(&self, node: Node<'t>, mut context: Context) -> Option<String> {
        context.depth += 1;
        if context.depth > MAX_DEPTH {
            return None;
        }
        let node = unwrapped(node);
        if is_plain_string(node) {
            return Some(node.unquoted().to_owned());
        }
        match node.text() {
            "__dirname" | "import.meta.dirname" => return Some(absolute(self.folder)),
            "__filename" | "import.meta.url" | "import.meta.filename" => {
                return Some(absolute(&paths::child(self.folder, "config")));
            }
            "process.cwd()" => return Some(absolute(self.project)),
            _ => {}
        }
        match node.kind() {
            "identifier" => match context.parameter {
                Some((name, value)) if name == node.text() => Some(value.to_owned()),
                _ => self.evaluate(self.declaration(node)?, context),
            },
            "string_fragment" => Some(node.text().to_owned()),
            "template_string" | "template_substitution" => self.joined(node, context),
            "binary_expression" if node.field_text("operator") == "+" => self.joined(node, context),
            "member_expression" if node.field_text("property") == "pathname" => {
                self.evaluate(node.field("object")?, context)
            }
            "call_expression" | "new_expression" => self.call(node, context),
            _ => None,
        }
    }

    fn joined(&self, node: Node<'t>, context: Context) -> Option<String> {
        let parts = node.children().map(|part| self.evaluate(part, context));
        parts.collect()
    }

    fn call(&self, node: Node<'t>, context: Context) -> Option<String> {
        let callee = node.field("function").or(node.field("constructor"))?;
        let mut args = Vec::new();
        for argument in node.items("arguments") {
            args.push(self.evaluate(argument, context)?);
        }
        if let Some(helper) = self.declaration(callee)
            && helper.field("body").is_some()
        {
            return self.call_helper(helper, args.first()?, context);
        }
        let name = callee.field("property").unwrap_or(callee).text();
        match (name, &args[..]) {
            ("fileURLToPath" | "normalize" | "normalizePath", [path]) => Some(path.clone()),
            ("dirname", [path]) => Some(format!("{path}/..")),
            ("URL", [path, base]) => Some(format!("{base}/../{path}")),
            ("join", _) => Some(args.join("/")),
            ("resolve", _) if callee.text() != "require.resolve" => self.resolved(&args),
            _ => None,
        }
    }

    /// Node's `path.resolve`.
    fn resolved(&self, parts: &[String]) -> Option<String> {
        let mut path = absolute(self.project);
        for part in parts {
            if part.starts_with(ROOT) {
                path.clone_from(part);
            } else if part.starts_with('/') {
                return None;
            } else {
                path = format!("{path}/{part}");
            }
        }
        Some(path)
    }

    /// Calls a function of one parameter that does nothing but return a path.
    fn call_helper(&self, helper: Node<'t>, argument: &str, context: Context) -> Option<String> {
        let parameter = helper
            .field("parameter")
            .or(helper.items("parameters").next())?;
        let name = parameter.field("pattern").unwrap_or(parameter).text();
        let mut result = helper.field("body")?;
        if result.is("statement_block") {
            let statement = result.first().filter(|only| only.is("return_statement"))?;
            result = statement.first()?;
        }
        let parameter = Some((name, argument));
        self.evaluate(
            result,
            Context {
                parameter,
                ..context
            },
        )
    }
}

fn absolute(path: &str) -> String {
    format!("{ROOT}/{path}")
}
