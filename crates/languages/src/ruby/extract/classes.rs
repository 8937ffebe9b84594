//! Classes, modules and the definitions of constants.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Kind, NOTHING, Record, Space, UNKNOWN};
use sliver_resolve::{
    Side,
    global_key::{self, PATH_FIELD, Relation},
};
use sliver_syntax::{Node, ScopeKind, comments};

use super::{
    Context, Extractor, Holder, Nameless, Opening, Position,
    constants::{Ancestors, is_constant, last_name},
    words,
};
use crate::ruby::{TEST_BASES, VIEW_HELPERS};

/// How the names of the modules start that offer test cases.
const TEST_LIBRARIES: &[&str] = &["Action", "Active", "Minitest", "MiniTest"];
/// Their instances pass any call on to another object.
const DELEGATORS: &[&str] = &["SimpleDelegator", "Delegator", "Draper::Decorator"];

impl<'t> Extractor<'t> {
    pub(super) fn class(&mut self, node: Node<'t>) -> ExprId {
        let Some(name) = node.field("name") else {
            return self.sequence(node);
        };
        let kind = if node.is("class") {
            Kind::Class
        } else {
            Kind::Module
        };
        let superclass = node.field("superclass");
        let head_end = superclass.unwrap_or(name).end();
        let def = self.define(last_name(name).text(), kind, node, head_end);
        let outer = self.out.own(def);
        if let Some(scope) = name.field("scope") {
            self.value(scope);
        }
        let path = self.defined_path(name);
        let mut context = self.open(def, &path);
        if let Some(base) = superclass.and_then(Node::first) {
            context.has_superclass = true;
            self.superclass(def, &context, base);
        }
        self.nesting.push(Opening { def, path });
        self.within(context, |this| {
            this.apart(|this| this.field_value(node, "body"))
        });
        self.nesting.pop();
        self.out.owner = outer;
        NOTHING
    }

    /// Lists a class or a module under its path, and gives the context of its body.
    fn open(&mut self, def: DefId, path: &str) -> Context<'t> {
        let named = self.out.shared(Expr::Def(def));
        self.list(path, named);
        let mut record = Record::default();
        let written = self.out.add(Expr::Literal(path.into(), UNKNOWN));
        record.push(PATH_FIELD, Space::VALUE, written);
        self.out.def(def).value = self.out.record(record);
        Context::inside(Holder::Named(path.to_owned()), self.out.this(def))
    }

    fn superclass(&mut self, class: DefId, inside: &Context<'t>, base: Node<'t>) {
        let mut supertype = UNKNOWN;
        if is_constant(base) {
            let named = self.constant(base, Ancestors::Searched);
            self.out
                .site(EdgeKind::Extends, named, last_name(base).span());
            if !DELEGATORS.contains(&base.text()) {
                supertype = self.out.instance(named);
            }
        } else if is_structure(base) {
            self.within(inside.clone(), |this| this.structure_members(base));
            return;
        } else if let Some(versioned) = base.field("object") {
            // `ActiveRecord::Migration[7.1]`
            return self.superclass(class, inside, versioned);
        } else {
            self.value(base);
        }
        self.out.def(class).supertypes.push(supertype);
        let path = inside.path().unwrap_or_default();
        self.list(&global_key::relation(path, Relation::Inherits), supertype);
        let (library, name) = base
            .text()
            .trim_start_matches(':')
            .split_once("::")
            .unwrap_or_default();
        if TEST_LIBRARIES
            .iter()
            .any(|start| library.starts_with(start))
            && (name.contains("Test") || name == "Spec")
        {
            for above in TEST_BASES {
                let named = self.listed(above, Space::TYPE);
                let instance = self.out.instance(named);
                self.list(
                    &global_key::relation(path, Relation::InheritsUnseen),
                    instance,
                );
            }
        }
    }

    fn structure_members(&mut self, call: Node<'t>) {
        for name in words(call) {
            self.attribute(call, name, &[name, &format!("{name}=")], UNKNOWN);
        }
    }

    /// `include`, `prepend` or `extend`.
    pub(super) fn mixins(&mut self, call: Node<'t>, mut relation: Relation) {
        if self.context.defines_on == Side::Static {
            relation = Relation::Extends;
        }
        let arguments: Vec<_> = call.items("arguments").collect();
        // Of several in one call the first is the nearest, as if it were taken last.
        for &argument in arguments.iter().rev() {
            let mixin = if is_constant(argument) {
                let named = self.constant(argument, Ancestors::Skipped);
                let is_supertype = relation != Relation::Extends && self.context.path().is_some();
                let kind = if is_supertype {
                    EdgeKind::Extends
                } else {
                    EdgeKind::References
                };
                self.out.site(kind, named, last_name(argument).span())
            } else {
                self.value(argument)
            };
            let mixin = self.out.instance(mixin);
            self.take_mixin(mixin, last_name(argument).text(), relation);
        }
    }

    fn take_mixin(&mut self, mixin: ExprId, name: &str, relation: Relation) {
        let Some(path) = self.context.path() else {
            self.context.other_selves.push(mixin);
            return;
        };
        self.list(&global_key::relation(path, relation), mixin);
        if relation == Relation::Extends {
            return;
        }
        if self.is_in_helper() {
            self.list(&global_key::relation(VIEW_HELPERS, relation), mixin);
        }
        if name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            self.list(&global_key::includers(name), self.context.this);
        }
        if let Some(class) = self.out.owner {
            self.out.def(class).supertypes.push(mixin);
        }
    }

    /// `class << self`
    pub(super) fn singleton_class(&mut self, node: Node<'t>) -> ExprId {
        let read = |this: &mut Self| this.apart(|this| this.field_value(node, "body"));
        if node.field("value").is_some_and(|of| self.is_holder(of)) {
            let context = Context {
                defines_on: Side::Static,
                position: Position::Body,
                ..self.context.clone()
            };
            return self.within(context, read);
        }
        let object = self.field_value(node, "value");
        if let Some(mut context) = node.field("value").and_then(|of| self.reopened(of, object)) {
            context.defines_on = Side::Static;
            return self.within(context, read);
        }
        self.nameless_class(object, read);
        NOTHING
    }

    /// The context for adding to the class that a constant names, from outside it.
    pub(super) fn reopened(&mut self, named: Node, class: ExprId) -> Option<Context<'t>> {
        if !is_constant(named) {
            return None;
        }
        let path = match named.kind() {
            "constant" => self.defined_path(named),
            _ => global_key::constant("", named.text().trim_start_matches(':')),
        };
        let instance = self.out.instance(class);
        let this = self.out.add(Expr::This(instance));
        Some(Context::inside(Holder::Named(path), this))
    }

    /// `Cart.include Taxed`. A mixin that is prepended from outside is mostly optional, and so
    /// takes no call from the class's own method.
    pub(super) fn mixins_from_outside(&mut self, call: Node<'t>, form: &str) -> bool {
        let relation = match form {
            "include" | "prepend" => Relation::Includes,
            "extend" => Relation::Extends,
            _ => return false,
        };
        let Some(named) = call.field("receiver").filter(|&named| is_constant(named)) else {
            return false;
        };
        if !call.items("arguments").all(is_constant) {
            return false;
        }
        let class = self.value(named);
        let Some(context) = self.reopened(named, class) else {
            return false;
        };
        for argument in call.items("arguments") {
            let mixin = self.value(argument);
            let mixin = self.out.instance(mixin);
            self.list(
                &global_key::relation(context.path().unwrap_or_default(), relation),
                mixin,
            );
        }
        true
    }

    /// Whether a node names the class or the module whose body is being read.
    pub(super) fn is_holder(&self, node: Node) -> bool {
        let path = self.context.path().unwrap_or_default();
        let is_own_name = is_constant(node) && path.ends_with(&format!("::{}", node.text()));
        is_own_name || node.is("self") && self.context.position != Position::Method
    }

    /// Reads the body of a class that has no name, and gives one of its instances. `base` is an
    /// instance of what it derives from.
    pub(super) fn nameless_class(
        &mut self,
        base: ExprId,
        read: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprId {
        let instance = self.out.reserve();
        let mut methods = self.in_nameless(Context::inside(Holder::Nameless, instance), read);
        methods.spreads.push(base);
        methods.sort();
        self.out.set(instance, Expr::Record(Box::new(methods)));
        instance
    }

    /// Gives the methods that `read` defines.
    pub(super) fn in_nameless(
        &mut self,
        context: Context<'t>,
        read: impl FnOnce(&mut Self) -> ExprId,
    ) -> Record {
        self.nameless.push(Nameless::default());
        self.out.enter(ScopeKind::Hoisted);
        self.within(context, read);
        let Nameless { methods, variables } = self.nameless.pop().unwrap_or_default();
        self.bind_instance_variables(variables);
        self.out.leave();
        methods
    }

    pub(super) fn constant_definition(
        &mut self,
        node: Node<'t>,
        left: Node<'t>,
        right: Node<'t>,
    ) -> ExprId {
        let kind = made_kind(right).unwrap_or(Kind::Constant);
        let head_end = match right.field("block") {
            Some(block) if kind != Kind::Constant => block.start(),
            _ if node.lines().count() > 1 => left.end(),
            _ => node.end(),
        };
        if let Some(scope) = left.field("scope") {
            self.value(scope);
        }
        let def = self.define(last_name(left).text(), kind, node, head_end);
        let path = self.defined_path(left);
        let outer = self.out.own(def);
        let named = self.out.shared(Expr::Def(def));
        if kind == Kind::Constant {
            self.out.def(def).value = self.value(right);
            self.list(&path, named);
        } else {
            self.made_class(def, &path, right);
        }
        self.out.owner = outer;
        named
    }

    /// `Point = Struct.new(:x) do … end` and its kin.
    fn made_class(&mut self, def: DefId, path: &str, call: Node<'t>) {
        let context = self.open(def, path);
        if is_structure(call) {
            self.superclass(def, &context, call);
        } else if let Some(base) = call.items("arguments").next() {
            self.superclass(def, &context, base);
        }
        if let Some(block) = call.field("block") {
            self.within(context, |this| this.block_body(block, &[]));
        }
    }

    /// Adds a definition whose signature ends at the byte `head_end`.
    pub(super) fn define(&mut self, name: &str, kind: Kind, node: Node, head_end: u32) -> DefId {
        let def = self.define_unnumbered(name, kind, node);
        self.out.number_namesake(def);
        let head = node.text_between(node.start(), head_end);
        let mut signature = comments::signature(head);
        if kind == Kind::Class {
            // It is no bracket here.
            signature = signature.replacen(" <", " < ", 1);
        }
        self.out.def(def).signature = signature;
        def
    }

    pub(super) fn define_unnumbered(&mut self, name: &str, kind: Kind, node: Node) -> DefId {
        let space = match kind {
            Kind::Class | Kind::Module | Kind::Constant => Space::TYPE,
            _ => Space::METHOD,
        };
        let def = self
            .out
            .define_unnumbered(None, name, kind, space, node.lines());
        let mut statement = node;
        // `private def …`
        if node.parent().is("argument_list") {
            statement = node.parent().parent();
        }
        // The comment above a body's first statement stands outside that body.
        if statement.previous().is_none() && statement.parent().is("body_statement") {
            statement = statement.parent();
        }
        if let Some((line, comment)) = comments::leading(statement) {
            self.out.def(def).comment_line = line;
            self.out.def(def).doc = comments::first_paragraph(comments::unmarked(comment));
        }
        def
    }
}

/// What a call makes, if that is a class or a module.
pub fn made_kind(call: Node) -> Option<Kind> {
    match (call.field_text("receiver"), call.field_text("method")) {
        ("Class", "new") => Some(Kind::Class),
        ("Module", "new") => Some(Kind::Module),
        _ => is_structure(call).then_some(Kind::Class),
    }
}

fn is_structure(call: Node) -> bool {
    let receiver = call.field_text("receiver").trim_start_matches(':');
    matches!(
        (receiver, call.field_text("method")),
        ("Struct", "new") | ("Data", "define")
    )
}
