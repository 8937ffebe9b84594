//! What it costs to pass a value of one declared type for another, lower being better. Each step up
//! to a supertype costs one.

use sliver_model::{Kind, NOTHING};

use super::{Callable, Evaluator, External, Value, generics::bind_params, overloads::MISFIT};
use crate::{DefRef, unit::ExprRef};

pub(super) const EXACT: u32 = 0;
const NEAR: u32 = 1;
/// A function is passed for one that returns nothing.
const DROPPED_RESULT: u32 = 4;
/// Farther than any other supertype.
const TO_ROOT: u32 = 12;
/// One of the types is not known well enough to tell.
pub(super) const UNSURE: u32 = 20;
/// It would take a conversion or a supertype that cannot be seen.
pub(super) const UNLIKELY: u32 = 60;

impl<'w> Evaluator<'w> {
    pub(super) fn conversion(&mut self, given: &Value<'w>, wanted: &Value<'w>) -> u32 {
        let cost =
            self.step(|this| Some(this.convert(given.without_this(), wanted.without_this())));
        cost.unwrap_or(UNSURE)
    }

    /// Like [`Self::conversion`], for an argument. A type parameter that is not the function's own
    /// stands for one type already, and the argument cannot choose that.
    pub(super) fn argument_conversion(
        &mut self,
        given: &Value<'w>,
        wanted: &Value<'w>,
        function: &Callable<'w>,
    ) -> u32 {
        if let (Value::Instance(..), Value::Param(param)) = (given.without_this(), wanted) {
            let mut own = function.signature.type_params.iter();
            if !own.any(|&id| function.expr(id).key() == param.key()) {
                return UNLIKELY;
            }
        }
        self.conversion(given, wanted)
    }

    /// Like [`Self::conversion`], for the receiver of an extension.
    pub(super) fn receiver_conversion(&mut self, given: &Value<'w>, wanted: &Value<'w>) -> u32 {
        match wanted {
            Value::Param(param) if !self.bound(*param).is_known() => TO_ROOT,
            _ if self.is_root(wanted) => TO_ROOT,
            _ => match self.conversion(given, wanted) {
                UNLIKELY.. => MISFIT,
                cost => cost,
            },
        }
    }

    fn convert(&mut self, given: &Value<'w>, wanted: &Value<'w>) -> u32 {
        match (given, wanted) {
            (Value::Union(alternatives), _) => self.cheapest(alternatives, wanted),
            (_, Value::Param(param)) => self.for_type_param(given, *param),
            (Value::Nothing, Value::Instance(class, _)) if is_value_type(*class) => TO_ROOT + NEAR,
            (_, _) if self.is_root(wanted) => match given {
                _ if self.is_root(given) => EXACT,
                _ if is_vague(given) => UNSURE + NEAR + NEAR,
                _ => TO_ROOT,
            },
            // A class is more specific than the interfaces that it may implement.
            (Value::Nothing, Value::Instance(class, _)) if class.get().kind == Kind::Interface => {
                NEAR + NEAR
            }
            (Value::Nothing, _) => NEAR,
            (Value::Unknown, _) | (_, Value::Unknown) => UNSURE,
            (Value::Param(param), _) => match self.bound(*param) {
                Value::Unknown => UNLIKELY,
                bounds => self.cheapest(bounds.alternatives(), wanted),
            },
            (Value::Instance(class, args), Value::Instance(other, other_args)) => {
                self.between_classes(*class, args, *other, other_args)
            }
            (Value::Instance(class, _), Value::External(other)) => {
                self.for_library_type(*class, other)
            }
            (Value::External(one), Value::External(other)) if is_same_type(one, other) => EXACT,
            (Value::External(_), Value::Instance(class, _)) if class.unit.is_in_repository() => {
                if is_vague(given) {
                    UNSURE + NEAR
                } else {
                    MISFIT
                }
            }
            (Value::External(_), Value::Instance(class, _))
                if !is_vague(given) && class.get().kind != Kind::Interface =>
            {
                UNSURE + TO_ROOT
            }
            (Value::Function(overloads), Value::Function(_) | Value::Instance(..)) => {
                match self.callables(wanted).first() {
                    Some(expected) => self.between_functions(overloads, expected),
                    None => MISFIT,
                }
            }
            (Value::Record(..), Value::Record(..)) => EXACT,
            (Value::Instance(..), Value::Function(_) | Value::Record(..))
            | (Value::Record(..), Value::Instance(..) | Value::Function(_)) => MISFIT,
            _ => UNSURE,
        }
    }

    fn cheapest(&mut self, alternatives: &[Value<'w>], wanted: &Value<'w>) -> u32 {
        let costs = alternatives.iter().map(|one| self.conversion(one, wanted));
        costs.min().unwrap_or(UNSURE)
    }

    /// A type parameter becomes the very type that it is given, if that is within its bounds.
    fn for_type_param(&mut self, given: &Value<'w>, param: ExprRef<'w>) -> u32 {
        let bounds = self.bound(param);
        match given {
            Value::Nothing => UNLIKELY,
            Value::Function(_) => NEAR + NEAR,
            Value::Instance(class, _) => {
                let lineage = self.lineage(*class);
                let mut classes = bounds.alternatives().iter().filter_map(Value::class);
                if classes
                    .any(|bound| bound.unit.is_in_repository() && lineage.ancestor(bound).is_none())
                {
                    MISFIT
                } else {
                    EXACT
                }
            }
            _ if is_vague(given) => UNSURE + NEAR,
            Value::External(_) if bounds.involves_repository() => MISFIT,
            _ => EXACT,
        }
    }

    fn between_classes(
        &mut self,
        given: DefRef<'w>,
        given_args: &[Value<'w>],
        wanted: DefRef<'w>,
        wanted_args: &[Value<'w>],
    ) -> u32 {
        let lineage = self.lineage(given);
        let Some(ancestor) = lineage.ancestor(wanted) else {
            let may_be_unseen = !wanted.unit.is_in_repository() && !is_value_type(wanted);
            return if may_be_unseen && lineage.is_open() {
                UNLIKELY
            } else {
                MISFIT
            };
        };
        let mut worst = EXACT;
        let inherited = ancestor.args_given(&bind_params(given, given_args));
        for (given, wanted) in inherited.iter().zip(wanted_args) {
            worst = worst.max(self.conversion(given, wanted));
        }
        ancestor.distance + worst
    }

    /// Goes by what is written, and not by what the body of a lambda returns.
    fn between_functions(&mut self, given: &[Callable<'w>], wanted: &Callable<'w>) -> u32 {
        let count = wanted.signature.params.len();
        let is_named = given.iter().any(|one| one.def.is_some());
        // A name stands for all its overloads, of which only the first may have been looked up.
        let worst = if is_named { UNLIKELY } else { MISFIT };
        let Some(function) = given.iter().find(|one| one.signature.takes(count)) else {
            return worst;
        };
        let mut cost = match (gives_result(function), gives_result(wanted)) {
            (false, true) => UNLIKELY,
            (true, false) => DROPPED_RESULT,
            _ => EXACT,
        };
        for position in 0..count {
            let taken = self.param(function, position);
            let passed = self.param(wanted, position);
            if !is_vague(&taken) && !matches!(passed, Value::Param(_)) {
                cost += self
                    .conversion(&taken, &passed)
                    .min(self.conversion(&passed, &taken) + NEAR);
            }
        }
        cost.min(worst)
    }

    /// What a function's result adds to the cost of passing it. It takes reading a lambda's body,
    /// whose parameters have their types from a choice that is made without this.
    pub(super) fn result_conversion(&mut self, given: &Value<'w>, wanted: &Value<'w>) -> u32 {
        let Value::Function(overloads) = given else {
            return EXACT;
        };
        let expected = self.callables(wanted);
        let (Some(function), Some(expected)) = (overloads.first(), expected.first()) else {
            return EXACT;
        };
        if !gives_result(function) || !gives_result(expected) {
            return EXACT;
        }
        let result = self.returned(function).value;
        match (&result, self.returned(expected).value) {
            (Value::Nothing, _) => UNLIKELY,
            _ if is_vague(&result) => EXACT,
            // `Func<Task<T>>` is more specific than `Func<T>`.
            (_, Value::Param(_)) => DROPPED_RESULT - NEAR,
            (_, wanted) => self.conversion(&result, &wanted).min(UNLIKELY),
        }
    }

    fn for_library_type(&mut self, given: DefRef<'w>, wanted: &External) -> u32 {
        let lineage = self.lineage(given);
        let mut supertypes = lineage.others.iter();
        if supertypes.any(|one| matches!(one, Value::External(one) if is_same_type(one, wanted))) {
            NEAR
        } else if lineage.is_open() {
            UNSURE + TO_ROOT
        } else if given.unit.is_in_repository() {
            MISFIT
        } else {
            UNLIKELY
        }
    }

    fn is_root(&self, value: &Value) -> bool {
        value.class().is_some_and(|class| {
            class.unit.is_prelude() && self.semantics.root_type() == Some(&class.get().name)
        })
    }
}

fn gives_result(function: &Callable) -> bool {
    function.signature.returns != NOTHING
}

fn is_value_type(class: DefRef) -> bool {
    matches!(class.get().kind, Kind::Struct | Kind::Enum)
}

/// Whether its type is not known. A library's value with a dotted path is some member of a type.
fn is_vague(value: &Value) -> bool {
    match value {
        Value::Unknown => true,
        Value::External(external) => external.path.as_deref().is_none_or(|it| it.contains('.')),
        _ => false,
    }
}

/// `Color.Red` is taken for a `Color` too.
fn is_same_type(given: &External, wanted: &External) -> bool {
    let (Some(path), Some(name)) = (&given.path, wanted.last_name()) else {
        return false;
    };
    path.rsplit('.').take(2).any(|segment| segment == name)
}
