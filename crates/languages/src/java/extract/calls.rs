//! Calls of methods and constructors, and method references.

use sliver_model::{EdgeKind, Expr, ExprId, Kind, Signature, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, types::simple_name};

impl Extractor {
    pub(super) fn invocation(&mut self, node: Node) -> ExprId {
        let Some(name) = node.field("name") else {
            return UNKNOWN;
        };
        let callee = match node.field("object") {
            Some(object) => {
                let receiver = self.receiver(object, node);
                self.out.member(receiver, name.text(), Space::METHOD)
            }
            None => self.out.name(name, Space::METHOD),
        };
        let type_args = self.type_args(node);
        let call = self.out.reserve();
        let args = self.arguments(node, call);
        self.out.set(
            call,
            Expr::Call {
                callee,
                args: args.clone(),
                type_args,
            },
        );
        self.out.site(EdgeKind::Calls, call, name.span());
        let (template, values) = match name.text() {
            "format" if node.field_text("object") == "String" => {
                (node.items("arguments").next(), args.get(1..))
            }
            "formatted" => (node.field("object"), Some(&args[..])),
            _ => return call,
        };
        match (template, values) {
            (Some(template), Some(values)) if template.is("string_literal") => {
                self.out.printed(template.unquoted(), values, call)
            }
            _ => call,
        }
    }

    /// `new Type(…)`, with the body of an anonymous class if it has one.
    pub(super) fn creation(&mut self, node: Node) -> ExprId {
        let Some(written) = node.field("type") else {
            return UNKNOWN;
        };
        // The `outer` of `outer.new Inner()`, and annotations.
        for before in node.children().take_while(|&child| child != written) {
            self.visit(before);
        }
        let class = self.type_name(written);
        self.out.drop_latest_site_of(class);
        let type_args = self.type_args(written);
        let call = self.construction(node, class, type_args.clone());
        self.out
            .site(EdgeKind::Calls, call, simple_name(written).span());
        if let Some(body) = node.child("class_body") {
            let supertype = self.out.add(Expr::Type(class, type_args));
            self.anonymous_class(node, body, supertype);
        }
        call
    }

    /// `this(…)` or `super(…)` at the start of a constructor.
    pub(super) fn constructor_invocation(&mut self, node: Node) {
        let Some(keyword) = node.field("constructor") else {
            return;
        };
        self.visit_field(node, "object");
        let mut callee = self.value(keyword);
        if keyword.is("this") {
            callee = self.out.add(Expr::ClassOf(callee));
        }
        // They are the constructor's own, and say nothing of the class's.
        self.type_args(node);
        let call = self.construction(node, callee, Vec::new());
        self.out.site(EdgeKind::Calls, call, keyword.span());
    }

    /// `Owner::name` or `Owner::new`.
    pub(super) fn method_reference(&mut self, node: Node) -> ExprId {
        let mut parts = node.children();
        let owner = match parts.next() {
            Some(owner) => self.value(owner),
            None => UNKNOWN,
        };
        for part in parts {
            if part.is("identifier") {
                let method = self.out.member(owner, part.text(), Space::METHOD);
                self.out.reference(method, part);
            } else {
                self.visit(part);
            }
        }
        self.out.function(Signature::default())
    }

    /// Makes `value` keep the text of `node`, if that is a string.
    pub(super) fn with_literal_text(&mut self, node: Node, value: ExprId) -> ExprId {
        if node.is("string_literal") {
            return self.out.literal(node.unquoted(), value);
        }
        value
    }

    /// Reads the initializer of a variable, and gives its written type. A string keeps its text,
    /// unless something in `scope` assigns to the variable.
    pub(super) fn initialized(&mut self, declarator: Node, written: ExprId, scope: Node) -> ExprId {
        let Some(initializer) = declarator.field("value") else {
            return written;
        };
        let value = self.value_expecting(initializer, written);
        if self.reassignments.has(declarator.field_text("name"), scope) {
            return written;
        }
        if initializer.is("string_literal") {
            return self.with_literal_text(initializer, written);
        }
        if declarator.parent().field_text("type") == "String"
            && !initializer.is("method_invocation")
            || self.out.is_text(value)
        {
            return self.out.joined(vec![value], written);
        }
        written
    }

    fn receiver(&mut self, object: Node, invocation: Node) -> ExprId {
        let value = self.value(object);
        if object.is("super") || !invocation.has("super") {
            return value;
        }
        // `Outer.super.run()` means the base of a class, but an interface's own default method.
        let instance = self.out.instance(value);
        match self.out.bound_def(object.text(), Space::TYPE) {
            Some(def) if self.out.interface.def(def).kind == Kind::Class => {
                self.out.add(Expr::Super(instance))
            }
            _ => instance,
        }
    }

    fn construction(&mut self, node: Node, callee: ExprId, type_args: Vec<ExprId>) -> ExprId {
        let call = self.out.reserve();
        let args = self.arguments(node, call);
        self.out.set(
            call,
            Expr::New {
                callee,
                args,
                type_args,
            },
        );
        call
    }

    fn arguments(&mut self, node: Node, call: ExprId) -> Vec<ExprId> {
        let mut args = Vec::new();
        for (index, argument) in node.items("arguments").enumerate() {
            if argument.is("lambda_expression") {
                let expected = self.out.expected(call, index);
                args.push(self.lambda(argument, expected));
            } else {
                let value = self.value(argument);
                args.push(self.with_literal_text(argument, value));
            }
        }
        args
    }
}
