//! Questions about the shape of a syntax node, which need nothing but the tree.

use sliver_model::Span;
use sliver_syntax::Node;

/// The whole statement that declares `node`, with its `export`, `declare` or `const`.
pub fn statement_of(mut node: Node) -> Node {
    loop {
        let parent = node.parent();
        let holds_only_this = match parent.kind() {
            "export_statement" | "ambient_declaration" | "expression_statement" => true,
            "lexical_declaration" | "variable_declaration" => parent.children().nth(1).is_none(),
            _ => false,
        };
        if !holds_only_this {
            return node;
        }
        node = parent;
    }
}

/// The expression inside parentheses and casts.
pub fn unwrapped(mut node: Node) -> Node {
    while is_wrapper(node)
        && let Some(inner) = node.first()
    {
        node = inner;
    }
    node
}

fn is_wrapper(node: Node) -> bool {
    matches!(
        node.kind(),
        "parenthesized_expression"
            | "as_expression"
            | "satisfies_expression"
            | "non_null_expression"
    )
}

/// Whether it is a function written as an expression.
pub fn is_function(node: Node) -> bool {
    matches!(
        node.kind(),
        "arrow_function" | "function_expression" | "generator_function"
    )
}

pub fn is_function_or_class(node: Node) -> bool {
    is_function(node) || node.is("class")
}

/// The text of the `name` field, which a member or a module may write in quotes.
pub fn unquoted_name(node: Node<'_>) -> &str {
    node.field("name").map_or("", Node::unquoted)
}

pub fn first_argument(call: Node) -> Option<Node> {
    call.items("arguments").next()
}

/// Whether it may hold functions whose parameters can be typed by its place.
pub fn takes_expected_type(node: Node) -> bool {
    match node.kind() {
        "object" => true,
        "array" | "ternary_expression" | "parenthesized_expression" => {
            node.children().any(takes_expected_type)
        }
        // A wrapper such as `memo(() => …)` passes the type on.
        "call_expression" => first_argument(node).is_some_and(is_wrapped_function),
        _ => is_function(node),
    }
}

fn is_wrapped_function(node: Node) -> bool {
    is_function(node) || node.is("call_expression") && takes_expected_type(node)
}

/// Whether it is a string whose whole text is written.
pub fn is_plain_string(node: Node) -> bool {
    node.is("string") || node.is("template_string") && !node.has("template_substitution")
}

/// What stands between the quotes of a plain string.
pub fn string_content(string: Node<'_>) -> &str {
    string.text_between(string.start() + 1, string.end().saturating_sub(1))
}

/// The place of a name, without the quotes or the `#` that it may be written with.
pub fn name_span(name: Node) -> Span {
    let text = name.text();
    let marks = text.len() - text.trim_start_matches(['"', '\'', '`', '#']).len();
    let word = text[marks..].trim_end_matches(['"', '\'', '`']);
    Span {
        line: name.line(),
        start: name.start() + marks as u32,
        length: word.len() as u32,
    }
}

/// Whether a text is `a`, `a.b` or the like, and nothing more.
pub fn is_dotted_name(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_alphanumeric() || "_$.".contains(c))
}
