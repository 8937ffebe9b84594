//! Expressions: each gives its value and records the sites inside it.

use sliver_model::{Expr, ExprId, NOTHING, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, types::count_brackets};

impl Extractor {
    pub(super) fn value(&mut self, node: Node) -> ExprId {
        self.value_expecting(node, UNKNOWN)
    }

    pub(super) fn value_of(&mut self, node: Node, field: &'static str) -> ExprId {
        self.field_expecting(node, field, UNKNOWN)
    }

    /// `expected` is the type that the expression's place asks for, which types a lambda.
    pub(super) fn value_expecting(&mut self, node: Node, expected: ExprId) -> ExprId {
        match node.kind() {
            "identifier" => self.identifier(node),
            "this" => self.this,
            "super" => self.out.add(Expr::Super(self.this)),
            "null_literal" => NOTHING,
            "string_literal" => self.out.builtin("String", Vec::new()),
            "character_literal" => self.primitive("char"),
            "true" | "false" => self.primitive("boolean"),
            kind if kind.ends_with("integer_literal") => self.integer(node),
            kind if kind.ends_with("floating_point_literal") => self.floating_point(node),
            "class_literal" => {
                let class = self.type_after_modifiers(node);
                self.out.builtin("Class", vec![class])
            }
            "field_access" => self.field_access(node),
            "method_invocation" => self.invocation(node),
            "object_creation_expression" => self.creation(node),
            "lambda_expression" => self.lambda(node, expected),
            "method_reference" => self.method_reference(node),
            "cast_expression" => self.cast(node),
            "instanceof_expression" => self.instance_test(node),
            "array_access" => {
                let array = self.value_of(node, "array");
                self.visit_field(node, "index");
                self.out.through(array, &["__element__"])
            }
            "array_creation_expression" => self.array_creation(node),
            "ternary_expression" => {
                self.visit_field(node, "condition");
                let then = self.field_expecting(node, "consequence", expected);
                let otherwise = self.field_expecting(node, "alternative", expected);
                self.out.either([then, otherwise])
            }
            "binary_expression" => self.binary(node),
            "assignment_expression" => {
                let target = self.value_of(node, "left");
                self.field_expecting(node, "right", target);
                target
            }
            "parenthesized_expression" | "unary_expression" | "update_expression" => {
                match node.first() {
                    Some(operand) => self.value_expecting(operand, expected),
                    None => UNKNOWN,
                }
            }
            "switch_expression" => {
                self.switch(node);
                UNKNOWN
            }
            "type_identifier" | "scoped_type_identifier" | "generic_type" | "array_type" => {
                self.type_of(node)
            }
            _ => {
                self.visit_children(node);
                UNKNOWN
            }
        }
    }

    fn field_expecting(&mut self, node: Node, field: &'static str, expected: ExprId) -> ExprId {
        match node.field(field) {
            Some(child) => self.value_expecting(child, expected),
            None => UNKNOWN,
        }
    }

    fn identifier(&mut self, node: Node) -> ExprId {
        let mut value = self.out.name(node, Space::VALUE);
        if may_name_class(node) && !self.is_local(node.text()) {
            let class = self.out.name(node, Space::TYPE);
            value = self.out.add(Expr::FirstFound(vec![value, class]));
        }
        self.out.reference(value, node)
    }

    fn field_access(&mut self, node: Node) -> ExprId {
        let Some(name) = node.field("field") else {
            return UNKNOWN;
        };
        let object = self.value_of(node, "object");
        if name.is("this") {
            return self.out.instance(object);
        }
        let mut value = self.out.member(object, name.text(), Space::VALUE);
        if may_name_class(name) {
            let qualifier = node.field_text("object");
            let holder = if self.may_name_package(qualifier) {
                self.out.import(qualifier)
            } else {
                object
            };
            let class = self.out.member(holder, name.text(), Space::TYPE);
            value = self.out.add(Expr::FirstFound(vec![value, class]));
        }
        self.out.reference(value, name)
    }

    /// Whether a qualifier is spelled as packages are, like `java.util`, and starts at no variable.
    fn may_name_package(&self, qualifier: &str) -> bool {
        let Some((first, _)) = qualifier.split_once('.') else {
            return false;
        };
        let is_allowed = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '.' | '_');
        qualifier.chars().all(is_allowed) && first != "this" && !self.is_local(first)
    }

    fn is_local(&self, name: &str) -> bool {
        matches!(self.out.bound(name, Space::VALUE), Some(Expr::Local(_)))
    }

    fn integer(&mut self, literal: Node) -> ExprId {
        if literal.text().ends_with(['l', 'L']) {
            self.primitive("long")
        } else {
            self.primitive("int")
        }
    }

    fn floating_point(&mut self, literal: Node) -> ExprId {
        if literal.text().ends_with(['f', 'F']) {
            self.primitive("float")
        } else {
            self.primitive("double")
        }
    }

    /// `(A) value`, or `(A & B) value`.
    fn cast(&mut self, node: Node) -> ExprId {
        let written = self.any_type_of(node.fields("type"));
        self.field_expecting(node, "value", written);
        written
    }

    fn instance_test(&mut self, node: Node) -> ExprId {
        self.visit_field(node, "left");
        self.visit_field(node, "pattern");
        let written = self.any_type_of(node.fields("right"));
        if let Some(name) = node.field("name") {
            self.declare(name.text(), written, name);
        }
        self.primitive("boolean")
    }

    /// `new Item[size][]` or `new Item[] { … }`.
    fn array_creation(&mut self, node: Node) -> ExprId {
        let mut item = UNKNOWN;
        let mut depth = 0;
        for part in node.children() {
            if part.field_name() == "type" {
                item = self.type_of(part);
                continue;
            }
            self.visit(part);
            match part.kind() {
                "dimensions_expr" => depth += 1,
                "dimensions" => depth += count_brackets(part.text()),
                _ => {}
            }
        }
        self.array_of(item, depth)
    }

    fn binary(&mut self, node: Node) -> ExprId {
        let left = self.value_of(node, "left");
        let right = self.value_of(node, "right");
        if matches!(
            node.field_text("operator"),
            "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||"
        ) {
            return self.primitive("boolean");
        }
        // The prelude states the rules of numeric promotion as overloads of one method.
        let operators = self.out.builtin("$operators", Vec::new());
        let callee = self.out.member(operators, "promote", Space::METHOD);
        let result = self.out.add(Expr::Call {
            callee,
            args: vec![left, right],
            type_args: Vec::new(),
        });
        match (node.field("left"), node.field("right")) {
            (Some(first), Some(second)) if node.has("+") => {
                let left = self.with_literal_text(first, left);
                let right = self.with_literal_text(second, right);
                self.out.sum(left, right, result)
            }
            _ => result,
        }
    }
}

/// A capitalised name in an expression is a constant if there is one, and otherwise a class.
fn may_name_class(name: Node) -> bool {
    !name.text().starts_with(char::is_lowercase)
}
