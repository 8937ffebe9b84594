//! Calls, and the closures that are passed to them.

use sliver_model::{EdgeKind, Expr, ExprId, Signature, Space, UNKNOWN};
use sliver_syntax::{Node, ScopeKind};

use super::{Extractor, ITEM, items::unnamed_param, paths::last_segment, patterns::parts};

impl Extractor {
    pub(super) fn call(&mut self, node: Node) -> ExprId {
        let Some(written) = node.field("function") else {
            return UNKNOWN;
        };
        let target = without_type_args(written);
        let name = target.field("field").unwrap_or(last_segment(target));
        let callee = self.callee(target, name);
        // A closure among the arguments takes its parameter types from this very call.
        let call = self.out.reserve();
        let args = self.arguments(node, call);
        let type_args = self.type_args(written);
        let expr = Expr::Call {
            callee,
            args,
            type_args,
        };
        self.out.set(call, expr);
        if name.kind().ends_with("identifier") {
            self.out.site(EdgeKind::Calls, call, name.span());
        }
        call
    }

    fn callee(&mut self, target: Node, name: Node) -> ExprId {
        match target.kind() {
            "field_expression" => {
                let receiver = self.value_in(target, "value");
                self.out.member(receiver, name.text(), Space::METHOD)
            }
            "identifier" if target.text() == "Self" => self.out.add(Expr::ClassOf(self.self_type)),
            "identifier" | "scoped_identifier" => self.path(target, ITEM),
            _ => self.value(target),
        }
    }

    fn arguments(&mut self, node: Node, call: ExprId) -> Vec<ExprId> {
        let mut args = Vec::new();
        for argument in node.items("arguments") {
            match argument.kind() {
                "attribute_item" => {}
                "closure_expression" => {
                    let expected = self.out.expected(call, args.len());
                    args.push(self.closure(argument, expected));
                }
                _ => args.push(self.argument(argument)),
            }
        }
        args
    }

    /// `expected` is the type that the closure's place asks for.
    pub(super) fn closure(&mut self, node: Node, expected: ExprId) -> ExprId {
        self.out.enter(ScopeKind::Block);
        let mut params = Vec::new();
        for parameter in node.fields("parameters").flat_map(parts) {
            let value = if parameter.is("parameter") {
                self.type_in(parameter, "type")
            } else {
                self.out.param_of(expected, params.len())
            };
            let pattern = parameter.field("pattern").unwrap_or(parameter);
            self.pattern(pattern, value, parameter.end());
            params.push(unnamed_param(UNKNOWN));
        }
        let result = self.value_in(node, "body");
        let returns = match node.field("return_type") {
            Some(written) => self.type_of(written),
            None => result,
        };
        self.out.leave();
        self.out.function(Signature {
            params,
            returns,
            ..Signature::default()
        })
    }
}

/// The `parse` of `parse::<u32>`.
fn without_type_args(callee: Node) -> Node {
    if callee.is("generic_function") {
        callee.field("function").unwrap_or(callee)
    } else {
        callee
    }
}
