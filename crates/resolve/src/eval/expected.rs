//! What a call expects of an argument, which is what types the parameters of a callback.

use super::{Call, Callable, Evaluator, Found, Lambdas, Value, generics::bind_params};
use crate::unit::ExprRef;

impl<'w> Evaluator<'w> {
    /// The type that a call expects of its argument at `index`. `context` is the type that the
    /// call's own place expects of its result.
    pub(super) fn expected(
        &mut self,
        call: ExprRef<'w>,
        index: usize,
        context: ExprRef<'w>,
    ) -> Found<'w> {
        let Some(call) = Call::of(call) else {
            return Found::default();
        };
        let callee = self.eval(call.callee);
        let overloads = self.overloads(&callee.value, &call);
        let chosen = if self.semantics.checks_applicability() && overloads.len() > 1 {
            let choice = self.choose_applicable(&overloads, &call, Lambdas::Unread);
            choice.map(|choice| choice.callable)
        } else {
            self.choose(&overloads, &call)
        };
        let Some(chosen) = chosen else {
            // Calling an interface makes one of a function.
            if let Value::Static(class) = callee.value
                && self.semantics.takes_function(class.get())
            {
                let context = self.eval(context);
                if context.value.class() == Some(class) {
                    return context;
                }
                let written = self.values(call.callee.unit, call.type_args);
                return Value::Instance(class, written).into();
            }
            return Found::default();
        };
        let position = match call.args.get(index) {
            Some(&arg) => chosen.position_of(call.callee.at(arg), index),
            None => Some(index),
        };
        let Some(position) = position else {
            return Found::default();
        };
        let mut param = self.param(chosen, position);
        if context.id.is_known() && call.type_args.is_empty() && self.passes_on(chosen, &param) {
            let context = self.eval(context);
            if context.value.is_known() {
                return context.reached_through(&callee);
            }
        }
        let mut bindings = self.infer(chosen, &call, index);
        if let Value::Static(class) = callee.value {
            let written = self.values(call.callee.unit, call.type_args);
            bindings.splice(..0, bind_params(class, &written));
        }
        // `F: Fn(T)`: the bound is the shape that matters, unless the call writes the type.
        if let Value::Param(open) = param {
            let bound = self.bound(open).substitute(&chosen.bindings);
            if bound.is_known() || call.type_args.is_empty() {
                param = bound;
            }
        }
        Found::from(param.substitute(&bindings)).reached_through(&callee)
    }

    /// Whether a function returns the very type that it takes as `param`, as a wrapper does.
    fn passes_on(&mut self, function: &Callable<'w>, param: &Value<'w>) -> bool {
        match (param, &self.returned(function).value) {
            (Value::Instance(taken, taken_args), Value::Instance(given, given_args)) => {
                taken == given && are_same_params(taken_args, given_args)
            }
            (taken, given) => is_same_param(taken, given),
        }
    }
}

fn are_same_params(first: &[Value], second: &[Value]) -> bool {
    !first.is_empty() && first.iter().zip(second).all(|(a, b)| is_same_param(a, b))
}

fn is_same_param(first: &Value, second: &Value) -> bool {
    matches!((first, second), (Value::Param(a), Value::Param(b)) if a.key() == b.key())
}
