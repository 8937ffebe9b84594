//! Expressions: what each evaluates to, and the sites in it.

use sliver_model::{Expr, ExprId, NOTHING, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node};

use super::{Extractor, ITEM};

impl Extractor {
    pub(super) fn value(&mut self, node: Node) -> ExprId {
        self.value_as(node, UNKNOWN)
    }

    /// `expected` is the type that the expression's place asks for. It types the parameters of a
    /// closure, and tells whose `Default::default()` is meant.
    pub(super) fn value_as(&mut self, node: Node, expected: ExprId) -> ExprId {
        match node.kind() {
            "self" => self.self_type,
            "identifier" | "scoped_identifier" => self.referenced_path(node, ITEM),
            "field_expression" => self.field_access(node),
            "generic_function" => {
                self.type_args(node);
                self.value_in(node, "function")
            }
            "call_expression" => self.call(node, expected),
            "macro_invocation" => self.macro_call(node),
            "closure_expression" => self.closure_or_handler(node, expected),
            "struct_expression" => self.struct_literal(node),
            "string_literal" | "raw_string_literal" | "integer_literal" | "float_literal"
            | "boolean_literal" | "char_literal" => {
                self.out.builtin(type_of_literal(node), Vec::new())
            }
            "reference_expression" => {
                let target = self.last_operand_as(node, expected);
                self.borrowed(node, target)
            }
            "parenthesized_expression" | "unsafe_block" | "else_clause" => {
                self.last_operand_as(node, expected)
            }
            "unary_expression" | "await_expression" => self.last_operand_as(node, UNKNOWN),
            "range_expression" => {
                let bound = self.first_operand(node);
                self.out.builtin("Range", vec![bound])
            }
            "binary_expression" => self.binary(node),
            "try_expression" => {
                let fallible = self.last_operand_as(node, UNKNOWN);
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
            "block" => self.in_block(|this| this.block(node, expected)),
            "if_expression" | "while_expression" => self.conditional(node, expected),
            "for_expression" => self.in_block(|this| this.for_loop(node)),
            "match_expression" => self.match_arms(node, expected),
            "let_declaration" | "let_condition" => {
                self.let_binding(node);
                NOTHING
            }
            "assignment_expression" => {
                self.assignment(node);
                NOTHING
            }
            "return_expression" => {
                self.last_operand_as(node, self.return_type);
                NOTHING
            }
            "break_expression" | "continue_expression" => {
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
        self.value_in_as(node, field, UNKNOWN)
    }

    pub(super) fn value_in_as(
        &mut self,
        node: Node,
        field: &'static str,
        expected: ExprId,
    ) -> ExprId {
        match node.field(field) {
            Some(child) => self.value_as(child, expected),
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
    fn last_operand_as(&mut self, node: Node, expected: ExprId) -> ExprId {
        let mut last = UNKNOWN;
        for operand in node.children() {
            last = self.value_as(operand, expected);
        }
        last
    }

    /// An operator that is no comparison nearly always gives the type of its left side.
    fn binary(&mut self, node: Node) -> ExprId {
        let left = self.first_operand(node);
        match node.field_text("operator") {
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => {
                self.out.builtin("bool", Vec::new())
            }
            _ => left,
        }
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
            if initializer.is("base_field_initializer") {
                self.last_operand_as(initializer, instance);
                continue;
            }
            let Some(name) = initializer
                .field("field")
                .or(initializer.child("identifier"))
            else {
                continue;
            };
            let field = self.out.member(instance, name.text(), Space::VALUE);
            if !name.is("integer_literal") {
                self.out.reference(field, name);
            }
            self.value_as(initializer.field("value").unwrap_or(name), field);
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
        let assigned = self.value_in(node, "left");
        let value = self.value_in_as(node, "right", assigned);
        if let Some(left) = node.field("left")
            && left.is("identifier")
        {
            self.out.assign(left.text(), value, node.end());
        }
    }
}

/// The prelude's name for the type of a literal.
fn type_of_literal(literal: Node<'_>) -> &str {
    let text = literal.text();
    let is_bytes = text.starts_with('b');
    match literal.kind() {
        "integer_literal" => text
            .find(['i', 'u'])
            .map_or("integer", |suffix| &text[suffix..]),
        "float_literal" if text.ends_with("f32") => "f32",
        "float_literal" => "float",
        "boolean_literal" => "bool",
        "char_literal" if is_bytes => "u8",
        "char_literal" => "char",
        _ if is_bytes => "bytes",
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
