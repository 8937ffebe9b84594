//! Records as types: mapped types, dictionaries, and matching a record's fields against a value.

use sliver_model::{Expr, Record, Space, UNKNOWN};

use super::{Evaluator, Found, Value, generics::Binding};
use crate::{Unit, unit::ExprRef};

/// A record with this field is a mapped type: it has the members of that field's value.
const SOURCE: &str = "__source__";
/// The function that gives the value of a mapped type's member from that of the original.
const EACH: &str = "__each__";
const INDEX_SIGNATURE: &str = "__getitem__";

/// A [`Value::Record`], taken apart.
#[derive(Clone, Copy)]
pub struct BoundRecord<'b, 'w> {
    pub unit: &'w Unit,
    pub record: &'w Record,
    pub bindings: &'b [Binding<'w>],
}

impl<'w> Evaluator<'w> {
    pub(super) fn bound_member(
        &mut self,
        of: BoundRecord<'_, 'w>,
        name: &str,
        space: Space,
    ) -> Found<'w> {
        let BoundRecord { unit, record, .. } = of;
        if record.has(name, space) {
            return self.own_field(of, name, space);
        }
        if record.has(SOURCE, Space::VALUE) {
            return self.mapped_member(of, name, space);
        }
        let spread = if of.bindings.is_empty() {
            self.record_member(unit, record, name, space)
        } else {
            // What is spread may be a type parameter, which has its members only once it is bound.
            self.first_found(&record.spreads, |this, &id| {
                let spread = this.eval(ExprRef { unit, id }).substitute(of.bindings);
                this.member(&spread.value, name, space)
            })
        };
        if spread.is_found() || !record.has(INDEX_SIGNATURE, Space::VALUE) || is_implicit(name) {
            return spread;
        }
        match self.own_field(of, INDEX_SIGNATURE, Space::VALUE).value {
            Value::Function(signatures) if !signatures.is_empty() => {
                self.returned(&signatures[0]).unnamed()
            }
            _ => spread,
        }
    }

    /// The entry that `dictionary.name` reads.
    pub(super) fn dictionary_entry(&mut self, dictionary: &Value<'w>, name: &str) -> Value<'w> {
        if is_implicit(name) {
            return Value::Unknown;
        }
        self.call_method(dictionary, INDEX_SIGNATURE)
    }

    fn own_field(&mut self, of: BoundRecord<'_, 'w>, name: &str, space: Space) -> Found<'w> {
        self.record_member(of.unit, of.record, name, space)
            .substitute(of.bindings)
    }

    /// It names the member of the source, whatever the mapping makes of its value.
    fn mapped_member(&mut self, of: BoundRecord<'_, 'w>, name: &str, space: Space) -> Found<'w> {
        let source = self.own_field(of, SOURCE, Space::VALUE).value;
        let member = self.member(&source, name, space);
        if !member.value.is_known() || is_implicit(name) {
            return member;
        }
        let each = self.own_field(of, EACH, Space::VALUE).value;
        let Some(each) = self.callables(&each).pop() else {
            return member;
        };
        let mut bindings = Vec::new();
        let param = self.param(&each, 0);
        self.unify(&param, &member.value, &mut bindings);
        match self.returned(&each).value.substitute(&bindings) {
            // Mappings that cannot be followed mostly change only what is optional or read-only.
            Value::Unknown | Value::Param(_) => member.inferred(),
            value => Found { value, ..member },
        }
    }

    /// Binds the type parameters in the fields of `wanted` to the members of `given`.
    pub(super) fn unify_fields(
        &mut self,
        wanted: &Value<'w>,
        given: &Value<'w>,
        bindings: &mut Vec<Binding<'w>>,
    ) {
        // A named type may have many members, of which the literal that is given sets a few.
        let ((Value::Record(_, record, _), _) | (_, Value::Record(_, record, _))) = (wanted, given)
        else {
            return;
        };
        for field in &record.fields {
            self.unify_field(wanted, given, &field.name, bindings);
        }
    }

    /// Like [`Self::unify_fields`], for a literal whose own functions are waiting for their types.
    pub(super) fn unify_settled_fields(
        &mut self,
        wanted: &Value<'w>,
        literal: ExprRef<'w>,
        bindings: &mut Vec<Binding<'w>>,
    ) {
        let Expr::Record(record) = literal.get() else {
            return;
        };
        let given = self.eval(literal).value;
        for field in &record.fields {
            if self.needs_expected_type(literal.at(field.value)) {
                continue;
            }
            for wanted in wanted.alternatives() {
                if !matches!(wanted, Value::Param(_)) {
                    self.unify_field(wanted, &given, &field.name, bindings);
                }
            }
        }
    }

    fn unify_field(
        &mut self,
        wanted: &Value<'w>,
        given: &Value<'w>,
        name: &str,
        bindings: &mut Vec<Binding<'w>>,
    ) {
        let wanted = self.member(wanted, name, Space::VALUE).value;
        if wanted.is_generic() {
            let given = self.member(given, name, Space::VALUE).value;
            self.unify(&wanted, &given, bindings);
        }
    }

    /// Whether a value may hold parameters that take their types from its place.
    fn needs_expected_type(&mut self, value: ExprRef<'w>) -> bool {
        let mut written = value.get();
        if let Expr::Def(id) = written {
            let def = value.unit.interface.def(*id);
            self.log_name(value.unit, &def.name);
            written = value.unit.expr(def.value);
        }
        match written {
            Expr::Function(signature) => {
                signature.params.iter().any(|param| param.value == UNKNOWN)
            }
            Expr::Record(_) => true,
            _ => false,
        }
    }
}

/// Whether it is a member that only the language itself asks for, such as `__element__`.
fn is_implicit(name: &str) -> bool {
    name.starts_with("__")
}
