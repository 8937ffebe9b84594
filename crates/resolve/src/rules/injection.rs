//! The providers that the evaluator finds for injected names.

use sliver_model::{Expr, SymbolId, wiring::Place};

use super::Scan;
use crate::DefRef;

/// A place that asks for a name, and the function that provides it there.
pub struct Injection {
    pub place: Place,
    pub provider: SymbolId,
}

impl<'w> Scan<'_, 'w> {
    pub fn injections(&mut self) -> Vec<Injection> {
        let unit = self.unit();
        let mut found = Vec::new();
        for site in &unit.bodies.sites {
            let asked = self.expr(site.expr);
            if !matches!(asked.get(), Expr::Injected { .. }) {
                continue;
            }
            self.evaluator.refuel();
            if let Some(provider) = self.evaluator.eval(asked).symbol.and_then(DefRef::symbol) {
                let place = Place {
                    from: unit.symbol(site.from),
                    line: site.span.line,
                };
                found.push(Injection { place, provider });
            }
        }
        found
    }

    /// The providers that run for a function without its asking.
    pub fn automatic_providers(&mut self, function: DefRef<'w>) -> Vec<SymbolId> {
        self.evaluator.refuel();
        let providers = self.evaluator.automatic_providers(function);
        providers.into_iter().filter_map(DefRef::symbol).collect()
    }
}
