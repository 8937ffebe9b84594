//! Classes, records, structs, interfaces, enums and delegates.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Kind, Record, Space};
use sliver_syntax::{Nesting, Node};

use super::{
    DATA, Extractor, has_modifier, name_of,
    types::{item_name, simple_name, type_param_nodes},
};

impl Extractor {
    pub(super) fn class(&mut self, node: Node, kind: Kind) {
        let class = self.define_type(node, kind);
        self.out.def(class).is_partial = has_modifier(node, "partial");
        self.out.def(class).is_abstract = has_modifier(node, "abstract");
        self.owned_by(class, |this| {
            this.in_block(|this| this.class_parts(class, node))
        });
    }

    pub(super) fn delegate(&mut self, node: Node) {
        let def = self.define_type(node, Kind::Type);
        self.owned_by(def, |this| {
            this.annotate(def, node);
            let mut signature = this.in_block(|this| this.signature(node, None));
            this.out.def(def).type_params = std::mem::take(&mut signature.type_params);
            this.out.def(def).value = this.out.function(signature);
        });
    }

    fn define_type(&mut self, node: Node, kind: Kind) -> DefId {
        let name = name_of(node);
        let space = Space::TYPE.with_arity(type_param_nodes(node).count());
        let is_nested = self.this.is_known();
        let def = self.out.define(name, kind, space, node, node.field("body"));
        self.out.def(def).is_static = is_nested;
        // A nested type is found through the `this` of the type around it.
        if !is_nested {
            let named = self.out.bind_def(def);
            if !has_modifier(node, "file") {
                self.out.interface.exports.push(name, space, named);
            }
        }
        def
    }

    fn class_parts(&mut self, class: DefId, node: Node) {
        self.out.def(class).type_params = self.type_params(node);
        let base = self.supertypes(class, node);
        let this = self.out.this(class);
        let outer = std::mem::replace(&mut self.this, this);
        if let Some(parameters) = node.child("parameter_list") {
            if node.is("record_declaration") {
                self.record_properties(class, parameters);
            } else {
                self.parameters(parameters, None);
            }
        }
        self.in_block(|inside| {
            inside.out.open(this);
            inside.annotate(class, node);
            if let Some(base) = base {
                inside.base_construction(base);
            }
            for member in node.items("body") {
                inside.member(member);
            }
        });
        self.this = outer;
    }

    /// Gives the base class's place in the list, if a primary constructor passes it arguments.
    fn supertypes<'t>(&mut self, class: DefId, node: Node<'t>) -> Option<Node<'t>> {
        let kind = self.out.def(class).kind;
        let list = node.child("base_list").filter(|_| kind != Kind::Enum);
        let mut constructed = None;
        for (index, entry) in list.into_iter().flat_map(Node::children).enumerate() {
            if entry.is("argument_list") {
                constructed = list;
                continue;
            }
            if entry.has("argument_list") {
                constructed = Some(entry);
            }
            let written = entry.field("type").unwrap_or(entry);
            let may_be_class = kind == Kind::Class && index == 0;
            let edge =
                if kind == Kind::Interface || may_be_class && !is_named_like_interface(written) {
                    EdgeKind::Extends
                } else {
                    EdgeKind::Implements
                };
            let mark = self.out.mark();
            let supertype = self.type_of(written);
            self.out.inherit(class, edge, supertype, mark);
        }
        if let Some(implied) = self.implied_base(node) {
            self.out.def(class).supertypes.push(implied);
        }
        constructed
    }

    fn implied_base(&mut self, node: Node) -> Option<ExprId> {
        let keyword = ["enum", "struct"]
            .into_iter()
            .find(|keyword| node.has(keyword))?;
        Some(self.keyword_type(keyword))
    }

    /// The `Base(…)` after a primary constructor.
    fn base_construction(&mut self, holder: Node) {
        let Some(written) = holder.first() else {
            return;
        };
        let base = self.out.add(Expr::Super(self.this));
        let call = self.construction(holder.child("argument_list"), base, Vec::new());
        self.out
            .site(EdgeKind::Calls, call, simple_name(written).span());
    }

    /// Each parameter of a record is a property, and an item when the record is deconstructed.
    fn record_properties(&mut self, class: DefId, parameters: Node) {
        let mut items = Record::default();
        for (index, node) in parameters
            .children()
            .filter(|it| it.is("parameter"))
            .enumerate()
        {
            let def = self
                .out
                .define(name_of(node), Kind::Property, DATA, node, None);
            let written = self.owned_by(def, |this| this.parameter_type(node));
            self.out.def(def).value = written;
            items.push(&item_name(index), Space::VALUE, written);
        }
        self.out.def(class).value = self.out.record(items);
    }
}

/// A list of bases does not say which is a class, but interfaces are all named `IThing`.
fn is_named_like_interface(written: Node) -> bool {
    let mut letters = simple_name(written).text().chars();
    letters.next() == Some('I') && letters.next().is_some_and(char::is_uppercase)
}
