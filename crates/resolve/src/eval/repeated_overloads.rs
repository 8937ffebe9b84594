//! Leaves out the signatures of a function that no call can choose. Where each event has its own,
//! they differ only in literal types, which play no part in the choice, and the first wins a tie.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Callable, Evaluator, Value};
use crate::unit::DefKey;

/// Among fewer than this, choosing costs less than comparing them.
const MANY_OVERLOADS: usize = 24;

/// All that the choice of an overload sees of a signature.
#[derive(PartialEq, Eq, Hash)]
struct SignatureShape<'w> {
    params: Vec<ParamShape<'w>>,
    repeated_position: Option<usize>,
}

#[derive(PartialEq, Eq, Hash)]
struct ParamShape<'w> {
    name: &'w str,
    is_optional: bool,
    of_type: TypeShape,
}

#[derive(PartialEq, Eq, Hash)]
enum TypeShape {
    /// Every argument fits it equally.
    Opaque,
    External(Option<Rc<str>>),
    Instance(DefKey, Vec<TypeShape>),
    Function {
        param_count: usize,
    },
    Union(Vec<TypeShape>),
}

impl<'w> Evaluator<'w> {
    /// The last stays too, since it is the one that a mapped type takes.
    pub(super) fn without_repeats(&mut self, overloads: Vec<Callable<'w>>) -> Vec<Callable<'w>> {
        let chooses_by_fit_alone = !self.semantics.checks_applicability()
            && !self.semantics.converts_arguments()
            && !self.semantics.has_exact_types();
        if overloads.len() < MANY_OVERLOADS || !chooses_by_fit_alone {
            return overloads;
        }
        let last = overloads.len() - 1;
        let mut seen = FxHashSet::default();
        let mut kept = Vec::new();
        // This is done once for all calls, so the first of them does not pay for it.
        let fuel = self.fuel;
        for (position, callable) in overloads.into_iter().enumerate() {
            let is_new = self
                .shape_of(&callable)
                .is_none_or(|shape| seen.insert(shape));
            self.fuel = fuel;
            if is_new || position == last {
                kept.push(callable);
            }
        }
        kept
    }

    /// Gives `None` for one that cannot be compared.
    fn shape_of(&mut self, callable: &Callable<'w>) -> Option<SignatureShape<'w>> {
        if callable.def.is_some() {
            return None;
        }
        let cuts_before = self.cuts;
        let mut params = Vec::new();
        for (position, param) in callable.signature.params.iter().enumerate() {
            params.push(ParamShape {
                name: &param.name,
                is_optional: param.is_optional,
                of_type: TypeShape::of(&self.param(callable, position))?,
            });
        }
        if self.cuts != cuts_before {
            return None;
        }
        Some(SignatureShape {
            params,
            repeated_position: callable.signature.repeated_position(),
        })
    }
}

impl TypeShape {
    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Unknown | Value::Nothing | Value::Record(..) => Some(Self::Opaque),
            Value::External(external) => Some(Self::External(external.path.clone())),
            Value::Instance(def, args) => Some(Self::Instance(def.key(), Self::of_each(args)?)),
            Value::Function(overloads) => Some(Self::Function {
                param_count: overloads.first()?.signature.params.len(),
            }),
            Value::Union(values) => Some(Self::Union(Self::of_each(values)?)),
            _ => None,
        }
    }

    fn of_each(values: &[Value]) -> Option<Vec<Self>> {
        values.iter().map(Self::of).collect()
    }
}
