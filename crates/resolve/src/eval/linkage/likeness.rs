//! Whether two functions have the same parameters, as far as their types are known.

use sliver_model::{Expr, Kind};

use crate::{
    DefRef,
    eval::{Evaluator, Value},
    unit::ExprRef,
};

impl<'w> Evaluator<'w> {
    /// Gives `None` if they differ for sure, and otherwise how much speaks for that.
    pub fn doubts_of_sameness(&mut self, first: DefRef<'w>, second: DefRef<'w>) -> Option<u32> {
        let (Expr::Function(own), Expr::Function(other)) =
            (first.value().get(), second.value().get())
        else {
            return Some(0);
        };
        if own.params.len() != other.params.len() || first.get().receiver != second.get().receiver {
            return None;
        }
        let mut doubts = 0;
        for (own, other) in own.params.iter().zip(&other.params) {
            let (own, other) = (first.expr(own.value), second.expr(other.value));
            doubts += u32::from(reference_kind(own) != reference_kind(other));
            doubts += type_doubts(&self.eval(own).value, &self.eval(other).value)?;
        }
        Some(doubts)
    }
}

/// Whether a reference is mutable, if it is one.
fn reference_kind(param: ExprRef) -> Option<bool> {
    match *param.get() {
        Expr::Borrowed { is_mutable, .. } => Some(is_mutable),
        _ => None,
    }
}

pub(super) fn type_doubts(first: &Value, second: &Value) -> Option<u32> {
    match (first.without_this(), second.without_this()) {
        (Value::Instance(own, own_args), Value::Instance(other, other_args)) if own == other => {
            let pairs = own_args.iter().zip(other_args.iter());
            pairs.map(|(own, other)| type_doubts(own, other)).sum()
        }
        (Value::Instance(own, _), Value::Instance(other, _)) => {
            // One name may be that of a type for each platform.
            let are_namesakes = own.get().name == other.get().name && own.get().kind != Kind::Enum;
            are_namesakes.then_some(1)
        }
        (Value::External(own), Value::External(other)) => {
            Some(u32::from(own.last_name() != other.last_name()))
        }
        (Value::Param(_), Value::Param(_))
        | (Value::Function(_), Value::Function(_))
        | (Value::Unknown, Value::Unknown) => Some(0),
        _ => Some(2),
    }
}
