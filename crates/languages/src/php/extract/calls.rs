//! Calls of functions, methods and constructors.

use sliver_model::{EdgeKind, Expr, ExprId, NOTHING, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{
    Extractor,
    literals::{plain_text, without_dots},
    names::{FUNCTION, is_name, last_name},
};
use crate::php::libraries::{HELPER_MODULE, is_helper};

impl<'t> Extractor<'t> {
    pub(super) fn function_call(&mut self, node: Node<'t>) -> ExprId {
        let Some(function) = node.field("function") else {
            return UNKNOWN;
        };
        if !is_name(function) {
            let callee = self.value(function);
            return self.call(node, callee, "");
        }
        if let Some(directive) = self.directive(node, function) {
            return directive;
        }
        let name = last_name(function.text());
        let mut callee = self.meaning(function.text(), FUNCTION);
        if is_helper(name) {
            let helper = self.in_namespace(HELPER_MODULE, name, FUNCTION);
            callee = self.out.add(Expr::FirstFound(vec![callee, helper]));
        }
        let first = node.items("arguments").next().and_then(Node::first);
        if name == "assert" && node.items("arguments").count() == 1 {
            let proofs = self.condition(first);
            self.variables.narrowings.extend(proofs.if_true);
            let call = self.call_with(callee, vec![proofs.value]);
            return self.site_at(EdgeKind::Calls, call, name);
        }
        if matches!(name, "it" | "test" | "describe") && node.items("arguments").any(is_closure) {
            self.out.has_tests = true;
        }
        let call = self.call(node, callee, name);
        let args = self.arguments_of(call);
        match (name, &args[..]) {
            ("sprintf", [_, values @ ..]) => match first.and_then(plain_text) {
                Some(template) => self.out.printed(template, values, NOTHING),
                None => NOTHING,
            },
            ("dirname", _) if first.is_some_and(|path| path.text() == "__FILE__") => {
                self.out.literal(".", NOTHING)
            }
            ("dirname", &[path]) => {
                let up = self.out.literal("/..", NOTHING);
                self.out.joined(vec![path, up], NOTHING)
            }
            ("base_path", &[path]) => self.out.joined(vec![path], NOTHING),
            _ => call,
        }
    }

    pub(super) fn method_call(&mut self, node: Node<'t>) -> ExprId {
        let receiver = match node.field("object") {
            Some(object) => self.value(object),
            None => self.scope_of(node),
        };
        let Some(name) = node.field("name").filter(|name| name.is("name")) else {
            self.visit_field(node, "name");
            return self.call(node, UNKNOWN, "");
        };
        let callee = self.out.member(receiver, name.text(), Space::METHOD);
        let call = self.call(node, callee, name.text());
        if name.text() == "assertInstanceOf"
            && let [class, value, ..] = self.arguments_of(call)[..]
            && let Some(subject) = node.items("arguments").nth(1)
        {
            let proven = self.narrowing(subject, value, class);
            self.variables.narrowings.push(proven);
        }
        self.or_signed_in_user(node, call)
    }

    pub(super) fn creation(&mut self, node: Node<'t>) -> ExprId {
        let Some(class) = node.first() else {
            return UNKNOWN;
        };
        if class.is("anonymous_class") {
            return self.anonymous_class(class);
        }
        let callee = if !is_name(class) {
            self.value(class)
        } else if let Some(relative) = self.relative_class(class.text()) {
            relative
        } else {
            self.meaning(class.text(), Space::TYPE)
        };
        let call = self.out.reserve();
        let args = match node.child("arguments") {
            Some(arguments) => self.arguments(arguments, call),
            None => Vec::new(),
        };
        let creation = Expr::New {
            callee,
            args,
            type_args: Vec::new(),
        };
        self.out.set(call, creation);
        if is_name(class) {
            self.site_at(EdgeKind::Calls, call, last_name(class.text()));
        }
        call
    }

    /// With an empty name it makes no site. `name(...)` only takes the function as a value.
    fn call(&mut self, node: Node<'t>, callee: ExprId, name: &'t str) -> ExprId {
        let Some(arguments) = node.field("arguments") else {
            return UNKNOWN;
        };
        if arguments.has("variadic_placeholder") {
            return self.site_at(EdgeKind::References, callee, name);
        }
        let call = self.out.reserve();
        let outer_group = self.route_group;
        if name == "group" {
            self.route_group = call;
        }
        let args = self.arguments(arguments, call);
        self.route_group = outer_group;
        let made = Expr::Call {
            callee,
            args,
            type_args: Vec::new(),
        };
        self.out.set(call, made);
        self.site_at(EdgeKind::Calls, call, name)
    }

    pub(super) fn call_with(&mut self, callee: ExprId, args: Vec<ExprId>) -> ExprId {
        self.out.add(Expr::Call {
            callee,
            args,
            type_args: Vec::new(),
        })
    }

    fn arguments_of(&self, call: ExprId) -> Vec<ExprId> {
        match self.out.interface.expr(call) {
            Expr::Call { args, .. } => args.clone(),
            _ => Vec::new(),
        }
    }

    pub(super) fn arguments(&mut self, arguments: Node<'t>, call: ExprId) -> Vec<ExprId> {
        let mut args = Vec::new();
        for (index, argument) in arguments.children().enumerate() {
            let Some(written) = argument.children().last() else {
                continue;
            };
            let mut value = if is_closure(argument) && call.is_known() {
                let expected = self.out.expected(call, index);
                self.closure(written, expected)
            } else {
                self.value(without_dots(written))
            };
            if written.is("variadic_unpacking") {
                value = self.out.spread(value);
            }
            if let Some(label) = argument.field("name") {
                value = self.out.labelled(label.text(), value);
            }
            args.push(value);
        }
        args
    }
}

fn is_closure(argument: Node) -> bool {
    argument.has("anonymous_function") || argument.has("arrow_function")
}
