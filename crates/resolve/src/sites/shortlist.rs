//! Picks the few interfaces that a type may implement out of the many that share one of its methods.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{DefId, Expr, Space};

use super::hierarchy::Hierarchy;
use crate::{Unit, dependencies::INTERFACE_METHODS, eval::Value, unit::DefKey};

/// Fewer than this are cheaper to check than to choose among.
const MANY_INTERFACES: usize = 16;

/// A file's interfaces that have one method, by the class of its first parameter, if it has one.
pub(super) type ByFirstParam = FxHashMap<Option<DefKey>, Vec<DefId>>;

impl<'w> Hierarchy<'_, 'w> {
    /// Includes each of a file's interfaces that has this method and that `owner` implements.
    pub(super) fn candidates(
        &mut self,
        unit: &'w Unit,
        owner: &Value<'w>,
        method: &'w str,
    ) -> Vec<DefId> {
        let declaring = unit.interfaces().declaring(method);
        if declaring.len() < MANY_INTERFACES {
            return declaring.to_vec();
        }
        self.evaluator.log_name(unit, INTERFACE_METHODS);
        let members = self.member_names(owner);
        let by_names = members.map(|members| unit.interfaces().within_reach_of(&members));
        if let Some(lists) = &by_names
            && lists.iter().map(|list| list.len()).sum::<usize>() < MANY_INTERFACES
        {
            return lists.concat();
        }
        self.evaluator.refuel();
        let own = self.evaluator.member(owner, method, Space::ANY).value;
        let Some(class) = self.first_param_class(&own) else {
            return by_names.map_or_else(|| declaring.to_vec(), |lists| lists.concat());
        };
        let by_param = self.by_first_param(unit, method);
        let mut found = Vec::new();
        for key in [Some(class), None] {
            found.extend(by_param.get(&key).into_iter().flatten());
        }
        found
    }

    /// Gives `None` if it may have members that cannot be listed.
    fn member_names(&mut self, owner: &Value<'w>) -> Option<FxHashSet<&'w str>> {
        self.evaluator.refuel();
        let lineage = self.evaluator.lineage(owner.class()?);
        if lineage.others.iter().any(Value::is_known) {
            return None;
        }
        let mut names = FxHashSet::default();
        for ancestor in &lineage.ancestors {
            if matches!(ancestor.def.value().get(), Expr::Record(_)) {
                return None;
            }
            let mut members = self.evaluator.all_attached_members(ancestor.def);
            members.extend(self.evaluator.all_members(ancestor.def));
            names.extend(members.iter().map(|member| member.get().name.as_str()));
        }
        Some(names)
    }

    fn by_first_param(&mut self, unit: &'w Unit, method: &'w str) -> Rc<ByFirstParam> {
        if let Some(known) = self.by_first_param.get(&(unit.id, method)) {
            return known.clone();
        }
        let mut groups = ByFirstParam::default();
        for &interface in unit.interfaces().declaring(method) {
            if let Some(declared) = unit.children_named(Some(interface), method).next() {
                self.evaluator.refuel();
                let function = self.evaluator.definition(declared).value;
                let class = self.first_param_class(&function);
                groups.entry(class).or_default().push(interface);
            }
        }
        let groups = Rc::new(groups);
        self.by_first_param
            .insert((unit.id, method), groups.clone());
        groups
    }

    fn first_param_class(&mut self, function: &Value<'w>) -> Option<DefKey> {
        let callables = self.evaluator.callables(function);
        match self.evaluator.param(callables.first()?, 0) {
            Value::Instance(class, _) => Some(class.key()),
            _ => None,
        }
    }
}
