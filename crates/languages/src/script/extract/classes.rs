//! Classes, interfaces, enums and namespaces.

use sliver_model::{DefId, EdgeKind, Expr, Kind, Space, UNKNOWN};
use sliver_syntax::{Node, ScopeKind};

use super::{
    Script, VALUE_AND_TYPE,
    jsdoc::JsDoc,
    nodes::{statement_of, unquoted_name},
    variables::Naming,
};

impl<'t> Script<'t> {
    pub(super) fn class_declaration(&mut self, node: Node<'t>) {
        let name = node.field_text("name");
        self.class(name, node, statement_of(node), Naming::InScope);
    }

    /// Defines a class under `name`, which for a class expression may differ from its own.
    pub(super) fn class(
        &mut self,
        name: &str,
        node: Node<'t>,
        statement: Node<'t>,
        naming: Naming,
    ) -> DefId {
        let body = node.field("body");
        let def = self
            .out
            .define(name, Kind::Class, VALUE_AND_TYPE, statement, body);
        if naming == Naming::InScope {
            self.bind_declaration(def);
        }
        let outer = self.out.own(def);
        self.out.enter(ScopeKind::Hoisted);
        if let Some(own_name) = node.field("name") {
            self.out.explain(own_name.text());
            if naming == Naming::OutOfScope || own_name.text() != name {
                let class = self.symbol(def);
                self.out.bind(own_name.text(), VALUE_AND_TYPE, class);
            }
        }
        if statement.is("export_statement") {
            self.decorate(def, statement.fields("decorator"));
        }
        self.decorate(def, node.fields("decorator"));
        let doc = self.jsdoc_above(statement);
        self.out.def(def).type_params = self.type_params(node, &doc);
        if let Some(heritage) = node.child("class_heritage") {
            self.heritage(def, heritage, &doc);
        }
        if let Some(body) = body {
            self.members(def, body);
        }
        self.out.leave();
        self.out.owner = outer;
        def
    }

    fn heritage(&mut self, class: DefId, heritage: Node<'t>, doc: &JsDoc<'t>) {
        for clause in heritage.children() {
            if clause.is("implements_clause") {
                self.supertypes(class, clause, EdgeKind::Implements);
            } else {
                self.base_class(class, clause, doc);
            }
        }
    }

    /// A class extends a value, where an interface extends types.
    fn base_class(&mut self, class: DefId, clause: Node<'t>, doc: &JsDoc<'t>) {
        let mark = self.out.mark();
        // JavaScript's grammar has no node for the clause around the value.
        let base = self.value(clause.field("value").unwrap_or(clause));
        let args = match doc.type_of("extends").or(doc.type_of("augments")) {
            Some(written) => self.jsdoc_type_args(written, clause),
            None => self.type_args(clause),
        };
        let supertype = self.out.add(Expr::Type(base, args));
        self.out.inherit(class, EdgeKind::Extends, supertype, mark);
    }

    fn supertypes(&mut self, def: DefId, clause: Node<'t>, kind: EdgeKind) {
        for written in clause.children() {
            let mark = self.out.mark();
            let supertype = self.type_of(written);
            self.out.inherit(def, kind, supertype, mark);
        }
    }

    pub(super) fn interface(&mut self, node: Node<'t>) {
        let def = self.declare(node, Kind::Interface, Space::TYPE);
        let outer = self.out.own(def);
        self.out.enter(ScopeKind::Hoisted);
        self.out.def(def).type_params = self.type_params(node, &JsDoc::default());
        if let Some(clause) = node.child("extends_type_clause") {
            self.supertypes(def, clause, EdgeKind::Extends);
        }
        if let Some(body) = node.field("body") {
            self.members(def, body);
        }
        self.out.leave();
        self.out.owner = outer;
    }

    pub(super) fn enumeration(&mut self, node: Node<'t>) {
        let def = self.declare(node, Kind::Enum, VALUE_AND_TYPE);
        let outer = self.out.own(def);
        // The value of a variant may name the others without the enum.
        self.out.enter(ScopeKind::Hoisted);
        for entry in node.items("body") {
            let name = entry.field("name").unwrap_or(entry).unquoted();
            let variant = self
                .out
                .define(name, Kind::Variant, VALUE_AND_TYPE, entry, None);
            self.out.def(variant).is_static = true;
            self.out.bind_def(variant);
            if let Some(value) = entry.field("value") {
                self.out.def(variant).value = self.value_keeping_literal(value, UNKNOWN);
            }
        }
        self.out.leave();
        self.out.owner = outer;
    }

    pub(super) fn namespace(&mut self, node: Node<'t>) {
        let space = self.space_left_for(unquoted_name(node));
        let def = self.declare(node, Kind::Module, space);
        let outer = self.out.own(def);
        self.visit_field(node, "body");
        self.out.owner = outer;
    }

    /// A class, a function or an interface keeps its name when a namespace merges with it. The
    /// resolver looks for its members in the namespace beside it.
    fn space_left_for(&self, name: &str) -> Space {
        if !self.out.is_bound_here(name) {
            return VALUE_AND_TYPE;
        }
        let is_value = self.out.bound(name, Space::VALUE).is_some();
        let is_type = self.out.bound(name, Space::TYPE).is_some();
        match (is_value, is_type) {
            // No name in a script is looked up among macros, so this hides nothing.
            (true, true) => Space::MACRO,
            (true, false) => Space::TYPE,
            (false, true) => Space::VALUE,
            (false, false) => VALUE_AND_TYPE,
        }
    }

    /// Defines and binds a declaration that has a name and a body.
    fn declare(&mut self, node: Node<'t>, kind: Kind, space: Space) -> DefId {
        let name = unquoted_name(node);
        let body = node.field("body");
        let def = self.out.define(name, kind, space, statement_of(node), body);
        self.bind_declaration(def);
        def
    }
}
