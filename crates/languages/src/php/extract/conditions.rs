//! What a condition proves of the types of the expressions in it.

use sliver_model::{ExprId, NOTHING};
use sliver_syntax::Node;

use super::{Extractor, variables::Narrowing};

#[derive(Default)]
pub(super) struct Proofs<'t> {
    pub if_true: Vec<Narrowing<'t>>,
    pub if_false: Vec<Narrowing<'t>>,
    /// The value of the condition itself.
    pub value: ExprId,
}

impl Proofs<'_> {
    fn negated(self) -> Self {
        Self {
            if_true: self.if_false,
            if_false: self.if_true,
            value: NOTHING,
        }
    }
}

impl<'t> Extractor<'t> {
    pub(super) fn condition(&mut self, node: Option<Node<'t>>) -> Proofs<'t> {
        let Some(node) = node else {
            return Proofs::default();
        };
        match (node.kind(), node.field_text("operator")) {
            ("parenthesized_expression", _) => self.condition(node.first()),
            ("unary_op_expression", "!") => self.condition(node.field("argument")).negated(),
            ("binary_expression", "instanceof") => self.instance_test(node),
            ("binary_expression", "&&" | "and") => {
                let left = self.condition(node.field("left"));
                let right =
                    self.assuming(&left.if_true, |this| this.condition(node.field("right")));
                self.conjunction(left, right)
            }
            ("binary_expression", "||" | "or") => {
                let left = self.condition(node.field("left")).negated();
                let right =
                    self.assuming(&left.if_true, |this| this.condition(node.field("right")));
                self.conjunction(left, right.negated()).negated()
            }
            _ => Proofs {
                value: self.value(node),
                ..Proofs::default()
            },
        }
    }

    /// Runs `read` with these narrowings in force.
    pub(super) fn assuming<T>(
        &mut self,
        proven: &[Narrowing<'t>],
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let count = self.variables.narrowings.len();
        self.variables.narrowings.extend(proven);
        let result = read(self);
        self.variables.narrowings.truncate(count);
        result
    }

    /// That `subject`, whose value has been read, is an instance of `class`.
    pub(super) fn narrowing(
        &mut self,
        subject: Node<'t>,
        value: ExprId,
        class: ExprId,
    ) -> Narrowing<'t> {
        let instance = self.out.instance(class);
        let mut named = subject;
        while let Some(inner) = named.first()
            && matches!(
                named.kind(),
                "parenthesized_expression" | "assignment_expression"
            )
        {
            named = inner;
        }
        Narrowing {
            written: named.text(),
            value: self.out.both([instance, value]),
            at: subject.end(),
        }
    }

    fn instance_test(&mut self, node: Node<'t>) -> Proofs<'t> {
        let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else {
            return Proofs::default();
        };
        let value = self.value(left);
        let class = self.class_or_value(right);
        Proofs {
            if_true: vec![self.narrowing(left, value, class)],
            if_false: Vec::new(),
            value: NOTHING,
        }
    }

    /// If both hold, all that either proves is so. Otherwise only what each proves by failing is.
    fn conjunction(&mut self, mut left: Proofs<'t>, mut right: Proofs<'t>) -> Proofs<'t> {
        let mut if_false = Vec::new();
        if let ([first], [second]) = (&left.if_false[..], &right.if_false[..])
            && first.written == second.written
        {
            let value = self.out.either([first.value, second.value]);
            if_false.push(Narrowing { value, ..*second });
        }
        left.if_true.append(&mut right.if_true);
        Proofs {
            if_true: left.if_true,
            if_false,
            value: NOTHING,
        }
    }
}
