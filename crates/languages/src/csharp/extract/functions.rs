//! Signatures, parameters and lambdas.

use sliver_model::{DefId, Expr, ExprId, NOTHING, Param, Signature, UNKNOWN};
use sliver_syntax::{Nesting, Node};

use super::{Extractor, after, has_modifier, name_of, word};

/// If none of this many branches has a known type, the rest are unlikely to.
const MAX_BRANCHES: usize = 3;

impl Extractor {
    /// Declares the type parameters and the parameters of `function` in the current scope.
    pub(super) fn signature(&mut self, node: Node, function: Option<DefId>) -> Signature {
        let type_params = self.type_params(node);
        let returns = match node.field("returns") {
            Some(written) => self.type_of(written),
            None => self.type_in(node),
        };
        let signature = match node.field("parameters") {
            Some(list) => self.parameters(list, function),
            None => Signature::default(),
        };
        Signature {
            type_params,
            returns,
            is_abstract: node.field("body").is_none(),
            ..signature
        }
    }

    pub(super) fn parameters(&mut self, list: Node, function: Option<DefId>) -> Signature {
        let mut signature = Signature::default();
        for node in list.children().filter(|it| it.is("parameter")) {
            let mut value = self.parameter_type(node);
            if let Some(function) = function {
                value = self.mark_if_router(node, value, function, signature.params.len());
            }
            self.add_parameter(&mut signature, node, value);
        }
        // The grammar gives a `params` parameter no node of its own.
        if list.field("name").is_some() {
            let value = self.type_in(list);
            self.add_parameter(&mut signature, list, value);
        }
        signature
    }

    /// Reads a parameter's attributes and default too.
    pub(super) fn parameter_type(&mut self, node: Node) -> ExprId {
        self.visit_attributes(node);
        let written = self.type_in(node);
        if let Some(default) = after(node, "=") {
            self.visit(default);
        }
        written
    }

    fn add_parameter(&mut self, signature: &mut Signature, node: Node, mut value: ExprId) {
        if let Some(name) = node.field("name") {
            self.declare(name, value);
        }
        if has_modifier(node, "params") {
            signature.is_variadic = true;
            let item = self.element(value);
            value = self.out.typed(value, item);
        }
        if !has_modifier(node, "readonly") {
            value = self.mark_if_by_reference(node, value);
        }
        signature.params.push(Param {
            name: name_of(node).into(),
            value,
            is_optional: node.has("="),
        });
    }

    /// `ref` and `out`, on a parameter or on an argument, tell overloads apart.
    pub(super) fn mark_if_by_reference(&mut self, node: Node, value: ExprId) -> ExprId {
        if has_modifier(node, "out") || has_modifier(node, "ref") {
            return self.out.add(Expr::Borrowed {
                value,
                is_mutable: true,
            });
        }
        value
    }

    /// A lambda, or a `delegate (…) { … }`. `expected` is the delegate that its place asks for.
    pub(super) fn lambda(&mut self, node: Node, expected: ExprId) -> ExprId {
        self.in_block(|this| {
            this.visit_attributes(node);
            let params = this.lambda_parameters(node, expected);
            let mut result = UNKNOWN;
            if expected.is_known() {
                result = this.out.call(expected);
            }
            let returned = this.body(node.field("body").or(node.child("block")), result);
            let mut returns = this.first_known(returned);
            if has_modifier(node, "async") {
                returns = this.standard_type("async", returns);
            }
            this.out.function(Signature {
                params,
                returns,
                ..Signature::default()
            })
        })
    }

    fn lambda_parameters(&mut self, lambda: Node, expected: ExprId) -> Vec<Param> {
        let mut params = Vec::new();
        let single = lambda
            .fields("parameters")
            .filter(|it| it.is("implicit_parameter"));
        let listed = lambda.items("parameters").filter(|it| it.is("parameter"));
        for (index, parameter) in single.chain(listed).enumerate() {
            let name = parameter.field("name").unwrap_or(parameter);
            let written = self.parameter_type(parameter);
            let value = if written.is_known() {
                written
            } else {
                self.out.param_of(expected, index)
            };
            self.declare(name, value);
            params.push(Param {
                name: word(name).into(),
                value: written,
                is_optional: false,
            });
        }
        params
    }

    /// The type of an expression with several branches, which all convert to one type.
    pub(super) fn first_known(&mut self, mut branches: Vec<ExprId>) -> ExprId {
        if branches.iter().all(|&branch| branch == NOTHING) {
            return NOTHING;
        }
        branches.retain(|branch| branch.is_known());
        branches.truncate(MAX_BRANCHES);
        let written = match branches[..] {
            [] => return UNKNOWN,
            [only] => only,
            _ => self.out.add(Expr::FirstFound(branches)),
        };
        let written = self.out.add(Expr::Local(written));
        self.out.add(Expr::Typed {
            value: UNKNOWN,
            written,
        })
    }
}
