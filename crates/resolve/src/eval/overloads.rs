//! Chooses among the overloads of a function by how well the arguments fit them.

use sliver_model::{Expr, Kind, TRAILING_LABEL};

use super::{Call, Callable, Evaluator, External, Lambdas, Value, linkage::is_for_other_receiver};
use crate::{DefRef, unit::ExprRef};

// How well an argument fits a parameter, lower being better. Between `EXACT` and `UNSURE` lies the
// distance to a supertype.
const EXACT: u32 = 0;
const OTHER_PARAM_COUNT: u32 = 1;
/// Worse than widening a number, which is what the prelude's distances between primitives stand for.
const BOXING: u32 = 8;
const UNSURE: u32 = 20;
const LIBRARY_FOR_STANDARD_TYPE: u32 = 21;
const ANY_VALUE: u32 = 25;
/// Any overload that fits without repeating a parameter comes first.
const VARIADIC: u32 = 500;
pub(super) const MISFIT: u32 = 1000;

impl<'w> Callable<'w> {
    /// The parameter that an argument is for: the one of its label, or else of its own position.
    pub(super) fn position_of(&self, arg: ExprRef, index: usize) -> Option<usize> {
        match arg.get() {
            Expr::Labelled(label, _) if label == TRAILING_LABEL => {
                self.signature.params.len().checked_sub(1)
            }
            Expr::Labelled(label, _) => self
                .signature
                .params
                .iter()
                .position(|param| param.name == *label),
            _ => Some(index.min(self.signature.repeated_position().unwrap_or(index))),
        }
    }
}

impl<'w> Evaluator<'w> {
    /// The overload that takes this many arguments and fits them best. The first wins a tie.
    pub fn choose<'c>(
        &mut self,
        overloads: &'c [Callable<'w>],
        call: &Call<'w>,
    ) -> Option<&'c Callable<'w>> {
        if overloads.len() < 2 {
            return overloads.first();
        }
        if self.semantics.checks_applicability() {
            let choice = self.choose_applicable(overloads, call, Lambdas::Read);
            return choice.map(|choice| choice.callable).or(overloads.first());
        }
        if let Some(choice) = self.choose_implementation(overloads, call) {
            return Some(choice.callable);
        }
        let candidates: Vec<_> = overloads
            .iter()
            .filter(|callable| callable.signature.takes(call.args.len()))
            .collect();
        match candidates[..] {
            [] => overloads.first(),
            [only] => Some(only),
            _ => {
                let args = self.values(call.callee.unit, call.args);
                candidates
                    .into_iter()
                    .min_by_key(|callable| self.cost(callable, call, &args))
            }
        }
    }

    pub(super) fn cost(
        &mut self,
        callable: &Callable<'w>,
        call: &Call<'w>,
        args: &[Value<'w>],
    ) -> u32 {
        let signature = callable.signature;
        let mut total = if signature.is_variadic && !self.semantics.converts_arguments() {
            VARIADIC
        } else {
            EXACT
        };
        if self.semantics.converts_arguments() {
            total += u32::from(is_for_other_receiver(callable, call));
        }
        for (index, arg) in args.iter().enumerate() {
            let Some(position) = callable.position_of(call.callee.at(call.args[index]), index)
            else {
                total += ANY_VALUE;
                continue;
            };
            let param = self.param(callable, position);
            // An array may be passed in place of the repeated arguments.
            let may_be_array = signature.is_variadic
                && args.len() == signature.params.len()
                && index + 1 == args.len();
            let worst = if may_be_array { ANY_VALUE } else { MISFIT };
            total += self.fit(arg, &param).min(worst);
        }
        total
    }

    /// Whether a method with these parameter types overrides `inherited`.
    pub fn matches_params(&mut self, params: &[Value<'w>], inherited: &Callable<'w>) -> bool {
        if params.len() != inherited.signature.params.len() {
            return false;
        }
        params
            .iter()
            .enumerate()
            .all(|(index, own)| match (own, self.param(inherited, index)) {
                (Value::Instance(own, _), Value::Instance(other, _)) => *own == other,
                (Value::External(own), Value::External(other)) => own.path == other.path,
                (Value::Instance(..), Value::External(_))
                | (Value::External(_), Value::Instance(..)) => false,
                _ => true,
            })
    }

    pub(super) fn fit(&mut self, arg: &Value<'w>, param: &Value<'w>) -> u32 {
        if self.semantics.converts_arguments() {
            return self.fit_converting(arg, param);
        }
        self.step(|this| match (arg.without_this(), param.without_this()) {
            (Value::Union(args), _) => args
                .iter()
                .map(|arg| this.fit(arg, param))
                .max()
                .unwrap_or(UNSURE),
            (_, Value::Union(params)) => params
                .iter()
                .map(|param| this.fit(arg, param))
                .min()
                .unwrap_or(UNSURE),
            (Value::Param(given), Value::Param(wanted)) if given.key() == wanted.key() => EXACT,
            (_, Value::Param(_)) => ANY_VALUE,
            (_, Value::Instance(wanted, _))
                if is_prelude_type(*wanted, this.semantics.root_type()) =>
            {
                ANY_VALUE
            }
            (Value::Param(given), _) => match this.bound(*given) {
                Value::Unknown => MISFIT,
                bound => this.fit(&bound, param),
            },
            (Value::Nothing, Value::Instance(wanted, _)) if is_primitive(*wanted) => MISFIT,
            (Value::Instance(given, given_args), Value::Instance(wanted, wanted_args)) => {
                this.fit_instance(*given, given_args, *wanted, wanted_args)
            }
            (Value::External(given), Value::External(wanted))
                if given.path.is_some() && given.path == wanted.path =>
            {
                EXACT
            }
            (Value::Instance(given, _), Value::External(_)) => {
                if this.lineage(*given).is_open() || is_standard_interface(*given) {
                    UNSURE
                } else {
                    MISFIT
                }
            }
            (Value::External(given), Value::Instance(wanted, _)) if given.path.is_some() => {
                if !wanted.unit.is_in_repository() {
                    LIBRARY_FOR_STANDARD_TYPE
                } else {
                    MISFIT
                }
            }
            (Value::Tuple(given), Value::Tuple(wanted)) if this.semantics.has_exact_types() => {
                if given.len() == wanted.len() {
                    this.fit_each(given, wanted)
                } else {
                    MISFIT
                }
            }
            (Value::Tuple(_), Value::Instance(..)) | (Value::Instance(..), Value::Tuple(_))
                if this.semantics.has_exact_types() =>
            {
                MISFIT
            }
            (Value::External(given), Value::External(wanted))
                if this.semantics.has_exact_types() =>
            {
                fit_library_types(given, wanted)
            }
            (Value::Function(given), Value::Instance(..) | Value::Function(_)) => {
                this.fit_function(given, param)
            }
            (Value::Instance(..), Value::Function(_)) if this.callables(arg).is_empty() => MISFIT,
            _ => UNSURE,
        })
    }

    fn fit_instance(
        &mut self,
        given: DefRef<'w>,
        given_args: &[Value<'w>],
        wanted: DefRef<'w>,
        wanted_args: &[Value<'w>],
    ) -> u32 {
        let lineage = self.lineage(given);
        let Some(ancestor) = lineage.ancestor(wanted) else {
            let may_be_unseen = is_standard_interface(wanted) || wanted.unit.library.is_some();
            return if lineage.is_open() && may_be_unseen {
                UNSURE
            } else {
                MISFIT
            };
        };
        let mut cost = ancestor.distance;
        if is_primitive(given) != is_primitive(wanted) {
            cost += BOXING;
        }
        if given == wanted && self.semantics.has_exact_types() {
            // An argument that is still open, as in an empty list, can become any type.
            let is_open = given_args.iter().any(|arg| matches!(arg, Value::Param(_)));
            if !is_open {
                cost += self.fit_each(given_args, wanted_args);
            }
        } else if given == wanted
            && is_prelude_type(given, self.semantics.sequence_type())
            && let (Some(given_item), Some(wanted_item)) = (given_args.first(), wanted_args.first())
        {
            cost += self.fit(given_item, wanted_item);
        }
        cost
    }

    /// The worst fit among the pairs.
    fn fit_each(&mut self, given: &[Value<'w>], wanted: &[Value<'w>]) -> u32 {
        let pairs = given.iter().zip(wanted);
        pairs
            .map(|(given, wanted)| self.fit(given, wanted))
            .max()
            .unwrap_or(EXACT)
    }

    fn fit_function(&mut self, given: &[Callable<'w>], param: &Value<'w>) -> u32 {
        match (given.first(), self.callables(param).first()) {
            (_, None) => MISFIT,
            (Some(given), Some(wanted))
                if given.signature.params.len() != wanted.signature.params.len() =>
            {
                OTHER_PARAM_COUNT
            }
            _ => EXACT,
        }
    }
}

/// A library may offer one type by several paths, but seldom by several names.
fn fit_library_types(given: &External, wanted: &External) -> u32 {
    if given.last_name().is_some() && given.last_name() == wanted.last_name() {
        EXACT
    } else {
        UNSURE
    }
}

fn is_prelude_type(def: DefRef, name: Option<&str>) -> bool {
    def.unit.is_prelude() && name == Some(&def.get().name)
}

/// A prelude writes a primitive type as `$int`, since the language's parser would reject `int`.
fn is_primitive(def: DefRef) -> bool {
    def.unit.is_prelude() && def.get().name.starts_with('$') && def.get().type_params.is_empty()
}

fn is_standard_interface(def: DefRef) -> bool {
    def.unit.is_prelude() && def.get().kind == Kind::Interface
}
