//! What structs, enums and traits hold: fields, variants, supertraits and members.

use sliver_model::{DefId, EdgeKind, ExprId, Kind, Record, Signature, Space};
use sliver_syntax::{Nesting, Node};

use super::{Extractor, ITEM, items::unnamed_param};

impl Extractor {
    pub(super) fn type_body(&mut self, def: DefId, node: Node) {
        let outer = std::mem::replace(&mut self.self_type, self.out.this(def));
        self.supertraits(def, node);
        if let Some(body) = node.field("body") {
            self.members(def, body);
        }
        self.self_type = outer;
    }

    fn supertraits(&mut self, def: DefId, node: Node) {
        for bound in node.items("bounds").filter(|bound| !bound.is("lifetime")) {
            let mark = self.out.mark();
            let supertype = self.type_of(bound);
            self.out.inherit(def, EdgeKind::Extends, supertype, mark);
        }
    }

    fn members(&mut self, def: DefId, body: Node) {
        if body.is("ordered_field_declaration_list") {
            self.out.def(def).value = self.numbered_fields(body);
            return;
        }
        for member in body.children() {
            match member.kind() {
                "field_declaration" => self.field(member),
                "enum_variant" => self.variant(member),
                _ => {
                    self.associated_item(member, None);
                }
            }
        }
    }

    /// The fields of a tuple struct, which are not symbols.
    fn numbered_fields(&mut self, body: Node) -> ExprId {
        let mut record = Record::default();
        for (index, written) in body.fields("type").enumerate() {
            let value = self.type_of(written);
            record.push(&index.to_string(), Space::VALUE, value);
        }
        self.out.record(record)
    }

    fn field(&mut self, node: Node) {
        let name = node.field_text("name");
        let def = self.out.define(name, Kind::Field, Space::VALUE, node, None);
        self.attach_attributes(def, node);
        self.out.def(def).value = self.owned_by(def, |this| this.type_in(node, "type"));
    }

    fn variant(&mut self, node: Node) {
        let name = node.field_text("name");
        let space = ITEM.or(Space::TYPE);
        let def = self.out.define(name, Kind::Variant, space, node, None);
        self.attach_attributes(def, node);
        self.owned_by(def, |this| this.value_in(node, "value"));
        self.out.def(def).value = self.owned_by(def, |this| match node.field("body") {
            Some(body) if body.is("ordered_field_declaration_list") => this.tuple_variant(body),
            Some(body) => this.struct_variant(body),
            None => this.self_type,
        });
    }

    /// `Taken(Metres)` is a function that returns the enum.
    fn tuple_variant(&mut self, body: Node) -> ExprId {
        let mut params = Vec::new();
        for written in body.fields("type") {
            params.push(unnamed_param(self.type_of(written)));
        }
        self.out.function(Signature {
            params,
            returns: self.self_type,
            ..Signature::default()
        })
    }

    /// `Late { by: Metres }` is the enum with those fields added.
    fn struct_variant(&mut self, body: Node) -> ExprId {
        let mut record = Record {
            fields: Vec::new(),
            spreads: vec![self.self_type],
        };
        for field in body
            .children()
            .filter(|field| field.is("field_declaration"))
        {
            self.visit_attributes(field);
            self.out.explain(field.field_text("name"));
            let value = self.type_in(field, "type");
            record.push(field.field_text("name"), Space::VALUE, value);
        }
        self.out.record(record)
    }
}
