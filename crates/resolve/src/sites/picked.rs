//! Calls of a variable that was picked out of another value, as in `[on, toggle] = useToggle()` or
//! `add = useStore((state) => state.add)`.

use sliver_model::{Confidence, Dispatch, EdgeKind, Expr};

use super::{Outcome, Target};
use crate::{
    DefRef,
    eval::{Call, Evaluator, Found, Value},
    unit::ExprRef,
};

#[derive(Clone, Copy)]
pub struct Picked<'w> {
    name: &'w str,
    value: ExprRef<'w>,
}

impl<'w> Picked<'w> {
    /// An extractor labels such a variable with its name.
    pub fn of(mut expr: ExprRef<'w>) -> Option<Self> {
        if let Expr::Alias(bound) = *expr.get() {
            expr = expr.at(bound);
        }
        let Expr::Local(labelled) = *expr.get() else {
            return None;
        };
        let Expr::Labelled(name, value) = expr.at(labelled).get() else {
            return None;
        };
        Some(Self {
            name,
            value: expr.at(*value),
        })
    }

    /// The edge to the function that the variable holds. As with a forwarded call, that function is
    /// only read if the variable has another name.
    pub fn outcome(
        self,
        evaluator: &mut Evaluator<'w>,
        held: &Found<'w>,
        kind: EdgeKind,
    ) -> Option<Outcome> {
        if held.is_partial || !matches!(held.value, Value::Function(_)) {
            return None;
        }
        let (function, kind) = match held.value.function_def() {
            Some(function) if function.get().name == self.name => (function, kind),
            Some(function) => (function, EdgeKind::References),
            None => (self.selected_field(evaluator)?, EdgeKind::References),
        };
        let target = Target {
            symbol: function.symbol()?,
            kind,
            confidence: Confidence::Inferred,
            dispatch: Dispatch::Any,
        };
        Some(Outcome::Resolved {
            targets: vec![target],
            is_complete: true,
        })
    }

    /// The field that the selector returns, whose type does not tell which field it is.
    fn selected_field(self, evaluator: &mut Evaluator<'w>) -> Option<DefRef<'w>> {
        let selector = self.value.at(*Call::of(self.value)?.args.first()?);
        let Expr::Function(signature) = selector.get() else {
            return None;
        };
        let Expr::Inferred(selected) = *selector.at(signature.returns).get() else {
            return None;
        };
        evaluator.eval(selector.at(selected)).symbol
    }
}
