//! The result of evaluating an expression, and how far it can be trusted.

use super::{Value, generics::Binding};
use crate::DefRef;

#[derive(Clone, Default)]
pub struct Found<'w> {
    pub value: Value<'w>,
    /// The definition that the expression names.
    pub symbol: Option<DefRef<'w>>,
    /// Whether any step to the value was inferred, and not written.
    pub is_inferred: bool,
    /// Whether it may also be something that is not known, as `given ?? new A()` may.
    pub is_partial: bool,
}

impl<'w> From<Value<'w>> for Found<'w> {
    fn from(value: Value<'w>) -> Self {
        Self {
            value,
            ..Self::default()
        }
    }
}

impl<'w> Found<'w> {
    /// Any of several. The first that names a symbol of the repository names the whole.
    pub fn either(alternatives: Vec<Self>) -> Self {
        let symbols = alternatives.iter().filter_map(|found| found.symbol);
        let symbol = symbols.min_by_key(|symbol| !symbol.unit.is_in_repository());
        let is_inferred = alternatives.iter().any(|found| found.is_inferred);
        let has_unknown = alternatives
            .iter()
            .any(|found| found.is_partial || found.value.may_be_anything());
        let value = Value::union(alternatives.into_iter().map(|found| found.value));
        let is_partial = has_unknown || value.is_full_union();
        Self {
            value,
            symbol,
            is_inferred,
            is_partial,
        }
    }

    /// One value of several types. It is as sure as the surest of them.
    pub fn both(parts: Vec<Self>) -> Self {
        let is_partial = parts
            .iter()
            .all(|part| part.is_partial || !part.value.is_known());
        Self {
            is_partial,
            ..Self::either(parts)
        }
    }

    pub fn is_found(&self) -> bool {
        self.symbol.is_some() || self.value.is_known()
    }

    pub fn inferred(self) -> Self {
        Self {
            is_inferred: true,
            ..self
        }
    }

    /// A result is no surer than what it was derived from.
    pub fn reached_through(self, earlier: &Self) -> Self {
        Self {
            is_inferred: self.is_inferred || earlier.is_inferred,
            is_partial: self.is_partial || earlier.is_partial,
            ..self
        }
    }

    pub fn unnamed(self) -> Self {
        Self {
            symbol: None,
            ..self
        }
    }

    pub fn substitute(self, bindings: &[Binding<'w>]) -> Self {
        Self {
            value: self.value.substitute(bindings),
            ..self
        }
    }
}
