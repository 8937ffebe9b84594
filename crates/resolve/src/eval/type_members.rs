//! Finds a member of a type: its own, an inherited one, or one that another value lends it.

use std::rc::Rc;

use sliver_model::{Expr, Kind, Space};

use super::{
    Evaluator, External, Found, Value,
    generics::{Binding, Variable, bind_base_params, bind_params},
    lineage::Attached,
    members::Query,
};
use crate::{DefRef, MethodChoice, Side};

impl<'w> Evaluator<'w> {
    pub(super) fn type_member(
        &mut self,
        def: DefRef<'w>,
        args: &Rc<[Value<'w>]>,
        query: Query<'_, 'w>,
    ) -> Found<'w> {
        if let Some(member) = self.reopened_member(def, query) {
            return member;
        }
        if let Some(member) = self.member_in_lineage(def, args, query) {
            return self.through_descriptor(member.substitute(&bind_base_params(def, args)), query);
        }
        if let Some(member) = self.related_member(def, query.name) {
            return member;
        }
        let lineage = self.lineage(def);
        let bindings = bind_params(def, args);
        let inherited = self.first_found(&lineage.others, |this, other| {
            this.find(
                &other.substitute(&bindings),
                Query {
                    is_inherited: false,
                    ..query
                },
            )
        });
        if inherited.is_found() {
            return inherited;
        }
        let lent = self.lent_member(def, args, query);
        if lent.is_found() {
            return lent;
        }
        // What a library's type lends may be the repository's, whatever else that library has.
        if def.unit.library.is_some()
            && (lent.is_partial || matches!(lent.value, Value::External(_)))
        {
            return lent;
        }
        if let Some(member) = self.root_member(query) {
            return member;
        }
        let given: &[Value] = match query.side {
            Side::Static => &[],
            Side::Instance => args,
        };
        if let Some(external) = self.undeclared_instance(def, given) {
            let added = self.augmentation(&def.get().name, query.name, query.space);
            if added.is_found() {
                return added;
            }
            return Value::External(external.member(query.name, self.semantics)).into();
        }
        if !def.unit.is_prelude() {
            return inherited;
        }
        let added = self.augmentation(&def.get().name, query.name, query.space);
        if added.is_found() {
            return added;
        }
        if query.space.meets(Space::VALUE) && self.semantics.is_dictionary(def.get()) {
            let entry = self.dictionary_entry(&Value::Instance(def, args.clone()), query.name);
            if entry.is_known() {
                return entry.into();
            }
        }
        // The prelude leaves out most members. But a type with an index signature, or a pointer to
        // something unknown, has members that are not its own.
        let is_open = lent.is_partial
            || query.space.meets(Space::VALUE) && self.semantics.is_dictionary(def.get());
        Value::External(if is_open {
            External::returned()
        } else {
            External::standard_member()
        })
        .into()
    }

    /// A member that the type, or one of the classes above it, declares.
    fn member_in_lineage(
        &mut self,
        def: DefRef<'w>,
        args: &Rc<[Value<'w>]>,
        query: Query<'_, 'w>,
    ) -> Option<Found<'w>> {
        let wants_method = query.space.meets(Space::METHOD.or(Space::ASSOCIATED))
            && !query.space.meets(Space::VALUE);
        let gathers_overloads =
            wants_method && self.semantics.method_choice() == MethodChoice::ByArguments;
        // A field that is only ever set to something unknown may have its type in a supertype.
        let is_settled = |found: &[Found]| {
            !gathers_overloads && found.iter().any(|member| member.value.is_known())
        };
        let mut found = if query.is_inherited {
            Vec::new()
        } else {
            self.own_members(def, args, query)
        };
        if is_settled(&found) {
            return Some(found.swap_remove(0));
        }
        let bindings = bind_params(def, args);
        for ancestor in self.lineage(def).ancestors.iter().skip(1) {
            found.extend(self.own_members(ancestor.def, &ancestor.args_given(&bindings), query));
            if is_settled(&found) {
                break;
            }
        }
        let nearest = found.first()?;
        if gathers_overloads && matches!(nearest.value, Value::Function(_)) {
            return Some(Found {
                value: all_overloads(&found),
                ..*nearest
            });
        }
        let typed = found
            .iter()
            .find(|member| member.value.is_known())
            .unwrap_or(nearest);
        let is_partial = nearest.is_partial || typed.is_partial;
        Some(Found {
            value: typed.value.clone(),
            is_partial,
            ..*nearest
        })
    }

    /// A member of the value that this type points to. It is partial if that value is not known.
    fn lent_member(
        &mut self,
        def: DefRef<'w>,
        args: &Rc<[Value<'w>]>,
        query: Query<'_, 'w>,
    ) -> Found<'w> {
        let Some(deref) = self.semantics.deref_method() else {
            return Found::default();
        };
        if query.name == deref || query.side == Side::Static {
            return Found::default();
        }
        let pointer = Value::Instance(def, args.clone());
        let Value::Function(overloads) = self
            .member(&pointer, deref, Space::VALUE.or(Space::METHOD))
            .value
        else {
            return Found::default();
        };
        let Some(deref) = overloads.first() else {
            return Found::default();
        };
        let target = self.returned(deref).value;
        if !target.is_known() {
            return Found {
                is_partial: target.may_be_anything(),
                ..Found::default()
            };
        }
        let member = self.member(&target, query.name, query.space);
        let is_missing = member.symbol.is_none() && matches!(member.value, Value::Unknown);
        Found {
            is_partial: member.is_partial || is_missing,
            ..member
        }
    }

    pub fn is_root_member(&mut self, name: &str) -> bool {
        let query = Query::new(&Value::Unknown, name, Space::ANY);
        self.root_member(query).is_some()
    }

    /// A member that every value has.
    pub(super) fn root_member(&mut self, query: Query<'_, 'w>) -> Option<Found<'w>> {
        let root = self
            .in_prelude(self.semantics.root_type()?, Space::TYPE)
            .symbol?;
        self.own_members(root, &[], query).pop()
    }

    /// The members of that name that a type has without inheriting them.
    pub(super) fn own_members(
        &mut self,
        def: DefRef<'w>,
        args: &[Value<'w>],
        query: Query<'_, 'w>,
    ) -> Vec<Found<'w>> {
        let mut found = Vec::new();
        for part in [def].into_iter().chain(self.other_parts(def)) {
            for member in self.declared_members(part, query) {
                found.push(
                    self.definition(member)
                        .substitute(&with_receiver(bind_params(part, args), query)),
                );
            }
        }
        if found.is_empty()
            && let Expr::Record(record) = def.value().get()
        {
            let member = self.record_member(def.unit, record, query.name, query.space);
            if member.is_found() {
                found.push(member.substitute(&with_receiver(bind_params(def, args), query)));
            }
        }
        for (attached, member) in self.attachments(def).named(query.name) {
            found.extend(self.attached_member(attached, member, args, query));
        }
        found
    }

    /// The members of that name in one attachment.
    pub(super) fn attached_members(
        &mut self,
        attached: &Attached<'w>,
        args: &[Value<'w>],
        query: Query<'_, 'w>,
    ) -> Vec<Found<'w>> {
        let mut found = Vec::new();
        for &id in &attached.block.members {
            let member = DefRef {
                unit: attached.unit,
                id,
            };
            if member.get().name == query.name {
                found.extend(self.attached_member(attached, member, args, query));
            }
        }
        found
    }

    fn attached_member(
        &mut self,
        attached: &Attached<'w>,
        member: DefRef<'w>,
        args: &[Value<'w>],
        query: Query<'_, 'w>,
    ) -> Option<Found<'w>> {
        self.log_name(attached.unit, query.name);
        if !member.get().space.meets(query.space) {
            return None;
        }
        let bindings = self.bind_block_params(attached, args);
        let mut found = self.definition(member);
        // An associated type may be written in terms of the block's parameters, which are only
        // known here.
        if member.get().kind == Kind::Type {
            found.value = Value::ClassOf(self.instantiate(&found.value, &Rc::default()).into());
        }
        Some(found.substitute(&with_receiver(bindings, query)))
    }

    /// The members of that name written inside a definition, or inside one that merges with it.
    pub(super) fn declared_members(
        &mut self,
        owner: DefRef<'w>,
        query: Query<'_, 'w>,
    ) -> Vec<DefRef<'w>> {
        self.log_name(owner.unit, query.name);
        let mut members = Vec::new();
        for holder in [owner]
            .into_iter()
            .chain(self.semantics.merged_declarations(owner))
        {
            for member in owner.unit.children_named(Some(holder.id), query.name) {
                let declared = member.get();
                if declared.is_member
                    && declared.space.meets(query.space)
                    && self
                        .semantics
                        .is_on_side(owner.get(), holder.get(), declared, query.side)
                {
                    members.push(member);
                }
            }
        }
        members
    }
}

pub(super) fn with_receiver<'w>(
    mut bindings: Vec<Binding<'w>>,
    query: Query<'_, 'w>,
) -> Vec<Binding<'w>> {
    bindings.push(Binding {
        variable: Variable::Receiver,
        value: query.receiver.clone(),
    });
    bindings
}

pub(super) fn all_overloads<'w>(members: &[Found<'w>]) -> Value<'w> {
    let mut all = Vec::new();
    for member in members {
        if let Value::Function(overloads) = &member.value {
            all.extend_from_slice(overloads);
        }
    }
    Value::Function(all.into())
}
