//! What a name can be looked up on: the implicit receivers, and the forms that one value takes.

use sliver_model::{Expr, ExprId, OBJECT_OF_CLASS, Space, Undeclared};

use super::Searcher;
use crate::{
    DefRef,
    eval::{Evaluator, Found, Value},
    unit::ExprRef,
};

impl<'w> Evaluator<'w> {
    /// Evaluates an [`Expr::Given`].
    pub(in crate::eval) fn given(
        &mut self,
        function: ExprRef<'w>,
        what: Undeclared,
        otherwise: ExprRef<'w>,
    ) -> Found<'w> {
        let function = self.eval(function);
        let Some(callable) = self.callables(&function.value).into_iter().next() else {
            // Nearly every lambda that uses its parameter has one, but few have a receiver.
            return match what {
                Undeclared::Receiver if otherwise.id.is_known() => Found {
                    is_partial: true,
                    ..self.eval(otherwise)
                },
                _ => Found::default(),
            };
        };
        let signature = callable.signature;
        let value = match what {
            Undeclared::Receiver if signature.receiver.is_known() => {
                let declared = self.eval(callable.expr(signature.receiver));
                declared.value.substitute(&callable.bindings)
            }
            Undeclared::OnlyParameter if !signature.params.is_empty() => self.param(&callable, 0),
            _ => return self.eval(otherwise),
        };
        Found::from(value).reached_through(&function)
    }

    /// Whether a value could be of any type.
    pub(super) fn is_untyped(&mut self, value: &Value<'w>) -> bool {
        match value {
            Value::Unknown | Value::Nothing => true,
            // A constant or a property of a library has a path, but that is not its type's.
            Value::External(external) => !external.is_type(),
            // It may be a parameter that a call failed to infer.
            Value::Param(param) => match self.bound(*param) {
                Value::Unknown => true,
                bound => bound.class().is_some_and(|class| self.is_root_class(class)),
            },
            _ => false,
        }
    }

    pub(super) fn is_root_class(&self, class: DefRef<'w>) -> bool {
        class.unit.is_prelude() && self.semantics.root_type() == Some(&class.get().name)
    }

    /// The object that the name of a class stands for.
    pub(super) fn object_of(&mut self, class: DefRef<'w>) -> Option<Value<'w>> {
        let Expr::Record(record) = class.value().get() else {
            return None;
        };
        let object = record.get(OBJECT_OF_CLASS, Space::VALUE).next()?;
        Some(self.eval(class.expr(object)).value)
    }

    /// The type that a value is declared to have, as far as one type can say it.
    pub(super) fn static_type(&mut self, value: &Value<'w>) -> Value<'w> {
        match value.without_this() {
            Value::Static(class) => self.object_of(*class).unwrap_or_default(),
            Value::Union(values) => {
                let types: Vec<_> = values.iter().map(|one| self.static_type(one)).collect();
                self.common_supertype(&types).unwrap_or(value.clone())
            }
            plain => plain.clone(),
        }
    }

    fn common_supertype(&mut self, types: &[Value<'w>]) -> Option<Value<'w>> {
        let Value::Instance(first, _) = types.first()? else {
            return None;
        };
        let mut lineages = Vec::new();
        for one in types {
            lineages.push(self.lineage(one.class()?));
        }
        let ancestors = self.lineage(*first);
        let common = ancestors.ancestors.iter().find(|ancestor| {
            let mut all = lineages.iter();
            all.all(|lineage| lineage.ancestor(ancestor.def).is_some())
        })?;
        // An empty list says nothing of the items, so the arguments come from a type that does.
        let mut best = None;
        for one in types {
            let args = self.args_as(one, common.def)?;
            if best.is_none() || args.iter().all(|arg| !self.is_untyped(arg)) {
                best = Some(args);
            }
        }
        Some(Value::Instance(common.def, best?))
    }
}

impl<'w> Searcher<'_, 'w> {
    pub(super) fn items_of(&mut self, tuple: ExprId) -> Vec<Found<'w>> {
        let Expr::Tuple(ids) = self.expr.at(tuple).get() else {
            return Vec::new();
        };
        let items = ids.iter().map(|&id| self.evaluator.eval(self.expr.at(id)));
        items.collect()
    }

    /// Without the lambdas that have none.
    pub(super) fn implicit_receivers(&mut self) -> Vec<Found<'w>> {
        let mut receivers = self.items_of(self.search.implicit_receivers);
        receivers.retain(|receiver| !matches!(receiver.value, Value::Nothing));
        receivers
    }

    /// The values whose members a receiver offers. A class offers those of its companion, and of
    /// the companions of its supertypes.
    pub(super) fn forms_of(&mut self, receiver: &Found<'w>) -> Vec<Found<'w>> {
        let evaluator = &mut *self.evaluator;
        let form = |value| Found::from(value).reached_through(receiver);
        let mut forms = Vec::new();
        match &receiver.value {
            Value::Static(named) => {
                // An alias stands for its class.
                let class = evaluator.open_instance(*named).class().unwrap_or(*named);
                for ancestor in &evaluator.lineage(class).ancestors {
                    forms.extend(evaluator.object_of(ancestor.def).map(form));
                }
                forms.push(receiver.clone());
            }
            Value::Union(_) => {
                let common = evaluator.static_type(&receiver.value);
                let is_partial = receiver.is_partial || common.alternatives().len() > 1;
                for value in common.alternatives() {
                    forms.push(Found {
                        is_partial,
                        ..form(value.clone())
                    });
                }
            }
            _ => forms.push(receiver.clone()),
        }
        forms
    }
}
