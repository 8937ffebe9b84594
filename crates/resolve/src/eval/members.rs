//! Finds a member of any kind of value.

use std::rc::Rc;

use sliver_model::{Record, Space};

use super::{Evaluator, External, Found, Value, records::BoundRecord};
use crate::{Package, Side, SpecialMember, Unit, unit::ExprRef};

#[derive(Clone, Copy)]
pub struct Query<'q, 'w> {
    pub name: &'q str,
    pub space: Space,
    pub side: Side,
    /// What `this` and `Self` become.
    pub receiver: &'q Value<'w>,
    /// Whether to start above the type itself, as `super` does.
    pub is_inherited: bool,
}

impl<'q, 'w> Query<'q, 'w> {
    pub(super) fn new(receiver: &'q Value<'w>, name: &'q str, space: Space) -> Self {
        Self {
            name,
            space,
            side: Side::Instance,
            receiver,
            is_inherited: false,
        }
    }

    fn on_class(self) -> Self {
        Self {
            side: Side::Static,
            ..self
        }
    }
}

impl<'w> Evaluator<'w> {
    /// Like [`Self::member`], but also finds what was assigned to the function or variable that
    /// `of` names.
    pub(super) fn member_of(&mut self, of: &Found<'w>, name: &str, space: Space) -> Found<'w> {
        if let Some(holder) = of.symbol
            && self.semantics.any_value_holds_members()
            && !holder.get().kind.is_class_like()
        {
            if self.semantics.special_member(name) == Some(SpecialMember::Prototype) {
                return Value::Instance(holder, Rc::default()).into();
            }
            let query = Query::new(&of.value, name, space).on_class();
            if let Some(&member) = self.declared_members(holder, query).first() {
                return self.definition(member);
            }
        }
        let member = self.member(&of.value, name, space);
        // A declared function or variable has more members than its declaration gives it.
        if !member.is_found()
            && let Some(holder) = of.symbol.filter(|def| def.parent().is_none())
            && let Some(external) = self.undeclared(holder)
        {
            return self.external_member(&external, name, space);
        }
        member
    }

    pub fn member(&mut self, of: &Value<'w>, name: &str, space: Space) -> Found<'w> {
        self.find(of, Query::new(of, name, space))
    }

    pub(super) fn find(&mut self, of: &Value<'w>, query: Query<'_, 'w>) -> Found<'w> {
        let Query { name, space, .. } = query;
        self.step(|this| match of {
            Value::Unknown | Value::Nothing => Found::default(),
            Value::External(external) => this.external_member(external, name, space),
            Value::File(unit) => this.file_member(unit, name, space),
            Value::Folder(path) => this.submodule(path, name),
            Value::Package(package, from) => match &**package {
                Package::Namespace(path) => this.namespace_member(path, from, name, space),
                Package::Group(path) if from.semantics.links_names() => {
                    this.linked_name(path, from, name, space)
                }
                _ => this.in_package(package, from, name, space),
            },
            Value::Static(def)
                if this.semantics.special_member(name) == Some(SpecialMember::Prototype) =>
            {
                Value::Instance(*def, Rc::default()).into()
            }
            Value::Static(def) => {
                let instance = this.open_instance(*def);
                this.find(
                    &instance,
                    Query {
                        receiver: &instance,
                        ..query.on_class()
                    },
                )
            }
            Value::ClassOf(instance) => this.find(
                instance,
                Query {
                    receiver: instance,
                    ..query.on_class()
                },
            ),
            Value::This(_) if this.semantics.special_member(name) == Some(SpecialMember::Class) => {
                Value::ClassOf(of.clone().into()).into()
            }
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
            Value::Function(_) => this.function_member(of, query),
            Value::Record(unit, record, bindings) => this.bound_member(
                BoundRecord {
                    unit,
                    record,
                    bindings,
                },
                name,
                space,
            ),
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
                let sequence = this.as_sequence(items);
                this.find(&sequence, query)
            }
            Value::Union(values) => {
                let members = values.iter().map(|value| {
                    this.find(
                        value,
                        Query {
                            receiver: value,
                            ..query
                        },
                    )
                });
                Found::either(members.collect())
            }
            Value::Param(param) => this.param_member(*param, query),
        })
    }

    fn function_member(&mut self, function: &Value<'w>, query: Query<'_, 'w>) -> Found<'w> {
        if let Some(def) = function.function_def()
            && self.semantics.any_value_holds_members()
            && let Some(&member) = self.declared_members(def, query.on_class()).first()
        {
            return self.definition(member);
        }
        if self.semantics.special_member(query.name) == Some(SpecialMember::OfEveryFunction) {
            return Value::External(External::standard_member()).into();
        }
        // A decorator may have replaced the function by any object.
        Value::External(External::returned()).into()
    }

    fn param_member(&mut self, param: ExprRef<'w>, query: Query<'_, 'w>) -> Found<'w> {
        let bounds = self.bound(param);
        let found = self.first_found(bounds.alternatives(), |this, bound| this.find(bound, query));
        if found.is_found() {
            return found;
        }
        self.root_member(query).unwrap_or(found)
    }

    pub(super) fn record_member(
        &mut self,
        unit: &'w Unit,
        record: &'w Record,
        name: &str,
        space: Space,
    ) -> Found<'w> {
        if record.has(name, space) {
            return self.first_found(record.get(name, space), |this, id| {
                this.eval(ExprRef { unit, id })
            });
        }
        self.first_found(&record.spreads, |this, &id| {
            this.spread_member(ExprRef { unit, id }, name, space)
        })
    }

    pub(super) fn spread_member(
        &mut self,
        spread: ExprRef<'w>,
        name: &str,
        space: Space,
    ) -> Found<'w> {
        match self.eval(spread).value {
            Value::File(source) if !self.semantics.star_takes(&source.interface, name) => {
                Found::default()
            }
            spread => self.member(&spread, name, space),
        }
    }

    pub(super) fn as_sequence(&mut self, items: &[Value<'w>]) -> Value<'w> {
        let Some(name) = self.semantics.sequence_type() else {
            return Value::Unknown;
        };
        let sequence = self.in_prelude(name, Space::TYPE).value;
        let item = Value::union(items.iter().cloned());
        self.instantiate(&sequence, &[item].into())
    }
}
