//! Classes and their bases.

use sliver_model::{DefId, EdgeKind, Expr, Kind, Record, Space};
use sliver_syntax::{Node, ScopeKind};

use super::{Extractor, Frame, definitions::Decorators, last_name};

impl<'t> Extractor<'t> {
    pub(super) fn class(&mut self, node: Node<'t>) {
        let class = self.define(node, Kind::Class);
        let outer = self.out.own(class);
        self.decorate(class, Decorators::of(node));
        self.out.enter(ScopeKind::Block);
        self.out.def(class).type_params = self.type_params(node);
        for base in node.items("superclasses") {
            self.base(class, base);
        }
        self.class_body(class, node);
        self.out.leave();
        if node.field_text("superclasses").contains("NamedTuple") {
            self.unpack_as_fields(class);
        }
        self.out.owner = outer;
        self.bind_definition(class, node);
    }

    fn class_body(&mut self, class: DefId, node: Node<'t>) {
        let frame = Frame {
            class: Some(class),
            ..Frame::default()
        };
        let outer = std::mem::replace(&mut self.frame, frame);
        self.out.enter(ScopeKind::ClassBody);
        self.visit_field(node, "body");
        self.out.leave();
        self.frame = outer;
    }

    fn base(&mut self, class: DefId, base: Node<'t>) {
        match base.kind() {
            "identifier" | "attribute" | "subscript" => self.named_base(class, base),
            "call" => {
                let made = self.value(base);
                let supertype = self.out.instance(made);
                self.out.def(class).supertypes.push(supertype);
            }
            _ => self.visit(base),
        }
    }

    fn named_base(&mut self, class: DefId, base: Node<'t>) {
        let mark = self.out.mark();
        let supertype = self.annotation(base);
        let name = last_name(base.field("value").unwrap_or(base).text());
        // Without `Generic[T]`, the first base that has type arguments gives the parameters.
        let declares_params = matches!(name, "Generic" | "Protocol");
        if let Expr::Type(_, args) = self.out.interface.expr(supertype)
            && !args.is_empty()
            && (declares_params || self.out.interface.def(class).type_params.is_empty())
        {
            self.out.def(class).type_params = args.clone();
        }
        self.out.def(class).is_protocol |= name == "Protocol";
        let adds_no_members = declares_params || matches!(name, "object" | "ABC");
        if !adds_no_members {
            self.out.inherit(class, EdgeKind::Extends, supertype, mark);
        }
        if name.ends_with("TestCase") {
            self.out.def(class).is_test = true;
        }
    }

    /// Lets a named tuple be unpacked and indexed, by listing its fields as its `__items__`.
    fn unpack_as_fields(&mut self, class: DefId) {
        let mut values = Vec::new();
        for def in &self.out.interface.defs[class.index()..] {
            if def.parent == Some(class) && def.kind == Kind::Field {
                values.push(def.value);
            }
        }
        let items = self.out.add(Expr::Tuple(values));
        let mut record = Record::default();
        record.push("__items__", Space::VALUE, items);
        self.out.def(class).value = self.out.record(record);
    }
}
