//! Functions and properties that are declared apart from a type, and used as its members.

use std::rc::Rc;

use sliver_model::{Expr, Extension};

use super::{Callable, Evaluator, Found, Value, conversions::UNSURE, overloads::MISFIT};
use crate::{DefRef, ProvidedName, Unit};

#[derive(Clone, Copy)]
pub struct ExtensionRef<'w> {
    def: DefRef<'w>,
    declared: &'w Extension,
}

/// An extension that takes a receiver, with the type parameters that this settles filled in.
struct Fitting<'w> {
    def: DefRef<'w>,
    value: Value<'w>,
    cost: u32,
}

impl<'w> Evaluator<'w> {
    /// Adds to a receiver's own `member` the extensions of that name that the file `from` sees.
    pub(super) fn with_extensions(
        &mut self,
        from: &'w Unit,
        receiver: &Value<'w>,
        name: &'w str,
        member: Found<'w>,
    ) -> Found<'w> {
        let mut fitting = self.fitting_extensions(from, receiver, name);
        fitting.sort_by_key(|extension| extension.cost);
        let Some(best) = fitting.first() else {
            return member;
        };
        let mut symbol = Some(best.def);
        let mut overloads = Vec::new();
        let is_function = matches!(best.value, Value::Function(_));
        match &member.value {
            Value::Function(own) if is_function => {
                symbol = member.symbol;
                overloads.extend_from_slice(own);
            }
            _ if is_function => {}
            _ if member.is_found() => return member,
            _ => {
                return Found {
                    symbol,
                    ..best.value.clone().into()
                };
            }
        }
        for extension in &fitting {
            if let Value::Function(signatures) = &extension.value {
                overloads.extend(signatures.iter().map(|callable| Callable {
                    def: Some(extension.def),
                    receiver_cost: Some(extension.cost),
                    ..callable.clone()
                }));
            }
        }
        Found {
            symbol,
            ..Value::Function(overloads.into()).into()
        }
    }

    fn fitting_extensions(
        &mut self,
        from: &'w Unit,
        receiver: &Value<'w>,
        name: &'w str,
    ) -> Vec<Fitting<'w>> {
        let mut fitting = Vec::new();
        if !can_be_extended(receiver) {
            return fitting;
        }
        for &ExtensionRef { def, declared } in self.extensions_named(name).iter() {
            let wanted = self.eval(def.expr(declared.receiver)).value;
            let cost = self.receiver_conversion(receiver, &wanted);
            if cost >= MISFIT || !self.sees_extension(from, def) {
                continue;
            }
            // A library's type may well have a member of its own with one of the usual names.
            if cost >= UNSURE && self.is_standard_name(name) {
                continue;
            }
            let mut bindings = Vec::new();
            self.unify(&wanted, receiver, &mut bindings);
            let value = self.eval(def.expr(declared.value)).value;
            fitting.push(Fitting {
                def,
                value: value.substitute(&bindings),
                cost,
            });
        }
        fitting
    }

    /// The repository's, and then the prelude's.
    fn extensions_named(&mut self, name: &'w str) -> Rc<[ExtensionRef<'w>]> {
        if let Some(known) = self.extensions.get(name) {
            return known.clone();
        }
        let mut units = self.providers(&ProvidedName::extension(name), self.unit);
        units.push(self.semantics.prelude());
        let mut found = Vec::new();
        for unit in units {
            self.log_name(unit, name);
            for declared in &unit.interface.extensions {
                let id = declared.def;
                if unit.interface.def(id).name == name {
                    let def = DefRef { unit, id };
                    found.push(ExtensionRef { def, declared });
                }
            }
        }
        let found: Rc<[_]> = found.into();
        self.extensions.insert(name, found.clone());
        found
    }

    fn sees_extension(&mut self, from: &'w Unit, extension: DefRef<'w>) -> bool {
        if extension.unit.is_prelude() {
            return true;
        }
        let namespace = extension.namespace();
        if extension.unit.id == from.id || self.sees_namespace(from, &namespace) {
            return true;
        }
        // It may be imported by its own name, or with the members of its class.
        let mut holders = [Some(extension), extension.parent()].into_iter().flatten();
        holders.any(|def| self.sees_namespace(from, &format!("{namespace}.{}", def.get().name)))
    }

    fn is_standard_name(&self, name: &str) -> bool {
        let prelude = &self.semantics.prelude().interface;
        let mut defs = prelude.defs.iter();
        defs.any(|def| def.name == name && matches!(prelude.expr(def.value), Expr::Function(_)))
    }
}

fn can_be_extended(receiver: &Value) -> bool {
    matches!(
        receiver.without_this(),
        Value::Instance(..)
            | Value::External(_)
            | Value::Param(_)
            | Value::Function(_)
            | Value::Record(..)
            | Value::Tuple(_)
            | Value::Union(_)
    )
}
