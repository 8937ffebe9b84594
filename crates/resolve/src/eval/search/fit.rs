//! Whether a value suits a type, and a call a function. A misfit sends a search further out, so
//! only what is certain counts as one.

use std::rc::Rc;

use sliver_model::{Expr, Kind, Signature, TRAILING_LABEL};

use crate::{
    DefRef,
    eval::{Call, Callable, Evaluator, External, Value, generics::bind_params},
};

// Lower is better. Below `UNSURE` lies the distance to a supertype.
const UNSURE: u32 = 20;
const ANY_VALUE: u32 = 25;
/// A lambda suits a function type better than an interface.
const LAMBDA_FOR_INTERFACE: u32 = 3;
/// The types of the arguments weigh more than repeating a parameter and leaving one out together.
const WEIGHT_OF_TYPES: u32 = 4;
const REPEATS_PARAMETER: u32 = 2;
const USES_DEFAULT: u32 = 1;
/// A bound may mention its own parameter, so type arguments are compared only this far down.
const MAX_NESTING: u32 = 4;

#[derive(Clone, Copy)]
pub struct Fit {
    pub cost: u32,
    pub is_sure: bool,
}

impl Fit {
    const UNSURE: Self = Self {
        cost: UNSURE,
        is_sure: false,
    };

    fn sure(cost: u32) -> Self {
        Self {
            cost,
            is_sure: true,
        }
    }
}

#[derive(Clone, Copy)]
pub struct CallFit {
    pub cost: u32,
    /// Whether it has more arguments than a short declaration of a library's function lists.
    pub is_loose: bool,
}

impl CallFit {
    /// Any function that is known to take the arguments is better.
    pub const UNCHECKED: Self = Self {
        cost: 1000,
        is_loose: false,
    };
}

impl<'w> Evaluator<'w> {
    pub(super) fn call_fit(&mut self, callable: &Callable<'w>, call: &Call<'w>) -> Option<CallFit> {
        let signature = callable.signature;
        let mut fit = CallFit {
            cost: 0,
            is_loose: false,
        };
        let mut is_given = vec![false; signature.params.len()];
        for (index, &id) in call.args.iter().enumerate() {
            let arg = call.callee.at(id);
            let position = callable.position_of(arg, index);
            let is_repeated = position.is_some() && position == signature.repeated_position();
            let Some(position) =
                position.filter(|&at| is_repeated || is_given.get(at) == Some(&false))
            else {
                if callable.unit.is_in_repository() {
                    return None;
                }
                fit.is_loose = true;
                fit.cost += WEIGHT_OF_TYPES * ANY_VALUE;
                continue;
            };
            is_given[position] = true;
            // By its name, a repeated parameter takes a whole array.
            let cost = match arg.get() {
                Expr::Spread(_) if !is_repeated => return None,
                Expr::Spread(array) => {
                    let array = self.eval(arg.at(*array)).value;
                    let item = self.call_method(&array, "get");
                    let wanted = self.param(callable, position);
                    self.type_fit(&item, &wanted)?.cost
                }
                Expr::Labelled(..) if is_repeated => UNSURE,
                _ => {
                    let given = self.eval(arg).value;
                    let wanted = self.param(callable, position);
                    self.type_fit(&given, &wanted)?.cost
                }
            };
            fit.cost += WEIGHT_OF_TYPES * cost;
        }
        fit.cost += cost_of_omissions(signature, &is_given)?;
        Some(fit)
    }

    /// Whether a variable that holds this function can be called so. It takes no labels, and may be
    /// given its receiver as the first argument.
    pub(super) fn can_invoke(&mut self, function: &Callable<'w>, call: &Call<'w>) -> bool {
        let signature = function.signature;
        let mut params = Vec::new();
        if signature.receiver.is_known() && call.args.len() > signature.params.len() {
            let receiver = self.eval(function.expr(signature.receiver));
            params.push(receiver.value.substitute(&function.bindings));
        }
        for position in 0..signature.params.len() {
            params.push(self.param(function, position));
        }
        // A reference does not list its parameters, and a lambda need not declare its only one.
        if signature.is_variadic || params.is_empty() && !signature.is_abstract {
            return true;
        }
        params.len() == call.args.len()
            && call.args.iter().zip(&params).all(|(&id, param)| {
                let arg = call.callee.at(id);
                let is_labelled =
                    matches!(arg.get(), Expr::Labelled(label, _) if label != TRAILING_LABEL);
                let given = self.eval(arg).value;
                !is_labelled && self.type_fit(&given, param).is_some()
            })
    }

    pub(super) fn type_fit(&mut self, given: &Value<'w>, wanted: &Value<'w>) -> Option<Fit> {
        self.nested_fit(given, wanted, 0)
    }

    fn nested_fit(&mut self, given: &Value<'w>, wanted: &Value<'w>, nesting: u32) -> Option<Fit> {
        let given = &self.static_type(given);
        let wanted = wanted.without_this();
        match (given, wanted) {
            (Value::Param(one), Value::Param(other)) if one.key() == other.key() => {
                return Some(Fit::sure(0));
            }
            (Value::External(one), Value::External(other)) if is_same_type(one, other) => {
                return Some(Fit::sure(0));
            }
            _ => {}
        }
        let takes_all = match wanted {
            Value::Param(_) => self.is_untyped(wanted),
            _ => wanted
                .class()
                .is_some_and(|class| self.is_root_class(class)),
        };
        if self.is_untyped(given) || nesting > MAX_NESTING {
            // All types are then equally good, and the other arguments decide.
            return Some(Fit {
                cost: UNSURE,
                is_sure: takes_all,
            });
        }
        if takes_all {
            return Some(Fit::sure(ANY_VALUE));
        }
        match (given, wanted) {
            (_, Value::Param(param)) => {
                let bound = self.bound(*param);
                let fit = self.nested_fit(given, &bound, nesting + 1)?;
                Some(Fit {
                    cost: fit.cost + 1,
                    ..fit
                })
            }
            (Value::Param(param), _) => {
                let bound = self.bound(*param);
                self.nested_fit(&bound, wanted, nesting + 1)
            }
            (Value::Instance(..), Value::Instance(class, args)) => {
                self.instance_fit(given, *class, args, nesting)
            }
            (Value::Instance(class, _), Value::External(wanted)) => {
                self.library_fit(*class, wanted)
            }
            (Value::Instance(class, _), Value::Function(_)) => {
                let may_be_function = !self.lineage(*class).others.is_empty();
                may_be_function.then_some(Fit::UNSURE)
            }
            (Value::External(_), Value::Instance(class, _)) => {
                may_have_unseen_subtypes(*class).then_some(Fit::UNSURE)
            }
            (Value::Function(given), Value::Function(wanted)) => {
                function_fit(given.first()?.signature, wanted.first()?.signature)
            }
            (Value::Function(_), Value::Instance(class, _)) => {
                let converts = self.has_one_abstract_method(*class);
                converts.then_some(Fit::sure(LAMBDA_FOR_INTERFACE))
            }
            _ => Some(Fit::UNSURE),
        }
    }

    fn instance_fit(
        &mut self,
        given: &Value<'w>,
        wanted: DefRef<'w>,
        wanted_args: &[Value<'w>],
        nesting: u32,
    ) -> Option<Fit> {
        let lineage = self.lineage(given.class()?);
        let Some(ancestor) = lineage.ancestor(wanted) else {
            return (lineage.is_open() && may_have_unseen_subtypes(wanted)).then_some(Fit::UNSURE);
        };
        let mut fit = Fit::sure(ancestor.distance);
        for (given, wanted) in self.args_as(given, wanted)?.iter().zip(wanted_args) {
            // `*` takes anything, and so does a parameter without a bound.
            if matches!(wanted, Value::Unknown | Value::Param(_)) && self.is_untyped(wanted) {
                fit.cost += 2;
                continue;
            }
            // Variance is not kept, so a fit in either direction will do.
            let argument = match self.nested_fit(given, wanted, nesting + 1) {
                Some(argument) => argument,
                None => self
                    .nested_fit(wanted, given, nesting + 1)
                    .and(Some(Fit::UNSURE))?,
            };
            fit.is_sure &= argument.is_sure;
            fit.cost += match argument.cost {
                0 => 0,
                1..UNSURE => 1,
                _ => 2,
            };
        }
        Some(fit)
    }

    /// The type arguments that an instance has when it is seen as one of its supertypes.
    pub(super) fn args_as(
        &mut self,
        instance: &Value<'w>,
        supertype: DefRef<'w>,
    ) -> Option<Rc<[Value<'w>]>> {
        let Value::Instance(class, args) = instance else {
            return None;
        };
        let lineage = self.lineage(*class);
        Some(
            lineage
                .ancestor(supertype)?
                .args_given(&bind_params(*class, args)),
        )
    }

    fn library_fit(&mut self, given: DefRef<'w>, wanted: &External) -> Option<Fit> {
        let lineage = self.lineage(given);
        for other in &lineage.others {
            if matches!(other, Value::External(base) if is_same_type(base, wanted)) {
                return Some(Fit::sure(1));
            }
        }
        // The prelude leaves out supertypes, but only standard ones.
        let has_unseen_supertypes = lineage.is_open()
            || wanted.is_standard(self.semantics)
                && lineage
                    .ancestors
                    .iter()
                    .any(|it| it.def.unit.is_prelude() && it.def.get().kind == Kind::Interface);
        has_unseen_supertypes.then_some(Fit::UNSURE)
    }

    pub(super) fn has_one_abstract_method(&mut self, interface: DefRef<'w>) -> bool {
        if interface.get().kind != Kind::Interface {
            return false;
        }
        let mut names = Vec::new();
        for ancestor in &self.lineage(interface).ancestors {
            for member in self.all_members(ancestor.def) {
                let name = &member.get().name;
                self.log_name(member.unit, name);
                if matches!(member.value().get(), Expr::Function(signature) if signature.is_abstract)
                    && !names.contains(&name)
                {
                    names.push(name);
                }
                if names.len() > 1 {
                    return false;
                }
            }
        }
        names.len() == 1
    }
}

/// Gives `None` if a parameter that needs an argument has none.
fn cost_of_omissions(signature: &Signature, is_given: &[bool]) -> Option<u32> {
    let mut cost = 0;
    for (position, param) in signature.params.iter().enumerate() {
        if Some(position) == signature.repeated_position() {
            cost |= REPEATS_PARAMETER;
        } else if !is_given[position] && param.is_optional {
            cost |= USES_DEFAULT;
        } else if !is_given[position] {
            return None;
        }
    }
    Some(cost)
}

fn function_fit(given: &Signature, wanted: &Signature) -> Option<Fit> {
    let with_receiver = |it: &Signature| it.params.len() + usize::from(it.receiver.is_known());
    // A lambda need not declare its only parameter.
    let is_implied = given.params.is_empty() && !given.is_abstract && wanted.params.len() == 1;
    if given.is_variadic || is_implied || given.params.len() == wanted.params.len() {
        return Some(Fit::sure(0));
    }
    (with_receiver(given) == with_receiver(wanted)).then_some(Fit::sure(1))
}

/// A name that a star import brings has no package in its path.
fn is_same_type(one: &External, other: &External) -> bool {
    let is_bare = |it: &External| it.path.as_deref() == it.last_name();
    one.path.is_some() && one.path == other.path
        || one.last_name().is_some()
            && one.last_name() == other.last_name()
            && (is_bare(one) || is_bare(other))
}

/// Whether a library's type can derive from it. The prelude declares all such types as interfaces.
fn may_have_unseen_subtypes(class: DefRef) -> bool {
    class.unit.library.is_some() || class.unit.is_prelude() && class.get().kind == Kind::Interface
}
