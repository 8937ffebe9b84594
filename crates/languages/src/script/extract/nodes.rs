//! Questions about the shape of a syntax node, which need nothing but the tree.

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
