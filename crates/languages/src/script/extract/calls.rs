//! Calls, in all their forms: `f()`, `new C()`, a tagged template and a JSX tag.

use sliver_model::{EdgeKind, Expr, ExprId, UNKNOWN};
use sliver_syntax::Node;

use super::{
    Script,
    nodes::{is_function, unwrapped},
};

impl<'t> Script<'t> {
    pub(super) fn call(&mut self, node: Node<'t>) -> ExprId {
        if let Some(module) = self.imported_module(node) {
            return module;
        }
        let Some(target) = node.field("function").or(node.field("constructor")) else {
            return UNKNOWN;
        };
        // The grammar reads `await f<T>()` as a call of `await f`.
        if target.is("await_expression")
            && let Some(function) = target.first()
        {
            let promise = self.call_of(function, node);
            return self.out.awaited(promise);
        }
        self.call_of(target, node)
    }

    /// Reads the call `node`, whose callee is `target`.
    fn call_of(&mut self, target: Node<'t>, node: Node<'t>) -> ExprId {
        let path = self.path(target);
        let call = self.out.reserve();
        let type_args = self.type_args(node);
        let args = self.arguments(node, call);
        self.inheritance_call(node, target);
        if target.text() == "Promise.all"
            && let Some(settled) = self.all_settled(&args)
        {
            return settled;
        }
        let callee = path.value;
        let expr = if node.is("new_expression") || target.is("super") {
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
        };
        self.out.set(call, expr);
        let is_named = matches!(
            unwrapped(target).kind(),
            "identifier" | "member_expression" | "super"
        );
        if is_named {
            self.out.site(EdgeKind::Calls, call, path.name.span());
        }
        call
    }

    fn arguments(&mut self, node: Node<'t>, call: ExprId) -> Vec<ExprId> {
        let mut values = Vec::new();
        let Some(list) = node.field("arguments") else {
            return values;
        };
        if list.is("template_string") {
            self.visit(list);
            return values;
        }
        for (index, argument) in list.children().enumerate() {
            let expected = if is_function(argument) || argument.is("object") {
                self.out.expected(call, index)
            } else {
                UNKNOWN
            };
            values.push(self.value_expecting(argument, expected));
        }
        values
    }

    /// The result of `Promise.all([a, b])`. No declaration in the prelude can say that each
    /// position keeps its own type.
    fn all_settled(&mut self, args: &[ExprId]) -> Option<ExprId> {
        let Expr::Tuple(mut items) = self.out.interface.expr(*args.first()?).clone() else {
            return None;
        };
        for item in &mut items {
            *item = self.out.awaited(*item);
        }
        let settled = self.out.add(Expr::Tuple(items));
        Some(self.out.builtin("Promise", vec![settled]))
    }

    pub(super) fn jsx_tag(&mut self, node: Node<'t>) -> ExprId {
        self.jsx_tag_count += 1;
        if let Some(name) = node.field("name")
            && names_component(name)
        {
            let path = self.path(name);
            let call = self.out.call(path.value);
            self.out.site(EdgeKind::Calls, call, path.name.span());
        }
        self.visit_field(node, "attribute");
        UNKNOWN
    }
}

/// A tag with a small letter and no dot is an element of HTML.
fn names_component(tag_name: Node) -> bool {
    tag_name.is("member_expression") || !tag_name.text().starts_with(char::is_lowercase)
}
