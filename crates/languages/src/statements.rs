//! Says which nodes are statements. The grammars name their blocks so much alike that one set of
//! rules serves them all.

use sliver_model::{Language, Lines};
use sliver_syntax::{Node, NodeRole, Statements};

use crate::table;

/// How the kinds end whose children are statements, members or cases.
const BLOCK_ENDINGS: &[&str] = &[
    "block",
    "body",
    "case",
    "case_statement",
    "compound_statement",
    "declaration_list",
    "default_statement",
    "group",
    "statement_list",
    "statements",
    "switch_default",
    "switch_section",
];
/// Other kinds of that sort.
const BLOCKS: &[&str] = &[
    "begin",
    "body_statement",
    "do",
    "else",
    "ensure",
    "enum_variant_list",
    "enumerator_list",
    "lambda_literal",
    "object_type",
    "root",
    "then",
];
/// Kinds that may hold statements with no block around them. Their other children fill fields.
const BARE_BLOCKS: &[&str] = &[
    "case_item",
    "const_declaration",
    "elif_clause",
    "else_clause",
    "expression_switch_statement",
    "if_statement",
    "preproc_else",
    "preproc_if",
    "preproc_ifdef",
    "select_statement",
    "type_switch_statement",
    "var_spec_list",
    "when_expression",
];
/// A literal, a list of arguments or an element of markup with more lines than this is folded by
/// its entries. A shorter one is part of its statement.
const LONG_LIST_LINES: u32 = 25;

/// The statements on some lines of a file. The other lines are not parsed, and count as blank, so
/// `parsed` must be sound code without them. It is in order.
pub fn statements(language: Language, text: &str, parsed: &[Lines]) -> Statements {
    let Some(row) = table::row(language) else {
        return Statements::default();
    };
    let mut ranges = parsed.iter().peekable();
    let mut kept = String::new();
    for (number, line) in (1..).zip(text.lines()) {
        while ranges.next_if(|range| range.last < number).is_some() {}
        let Some(range) = ranges.peek() else {
            break;
        };
        // An opening such as `<?php` decides how all the rest is read.
        if range.contains(number) || (number == 1 && line.starts_with("<?")) {
            kept.push_str(line);
        }
        kept.push('\n');
    }
    (row.statements)(&kept)
}

pub fn role(node: Node) -> NodeRole {
    let parent = node.parent();
    if node.is_comment() {
        // Where indentation makes the blocks, a comment that opens one stands before it.
        if is_block(parent) || parent.children().any(is_block) {
            return NodeRole::Comment;
        }
        return NodeRole::Other;
    }
    if is_block(parent) && is_doc_string(node) {
        return NodeRole::Comment;
    }
    if is_bare_sequence(node) {
        return NodeRole::Other;
    }
    if is_block(parent) {
        return NodeRole::Statement;
    }
    let is_entry = node.field_name().is_empty()
        && (BARE_BLOCKS.contains(&parent.kind()) || is_long_list(parent));
    let is_attribute = node.field_name() == "attribute" && parent.has("<") && is_long(parent);
    if is_entry || is_attribute {
        NodeRole::Statement
    } else {
        NodeRole::Other
    }
}

fn is_block(node: Node) -> bool {
    let kind = node.kind();
    BLOCKS.contains(&kind) || BLOCK_ENDINGS.iter().any(|end| kind.ends_with(end))
}

/// Whether it is only a row of statements, with no head of its own.
fn is_bare_sequence(node: Node) -> bool {
    let kinds = [
        "block_body",
        "body_statement",
        "statement_list",
        "statements",
    ];
    kinds.contains(&node.kind())
}

fn is_long_list(node: Node) -> bool {
    is_long(node)
        && node
            .tokens()
            .any(|token| token.is(",") || token.field_name() == "open_tag")
}

fn is_long(node: Node) -> bool {
    node.lines().count() > LONG_LIST_LINES
}

fn is_doc_string(node: Node) -> bool {
    node.is("expression_statement") && node.first().is_some_and(|value| value.is("string"))
}
