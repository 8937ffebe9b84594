//! Expressions and statements: each gives its value and records the sites inside it.

use sliver_model::{EdgeKind, Expr, ExprId, NOTHING, Purpose, UNKNOWN};
use sliver_syntax::{Nesting, Node, Truth};

use super::{Extractor, casts::rest_of_block, name_of, types::is_type};

impl Extractor {
    /// `expected` is the type that the expression's place asks for, which types a lambda.
    pub(super) fn value_expecting(&mut self, node: Node, expected: ExprId) -> ExprId {
        match node.kind() {
            "simple_identifier"
            | "interpolated_identifier"
            | "this_expression"
            | "navigation_expression" => {
                let value = self.named_value(node);
                self.cast_at(node.text(), node.start()).unwrap_or(value)
            }
            "call_expression" => self.call(node, expected),
            "string_literal" => self.string(node),
            "null_literal" => NOTHING,
            "boolean_literal" => self.builtin("Boolean"),
            "character_literal" => self.builtin("Char"),
            "integer_literal" | "hex_literal" | "bin_literal" => self.builtin("$integer"),
            "long_literal" => self.builtin("Long"),
            "real_literal" if node.text().ends_with(['f', 'F']) => self.builtin("Float"),
            "real_literal" => self.builtin("Double"),
            "statements" | "control_structure_body" => self.block(node, expected),
            "lambda_literal" => self.lambda(node, "", expected),
            "anonymous_function" => self.in_block(|this| this.function_parts(node)),
            "object_literal" => self.class(node),
            "if_expression" => self.if_expression(node, expected),
            "when_expression" => self.when_expression(node, expected),
            "try_expression" => self.try_expression(node, expected),
            "jump_expression" => self.jump(node),
            "super_expression" if node.has("user_type") => self.type_in(node),
            "super_expression" => self.out.add(Expr::Super(self.holder.instance)),
            "callable_reference" => {
                let owner = node
                    .child("type_identifier")
                    .map(|it| self.identifier(it, Purpose::Read));
                self.callable_reference(owner, node.child("simple_identifier"))
            }
            "collection_literal" => {
                let items = node.children().map(|item| self.value(item)).collect();
                self.out.listed(items, UNKNOWN)
            }
            _ if is_type(node) => self.type_of(node),
            _ => self.operation(node, expected),
        }
    }

    fn operation(&mut self, node: Node, expected: ExprId) -> ExprId {
        match node.kind() {
            "conjunction_expression" => self.logical(node, Truth::Holds),
            "disjunction_expression" => self.logical(node, Truth::Fails),
            "check_expression" if node.children().any(is_type) => {
                self.optional_value(node.first(), UNKNOWN);
                self.tested_type(node);
                self.builtin("Boolean")
            }
            "check_expression" | "comparison_expression" | "equality_expression" => {
                self.visit_children(node);
                self.builtin("Boolean")
            }
            "as_expression" => self.conversion(node),
            "elvis_expression" => {
                let values: Vec<_> = node
                    .children()
                    .map(|it| self.value_expecting(it, expected))
                    .collect();
                self.out.either(values)
            }
            "additive_expression" | "multiplicative_expression" | "range_expression" => {
                self.arithmetic(node)
            }
            "infix_expression" => match node.children().collect::<Vec<_>>()[..] {
                [left, name, right] => self.infix_call(left, name, Some(right)),
                _ => self.statement(node),
            },
            "indexing_expression" => {
                let container = self.optional_value(node.first(), UNKNOWN);
                node.child("indexing_suffix")
                    .map_or(UNKNOWN, |it| self.indexed(container, it))
            }
            "spread_expression" => {
                let items = self.optional_value(node.first(), UNKNOWN);
                self.out.spread(items)
            }
            "parenthesized_expression"
            | "prefix_expression"
            | "postfix_expression"
            | "interpolated_expression" => {
                let mut value = UNKNOWN;
                for part in node.children() {
                    value = self.value_expecting(part, expected);
                }
                if node.has("!") {
                    self.builtin("Boolean")
                } else {
                    value
                }
            }
            _ => self.statement(node),
        }
    }

    fn statement(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "class_declaration" | "object_declaration" | "companion_object" => {
                self.class(node);
            }
            "function_declaration" => self.function(node),
            "property_declaration" | "destructuring_declaration" => self.local_variable(node),
            "type_alias" => self.type_alias(node),
            "assignment" => self.assignment(node),
            "for_statement" => self.for_loop(node),
            "while_statement" => self.while_loop(node),
            "do_while_statement" => self.do_while_loop(node),
            "annotation" => {
                self.annotation(node);
            }
            "label" => self.out.explain(node.text()),
            _ => {
                self.visit_children(node);
                return UNKNOWN;
            }
        }
        self.builtin("Unit")
    }

    fn named_value(&mut self, node: Node) -> ExprId {
        if node.is("navigation_expression") {
            return self.navigation(node);
        }
        if !node.is("this_expression") && node.text() != "this" {
            return self.identifier(node, Purpose::Read);
        }
        match node.first() {
            Some(label) => {
                self.name_label(label);
                self.receivers.labelled(name_of(label))
            }
            None => self.receivers.this(),
        }
    }

    /// The label of `this@Outer` has to change with the class.
    fn name_label(&mut self, label: Node) {
        if name_of(label).starts_with(char::is_uppercase) {
            self.identifier(label, Purpose::Read);
        }
    }

    fn navigation(&mut self, node: Node) -> ExprId {
        let (Some(object), Some(suffix)) = (node.first(), node.child("navigation_suffix")) else {
            self.visit_children(node);
            return UNKNOWN;
        };
        let receiver = match suffix.child("simple_identifier") {
            Some(name) => self.qualifier_of(object, name),
            None => self.value(object),
        };
        self.suffixed(receiver, suffix, Purpose::Read)
    }

    /// `.name`, `::name` or `[index]`.
    fn suffixed(&mut self, receiver: ExprId, suffix: Node, purpose: Purpose) -> ExprId {
        if suffix.is("indexing_suffix") {
            return self.indexed(receiver, suffix);
        }
        self.type_args(suffix);
        let name = suffix.child("simple_identifier");
        if suffix.has("::") {
            return self.callable_reference(Some(receiver), name);
        }
        let Some(name) = name else {
            self.optional_value(suffix.child("parenthesized_expression"), UNKNOWN);
            return UNKNOWN;
        };
        let member = self.search(name, Some(receiver), purpose);
        self.name_site(EdgeKind::References, member, name)
    }

    fn indexed(&mut self, container: ExprId, suffix: Node) -> ExprId {
        let indices = suffix.children().map(|index| self.value(index)).collect();
        self.operator("get", container, indices)
    }

    fn assignment(&mut self, node: Node) {
        let mut target = UNKNOWN;
        if let Some(left) = node.first() {
            let last = left.children().last();
            for (index, part) in left.children().enumerate() {
                let purpose = if Some(part) == last {
                    Purpose::Write
                } else {
                    Purpose::Read
                };
                target = match index {
                    0 if purpose == Purpose::Write && part.is("simple_identifier") => {
                        self.identifier(part, purpose)
                    }
                    0 => self.value(part),
                    _ => self.suffixed(target, part, purpose),
                };
            }
        }
        for value in node.children().skip(1) {
            self.value_expecting(value, target);
        }
    }

    /// `value as Type`, after which the value has that type too.
    fn conversion(&mut self, node: Node) -> ExprId {
        let written = self.type_in(node);
        let Some(subject) = node.first() else {
            return written;
        };
        self.value_expecting(subject, written);
        let fallback = node
            .parent()
            .children()
            .last()
            .filter(|_| node.parent().is("elvis_expression"));
        if node.has("as") || fallback.is_some_and(|it| it.is("jump_expression")) {
            self.cast(subject.text(), written, rest_of_block(node));
        }
        written
    }

    fn arithmetic(&mut self, node: Node) -> ExprId {
        let operands: Vec<_> = node.children().map(|operand| self.value(operand)).collect();
        let [left, right] = operands[..] else {
            return UNKNOWN;
        };
        let sign = node
            .tokens()
            .find(|it| !it.is_comment() && it.kind() == it.text());
        let name = match sign.map_or("", Node::kind) {
            "+" => "plus",
            "-" => "minus",
            "*" => "times",
            "/" => "div",
            "%" => "rem",
            _ => "rangeTo",
        };
        let result = self.operator(name, left, vec![right]);
        if name == "plus" {
            return self.out.sum(left, right, result);
        }
        result
    }

    fn string(&mut self, node: Node) -> ExprId {
        let string = self.builtin("String");
        let mut parts = Vec::new();
        for part in node.children() {
            match part.kind() {
                "string_content" => parts.push(self.out.literal(part.text(), string)),
                "interpolated_identifier" | "interpolated_expression" => {
                    parts.push(self.value(part))
                }
                _ => {}
            }
        }
        match parts[..] {
            [] => self.out.literal("", string),
            [only] if node.has("string_content") => only,
            _ => self.out.joined(parts, string),
        }
    }
}
