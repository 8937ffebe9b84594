//! Chooses among overloads as a compiler does: first those that a call can be of, by its named,
//! optional and type arguments, and then the one that its arguments convert to best.

use sliver_model::{Expr, Visibility};

use super::{
    Call, Callable, Evaluator, Value,
    conversions::{EXACT, UNLIKELY, UNSURE},
    implementations::Choice,
    overloads::MISFIT,
};
use crate::ExprRef;

/// Whether what the lambdas among the arguments return plays a part.
#[derive(Clone, Copy, PartialEq)]
pub enum Lambdas {
    Read,
    /// For the choice that gives their parameters types, which their bodies depend on.
    Unread,
}

/// Lower is better, and the first field weighs most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_misfit: bool,
    is_unlikely: bool,
    /// An extension counts only where no member does.
    is_fallback: bool,
    /// The prelude leaves out the parameters of some methods, and declares the standard extensions
    /// as static members of their receivers. The repository's extensions come before both.
    is_loose: bool,
    cost: u32,
    /// A written type is more specific than a type parameter.
    type_params: usize,
    is_expanded: bool,
    omits_arguments: bool,
}

struct Rated<'c, 'w> {
    callable: &'c Callable<'w>,
    rank: Rank,
    /// The part of the cost that is not owed to types which are not known.
    sure_cost: u32,
}

impl<'w> Evaluator<'w> {
    /// The first wins a tie. Gives `None` if no overload can take the call.
    pub fn choose_applicable<'c>(
        &mut self,
        overloads: &'c [Callable<'w>],
        call: &Call<'w>,
        lambdas: Lambdas,
    ) -> Option<Choice<'c, 'w>> {
        let mut shaped = Vec::new();
        for callable in overloads {
            if has_shape_of(callable, call) && is_in_reach(callable, call) {
                shaped.push(callable);
            }
        }
        if let [callable] = shaped[..]
            && (callable.receiver_cost.is_none() || is_standard(callable))
        {
            return Some(Choice {
                callable,
                is_sure: true,
            });
        }
        let args = self.values(call.callee.unit, call.args);
        let has_choice = shaped.len() > 1 && !shaped.iter().all(|one| is_standard(one));
        let lambdas = if has_choice { lambdas } else { Lambdas::Unread };
        let mut rated = Vec::new();
        for callable in shaped {
            rated.push(self.rate(callable, call, &args, lambdas));
        }
        let best = rated.iter().min_by_key(|one| one.rank)?;
        if best.rank.is_misfit && best.callable.receiver_cost.is_some() {
            return None;
        }
        Some(Choice {
            callable: best.callable,
            is_sure: !rated.iter().any(|other| rivals(other, best)),
        })
    }

    fn rate<'c>(
        &mut self,
        callable: &'c Callable<'w>,
        call: &Call<'w>,
        args: &[Value<'w>],
        lambdas: Lambdas,
    ) -> Rated<'c, 'w> {
        let signature = callable.signature;
        let mut costs = Vec::from_iter(callable.receiver_cost);
        let mut is_expanded = signature.is_variadic;
        for (index, arg) in args.iter().enumerate() {
            let position = callable.position_of(call.callee.at(call.args[index]), index);
            let position = position.unwrap_or(index);
            let param = self.param(callable, position);
            let is_only_repeated = signature.is_variadic
                && position + 1 == signature.params.len()
                && index + 1 == args.len();
            let as_whole = if is_only_repeated {
                self.as_repeated(arg, callable)
            } else {
                None
            };
            match as_whole {
                Some(cost) => {
                    is_expanded = false;
                    costs.push(cost);
                }
                None => costs.push(self.argument_conversion(arg, &param, callable)),
            }
            if lambdas == Lambdas::Read {
                costs.push(self.result_conversion(arg, &param));
            }
        }
        let is_loose = is_standard(callable)
            && (signature.is_variadic || callable.def.is_some_and(|def| def.get().is_static));
        let rank = Rank {
            is_misfit: costs.iter().any(|&cost| cost >= MISFIT),
            is_unlikely: costs.iter().any(|&cost| cost >= UNLIKELY),
            is_fallback: callable.receiver_cost.is_some() || is_loose,
            is_loose,
            cost: costs.iter().sum(),
            is_expanded,
            type_params: signature.type_params.len(),
            omits_arguments: args.len() < signature.params.len(),
        };
        costs.retain(|cost| !(UNSURE..UNLIKELY).contains(cost));
        Rated {
            callable,
            rank,
            sure_cost: costs.iter().sum(),
        }
    }

    /// The cost of a collection that is passed in place of the repeated arguments, if it can be. The
    /// last parameter keeps the collection's type as the value of an [`Expr::Typed`].
    fn as_repeated(&mut self, arg: &Value<'w>, callable: &Callable<'w>) -> Option<u32> {
        let repeated = callable.expr(callable.signature.params.last()?.value);
        let Expr::Typed { value, .. } = *repeated.get() else {
            return None;
        };
        let collection = self.eval(repeated.at(value)).substitute(&callable.bindings);
        match arg {
            Value::Nothing => Some(EXACT),
            Value::Instance(..) => {
                Some(self.conversion(arg, &collection.value)).filter(|&cost| cost < UNLIKELY)
            }
            _ => None,
        }
    }
}

/// Whether the call gives each required parameter an argument, and has no argument left over.
fn has_shape_of(callable: &Callable, call: &Call) -> bool {
    let signature = callable.signature;
    if !call.type_args.is_empty() && call.type_args.len() != signature.type_params.len() {
        return false;
    }
    if call.argument_count().is_none() {
        return true;
    }
    if !signature.takes(call.args.len()) {
        return false;
    }
    for (index, &arg) in call.args.iter().enumerate() {
        let arg = call.callee.at(arg);
        let param = callable
            .position_of(arg, index)
            .and_then(|at| signature.params.get(at));
        if param.is_some_and(|param| {
            is_by_reference(callable.expr(param.value)) != is_by_reference(arg)
        }) && !signature.is_variadic
        {
            return false;
        }
    }
    let is_labelled = |&arg| matches!(call.callee.at(arg).get(), Expr::Labelled(..));
    if !call.args.iter().any(is_labelled) {
        return true;
    }
    let mut is_given = vec![false; signature.params.len()];
    for (index, &arg) in call.args.iter().enumerate() {
        let Some(position) = callable.position_of(call.callee.at(arg), index) else {
            return false;
        };
        if let Some(slot) = is_given.get_mut(position) {
            *slot = true;
        }
    }
    if let Some(repeated) = is_given.last_mut().filter(|_| signature.is_variadic) {
        *repeated = true;
    }
    let mut params = signature.params.iter().zip(is_given);
    params.all(|(param, is_given)| is_given || param.is_optional)
}

fn is_by_reference(value: ExprRef) -> bool {
    match *value.get() {
        Expr::Labelled(_, inner) => matches!(value.at(inner).get(), Expr::Borrowed { .. }),
        ref other => matches!(other, Expr::Borrowed { .. }),
    }
}

/// A private member can be called only in the files of its own type.
fn is_in_reach(callable: &Callable, call: &Call) -> bool {
    let Some(def) = callable.def.filter(|def| def.unit.is_in_repository()) else {
        return true;
    };
    def.get().visibility != Visibility::Private
        || def.unit.id == call.callee.unit.id
        || def.parent().is_some_and(|owner| owner.get().is_partial)
}

/// Whether `other` might have won if the types of all the arguments were known.
fn rivals(other: &Rated, best: &Rated) -> bool {
    let (Some(def), Some(best_def)) = (other.callable.def, best.callable.def) else {
        return false;
    };
    // One with the same rank in another type is the method that the best one overrides.
    let is_overridden = def.parent() != best_def.parent()
        && other.rank == best.rank
        && other.callable.receiver_cost.is_none();
    if def == best_def || is_overridden || !def.unit.is_in_repository() {
        return false;
    }
    if best.rank.is_misfit || other.rank == best.rank {
        return true;
    }
    best.rank.cost > best.sure_cost
        && !other.rank.is_misfit
        && other.rank.is_fallback == best.rank.is_fallback
        && other.sure_cost <= best.sure_cost
}

fn is_standard(callable: &Callable) -> bool {
    callable.unit.is_prelude()
}
