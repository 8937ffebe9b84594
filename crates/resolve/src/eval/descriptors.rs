//! Fields through which a library gives a class something else than what they hold, as an ORM does.
//!
//! A library's declarations ask for this by three members. A field whose class has `__get__` gives
//! instances what that returns. One whose class has `__set_name__` takes the class that it is read
//! from as its type argument. And a class that has `__related__` also has the members that other
//! files add to it.

use std::rc::Rc;

use sliver_model::{Kind, Space};

use super::{Call, Evaluator, External, Found, Value, generics::bind_params, members::Query};
use crate::{DefRef, ProvidedName, Side, unit::ExprRef};

impl<'w> Evaluator<'w> {
    /// What a member gives when it is read.
    pub(super) fn through_descriptor(
        &mut self,
        member: Found<'w>,
        query: Query<'_, 'w>,
    ) -> Found<'w> {
        let is_field = member
            .symbol
            .is_some_and(|def| def.get().kind == Kind::Field);
        if !is_field || !self.semantics.has_descriptors() || !member.value.is_known() {
            return member;
        }
        let mut read = Vec::new();
        for held in member.value.alternatives() {
            read.push(self.read_descriptor(held, query));
        }
        Found {
            value: Value::union(read.into_iter()),
            ..member
        }
    }

    fn read_descriptor(&mut self, held: &Value<'w>, query: Query<'_, 'w>) -> Value<'w> {
        let Value::Instance(class, args) = held else {
            return held.clone();
        };
        if query.side == Side::Instance && self.library_hook(*class, "__get__").is_some() {
            return match self.call_method(held, "__get__") {
                Value::Associated(owner, name) if !matches!(*owner, Value::Param(_)) => {
                    self.member(&owner, name, Space::ANY).value
                }
                Value::Param(_) | Value::Associated(..) => Value::External(External::returned()),
                value => value,
            };
        }
        // A field of any other class may merely keep a query, as a view's `queryset` does.
        if let Some(base) = self.base_with_owner(*class)
            && let Some(owner) = query.receiver.class()
            && self.library_hook(owner, "__related__").is_some()
        {
            return self.bound_to_owner(*class, args, base, query.receiver);
        }
        held.clone()
    }

    /// Such a class can also be given its owner when it is made: `PostQuerySet(self.model)`.
    pub(super) fn bound_to_first_argument(
        &mut self,
        instance: Value<'w>,
        call: &Call<'w>,
    ) -> Value<'w> {
        if self.semantics.has_descriptors()
            && let (Value::Instance(class, args), Some(&first)) = (&instance, call.args.first())
            && !class.get().supertypes.is_empty()
            && let Some(base) = self.base_with_owner(*class)
            && let owner @ (Value::Static(_) | Value::ClassOf(_)) =
                self.eval(call.callee.at(first)).value
        {
            let owner = self.instantiate(&owner, &Rc::default());
            return self.bound_to_owner(*class, args, base, &owner);
        }
        instance
    }

    fn base_with_owner(&mut self, class: DefRef<'w>) -> Option<DefRef<'w>> {
        self.library_hook(class, "__set_name__")?.parent()
    }

    /// An instance in which the open type argument of its `base` is `owner`.
    fn bound_to_owner(
        &mut self,
        class: DefRef<'w>,
        args: &Rc<[Value<'w>]>,
        base: DefRef<'w>,
        owner: &Value<'w>,
    ) -> Value<'w> {
        let held = Value::Instance(class, args.clone());
        let lineage = self.lineage(class);
        let Some(ancestor) = lineage.ancestor(base) else {
            return held;
        };
        let written = ancestor.args_given(&bind_params(class, args));
        if !matches!(written.first(), Some(Value::Param(_))) {
            return held;
        }
        let owner = [owner.clone()];
        let mut bindings = Vec::new();
        self.unify_each(&ancestor.args, &owner, &mut bindings);
        let own_params = self.values(class.unit, &class.get().type_params);
        let mut bound: Vec<_> = own_params
            .iter()
            .map(|param| param.substitute(&bindings))
            .collect();
        if bound.is_empty() {
            bound.push(Value::Instance(base, owner.into()));
        }
        Value::Instance(class, bound.into())
    }

    /// A member that some file gives to this class, or to one above it.
    pub(super) fn related_member(&mut self, class: DefRef<'w>, name: &str) -> Option<Found<'w>> {
        if !self.semantics.has_descriptors() || class.unit.is_prelude() {
            return None;
        }
        let hook = self.library_hook(class, "__related__")?;
        let lineage = self.lineage(class);
        for unit in self.providers(&ProvidedName::added_member(name), class.unit) {
            self.log_name(unit, name);
            for added in &unit.interface.added_members {
                if added.name != name {
                    continue;
                }
                let owner = self
                    .eval(ExprRef {
                        unit,
                        id: added.owner,
                    })
                    .value;
                let owner = self.instantiate(&owner, &Rc::default()).class();
                if owner.is_some_and(|owner| lineage.ancestor(owner).is_some()) {
                    // It is the library that makes the member, so its sites stay external.
                    return Some(Found {
                        symbol: Some(hook),
                        ..self.eval(ExprRef {
                            unit,
                            id: added.value,
                        })
                    });
                }
            }
        }
        None
    }

    /// The member of that name in a declared class that this one is, or derives from.
    fn library_hook(&mut self, class: DefRef<'w>, name: &str) -> Option<DefRef<'w>> {
        if class.unit.is_prelude() {
            return None;
        }
        let lineage = self.lineage(class);
        let ancestors = lineage.ancestors.iter().map(|ancestor| ancestor.def);
        ancestors
            .filter(|def| def.unit.library.is_some())
            .find_map(|def| def.unit.children_named(Some(def.id), name).next())
    }
}
