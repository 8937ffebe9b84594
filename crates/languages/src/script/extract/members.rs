//! The members of classes, interfaces and object types.

use sliver_model::{DefId, Expr, ExprId, Kind, Record, Signature, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{
    Receiver, Script,
    nodes::unquoted_name,
    variables::{NamedValue, Naming},
};

/// What has been read of a body so far.
#[derive(Default)]
pub struct Body {
    /// The members that are no symbols, such as call and index signatures.
    pub record: Record,
    /// The latest method, which a further overload or accessor joins.
    latest_method: Option<DefId>,
}

impl<'t> Script<'t> {
    /// Reads the body of a class or an interface.
    pub(super) fn members(&mut self, owner: DefId, node: Node<'t>) {
        let instance = Receiver::instance_of(owner, &mut self.out);
        let class = Receiver::plain(self.symbol(owner));
        let outer = self.frame.receiver;
        let mut body = Body::default();
        // TypeScript's grammar puts a method's decorators before it, and a field's inside it.
        let mut decorators = Vec::new();
        for member in node.children() {
            if member.is("decorator") {
                decorators.push(member);
                continue;
            }
            let is_static = member.has("static") || member.is("class_static_block");
            self.frame.receiver = if is_static { class } else { instance };
            let def = self.member(member, &mut body);
            decorators.extend(member.fields("decorator"));
            self.decorate(def.unwrap_or(owner), decorators.drain(..));
        }
        self.frame.receiver = outer;
        if !body.record.fields.is_empty() {
            self.out.def(owner).value = self.out.record(body.record);
        }
    }

    /// Reads one member, and gives its symbol if it has one.
    pub(super) fn member(&mut self, node: Node<'t>, body: &mut Body) -> Option<DefId> {
        let def = match node.kind() {
            "method_definition" | "method_signature" | "abstract_method_signature" => {
                self.method(node, &mut body.latest_method, UNKNOWN)
            }
            "public_field_definition" | "field_definition" | "property_signature" => {
                self.field(node)
            }
            _ => {
                self.unnamed_member(node, &mut body.record);
                return None;
            }
        };
        self.out.def(def).is_static = node.has("static");
        Some(def)
    }

    fn field(&mut self, node: Node<'t>) -> DefId {
        let name = node.field("name").or(node.field("property"));
        if let Some(name) = name {
            self.member_name(name);
        }
        self.named_value(NamedValue {
            name: name.map_or("", Node::unquoted),
            kind: Kind::Field,
            statement: node,
            annotation: node.field("type"),
            value: node.field("value"),
            naming: Naming::OutOfScope,
        })
    }

    /// Accounts for the name with which a member is declared.
    pub(super) fn member_name(&mut self, name: Node<'t>) {
        self.computed_key(name);
        self.out.explain(name.unquoted().trim_start_matches('#'));
    }

    /// Adds a signature without a name to `record`, under the name that the resolver knows it by.
    pub(super) fn unnamed_member(&mut self, node: Node<'t>, record: &mut Record) {
        let (name, value) = match node.kind() {
            "call_signature" => ("__call__", self.function_type(node)),
            "construct_signature" => ("__new__", self.function_type(node)),
            "index_signature" => ("__getitem__", self.index_signature(node)),
            _ => return self.visit(node),
        };
        self.add_overload(record, name, value);
    }

    /// Adds a function to a record, where it joins any others of its name.
    pub(super) fn add_overload(&mut self, record: &mut Record, name: &str, value: ExprId) {
        match record.fields.iter_mut().find(|field| field.name == name) {
            Some(earlier) => {
                earlier.value = self.out.add(Expr::Overloads(vec![earlier.value, value]));
            }
            None => record.push(name, Space::VALUE, value),
        }
    }

    fn index_signature(&mut self, node: Node<'t>) -> ExprId {
        self.out.explain(node.field_text("name"));
        self.type_in_field(node, "index_type");
        let returns = self.type_in_field(node, "type");
        self.out.function(Signature {
            returns,
            ..Signature::default()
        })
    }

    /// Reads a method, a constructor or an accessor, and makes it the `latest`.
    pub(super) fn method(
        &mut self,
        node: Node<'t>,
        latest: &mut Option<DefId>,
        expected: ExprId,
    ) -> DefId {
        let kind = method_kind(node);
        let def = match *latest {
            Some(earlier) if self.continues(node, earlier) => earlier,
            _ => {
                let name = unquoted_name(node);
                let body = node.field("body");
                self.out.define(name, kind, Space::VALUE, node, body)
            }
        };
        *latest = Some(def);
        if let Some(name) = node.field("name") {
            self.member_name(name);
        }
        let outer = self.out.own(def);
        let function = self.function(node, node, self.frame.receiver, expected);
        self.out.owner = outer;
        if kind != Kind::Property {
            self.out.add_signature(def, function, node.lines());
            return def;
        }
        self.out.def(def).lines.last = node.lines().last;
        if node.has("get") {
            self.out.def(def).value = self.out.call(function);
        }
        def
    }

    /// Whether a method is a further overload or accessor of the one before it. These nearly always
    /// adjoin, and one symbol cannot span the members between them.
    fn continues(&self, method: Node<'t>, earlier: DefId) -> bool {
        let def = self.out.interface.def(earlier);
        def.name == unquoted_name(method)
            && def.is_static == method.has("static")
            && (method_kind(method) == Kind::Property || self.out.awaits_body(earlier))
    }
}

fn method_kind(method: Node) -> Kind {
    if unquoted_name(method) == "constructor" {
        Kind::Constructor
    } else if method.has("get") || method.has("set") {
        Kind::Property
    } else {
        Kind::Method
    }
}
