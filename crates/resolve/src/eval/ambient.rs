//! What a file declares for all others: global names, and members that it adds to a library's types.

use sliver_model::Space;

use super::{Evaluator, External, Found, Value};
use crate::{GlobalName, ProvidedName, unit::ExprRef};

impl<'w> Evaluator<'w> {
    /// What a name means that is neither bound nor in the prelude.
    pub(super) fn ambient_name(&mut self, name: &str, space: Space) -> Found<'w> {
        if !self.semantics.has_ambient_declarations() || self.semantics.is_builtin(name) {
            return Found::default();
        }
        let known = self.semantics.global_name(name);
        if known == Some(GlobalName::GlobalObject) {
            return Found::default();
        }
        let declared = self.declared_global(name, space);
        if declared.is_found() {
            return declared;
        }
        match known {
            Some(GlobalName::Module(path)) => Value::External(External::module(path)).into(),
            Some(GlobalName::ExportOf(path)) => {
                self.external_member(&External::module(path), name, space)
            }
            Some(GlobalName::GlobalObject) | None => declared,
        }
    }

    fn declared_global(&mut self, name: &str, space: Space) -> Found<'w> {
        let units = self.providers_in_any_language(&ProvidedName::global(name), self.unit);
        self.first_found(units, |this, unit| {
            this.log_name(unit, name);
            this.record_member(unit, &unit.interface.globals, name, space)
        })
    }

    /// A member that the repository adds to an external value's type.
    pub(super) fn added_member(&mut self, of: &External, name: &str, space: Space) -> Found<'w> {
        if !self.semantics.has_ambient_declarations() {
            return Found::default();
        }
        let Some(owner) = of.last_name() else {
            return Found::default();
        };
        let added = self.augmentation(self.semantics.type_of_global(owner), name, space);
        let is_global_object = of.top_module() == Some(owner)
            && self.semantics.global_name(owner) == Some(GlobalName::GlobalObject);
        if added.is_found() || !is_global_object || self.semantics.is_builtin(name) {
            return added;
        }
        self.declared_global(name, space)
    }

    /// A member that the repository adds to the types of this name that are not its own.
    pub(super) fn augmentation(&mut self, owner: &str, name: &str, space: Space) -> Found<'w> {
        // Only types are augmented, and most owners are modules or variables.
        if !self.semantics.has_ambient_declarations() || !owner.starts_with(char::is_uppercase) {
            return Found::default();
        }
        let units = self.providers_in_any_language(&ProvidedName::augmentation(owner), self.unit);
        self.first_found(units, |this, unit| {
            this.log_name(unit, owner);
            let declarations = unit.interface.augmentations.get(owner, Space::TYPE);
            this.first_found(declarations, |this, id| {
                let declared = this.eval(ExprRef { unit, id }).value;
                let instance = this.instantiate(&declared, &Default::default());
                this.member(&instance, name, space)
            })
        })
    }
}
