//! The places where a value has to be of another type, which may be an interface.

use sliver_model::{EdgeKind, Expr, ExprId, Span};
use sliver_syntax::Node;

use super::Extractor;

#[derive(Clone, Copy, PartialEq)]
pub enum Conversions {
    AreSkipped,
    AreSites,
}

impl Extractor {
    /// Records that `value`, which is written at `place`, has to be of the type `expected`.
    pub(super) fn convert(&mut self, value: ExprId, expected: ExprId, place: Node) {
        if self.conversions == Conversions::AreSites && value.is_known() && expected.is_known() {
            let pair = self.out.add(Expr::Tuple(vec![value, expected]));
            self.out
                .site(EdgeKind::Overrides, pair, Span::implied(place.line()));
        }
    }

    pub(super) fn convert_arguments(&mut self, call: Node, callee: ExprId, args: &[ExprId]) {
        if self.conversions == Conversions::AreSkipped {
            return;
        }
        for (index, (argument, &value)) in call.items("arguments").zip(args).enumerate() {
            let parameter = self.out.param_of(callee, index);
            self.convert(value, parameter, argument);
        }
    }

    pub(super) fn converting_return(&mut self, statement: Node) {
        let results: Vec<_> = statement.children().flat_map(Node::children).collect();
        for (&result, index) in results.iter().zip(0..) {
            let value = self.value(result);
            let expected = match results.len() {
                1 => self.results,
                _ => self.out.add(Expr::Nth(self.results, index)),
            };
            self.convert(value, expected, result);
        }
    }

    pub(super) fn converting_assignment(&mut self, statement: Node) {
        let targets: Vec<_> = statement.items("left").map(|it| self.value(it)).collect();
        for (index, source) in statement.items("right").enumerate() {
            let value = self.value(source);
            if let Some(&target) = targets.get(index) {
                self.convert(value, target, source);
            }
        }
    }
}
