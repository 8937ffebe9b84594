//! Object literals. Their functions are symbols, and their other entries only values.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Kind, Record, Space, Span, UNKNOWN};
use sliver_syntax::Node;

use super::{
    Keys, Receiver, Script,
    nodes::{is_function, takes_expected_type},
    options::{INSTANCE, add_constructor, is_options_object, is_section, names_watcher},
    prototypes::PrototypeLiteral,
    variables::{delayed_function, memoized_function},
};

/// The object literal being read.
struct Literal {
    /// What `this` is in its methods.
    receiver: Receiver,
    expected: ExprId,
    role: Role,
    /// The class whose prototype it is.
    class: Option<DefId>,
    /// Its latest method, which the other half of an accessor pair joins.
    latest_method: Option<DefId>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Plain,
    /// The options of a component or a store, by their value.
    Options(ExprId),
    /// One of their sections or a literal inside that, which has the same `this`.
    Section,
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
            role: Role::Plain,
            class,
            latest_method: None,
        };
        let mut record = Record::default();
        if class.is_none() && is_options_object(node) {
            let instance = self.options_instance(node, object);
            record.push(INSTANCE, Space::VALUE, instance);
            add_constructor(&mut self.out, &mut record, instance);
            let this = self.out.record(Record {
                fields: Vec::new(),
                spreads: vec![instance, object],
            });
            literal.receiver = Receiver::plain(this);
            literal.role = Role::Options(object);
        } else if expected.is_known() && is_extension(node) {
            let extended = self.out.member(expected, "__this__", Space::VALUE);
            literal.receiver = Receiver::plain(self.out.record(Record {
                fields: Vec::new(),
                spreads: vec![object, extended],
            }));
        }
        self.entries(node, literal, record, object)
    }

    /// Reads a literal whose functions are called on `receiver`, and not on the literal itself.
    fn section(&mut self, node: Node<'t>, receiver: Receiver, expected: ExprId) -> ExprId {
        let object = self.out.reserve();
        let literal = Literal {
            receiver,
            expected,
            role: Role::Section,
            class: None,
            latest_method: None,
        };
        self.entries(node, literal, Record::default(), object)
    }

    /// Adds the entries of `node` to `record`, and makes that the value of `object`.
    fn entries(
        &mut self,
        node: Node<'t>,
        mut literal: Literal,
        mut record: Record,
        object: ExprId,
    ) -> ExprId {
        let class = literal.class;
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
            if self.keys == Keys::AreSites
                && literal.expected.is_known()
                && !is_method(entry)
                && !key.is("computed_property_name")
            {
                self.read_member(literal.expected, key);
            }
            record.push(key.unquoted(), Space::ANY, value);
        }
        record.sort();
        self.out.set(object, Expr::Record(Box::new(record)));
        if node.children().any(may_be_function) {
            self.note_implementation(object, literal.expected, node);
        }
        object
    }

    /// Records that the functions of `value` stand for the members of the type `expected`.
    pub(super) fn note_implementation(&mut self, value: ExprId, expected: ExprId, place: Node<'t>) {
        if value.is_known() && expected.is_known() {
            let pair = self.out.add(Expr::Tuple(vec![value, expected]));
            self.out
                .site(EdgeKind::Overrides, pair, Span::implied(place.line()));
        }
    }

    fn entry_value(&mut self, entry: Node<'t>, key: Node<'t>, literal: &mut Literal) -> ExprId {
        if entry.is("method_definition") {
            self.frame.receiver = literal.receiver;
            let expected = self.expected_member(literal, key);
            let def = self.method(entry, &mut literal.latest_method, expected);
            return self.symbol(def);
        }
        let Some(value) = entry.field("value") else {
            return self.value(entry);
        };
        let expected = if takes_expected_type(value) {
            self.expected_member(literal, key)
        } else {
            UNKNOWN
        };
        let is_section = match literal.role {
            Role::Plain => false,
            Role::Options(_) => is_section(entry),
            Role::Section => value.is("object") && !key.is("computed_property_name"),
        };
        if is_section {
            return self.section(value, literal.receiver, expected);
        }
        if literal.role == Role::Section && names_watcher(entry) {
            return self.read_member(literal.receiver.this, value);
        }
        let wrapped = memoized_function(value).or(delayed_function(value));
        let function = wrapped.unwrap_or(value);
        if is_function(function) && !function.is("arrow_function") {
            self.frame.receiver = literal.receiver;
        }
        if key.is("computed_property_name") {
            self.computed_key(key);
        } else if is_function(function) {
            return self.function_entry(entry, key.unquoted(), function, expected);
        }
        // Options such as `{ path: "users" }` are as much a call's arguments as a plain string is.
        let is_argument = entry.parent().parent().is("arguments");
        if is_argument {
            return self.value_keeping_literal(value, expected);
        }
        self.value_keeping_name(value, expected)
    }

    fn expected_member(&mut self, literal: &Literal, key: Node<'t>) -> ExprId {
        if let Role::Options(options) = literal.role
            && let Some(expected) = self.expected_option(key.unquoted(), options)
        {
            return expected;
        }
        if literal.expected == UNKNOWN {
            return UNKNOWN;
        }
        self.out
            .member(literal.expected, key.unquoted(), Space::VALUE)
    }

    /// Defines the method that `name: function` or `name: debounce(function)` is.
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
        if function.parent().is("arguments") {
            self.call_around(function);
        }
        self.out.owner = outer;
        self.symbol(def)
    }
}

/// Whether an entry may hold a function that goes by the entry's name.
fn may_be_function(entry: Node) -> bool {
    is_method(entry) || entry.is("shorthand_property_identifier")
}

fn is_method(entry: Node) -> bool {
    entry.is("method_definition") || entry.field("value").is_some_and(is_function)
}

/// Whether a literal is given to `.extend(…)`, which may declare what else its `this` has.
fn is_extension(object: Node) -> bool {
    let callee = object.parent().parent().field("function");
    callee.is_some_and(|callee| callee.field_text("property") == "extend")
}
