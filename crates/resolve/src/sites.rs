//! Turns each site of a file into an edge, a loose name, or nothing.

use sliver_model::{
    Confidence, Dependency, Dispatch, Edge, EdgeKind, Expr, Kind, NameForm, Reason, Resolution,
    Site, Space, SymbolId, Unresolved, UnresolvedSite,
};

use crate::{
    Modules, Unit, World,
    calls::Call,
    evaluator::Evaluator,
    keys::Offer,
    unit::{DefRef, ExprRef},
    value::{Found, Value},
};

/// A method with a name that more interfaces than this share is checked against the nearest only.
const MAX_INTERFACE_FILES: usize = 40;

pub fn resolve(world: &dyn World, modules: &Modules, unit: &Unit) -> Resolution {
    let mut resolver = Resolver {
        evaluator: Evaluator::new(world, modules, unit),
        unit,
        out: Resolution::default(),
    };
    for site in &unit.bodies.sites {
        resolver.evaluator.refuel();
        resolver.site(site);
    }
    resolver.overrides();
    resolver.attachments();
    let Resolver {
        evaluator, mut out, ..
    } = resolver;
    out.dependencies = evaluator
        .reads
        .into_iter()
        .map(|(key, names)| Dependency { key, names })
        .collect();
    out.tidy();
    out
}

struct Resolver<'w> {
    evaluator: Evaluator<'w>,
    unit: &'w Unit,
    out: Resolution,
}

impl<'w> Resolver<'w> {
    fn edge(
        &mut self,
        kind: EdgeKind,
        from: SymbolId,
        to: Option<SymbolId>,
        line: u32,
        is_inferred: bool,
    ) {
        let confidence = if is_inferred {
            Confidence::Inferred
        } else {
            Confidence::Written
        };
        // Recursion is worth an edge; a type that mentions itself is not.
        if let Some(to) = to.filter(|&to| to != from || kind == EdgeKind::Calls) {
            self.out.edges.push(Edge {
                from,
                file: self.unit.id,
                line,
                to,
                kind,
                confidence,
                dispatch: Dispatch::Any,
            });
        }
    }

    fn site(&mut self, site: &Site) {
        let (expr, from) = (
            ExprRef {
                unit: self.unit,
                id: site.expr,
            },
            self.unit.symbol(site.from),
        );
        if let (EdgeKind::Calls, Some(call)) = (site.kind, Call::of(expr)) {
            return self.call(&call, from, site.span.line);
        }
        let found = self.evaluator.eval(expr);
        let file = if let Value::File(unit) = found.value {
            Some(unit.symbol(None))
        } else {
            None
        };
        let symbol = found.symbol.and_then(DefRef::symbol);
        match (site.kind, expr.get()) {
            (EdgeKind::Imports, _) => {
                let files = match &found.value {
                    Value::Package(package, _) => self
                        .evaluator
                        .providers(&Offer::in_package(package, ""), self.unit),
                    _ => Vec::new(),
                };
                let files = files.into_iter().filter(|unit| {
                    sliver_model::paths::role(&unit.path) != sliver_model::paths::Role::Test
                });
                for to in files
                    .map(|unit| unit.symbol(None))
                    .chain(file.or(symbol.map(|symbol| SymbolId::of_file(symbol.file()))))
                {
                    self.edge(
                        site.kind,
                        self.unit.symbol(None),
                        Some(to),
                        site.span.line,
                        false,
                    );
                }
            }
            (EdgeKind::Documents, Expr::Global(name, _)) => self.unresolved(
                site.kind,
                from,
                site.span.line,
                name,
                NameForm::Bare,
                Unresolved::Unknown(Reason::InDocument),
            ),
            (EdgeKind::Documents, _) => {
                self.edge(site.kind, from, symbol.or(file), site.span.line, false)
            }
            _ => {
                let is_inferred = self.is_reached_by_inference(expr);
                self.edge(site.kind, from, symbol, site.span.line, is_inferred);
                // An import that leads nowhere is kept by name, so that the users of a deleted symbol can be found.
                if let (Expr::Alias(bound), None, Value::Unknown) =
                    (expr.get(), found.symbol, &found.value)
                    && let Expr::Member(_, name, _) = expr.at(*bound).get()
                {
                    self.unresolved(
                        site.kind,
                        from,
                        site.span.line,
                        name,
                        NameForm::Bare,
                        Unresolved::Unknown(Reason::NotFound),
                    );
                }
            }
        }
    }

    /// Whether the way to the symbol was inferred. What the symbol itself holds does not matter to its edge.
    fn is_reached_by_inference(&mut self, expr: ExprRef<'w>) -> bool {
        matches!(*expr.get(), Expr::Member(receiver, ..) if self.evaluator.eval(expr.at(receiver)).is_inferred)
    }

    fn call(&mut self, call: &Call<'w>, from: SymbolId, line: u32) {
        let Found { value, symbol, .. } = self.evaluator.eval(call.callee);
        let Some(mut target) = symbol else {
            return self.loose_call(call.callee, &value, from, line);
        };
        if let Value::Function(overloads) = &value
            && overloads
                .iter()
                .any(|callable| callable.def == Some(target))
        {
            target = self
                .evaluator
                .choose(overloads, call)
                .and_then(|chosen| chosen.def)
                .unwrap_or(target);
        }
        // A site has one edge, so for the other types of a union it is a possible call.
        if let Expr::Member(receiver, name, space) = call.callee.get()
            && let Value::Union(types) = self.evaluator.eval(call.callee.at(*receiver)).value
            && types.iter().any(|other| {
                self.evaluator
                    .member(other, name, *space)
                    .symbol
                    .is_some_and(|other| Some(other) != symbol && !other.unit.is_prelude())
            })
        {
            self.unresolved(
                EdgeKind::Calls,
                from,
                line,
                name,
                NameForm::Member,
                Unresolved::Unknown(Reason::PartlyKnown),
            );
        }
        let is_conversion =
            self.evaluator.rules.converts_by_call && matches!(value, Value::Static(_));
        let is_inferred = self.is_reached_by_inference(call.callee);
        self.edge(
            if is_conversion {
                EdgeKind::References
            } else {
                EdgeKind::Calls
            },
            from,
            target.symbol(),
            line,
            is_inferred,
        );
    }

    fn loose_call(
        &mut self,
        mut callee: ExprRef<'w>,
        value: &Value<'w>,
        from: SymbolId,
        line: u32,
    ) {
        let mut is_bare = false;
        // Follows a bare name to what the file calls it: an import's original name, or a global.
        for _ in 0..4 {
            match callee.get() {
                Expr::Alias(inner) => (callee, is_bare) = (callee.at(*inner), true),
                Expr::FirstFound(alternatives) => {
                    callee = callee.at(alternatives.last().copied().unwrap_or_default())
                }
                _ => break,
            }
        }
        let (form, name, outcome) = match (callee.get(), value) {
            (Expr::Global(name, _), _) => (
                NameForm::Bare,
                name.as_str(),
                Unresolved::Unknown(Reason::NotFound),
            ),
            (_, Value::External(Some(path))) => {
                let (module, name) = path.rsplit_once('.').unwrap_or(("", path));
                (
                    NameForm::Bare,
                    name,
                    Unresolved::External {
                        module: module.into(),
                    },
                )
            }
            (Expr::Member(receiver, name, _), Value::Unknown | Value::Nothing) => {
                let in_module = is_bare
                    || matches!(
                        self.evaluator.eval(callee.at(*receiver)).value,
                        Value::File(_) | Value::Package(..)
                    );
                (
                    if in_module {
                        NameForm::Bare
                    } else {
                        NameForm::Member
                    },
                    name.as_str(),
                    Unresolved::Unknown(Reason::Untyped),
                )
            }
            _ => return,
        };
        self.unresolved(EdgeKind::Calls, from, line, name, form, outcome);
    }

    fn unresolved(
        &mut self,
        kind: EdgeKind,
        from: SymbolId,
        line: u32,
        name: &str,
        form: NameForm,
        outcome: Unresolved,
    ) {
        self.out.unresolved.push(UnresolvedSite {
            from,
            line,
            kind,
            name: name.into(),
            form,
            argument_count: None,
            receiver: None,
            outcome,
        });
    }

    fn overrides(&mut self) {
        for (def, id) in self.unit.facts.defs.iter().zip(self.unit.facts.def_ids()) {
            let is_overridable = matches!(def.kind, Kind::Method | Kind::Property)
                && def.is_member
                && !def.is_static;
            if let Some(class) = def.parent.filter(|&class| {
                is_overridable && !self.unit.facts.def(class).supertypes.is_empty()
            }) {
                self.evaluator.refuel();
                for supertype in self.evaluator.supertypes(DefRef {
                    unit: self.unit,
                    id: class,
                }) {
                    self.overridden(
                        DefRef {
                            unit: self.unit,
                            id,
                        },
                        &supertype,
                        true,
                    );
                }
            }
        }
    }

    fn overridden(&mut self, method: DefRef<'w>, supertype: &Value<'w>, compares_params: bool) {
        let declared = method.get();
        let inherited = self
            .evaluator
            .member(supertype, &declared.name, declared.space);
        let mut target = inherited.symbol;
        if let (Value::Function(overloads), Expr::Function(own)) =
            (&inherited.value, method.expr(declared.value).get())
            && compares_params
            && self.evaluator.rules.overloads_methods
        {
            let params: Vec<_> = own
                .params
                .iter()
                .map(|param| self.evaluator.eval(method.expr(param.value)).value)
                .collect();
            target = overloads
                .iter()
                .find(|callable| self.evaluator.matches_params(&params, callable))
                .and_then(|callable| callable.def);
        }
        self.edge(
            EdgeKind::Overrides,
            self.unit.symbol(Some(method.id)),
            target.and_then(DefRef::symbol),
            declared.lines.first,
            false,
        );
    }

    fn attachments(&mut self) {
        let unit = self.unit;
        for block in &unit.facts.attachments {
            self.evaluator.refuel();
            let owner = self
                .evaluator
                .eval(ExprRef {
                    unit,
                    id: block.owner,
                })
                .value;
            let members = block.members.iter().map(|&id| DefRef { unit, id });
            if let Some(id) = block.supertype {
                let implemented = self.evaluator.eval(ExprRef { unit, id }).value;
                members.for_each(|member| self.overridden(member, &implemented, false));
                if let Value::Instance(implemented, _) = implemented {
                    let from = if let Value::Instance(owner, _) = owner {
                        owner.symbol()
                    } else {
                        None
                    };
                    self.edge(
                        EdgeKind::Implements,
                        from.unwrap_or(unit.symbol(None)),
                        implemented.symbol(),
                        block.line,
                        false,
                    );
                }
            } else if self.evaluator.rules.implements_implicitly {
                members.for_each(|method| self.implicit_interfaces(method, &owner));
            }
        }
    }

    /// Links a method to each interface that declares it, if its type has all the methods of that interface.
    fn implicit_interfaces(&mut self, method: DefRef<'w>, owner: &Value<'w>) {
        let (name, line) = (&method.get().name, method.get().lines.first);
        let Value::Instance(implementer, _) = owner else {
            return;
        };
        for unit in self
            .evaluator
            .providers(&Offer::interface_method(name), self.unit)
            .into_iter()
            .take(MAX_INTERFACE_FILES)
        {
            self.evaluator.log_name(unit, name);
            for interface in unit
                .children(None, None)
                .filter(|def| def.get().kind == Kind::Interface)
            {
                let Some(declared) = unit.children(Some(interface.id), Some(name)).next() else {
                    continue;
                };
                self.evaluator.refuel();
                self.evaluator.definition(interface);
                if self.satisfies(owner, interface) {
                    self.edge(
                        EdgeKind::Overrides,
                        self.unit.symbol(Some(method.id)),
                        declared.symbol(),
                        line,
                        true,
                    );
                    if let (Some(from), true) = (
                        implementer.symbol(),
                        self.evaluator.all_members(interface).next() == Some(declared),
                    ) {
                        self.edge(EdgeKind::Implements, from, interface.symbol(), line, true);
                    }
                }
            }
        }
    }

    fn satisfies(&mut self, owner: &Value<'w>, interface: DefRef<'w>) -> bool {
        let evaluator = &mut self.evaluator;
        let wanted: Vec<_> = evaluator
            .lineage(interface)
            .ancestors
            .iter()
            .flat_map(|ancestor| evaluator.all_members(ancestor.def))
            .collect();
        wanted.into_iter().all(|wanted| {
            let (given, wanted) = (
                evaluator
                    .member(owner, &wanted.get().name, Space::ANY)
                    .value,
                evaluator.definition(wanted).value,
            );
            let (given, wanted) = (evaluator.callables(&given), evaluator.callables(&wanted));
            given
                .first()
                .zip(wanted.first())
                .is_some_and(|(given, wanted)| {
                    let params: Vec<_> = (0..given.signature().params.len())
                        .map(|index| evaluator.param(given, index))
                        .collect();
                    evaluator.matches_params(&params, wanted)
                })
        })
    }
}
