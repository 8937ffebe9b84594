//! The interfaces that a type implements without saying so, by having their methods.

use sliver_model::{Confidence, EdgeKind, Kind, Space};

use super::hierarchy::Hierarchy;
use crate::{DefRef, ProvidedName, dependencies::DERIVED_INTERFACES, eval::Value};

/// A name that the interfaces of more files than this share is checked against the nearest only.
const MAX_INTERFACE_FILES: usize = 40;

/// A type, and the line of this file that its edges stand on.
struct Implementer<'w> {
    class: DefRef<'w>,
    instance: Value<'w>,
    line: u32,
}

/// A method as an interface declares it.
struct Requirement<'w> {
    interface: DefRef<'w>,
    method: DefRef<'w>,
}

impl<'w> Hierarchy<'_, 'w> {
    /// Links a method to each interface that declares it, if its type has all the methods of that
    /// interface.
    pub fn implicit_interfaces(&mut self, method: DefRef<'w>, owner: &Value<'w>) {
        let Some(class) = owner.class() else { return };
        let implementer = Implementer {
            class,
            instance: owner.clone(),
            line: method.get().lines.first,
        };
        for required in self.requirements(&implementer, &method.get().name) {
            if self.satisfies(owner, required.interface) {
                self.add_override(method, required.method, Confidence::Inferred);
                self.implement_once(&implementer, &required);
            }
        }
    }

    /// Does the same for the methods that a struct gets from the types that it embeds.
    pub fn interfaces_through_embedding(&mut self, class: DefRef<'w>) {
        if class.get().kind != Kind::Struct || class.get().supertypes.is_empty() {
            return;
        }
        self.evaluator.refuel();
        let implementer = Implementer {
            class,
            instance: Value::Instance(class, [].into()),
            line: class.get().lines.first,
        };
        for ancestor in self.evaluator.lineage(class).ancestors.iter().skip(1) {
            let lender = ancestor.def;
            let mut methods = self.evaluator.all_attached_members(lender);
            if lender.get().kind == Kind::Interface {
                methods.extend(self.evaluator.all_members(lender));
            }
            for method in methods {
                self.promoted_method(&implementer, lender, method);
            }
        }
    }

    fn promoted_method(
        &mut self,
        implementer: &Implementer<'w>,
        lender: DefRef<'w>,
        method: DefRef<'w>,
    ) {
        let name = &method.get().name;
        self.evaluator.refuel();
        let nearest = self
            .evaluator
            .member(&implementer.instance, name, Space::ANY);
        if nearest.symbol != Some(method) {
            return;
        }
        for required in self.requirements(implementer, name) {
            if !self.satisfies(&implementer.instance, required.interface) {
                continue;
            }
            self.implement_once(implementer, &required);
            // Where the embedded type is enough by itself, its own file makes this edge.
            if lender.get().kind != Kind::Interface
                && !self.satisfies(&Value::Instance(lender, [].into()), required.interface)
                && let Some(from) = method.symbol()
            {
                let line = implementer.line;
                self.add(
                    EdgeKind::Overrides,
                    from,
                    required.method,
                    line,
                    Confidence::Inferred,
                );
            }
        }
    }

    /// The methods of this name in the repository's interfaces, but for some that the type cannot
    /// implement.
    fn requirements(
        &mut self,
        implementer: &Implementer<'w>,
        name: &'w str,
    ) -> Vec<Requirement<'w>> {
        let provided = ProvidedName::interface_method(name);
        let units = self.evaluator.providers(&provided, self.evaluator.unit);
        let mut found = Vec::new();
        for unit in units.into_iter().take(MAX_INTERFACE_FILES) {
            self.evaluator.log_name(unit, name);
            for id in self.candidates(unit, &implementer.instance, name) {
                if let Some(method) = unit.children_named(Some(id), name).next() {
                    let interface = DefRef { unit, id };
                    found.push(Requirement { interface, method });
                }
            }
        }
        found
    }

    /// The type needs one edge, so only the interface's first method makes it.
    fn implement_once(&mut self, implementer: &Implementer<'w>, required: &Requirement<'w>) {
        if self.evaluator.all_members(required.interface).next() != Some(required.method) {
            return;
        }
        let Some(from) = implementer.class.symbol() else {
            return;
        };
        // This ends, since each composite has one first part and the start is no composite.
        let mut met = vec![required.interface];
        while let Some(interface) = met.pop() {
            let lineage = self.evaluator.lineage(implementer.class);
            // An interface that is embedded has its edge from that site.
            if lineage.ancestor(interface).is_none() {
                let line = implementer.line;
                self.add(
                    EdgeKind::Implements,
                    from,
                    interface,
                    line,
                    Confidence::Inferred,
                );
            }
            for composite in self.composites_starting_with(interface) {
                if self.satisfies(&implementer.instance, composite) {
                    met.push(composite);
                }
            }
        }
    }

    /// The interfaces that have no method of their own, and `part` as the first that they embed.
    /// One with a part that cannot be seen is left out, since it may ask for anything.
    fn composites_starting_with(&mut self, part: DefRef<'w>) -> Vec<DefRef<'w>> {
        let evaluator = &mut *self.evaluator;
        let provided = ProvidedName::composite_interface(&part.get().name);
        let units = evaluator.providers(&provided, evaluator.unit);
        let mut found = Vec::new();
        for unit in units.into_iter().take(MAX_INTERFACE_FILES) {
            evaluator.log_name(unit, DERIVED_INTERFACES);
            for interface in unit.children(None) {
                let declared = interface.get();
                let (Kind::Interface, Some(&first)) = (declared.kind, declared.supertypes.first())
                else {
                    continue;
                };
                evaluator.refuel();
                if evaluator.eval(interface.expr(first)).value.class() == Some(part)
                    && evaluator.all_members(interface).next().is_none()
                    && !evaluator.lineage(interface).is_open()
                {
                    found.push(interface);
                }
            }
        }
        found
    }

    /// Each of an interface's methods asks this, so the answer is kept.
    fn satisfies(&mut self, owner: &Value<'w>, interface: DefRef<'w>) -> bool {
        let key = match owner {
            Value::Instance(class, args) if args.is_empty() => (class.key(), interface.key()),
            _ => return self.has_all_methods(owner, interface),
        };
        if let Some(&known) = self.satisfied.get(&key) {
            return known;
        }
        let is_satisfied = self.has_all_methods(owner, interface);
        self.satisfied.insert(key, is_satisfied);
        is_satisfied
    }

    fn has_all_methods(&mut self, owner: &Value<'w>, interface: DefRef<'w>) -> bool {
        self.evaluator.refuel();
        self.evaluator
            .log_name(interface.unit, &interface.get().name);
        for ancestor in &self.evaluator.lineage(interface).ancestors {
            for wanted in self.evaluator.all_members(ancestor.def) {
                if !self.has_method(owner, wanted) {
                    return false;
                }
            }
        }
        true
    }

    fn has_method(&mut self, owner: &Value<'w>, wanted: DefRef<'w>) -> bool {
        let evaluator = &mut *self.evaluator;
        let given = evaluator
            .member(owner, &wanted.get().name, Space::ANY)
            .value;
        let given = evaluator.callables(&given);
        let wanted = evaluator.definition(wanted).value;
        let wanted = evaluator.callables(&wanted);
        let (Some(given), Some(wanted)) = (given.first(), wanted.first()) else {
            return false;
        };
        let params: Vec<_> = (0..given.signature.params.len())
            .map(|index| evaluator.param(given, index))
            .collect();
        evaluator.matches_params(&params, wanted)
    }
}
