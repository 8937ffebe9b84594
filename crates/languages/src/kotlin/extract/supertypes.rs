//! What follows the colon of a class: its supertypes, its base's arguments and its delegates.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Kind};
use sliver_syntax::Node;

use super::{Extractor, classes::body_of, types::is_type};

/// The bases of Kotest and Spek, whose tests are lambdas and not functions.
const SPEC_STYLES: &[&str] = &[
    "BehaviorSpec",
    "DescribeSpec",
    "ExpectSpec",
    "FeatureSpec",
    "FreeSpec",
    "FunSpec",
    "ShouldSpec",
    "Spek",
    "StringSpec",
    "WordSpec",
];

pub struct Supertype<'t> {
    /// What holds the type, with its arguments or its delegate.
    clause: Node<'t>,
    written: Node<'t>,
    value: ExprId,
}

impl Extractor {
    pub(super) fn supertypes<'t>(&mut self, class: DefId, node: Node<'t>) -> Vec<Supertype<'t>> {
        let mut supertypes = Vec::new();
        for specifier in node.children().filter(|it| it.is("delegation_specifier")) {
            let clause = specifier
                .first()
                .filter(|&it| !is_type(it))
                .unwrap_or(specifier);
            let Some(written) = clause.children().find(|&it| is_type(it)) else {
                continue;
            };
            let is_base =
                clause.is("constructor_invocation") || supertypes.is_empty() && calls_super(node);
            let kind = if is_base || node.has("interface") {
                EdgeKind::Extends
            } else {
                EdgeKind::Implements
            };
            let mark = self.out.mark();
            let value = self.type_of(written);
            self.out.inherit(class, kind, value, mark);
            // Its members come before those of the interfaces, wherever it is written.
            if is_base {
                self.out.def(class).supertypes.rotate_right(1);
                self.out.def(class).is_test |= SPEC_STYLES.contains(&written.text());
            }
            supertypes.push(Supertype {
                clause,
                written,
                value,
            });
        }
        if self.out.def(class).kind == Kind::Enum {
            let named = self.out.shared(Expr::Def(class));
            let instance = self.out.instance(named);
            let base = self.out.builtin("Enum", vec![instance]);
            self.out.def(class).supertypes.push(base);
        }
        supertypes
    }

    pub(super) fn initialize_supertypes(&mut self, supertypes: &[Supertype]) {
        for &Supertype {
            clause,
            written,
            value,
        } in supertypes
        {
            if clause.is("explicit_delegation") {
                self.optional_value(clause.children().last(), value);
            } else if clause.is("constructor_invocation")
                && let Expr::Type(class, type_args) = self.out.interface.expr(value).clone()
                && let Some(name) = written
                    .children()
                    .filter(|it| it.is("type_identifier"))
                    .last()
            {
                let call = self.construction_with(class, type_args, clause);
                self.name_site(EdgeKind::Calls, call, name);
            }
        }
    }
}

/// Whether a secondary constructor calls the base's, in which case the head of the class does not.
fn calls_super(class: Node) -> bool {
    let mut members = body_of(class).into_iter().flat_map(Node::children);
    members.any(|it| {
        it.child("constructor_delegation_call")
            .is_some_and(|call| call.has("super"))
    })
}
