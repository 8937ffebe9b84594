//! The edges that have no site: what a method overrides, and what a type implements from afar.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use sliver_model::{
    Attachment, Confidence, Dispatch, Edge, EdgeKind, Expr, FileId, Kind, Space, SymbolId,
};

use super::shortlist::ByFirstParam;
use crate::{
    Conformance, DefRef, MethodChoice,
    eval::{Evaluator, Value},
    unit::{DefKey, ExprRef},
};

pub(super) fn add_edges(evaluator: &mut Evaluator, edges: &mut Vec<Edge>) {
    let unit = evaluator.unit;
    let mut hierarchy = Hierarchy {
        evaluator,
        edges,
        satisfied: FxHashMap::default(),
        by_first_param: FxHashMap::default(),
    };
    for id in unit.interface.def_ids() {
        hierarchy.overrides(DefRef { unit, id });
        if unit.semantics.conformance() == Conformance::ByMethods {
            hierarchy.interfaces_through_embedding(DefRef { unit, id });
        }
    }
    if unit.semantics.links_names() {
        hierarchy.overrides_defined_away();
    }
    for block in &unit.interface.attachments {
        hierarchy.attachment(block);
    }
    for site in &unit.bodies.sites {
        if site.kind == EdgeKind::Overrides
            && let Expr::Tuple(pair) = unit.expr(site.expr)
            && let [value, expected] = pair[..]
        {
            hierarchy.literal(ExprRef { unit, id: value }, ExprRef { unit, id: expected });
        }
    }
}

pub(super) struct Hierarchy<'e, 'w> {
    pub evaluator: &'e mut Evaluator<'w>,
    edges: &'e mut Vec<Edge>,
    /// For a type and an interface, whether the one has all the methods of the other.
    pub satisfied: FxHashMap<(DefKey, DefKey), bool>,
    /// For a file and the name of a method.
    pub by_first_param: FxHashMap<(FileId, &'w str), Rc<ByFirstParam>>,
}

impl<'w> Hierarchy<'_, 'w> {
    pub fn add(
        &mut self,
        kind: EdgeKind,
        from: SymbolId,
        to: DefRef,
        line: u32,
        confidence: Confidence,
    ) {
        if let Some(to) = to.symbol()
            && to != from
        {
            let file = self.evaluator.unit.id;
            self.edges.push(Edge {
                from,
                file,
                line,
                to,
                kind,
                confidence,
                dispatch: Dispatch::Any,
            });
        }
    }

    pub fn add_override(&mut self, method: DefRef, overridden: DefRef, confidence: Confidence) {
        let from = method.unit.symbol(Some(method.id));
        self.add(
            EdgeKind::Overrides,
            from,
            overridden,
            method.get().lines.first,
            confidence,
        );
    }

    fn overrides(&mut self, method: DefRef<'w>) {
        let declared = method.get();
        let can_override = matches!(declared.kind, Kind::Method | Kind::Property)
            && declared.is_member
            && !declared.is_static;
        let Some(class) = method.parent() else { return };
        if !can_override || class.get().supertypes.is_empty() && !class.get().is_partial {
            return;
        }
        self.evaluator.refuel();
        if self.evaluator.semantics.links_names() {
            // If it is defined elsewhere, the edge starts there.
            if self.evaluator.link(method).definitions[0] == method {
                self.linked_overrides(method, method);
            }
            return;
        }
        for supertype in self.evaluator.supertypes(class) {
            if let Some(overridden) = self.overridden(method, &supertype) {
                self.add_override(method, overridden, Confidence::Written);
            }
        }
    }

    fn overrides_defined_away(&mut self) {
        let unit = self.evaluator.unit;
        for added in &unit.interface.added_members {
            self.evaluator.refuel();
            if let Expr::Def(id) = *unit.expr(added.value)
                && unit.interface.def(id).kind == Kind::Method
                && let Some(declaration) = self.evaluator.declaration_of(added)
            {
                self.linked_overrides(DefRef { unit, id }, declaration);
            }
        }
    }

    /// Links definitions to each other, since they are what calls lead to.
    fn linked_overrides(&mut self, method: DefRef<'w>, declaration: DefRef<'w>) {
        let Some(class) = declaration.parent() else {
            return;
        };
        self.evaluator.log_name(class.unit, &class.get().name);
        for supertype in self.evaluator.supertypes(class) {
            let inherited = self
                .evaluator
                .member(&supertype, &method.get().name, Space::METHOD);
            let Value::Function(overloads) = inherited.value else {
                continue;
            };
            // A method that overrides need not say so, so the one that does may be further up.
            let mut same: Vec<_> = overloads
                .iter()
                .filter_map(|callable| callable.def)
                .collect();
            same.retain(|&other| {
                self.evaluator
                    .doubts_of_sameness(declaration, other)
                    .is_some()
            });
            if same.iter().any(|other| other.get().is_virtual) {
                for &overridden in self.evaluator.link(same[0]).definitions.iter() {
                    self.add_override(method, overridden, Confidence::Written);
                }
            }
        }
    }

    fn overridden(&mut self, method: DefRef<'w>, supertype: &Value<'w>) -> Option<DefRef<'w>> {
        let evaluator = &mut *self.evaluator;
        let inherited = evaluator.member(supertype, &method.get().name, method.get().space);
        if evaluator.semantics.method_choice() == MethodChoice::ByArguments
            && let Value::Function(overloads) = &inherited.value
            && let Expr::Function(own) = method.value().get()
        {
            let params: Vec<_> = own
                .params
                .iter()
                .map(|param| evaluator.eval(method.expr(param.value)).value)
                .collect();
            let matching = overloads
                .iter()
                .find(|callable| evaluator.matches_params(&params, callable))?;
            // An accessor that the compiler writes stands for its property.
            return matching.def.or(inherited.symbol);
        }
        inherited.symbol
    }

    /// Links the functions of a record to the members that the type of its place declares.
    fn literal(&mut self, value: ExprRef<'w>, expected: ExprRef<'w>) {
        self.evaluator.refuel();
        let expected = self.evaluator.eval(expected).value;
        if !expected.is_known() {
            return;
        }
        let value = self.evaluator.eval(value).value;
        let Value::Record(_, record, _) = value else {
            return;
        };
        for field in &record.fields {
            self.evaluator.refuel();
            let declared = self.evaluator.member(&expected, &field.name, Space::VALUE);
            let Some(declared) = declared.symbol.filter(|def| is_member_of_type(*def)) else {
                continue;
            };
            let given = self.evaluator.member(&value, &field.name, Space::VALUE);
            if let Some(function) = given.symbol
                && function.unit.id == self.evaluator.unit.id
                && function.get().kind.is_callable()
                && function.get().name == field.name
            {
                self.add_override(function, declared, Confidence::Inferred);
            }
        }
    }

    fn attachment(&mut self, block: &'w Attachment) {
        let unit = self.evaluator.unit;
        self.evaluator.refuel();
        let owner = self
            .evaluator
            .eval(ExprRef {
                unit,
                id: block.owner,
            })
            .value;
        if let Some(id) = block.supertype {
            let implemented = self.evaluator.eval(ExprRef { unit, id }).value;
            self.declared_implementation(block, &owner, &implemented);
        } else if self.evaluator.semantics.conformance() == Conformance::ByMethods {
            for &id in &block.members {
                self.implicit_interfaces(DefRef { unit, id }, &owner);
            }
        }
    }

    fn declared_implementation(
        &mut self,
        block: &Attachment,
        owner: &Value<'w>,
        implemented: &Value<'w>,
    ) {
        let unit = self.evaluator.unit;
        for &id in &block.members {
            let member = DefRef { unit, id };
            let declared =
                self.evaluator
                    .member(implemented, &member.get().name, member.get().space);
            if let Some(declared) = declared.symbol {
                self.add_override(member, declared, Confidence::Written);
            }
        }
        if let Some(interface) = implemented.class() {
            let from = owner
                .class()
                .and_then(DefRef::symbol)
                .unwrap_or(unit.symbol(None));
            self.add(
                EdgeKind::Implements,
                from,
                interface,
                block.line,
                Confidence::Written,
            );
        }
    }
}

fn is_member_of_type(def: DefRef) -> bool {
    let owner = def.parent().map(|owner| owner.get().kind);
    owner.is_some_and(|kind| kind.is_class_like() || kind == Kind::Type)
}
