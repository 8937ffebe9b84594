//! Reads Elixir's forms out of the calls and operators that its grammar gives for all of them.

use sliver_syntax::Node;

pub const TYPE_ATTRIBUTES: &[&str] = &[
    "spec",
    "type",
    "typep",
    "opaque",
    "callback",
    "macrocallback",
];
pub const SPECIAL_FORMS: &[&str] = &[
    "case",
    "cond",
    "defexception",
    "defoverridable",
    "defstruct",
    "for",
    "if",
    "quote",
    "raise",
    "receive",
    "require",
    "try",
    "unless",
    "unquote",
    "unquote_splicing",
    "use",
    "with",
];
/// Their functions have the commonest names, and would be possible calls of every namesake.
pub const STANDARD_MODULES: &[&str] = &[
    "Access",
    "Agent",
    "Application",
    "Atom",
    "Base",
    "Code",
    "Date",
    "DateTime",
    "Enum",
    "Exception",
    "File",
    "Float",
    "GenServer",
    "IO",
    "Integer",
    "Kernel",
    "Keyword",
    "List",
    "Logger",
    "Macro",
    "Map",
    "MapSet",
    "Module",
    "NaiveDateTime",
    "Path",
    "Process",
    "Regex",
    "Registry",
    "Stream",
    "String",
    "Supervisor",
    "System",
    "Task",
    "Time",
    "Tuple",
    "URI",
];

/// What stands between `def` and the body.
pub struct Head<'t> {
    pub name: &'t str,
    pub arity: usize,
    /// How many of its parameters have a default.
    pub defaults: usize,
    pub patterns_and_guard: Vec<Node<'t>>,
}

impl<'t> Head<'t> {
    /// Gives `None` for a name that a macro computes.
    pub fn of_definition(definition: Node<'t>) -> Option<Self> {
        Self::of(arguments(definition).next()?)
    }

    /// Of `name(…) :: type`.
    pub fn of_specification(mut specification: Node<'t>) -> Option<Self> {
        if specification.has("when") {
            specification = specification.field("left")?;
        }
        Self::of(specification.field("left")?)
    }

    fn of(mut call: Node<'t>) -> Option<Self> {
        let mut guard = None;
        if call.has("when") {
            guard = call.field("right");
            call = call.field("left")?;
        }
        let name = call.field("target").unwrap_or(call);
        if !name.is("identifier") || name.text() == "unquote" {
            return None;
        }
        Some(Self {
            name: name.text(),
            arity: arguments(call).count(),
            defaults: arguments(call).filter(|param| param.has("\\\\")).count(),
            patterns_and_guard: arguments(call).chain(guard).collect(),
        })
    }
}

pub fn arguments(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    call.child("arguments").into_iter().flat_map(Node::children)
}

/// The value of `key:` among the arguments.
pub fn option<'t>(call: Node<'t>, key: &str) -> Option<Node<'t>> {
    let mut pairs = arguments(call)
        .find(|argument| argument.is("keywords"))?
        .children();
    let pair =
        pairs.find(|pair| pair.field_text("key").trim_end().strip_suffix(':') == Some(key))?;
    pair.field("value")
}

/// How many arguments a call passes, with the one that a pipe gives it and its `do` block.
pub fn arity(call: Node) -> usize {
    if let Some(arity) = captured_arity(call) {
        return arity;
    }
    arguments(call).count() + usize::from(is_piped_into(call)) + usize::from(call.has("do_block"))
}

pub fn is_piped_into(node: Node) -> bool {
    node.field_name() == "right" && node.parent().has("|>")
}

/// The number in `&name/2`.
pub fn captured_arity(node: Node) -> Option<usize> {
    let fraction = node.parent();
    if node.field_name() != "left" || node.has("arguments") || !fraction.has("/") {
        return None;
    }
    if fraction.field_name() != "operand" || !fraction.parent().has("&") {
        return None;
    }
    fraction.field_text("right").parse().ok()
}

/// The attributes that stand above a function and describe it.
pub struct Preamble<'t> {
    pub first_line: u32,
    pub doc: Option<&'t str>,
}

pub fn preamble(function: Node<'_>) -> Option<Preamble<'_>> {
    let mut first = function;
    let mut doc = None;
    while let Some(above) = first.previous()
        && matches!(
            attribute_name(above),
            "doc" | "spec" | "impl" | "deprecated"
        )
    {
        doc = doc.or(text_of(above, "doc"));
        first = above;
    }
    if first == function {
        return None;
    }
    Some(Preamble {
        first_line: first.line(),
        doc,
    })
}

pub fn module_doc(module: Node<'_>) -> Option<&str> {
    let mut statements = module.child("do_block")?.children();
    statements.find_map(|statement| text_of(statement, "moduledoc"))
}

fn attribute_name(node: Node<'_>) -> &str {
    match node.field("operand") {
        Some(call) if node.has("@") => call.field_text("target"),
        _ => "",
    }
}

/// The string of an attribute, if it has that name.
fn text_of<'t>(attribute: Node<'t>, name: &str) -> Option<&'t str> {
    if attribute_name(attribute) != name {
        return None;
    }
    let string = arguments(attribute.field("operand")?).next()?;
    string.child("quoted_content").map(Node::text)
}
