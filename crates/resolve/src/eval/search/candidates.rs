//! Gathers the declarations that a search may mean.

use std::rc::Rc;

use sliver_model::{Expr, Kind, Purpose, Space};

use super::{Scopes, Searcher};
use crate::{
    DefRef, Package, ProvidedName, Unit,
    eval::{Callable, External, Found, Value},
    unit::ExprRef,
};

#[derive(Clone)]
pub struct Candidate<'w> {
    /// What the name evaluates to, if it means this.
    pub found: Found<'w>,
    pub shape: Shape<'w>,
}

#[derive(Clone)]
pub enum Shape<'w> {
    Function(Callable<'w>),
    /// With the function that reads it.
    ExtensionProperty(Callable<'w>),
    Variable,
    Class(DefRef<'w>),
}

#[derive(Default)]
pub struct Members<'w> {
    pub candidates: Vec<Candidate<'w>>,
    /// The member that a library's type may have, where ours has none.
    pub of_library: Option<External>,
}

impl<'w> Searcher<'_, 'w> {
    pub(super) fn locals(&mut self) -> Vec<Candidate<'w>> {
        let mut candidates = Vec::new();
        for &id in &self.search.locals {
            let found = self.evaluator.eval(self.expr.at(id));
            let space = found.symbol.map_or(Space::VALUE, |def| def.get().space);
            add_candidates(found, space, &mut candidates);
        }
        candidates
    }

    pub(super) fn scopes(&mut self) -> Rc<Scopes<'w>> {
        if let Some(scopes) = &self.scopes {
            return scopes.clone();
        }
        let name = &self.search.name;
        let mut scopes = Scopes::default();
        for receiver in self.implicit_receivers() {
            let members = self.declared_by(&receiver, name);
            scopes.members.push(members.candidates);
        }

        let mut by_name = Vec::new();
        for &id in &self.search.imports {
            if let Expr::Member(owner, original, _) = self.expr.at(id).get() {
                let owner = self.evaluator.eval(self.expr.at(*owner));
                let members = self.declared_by(&owner, original);
                if members.candidates.is_empty() {
                    scopes.imported = scopes.imported.or(members.of_library);
                }
                by_name.extend(members.candidates);
            }
        }
        let mut in_package = Vec::new();
        let mut by_star = Vec::new();
        for (index, package) in self.items_of(self.search.packages).iter().enumerate() {
            let group = if index == 0 {
                &mut in_package
            } else {
                &mut by_star
            };
            group.extend(self.declared_by(package, name).candidates);
        }
        let mut standard = Vec::new();
        self.add_exports(self.evaluator.semantics.prelude(), name, &mut standard);
        scopes.top_level = vec![by_name, in_package, by_star, standard];
        self.scopes.insert(Rc::new(scopes)).clone()
    }

    pub(super) fn members_of(&mut self, holder: &Value<'w>) -> Members<'w> {
        self.members_named(holder, &self.search.name)
    }

    fn declared_by(&mut self, holder: &Found<'w>, name: &str) -> Members<'w> {
        let mut all = Members::default();
        for form in self.forms_of(holder) {
            let members = self.members_named(&form.value, name);
            all.candidates.extend(members.candidates);
            all.of_library = all.of_library.or(members.of_library);
        }
        all
    }

    fn members_named(&mut self, holder: &Value<'w>, name: &str) -> Members<'w> {
        let mut members = Members::default();
        match holder {
            Value::Unknown | Value::Nothing => {}
            Value::Package(package, _) => members.candidates = self.in_package(package, name),
            Value::Function(_) => {
                if self.expr.unit.semantics.call_operator() == Some(name) {
                    add_candidates(holder.clone().into(), Space::VALUE, &mut members.candidates);
                }
            }
            _ => {
                for &space in self.spaces(name) {
                    let found = self.evaluator.member(holder, name, space);
                    if found.is_found() {
                        add_candidates(found, space, &mut members.candidates);
                    } else if let Value::External(external) = found.value {
                        members.of_library.get_or_insert(external);
                    }
                }
                if matches!(holder, Value::Static(_)) && self.search.purpose != Purpose::Reference {
                    members.candidates.retain(|one| !self.needs_instance(one));
                }
                if members
                    .candidates
                    .iter()
                    .all(|one| self.is_foreign(&one.found))
                    && let Some(accessor) = self.accessor(holder, name)
                {
                    members.candidates = vec![accessor];
                }
            }
        }
        members
    }

    /// The spaces in which the name is looked for. Of two that suit equally, the earlier wins.
    fn spaces(&self, name: &str) -> &'static [Space] {
        let all: &[Space] = match self.search.purpose {
            Purpose::Read | Purpose::Write => {
                &[Space::VALUE, Space::EXTENSION_PROPERTY, Space::TYPE]
            }
            Purpose::Call(_) => &[Space::METHOD, Space::VALUE, Space::TYPE],
            Purpose::Reference => &[
                Space::METHOD,
                Space::VALUE,
                Space::EXTENSION_PROPERTY,
                Space::TYPE,
            ],
        };
        if name.starts_with(char::is_lowercase) {
            &all[..all.len() - 1]
        } else {
            all
        }
    }

    /// A language with companions has no static members. Those of another language are not marked.
    fn needs_instance(&self, candidate: &Candidate<'w>) -> bool {
        let kind = candidate.found.symbol.map(|def| def.get().kind);
        matches!(kind, Some(Kind::Method | Kind::Field | Kind::Property))
            && !self.is_foreign(&candidate.found)
    }

    /// Whether it is the getter or the setter by which another language sees a property.
    pub(super) fn is_for_other_language(&self, candidate: &Candidate<'w>) -> bool {
        matches!(&candidate.shape, Shape::Function(callable) if callable.def.is_none())
            && candidate.found.symbol.is_some()
            && !self.is_foreign(&candidate.found)
    }

    fn is_foreign(&self, found: &Found<'w>) -> bool {
        let language = self.expr.unit.language;
        found
            .symbol
            .is_some_and(|def| def.unit.language != language)
    }

    /// The getter or the setter of another language that is used as a property.
    fn accessor(&mut self, holder: &Value<'w>, name: &str) -> Option<Candidate<'w>> {
        let purpose = self.search.purpose;
        let method = self.expr.unit.semantics.accessor_name(name, purpose)?;
        let mut overloads = Vec::new();
        let found = self.evaluator.member(holder, &method, Space::METHOD);
        add_candidates(found, Space::METHOD, &mut overloads);
        let param_count = usize::from(purpose == Purpose::Write);
        for Candidate { found, shape } in overloads {
            if let Shape::Function(callable) = shape
                && callable.signature.params.len() == param_count
                && self.is_foreign(&found)
            {
                let value = match purpose {
                    Purpose::Write => self.evaluator.param(&callable, 0),
                    _ => self.evaluator.returned(&callable).value,
                };
                return Some(Candidate {
                    found: Found { value, ..found },
                    shape: Shape::Variable,
                });
            }
        }
        None
    }

    /// The file's own declarations come first, and include those that it does not export.
    fn in_package(&mut self, package: &Package, name: &str) -> Vec<Candidate<'w>> {
        let own = self.expr.unit;
        let mut candidates = Vec::new();
        if matches!(package, Package::Named(named) if *named == own.interface.package) {
            self.evaluator.log_name(own, name);
            for def in own.children_named(None, name) {
                let space = def.get().space;
                if self.spaces(name).contains(&space) {
                    add_candidates(self.evaluator.definition(def), space, &mut candidates);
                }
            }
        }
        let provided = ProvidedName::top_level(package, name);
        for unit in self.evaluator.providers(&provided, own) {
            if unit.id != own.id {
                self.add_exports(unit, name, &mut candidates);
            }
        }
        candidates
    }

    fn add_exports(&mut self, unit: &'w Unit, name: &str, candidates: &mut Vec<Candidate<'w>>) {
        self.evaluator.log_name(unit, name);
        for &space in self.spaces(name) {
            for id in unit.interface.exports.get(name, space) {
                add_candidates(self.evaluator.eval(ExprRef { unit, id }), space, candidates);
            }
        }
    }
}

/// Each overload is a candidate of its own.
fn add_candidates<'w>(found: Found<'w>, space: Space, candidates: &mut Vec<Candidate<'w>>) {
    if space == Space::VALUE || space == Space::TYPE {
        let shape = match found.value {
            Value::Static(class) if space == Space::TYPE => Shape::Class(class),
            _ => Shape::Variable,
        };
        return candidates.push(Candidate { found, shape });
    }
    for value in found.value.alternatives() {
        let Value::Function(overloads) = value else {
            continue;
        };
        for callable in overloads.iter() {
            // A function that is written nowhere may stand for a field.
            let field = found.symbol.filter(|def| !def.get().kind.is_callable());
            let one = Found {
                symbol: callable.def.or(field),
                ..Value::Function([callable.clone()].into()).into()
            };
            let shape = if space == Space::EXTENSION_PROPERTY {
                Shape::ExtensionProperty(callable.clone())
            } else {
                Shape::Function(callable.clone())
            };
            candidates.push(Candidate { found: one, shape });
        }
    }
}
