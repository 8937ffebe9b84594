//! Types that any file may reopen. They go by their paths, and files list what they add to them
//! under a [`global_key`].

mod members;

use std::rc::Rc;

use sliver_model::{Expr, Space};

use super::{Evaluator, External, Found, Value};
use crate::{
    DefRef, Side, Unit,
    global_key::{self, PATH_FIELD, Relation, TOP_LEVEL_SELF},
    unit::ExprRef,
};

impl<'w> Evaluator<'w> {
    /// What a key, or a name that no scope binds, means in the file `from`.
    pub(super) fn reopened_global(&mut self, from: &'w Unit, key: &str, space: Space) -> Found<'w> {
        let (owner, rest) = global_key::split(key);
        if rest.starts_with("::") {
            return self.constant_at(key, from);
        }
        match rest.strip_prefix('#') {
            Some(name) if owner == TOP_LEVEL_SELF => self.member_of_top_level(from, name, space),
            Some(name) => self.member_of_set(owner, name, from).unwrap_or_default(),
            None if space == Space::TYPE => self.top_level_constant(from, key),
            None if self.semantics.is_builtin(key) => {
                Value::External(External::global(key, self.semantics)).into()
            }
            None => Found::default(),
        }
    }

    /// Of a type's several openings, the one in the file that is named after it stands for all.
    pub fn constant_at(&mut self, path: &str, from: &'w Unit) -> Found<'w> {
        let mut units = self.declarers(&global_key::home_of(path));
        if units.is_empty() {
            units = self.declarers(path);
        }
        self.declaration_among(&units, path, from)
            .unwrap_or_default()
    }

    fn top_level_constant(&mut self, from: &'w Unit, name: &str) -> Found<'w> {
        let standard = self.in_prelude(name, Space::TYPE);
        if standard.is_found() {
            return standard;
        }
        let own = self.constant_at(&global_key::constant("", name), from);
        if own.is_found() {
            return own;
        }
        // A constant of this name may be in reach in a way that is not followed.
        if self.is_provided(&global_key::provided(&global_key::any_constant(name))) {
            return Value::External(External::global(name, self.semantics)).into();
        }
        Value::External(External::module(name)).into()
    }

    fn member_of_top_level(&mut self, from: &'w Unit, name: &str, space: Space) -> Found<'w> {
        let mut found = Found::default();
        for owner in self.semantics.top_level_owners(&from.path, name, space) {
            if owner.starts_with('$') {
                match self.member_of_set(&owner, name, from) {
                    Some(member) => return member,
                    None => continue,
                }
            }
            let class = self.reopened_global(from, &owner, Space::TYPE).value;
            let instance = self.instantiate(&class, &Rc::default());
            found = self.member(&instance, name, space);
            if found.is_found() {
                break;
            }
        }
        found
    }

    /// A member of the top level, or of another owner that is no type. It is unknown if several
    /// other files have one, since the order of loading decides between them.
    fn member_of_set(&mut self, owner: &str, name: &str, from: &'w Unit) -> Option<Found<'w>> {
        let key = global_key::member(owner, Side::Instance, name);
        let units = self.declarers(&key);
        if units.len() > 1 && units.iter().all(|unit| unit.id != from.id) {
            return Some(Found::default());
        }
        if !units.is_empty() || owner.is_empty() {
            return self.declaration_among(&units, &key, from);
        }
        for mixin in self.related(owner, Relation::Includes) {
            let found = self.member(&mixin, name, Space::METHOD);
            if found.is_found() {
                return Some(found);
            }
        }
        None
    }

    /// A method that the repository adds to a library's type.
    pub(super) fn patched_member(&mut self, of: &External, name: &str) -> Option<Found<'w>> {
        if !self.semantics.reopens_types() || of.may_be_anything() {
            return None;
        }
        let path = global_key::constant("", &of.path.as_deref()?.replace('.', "::"));
        [Side::Static, Side::Instance]
            .into_iter()
            .find_map(|side| self.declaration(&global_key::member(&path, side, name), self.unit))
    }

    /// The supertypes that all openings of a type give it, in the order of looking members up.
    pub(super) fn reopened_supertypes(&mut self, def: DefRef<'w>) -> Option<Vec<Value<'w>>> {
        let path = self.path_of(def)?;
        let mut supertypes = self.related(path, Relation::Prepends);
        supertypes.extend(self.related(path, Relation::Includes));
        let key = global_key::relation(path, Relation::Inherits);
        supertypes.extend(self.declaration(&key, def.unit).map(|base| base.value));
        let unseen = self.related(path, Relation::InheritsUnseen);
        supertypes.extend(unseen.into_iter().rev().filter(Value::is_known));
        Some(supertypes)
    }

    /// The mixin that was taken last comes first.
    fn related(&mut self, path: &str, relation: Relation) -> Vec<Value<'w>> {
        let written = self.declarations(&global_key::relation(path, relation));
        let latest_first = written.into_iter().rev();
        latest_first.map(|mixin| self.eval(mixin).value).collect()
    }

    pub(super) fn path_of(&mut self, def: DefRef<'w>) -> Option<&'w str> {
        if !self.semantics.reopens_types() {
            return None;
        }
        self.log_name(def.unit, &def.get().name);
        let Expr::Record(record) = def.value().get() else {
            return None;
        };
        match def.unit.expr(record.get(PATH_FIELD, Space::ANY).next()?) {
            Expr::Literal(path, _) => Some(path),
            _ => None,
        }
    }

    /// What a key stands for in the file `near`, or else in the nearest one that has it.
    fn declaration(&mut self, key: &str, near: &'w Unit) -> Option<Found<'w>> {
        let units = self.declarers(key);
        self.declaration_among(&units, key, near)
    }

    fn declaration_among(
        &mut self,
        units: &[&'w Unit],
        key: &str,
        near: &'w Unit,
    ) -> Option<Found<'w>> {
        let same = units.iter().find(|unit| unit.id == near.id);
        let unit = *same.or(units.first())?;
        self.log_name(unit, key);
        // A later definition replaces an earlier one.
        let id = unit.interface.globals.get(key, Space::ANY).last()?;
        Some(self.eval(ExprRef { unit, id }))
    }

    /// All that any file lists under a key.
    fn declarations(&mut self, key: &str) -> Vec<ExprRef<'w>> {
        let mut all = Vec::new();
        for &unit in self.declarers(key).iter() {
            self.log_name(unit, key);
            let ids = unit.interface.globals.get(key, Space::ANY);
            all.extend(ids.map(|id| ExprRef { unit, id }));
        }
        all
    }

    /// The files in reach that have a key, nearest first.
    fn declarers(&mut self, key: &str) -> Rc<[&'w Unit]> {
        if let Some(known) = self.declarers.get(key) {
            return known.clone();
        }
        let mut units = self.providers_in_any_language(&global_key::provided(key), self.unit);
        units.retain(|unit| self.semantics.is_loaded_with(&unit.path, &self.unit.path));
        let units: Rc<[_]> = units.into();
        self.declarers.insert(key.into(), units.clone());
        units
    }
}
