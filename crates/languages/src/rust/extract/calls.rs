//! Calls, and the closures that are passed to them.

use sliver_model::{EdgeKind, Expr, ExprId, Kind, Signature, Space, UNKNOWN};
use sliver_syntax::{Node, ScopeKind};

use super::{Extractor, ITEM, items::unnamed_param, paths::last_segment, patterns::parts};

impl Extractor {
    pub(super) fn call(&mut self, node: Node, expected: ExprId) -> ExprId {
        let Some(written) = node.field("function") else {
            return UNKNOWN;
        };
        let target = without_type_args(written);
        let name = target.field("field").unwrap_or(last_segment(target));
        let mut callee = self.callee(target, name);
        // A closure among the arguments takes its parameter types from this very call.
        let call = self.out.reserve();
        let args = match node.items("arguments").next() {
            Some(held) if matches!(target.text(), "Some" | "Ok" | "Err") => {
                vec![self.held_by_variant(held, name, expected)]
            }
            _ => self.arguments(node, call),
        };
        if let Some(receiver) = target.field("value") {
            self.note_added_item(receiver, name.text(), &args);
        } else if self.may_name_trait_method(target) {
            callee = self.with_implementations(callee, &args, expected);
        }
        let type_args = self.type_args(written);
        self.out.set(
            call,
            Expr::Call {
                callee,
                args,
                type_args,
            },
        );
        if target.text() == "Self" {
            // Like `Self { … }` it runs no code, and it does not write the name of what it builds.
            self.out.reference(callee, name);
        } else if name.kind().ends_with("identifier") {
            self.out.site(EdgeKind::Calls, call, name.span());
        }
        call
    }

    /// Where an `Option<T>` is expected, the argument of `Some` is expected to be a `T`.
    fn held_by_variant(&mut self, held: Node, variant: Node, expected: ExprId) -> ExprId {
        if !expected.is_known() {
            return self.argument(held);
        }
        let variant = self.out.member(expected, variant.text(), Space::TYPE);
        let expected = self.out.param_of(variant, 0);
        self.value_as(held, expected)
    }

    /// Whether a path looks like `Display::fmt`, as far as this file can tell.
    fn may_name_trait_method(&self, path: Node) -> bool {
        let Some(qualifier) = path.field("path") else {
            return false;
        };
        let is_own_type = match self.out.bound_def(qualifier.text(), Space::TYPE) {
            Some(def) => self.out.interface.def(def).kind != Kind::Trait,
            None => qualifier.text() == "Self",
        };
        !is_own_type
            && last_segment(qualifier)
                .text()
                .starts_with(char::is_uppercase)
            && path.field_text("name").starts_with(char::is_lowercase)
    }

    /// `Trait::method(receiver)` means the method of the receiver's type, and `Trait::function()`
    /// most often that of the expected type.
    fn with_implementations(
        &mut self,
        callee: ExprId,
        args: &[ExprId],
        expected: ExprId,
    ) -> ExprId {
        let Expr::Member(interface, name, _) = self.out.interface.expr(callee).clone() else {
            return callee;
        };
        let receiver = args.first().copied().unwrap_or(UNKNOWN);
        let mut meanings = Vec::new();
        for (value, space) in [(receiver, Space::METHOD), (expected, Space::ASSOCIATED)] {
            if value.is_known() {
                let name = name.clone();
                meanings.push(self.out.add(Expr::Implementation {
                    value,
                    interface,
                    name,
                    space,
                }));
            }
        }
        if meanings.is_empty() {
            return callee;
        }
        meanings.push(callee);
        self.out.add(Expr::FirstFound(meanings))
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
                "closure_expression" | "call_expression" | "reference_expression" => {
                    let expected = self.out.expected(call, args.len());
                    args.push(self.value_as(argument, expected));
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
        let written = self.type_in(node, "return_type");
        let result = node
            .field("body")
            .map_or(UNKNOWN, |body| self.function_body(body, written));
        let returns = if written == UNKNOWN { result } else { written };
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
