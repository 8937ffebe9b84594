//! Joins a declaration to its definition, which is the symbol that stands for both.
//!
//! A definition that is written with its class, as `void Pool::grow() {}` is, is among its file's
//! added members, under the name `Pool::grow`.

use std::{cmp::Reverse, rc::Rc};

use sliver_model::{AddedMember, Expr, Kind, ModulePath, Space, paths};

use super::name_key;
use crate::{
    DefRef, MethodChoice, Package, Unit,
    eval::{Evaluator, Value},
    unit::ExprRef,
};

/// What a use of a declaration leads to.
pub struct Linked<'w> {
    /// The likeliest first. Without a definition, it is the declaration itself.
    pub definitions: Rc<[DefRef<'w>]>,
    /// False if only the build knows which of them is meant.
    pub is_sure: bool,
}

impl<'w> Evaluator<'w> {
    pub fn link(&mut self, def: DefRef<'w>) -> Linked<'w> {
        let definitions = self.definitions_of(def);
        let first = definitions[0];
        // Without overloads, the uses of a function are shown for its twins in that file anyway.
        let has_overloads = first.unit.semantics.method_choice() == MethodChoice::ByArguments;
        let is_rival = |other: &DefRef| {
            if other.unit.id == first.unit.id {
                has_overloads
            } else {
                first.unit.id != self.unit.id
            }
        };
        Linked {
            is_sure: !definitions[1..].iter().any(is_rival),
            definitions,
        }
    }

    fn definitions_of(&mut self, def: DefRef<'w>) -> Rc<[DefRef<'w>]> {
        if !def.get().is_declaration || !def.unit.is_in_repository() {
            return [def].into();
        }
        if let Some(known) = self.definitions.get(&def.key()) {
            return known.clone();
        }
        let cuts_before = self.cuts;
        let mut candidates = self.defined_away(def);
        if let Some(namespace) = namespace_of(def) {
            candidates.extend(self.defined_in(namespace, def));
        }
        let mut found = self.best_matches(def, candidates);
        found.sort_by_key(|other| {
            let path = &other.unit.path;
            (
                other.unit.id != self.unit.id,
                other.get().is_unlikely,
                paths::stem(path) != paths::stem(&def.unit.path),
                Reverse(paths::shared_depth(path, &self.unit.path)),
            )
        });
        if found.is_empty() {
            found.push(def);
        }
        let found: Rc<[_]> = found.into();
        if self.cuts == cuts_before {
            self.definitions.insert(def.key(), found.clone());
        }
        found
    }

    /// The declaration in a class that each of this file's added members defines.
    pub fn declaration_of(&mut self, added: &AddedMember) -> Option<DefRef<'w>> {
        let unit = self.unit;
        let definition = defined_by(unit, added)?;
        let class = self
            .eval(ExprRef {
                unit,
                id: added.owner,
            })
            .value
            .class()?;
        let name = &definition.get().name;
        self.log_name(class.unit, name);
        let declared = class.unit.children_named(Some(class.id), name).collect();
        self.best_matches(definition, declared).first().copied()
    }

    fn defined_in(&mut self, namespace: &str, declaration: DefRef<'w>) -> Vec<DefRef<'w>> {
        let path = format!("{namespace}::{}", declaration.get().name);
        let mut units = self.providers_in_any_language(&name_key(&path), self.unit);
        if !units.iter().any(|unit| unit.id == declaration.unit.id) {
            units.push(declaration.unit);
        }
        let mut found = Vec::new();
        for unit in units {
            self.log_name(unit, &path);
            for id in unit.interface.exports.get(&path, Space::METHOD) {
                let Expr::Def(id) = *unit.expr(id) else {
                    continue;
                };
                let other = DefRef { unit, id };
                self.log_name(unit, &other.get().name);
                let is_private = other.get().is_static && unit.id != declaration.unit.id;
                let is_same_sort =
                    other.get().kind.is_callable() == declaration.get().kind.is_callable();
                let is_macro = other.get().kind == Kind::Macro;
                if !other.get().is_declaration
                    && is_same_sort
                    && !is_macro
                    && (!is_private || declaration.get().is_static)
                {
                    found.push(other);
                }
            }
        }
        found
    }

    fn defined_away(&mut self, declaration: DefRef<'w>) -> Vec<DefRef<'w>> {
        let mut found = Vec::new();
        let Some(holder) = declaration.parent() else {
            return found;
        };
        let holder_name = holder.get().name.rsplit("::").next().unwrap_or_default();
        let name = format!("{holder_name}::{}", declaration.get().name);
        for unit in self.providers_in_any_language(&name_key(&name), self.unit) {
            self.log_name(unit, &name);
            let all = &unit.interface.added_members;
            let first = all.partition_point(|added| added.name.as_str() < name.as_str());
            for added in all[first..].iter().take_while(|added| added.name == name) {
                let owner = self
                    .eval(ExprRef {
                        unit,
                        id: added.owner,
                    })
                    .value;
                if is_holder(&owner, holder, declaration) {
                    found.extend(defined_by(unit, added));
                }
            }
        }
        found
    }

    /// Those whose parameters are most like those of `function`.
    fn best_matches(
        &mut self,
        function: DefRef<'w>,
        candidates: Vec<DefRef<'w>>,
    ) -> Vec<DefRef<'w>> {
        let has_overloads =
            |def: DefRef| def.unit.semantics.method_choice() == MethodChoice::ByArguments;
        let mut rated = Vec::new();
        for other in candidates {
            self.log_name(other.unit, &other.get().name);
            let doubts = if has_overloads(function) && has_overloads(other) {
                self.doubts_of_sameness(function, other)
            } else {
                Some(0)
            };
            rated.extend(doubts.map(|doubts| (doubts, other)));
        }
        let fewest = rated.iter().map(|&(doubts, _)| doubts).min();
        rated.retain(|&(doubts, _)| Some(doubts) == fewest);
        rated.into_iter().map(|(_, other)| other).collect()
    }
}

fn defined_by<'w>(unit: &'w Unit, added: &AddedMember) -> Option<DefRef<'w>> {
    match *unit.expr(added.value) {
        Expr::Def(id) => Some(DefRef { unit, id }),
        _ => None,
    }
}

/// Gives `None` for a member of a class.
fn namespace_of(def: DefRef<'_>) -> Option<&str> {
    let Some(holder) = def.parent() else {
        return Some("");
    };
    match holder.value().get() {
        Expr::Import(ModulePath::Group(path)) => Some(path),
        _ => None,
    }
}

/// The name of a class leads to just one of its specializations, or of its twins in one file.
fn is_holder(written: &Value, holder: DefRef, declaration: DefRef) -> bool {
    match written {
        Value::Package(package, _) => {
            matches!(&**package, Package::Group(path) if Some(path.as_str()) == namespace_of(declaration))
        }
        Value::Instance(class, _) if *class == holder => true,
        Value::Instance(class, _) => {
            let is_twin =
                class.unit.id == holder.unit.id && class.get().parent == holder.get().parent;
            let is_template = !class.get().type_params.is_empty() && !holder.get().is_member;
            class.get().name == holder.get().name && (is_twin || is_template)
        }
        _ => false,
    }
}
