//! Calls of methods and constructors, with their arguments and initializers.

use sliver_model::{EdgeKind, Expr, ExprId, NOTHING, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, operands, routers::is_route_method, types::simple_name, word};

const CALLED_MEMBER: Space = Space::METHOD.or(Space::OR_EXTENSION);

impl Extractor {
    pub(super) fn invocation(&mut self, node: Node) -> ExprId {
        let Some(function) = node.field("function") else {
            return UNKNOWN;
        };
        if function.text() == "nameof" {
            self.visit_field(node, "arguments");
            return self.keyword_type("string");
        }
        let (callee, name) = self.callee(function);
        let type_args = name.map_or(Vec::new(), |name| self.type_args(name));
        let name = name.map(simple_name);
        let call = self.out.reserve();
        let args = self.arguments(node.field("arguments"), call, name.map_or("", word));
        self.out.set(
            call,
            Expr::Call {
                callee,
                args,
                type_args,
            },
        );
        if let Some(name) = name {
            self.out.site(EdgeKind::Calls, call, name.span());
        }
        call
    }

    /// What is called, and its name with any type arguments, unless it is a variable or has none.
    fn callee<'t>(&mut self, function: Node<'t>) -> (ExprId, Option<Node<'t>>) {
        let receiver = match function.kind() {
            "identifier" if self.is_local(word(function)) => return (self.value(function), None),
            "identifier" | "generic_name" => {
                let name = word(simple_name(function));
                let callee = self.out.name_at(name, Space::METHOD, function.start());
                return (callee, Some(function));
            }
            "member_access_expression" => self.value_of(function, "expression"),
            "qualified_name" => self.value_of(function, "qualifier"),
            "member_binding_expression" => self.tested,
            "conditional_access_expression" => {
                return self
                    .after_null_test(function, Self::callee)
                    .unwrap_or((UNKNOWN, None));
            }
            _ => return (self.value(function), None),
        };
        let Some(name) = function.field("name") else {
            return (UNKNOWN, None);
        };
        let callee = self
            .out
            .member(receiver, word(simple_name(name)), CALLED_MEMBER);
        (callee, Some(name))
    }

    /// `new Type(…) { … }`.
    pub(super) fn creation(&mut self, node: Node) -> ExprId {
        let Some(written) = node.field("type") else {
            return UNKNOWN;
        };
        if !matches!(
            written.kind(),
            "identifier" | "generic_name" | "qualified_name" | "alias_qualified_name"
        ) {
            self.visit_field(node, "arguments");
            return self.type_of(written);
        }
        let class = self.type_name(written);
        self.out.drop_latest_site_of(class);
        let type_args = self.type_args(written);
        let instance = self.out.add(Expr::Type(class, type_args.clone()));
        let call = self.construction(node.field("arguments"), class, type_args);
        self.out
            .site(EdgeKind::Calls, call, simple_name(written).span());
        self.initializer(node.field("initializer"), instance);
        // Requests are read from the arguments of what is made.
        self.out.typed(call, instance)
    }

    /// `new(…) { … }`, which makes what its place expects.
    pub(super) fn implicit_creation(&mut self, node: Node, expected: ExprId) -> ExprId {
        let class = self.out.add(Expr::ClassOf(expected));
        let call = self.construction(node.child("argument_list"), class, Vec::new());
        if let Some(keyword) = node.child("new").filter(|_| expected.is_known()) {
            self.out.site(EdgeKind::Calls, call, keyword.span());
        }
        self.initializer(node.child("initializer_expression"), expected);
        expected
    }

    pub(super) fn construction(
        &mut self,
        list: Option<Node>,
        callee: ExprId,
        type_args: Vec<ExprId>,
    ) -> ExprId {
        let call = self.out.reserve();
        let args = self.arguments(list, call, "");
        self.out.set(
            call,
            Expr::New {
                callee,
                args,
                type_args,
            },
        );
        call
    }

    /// The `{ Name = value }` or `{ first, second }` that fills `instance`.
    pub(super) fn initializer(&mut self, node: Option<Node>, instance: ExprId) {
        let mut item = None;
        for entry in node.into_iter().flat_map(Node::children) {
            match entry.field("left") {
                Some(name) if entry.is("assignment_expression") && name.is("identifier") => {
                    let member = self.member_reference(instance, name);
                    self.field_expecting(entry, "right", member);
                }
                _ => {
                    let item = *item.get_or_insert_with(|| self.added_item(instance));
                    self.value_expecting(entry, item);
                }
            }
        }
    }

    /// What the entries of a collection's initializer are passed as.
    fn added_item(&mut self, collection: ExprId) -> ExprId {
        let add = self.out.member(collection, "Add", Space::METHOD);
        let taken = self.out.param_of(add, 0);
        let element = self.element(collection);
        self.first_known(vec![taken, element])
    }

    fn arguments(&mut self, list: Option<Node>, call: ExprId, called: &str) -> Vec<ExprId> {
        let mut args = Vec::new();
        for (index, argument) in list.into_iter().flat_map(Node::children).enumerate() {
            let mut value = match operands(argument).last() {
                Some(given) if given.is("lambda_expression") && is_route_method(called) => {
                    self.inline_handler(given, called)
                }
                Some(given) => self.argument(given, call, index),
                None => UNKNOWN,
            };
            value = self.mark_if_by_reference(argument, value);
            if let Some(label) = argument.field("name") {
                self.out.explain(word(label));
                value = self.out.labelled(word(label), value);
            }
            args.push(value);
        }
        args
    }

    fn argument(&mut self, given: Node, call: ExprId, index: usize) -> ExprId {
        if !takes_its_type(given) {
            // Only paths and URLs are of use to a rule, and those have no spaces.
            return if given.text().contains(' ') && given.is("string_literal") {
                self.value(given)
            } else {
                self.with_text(given)
            };
        }
        let expected = self.out.expected(call, index);
        let value = self.value_expecting(given, expected);
        // What has its type from the parameter fits any, as `null` does.
        if value == expected { NOTHING } else { value }
    }
}

/// Whether an expression has the type that its place expects, and none of its own.
fn takes_its_type(node: Node) -> bool {
    matches!(
        node.kind(),
        "lambda_expression"
            | "anonymous_method_expression"
            | "declaration_expression"
            | "implicit_object_creation_expression"
            | "collection_expression"
    )
}
