//! Classes, structs, unions and enums.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Kind, Record, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node};

use super::{Extractor, Holder, NAMESPACE_MEMBER, TAG, names::Path};
use crate::cfamily::Dialect;

impl<'t> Extractor<'t> {
    /// A type that is written with its keyword, and may be defined on the spot.
    pub(super) fn tagged_type(&mut self, node: Node<'t>) -> ExprId {
        let path = node.field("name").map(Path::of);
        match (path, node.field("body")) {
            (Some(path), Some(_)) => self.named_type(node, &path),
            (Some(path), None) => {
                let named = self.meaning(&path, TAG);
                self.out.reference(named, path.name);
                let args = self.type_args(path.type_args);
                self.out.add(Expr::Type(named, args))
            }
            (None, Some(body)) if node.is("enum_specifier") => {
                let number = self.primitive("$int");
                self.variants(body, number, Reach::Outside);
                number
            }
            (None, Some(body)) => {
                let outer = std::mem::take(&mut self.unnamed_members);
                self.held_by(Holder::Record, |this| this.visit_children(body));
                let fields = std::mem::replace(&mut self.unnamed_members, outer);
                self.out.record(fields)
            }
            (None, None) => UNKNOWN,
        }
    }

    /// A type that stands alone, with no declarator.
    pub(super) fn type_statement(&mut self, node: Node<'t>) {
        let is_member = matches!(self.holder, Holder::Class(_) | Holder::Record);
        match (node.field("name"), node.field("body")) {
            // The fields of an anonymous union are those of what holds it.
            (None, Some(body)) if is_member && !node.is("enum_specifier") => {
                self.visit_children(body);
            }
            (Some(name), None) if name.is("type_identifier") => self.forward_declaration(name),
            _ => {
                self.tagged_type(node);
            }
        }
    }

    fn forward_declaration(&mut self, name: Node<'t>) {
        let named = self.out.name(name, TAG);
        self.out.site(EdgeKind::ImportsName, named, name.span());
        // `struct Pool::Impl { … }` may follow in any file.
        if let Holder::Class(class) = self.holder {
            let path = format!("{}::{}", self.namespace_path(), self.out.def(class).name);
            let inside = self.namespace_at(&path);
            let defined = self.out.member(inside, name.text(), TAG);
            self.unnamed_members
                .push(name.text(), Space::TYPE.or(TAG), defined);
        }
    }

    fn named_type(&mut self, node: Node<'t>, path: &Path<'t>) -> ExprId {
        let (name, kind) = (path.name.text(), kind_of(node));
        let space = match self.dialect {
            Dialect::C => TAG,
            Dialect::Cpp => Space::TYPE.or(TAG),
        };
        let is_specialization = path.type_args.is_some();
        let def = if is_specialization || path.is_qualified() {
            self.define_minor(name, kind, space, node)
        } else {
            self.out.define_at(None, name, kind, space, node.lines())
        };
        self.describe(def, node, node.field("body"));
        if is_specialization {
            // Names lead to the template itself.
            self.out.def(def).is_member = false;
            let template = self.meaning(path, Space::TYPE);
            self.owned_by(def, |this| {
                this.out.reference(template, path.name);
                this.type_args(path.type_args);
            });
            return self.type_body(def, node);
        }
        if path.is_qualified() {
            return self.in_block(|this| this.type_defined_away(def, node, path));
        }
        self.declare(def);
        // In C a struct that is defined with a field is known throughout the file.
        let is_inside_field = self
            .out
            .owner
            .is_some_and(|owner| self.out.def(owner).kind == Kind::Field);
        if is_inside_field || self.dialect == Dialect::C && matches!(self.holder, Holder::Class(_))
        {
            let named = self.named(def);
            self.export_as(&self.namespace_path(), name, TAG, named);
        }
        self.type_body(def, node)
    }

    fn type_defined_away(&mut self, def: DefId, node: Node<'t>, path: &Path<'t>) -> ExprId {
        self.owned_by(def, |this| this.open_qualifiers(path));
        let outer = format!(
            "{}::{}",
            self.namespace_path(),
            path.qualifier_names().join("::")
        );
        let named = self.named(def);
        self.export_as(&outer, path.name.text(), Space::TYPE.or(TAG), named);
        self.type_body(def, node)
    }

    /// `typedef struct { … } Name;`
    pub(super) fn type_named_by_typedef(
        &mut self,
        node: Node<'t>,
        name: Node<'t>,
        typedef: Node<'t>,
    ) -> ExprId {
        let def = self.out.define(
            name.text(),
            kind_of(node),
            Space::TYPE,
            typedef,
            node.field("body"),
        );
        self.out.def(def).is_static = true;
        self.declare(def);
        self.type_body(def, node)
    }

    /// Reads what a type holds, and gives an instance of it.
    fn type_body(&mut self, def: DefId, node: Node<'t>) -> ExprId {
        self.out.def(def).type_params = std::mem::take(&mut self.type_params);
        let named = self.named(def);
        let instance = self.out.instance(named);
        let Some(body) = node.field("body") else {
            return instance;
        };
        self.owned_by(def, |this| {
            if node.is("enum_specifier") {
                let is_scoped = node.has("class") || node.has("struct");
                let reach = if is_scoped {
                    Reach::Inside
                } else {
                    Reach::Outside
                };
                this.visit_field(node, "base");
                this.variants(body, instance, reach);
            } else {
                this.bases(def, node);
                this.in_block(|this| this.members(def, body));
            }
        });
        instance
    }

    fn bases(&mut self, class: DefId, node: Node<'t>) {
        let clause = node.child("base_class_clause");
        for base in clause.into_iter().flat_map(Node::children) {
            if !matches!(base.kind(), "access_specifier" | "attribute_declaration") {
                let mark = self.out.mark();
                let supertype = self.type_of(base);
                self.out.inherit(class, EdgeKind::Extends, supertype, mark);
            }
        }
    }

    fn members(&mut self, class: DefId, body: Node<'t>) {
        let this = self.out.this(class);
        let outer_this = std::mem::replace(&mut self.this, this);
        let outer_members = std::mem::take(&mut self.unnamed_members);
        if self.dialect == Dialect::Cpp {
            self.out.open(this);
        }
        self.held_by(Holder::Class(class), |this| this.visit_children(body));
        self.catch_up(body.end());
        let mut members = std::mem::replace(&mut self.unnamed_members, outer_members);
        self.add_own_name(class, &mut members);
        if self.namespaces.len() > 1 {
            let namespace = self.namespace_at(&self.namespace_path());
            members.push(NAMESPACE_MEMBER, Space::VALUE, namespace);
        }
        self.out.def(class).value = self.out.record(members);
        self.this = outer_this;
    }

    /// A class knows its own name, and so do those that derive from it in other namespaces.
    fn add_own_name(&mut self, class: DefId, members: &mut Record) {
        let named = self.named(class);
        let declared = self.out.interface.def(class);
        if declared.type_params.is_empty() && declared.is_member {
            members.push(&declared.name, Space::TYPE, named);
        }
    }

    fn variants(&mut self, body: Node<'t>, of_type: ExprId, reach: Reach) {
        for node in body.descendants().filter(|node| node.is("enumerator")) {
            self.catch_up(node.start());
            let name = node.field_text("name");
            let def = self
                .out
                .define(name, Kind::Variant, Space::VALUE, node, None);
            self.out.def(def).value = of_type;
            self.out.def(def).is_static = true;
            self.owned_by(def, |this| this.visit_field(node, "value"));
            if reach == Reach::Outside {
                self.declare(def);
                if self.dialect == Dialect::C && self.holder != Holder::Namespace {
                    self.export(def);
                }
            }
        }
    }

    /// A `template` line belongs to what follows it.
    pub(super) fn describe(&mut self, def: DefId, node: Node<'t>, body: Option<Node<'t>>) {
        let mut whole = node;
        while matches!(
            whole.parent().kind(),
            "template_declaration" | "friend_declaration"
        ) || whole.parent().is("field_declaration")
            && whole.parent().field("declarator").is_none()
        {
            whole = whole.parent();
        }
        self.out.describe(def, whole, body);
    }
}

/// Where the variants of an enum can be named without it.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Inside,
    Outside,
}

fn kind_of(specifier: Node) -> Kind {
    match specifier.kind() {
        "class_specifier" => Kind::Class,
        "enum_specifier" => Kind::Enum,
        _ => Kind::Struct,
    }
}
