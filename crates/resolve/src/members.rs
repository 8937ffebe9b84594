//! Finds a member: of a module, a record, or a type and its supertypes.

use std::rc::Rc;

use sliver_model::{Expr, Kind, Record, Space, paths};

use crate::{
    Unit,
    evaluator::Evaluator,
    keys::Offer,
    lineage::Attached,
    modules,
    unit::{DefRef, ExprRef},
    value::{Found, RECEIVER, Value, bind_params},
};

#[derive(Clone, Copy)]
struct Query<'q, 'w> {
    name: &'q str,
    space: Space,
    is_static: bool,
    /// What `this` and `Self` become.
    receiver: &'q Value<'w>,
    /// Whether to start above the type itself, as `super` does.
    is_inherited: bool,
}

impl<'w> Evaluator<'w> {
    pub fn member_of(&mut self, of: &Found<'w>, name: &str, space: Space) -> Found<'w> {
        if let Some(holder) = of
            .symbol
            .filter(|holder| self.rules.merges_declarations && !holder.get().kind.is_class_like())
        {
            if name == "prototype" {
                return Value::Instance(holder, Rc::default()).into();
            }
            let query = Query {
                name,
                space,
                is_static: true,
                receiver: &of.value,
                is_inherited: false,
            };
            if let Some(&member) = self.declared_members(holder, query).first() {
                return self.definition(member);
            }
        }
        self.member(&of.value, name, space)
    }

    pub fn member(&mut self, of: &Value<'w>, name: &str, space: Space) -> Found<'w> {
        self.find(
            of,
            Query {
                name,
                space,
                is_static: false,
                receiver: of,
                is_inherited: false,
            },
        )
    }

    fn find(&mut self, of: &Value<'w>, query: Query<'_, 'w>) -> Found<'w> {
        let Query { name, space, .. } = query;
        self.step(|this| match of {
            Value::Unknown | Value::Nothing => Found::default(),
            Value::External(path) => this.external_member(path.as_deref(), name, space),
            Value::File(unit) => this.file_member(unit, name, space),
            Value::Folder(path) => this.submodule(path, name),
            Value::Package(package, from) => this.in_package(package, from, name, space),
            Value::Static(def) if name == "prototype" => {
                Value::Instance(*def, Rc::default()).into()
            }
            Value::Static(def) => {
                let instance = this.open_instance(*def);
                this.find(
                    &instance,
                    Query {
                        is_static: true,
                        receiver: &instance,
                        ..query
                    },
                )
            }
            Value::ClassOf(instance) => this.find(
                instance,
                Query {
                    is_static: true,
                    receiver: instance,
                    ..query
                },
            ),
            Value::This(_) if name == "__class__" => Value::ClassOf(of.clone().into()).into(),
            Value::This(instance) => this.find(instance, query),
            Value::Super(instance) => this.find(
                instance,
                Query {
                    is_inherited: true,
                    receiver: instance,
                    ..query
                },
            ),
            Value::Instance(def, args) => this.type_member(*def, args, query),
            Value::Function(overloads) => match overloads.first().and_then(|callable| callable.def)
            {
                Some(def) if this.rules.merges_declarations => {
                    match this
                        .declared_members(
                            def,
                            Query {
                                is_static: true,
                                ..query
                            },
                        )
                        .first()
                    {
                        Some(&member) => this.definition(member),
                        None => Value::External(None).into(),
                    }
                }
                _ => Value::External(None).into(),
            },
            Value::Record(expr, bindings) => match expr.get() {
                Expr::Record(record) => this
                    .record_member(expr.unit, record, name, space)
                    .substitute(bindings),
                _ => Found::default(),
            },
            Value::Associated(owner, associated) => {
                let declared = this.member(owner, associated, Space::TYPE).value;
                let actual = this.instantiate(&declared, &Rc::default());

                this.find(
                    &actual,
                    Query {
                        receiver: &actual,
                        ..query
                    },
                )
            }
            Value::Tuple(items) => {
                let list = this.as_list(items);
                this.find(&list, query)
            }
            Value::Union(values) => Found::either(
                values
                    .iter()
                    .map(|value| {
                        this.find(
                            value,
                            Query {
                                receiver: value,
                                ..query
                            },
                        )
                    })
                    .collect(),
            ),
            Value::Param(param) => {
                let bound = this.bound(*param);
                let found = this.first(bound.alternatives().iter(), |this, bound| {
                    this.find(bound, query)
                });
                if found.is_found() {
                    found
                } else {
                    this.root_member(query).unwrap_or(found)
                }
            }
        })
    }

    pub fn bound(&mut self, param: ExprRef<'w>) -> Value<'w> {
        match *param.get() {
            Expr::TypeParam { bound, .. } => self.eval(param.at(bound)).value,
            _ => Value::Unknown,
        }
    }

    pub fn as_list(&mut self, items: &[Value<'w>]) -> Value<'w> {
        let list = self.in_prelude(self.rules.list, Space::TYPE).value;
        self.instantiate(&list, &[Value::union(items.iter().cloned())].into())
    }

    fn external_member(&mut self, path: Option<&str>, name: &str, space: Space) -> Found<'w> {
        let Some(path) = path else {
            return Value::External(None).into();
        };
        let is_standard = self
            .rules
            .standard_modules
            .contains(&path.split('.').next().unwrap_or(path));
        let found = if is_standard {
            self.in_prelude(name, space)
        } else {
            Found::default()
        };
        let path = if name == "default" {
            path.into()
        } else {
            format!("{path}.{name}")
        };
        if found.is_found() {
            found
        } else {
            Value::External((path.len() < 100).then(|| path.into())).into()
        }
    }

    fn file_member(&mut self, unit: &'w Unit, name: &str, space: Space) -> Found<'w> {
        let found = self.export(unit, name, space);
        if found.is_found() {
            return found;
        }
        let other = if unit.facts.module_value.is_some() {
            let whole = self.whole(unit);
            if name == "default" {
                whole
            } else {
                self.member_of(&whole, name, space)
            }
        } else if self.rules.has_submodules && paths::stem(&unit.path) == "__init__" {
            self.submodule(paths::parent(&unit.path), name)
        } else if name == "default" {
            // The default import of a CommonJS module is the module.
            Value::File(unit).into()
        } else {
            Found::default()
        };
        if other.is_found() { other } else { found }
    }

    pub fn export(&mut self, unit: &'w Unit, name: &str, space: Space) -> Found<'w> {
        self.log_name(unit, name);
        let exports = &unit.facts.exports;
        if exports.spreads.is_empty() || exports.get(name, space).next().is_some() {
            return self.record_member(unit, exports, name, space);
        }
        // Barrels may export each other, so a search through them marks its way.
        let key = (unit.id, name.into(), space);
        if let Some(found) = self.exports.get(&key) {
            return found.clone();
        }
        let is_outermost = self.barrels_searched.is_empty();
        if !self.barrels_searched.insert(key.clone()) {
            return Found::default();
        }
        let found = self.record_member(unit, exports, name, space);
        if is_outermost {
            self.barrels_searched.clear();
        }
        // A miss further in may be due to the marks alone.
        if is_outermost || found.is_found() {
            self.exports.insert(key, found.clone());
        }
        found
    }

    fn record_member(
        &mut self,
        unit: &'w Unit,
        record: &'w Record,
        name: &str,
        space: Space,
    ) -> Found<'w> {
        let own = self.first(record.get(name, space), |this, id| {
            this.eval(ExprRef { unit, id })
        });
        if own.is_found() || record.get(name, space).next().is_some() {
            return own;
        }
        self.first(record.spreads.iter(), |this, &id| {
            let spread = this.eval(ExprRef { unit, id });
            match spread.value {
                Value::File(source) if !(this.rules.star_takes)(&source.facts, name) => {
                    Found::default()
                }
                _ => this.member(&spread.value, name, space),
            }
        })
    }

    fn submodule(&mut self, folder: &str, name: &str) -> Found<'w> {
        let lookup = modules::submodule(self.world, folder, name);
        lookup.reads.iter().for_each(|&read| self.log(read));
        self.module(&lookup.target, self.unit)
    }

    pub fn in_package(
        &mut self,
        package: &str,
        from: &Unit,
        name: &str,
        space: Space,
    ) -> Found<'w> {
        let providers = self.providers(&Offer::in_package(package, name), from);
        self.first(providers.into_iter(), |this, unit| {
            this.export(unit, name, space)
        })
    }

    fn type_member(
        &mut self,
        def: DefRef<'w>,
        args: &Rc<[Value<'w>]>,
        query: Query<'_, 'w>,
    ) -> Found<'w> {
        let gathers = self.rules.overloads_methods
            && query.space.meets(Space::METHOD.or(Space::ASSOCIATED))
            && !query.space.meets(Space::VALUE);
        let mut found = if query.is_inherited {
            Vec::new()
        } else {
            self.own_members(def, args, query)
        };
        // A field that is only ever set to something unknown may have its type in a supertype.
        let is_settled =
            |found: &[Found]| !gathers && found.iter().any(|member| member.value.is_known());
        if is_settled(&found) {
            return found.swap_remove(0);
        }
        let (lineage, bindings) = (self.lineage(def), bind_params(def, args));
        for ancestor in lineage.ancestors.iter().skip(1) {
            let args = ancestor
                .args
                .iter()
                .map(|arg| arg.substitute(&bindings))
                .collect();
            found.extend(self.own_members(ancestor.def, &args, query));
            if is_settled(&found) {
                break;
            }
        }
        if let Some(first) = found.first() {
            let value = match &first.value {
                Value::Function(_) if gathers => {
                    let functions = found.iter().filter_map(|member| {
                        if let Value::Function(overloads) = &member.value {
                            Some(overloads)
                        } else {
                            None
                        }
                    });
                    Value::Function(
                        functions
                            .flat_map(|overloads| overloads.iter().cloned())
                            .collect(),
                    )
                }
                _ => found
                    .iter()
                    .map(|member| &member.value)
                    .find(|value| value.is_known())
                    .unwrap_or(&first.value)
                    .clone(),
            };
            return Found {
                value,
                ..first.clone()
            };
        }
        let other = self.first(lineage.others.iter(), |this, other| {
            this.find(
                &other.substitute(&bindings),
                Query {
                    is_inherited: false,
                    ..query
                },
            )
        });
        if other.is_found() {
            return other;
        }
        let lent = self
            .rules
            .deref
            .filter(|&deref| deref != query.name && !query.is_static)
            .map(|deref| self.call_method(&Value::Instance(def, args.clone()), deref));
        let lent = lent
            .filter(Value::is_known)
            .map(|target| self.member(&target, query.name, query.space))
            .filter(Found::is_found);
        lent.or_else(|| self.root_member(query))
            .unwrap_or(if def.unit.is_prelude() {
                Value::External(None).into()
            } else {
                other
            })
    }

    fn root_member(&mut self, query: Query<'_, 'w>) -> Option<Found<'w>> {
        let root = self.in_prelude(self.rules.root?, Space::TYPE).symbol?;
        self.own_members(root, &Rc::default(), query).pop()
    }

    /// The members of that name written inside a definition, or inside a namesake that merges with it.
    fn declared_members(&mut self, def: DefRef<'w>, query: Query<'_, 'w>) -> Vec<DefRef<'w>> {
        self.log_name(def.unit, query.name);
        let (rules, declared) = (self.rules, def.get());
        let namesakes = def
            .unit
            .children(declared.parent, Some(&declared.name))
            .filter(|other| rules.merges_declarations && *other != def);
        let is_reached = |holder: DefRef, member: DefRef| {
            let is_right_side = match holder.get().kind {
                Kind::Module => query.is_static || !declared.kind.is_class_like(),
                _ => member.get().is_static == query.is_static,
            };
            member.get().is_member
                && member.get().space.meets(query.space)
                && (is_right_side || !rules.separates_statics)
        };
        let holders = [def].into_iter().chain(namesakes);
        holders
            .flat_map(|holder| {
                def.unit
                    .children(Some(holder.id), Some(query.name))
                    .filter(move |&member| is_reached(holder, member))
            })
            .collect()
    }

    /// The members of that name that a type has without inheriting them.
    fn own_members(
        &mut self,
        def: DefRef<'w>,
        args: &Rc<[Value<'w>]>,
        query: Query<'_, 'w>,
    ) -> Vec<Found<'w>> {
        let mut found = Vec::new();
        let with_receiver = |mut bindings: Vec<_>| {
            bindings.push((RECEIVER, query.receiver.clone()));
            bindings
        };
        for member in self.declared_members(def, query) {
            found.push(
                self.definition(member)
                    .substitute(&with_receiver(bind_params(def, args))),
            );
        }
        if let (Expr::Record(record), true) = (def.expr(def.get().value).get(), found.is_empty()) {
            let member = self.record_member(def.unit, record, query.name, query.space);
            found.extend(
                member
                    .is_found()
                    .then(|| member.substitute(&with_receiver(bind_params(def, args)))),
            );
        }
        for Attached { unit, block, owner } in self.attachments(def).iter() {
            for member in block.members.iter().map(|&id| DefRef { unit, id }) {
                if member.get().name == query.name {
                    self.log_name(unit, query.name);
                    if member.get().space.meets(query.space) {
                        let mut bindings = Vec::new();
                        self.unify_args(owner, args, &mut bindings);
                        let mut found_member = self.definition(member);
                        // An associated type may be written in terms of the block's parameters, which are only known here.
                        if member.get().kind == Kind::Type {
                            found_member.value = Value::ClassOf(
                                self.instantiate(&found_member.value, &Rc::default()).into(),
                            );
                        }
                        found.push(found_member.substitute(&with_receiver(bindings)));
                    }
                }
            }
        }
        found
    }
}
