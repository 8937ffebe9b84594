//! Declarations of types with their members, and of a package's variables and constants.

use sliver_model::{DefId, EdgeKind, Kind, Space};
use sliver_syntax::{Nesting, Node};

use super::Extractor;

impl Extractor {
    /// Binds a definition's name and, at the top level, offers it to other files.
    pub(super) fn declare(&mut self, def: DefId) {
        let named = self.out.bind_def(def);
        if self.out.at_top_level() {
            let name = self.out.interface.def(def).name.clone();
            self.out.interface.exports.push(&name, Space::ANY, named);
        }
    }

    pub(super) fn type_declaration(&mut self, spec: Node) {
        let Some(written) = spec.field("type") else {
            return;
        };
        let kind = match written.kind() {
            "struct_type" => Kind::Struct,
            "interface_type" => Kind::Interface,
            _ => Kind::Type,
        };
        let name = spec.field_text("name");
        let def = self
            .out
            .define(name, kind, Space::ANY, declaration_of(spec), None);
        if kind != Kind::Type {
            let head = spec.text_between(spec.start(), written.start()).trim();
            self.out.def(def).signature = format!("type {head} {kind}");
        }
        self.declare(def);
        self.owned_by(def, |this| {
            this.in_block(|this| this.type_contents(def, spec, written));
        });
    }

    fn type_contents(&mut self, def: DefId, spec: Node, written: Node) {
        self.out.def(def).type_params = self.type_params(spec);
        if matches!(written.kind(), "struct_type" | "interface_type") {
            for member in members_of(written) {
                if member.field("name").is_some() {
                    self.named_member(member);
                } else {
                    self.embedded_type(def, member);
                }
            }
        } else if spec.is("type_alias") {
            self.out.def(def).value = self.type_of(written);
        } else {
            self.out.def(def).supertypes = vec![self.type_of(written)];
        }
    }

    /// A method of an interface, or the fields of a struct that share one type.
    fn named_member(&mut self, node: Node) {
        let kind = if node.is("method_elem") {
            Kind::Method
        } else {
            Kind::Field
        };
        for name in node.fields("name") {
            let def = self
                .out
                .define(name.text(), kind, Space::ANY, node, node.field("tag"));
            self.out.def(def).value = self.owned_by(def, |this| match kind {
                Kind::Method => this.signature(node),
                _ => this.type_in(node, "type"),
            });
        }
    }

    /// An embedded type lends its members. In a struct it is also a field, named after the type.
    fn embedded_type(&mut self, owner: DefId, node: Node) {
        let Some(embedded) = node.first() else {
            return;
        };
        let mark = self.out.mark();
        let supertype = self.type_of(embedded);
        self.out.inherit(owner, EdgeKind::Extends, supertype, mark);
        if node.is("field_declaration") {
            let path = embedded.field("type").unwrap_or(embedded);
            let name = path.field("name").unwrap_or(path).text();
            let field = self
                .out
                .define(name, Kind::Field, Space::ANY, node, node.field("tag"));
            self.out.def(field).value = supertype;
        }
    }

    pub(super) fn package_variables(&mut self, spec: Node) {
        let kind = if spec.is("const_spec") {
            Kind::Constant
        } else {
            Kind::Variable
        };
        let declaration = declaration_of(spec);
        let body = long_value(spec);
        let mut defs = Vec::new();
        for name in spec.fields("name") {
            let def = self
                .out
                .define(name.text(), kind, Space::ANY, declaration, body);
            defs.push(def);
        }
        let Some(&first) = defs.first() else {
            return;
        };
        let values = self.owned_by(first, |this| {
            this.declared_values(spec, defs.len(), "value")
        });
        // A constant without a value repeats the one above it.
        let repeats = kind == Kind::Constant && spec.field("value").is_none();
        for ((def, name), mut value) in defs.into_iter().zip(spec.fields("name")).zip(values) {
            if kind == Kind::Variable {
                value = self.without_changing_text(name, value, "source_file");
            }
            self.out.def(def).value = match def.index().checked_sub(1) {
                Some(above) if repeats => self.out.interface.def(DefId::new(above)).value,
                _ => value,
            };
            self.declare(def);
        }
    }
}

/// The fields of a struct type, or the elements of an interface type.
pub fn members_of(written: Node) -> impl Iterator<Item = Node> {
    let list = written.child("field_declaration_list").unwrap_or(written);
    list.children()
}

/// The whole declaration with its keyword, if `spec` is all that it declares.
fn declaration_of(spec: Node) -> Node {
    let parent = spec.parent();
    if parent.line() == spec.line() && parent.children().count() == 1 {
        parent
    } else {
        spec
    }
}

/// The part of a value of several lines that a signature leaves out.
fn long_value(spec: Node) -> Option<Node> {
    let mut values = spec.items("value");
    let value = values.find(|value| value.lines().count() > 1)?;
    Some(value.field("body").unwrap_or(value))
}
