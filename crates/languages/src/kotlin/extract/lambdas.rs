//! Lambdas, whose receiver and parameters are typed by their place.

use sliver_model::{Expr, ExprId, Param, Signature, UNKNOWN, Undeclared};
use sliver_syntax::{Nesting, Node};

use super::{Extractor, name_in, types::required};

impl Extractor {
    /// `label` is what `this@` names its receiver by, and `expected` the type that its place asks for.
    pub(super) fn lambda(&mut self, node: Node, label: &str, expected: ExprId) -> ExprId {
        let outer_receivers = self.receivers.clone();
        if expected.is_known() {
            self.receivers.push_lambda(expected, label, &mut self.out);
        }
        let signature = self.in_block(|this| {
            let params = this.lambda_parameters(node, expected);
            let result = match node.child("statements") {
                Some(statements) => this.value(statements),
                None => this.builtin("Unit"),
            };
            this.optional_value(node.child("ERROR"), UNKNOWN);
            Signature {
                params,
                returns: this.out.inferred([result]),
                ..Signature::default()
            }
        });
        self.receivers = outer_receivers;
        self.out.function(signature)
    }

    fn lambda_parameters(&mut self, lambda: Node, expected: ExprId) -> Vec<Param> {
        let mut params = Vec::new();
        let Some(list) = lambda.child("lambda_parameters") else {
            let outer = self.local("it").unwrap_or(UNKNOWN);
            let only = self.out.add(Expr::Given {
                function: expected,
                what: Undeclared::OnlyParameter,
                otherwise: outer,
            });
            self.declare("it", if expected.is_known() { only } else { UNKNOWN });
            return params;
        };
        for pattern in list.children() {
            if !pattern.kind().ends_with("variable_declaration") {
                self.visit(pattern);
                continue;
            }
            let value = self.out.param_of(expected, params.len());
            let written = self.declare_pattern(pattern, value);
            params.push(required(name_in(pattern), written));
        }
        params
    }
}
