//! Expressions: each gives its value, and records the sites inside it.

use sliver_model::{Expr, ExprId, NOTHING, UNKNOWN};
use sliver_syntax::{Node, Truth};

use super::{Receiver, Script, nodes::unwrapped, variables::Naming};

impl<'t> Script<'t> {
    pub(super) fn value(&mut self, node: Node<'t>) -> ExprId {
        self.value_expecting(node, UNKNOWN)
    }

    pub(super) fn value_of(&mut self, node: Node<'t>, field: &'static str) -> ExprId {
        node.field(field).map_or(UNKNOWN, |child| self.value(child))
    }

    /// The value of the only operand of `await`, `...` and the like.
    pub(super) fn operand(&mut self, node: Node<'t>) -> ExprId {
        node.first().map_or(UNKNOWN, |child| self.value(child))
    }

    /// `expected` is the type that the expression's place gives it, which types the parameters of
    /// the functions in it.
    pub(super) fn value_expecting(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        match node.kind() {
            "identifier" | "shorthand_property_identifier" | "member_expression" => {
                self.reference(node)
            }
            // Only `#name in object` writes a private name alone.
            "private_property_identifier" => self.read_member(UNKNOWN, node),
            "this" => self.frame.receiver.this,
            "super" => self.out.add(Expr::Super(self.frame.receiver.this)),
            "null" | "undefined" => NOTHING,
            "string" => self.string_type(),
            "number" | "true" | "false" | "regex" => self.primitive_type(),
            "template_string" => self.template_string(node),
            "call_expression" | "new_expression" => self.call(node, expected),
            "arrow_function" => self.unnamed_function(node, self.frame.receiver, expected),
            "function_expression" | "generator_function" => {
                self.unnamed_function(node, Receiver::default(), expected)
            }
            "class" => {
                let name = node.field("name").map_or("class", Node::text);
                let def = self.class(name, node, node, Naming::OutOfScope);
                self.symbol(def)
            }
            "object" => self.object(node, expected),
            "array" => self.array(node, expected),
            "spread_element" => {
                let items = self.operand(node);
                self.element(items)
            }
            "parenthesized_expression" => self.parenthesized(node, expected),
            "non_null_expression" => self.non_null(node, expected),
            "sequence_expression" | "instantiation_expression" => self.last_value(node, expected),
            "await_expression" => {
                let promise = self.operand(node);
                self.out.awaited(promise)
            }
            "as_expression" | "satisfies_expression" | "type_assertion" => self.cast(node),
            "subscript_expression" => self.subscript(node),
            "ternary_expression" => self.ternary(node, expected),
            "binary_expression" => self.binary(node, expected),
            "assignment_expression" | "augmented_assignment_expression" => self.assignment(node),
            "jsx_opening_element" | "jsx_self_closing_element" => {
                self.jsx_tag(node);
                UNKNOWN
            }
            "jsx_element" => {
                self.jsx_element(node);
                UNKNOWN
            }
            "jsx_closing_element" => {
                self.jsx_closing_tag(node);
                UNKNOWN
            }
            "type_annotation" | "type_arguments" => self.type_of(node),
            _ => {
                self.visit_children(node);
                UNKNOWN
            }
        }
    }

    fn template_string(&mut self, node: Node<'t>) -> ExprId {
        for part in node.children() {
            self.visit_children(part);
        }
        self.string_type()
    }

    fn parenthesized(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let written = self.jsdoc_cast(node);
        let value = self.last_value(node, written.unwrap_or(expected));
        match written {
            // What the cast names may be beyond us, and the value may still have a type.
            Some(written) => {
                let fallback = self.out.inferred([value]);
                self.out.add(Expr::FirstFound(vec![written, fallback]))
            }
            None => value,
        }
    }

    /// The grammar reads `1 - a!.b` as `(1 - a)!.b`, although the `!` belongs to `a` alone.
    fn non_null(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let Some(mut operand) = node.first() else {
            return UNKNOWN;
        };
        if !operand.is("binary_expression") {
            return self.last_value(node, expected);
        }
        while operand.is("binary_expression")
            && let Some(right) = operand.field("right")
        {
            self.value_of(operand, "left");
            operand = right;
        }
        self.value(operand)
    }

    /// Reads `(a)`, `a!`, `a<T>` or `a, b`, each of which stands for its last value.
    fn last_value(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let mut last = UNKNOWN;
        for inner in node.children() {
            if inner.is("type_arguments") {
                self.type_of(inner);
            } else {
                last = self.value_expecting(inner, expected);
            }
        }
        last
    }

    fn cast(&mut self, node: Node<'t>) -> ExprId {
        let first = node.first();
        let second = node.children().nth(1);
        // `<T>value` has its type first. `value as const` has no type.
        let (operand, annotation) = if node.is("type_assertion") {
            (second, first.and_then(Node::first))
        } else {
            (first, second)
        };
        let written = annotation.map(|annotation| self.type_of(annotation));
        let value = match operand {
            Some(operand) => self.value_expecting(operand, written.unwrap_or(UNKNOWN)),
            None => UNKNOWN,
        };
        if node.is("satisfies_expression") {
            return value;
        }
        written.unwrap_or(value)
    }

    /// Reads the types of the casts around a value, which is itself read without them.
    pub(super) fn cast_types(&mut self, value: Node<'t>) {
        if unwrapped(value) == value {
            return;
        }
        let mut parts = value.children();
        if let Some(inner) = parts.next() {
            self.cast_types(inner);
        }
        for written in parts {
            self.type_of(written);
        }
    }

    fn ternary(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let Some(condition) = node.field("condition") else {
            return UNKNOWN;
        };
        self.value(condition);
        let mut values = Vec::new();
        for (field, truth) in [("consequence", Truth::Holds), ("alternative", Truth::Fails)] {
            if let Some(branch) = node.field(field) {
                self.narrow(condition, truth, branch.start()..branch.end());
                values.push(self.value_keeping_url(branch, expected));
            }
        }
        self.out.either(values)
    }

    fn binary(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else {
            return UNKNOWN;
        };
        let operator = node.field_text("operator");
        let left_value = self.value(left);
        match operator {
            "&&" => self.narrow(left, Truth::Holds, right.start()..right.end()),
            "||" => self.narrow(left, Truth::Fails, right.start()..right.end()),
            _ => {}
        }
        let right_value = self.value_expecting(right, expected);
        match operator {
            "&&" => right_value,
            "||" | "??" => self.out.either([left_value, right_value]),
            _ => self.primitive_type(),
        }
    }

    /// What a loop over `items` gives.
    pub(super) fn element(&mut self, items: ExprId) -> ExprId {
        self.out.through(items, &["__element__"])
    }
}
