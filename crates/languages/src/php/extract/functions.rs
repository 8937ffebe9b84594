//! Functions, methods and closures, with their parameters and attributes.

use sliver_model::{Attribute, DefId, Expr, ExprId, Kind, Param, Signature, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node};

use super::{
    Extractor, Frame,
    docs::Doc,
    names::{FUNCTION, last_name},
    types::Declared,
};

pub(super) struct Function {
    pub signature: Signature,
    /// The value of each `return`.
    pub returned: Vec<ExprId>,
}

impl<'t> Extractor<'t> {
    pub(super) fn function_definition(&mut self, node: Node<'t>) {
        let (name, body) = (node.field_text("name"), node.field("body"));
        let def = self.out.define(name, Kind::Function, FUNCTION, node, body);
        self.export(def);
        let outer = self.class.take();
        self.named_function(def, node, &Doc::of(node), UNKNOWN);
        self.class = outer;
    }

    pub(super) fn method(&mut self, node: Node<'t>) {
        let name = node.field_text("name");
        let kind = if name == "__construct" {
            Kind::Constructor
        } else {
            Kind::Method
        };
        let def = self.define_member(name, kind, node, node.field("body"));
        let doc = Doc::of(node);
        let mut overridden = UNKNOWN;
        if kind == Kind::Method
            && let Some(class) = &self.class
            && !self.out.interface.def(class.def).supertypes.is_empty()
        {
            let above = self.out.shared(Expr::Super(class.this));
            overridden = self.out.member(above, name, Space::METHOD);
        }
        let function = self.named_function(def, node, &doc, overridden);
        if let Some(class) = &mut self.class {
            class.promoted.clear();
        }
        self.mark_if_test(def, node, &doc);
        self.add_laravel_members(def, node, &function);
    }

    /// `expected` is the type that the closure's place asks for.
    pub(super) fn closure(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let sees_all = node.is("arrow_function");
        let function = if sees_all {
            let mark = self.variables.mark();
            let function = self.function_parts(node, &Doc::of(node), expected);
            self.variables.undo(mark);
            function
        } else {
            let mut captured = Vec::new();
            let clauses = node.child("anonymous_function_use_clause").into_iter();
            for used in clauses.flat_map(Node::children) {
                let variable = used.child("variable_name").unwrap_or(used);
                captured.push((variable.text(), self.value(variable)));
            }
            let outer = std::mem::take(&mut self.variables);
            for (name, value) in captured {
                self.set_variable(name, value, node.start());
            }
            let function = self.function_parts(node, &Doc::of(node), expected);
            self.variables = outer;
            function
        };
        self.out.function(function.signature)
    }

    fn named_function(
        &mut self,
        def: DefId,
        node: Node<'t>,
        doc: &Doc<'t>,
        overridden: ExprId,
    ) -> Function {
        let outer = std::mem::take(&mut self.variables);
        let function = self.owned_by(def, |this| {
            this.attributes(def, node);
            this.function_parts(node, doc, overridden)
        });
        self.variables = outer;
        self.out.def(def).value = self.out.function(function.signature.clone());
        function
    }

    /// What a function leaves untyped is taken from `model`: the method that it overrides, or the
    /// type that is expected of a closure.
    pub(super) fn function_parts(
        &mut self,
        node: Node<'t>,
        doc: &Doc<'t>,
        model: ExprId,
    ) -> Function {
        self.in_block(|this| {
            let mut signature = Signature {
                type_params: this.templates(doc),
                is_abstract: node.field("body").is_none(),
                ..Signature::default()
            };
            for (index, parameter) in node.items("parameters").enumerate() {
                signature.is_variadic = parameter.is("variadic_parameter");
                let inherited = this.out.param_of(model, index);
                signature
                    .params
                    .push(this.parameter(parameter, doc, inherited));
            }
            let declared = this.declared_type(node.field("return_type"), doc.first("return"));
            for tag in doc.named("throws") {
                this.doc_type(tag.written_type());
            }
            let frame = this.body(node);
            signature.returns = this.result(node, doc, &declared, &frame);
            if node.is("method_declaration") && model.is_known() && doc.first("return").is_none() {
                signature.returns = this.with_inherited(signature.returns, model, doc, &declared);
            }
            Function {
                signature,
                returned: frame.returns,
            }
        })
    }

    fn body(&mut self, function: Node<'t>) -> Frame {
        let outer = std::mem::take(&mut self.frame);
        match function.field("body") {
            Some(body) if body.is("compound_statement") => self.visit(body),
            Some(body) => {
                let result = self.value(body);
                self.keep_if_routing(body, result);
                self.frame.returns.push(result);
            }
            None => {}
        }
        std::mem::replace(&mut self.frame, outer)
    }

    fn result(&mut self, node: Node, doc: &Doc, declared: &Declared, frame: &Frame) -> ExprId {
        // A fluent method keeps the class of its receiver, even where it promises only `self`.
        let is_fluent = self.this().is_known()
            && !frame.returns.is_empty()
            && frame.returns.iter().all(|&value| value == self.this());
        if is_fluent && (node.field_text("return_type") == "self" || doc.first("return").is_some())
        {
            return self.this();
        }
        if !declared.is_vague {
            return declared.value;
        }
        let inferred = if frame.yields.is_empty() {
            self.out.inferred(frame.returns.iter().copied())
        } else {
            let item = self.out.either(frame.yields.iter().copied());
            let items = self.array_of(item);
            self.out.inferred([items])
        };
        self.first_known(inferred, declared.value)
    }

    fn with_inherited(
        &mut self,
        own: ExprId,
        overridden: ExprId,
        doc: &Doc,
        declared: &Declared,
    ) -> ExprId {
        let inherited = self.out.call(overridden);
        if doc.is_inherited && !declared.is_vague && own.is_known() {
            self.out.both([inherited, own])
        } else if doc.is_inherited && declared.is_vague {
            self.first_known(inherited, own)
        } else if declared.is_vague {
            self.first_known(own, inherited)
        } else {
            own
        }
    }

    fn parameter(&mut self, node: Node<'t>, doc: &Doc<'t>, inherited: ExprId) -> Param {
        let variable = node.field_text("name").trim_start_matches(['&', ' ']);
        let tag = doc.param(variable).or_else(|| Doc::of(node).first("var"));
        let mut declared = self.declared_type(node.field("type"), tag);
        if declared.is_vague {
            declared.value = self.first_known(inherited, declared.value);
        }
        self.visit_field(node, "default_value");
        let held = if node.is("variadic_parameter") {
            self.array_of(declared.value)
        } else {
            declared.value
        };
        self.set_variable(variable, held, node.start());
        if node.is("property_promotion_parameter") {
            self.promoted_property(node, variable, &declared);
            self.explain_variable(tag.map_or("", |tag| tag.variable()));
        } else {
            self.visit_field(node, "attributes");
        }
        Param {
            name: variable.trim_start_matches('$').into(),
            value: declared.value,
            is_optional: node.field("default_value").is_some(),
        }
    }

    pub(super) fn attributes(&mut self, def: DefId, declaration: Node<'t>) {
        for node in declaration.items("attributes").flat_map(Node::children) {
            let attribute = self.attribute(node);
            self.out.def(def).attributes.push(attribute);
        }
    }

    pub(super) fn attribute(&mut self, node: Node<'t>) -> Attribute {
        let written = node.first().map_or("", Node::text);
        let target = self.class_named(written);
        let args = match node.field("parameters") {
            Some(arguments) => self.arguments(arguments, UNKNOWN),
            None => Vec::new(),
        };
        Attribute {
            name: last_name(written).into(),
            target,
            args,
        }
    }
}
