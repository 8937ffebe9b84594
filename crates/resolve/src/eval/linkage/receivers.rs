//! Chooses between the methods for a constant, for a temporary and for any other object. It goes by
//! what is written, since values do not record this.

use sliver_model::{Expr, Receiver};

use crate::{
    eval::{Call, Callable},
    unit::ExprRef,
};

/// The members and names between a call and the variable that it starts from.
const MAX_STEPS: usize = 16;

/// Whether a method is for another sort of object than the call has.
pub fn is_for_other_receiver(method: &Callable, call: &Call) -> bool {
    method
        .def
        .is_some_and(|def| def.get().receiver != receiver_of(call.callee))
}

fn receiver_of(callee: ExprRef) -> Receiver {
    if let Expr::Member(object, ..) = *callee.get()
        && let Some(call) = Call::of(callee.at(object))
        && operator_of(&call).is_none()
    {
        return Receiver::Temporary;
    }
    let mut expr = callee;
    for _ in 0..MAX_STEPS {
        expr = match expr.get() {
            Expr::Borrowed {
                is_mutable: false, ..
            } => return Receiver::Constant,
            Expr::Alias(inner)
            | Expr::Local(inner)
            | Expr::Inferred(inner)
            | Expr::Member(inner, ..) => expr.at(*inner),
            Expr::FirstFound(meanings) if !meanings.is_empty() => expr.at(meanings[0]),
            _ => match Call::of(expr).as_ref().and_then(operator_of) {
                // What a constant's field points to is not constant.
                Some((name, operand)) if name == "operator[]" || is_variable(operand) => operand,
                _ => break,
            },
        };
    }
    Receiver::Any
}

/// The name and the operand of an operator that is spelt as a call.
fn operator_of<'w>(call: &Call<'w>) -> Option<(&'w str, ExprRef<'w>)> {
    match call.callee.get() {
        Expr::Member(operand, name, _) if name.starts_with("operator") => {
            Some((name, call.callee.at(*operand)))
        }
        _ => None,
    }
}

fn is_variable(name: ExprRef) -> bool {
    matches!(*name.get(), Expr::Alias(bound) if matches!(name.at(bound).get(), Expr::Local(_)))
}
