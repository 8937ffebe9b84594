//! What a type is made of: its supertypes, and the blocks elsewhere that add to it.

use std::rc::Rc;

use sliver_model::{Attachment, Kind};

use super::{
    Evaluator, Value,
    attachments::Attachments,
    generics::{Binding, bind_params},
};
use crate::{DefRef, ProvidedName, Unit, dependencies::all_members_of, unit::ExprRef};

const MAX_ANCESTORS: usize = 96;

/// A type and all its supertypes, in the order in which members are looked up.
#[derive(Default)]
pub struct Lineage<'w> {
    pub ancestors: Vec<Ancestor<'w>>,
    /// Supertypes that are not classes: records, functions, and those that are external or unknown.
    pub others: Vec<Value<'w>>,
}

#[derive(Clone)]
pub struct Ancestor<'w> {
    pub def: DefRef<'w>,
    /// In terms of the first type's own parameters.
    pub args: Rc<[Value<'w>]>,
    pub distance: u32,
}

/// An attachment, with its owner as that block writes it.
#[derive(Clone)]
pub struct Attached<'w> {
    pub unit: &'w Unit,
    pub block: &'w Attachment,
    pub owner: Value<'w>,
}

impl<'w> Lineage<'w> {
    /// The class that `super(…)` constructs.
    pub fn base(&self) -> Option<DefRef<'w>> {
        self.ancestors
            .get(1)
            .map(|base| base.def)
            .filter(|base| base.get().kind != Kind::Interface)
    }

    pub fn ancestor(&self, def: DefRef<'w>) -> Option<&Ancestor<'w>> {
        self.ancestors.iter().find(|ancestor| ancestor.def == def)
    }

    /// Whether it may have supertypes that cannot be seen.
    pub fn is_open(&self) -> bool {
        self.others.iter().any(|other| !other.is_known())
    }

    /// Keeping the last of each puts a shared base after all that derive from it.
    fn drop_repeated_ancestors(&mut self) {
        let all = std::mem::take(&mut self.ancestors);
        for (index, ancestor) in all.iter().enumerate() {
            if all[index + 1..]
                .iter()
                .any(|later| later.def == ancestor.def)
            {
                continue;
            }
            // A type may give its arguments to a base directly, and none to another that derives from it.
            let nearest = all
                .iter()
                .filter(|other| other.def == ancestor.def && !other.args.is_empty())
                .min_by_key(|other| other.distance);
            self.ancestors.push(Ancestor {
                args: nearest.unwrap_or(ancestor).args.clone(),
                ..*ancestor
            });
        }
    }
}

impl<'w> Ancestor<'w> {
    /// Its type arguments, once those of the first type are known.
    pub fn args_given(&self, bindings: &[Binding<'w>]) -> Rc<[Value<'w>]> {
        self.args
            .iter()
            .map(|arg| arg.substitute(bindings))
            .collect()
    }
}

impl<'w> Evaluator<'w> {
    pub fn lineage(&mut self, def: DefRef<'w>) -> Rc<Lineage<'w>> {
        if let Some(known) = self.lineages.get(&def.key()) {
            return known.clone();
        }
        let cuts_before = self.cuts;
        let mut lineage = Lineage::default();
        let args = self.values(def.unit, &def.get().type_params);
        self.climb(
            Ancestor {
                def,
                args,
                distance: 0,
            },
            &mut Vec::new(),
            &mut lineage,
        );
        lineage.drop_repeated_ancestors();
        let lineage = Rc::new(lineage);
        if self.cuts == cuts_before {
            self.lineages.insert(def.key(), lineage.clone());
        }
        lineage
    }

    fn climb(
        &mut self,
        ancestor: Ancestor<'w>,
        path: &mut Vec<DefRef<'w>>,
        lineage: &mut Lineage<'w>,
    ) {
        if path.contains(&ancestor.def) || lineage.ancestors.len() == MAX_ANCESTORS {
            return;
        }
        let bindings = bind_params(ancestor.def, &ancestor.args);
        let distance = ancestor.distance + 1;
        path.push(ancestor.def);
        lineage.ancestors.push(ancestor.clone());
        for written in self.supertypes(ancestor.def) {
            for supertype in written.substitute(&bindings).alternatives() {
                match supertype.clone() {
                    Value::Instance(def, args) => self.climb(
                        Ancestor {
                            def,
                            args,
                            distance,
                        },
                        path,
                        lineage,
                    ),
                    other => lineage.others.push(other),
                }
            }
        }
        path.pop();
        // A library's declarations leave out members and supertypes.
        if path
            .last()
            .is_none_or(|subtype| subtype.unit.is_in_repository())
            && let Some(external) = self.undeclared_instance(ancestor.def, &ancestor.args)
        {
            lineage.others.push(Value::External(external));
        }
    }

    /// A type's direct supertypes, in terms of its own parameters.
    pub fn supertypes(&mut self, def: DefRef<'w>) -> Vec<Value<'w>> {
        if let Some(supertypes) = self.reopened_supertypes(def) {
            return supertypes;
        }
        let mut supertypes = self.values(def.unit, &def.get().supertypes).to_vec();
        for merged in self.semantics.merged_declarations(def) {
            supertypes.extend_from_slice(&self.values(def.unit, &merged.get().supertypes));
        }
        for part in self.other_parts(def) {
            let own_params = self.values(def.unit, &def.get().type_params);
            let bindings = bind_params(part, &own_params);
            for supertype in self.values(part.unit, &part.get().supertypes).iter() {
                supertypes.push(supertype.substitute(&bindings));
            }
        }
        if def.get().is_partial {
            // Any part may name the base class, which has to come first.
            supertypes.sort_by_key(|one| {
                one.class()
                    .is_some_and(|it| it.get().kind == Kind::Interface)
            });
        }
        for attached in self.attachments(def).iter() {
            let Some(id) = attached.block.supertype else {
                continue;
            };
            let own_params = self.values(def.unit, &def.get().type_params);
            let bindings = self.bind_block_params(attached, &own_params);
            let implemented = self
                .eval(ExprRef {
                    unit: attached.unit,
                    id,
                })
                .value
                .substitute(&bindings);
            if implemented.is_known() {
                supertypes.push(implemented);
            }
        }
        supertypes
    }

    /// Binds the type parameters of a block to the arguments of an instance of its owner.
    pub(super) fn bind_block_params(
        &mut self,
        attached: &Attached<'w>,
        args: &[Value<'w>],
    ) -> Vec<Binding<'w>> {
        let mut bindings = Vec::new();
        if let Value::Instance(_, params) = &attached.owner {
            self.unify_each(params, args, &mut bindings);
        }
        bindings
    }

    /// The blocks, in any file, that add members or supertypes to a type. Its own come before those
    /// for a trait.
    pub(super) fn attachments(&mut self, def: DefRef<'w>) -> Rc<Attachments<'w>> {
        if !self.semantics.attaches_members() {
            return self.no_attachments.clone();
        }
        if let Some(known) = self.attached.get(&def.key()) {
            return known.clone();
        }
        // The owner's name may lead through this very type.
        self.attached.insert(def.key(), self.no_attachments.clone());
        let cuts_before = self.cuts;
        let mut attached = self.find_attachments(def);
        attached.sort_by_key(|attached| {
            (
                attached.unit.is_in_repository(),
                attached.block.supertype.is_some(),
            )
        });
        let attached = Rc::new(Attachments::new(attached));
        if self.cuts == cuts_before || !attached.is_empty() {
            self.attached.insert(def.key(), attached.clone());
        } else {
            self.attached.remove(&def.key());
        }
        attached
    }

    fn find_attachments(&mut self, def: DefRef<'w>) -> Vec<Attached<'w>> {
        let name = &def.get().name;
        let home = if def.unit.is_in_repository() {
            def.unit
        } else {
            self.unit
        };
        let mut units = match self.semantics.package_of(home) {
            Some(package) => self.providers(&ProvidedName::attachment(&package, name), home),
            None => Vec::new(),
        };
        if !def.unit.is_in_repository() {
            units.push(def.unit);
        }
        let mut attached = Vec::new();
        for unit in units {
            self.log_name(unit, &all_members_of(name));
            for block in unit.attachments_to(name) {
                let owner = self
                    .eval(ExprRef {
                        unit,
                        id: block.owner,
                    })
                    .value;
                if matches!(owner, Value::Instance(found, _) if found == def) {
                    attached.push(Attached { unit, block, owner });
                }
            }
        }
        attached
    }

    /// Every member that is declared for a type away from it.
    pub fn all_attached_members(&mut self, def: DefRef<'w>) -> Vec<DefRef<'w>> {
        let mut members = Vec::new();
        for &Attached { unit, block, .. } in self.attachments(def).iter() {
            members.extend(block.members.iter().map(|&id| DefRef { unit, id }));
        }
        members
    }

    /// Every member written inside a type.
    pub fn all_members(&mut self, def: DefRef<'w>) -> impl Iterator<Item = DefRef<'w>> + use<'w> {
        let mut parts = self.other_parts(def);
        parts.insert(0, def);
        for part in &parts {
            self.log_name(part.unit, &all_members_of(&def.get().name));
        }
        parts
            .into_iter()
            .flat_map(|part| part.unit.children(Some(part.id)))
            .filter(|member| member.get().is_member)
    }
}
