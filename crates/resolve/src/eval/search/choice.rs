//! Chooses among the candidates of one rank, and makes the result of the search from the choice.

use sliver_model::{Kind, Space};

use super::{
    Searched, Searcher,
    candidates::{Candidate, Shape},
    fit::{CallFit, Fit},
};
use crate::{
    DefRef,
    eval::{Callable, Found, Value},
};

#[derive(Clone)]
pub struct Choice<'w> {
    pub candidate: Candidate<'w>,
    receiver: Option<Found<'w>>,
    /// The type that the candidate extends, if it is an extension.
    extended: Option<Value<'w>>,
    receiver_cost: u32,
    argument_cost: u32,
    /// Whether it takes the arguments only because its declaration leaves its parameters out.
    pub is_loose: bool,
    is_doubtful: bool,
}

impl<'w> Choice<'w> {
    fn new(candidate: &Candidate<'w>, receiver: Option<&Found<'w>>) -> Self {
        Self {
            candidate: candidate.clone(),
            receiver: receiver.cloned(),
            extended: None,
            receiver_cost: 0,
            argument_cost: 0,
            is_loose: false,
            is_doubtful: false,
        }
    }

    fn cost(&self) -> (u32, u32) {
        (self.receiver_cost, self.argument_cost)
    }

    fn symbol(&self) -> Option<DefRef<'w>> {
        self.candidate.found.symbol
    }

    pub fn is_in_repository(&self) -> bool {
        self.symbol().is_some_and(|def| def.unit.is_in_repository())
    }
}

impl<'w> Searcher<'_, 'w> {
    /// The best of the candidates that are no extensions.
    pub(super) fn best_plain(
        &mut self,
        candidates: &[Candidate<'w>],
        receiver: Option<&Found<'w>>,
    ) -> Option<Choice<'w>> {
        let mut suiting = Vec::new();
        for candidate in candidates {
            if self.is_for_other_language(candidate) {
                continue;
            }
            // A variable that holds an extension can be given its receiver as an argument.
            let is_variable = matches!(candidate.shape, Shape::Variable);
            if is_variable || self.extended_type(candidate).is_none() {
                suiting.extend(self.if_suiting(Choice::new(candidate, receiver)));
            }
        }
        let mut best = cheapest(suiting)?;
        if let Some(nearer) = self.override_of(&best.candidate, candidates) {
            best.candidate = nearer;
        }
        Some(best)
    }

    /// The best of the extensions that surely take the receiver.
    pub(super) fn best_extension(
        &mut self,
        candidates: &[Candidate<'w>],
        receiver: &Found<'w>,
    ) -> Option<Choice<'w>> {
        let mut suiting = Vec::new();
        for candidate in candidates {
            let Some(extended) = self.extended_type(candidate) else {
                continue;
            };
            let Some(Fit { cost, is_sure }) = self.evaluator.type_fit(&receiver.value, &extended)
            else {
                continue;
            };
            let choice = self.if_suiting(Choice {
                extended: Some(extended),
                receiver_cost: cost,
                is_doubtful: !is_sure,
                ..Choice::new(candidate, Some(receiver))
            });
            if is_sure {
                suiting.extend(choice);
            } else {
                self.leftovers.unsure.extend(choice);
            }
        }
        cheapest(suiting)
    }

    /// Of the extensions that may take the receiver, the best, unless they extend different types.
    pub(super) fn only_likely_extension(&mut self) -> Option<Choice<'w>> {
        let unsure = self.leftovers.unsure.clone();
        let best = cheapest(unsure.clone())?;
        if !best.is_in_repository() || self.scopes().imported.is_some() {
            return None;
        }
        let is_untyped = best
            .receiver
            .as_ref()
            .is_some_and(|it| self.evaluator.is_untyped(&it.value));
        if is_untyped && self.is_standard_member_name() {
            return None;
        }
        for rival in unsure {
            if rival.receiver_cost == best.receiver_cost
                && let (Some(one), Some(other)) = (&best.extended, &rival.extended)
                && rival.symbol() != best.symbol()
                && !self
                    .evaluator
                    .type_fit(one, other)
                    .is_some_and(|fit| fit.is_sure)
            {
                return None;
            }
        }
        Some(best)
    }

    fn is_standard_member_name(&self) -> bool {
        let defs = &self.evaluator.semantics.prelude().interface.defs;
        self.is_standard_name() || defs.iter().any(|def| def.name == self.search.name)
    }

    /// A variable that is called, and of which it is not known whether it can be.
    pub(super) fn untyped_local(&mut self) -> Option<Choice<'w>> {
        let locals = self.locals();
        let variable = locals.iter().find(|local| local.found.symbol.is_none())?;
        let is_typed =
            variable.found.value.is_known() && !self.evaluator.is_untyped(&variable.found.value);
        (!is_typed).then(|| Choice::new(variable, None))
    }

    fn extended_type(&mut self, candidate: &Candidate<'w>) -> Option<Value<'w>> {
        let callable = match (&candidate.shape, &candidate.found.value) {
            (Shape::Function(callable) | Shape::ExtensionProperty(callable), _) => callable,
            (Shape::Variable, Value::Function(held)) if self.call.is_some() => held.first()?,
            _ => return None,
        };
        let declared = callable.signature.receiver;
        if !declared.is_known() {
            return None;
        }
        let extended = self.evaluator.eval(callable.expr(declared));
        Some(extended.value.substitute(&callable.bindings))
    }

    /// An override has the default values of the method that it overrides, without repeating them.
    fn override_of(
        &mut self,
        chosen: &Candidate<'w>,
        candidates: &[Candidate<'w>],
    ) -> Option<Candidate<'w>> {
        let Shape::Function(inherited) = &chosen.shape else {
            return None;
        };
        let owner = inherited.def?.parent()?;
        for candidate in candidates {
            let Shape::Function(nearer) = &candidate.shape else {
                continue;
            };
            if nearer.def?.parent()? == owner {
                return None;
            }
            let positions = 0..nearer.signature.params.len();
            let params: Vec<_> = positions
                .map(|at| self.evaluator.param(nearer, at))
                .collect();
            if !nearer.signature.receiver.is_known()
                && self.evaluator.matches_params(&params, inherited)
            {
                return Some(candidate.clone());
            }
        }
        None
    }

    /// Gives the choice back with the cost of the arguments, if the candidate takes them.
    fn if_suiting(&mut self, mut choice: Choice<'w>) -> Option<Choice<'w>> {
        let Some(call) = &self.call else {
            return Some(choice);
        };
        let fit = match choice.candidate.shape.clone() {
            Shape::Function(callable) => self.evaluator.call_fit(&callable, call),
            Shape::Class(class) => self.construction_fit(class, &mut choice.candidate),
            Shape::Variable | Shape::ExtensionProperty(_) => {
                Some(self.invocation_fit(&mut choice.candidate)?)
            }
        };
        let Some(fit) = fit else {
            if self.leftovers.misfit.is_none() && !choice.is_doubtful {
                choice.is_doubtful = choice.is_in_repository();
                self.leftovers.misfit = Some(choice);
            }
            return None;
        };
        choice.argument_cost = fit.cost;
        choice.is_loose = fit.is_loose;
        Some(choice)
    }

    fn best_fit(&mut self, overloads: &[Callable<'w>]) -> Option<CallFit> {
        let call = self.call.as_ref()?;
        let fits = overloads.iter();
        fits.filter_map(|callable| self.evaluator.call_fit(callable, call))
            .min_by_key(|fit| fit.cost)
    }

    fn construction_fit(
        &mut self,
        named: DefRef<'w>,
        candidate: &mut Candidate<'w>,
    ) -> Option<CallFit> {
        let class = self.evaluator.open_instance(named).class();
        let Some(class) = class.filter(|class| class.unit.is_in_repository()) else {
            return Some(CallFit::UNCHECKED);
        };
        let constructors = self.evaluator.constructors(class);
        if let Some(fit) = self.best_fit(&constructors) {
            return Some(fit);
        }
        if let Some(object) = self.evaluator.object_of(class)
            && let Some(fit) = self.operator_fit(&object, candidate)
        {
            return Some(fit);
        }
        // An interface is made from a lambda, and other constructors may be written by a tool.
        let takes_any = if class.get().kind == Kind::Interface {
            self.call.as_ref()?.args.len() == 1 && self.evaluator.has_one_abstract_method(class)
        } else {
            constructors.is_empty()
        };
        takes_any.then_some(CallFit::UNCHECKED)
    }

    fn invocation_fit(&mut self, candidate: &mut Candidate<'w>) -> Option<CallFit> {
        let Value::Function(held) = &candidate.found.value else {
            let held = self.evaluator.static_type(&candidate.found.value);
            return self.operator_fit(&held, candidate);
        };
        let function = held.first()?.clone();
        let call = self.call.as_ref()?;
        let suits = self.evaluator.can_invoke(&function, call);
        suits.then_some(CallFit::UNCHECKED)
    }

    /// If an object can be called with these arguments, makes the candidate stand for that method.
    fn operator_fit(
        &mut self,
        object: &Value<'w>,
        candidate: &mut Candidate<'w>,
    ) -> Option<CallFit> {
        let operator = self.expr.unit.semantics.call_operator()?;
        let method = self.evaluator.member(object, operator, Space::METHOD);
        let Value::Function(overloads) = &method.value else {
            return None;
        };
        self.best_fit(overloads)?;
        candidate.found.symbol = candidate.found.symbol.or(method.symbol);
        candidate.found.value = method.value;
        Some(CallFit::UNCHECKED)
    }

    pub(super) fn conclude(&mut self, choice: Choice<'w>) -> (Found<'w>, Searched<'w>) {
        let Candidate { mut found, shape } = choice.candidate;
        if let Shape::ExtensionProperty(getter) = &shape {
            found.value = self.evaluator.returned(getter).value;
        }
        if let Some(receiver) = &choice.receiver {
            if let Some(extended) = &choice.extended {
                let mut bindings = Vec::new();
                let given = self.as_extended(&receiver.value, extended);
                self.evaluator.unify(extended, &given, &mut bindings);
                found = found.substitute(&bindings);
            }
            found = found.reached_through(receiver);
        }
        // A lambda's receiver from a library may have a member like that of the class around it.
        let is_shadowable = self.leftovers.passed_library_receiver
            && choice.extended.is_none()
            && choice.receiver.is_some();
        let searched = Searched {
            receiver: choice.receiver,
            is_no_symbol: found.symbol.is_none(),
            is_doubtful: choice.is_doubtful || self.leftovers.has_unknown_receiver || is_shadowable,
        };
        (found, searched)
    }

    /// A type parameter has type arguments only through its bound.
    fn as_extended(&mut self, receiver: &Value<'w>, extended: &Value<'w>) -> Value<'w> {
        match (receiver, extended) {
            (Value::Param(param), Value::Instance(..)) => self.evaluator.bound(*param),
            _ => receiver.clone(),
        }
    }
}

/// The first wins a tie. That leaves a doubt, unless the other is a method that it overrides.
fn cheapest(choices: Vec<Choice>) -> Option<Choice> {
    let mut best = choices.iter().min_by_key(|choice| choice.cost())?.clone();
    let owner = best.symbol().and_then(DefRef::parent);
    best.is_doubtful |= best.is_in_repository()
        && choices.iter().any(|rival| {
            rival.cost() == best.cost()
                && rival.symbol() != best.symbol()
                && rival.symbol().and_then(DefRef::parent) == owner
        });
    Some(best)
}
