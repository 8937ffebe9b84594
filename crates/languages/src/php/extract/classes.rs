//! Classes, interfaces, traits and enums.

use rustc_hash::FxHashMap;
use sliver_model::{DefId, EdgeKind, Expr, ExprId, Kind, Name, Record, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node};

use super::{
    Extractor,
    docs::Doc,
    fields::OpenField,
    names::{is_name, last_name},
};

/// The class being read.
pub(super) struct Class<'t> {
    pub def: DefId,
    pub this: ExprId,
    /// The class that it extends, and the last part of that name.
    pub base: ExprId,
    pub base_name: &'t str,
    pub is_trait: bool,
    pub has_traits: bool,
    /// The `factory` that it has from Laravel's `HasFactory`.
    pub factory: Option<ExprId>,
    /// What the ids of its members start with, if that is not its own name.
    prefix: Option<Name>,
    /// Its members that are not symbols.
    pub magic: Record,
    pub fields: FxHashMap<&'t str, OpenField>,
    /// While its constructor is being read, the properties that its parameters declare.
    pub promoted: FxHashMap<&'t str, DefId>,
}

impl<'t> Extractor<'t> {
    pub(super) fn class_declaration(&mut self, node: Node<'t>, kind: Kind) {
        let name = node.field_text("name");
        let body = node.field("body");
        let def = self.out.define(name, kind, Space::TYPE, node, body);
        self.export(def);
        self.class_parts(def, node, None);
    }

    /// Its methods are named as if they stood in the definition around it.
    pub(super) fn anonymous_class(&mut self, node: Node<'t>) -> ExprId {
        if let Some(arguments) = node.child("arguments") {
            self.arguments(arguments, UNKNOWN);
        }
        let around = self.out.owner.map(|owner| self.out.interface.def(owner));
        let prefix = around.and_then(|def| def.qualified.split('~').next());
        let prefix = Name::from(prefix.unwrap_or_default());
        let body = node.field("body");
        let def = self
            .out
            .define("anonymous", Kind::Class, Space::MACRO, node, body);
        self.class_parts(def, node, Some(prefix));
        let class = self.out.shared(Expr::Def(def));
        self.out.instance(class)
    }

    /// Adds a member to the class being read, whichever definition is the owner.
    pub(super) fn define_member(
        &mut self,
        name: &str,
        kind: Kind,
        node: Node<'t>,
        body: Option<Node<'t>>,
    ) -> DefId {
        let space = if kind.is_callable() {
            Space::METHOD
        } else {
            Space::VALUE
        };
        let owner = self.out.owner;
        let class = self.class.as_ref();
        self.out.owner = class.map(|class| class.def);
        let prefix = class.and_then(|class| class.prefix.as_deref());
        let def = self.out.define_at(prefix, name, kind, space, node.lines());
        self.out.describe(def, node, body);
        self.out.def(def).is_static = node.has("static_modifier");
        self.out.owner = owner;
        def
    }

    fn class_parts(&mut self, def: DefId, node: Node<'t>, prefix: Option<Name>) {
        let doc = Doc::of(node);
        let outer_owner = self.out.own(def);
        self.in_block(|this| {
            this.out.def(def).type_params = this.templates(&doc);
            let class = Class {
                def,
                this: this.out.this(def),
                base: UNKNOWN,
                base_name: "",
                is_trait: node.is("trait_declaration"),
                has_traits: false,
                factory: None,
                prefix,
                magic: Record::default(),
                fields: FxHashMap::default(),
                promoted: FxHashMap::default(),
            };
            let outer = this.class.replace(class);
            this.attributes(def, node);
            this.type_aliases(&doc);
            this.supertypes(def, node, &doc);
            for member in node.items("body") {
                this.member(member);
            }
            this.type_open_fields();
            this.add_magic_members(&doc);
            this.class = outer;
        });
        self.out.owner = outer_owner;
    }

    /// In the order in which members are looked up: traits, the base class, interfaces.
    fn supertypes(&mut self, def: DefId, node: Node<'t>, doc: &Doc<'t>) {
        let mut has_traits = false;
        for used in node.items("body") {
            if used.is("use_declaration") {
                has_traits = true;
                self.inherit(def, EdgeKind::Extends, used, &Doc::of(used));
            }
        }
        if let Some(clause) = node.child("base_clause") {
            let base = self.inherit(def, EdgeKind::Extends, clause, doc);
            if let Some(class) = &mut self.class {
                class.base = base;
                class.base_name = last_name(clause.first().map_or("", Node::text));
            }
        }
        if let Some(clause) = node.child("class_interface_clause") {
            self.inherit(def, EdgeKind::Implements, clause, doc);
        }
        if node.is("enum_declaration") {
            let common = self.out.builtin("BackedEnum", Vec::new());
            self.out.def(def).supertypes.push(common);
        }
        if let Some(class) = &mut self.class {
            class.has_traits = has_traits;
        }
    }

    /// Adds the supertypes of one clause, and gives the class of the last.
    fn inherit(&mut self, def: DefId, kind: EdgeKind, clause: Node<'t>, doc: &Doc<'t>) -> ExprId {
        let mut class = UNKNOWN;
        for written in clause.children().filter(|&child| is_name(child)) {
            let name = last_name(written.text());
            class = self.meaning(written.text(), Space::TYPE);
            self.site_at(kind, class, name);
            if name == "HasFactory" {
                self.note_factory(class);
            }
            let args = self.documented_arguments(doc, name);
            let supertype = self.instance_of(class, name, args);
            self.out.def(def).supertypes.push(supertype);
        }
        class
    }

    /// Those of `@extends Base<A, B>` and its kin.
    fn documented_arguments(&mut self, doc: &Doc<'t>, supertype: &str) -> Vec<ExprId> {
        for tag in doc.all() {
            let kind = tag.name.trim_start_matches("template-");
            if matches!(kind, "extends" | "implements" | "use")
                && let Some((name, _)) = tag.written_type().split_once('<')
                && last_name(name) == supertype
            {
                let documented = self.doc_type(tag.written_type());
                if let Expr::Type(_, args) = self.out.interface.expr(documented) {
                    return args.clone();
                }
            }
        }
        Vec::new()
    }

    fn member(&mut self, node: Node<'t>) {
        match node.kind() {
            "method_declaration" => self.method(node),
            "property_declaration" => self.properties(node),
            "const_declaration" => self.constants(node),
            "enum_case" => self.enum_case(node),
            "use_declaration" => self.trait_rules(node),
            _ => self.visit(node),
        }
    }

    /// `A::run insteadof B` and `run as start`.
    fn trait_rules(&mut self, node: Node<'t>) {
        let Some(list) = node.child("use_list") else {
            return;
        };
        for rule in list.children() {
            let mut parts = rule.children();
            let Some(first) = parts.next() else {
                continue;
            };
            let (owner, name) = match (first.first(), first.children().nth(1)) {
                (Some(owner), Some(name)) => (self.class_or_value(owner), name),
                _ => (self.out.add(Expr::Super(self.this())), first),
            };
            let method = self.out.member(owner, name.text(), Space::METHOD);
            self.out.reference(method, name);
            for other in parts.filter(|&part| is_name(part)) {
                if rule.is("use_as_clause") {
                    self.add_magic(other.text(), Space::METHOD, method);
                } else {
                    self.class_named(other.text());
                    self.add_magic(name.text(), Space::METHOD, method);
                }
            }
        }
    }
}
