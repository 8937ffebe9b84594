//! Expressions: each gives its value and records the sites inside it.

use sliver_model::{EdgeKind, Expr, ExprId, Kind, NOTHING, Record, Space, UNKNOWN};

use super::{Declare, Receiver, Script, bare, is_function};
use sliver_syntax::Node;

/// A longer literal is a list, whose positions mean nothing.
const MAX_TUPLE_ITEMS: usize = 16;

impl<'t> Script<'t> {
    pub(super) fn value(&mut self, node: Node<'t>) -> ExprId {
        self.value_expecting(node, UNKNOWN)
    }

    pub(super) fn value_of(&mut self, node: Node<'t>, field: &'static str) -> ExprId {
        node.field(field).map_or(UNKNOWN, |child| self.value(child))
    }

    pub(super) fn value_expecting(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        match node.kind() {
            "identifier" | "shorthand_property_identifier" | "member_expression" => {
                let (value, name) = self.path(node);
                self.out.reference(value, name)
            }
            "this" => self.frame.receiver.this,
            "super" => self.out.add(Expr::Super(self.frame.receiver.this)),
            "null" | "undefined" => NOTHING,
            "string" => self.out.builtin("String", Vec::new()),
            "number" | "true" | "false" | "regex" => self.out.builtin("Primitive", Vec::new()),
            "template_string" => {
                node.children()
                    .flat_map(Node::children)
                    .for_each(|inner| self.visit(inner));
                self.out.builtin("String", Vec::new())
            }
            "call_expression" | "new_expression" => self.call(node),
            "arrow_function" => self.function(node, node, self.frame.receiver, expected),
            "function_expression" | "generator_function" => {
                self.function(node, node, Receiver::default(), expected)
            }
            "class" => {
                let def = self.class(
                    node.field("name").map_or("class", Node::text),
                    node,
                    node,
                    false,
                );
                self.out.shared(Expr::Def(def))
            }
            "object" => self.object(node, expected),
            "array" => {
                let items: Vec<_> = node.children().map(|item| self.value(item)).collect();
                if (2..=MAX_TUPLE_ITEMS).contains(&items.len()) && !node.has("spread_element") {
                    return self.out.add(Expr::Tuple(items));
                }
                let item = self.out.either(items);
                self.out.builtin("Array", vec![item])
            }
            "spread_element" => {
                let items = node.first().map_or(UNKNOWN, |inner| self.value(inner));
                self.element(items)
            }
            "parenthesized_expression"
            | "non_null_expression"
            | "sequence_expression"
            | "instantiation_expression" => {
                let values = node.children().filter(|inner| !inner.is("type_arguments"));
                values.fold(UNKNOWN, |_, inner| self.value_expecting(inner, expected))
            }
            "await_expression" => {
                let promise = node.first().map_or(UNKNOWN, |inner| self.value(inner));
                self.out.awaited(promise)
            }
            "as_expression" | "satisfies_expression" | "type_assertion" => self.cast(node),
            "subscript_expression" => self.subscript(node),
            "ternary_expression" => self.ternary(node, expected),
            "binary_expression" => self.binary(node, expected),
            "assignment_expression" | "augmented_assignment_expression" => self.assignment(node),
            "jsx_opening_element" | "jsx_self_closing_element" => self.jsx_tag(node),
            "jsx_closing_element" => UNKNOWN,
            "type_annotation" | "type_arguments" => self.type_of(node),
            _ => {
                node.children().for_each(|child| self.visit(child));
                UNKNOWN
            }
        }
    }

    /// A name or a member without a site of its own, and the node on whose line that site belongs.
    pub(super) fn path(&mut self, node: Node<'t>) -> (ExprId, Node<'t>) {
        match (node.kind(), node.field("property")) {
            ("identifier" | "member_expression", _) if self.is_own_module(node) => {
                (self.out.module(sliver_model::ModulePath::Own), node)
            }
            ("identifier" | "shorthand_property_identifier", _) => {
                (self.out.name(node, Space::VALUE), node)
            }
            ("member_expression", Some(property)) => {
                let object = self.value_of(node, "object");
                (
                    self.out.member(object, property.text(), Space::VALUE),
                    property,
                )
            }
            ("non_null_expression", _) => node
                .first()
                .map_or((UNKNOWN, node), |inner| self.path(inner)),
            ("member_expression", None) => (UNKNOWN, node),
            _ => (self.value(node), node),
        }
    }

    fn call(&mut self, node: Node<'t>) -> ExprId {
        if let Some(module) = self.imported_module(node) {
            return module;
        }
        let Some(target) = node.field("function").or(node.field("constructor")) else {
            return UNKNOWN;
        };
        // The grammar reads `await f<T>()` as a call of `await f`.
        let awaited = target.first().filter(|_| target.is("await_expression"));
        let target = awaited.unwrap_or(target);
        let (callee, name) = self.path(target);
        let call = self.out.reserve();
        let type_args = self.type_args(node);
        let mut args = Vec::new();
        match node.field("arguments") {
            Some(template) if template.is("template_string") => self.visit(template),
            _ => {
                for (index, argument) in node.items("arguments").enumerate() {
                    let takes_type = is_function(argument) || argument.is("object");
                    let expected = if takes_type {
                        self.out.expected(call, index)
                    } else {
                        UNKNOWN
                    };
                    args.push(self.value_expecting(argument, expected));
                }
            }
        }
        self.inheritance_call(node, target);
        // No declaration in the prelude can say that each position keeps its own type.
        if let ("Promise.all", Some(Expr::Tuple(promises))) = (
            target.text(),
            args.first()
                .map(|&arg| self.out.interface.expr(arg).clone()),
        ) {
            let settled = promises
                .into_iter()
                .map(|promise| self.out.awaited(promise))
                .collect();
            let settled = self.out.add(Expr::Tuple(settled));
            return self.out.builtin("Promise", vec![settled]);
        }
        let is_new = node.is("new_expression") || target.is("super");
        self.out.set(
            call,
            if is_new {
                Expr::New {
                    callee,
                    args,
                    type_args,
                }
            } else {
                Expr::Call {
                    callee,
                    args,
                    type_args,
                }
            },
        );
        if matches!(
            bare(target).kind(),
            "identifier" | "member_expression" | "super"
        ) {
            self.out.site(EdgeKind::Calls, call, name.span());
        }
        if awaited.is_some() {
            self.out.awaited(call)
        } else {
            call
        }
    }

    fn object(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let (object, mut record, mut defined) = (self.out.reserve(), Record::default(), Vec::new());
        for entry in node.children() {
            let key = entry.field("key").or(entry.field("name")).unwrap_or(entry);
            let assigned = entry.field("value");
            let is_method = entry.is("method_definition") || assigned.is_some_and(is_function);
            let takes_type = expected != UNKNOWN
                && (is_method || assigned.is_some_and(|value| value.is("object")));
            let expected = if takes_type {
                self.out.member(expected, key.unquoted(), Space::VALUE)
            } else {
                UNKNOWN
            };
            let outer = self.frame.receiver;
            if is_method && !assigned.is_some_and(|value| value.is("arrow_function")) {
                self.frame.receiver = self.prototype_receiver(node).unwrap_or(Receiver {
                    this: object,
                    class: None,
                });
            }
            let value = match assigned {
                _ if entry.is("spread_element") => {
                    record
                        .spreads
                        .extend(entry.first().map(|inner| self.value(inner)));
                    continue;
                }
                Some(value) if key.is("computed_property_name") || !is_method => {
                    key.children()
                        .filter(|_| key.is("computed_property_name"))
                        .for_each(|inner| self.visit(inner));
                    self.value_expecting(value, expected)
                }
                Some(function) => {
                    let def = self.out.define(
                        key.unquoted(),
                        Kind::Method,
                        Space::VALUE,
                        entry,
                        function.field("body"),
                    );
                    let holder = self.out.own(def);
                    self.out.def(def).value =
                        self.function(function, entry, self.frame.receiver, expected);
                    self.out.owner = holder;
                    self.out.shared(Expr::Def(def))
                }
                None if is_method => {
                    let def = self.method(entry, &mut defined, expected);
                    self.out.shared(Expr::Def(def))
                }
                None => self.value(entry),
            };
            // The record reaches it. As a member of the owner too, `a.b.f` would also answer to `a.f`.
            if let Expr::Def(def) = *self.out.interface.expr(value)
                && self.prototype_receiver(node).is_none()
            {
                self.out.def(def).is_member = false;
            }
            self.frame.receiver = outer;
            record.push(key.unquoted(), Space::ANY, value);
        }
        record.sort();
        self.out.set(object, Expr::Record(Box::new(record)));
        object
    }

    fn cast(&mut self, node: Node<'t>) -> ExprId {
        let (mut inner, mut written) = (node.first(), node.children().nth(1));
        if node.is("type_assertion") {
            (inner, written) = (written, inner.and_then(Node::first));
        }
        let written = written.map(|written| self.type_of(written));
        let value = inner.map_or(UNKNOWN, |inner| {
            self.value_expecting(inner, written.unwrap_or(UNKNOWN))
        });
        written
            .filter(|_| !node.is("satisfies_expression"))
            .unwrap_or(value)
    }

    fn subscript(&mut self, node: Node<'t>) -> ExprId {
        let object = self.value_of(node, "object");
        let Some(index) = node.field("index") else {
            return UNKNOWN;
        };
        self.value(index);
        let exact = match index.text().parse() {
            Ok(position) => self.out.add(Expr::Nth(object, position)),
            Err(_) if index.is("string") => {
                let member = self.out.member(object, index.unquoted(), Space::VALUE);
                self.out.reference(member, index)
            }
            Err(_) => self.out.member(
                object,
                &format!("[{}]", sliver_model::shorten(index.text(), 60)),
                Space::VALUE,
            ),
        };
        let any = self.out.through(object, &["__getitem__"]);
        self.out.add(Expr::FirstFound(vec![exact, any]))
    }

    fn ternary(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        self.value_of(node, "condition");
        let mut values = Vec::new();
        for (field, holds) in [("consequence", true), ("alternative", false)] {
            if let (Some(condition), Some(branch)) = (node.field("condition"), node.field(field)) {
                self.narrow(condition, holds, branch.start(), branch.end());
                values.push(self.value_expecting(branch, expected));
            }
        }
        self.out.either(values)
    }

    fn binary(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let (Some(first), Some(second)) = (node.field("left"), node.field("right")) else {
            return UNKNOWN;
        };
        let operator = node.field_text("operator");
        let left = self.value(first);
        if matches!(operator, "&&" | "||") {
            self.narrow(first, operator == "&&", second.start(), second.end());
        }
        let right = self.value_expecting(second, expected);
        match operator {
            "&&" => right,
            "||" | "??" => self.out.either([left, right]),
            _ => self.out.builtin("Primitive", Vec::new()),
        }
    }

    fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else {
            return UNKNOWN;
        };
        if let Some(value) = self
            .commonjs_export(node, left, right)
            .or_else(|| self.member_definition(node, left, right))
        {
            return value;
        }
        let target = self.value(left);
        let value = self.value_expecting(right, if is_function(right) { target } else { UNKNOWN });
        if node.has("using") {
            self.pattern(left, value, Declare::Variable { is_typed: true });
        } else if left.is("identifier") {
            let is_plain =
                node.is("assignment_expression") && node.parent().is("expression_statement");
            let holder = node.parent().parent();
            self.out.reassign(
                left.text(),
                value,
                node.end(),
                if is_plain && holder.is("statement_block") {
                    holder.end()
                } else {
                    node.end()
                },
            );
        } else if let (Some(class), "this", Some(name)) = (
            self.frame.receiver.class,
            left.field_text("object"),
            left.field("property"),
        ) {
            let written = self.written_type(None, node.parent());
            self.assigned.push(sliver_syntax::AssignedField {
                class,
                name: name.text(),
                node,
                value,
                written,
            });
        }
        value
    }

    fn jsx_tag(&mut self, node: Node<'t>) -> ExprId {
        self.jsx_seen += 1;
        let is_component = |name: &Node| {
            name.is("member_expression") || !name.text().starts_with(char::is_lowercase)
        };
        if let Some(name) = node.field("name").filter(is_component) {
            let (callee, name) = self.path(name);
            let call = self.out.call(callee);
            self.out.site(EdgeKind::Calls, call, name.span());
        }
        node.fields("attribute")
            .for_each(|attribute| self.visit(attribute));
        UNKNOWN
    }

    pub(super) fn element(&mut self, items: ExprId) -> ExprId {
        self.out.through(items, &["__element__"])
    }
}
