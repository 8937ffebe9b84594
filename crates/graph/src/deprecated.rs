//! Wrappers that go once nothing calls them.

use sliver_model::{Result, Symbol, shorten};

use crate::{Graph, Guard};

pub struct Traits {
    pub invariants: Vec<String>,
    pub effects: Vec<&'static str>,
    pub external: Vec<String>,
}

#[deprecated(note = "use symbol.role == Role::Test")]
pub fn is_test(symbol: &Symbol) -> bool {
    symbol.role == sliver_model::Role::Test
}

impl Graph<'_> {
    #[deprecated(note = "use Graph::behaviour, and word its first three guards")]
    pub fn traits(&self, symbol: &Symbol) -> Result<Traits> {
        let behaviour = self.behaviour(symbol)?;
        let when = |condition: &Option<String>| match condition {
            Some(condition) => format!(" if {}", shorten(condition, 50)),
            None => String::new(),
        };
        let phrase = |guard: &Guard| match guard {
            Guard::Asserts { condition } => format!("asserts {}", shorten(condition, 50)),
            Guard::Throws { error, condition } => format!("throws {error}{}", when(condition)),
            Guard::Panics { condition } => format!("panics{}", when(condition)),
        };
        Ok(Traits {
            invariants: behaviour.guards.iter().take(3).map(phrase).collect(),
            effects: behaviour
                .effects
                .iter()
                .map(|effect| effect.label())
                .collect(),
            external: behaviour.external,
        })
    }
}
