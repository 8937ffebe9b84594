//! Finds a member of a reopened type, through its mixins and its bases in their order.

use sliver_model::{Kind, Space};

use crate::{
    DefRef, Side,
    eval::{Evaluator, External, Found, Value, members::Query, type_members::with_receiver},
    global_key::{self, CLASS_MIXIN, Relation},
};

/// A variable that is assigned to more often than this is only partly known.
const MAX_ASSIGNMENTS: usize = 24;
/// A mixin that more types than this take is written for any type.
const MAX_INCLUDERS: usize = 24;

impl<'w> Evaluator<'w> {
    /// Gives `None` for a type that is not the repository's, unless that adds the member to it.
    pub(in crate::eval) fn reopened_member(
        &mut self,
        def: DefRef<'w>,
        query: Query<'_, 'w>,
    ) -> Option<Found<'w>> {
        if !self.semantics.reopens_types() {
            return None;
        }
        if def.unit.is_prelude() {
            let path = global_key::constant("", &def.get().name);
            return self.listed_member(&path, def, query);
        }
        let path = self.path_of(def)?;
        Some(match query.space {
            Space::TYPE => self.inner_constant(def, path, query.name),
            Space::VALUE => self.assigned_variable(def, query),
            _ => match self.method_in_lineage(def, query) {
                Some(method) => method,
                None => self.undeclared_method(def, query),
            },
        })
    }

    fn inner_constant(&mut self, def: DefRef<'w>, path: &str, name: &str) -> Found<'w> {
        // The lineage comes second, since it may be written in terms of this very constant.
        let own = self.constant_at(&global_key::constant(path, name), def.unit);
        if own.is_found() {
            return own;
        }
        for ancestor in self.lineage(def).ancestors.iter().skip(1) {
            if let Some(path) = self.path_of(ancestor.def) {
                let key = global_key::constant(path, name);
                let inherited = self.constant_at(&key, ancestor.def.unit);
                if inherited.is_found() {
                    return inherited;
                }
            }
        }
        // The repository may only have reopened a library's module.
        let library = External::module(path.trim_start_matches(':'));
        self.declared_in(&library, name, Space::TYPE)
            .unwrap_or_default()
    }

    /// Any of the values that the type or its ancestors give a variable.
    fn assigned_variable(&mut self, def: DefRef<'w>, query: Query<'_, 'w>) -> Found<'w> {
        let mut assigned = Vec::new();
        for ancestor in &self.lineage(def).ancestors {
            if let Some(path) = self.path_of(ancestor.def) {
                let key = global_key::member(path, query.side, query.name);
                assigned.extend(self.declarations(&key));
            }
        }
        let mut values = Vec::new();
        if assigned.is_empty() || assigned.len() > MAX_ASSIGNMENTS {
            values.push(Found::default());
        }
        for &value in assigned.iter().take(MAX_ASSIGNMENTS) {
            values.push(self.eval(value));
        }
        Found::either(values).unnamed().inferred()
    }

    fn method_in_lineage(&mut self, def: DefRef<'w>, query: Query<'_, 'w>) -> Option<Found<'w>> {
        let lineage = self.lineage(def);
        let prepended = match self.path_of(def) {
            Some(path) if query.is_inherited => self.related(path, Relation::Prepends),
            _ => Vec::new(),
        };
        for ancestor in &lineage.ancestors {
            let is_first = ancestor.def == def;
            let is_before = |mixin: &Value<'w>| mixin.class() == Some(ancestor.def);
            if prepended.iter().any(is_before) {
                continue;
            }
            let query = Query {
                is_inherited: query.is_inherited && is_first,
                ..query
            };
            let found = match (self.path_of(ancestor.def), query.side) {
                (None, _) => self.own_members(ancestor.def, &ancestor.args, query).pop(),
                (Some(path), Side::Instance) => self.instance_method(path, ancestor.def, query),
                (Some(path), Side::Static) if is_first || is_class(ancestor.def) => {
                    self.class_method(path, ancestor.def, query)
                }
                (Some(path), Side::Static) => self.lent_class_method(path, ancestor.def, query),
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }

    fn instance_method(
        &mut self,
        path: &str,
        def: DefRef<'w>,
        query: Query<'_, 'w>,
    ) -> Option<Found<'w>> {
        if query.is_inherited {
            return None;
        }
        let own = self.listed_member(path, def, query)?;
        // Without a method of its own, the lineage has the prepended mixins in the right place.
        let prepended = self.mixed_in(path, Relation::Prepends, query);
        Some(prepended.unwrap_or(own))
    }

    fn class_method(
        &mut self,
        path: &str,
        def: DefRef<'w>,
        query: Query<'_, 'w>,
    ) -> Option<Found<'w>> {
        if !query.is_inherited
            && let Some(own) = self.listed_member(path, def, query)
        {
            return Some(own);
        }
        // In such a mixin, `self` is the class.
        let class = Value::ClassOf(query.receiver.clone().into());
        let on_class = Query {
            receiver: &class,
            ..query
        };
        if let Some(found) = self.mixed_in(path, Relation::Extends, on_class) {
            return Some(found);
        }
        if query.is_inherited || is_class(def) {
            return None;
        }
        self.lent_class_method(path, def, query)
    }

    /// A method that a mixin gives to the class which takes it.
    fn lent_class_method(
        &mut self,
        path: &str,
        mixin: DefRef<'w>,
        query: Query<'_, 'w>,
    ) -> Option<Found<'w>> {
        let query = Query {
            side: Side::Instance,
            ..query
        };
        self.listed_member(&global_key::constant(path, CLASS_MIXIN), mixin, query)
    }

    fn mixed_in(
        &mut self,
        path: &str,
        relation: Relation,
        query: Query<'_, 'w>,
    ) -> Option<Found<'w>> {
        let query = Query::new(query.receiver, query.name, query.space);
        for mixin in self.related(path, relation) {
            let Some(mixin) = mixin.class() else { continue };
            let found = self.step(|this| this.method_in_lineage(mixin, query));
            if found.is_some() {
                return found;
            }
        }
        None
    }

    fn listed_member(
        &mut self,
        path: &str,
        def: DefRef<'w>,
        query: Query<'_, 'w>,
    ) -> Option<Found<'w>> {
        let key = global_key::member(path, query.side, query.name);
        let found = self.declaration(&key, def.unit)?;
        Some(found.substitute(&with_receiver(Vec::new(), query)))
    }

    /// A method that nothing in a type's lineage declares.
    fn undeclared_method(&mut self, def: DefRef<'w>, query: Query<'_, 'w>) -> Found<'w> {
        let everywhere = Query::new(query.receiver, query.name, query.space);
        if self.root_member(everywhere).is_some() {
            return Value::External(External::standard_member()).into();
        }
        if !is_class(def) {
            return self.method_of_includers(def, query);
        }
        if let Some(name) = self.semantics.catch_all_method()
            && self
                .method_in_lineage(def, Query { name, ..query })
                .is_some()
        {
            return Found::default();
        }
        let lineage = self.lineage(def);
        if lineage.others.iter().any(Value::may_be_anything) {
            return Found::default();
        }
        if let Some(Value::External(base)) = lineage.others.last() {
            return self.external_member(base, query.name, query.space);
        }
        let mut ancestors = lineage.ancestors.iter();
        if ancestors.any(|ancestor| ancestor.def.unit.is_prelude()) {
            return Value::External(External::standard_member()).into();
        }
        Found::default()
    }

    /// What a mixin calls without having it, if that is the same in all the types that take it.
    fn method_of_includers(&mut self, mixin: DefRef<'w>, query: Query<'_, 'w>) -> Found<'w> {
        let includers = self.declarations(&global_key::includers(&mixin.get().name));
        if query.is_inherited || includers.len() > MAX_INCLUDERS {
            return Found::default();
        }
        let path = self.path_of(mixin);
        let mut agreed = None::<Found>;
        for includer in includers {
            let Some(class) = self.eval(includer).value.class() else {
                continue;
            };
            let lineage = self.lineage(class);
            let mut ancestors = lineage.ancestors.iter();
            if !ancestors.any(|ancestor| self.path_of(ancestor.def) == path) {
                continue;
            }
            match (self.method_in_lineage(class, query), &agreed) {
                (Some(found), Some(earlier)) if found.symbol != earlier.symbol => {
                    return Found::default();
                }
                (Some(found), _) => agreed = Some(found),
                // One of its subclasses may have it.
                (None, _) if is_class(class) => return Found::default(),
                (None, _) => {}
            }
        }
        agreed.unwrap_or_default().inferred()
    }
}

fn is_class(def: DefRef) -> bool {
    def.get().kind != Kind::Module
}
