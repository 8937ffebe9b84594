//! Classes, interfaces, enums and namespaces.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Kind, Record, Space, UNKNOWN};

use super::{Receiver, Script, VALUE_AND_TYPE, jsdoc::JsDoc, statement_of};
use sliver_syntax::{Node, ScopeKind};

impl<'t> Script<'t> {
    pub(super) fn class(
        &mut self,
        name: &str,
        node: Node<'t>,
        statement: Node<'t>,
        binds: bool,
    ) -> DefId {
        let def = self.out.define(
            name,
            Kind::Class,
            VALUE_AND_TYPE,
            statement,
            node.field("body"),
        );
        if binds {
            self.bind_declaration(def);
        }
        let outer = self.out.own(def);
        self.out.enter(ScopeKind::Hoisted);
        if let Some(own_name) = node
            .field("name")
            .filter(|own| !binds || own.text() != name)
        {
            let class = self.out.shared(Expr::Def(def));
            self.out.bind(own_name.text(), VALUE_AND_TYPE, class);
        }
        let exported = Some(statement).filter(|statement| statement.is("export_statement"));
        exported
            .into_iter()
            .chain([node])
            .flat_map(|holder| holder.fields("decorator"))
            .for_each(|decorator| self.visit(decorator));
        let mut type_params = self.type_params(node);
        if self.is_javascript {
            type_params.extend(
                JsDoc::above(statement)
                    .templates()
                    .map(|name| self.out.type_param(name)),
            );
        }
        self.out.def(def).type_params = type_params;
        for clause in node
            .child("class_heritage")
            .into_iter()
            .flat_map(Node::children)
        {
            self.heritage(def, clause);
        }
        node.fields("body")
            .for_each(|body| self.members_of(def, body));
        self.out.leave();
        self.out.owner = outer;
        def
    }

    fn heritage(&mut self, class: DefId, clause: Node<'t>) {
        if matches!(clause.kind(), "implements_clause" | "extends_type_clause") {
            for written in clause.children() {
                let mark = self.out.mark();
                let supertype = self.type_of(written);
                let kind = if clause.is("implements_clause") {
                    EdgeKind::Implements
                } else {
                    EdgeKind::Extends
                };
                self.out.inherit(class, kind, supertype, mark);
            }
        } else {
            let mark = self.out.mark();
            let base = self.value(clause.field("value").unwrap_or(clause));
            let args = self.type_args(clause);
            let supertype = self.out.add(Expr::Type(base, args));
            self.out.inherit(class, EdgeKind::Extends, supertype, mark);
        }
    }

    pub(super) fn interface(&mut self, node: Node<'t>) {
        let def = self.out.define(
            node.field_text("name"),
            Kind::Interface,
            Space::TYPE,
            statement_of(node),
            node.field("body"),
        );
        self.bind_declaration(def);
        let outer = self.out.own(def);
        self.out.enter(ScopeKind::Hoisted);
        self.out.def(def).type_params = self.type_params(node);
        node.child("extends_type_clause")
            .into_iter()
            .for_each(|clause| self.heritage(def, clause));
        node.fields("body")
            .for_each(|body| self.members_of(def, body));
        self.out.leave();
        self.out.owner = outer;
    }

    fn members_of(&mut self, def: DefId, body: Node<'t>) {
        let instance = Receiver {
            this: self.out.this(def),
            class: Some(def),
        };
        let statics = Receiver {
            this: self.out.shared(Expr::Def(def)),
            class: None,
        };
        let outer = self.frame.receiver;
        let mut unnamed = Record::default();
        let mut decorators = Vec::new();
        let mut defined = Vec::new();
        for member in body.children() {
            if member.is("decorator") {
                decorators.push(member);
                continue;
            }
            self.frame.receiver = if member.has("static") || member.is("class_static_block") {
                statics
            } else {
                instance
            };
            let member_def = self.member(member, &mut unnamed, &mut defined);
            let class = self.out.own(member_def.unwrap_or(def));
            decorators
                .drain(..)
                .chain(member.fields("decorator"))
                .for_each(|decorator| self.visit(decorator));
            self.out.owner = class;
        }
        self.frame.receiver = outer;
        if !unnamed.fields.is_empty() {
            self.out.def(def).value = self.out.record(unnamed);
        }
    }

    /// Reads one member of a class, an interface or a type. Signatures without a name go to `unnamed`. `defined`
    /// holds the methods so far, which a further overload or accessor joins.
    pub(super) fn member(
        &mut self,
        node: Node<'t>,
        unnamed: &mut Record,
        defined: &mut Vec<DefId>,
    ) -> Option<DefId> {
        let name = node
            .field("name")
            .or(node.field("property"))
            .map_or("", Node::unquoted);
        let def = match node.kind() {
            "method_definition" | "method_signature" | "abstract_method_signature" => {
                self.method(node, defined, UNKNOWN)
            }
            "public_field_definition" | "field_definition" | "property_signature" => self
                .named_value(
                    name,
                    Kind::Field,
                    node,
                    node.field("type"),
                    node.field("value"),
                    false,
                ),
            _ => {
                self.unnamed_member(node, unnamed);
                return None;
            }
        };
        self.out.def(def).is_static = node.has("static");
        Some(def)
    }

    pub(super) fn unnamed_member(&mut self, node: Node<'t>, unnamed: &mut Record) {
        let (name, value) = match node.kind() {
            "call_signature" => (
                "__call__",
                self.function(node, node, self.frame.receiver, UNKNOWN),
            ),
            "construct_signature" => (
                "__new__",
                self.function(node, node, self.frame.receiver, UNKNOWN),
            ),
            "index_signature" => {
                let returns = node
                    .field("type")
                    .map_or(UNKNOWN, |written| self.type_of(written));
                (
                    "__getitem__",
                    self.out.function(sliver_model::Signature {
                        returns,
                        ..Default::default()
                    }),
                )
            }
            _ => return self.visit(node),
        };
        match unnamed.fields.iter_mut().find(|field| field.name == name) {
            Some(earlier) => {
                earlier.value = self.out.add(Expr::Overloads(vec![earlier.value, value]))
            }
            None => unnamed.push(name, Space::VALUE, value),
        }
    }

    pub(super) fn method(
        &mut self,
        node: Node<'t>,
        defined: &mut Vec<DefId>,
        expected: ExprId,
    ) -> DefId {
        let name = node.field("name").map_or("", Node::unquoted);
        let kind = match name {
            "constructor" => Kind::Constructor,
            _ if node.has("get") || node.has("set") => Kind::Property,
            _ => Kind::Method,
        };
        // Overloads and accessor pairs nearly always adjoin, and one symbol cannot span the members between them.
        let earlier = defined.last().copied().filter(|&earlier| {
            let def = self.out.interface.def(earlier);
            def.name == name
                && def.is_static == node.has("static")
                && (kind == Kind::Property || self.out.awaits_body(earlier))
        });
        let def = earlier.unwrap_or_else(|| {
            self.out
                .define(name, kind, Space::VALUE, node, node.field("body"))
        });
        defined.push(def);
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

    pub(super) fn enumeration(&mut self, node: Node<'t>) {
        let def = self.out.define(
            node.field_text("name"),
            Kind::Enum,
            VALUE_AND_TYPE,
            statement_of(node),
            node.field("body"),
        );
        self.bind_declaration(def);
        let outer = self.out.own(def);
        for entry in node.items("body") {
            let variant = self.out.define(
                entry.field("name").unwrap_or(entry).unquoted(),
                Kind::Variant,
                VALUE_AND_TYPE,
                entry,
                None,
            );
            self.out.def(variant).is_static = true;
            self.value_of(entry, "value");
        }
        self.out.owner = outer;
    }

    pub(super) fn namespace(&mut self, node: Node<'t>) {
        let name = node.field("name").map_or("", Node::unquoted);
        let merged = [Space::VALUE, Space::TYPE].map(|space| {
            self.out
                .bound(name, space)
                .filter(|_| self.out.is_bound_here(name))
                .is_some()
        });
        let def = self.out.define(
            name,
            Kind::Module,
            VALUE_AND_TYPE,
            statement_of(node),
            node.field("body"),
        );
        // A namesake keeps the name. The resolver looks for members in the namespace beside it.
        self.out.def(def).space = match merged {
            [true, true] => Space::MACRO,
            [true, false] => Space::TYPE,
            [false, true] => Space::VALUE,
            [false, false] => VALUE_AND_TYPE,
        };
        self.bind_declaration(def);
        let outer = self.out.own(def);
        node.fields("body").for_each(|body| self.visit(body));
        self.out.owner = outer;
    }
}
