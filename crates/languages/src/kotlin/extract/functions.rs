//! Functions and their parameters.

use sliver_model::{Expr, ExprId, Kind, Param, Signature, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{
    Extractor, Frame,
    definitions::{Declared, Rank, is_member},
    has_modifier, name_in,
    types::required,
};

impl Extractor {
    pub(super) fn function(&mut self, node: Node) {
        let Some(name) = node.child("simple_identifier") else {
            return self.visit_children(node);
        };
        // An extension is called as a method is.
        let is_method =
            is_member(node) && (self.holder.class.is_some() || node.has("receiver_type"));
        let def = self.define(Declared {
            node,
            name: name.text(),
            kind: if is_method {
                Kind::Method
            } else {
                Kind::Function
            },
            space: Space::METHOD,
            body: node.child("function_body"),
            rank: Rank::InOrder,
        });
        self.mark_if_test(def);
        self.out.def(def).value = self.inside(def, node, |this| this.function_parts(node));
    }

    /// Reads a function, with a name or without, and gives its value.
    pub(super) fn function_parts(&mut self, node: Node) -> ExprId {
        let body = node.child("function_body");
        let mut signature = Signature {
            type_params: self.type_params(node),
            receiver: self.receiver_type_in(node),
            is_abstract: body.is_none(),
            ..Signature::default()
        };
        let outer_receivers = self.receivers.clone();
        if signature.receiver.is_known() {
            self.receivers
                .push(signature.receiver, name_in(node), &mut self.out);
        }
        if let Some(parameters) = node.child("function_value_parameters") {
            self.parameters(parameters, &mut signature);
        }
        signature.returns = self.result_of(node);
        self.receivers = outer_receivers;
        self.out.function(signature)
    }

    /// Reads the return type and the body of a function or an accessor.
    pub(super) fn result_of(&mut self, function: Node) -> ExprId {
        let written = self.type_in(function);
        let body = function.child("function_body");
        let expression = body.filter(|it| it.has("=")).and_then(Node::first);
        let may_be_string = match function.child("user_type") {
            Some(returned) => returned.text() == "String",
            None => expression.is_some(),
        };
        let frame = Frame {
            written_return: written,
            may_return_view: self.may_have_controller && may_be_string,
        };
        let outer = std::mem::replace(&mut self.frame, frame);
        let inferred = match expression {
            Some(expression) => {
                let value = self.returned(expression);
                self.inferred_type(function, expression, value)
            }
            None => {
                self.optional_value(body.and_then(Node::first), UNKNOWN);
                self.builtin("Unit")
            }
        };
        self.frame = outer;
        if written == UNKNOWN {
            inferred
        } else {
            written
        }
    }

    pub(super) fn returned(&mut self, expression: Node) -> ExprId {
        let value = self.value_expecting(expression, self.frame.written_return);
        if self.frame.may_return_view {
            let branches = match self.out.interface.expr(value) {
                Expr::Either(branches) => branches.clone(),
                _ => vec![value],
            };
            for branch in branches {
                self.out.returned(branch, expression.line());
            }
        }
        value
    }

    /// The type of a declaration that writes none.
    pub(super) fn inferred_type(
        &mut self,
        declaration: Node,
        expression: Node,
        value: ExprId,
    ) -> ExprId {
        // Spelt out, since Java's prelude cannot say what a builder's `apply` gives.
        if expression.is("call_expression")
            && expression.first().is_some_and(|it| it.text() == "apply")
        {
            return self.receivers.this();
        }
        // Only its own class sees the members of an object literal.
        if expression.is("object_literal")
            && !has_modifier(declaration, "private")
            && let Expr::Type(class, _) = *self.out.interface.expr(value)
            && let Expr::Def(class) = *self.out.interface.expr(class)
            && let Some(&supertype) = self.out.def(class).supertypes.first()
        {
            return supertype;
        }
        self.out.inferred([value])
    }

    /// A parameter's modifiers and its default value are its siblings in the tree.
    pub(super) fn parameters(&mut self, list: Node, signature: &mut Signature) {
        let mut modifiers = None;
        for node in list.children() {
            match node.kind() {
                "parameter_modifiers" => {
                    self.visit_children(node);
                    modifiers = Some(node);
                }
                "parameter" => {
                    let written = self.type_in(node);
                    let held = self.held_by_parameter(written, modifiers);
                    self.declare(name_in(node), held);
                    add_parameter(
                        signature,
                        required(name_in(node), written),
                        modifiers.take(),
                    );
                }
                _ => match signature.params.last_mut() {
                    Some(param) => {
                        param.is_optional = true;
                        self.value_expecting(node, param.value);
                    }
                    None => self.visit(node),
                },
            }
        }
    }

    /// The body sees an array, where each argument has the type of one item.
    pub(super) fn held_by_parameter(&mut self, written: ExprId, modifiers: Option<Node>) -> ExprId {
        if is_repeated(modifiers) {
            return self.out.builtin("Array", vec![written]);
        }
        written
    }
}

pub fn add_parameter(signature: &mut Signature, param: Param, modifiers: Option<Node>) {
    if signature.is_variadic {
        signature.params_after_repeated += 1;
    }
    signature.is_variadic |= is_repeated(modifiers);
    signature.params.push(param);
}

fn is_repeated(modifiers: Option<Node>) -> bool {
    modifiers.is_some_and(|all| all.children().any(|it| it.text() == "vararg"))
}
