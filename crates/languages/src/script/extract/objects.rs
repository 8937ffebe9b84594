//! Object literals. Their functions are symbols, and their other entries only values.

use sliver_model::{DefId, Expr, ExprId, Kind, Record, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{
    Receiver, Script,
    nodes::{is_function, takes_expected_type},
    prototypes::PrototypeLiteral,
};

/// The object literal being read.
struct Literal {
    /// What `this` is in its methods.
    receiver: Receiver,
    expected: ExprId,
    /// Its latest method, which the other half of an accessor pair joins.
    latest_method: Option<DefId>,
}

impl<'t> Script<'t> {
    pub(super) fn object(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let object = self.out.reserve();
        let (receiver, class) = match self.prototype_literal(node) {
            Some(PrototypeLiteral::Methods(instance)) => (instance, instance.class),
            Some(PrototypeLiteral::Descriptor(instance)) => (Receiver::plain(instance.this), None),
            None => (Receiver::plain(object), None),
        };
        let mut literal = Literal {
            receiver,
            expected,
            latest_method: None,
        };
        let mut record = Record::default();
        for entry in node.children() {
            if entry.is("spread_element") {
                record.spreads.push(self.operand(entry));
                continue;
            }
            let key = entry.field("key").or(entry.field("name")).unwrap_or(entry);
            let outer = self.frame.receiver;
            let first_new_def = self.out.interface.defs.len();
            let value = self.entry_value(entry, key, &mut literal);
            self.frame.receiver = outer;
            if let Expr::Def(id) = *self.out.interface.expr(value)
                && id.index() >= first_new_def
            {
                // A method is a member only of a prototype's class. As one of the object's owner,
                // `a.b.f` would also answer to `a.f`.
                let def = self.out.def(id);
                def.is_member = class.is_some();
                def.parent = class.or(def.parent);
            }
            record.push(key.unquoted(), Space::ANY, value);
        }
        record.sort();
        self.out.set(object, Expr::Record(Box::new(record)));
        object
    }

    fn entry_value(&mut self, entry: Node<'t>, key: Node<'t>, literal: &mut Literal) -> ExprId {
        if entry.is("method_definition") {
            self.frame.receiver = literal.receiver;
            let expected = self.expected_member(literal.expected, key);
            let def = self.method(entry, &mut literal.latest_method, expected);
            return self.symbol(def);
        }
        let Some(value) = entry.field("value") else {
            return self.value(entry);
        };
        let expected = if takes_expected_type(value) {
            self.expected_member(literal.expected, key)
        } else {
            UNKNOWN
        };
        if is_function(value) && !value.is("arrow_function") {
            self.frame.receiver = literal.receiver;
        }
        if key.is("computed_property_name") {
            self.computed_key(key);
        } else if is_function(value) {
            return self.function_entry(entry, key.unquoted(), value, expected);
        }
        // Options such as `{ path: "users" }` are as much a call's arguments as a plain string is.
        let is_argument = entry.parent().parent().is("arguments");
        if is_argument {
            return self.value_keeping_literal(value, expected);
        }
        self.value_expecting(value, expected)
    }

    fn expected_member(&mut self, expected: ExprId, key: Node<'t>) -> ExprId {
        if expected == UNKNOWN {
            return UNKNOWN;
        }
        self.out.member(expected, key.unquoted(), Space::VALUE)
    }

    /// Defines the method that `name: function` is.
    fn function_entry(
        &mut self,
        entry: Node<'t>,
        name: &str,
        function: Node<'t>,
        expected: ExprId,
    ) -> ExprId {
        let body = function.field("body");
        let def = self
            .out
            .define(name, Kind::Method, Space::VALUE, entry, body);
        let outer = self.out.own(def);
        self.out.def(def).value = self.function(function, entry, self.frame.receiver, expected);
        self.out.owner = outer;
        self.symbol(def)
    }
}
