//! What a condition says about the type of a variable: `instanceof`, and type guards.

use std::ops::Range;

use sliver_model::{Expr, ExprId, Space};
use sliver_syntax::{Node, Truth};

use super::{
    Script,
    nodes::{first_argument, unwrapped},
};

/// The member of a type guard's result that holds the type it guards for.
pub const GUARDED: &str = "__guarded__";

impl<'t> Script<'t> {
    /// Applies to the given bytes of the file what follows from `condition` coming out as `truth`.
    pub(super) fn narrow(&mut self, condition: Node<'t>, truth: Truth, bytes: Range<u32>) {
        let condition = unwrapped(condition);
        match (condition.field_text("operator"), truth) {
            ("!", _) => {
                if let Some(operand) = condition.first() {
                    self.narrow(operand, truth.negated(), bytes);
                }
            }
            ("&&", Truth::Holds) | ("||", Truth::Fails) => {
                for operand in condition.children() {
                    self.narrow(operand, truth, bytes.clone());
                }
            }
            ("instanceof", Truth::Holds) => self.narrow_by_class(condition, bytes),
            (_, Truth::Holds) if condition.is("call_expression") => {
                self.narrow_by_guard(condition, bytes);
            }
            _ => {}
        }
    }

    fn narrow_by_class(&mut self, test: Node<'t>, bytes: Range<u32>) {
        let (Some(subject), Some(class)) = (test.field("left"), test.field("right")) else {
            return;
        };
        if self.is_local_variable(subject) && class.is("identifier") {
            let class = self.out.name(class, Space::VALUE);
            let instance = self.out.instance(class);
            self.narrow_variable(subject, instance, bytes);
        }
    }

    fn narrow_by_guard(&mut self, call: Node<'t>, bytes: Range<u32>) {
        let (Some(guard), Some(subject)) = (call.field("function"), first_argument(call)) else {
            return;
        };
        if guard.is("identifier") && self.is_local_variable(subject) {
            let guard = self.out.name(guard, Space::VALUE);
            let verdict = self.out.call(guard);
            let guarded = self.out.member(verdict, GUARDED, Space::VALUE);
            self.narrow_variable(subject, guarded, bytes);
        }
    }

    fn is_local_variable(&self, node: Node<'t>) -> bool {
        node.is("identifier")
            && matches!(
                self.out.bound(node.text(), Space::VALUE),
                Some(Expr::Local(_))
            )
    }

    fn narrow_variable(&mut self, name: Node<'t>, narrower: ExprId, bytes: Range<u32>) {
        let wider = self.out.name(name, Space::VALUE);
        let value = self.out.both([narrower, wider]);
        self.out.narrow(name.text(), value, bytes.start, bytes.end);
    }
}
