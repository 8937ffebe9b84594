//! Classes, interfaces, enums and records, with their fields and constants.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Kind, Signature, Space};
use sliver_syntax::{Node, ScopeKind};

use super::Extractor;

/// Java has no macros, so no name reaches a definition in their space. Constructors and anonymous
/// classes are put there.
pub(super) const UNNAMED: Space = Space::MACRO;

impl Extractor {
    pub(super) fn class(&mut self, node: Node, kind: Kind) {
        let name = node.field_text("name");
        let class = self
            .out
            .define(name, kind, Space::TYPE, node, node.field("body"));
        let named = self.out.shared(Expr::Def(class));
        if self.out.at_top_level() {
            self.out.interface.exports.push(name, Space::TYPE, named);
        }
        // A member class is found through the `this` of the class around it.
        if !self.out.interface.def(class).is_member {
            self.out.bind_def(class);
        }

        let outer = self.out.own(class);
        self.out.enter(ScopeKind::Block);
        self.annotate(class, node);
        self.out.def(class).type_params = self.type_params(node);
        self.supertypes(class, node);
        if kind == Kind::Enum {
            let instance = self.out.instance(named);
            let base = self.out.builtin("Enum", vec![instance]);
            self.out.def(class).supertypes.push(base);
        }
        if self.may_use_lombok {
            self.declare_lombok_logger(node);
        }
        self.class_body(class, node.items("parameters").chain(node.items("body")));
        if self.may_use_lombok {
            self.add_lombok_members(class, node);
        }
        self.out.leave();
        self.out.owner = outer;
    }

    /// The body of `new Supertype() { … }`.
    pub(super) fn anonymous_class(&mut self, creation: Node, body: Node, supertype: ExprId) {
        let class = self
            .out
            .define("anonymous", Kind::Class, UNNAMED, creation, Some(body));
        self.out.def(class).supertypes = vec![supertype];
        let outer = self.out.own(class);
        self.class_body(class, body.children());
        self.out.owner = outer;
    }

    fn supertypes(&mut self, class: DefId, node: Node) {
        for clause in node.children() {
            match clause.kind() {
                "superclass" | "extends_interfaces" => {
                    self.inherit(class, EdgeKind::Extends, clause);
                }
                "super_interfaces" => self.inherit(class, EdgeKind::Implements, clause),
                "permits" => self.visit_children(clause),
                _ => {}
            }
        }
    }

    fn inherit(&mut self, class: DefId, kind: EdgeKind, clause: Node) {
        for written in clause.child("type_list").unwrap_or(clause).children() {
            let mark = self.out.mark();
            let supertype = self.type_of(written);
            self.out.inherit(class, kind, supertype, mark);
        }
    }

    fn class_body<'t>(&mut self, class: DefId, members: impl Iterator<Item = Node<'t>>) {
        let this = self.out.this(class);
        let outer = std::mem::replace(&mut self.this, this);
        self.out.enter(ScopeKind::Block);
        self.out.open(this);
        for member in members {
            self.member(member);
        }
        self.out.leave();
        self.this = outer;
    }

    fn member(&mut self, node: Node) {
        match node.kind() {
            "method_declaration" | "annotation_type_element_declaration" => {
                self.method(node, Kind::Method, Space::METHOD);
            }
            "constructor_declaration" | "compact_constructor_declaration" => {
                self.method(node, Kind::Constructor, UNNAMED);
            }
            "field_declaration" | "constant_declaration" => {
                for declarator in node.fields("declarator") {
                    self.field(node, declarator);
                }
            }
            "enum_body_declarations" => {
                for member in node.children() {
                    self.member(member);
                }
            }
            "enum_constant" => self.enum_constant(node),
            "formal_parameter" => self.record_component(node),
            _ => self.visit(node),
        }
    }

    fn field(&mut self, node: Node, declarator: Node) {
        let name = declarator.field_text("name");
        let initializer = declarator.field("value");
        // A value of several lines is left out of the signature.
        let body = initializer.filter(|value| value.lines().count() > 1);
        let def = self.out.define(name, Kind::Field, Space::VALUE, node, body);
        let outer = self.out.own(def);
        self.annotate(def, node);
        let written = self.declared_type(node, declarator);
        self.out.def(def).value = self.initialized(declarator, written, node.parent());
        self.out.owner = outer;
    }

    fn enum_constant(&mut self, node: Node) {
        let name = node.field_text("name");
        let def = self
            .out
            .define(name, Kind::Variant, Space::VALUE, node, node.field("body"));
        self.out.def(def).value = self.this;
        let outer = self.out.own(def);
        self.annotate(def, node);
        self.visit_field(node, "arguments");
        for member in node.items("body") {
            self.member(member);
        }
        self.out.owner = outer;
    }

    /// A record's component is both a field and the method that reads it.
    fn record_component(&mut self, node: Node) {
        let name = node.field_text("name");
        let space = Space::VALUE.or(Space::METHOD);
        let def = self.out.define(name, Kind::Field, space, node, None);
        self.annotate(def, node);
        let written = self.type_in(node);
        let accessor = self.out.function(Signature {
            returns: written,
            ..Signature::default()
        });
        self.out.def(def).value = self.out.either([accessor, written]);
    }
}
