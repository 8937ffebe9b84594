//! How well an argument fits a parameter where the language converts it without being asked.

use sliver_model::{Expr, Kind};

use super::likeness::type_doubts;
use crate::{
    DefRef,
    eval::{Call, Callable, Evaluator, Value, overloads::MISFIT},
};

// Lower is better. An argument of a derived class costs `DERIVATION` for each step to the base.
// The wrong sort of receiver costs 1.
const EXACT: u32 = 0;
/// A template fits exactly, but loses to a function that does so too.
const TEMPLATE: u32 = 2;
const DERIVATION: u32 = 3;
const STANDARD_CONVERSION: u32 = 10;
const UNSURE: u32 = 20;
const USER_CONVERSION: u32 = 30;
/// It takes a conversion that we do not see.
const UNLIKELY: u32 = 60;

impl<'w> Evaluator<'w> {
    pub(in crate::eval) fn fit_converting(&mut self, arg: &Value<'w>, param: &Value<'w>) -> u32 {
        let direct = self.fit_directly(arg.without_this(), param.without_this());
        let Some(wanted) = param.class().filter(|_| direct >= UNLIKELY) else {
            return direct;
        };
        for constructor in self.constructors(wanted) {
            let taken = self.param(&constructor, 0);
            if constructor.signature.takes(1)
                && self.fit_directly(arg.without_this(), &taken) < UNSURE
            {
                return USER_CONVERSION;
            }
        }
        let Some(given) = arg.class() else {
            return direct;
        };
        let mut members = self.all_members(given);
        if members.any(|member| member.get().name.starts_with("operator ")) {
            return UNLIKELY;
        }
        direct
    }

    fn fit_directly(&mut self, arg: &Value<'w>, param: &Value<'w>) -> u32 {
        match (arg, param) {
            // Whatever the argument is, a template takes it.
            (_, Value::Param(_)) if arg.may_be_anything() => UNSURE - TEMPLATE,
            (Value::Unknown, _) | (_, Value::Unknown) => UNSURE,
            (Value::External(given), _) if given.path.is_none() => UNSURE,
            (_, Value::Param(_)) => TEMPLATE,
            (Value::Instance(given, given_args), Value::Instance(wanted, wanted_args)) => {
                if is_builtin(*given, "$pointer") && given == wanted {
                    return match (given_args.first(), wanted_args.first()) {
                        (Some(given), Some(wanted)) => {
                            self.fit_target(given.without_this(), wanted)
                        }
                        _ => UNSURE,
                    };
                }
                if given == wanted && type_doubts(arg, param).is_none() {
                    return UNLIKELY;
                }
                self.fit_class(*given, *wanted)
            }
            (Value::External(given), Value::External(wanted))
                if given.last_name() == wanted.last_name() =>
            {
                EXACT
            }
            (Value::Function(_), Value::Function(_)) => EXACT,
            (Value::Function(_), Value::Instance(..))
            | (Value::Instance(..), Value::Function(_)) => UNLIKELY,
            (Value::Instance(class, _), Value::External(_))
            | (Value::External(_), Value::Instance(class, _))
                if class.unit.is_in_repository() && !self.lineage(*class).is_open() =>
            {
                UNLIKELY
            }
            // `...` takes anything, and a library's type may not.
            (Value::Instance(..), Value::External(_)) => UNSURE + TEMPLATE,
            _ => UNSURE,
        }
    }

    /// The fit of one pointer to another, by what they point to.
    fn fit_target(&mut self, given: &Value<'w>, wanted: &Value<'w>) -> u32 {
        match (given.class(), wanted.class()) {
            (Some(given), Some(wanted)) if given == wanted => EXACT,
            (_, Some(wanted)) if is_builtin(wanted, "$void") => STANDARD_CONVERSION,
            (Some(given), Some(wanted)) if given.unit.is_prelude() || wanted.unit.is_prelude() => {
                MISFIT
            }
            _ => self.fit_directly(given, wanted),
        }
    }

    fn fit_class(&mut self, given: DefRef<'w>, wanted: DefRef<'w>) -> u32 {
        if let Some(ancestor) = self.lineage(given).ancestor(wanted) {
            return ancestor.distance * DERIVATION;
        }
        let is_number = self.is_number(given);
        if given.get().kind == Kind::Enum && is_builtin(wanted, "$int") {
            return DERIVATION;
        }
        if (is_number || given.get().kind == Kind::Enum) && self.is_number(wanted)
            || is_builtin(given, "$pointer") && is_builtin(wanted, "$bool")
            || is_builtin(given, "$null") && is_builtin(wanted, "$pointer")
        {
            return STANDARD_CONVERSION;
        }
        // The prelude leaves out most constructors, and `0` is a pointer too.
        let is_standard_class = wanted.unit.is_prelude() && !wanted.get().name.starts_with('$');
        if is_standard_class || is_number && is_builtin(wanted, "$pointer") {
            return UNLIKELY;
        }
        MISFIT
    }

    fn is_number(&mut self, class: DefRef<'w>) -> bool {
        let lineage = self.lineage(class);
        let mut ancestors = lineage.ancestors.iter();
        ancestors.any(|ancestor| is_builtin(ancestor.def, "$number"))
    }

    /// Whether a call may mean another overload than the chosen one, for all that is known.
    pub fn has_rival(
        &mut self,
        overloads: &[Callable<'w>],
        chosen: DefRef<'w>,
        call: &Call<'w>,
    ) -> bool {
        let mut rivals = Vec::new();
        for other in overloads {
            let fits = call
                .argument_count()
                .is_none_or(|count| other.signature.takes(count));
            if let Some(def) = other.def
                && def != chosen
                && fits
                && self.doubts_of_sameness(def, chosen) != Some(0)
            {
                rivals.push(other);
            }
        }
        let winner = overloads
            .iter()
            .find(|callable| callable.def == Some(chosen));
        let Some(winner) = winner.filter(|_| !rivals.is_empty()) else {
            return false;
        };
        let args = self.values(call.callee.unit, call.args);
        let lowest = self.cost(winner, call, &args);
        let margin = if lowest >= UNSURE - TEMPLATE || is_constrained(winner) {
            USER_CONVERSION
        } else {
            TEMPLATE
        };
        rivals
            .into_iter()
            .any(|rival| self.cost(rival, call, &args) <= lowest + margin)
    }
}

/// Whether a template has a parameter without a name, which is there to rule some types out.
fn is_constrained(template: &Callable) -> bool {
    let mut params = template.signature.type_params.iter();
    params.any(
        |&id| matches!(template.expr(id).get(), Expr::TypeParam { name, .. } if name.is_empty()),
    )
}

fn is_builtin(def: DefRef, name: &str) -> bool {
    def.unit.is_prelude() && def.get().name == name
}
