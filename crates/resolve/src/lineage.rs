//! What a type is made of: its supertypes, and the blocks elsewhere that add to it.

use std::rc::Rc;

use sliver_model::{Attachment, Kind};

use crate::{
    Unit,
    evaluator::Evaluator,
    keys::{Offer, all_members},
    modules,
    unit::{DefRef, ExprRef},
    value::{ParamKey, Value, bind_params},
};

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

impl<'w> Lineage<'w> {
    /// The class that `super(…)` constructs.
    pub fn base(&self) -> Option<DefRef<'w>> {
        self.ancestors
            .get(1)
            .map(|base| base.def)
            .filter(|base| base.get().kind != Kind::Interface)
    }

    /// Whether it may have supertypes that cannot be seen.
    pub fn is_open(&self) -> bool {
        self.others.iter().any(|other| !other.is_known())
    }
}

/// An attachment, with its owner as that block writes it.
#[derive(Clone)]
pub struct Attached<'w> {
    pub unit: &'w Unit,
    pub block: &'w Attachment,
    pub owner: Value<'w>,
}

impl<'w> Evaluator<'w> {
    /// Binds the parameters in an attachment's owner to the arguments of an instance.
    pub fn unify_args(
        &mut self,
        written: &Value<'w>,
        args: &[Value<'w>],
        bindings: &mut Vec<(ParamKey, Value<'w>)>,
    ) {
        if let Value::Instance(_, params) = written {
            params
                .iter()
                .zip(args)
                .for_each(|(param, arg)| self.unify(param, arg, bindings));
        }
    }

    /// The blocks, in any file, that add members or supertypes to a type. Its own come before those for a trait.
    pub fn attachments(&mut self, def: DefRef<'w>) -> Rc<[Attached<'w>]> {
        if !self.rules.attaches_members {
            return Rc::default();
        } else if let Some(known) = self.attached.get(&def.key()) {
            return known.clone();
        }
        // The owner's name may lead through this very type.
        self.attached.insert(def.key(), Rc::default());
        let (name, home) = (
            &def.get().name,
            if def.unit.is_prelude() {
                self.unit
            } else {
                def.unit
            },
        );
        let mut units = modules::package_of(home).map_or_else(Vec::new, |package| {
            self.providers(&Offer::attachment(&package, name), home)
        });
        units.extend(def.unit.is_prelude().then_some(def.unit));
        let (mut attached, cuts) = (Vec::new(), self.cuts);
        for unit in units {
            self.log_name(unit, &all_members(name));
            for block in unit
                .facts
                .attachments
                .iter()
                .filter(|block| block.owner_name == name)
            {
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
        attached.sort_by_key(|attached| {
            (
                !attached.unit.is_prelude(),
                attached.block.supertype.is_some(),
            )
        });
        let attached: Rc<[_]> = attached.into();
        if self.cuts == cuts || !attached.is_empty() {
            self.attached.insert(def.key(), attached.clone());
        } else {
            self.attached.remove(&def.key());
        }
        attached
    }

    /// A type's direct supertypes, in terms of its own parameters.
    pub fn supertypes(&mut self, def: DefRef<'w>) -> Vec<Value<'w>> {
        let declared = def.get();
        let mut supertypes = self
            .values(def.expr(sliver_model::UNKNOWN), &declared.supertypes)
            .to_vec();
        if self.rules.merges_declarations {
            for namesake in def
                .unit
                .children(declared.parent, Some(&declared.name))
                .filter(|namesake| *namesake != def)
            {
                supertypes.extend(
                    self.values(def.expr(sliver_model::UNKNOWN), &namesake.get().supertypes)
                        .iter()
                        .cloned(),
                );
            }
        }
        for Attached { unit, block, owner } in self.attachments(def).iter() {
            if let Some(id) = block.supertype {
                let (own, mut bindings) = (
                    self.values(def.expr(sliver_model::UNKNOWN), &declared.type_params),
                    Vec::new(),
                );
                self.unify_args(owner, &own, &mut bindings);
                let implemented = self.eval(ExprRef { unit, id }).value.substitute(&bindings);
                supertypes.extend(implemented.is_known().then_some(implemented));
            }
        }
        supertypes
    }

    pub fn lineage(&mut self, def: DefRef<'w>) -> Rc<Lineage<'w>> {
        if let Some(known) = self.lineages.get(&def.key()) {
            return known.clone();
        }
        let (mut lineage, cuts) = (Lineage::default(), self.cuts);
        let args = self.values(def.expr(sliver_model::UNKNOWN), &def.get().type_params);
        self.climb(
            Ancestor {
                def,
                args,
                distance: 0,
            },
            &mut Vec::new(),
            &mut lineage,
        );
        // Keeping the last of each puts a shared base after all that derive from it, as Python's order does.
        let all = std::mem::take(&mut lineage.ancestors);
        let is_last = |index: usize| {
            all[index + 1..]
                .iter()
                .all(|later| later.def != all[index].def)
        };
        lineage.ancestors = (0..all.len())
            .filter(|&index| is_last(index))
            .map(|index| all[index].clone())
            .collect();
        let lineage = Rc::new(lineage);
        if self.cuts == cuts {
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
        path.push(ancestor.def);
        lineage.ancestors.push(ancestor.clone());
        for supertype in self.supertypes(ancestor.def) {
            for supertype in supertype.substitute(&bindings).alternatives() {
                match supertype.clone() {
                    Value::Instance(def, args) => self.climb(
                        Ancestor {
                            def,
                            args,
                            distance: ancestor.distance + 1,
                        },
                        path,
                        lineage,
                    ),
                    other => lineage.others.push(other),
                }
            }
        }
        path.pop();
    }

    /// Every member written inside a type.
    pub fn all_members(&mut self, def: DefRef<'w>) -> impl Iterator<Item = DefRef<'w>> + use<'w> {
        self.log_name(def.unit, &all_members(&def.get().name));
        def.unit
            .children(Some(def.id), None)
            .filter(|member| member.get().is_member)
    }
}
