//! Expressions: what each evaluates to, and the sites in it.

use sliver_model::{Expr, ExprId, NOTHING, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, ITEM};

impl Extractor {
    pub(super) fn value(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "self" => self.self_type,
            "identifier" | "scoped_identifier" => self.referenced_path(node, ITEM),
            "field_expression" => self.field_access(node),
            "generic_function" => {
                self.type_args(node);
                self.value_in(node, "function")
            }
            "call_expression" => self.call(node),
            "macro_invocation" => self.macro_call(node),
            "closure_expression" => self.closure(node, UNKNOWN),
            "struct_expression" => self.struct_literal(node),
            "string_literal" | "raw_string_literal" | "integer_literal" | "float_literal"
            | "boolean_literal" | "char_literal" => {
                self.out.builtin(type_of_literal(node), Vec::new())
            }
            "reference_expression"
            | "unary_expression"
            | "parenthesized_expression"
            | "await_expression"
            | "unsafe_block"
            | "else_clause" => self.last_operand(node),
            // Most operators give the type of their left side.
            "binary_expression" => self.first_operand(node),
            "try_expression" => {
                let fallible = self.last_operand(node);
                self.out.through(fallible, &["unwrap"])
            }
            "type_cast_expression" => {
                self.value_in(node, "value");
                self.type_in(node, "type")
            }
            "index_expression" => self.index(node),
            "tuple_expression" => {
                let items = self.operands(node);
                self.out.add(Expr::Tuple(items))
            }
            "array_expression" => {
                let element = self.first_operand(node);
                self.out.builtin("array", vec![element])
            }
            "block" => self.in_block(|this| this.block(node)),
            "if_expression" | "while_expression" => self.conditional(node),
            "for_expression" => self.in_block(|this| this.for_loop(node)),
            "match_expression" => self.match_arms(node),
            "let_declaration" | "let_condition" => {
                self.let_binding(node);
                NOTHING
            }
            "assignment_expression" => {
                self.assignment(node);
                NOTHING
            }
            "return_expression" | "break_expression" | "continue_expression" => {
                self.visit_children(node);
                NOTHING
            }
            _ => {
                self.visit_children(node);
                UNKNOWN
            }
        }
    }

    pub(super) fn value_in(&mut self, node: Node, field: &'static str) -> ExprId {
        match node.field(field) {
            Some(child) => self.value(child),
            None => UNKNOWN,
        }
    }

    /// Like [`Self::value`], but a string keeps its text.
    pub(super) fn argument(&mut self, node: Node) -> ExprId {
        let value = self.value(node);
        if is_string(node) {
            self.out.literal(string_content(node), value)
        } else {
            value
        }
    }

    fn operands(&mut self, node: Node) -> Vec<ExprId> {
        let operands = node.children().filter(|child| !child.is("attribute_item"));
        operands.map(|operand| self.value(operand)).collect()
    }

    /// Reads all operands, and gives the first.
    fn first_operand(&mut self, node: Node) -> ExprId {
        self.operands(node).first().copied().unwrap_or(UNKNOWN)
    }

    /// Reads all operands, and gives the last.
    fn last_operand(&mut self, node: Node) -> ExprId {
        self.operands(node).pop().unwrap_or(UNKNOWN)
    }

    fn field_access(&mut self, node: Node) -> ExprId {
        let object = self.value_in(node, "value");
        let Some(name) = node.field("field") else {
            return UNKNOWN;
        };
        let field = self.out.member(object, name.text(), Space::VALUE);
        let Ok(index) = name.text().parse() else {
            return self.out.reference(field, name);
        };
        // `.0` is a field of a tuple struct, or an item of a tuple.
        let item = self.out.add(Expr::Nth(object, index));
        self.out.add(Expr::FirstFound(vec![field, item]))
    }

    fn struct_literal(&mut self, node: Node) -> ExprId {
        let instance = self.type_in(node, "name");
        for initializer in node.items("body") {
            let name = match initializer.kind() {
                "field_initializer" => initializer.field("field"),
                "shorthand_field_initializer" => initializer.child("identifier"),
                _ => None,
            };
            if let Some(name) = name.filter(|name| !name.is("integer_literal")) {
                let field = self.out.member(instance, name.text(), Space::VALUE);
                self.out.reference(field, name);
            }
            self.visit(initializer.field("value").unwrap_or(initializer));
        }
        instance
    }

    fn index(&mut self, node: Node) -> ExprId {
        let container = self.first_operand(node);
        if !node.has("range_expression") {
            return self.out.through(container, &["index"]);
        }
        let slice = self.out.through(container, &["__slice__"]);
        self.out.add(Expr::FirstFound(vec![slice, container]))
    }

    fn assignment(&mut self, node: Node) {
        // In `format!("{width}", width = 3)` the left side is the name of an argument.
        if self.macro_depth > 0 && node.parent().is("tuple_expression") {
            self.value_in(node, "right");
            return;
        }
        self.value_in(node, "left");
        let value = self.value_in(node, "right");
        if let Some(left) = node.field("left")
            && left.is("identifier")
        {
            self.out.assign(left.text(), value, node.end());
        }
    }
}

/// The prelude's name for the type of a literal.
fn type_of_literal(literal: Node) -> &'static str {
    match literal.kind() {
        "integer_literal" => "integer",
        "float_literal" => "f64",
        "boolean_literal" => "bool",
        "char_literal" => "char",
        _ if literal.text().starts_with('b') => "array",
        _ => "str",
    }
}

pub fn is_string(node: Node) -> bool {
    matches!(node.kind(), "string_literal" | "raw_string_literal")
}

/// A string as it is written, without its prefix and its quotes.
pub fn string_content(string: Node<'_>) -> &str {
    let quoted = string.text().trim_matches(['b', 'c', 'r', '#']);
    quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or("")
}
