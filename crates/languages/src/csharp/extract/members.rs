//! The members of types: methods, constructors, properties, fields, events and operators.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Extension, Kind, Signature, Space, Visibility};
use sliver_syntax::{Nesting, Node, Typing};

use super::{DATA, EXPLICIT, Extractor, Frame, METHOD, UNNAMED, after, has_modifier, name_of};

impl Extractor {
    pub(super) fn member(&mut self, node: Node) {
        let name = name_of(node);
        match node.kind() {
            "method_declaration" => self.method(node, name, Kind::Method, METHOD),
            "constructor_declaration" => self.method(node, name, Kind::Constructor, UNNAMED),
            "destructor_declaration" => self.method(node, "Finalize", Kind::Method, UNNAMED),
            "operator_declaration" | "conversion_operator_declaration" => {
                let what = node.field("operator").or(node.field("type"));
                let name = format!("operator {}", what.map_or("", Node::text));
                self.method(node, &name.replace(['.', '~'], "_"), Kind::Method, UNNAMED);
            }
            "property_declaration" | "event_declaration" => self.property(node, name),
            "indexer_declaration" => self.property(node, "this"),
            "field_declaration" | "event_field_declaration" => self.fields(node),
            "enum_member_declaration" => self.enum_member(node),
            "extension_declaration" => self.in_block(|this| this.extension_block(node)),
            "ERROR" => node.children().for_each(|child| self.member(child)),
            _ => self.visit(node),
        }
    }

    pub(super) fn local_function(&mut self, node: Node) {
        let def = self.out.define(
            name_of(node),
            Kind::Function,
            Space::METHOD,
            node,
            node.field("body"),
        );
        self.out.def(def).is_member = false;
        self.out.bind_def(def);
        self.owned_by(def, |this| this.in_block(|this| this.function(def, node)));
    }

    fn method(&mut self, node: Node, name: &str, kind: Kind, space: Space) {
        let body = node.child("constructor_initializer").or(node.field("body"));
        let def = self.define_member(node, name, kind, space, body);
        self.owned_by(def, |this| this.in_block(|this| this.function(def, node)));
        self.mark_if_test(def);
    }

    fn define_member(
        &mut self,
        node: Node,
        name: &str,
        kind: Kind,
        space: Space,
        body: Option<Node>,
    ) -> DefId {
        let interface = node
            .child("explicit_interface_specifier")
            .and_then(Node::first);
        let space = if interface.is_some() { EXPLICIT } else { space };
        let def = self.out.define(name, kind, space, node, body);
        self.out.def(def).is_static = has_modifier(node, "static") || has_modifier(node, "const");
        self.out.def(def).visibility = visibility(node);
        if let Some(interface) = interface {
            self.owned_by(def, |this| this.type_of(interface));
        }
        def
    }

    fn function(&mut self, def: DefId, node: Node) {
        self.annotate(def, node);
        let signature = self.signature(node, Some(def));
        if let Some(initializer) = node.child("constructor_initializer") {
            self.constructor_initializer(initializer);
        }
        let mut expected = signature.returns;
        if has_modifier(node, "async") {
            expected = self.awaited(expected);
        }
        self.body(node.field("body"), expected);
        self.add_if_extension(def, node, &signature);
        self.out.def(def).value = self.out.function(signature);
    }

    fn add_if_extension(&mut self, def: DefId, node: Node, signature: &Signature) {
        let first = node.items("parameters").next();
        let takes_this = first.is_some_and(|first| has_modifier(first, "this"));
        if !takes_this && self.extended.is_none() || signature.params.is_empty() && takes_this {
            return;
        }
        let mut rest = signature.clone();
        let receiver = self.extended.unwrap_or_else(|| rest.params.remove(0).value);
        let value = self.out.function(rest);
        self.out.interface.extensions.push(Extension {
            def,
            receiver,
            value,
        });
    }

    /// `extension(Order order) { … }`.
    fn extension_block(&mut self, node: Node) {
        self.type_params(node);
        let (Some(receiver), Some(body)) = (
            node.child("receiver_parameter"),
            node.child("extension_body"),
        ) else {
            return;
        };
        let written = self.type_in(receiver);
        if let Some(name) = receiver.field("name") {
            self.declare(name, written);
        }
        self.extended = Some(written);
        for member in body.children() {
            self.member(member);
        }
        self.extended = None;
    }

    /// `: base(…)` or `: this(…)`.
    fn constructor_initializer(&mut self, node: Node) {
        let (keyword, callee) = match (node.child("base"), node.child("this")) {
            (Some(base), _) => (base, Expr::Super(self.this)),
            (_, Some(this)) => (this, Expr::ClassOf(self.this)),
            _ => return,
        };
        let callee = self.out.add(callee);
        let call = self.construction(node.child("argument_list"), callee, Vec::new());
        self.out.site(EdgeKind::Calls, call, keyword.span());
    }

    /// Reads a block or an `=> expression`, and gives what it returns.
    pub(super) fn body(&mut self, body: Option<Node>, expected: ExprId) -> Vec<ExprId> {
        let frame = Frame {
            expected,
            returns: Vec::new(),
        };
        let outer = std::mem::replace(&mut self.frame, frame);
        match body {
            Some(block) if block.is("block") => self.visit(block),
            Some(expression) => {
                let result = self.value_expecting(expression, expected);
                self.frame.returns.push(result);
            }
            None => {}
        }
        std::mem::replace(&mut self.frame, outer).returns
    }

    /// An indexer is a property named `this`, whose value is a function.
    fn property(&mut self, node: Node, name: &str) {
        let body = node.field("accessors").or(node.field("value"));
        let def = self.define_member(node, name, Kind::Property, DATA, body);
        self.owned_by(def, |this| {
            this.in_block(|this| {
                this.annotate(def, node);
                let signature = this.signature(node, None);
                let written = signature.returns;
                for accessor in node.items("accessors") {
                    this.in_block(|this| this.accessor(accessor, written));
                }
                this.body(node.field("value"), written);
                this.out.def(def).value = if node.is("indexer_declaration") {
                    this.out.function(signature)
                } else {
                    written
                };
            })
        });
    }

    fn accessor(&mut self, node: Node, written: ExprId) {
        let Some(body) = node.field("body") else {
            return;
        };
        self.out
            .variable("value", written, node.start(), Typing::Fixed);
        self.body(Some(body), written);
    }

    fn fields(&mut self, node: Node) {
        let Some(declaration) = node.child("variable_declaration") else {
            return;
        };
        let is_fixed = has_modifier(node, "const") || has_modifier(node, "readonly");
        for declarator in declaration
            .children()
            .filter(|it| it.is("variable_declarator"))
        {
            let initializer = after(declarator, "=");
            // A value of several lines is left out of the signature.
            let body = initializer.filter(|value| value.lines().count() > 1);
            let def = self.define_member(node, name_of(declarator), Kind::Field, DATA, body);
            self.out.def(def).value = self.owned_by(def, |this| {
                this.annotate(def, node);
                let written = this.type_in(declaration);
                match initializer {
                    Some(text) if is_fixed && declaration.field_text("type") == "string" => {
                        this.text_value(text)
                    }
                    Some(other) => {
                        this.in_block(|this| this.value_expecting(other, written));
                        written
                    }
                    None => written,
                }
            });
        }
    }

    fn enum_member(&mut self, node: Node) {
        let def = self
            .out
            .define(name_of(node), Kind::Variant, Space::VALUE, node, None);
        self.out.def(def).value = self.this;
        self.out.def(def).is_static = true;
        self.owned_by(def, |this| {
            this.annotate(def, node);
            this.visit_field(node, "value");
        });
    }
}

fn visibility(member: Node) -> Visibility {
    let is_in_interface = member.parent().parent().is("interface_declaration");
    if has_modifier(member, "public") {
        Visibility::Public
    } else if has_modifier(member, "protected")
        || has_modifier(member, "internal")
        || is_in_interface
    {
        Visibility::Other
    } else {
        Visibility::Private
    }
}
