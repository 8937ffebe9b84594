//! Expressions: each gives its value and records the sites inside it.

use sliver_model::{Expr, ExprId, NOTHING, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node};

use super::{
    Extractor, READ, operands,
    types::{is_var, simple_name, type_arg_nodes},
    word,
};

impl Extractor {
    pub(super) fn value(&mut self, node: Node) -> ExprId {
        self.value_expecting(node, UNKNOWN)
    }

    pub(super) fn value_of(&mut self, node: Node, field: &'static str) -> ExprId {
        self.field_expecting(node, field, UNKNOWN)
    }

    pub(super) fn field_expecting(
        &mut self,
        node: Node,
        field: &'static str,
        expected: ExprId,
    ) -> ExprId {
        node.field(field)
            .map_or(UNKNOWN, |child| self.value_expecting(child, expected))
    }

    /// `expected` is the type that the expression's place asks for.
    pub(super) fn value_expecting(&mut self, node: Node, expected: ExprId) -> ExprId {
        match node.kind() {
            "identifier" | "generic_name" => self.simple_name(node),
            "member_access_expression" => {
                let receiver = self.value_of(node, "expression");
                self.member_access(receiver, node)
            }
            "member_binding_expression" => self.member_access(self.tested, node),
            "invocation_expression" => self.invocation(node),
            "this" => self.this,
            "base" => self.out.add(Expr::Super(self.this)),
            "null_literal" | "throw_expression" => {
                self.visit_children(node);
                NOTHING
            }
            "string_literal" | "verbatim_string_literal" | "raw_string_literal" => {
                self.keyword_type("string")
            }
            "interpolated_string_expression" => self.with_text(node),
            "character_literal" => self.keyword_type("char"),
            "boolean_literal" => self.keyword_type("bool"),
            "integer_literal" | "real_literal" => self.number(node),
            "object_creation_expression" => self.creation(node),
            "implicit_object_creation_expression" => self.implicit_creation(node, expected),
            "anonymous_object_creation_expression" => self.anonymous_object(node),
            "implicit_array_creation_expression" => self.implicit_array(node),
            "collection_expression" => self.collection(node, expected),
            "tuple_expression" => self.tuple_literal(node),
            "array_creation_expression" | "stackalloc_expression" => {
                let array = self.type_in(node);
                self.initializer(node.child("initializer_expression"), array);
                array
            }
            "initializer_expression" => {
                self.initializer(Some(node), expected);
                expected
            }
            "lambda_expression" | "anonymous_method_expression" => self.lambda(node, expected),
            "conditional_access_expression" => {
                self.after_null_test(node, Self::value).unwrap_or(UNKNOWN)
            }
            "element_access_expression" => {
                let receiver = self.value_of(node, "expression");
                node.field("subscript")
                    .map_or(UNKNOWN, |list| self.indexed(receiver, list))
            }
            "element_binding_expression" => self.indexed(self.tested, node),
            "await_expression" => {
                let task = self.operand(node, UNKNOWN);
                self.awaited(task)
            }
            "prefix_unary_expression" if node.has("!") => {
                self.visit_children(node);
                self.keyword_type("bool")
            }
            "parenthesized_expression"
            | "prefix_unary_expression"
            | "postfix_unary_expression"
            | "arrow_expression_clause"
            | "ref_expression"
            | "checked_expression" => self.operand(node, expected),
            "cast_expression" => {
                let written = self.type_in(node);
                self.field_expecting(node, "value", written);
                written
            }
            "as_expression" => self.tested_type(node),
            "is_expression" => {
                self.tested_type(node);
                self.keyword_type("bool")
            }
            "is_pattern_expression" => self.pattern_test(node),
            "switch_expression" => self.switch_expression(node, expected),
            "conditional_expression" => {
                self.visit_field(node, "condition");
                let then = self.field_expecting(node, "consequence", expected);
                let otherwise = self.field_expecting(node, "alternative", expected);
                self.first_known(vec![then, otherwise])
            }
            "binary_expression" => self.binary(node),
            "assignment_expression" => self.assignment(node),
            "with_expression" => self.copy_with(node),
            "query_expression" => self.in_block(|this| this.query(node)),
            "declaration_expression" => self.declaration(node, expected),
            "default_expression" => self.type_in(node),
            "typeof_expression" | "sizeof_expression" => {
                self.type_in(node);
                self.keyword_type(if node.has("typeof") { "typeof" } else { "int" })
            }
            "predefined_type" => {
                let instance = self.type_of(node);
                self.out.add(Expr::ClassOf(instance))
            }
            "qualified_name" | "alias_qualified_name" => self.type_name(node),
            "array_type" | "nullable_type" | "tuple_type" => self.type_of(node),
            _ => {
                self.visit_children(node);
                UNKNOWN
            }
        }
    }

    /// Reads the right side of `value?.…`.
    pub(super) fn after_null_test<'t, T>(
        &mut self,
        node: Node<'t>,
        read: impl FnOnce(&mut Self, Node<'t>) -> T,
    ) -> Option<T> {
        let tested = self.value_of(node, "condition");
        let rest = node
            .children()
            .last()
            .filter(|it| it.field_name() != "condition")?;
        let outer = std::mem::replace(&mut self.tested, tested);
        let result = read(self, rest);
        self.tested = outer;
        Some(result)
    }

    /// A field or a property that is named without its receiver, as in an initializer or a pattern.
    pub(super) fn member_reference(&mut self, receiver: ExprId, name: Node) -> ExprId {
        let member = self.out.member(receiver, word(name), Space::VALUE);
        self.out.reference(member, name)
    }

    pub(super) fn is_local(&self, name: &str) -> bool {
        matches!(self.out.bound(name, Space::VALUE), Some(Expr::Local(_)))
    }

    fn operand(&mut self, node: Node, expected: ExprId) -> ExprId {
        operands(node)
            .next()
            .map_or(UNKNOWN, |operand| self.value_expecting(operand, expected))
    }

    fn simple_name(&mut self, node: Node) -> ExprId {
        if node.text() == "_" && !self.is_local("_") {
            return UNKNOWN;
        }
        let name = simple_name(node);
        let value = self.out.name_at(word(name), space_of(node), node.start());
        self.out.reference(value, name);
        self.with_type_args(value, node)
    }

    fn member_access(&mut self, receiver: ExprId, access: Node) -> ExprId {
        if access.field("name").is_none() {
            return UNKNOWN;
        }
        let name = simple_name(access);
        let member = self.out.member(receiver, word(name), space_of(access));
        self.out.reference(member, name);
        self.with_type_args(member, access)
    }

    /// The static members of `Cache<Order>` are in terms of `Order`.
    fn with_type_args(&mut self, named: ExprId, node: Node) -> ExprId {
        let args = self.type_args(node);
        if args.is_empty() || node.field_name() != "expression" {
            return named;
        }
        let instance = self.out.add(Expr::Type(named, args));
        self.out.add(Expr::ClassOf(instance))
    }

    fn indexed(&mut self, receiver: ExprId, list: Node) -> ExprId {
        let mut args = Vec::new();
        let mut is_slice = false;
        for index in list.children().flat_map(operands) {
            is_slice |= index.is("range_expression");
            args.push(self.value(index));
        }
        if is_slice {
            return receiver;
        }
        let callee = self.out.member(receiver, "this", Space::METHOD);
        self.out.add(Expr::Call {
            callee,
            args,
            type_args: Vec::new(),
        })
    }

    /// The type in `value as Type` or `value is Type`.
    fn tested_type(&mut self, node: Node) -> ExprId {
        self.visit_field(node, "left");
        node.field("right")
            .map_or(UNKNOWN, |written| self.type_of(written))
    }

    fn binary(&mut self, node: Node) -> ExprId {
        let (Some(first), Some(second)) = (node.field("left"), node.field("right")) else {
            return UNKNOWN;
        };
        let operator = node.field_text("operator");
        if operator == "+" {
            return self.sum(first, second);
        }
        let left = self.value(first);
        let right = self.value_expecting(second, if operator == "??" { left } else { UNKNOWN });
        match operator {
            "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => self.keyword_type("bool"),
            _ if second.is("real_literal") => right,
            _ => self.first_known(vec![left, right]),
        }
    }

    fn sum(&mut self, first: Node, second: Node) -> ExprId {
        let left = self.with_text(first);
        let right = self.with_text(second);
        if self.out.is_text(left) || self.out.is_text(right) {
            let string = self.keyword_type("string");
            return self.out.sum(left, right, string);
        }
        self.first_known(vec![left, right])
    }

    fn assignment(&mut self, node: Node) -> ExprId {
        if let Some(targets) = node
            .field("left")
            .filter(|it| matches!(it.kind(), "tuple_expression" | "declaration_expression"))
        {
            let value = self.value_of(node, "right");
            self.deconstruct(targets, value);
            return value;
        }
        let target = self.value_of(node, "left");
        self.field_expecting(node, "right", target);
        target
    }

    /// `original with { Name = value }`.
    fn copy_with(&mut self, node: Node) -> ExprId {
        let original = self.operand(node, UNKNOWN);
        for change in node.children().filter(|it| it.is("with_initializer")) {
            let mut parts = operands(change);
            if let (Some(name), Some(value)) = (parts.next(), parts.next()) {
                let member = self.member_reference(original, name);
                self.value_expecting(value, member);
            }
        }
        original
    }

    /// The `var item` of `out var item`, or of a deconstruction.
    pub(super) fn declaration(&mut self, node: Node, given: ExprId) -> ExprId {
        let value = if is_var(node) {
            given
        } else {
            self.type_in(node)
        };
        self.designation(node, value);
        value
    }
}

/// A name with type arguments is a type if a member is taken from it, and otherwise a method.
fn space_of(node: Node) -> Space {
    match type_arg_nodes(node).count() {
        0 => READ,
        arity if node.field_name() == "expression" => Space::TYPE.with_arity(arity),
        _ => Space::METHOD,
    }
}
