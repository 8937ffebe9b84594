//! Calls: `f()`, `new C()` and tagged templates.

use sliver_model::{EdgeKind, Expr, ExprId, Space, Span, UNKNOWN};
use sliver_syntax::Node;

use super::{
    Script,
    imports::is_require,
    nodes::{is_function, takes_expected_type, unwrapped},
    paths::{computed_name, is_path},
};

/// The functions by which the common test runners declare a test or a group of tests.
const TEST_FUNCTIONS: &[&str] = &["it", "test", "describe", "suite", "specify"];

struct Callee {
    value: ExprId,
    /// Where its name is written. The callee of `f()()` has none.
    name: Option<Span>,
}

impl<'t> Script<'t> {
    pub(super) fn call(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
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
            let promise = self.call_of(function, node, UNKNOWN);
            return self.out.awaited(promise);
        }
        if self.is_pipe(node) {
            return self.pipe(node, target);
        }
        self.call_of(target, node, expected)
    }

    /// Reads the call `node`, whose callee is `target`.
    fn call_of(&mut self, target: Node<'t>, node: Node<'t>, expected: ExprId) -> ExprId {
        let Callee {
            value: callee,
            name,
        } = self.callee(target);
        let call = self.out.reserve();
        let mut type_args = self.type_args(node);
        type_args.extend(self.template_ref(node));
        self.open_context(node, &mut type_args);
        let args = self.arguments(node, call, expected);
        self.note_for_templates(node, call, &args);
        self.inheritance_call(node, target);
        if !self.out.has_tests && declares_test(node, target) {
            self.out.has_tests = true;
        }
        let mut result = call;
        if target.text() == "Promise.all" {
            result = self.all_settled(&args).unwrap_or(call);
        }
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
        self.complete_store(node, call);
        if let Some(span) = name {
            self.out.site(EdgeKind::Calls, call, span);
        }
        result
    }

    /// Reads all of a call but its first argument, `function`, which has been read as a symbol.
    pub(super) fn call_around(&mut self, function: Node<'t>) {
        let node = function.parent().parent();
        let Some(target) = node.field("function") else {
            return;
        };
        let Callee { value, name } = self.callee(target);
        let type_args = self.type_args(node);
        let mut args = vec![UNKNOWN];
        for argument in node.items("arguments").skip(1) {
            args.push(self.value(argument));
        }
        let call = self.out.add(Expr::Call {
            callee: value,
            args,
            type_args,
        });
        if let Some(span) = name {
            self.out.site(EdgeKind::Calls, call, span);
        }
    }

    /// Looks through what may stand around a called name: `(f as any)()`, `f!()`, `(0, a.f)()`.
    fn callee(&mut self, node: Node<'t>) -> Callee {
        if is_path(node) {
            let path = self.path(node);
            return Callee {
                value: path.value,
                name: Some(path.span),
            };
        }
        if is_require(node) {
            return Callee {
                value: self.value(node),
                name: Some(Span::implied(node.line())),
            };
        }
        if let Some(key) = self.constant_key(node) {
            let object = self.value_of(node, "object");
            self.value(key);
            return Callee {
                value: self.out.member(object, &computed_name(key), Space::VALUE),
                name: Some(Span::implied(key.line())),
            };
        }
        let Some(inner) = wrapped_callee(node) else {
            return Callee {
                value: self.value(node),
                name: None,
            };
        };
        for other in node.children().filter(|other| *other != inner) {
            if node.is("sequence_expression") {
                self.visit(other);
            } else {
                self.type_of(other);
            }
        }
        self.callee(inner)
    }

    pub(super) fn arguments(
        &mut self,
        node: Node<'t>,
        call: ExprId,
        context: ExprId,
    ) -> Vec<ExprId> {
        let mut values = Vec::new();
        let Some(list) = node.field("arguments") else {
            return values;
        };
        // A tag is passed the template's strings, and then each of its values.
        if list.is("template_string") {
            self.visit(list);
            return vec![self.out.spread(UNKNOWN)];
        }
        for (index, argument) in list.children().enumerate() {
            let value = if argument.is("spread_element") {
                let item = self.value(argument);
                self.out.spread(item)
            } else if takes_expected_type(argument) {
                let expected = self.out.expected_within(call, index, context);
                self.value_expecting(argument, expected)
            } else {
                self.value_keeping_literal(argument, UNKNOWN)
            };
            values.push(value);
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
}

/// The part of a wrapper that is called. A cast of anything but a name keeps its written type.
fn wrapped_callee(node: Node) -> Option<Node> {
    match node.kind() {
        "parenthesized_expression" | "non_null_expression" => node.first(),
        // The grammar reads `!a.f!()` as a call of `!a.f`.
        "unary_expression" if node.parent().is("non_null_expression") => node.first(),
        "as_expression" | "satisfies_expression" if is_path(unwrapped(node)) => node.first(),
        "sequence_expression" => node.children().last(),
        _ => None,
    }
}

/// Whether a call is `it("…", () => {})`, or a variant such as `it.each(rows)("…", () => {})`.
fn declares_test(call: Node, callee: Node) -> bool {
    let text = callee.text();
    let text = text.strip_prefix("Deno.").unwrap_or(text);
    let is_test_function = TEST_FUNCTIONS.iter().any(|name| {
        let rest = text.strip_prefix(name);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    });
    is_test_function && call.items("arguments").any(is_function)
}

#[test]
fn a_file_has_tests_if_it_hands_a_function_to_a_runner() {
    let has_tests = |code| super::typescript(code).has_tests;
    assert!(has_tests("it('opens', () => {})"));
    assert!(has_tests("test.each([1])('opens', async function () {})"));
    assert!(has_tests("Deno.test('opens', () => {})"));
    assert!(!has_tests("test('a pattern')"));
    assert!(!has_tests("items.test(() => {})"));
    assert!(!has_tests("iterate(() => {})"));
}
