//! Parameters that a framework fills by their names, from the nearest provider of each name.
//!
//! The search goes through the classes around the function, its module, and then the shared module
//! of each folder above it.

use sliver_model::{Expr, Provider, Space, paths};

use super::{Evaluator, Found, Value};
use crate::{DefRef, Unit, dependencies::ALL_PROVIDERS, unit::ExprRef};

/// Where providers are looked for: directly in a class, or at the top level of a file.
#[derive(Clone, Copy)]
struct Scope<'w> {
    unit: &'w Unit,
    class: Option<DefRef<'w>>,
}

#[derive(Clone, Copy)]
struct ProviderRef<'w> {
    function: DefRef<'w>,
    provider: &'w Provider,
}

impl<'w> Evaluator<'w> {
    /// The provider of a name that `asker` asks for, and the value that it provides.
    pub(super) fn injected(&mut self, asker: ExprRef<'w>, name: &str) -> Found<'w> {
        let Expr::Def(id) = *asker.get() else {
            return Found::default();
        };
        let asker = DefRef {
            unit: asker.unit,
            id,
        };
        let Some(ProviderRef { function, provider }) = self.nearest_provider(asker, name) else {
            return Found::default();
        };
        self.log_name(function.unit, &function.get().name);
        Found {
            symbol: Some(function),
            ..self.eval(function.expr(provider.value)).inferred()
        }
    }

    /// The providers that run for a function without its asking.
    pub fn automatic_providers(&mut self, asker: DefRef<'w>) -> Vec<DefRef<'w>> {
        let mut found = Vec::new();
        for scope in self.scopes_around(asker) {
            for ProviderRef { provider, .. } in self.providers_in(scope) {
                if !provider.is_automatic {
                    continue;
                }
                // A nearer one of the same name runs in its place.
                if let Some(nearest) = self.nearest_provider(asker, &provider.name)
                    && !found.contains(&nearest.function)
                {
                    found.push(nearest.function);
                }
            }
        }
        found
    }

    /// A provider that asks for its own name gets the one that it overrides.
    fn nearest_provider(&mut self, asker: DefRef<'w>, name: &str) -> Option<ProviderRef<'w>> {
        for scope in self.scopes_around(asker) {
            let mut candidates = self.providers_in(scope);
            candidates.retain(|found| found.provider.name == name);
            if candidates.is_empty() && scope.class.is_none() {
                candidates.extend(self.imported_provider(scope.unit, name));
            }
            if let Some(found) = candidates
                .into_iter()
                .rfind(|found| found.function != asker)
            {
                return Some(found);
            }
        }
        None
    }

    fn providers_in(&mut self, scope: Scope<'w>) -> Vec<ProviderRef<'w>> {
        let Scope { unit, class } = scope;
        self.log_name(unit, ALL_PROVIDERS);
        let mut found = Vec::new();
        for provider in &unit.interface.providers {
            let function = DefRef {
                unit,
                id: provider.function,
            };
            if function.parent() == class {
                found.push(ProviderRef { function, provider });
            }
        }
        found
    }

    fn imported_provider(&mut self, unit: &'w Unit, name: &str) -> Option<ProviderRef<'w>> {
        let function = self.export(unit, name, Space::VALUE).symbol?;
        let scope = Scope {
            unit: function.unit,
            class: None,
        };
        // One that states a name goes by that alone.
        self.providers_in(scope).into_iter().find(|found| {
            let provided = &found.provider.name;
            found.function == function && (provided == name || *provided == function.get().name)
        })
    }

    /// Nearest first.
    fn scopes_around(&mut self, asker: DefRef<'w>) -> Vec<Scope<'w>> {
        let mut scopes = Vec::new();
        let Some(shared_module) = self.semantics.shared_provider_module(asker) else {
            return scopes;
        };
        let mut outer = asker.parent();
        while let Some(class) = outer {
            for ancestor in &self.lineage(class).ancestors {
                scopes.push(Scope {
                    unit: ancestor.def.unit,
                    class: Some(ancestor.def),
                });
            }
            outer = class.parent();
        }
        let units = self.provider_files(asker.unit, shared_module);
        scopes.extend(units.into_iter().map(|unit| Scope { unit, class: None }));
        scopes
    }

    fn provider_files(&mut self, from: &'w Unit, shared_module: &str) -> Vec<&'w Unit> {
        if let Some(known) = self.provider_files.get(&from.id) {
            return known.clone();
        }
        let mut units = Vec::new();
        self.add_provider_module(from, &mut units);
        for folder in paths::ancestors(&from.path) {
            if let Value::File(unit) = self.submodule(folder, shared_module).value {
                self.add_provider_module(unit, &mut units);
            }
        }
        self.provider_files.insert(from.id, units.clone());
        units
    }

    /// Adds a file, and after it those whose providers it takes in whole.
    fn add_provider_module(&mut self, unit: &'w Unit, units: &mut Vec<&'w Unit>) {
        if units.iter().any(|listed| listed.id == unit.id) {
            return;
        }
        units.push(unit);
        self.log_name(unit, ALL_PROVIDERS);
        for &id in &unit.interface.provider_modules {
            if let Value::File(taken) = self.eval(ExprRef { unit, id }).value {
                self.step(|this| this.add_provider_module(taken, units));
            }
        }
    }
}
