//! Functions: their parameters, their overloads and what they return.

use std::mem;

use sliver_model::{Attribute, DefId, ExprId, Kind, NOTHING, Param, Signature, Space, UNKNOWN};
use sliver_syntax::{Node, ScopeKind, Typing};

use super::{
    Frame, Receiver, Script,
    jsdoc::JsDoc,
    nodes::{is_function, statement_of},
    patterns::Declare,
};

impl<'t> Script<'t> {
    pub(super) fn function_declaration(&mut self, node: Node<'t>) {
        let statement = statement_of(node);
        let def = self.declared_function(node, statement);
        let outer = self.out.own(def);
        let tags_before = self.jsx_tag_count;
        let receiver = self.own_receiver(def);
        let function = self.function(node, statement, receiver, UNKNOWN);
        self.out.add_signature(def, function, statement.lines());
        self.out.owner = outer;
        self.mark_component(def, tags_before);
    }

    /// The symbol of a declaration: that of the overloads before it, or a new one.
    fn declared_function(&mut self, node: Node<'t>, statement: Node<'t>) -> DefId {
        let name = node.field_text("name");
        if let Some(earlier) = self.out.bound_def(name, Space::VALUE)
            && self.out.is_bound_here(name)
            && self.out.awaits_body(earlier)
        {
            self.out.explain(name);
            return earlier;
        }
        let space = self.value_space();
        let body = node.field("body");
        let def = self
            .out
            .define(name, Kind::Function, space, statement, body);
        self.bind_declaration(def);
        def
    }

    /// In JavaScript, a function with a capital letter is taken for a constructor.
    pub(super) fn own_receiver(&mut self, def: DefId) -> Receiver {
        let name = &self.out.interface.def(def).name;
        if self.is_javascript && name.starts_with(char::is_uppercase) {
            Receiver::instance_of(def, &mut self.out)
        } else {
            Receiver::default()
        }
    }

    /// Reads anything with parameters: a function, a method, a signature or a function type.
    /// `documented` is the node that its JSDoc stands above, and `expected` the type that its place
    /// gives it.
    pub(super) fn function(
        &mut self,
        node: Node<'t>,
        documented: Node<'t>,
        receiver: Receiver,
        expected: ExprId,
    ) -> ExprId {
        let doc = self.jsdoc_above(documented);
        let is_unnamed = documented == node && is_function(node);
        let frame = Frame {
            receiver,
            symbol: if is_unnamed { None } else { self.out.owner },
            is_function: true,
            ..Frame::default()
        };
        let outer = mem::replace(&mut self.frame, frame);
        self.out.enter(ScopeKind::Function);
        self.bind_own_name(node, documented);
        let mut signature = Signature {
            type_params: self.type_params(node, &doc),
            ..Signature::default()
        };
        if let Some(this) = doc.type_of("this") {
            self.frame.receiver = Receiver::plain(self.jsdoc_type(this, documented));
        }
        for parameter in node.items("parameters").chain(node.field("parameter")) {
            self.parameter(parameter, &doc, expected, &mut signature);
        }
        let written = self.written_return(node, documented, &doc);
        self.frame.expected_return = self.expected_return(node, written, expected);
        match node.field("body") {
            Some(body) => self.function_body(body),
            None => signature.is_abstract = true,
        }
        self.out.leave();
        let finished = mem::replace(&mut self.frame, outer);
        if finished.reads_arguments {
            self.accept_any_arguments(node, &mut signature);
        }
        signature.returns = match written {
            Some(written) => self.declared_result(node, written, finished.returns),
            None => self.inferred_return(node, finished.returns),
        };
        self.out.function(signature)
    }

    /// An arrow function has no `arguments` of its own, and reads those of the function around it.
    fn accept_any_arguments(&mut self, function: Node<'t>, signature: &mut Signature) {
        if function.is("arrow_function") {
            self.frame.reads_arguments = true;
        } else if !signature.is_variadic {
            signature.is_variadic = true;
            signature.params.push(Param {
                name: "arguments".into(),
                value: UNKNOWN,
                is_optional: true,
            });
        }
    }

    /// Inside `const a = function b() {}`, `b` means `a`. Inside a callback it means no symbol.
    fn bind_own_name(&mut self, node: Node<'t>, documented: Node<'t>) {
        if node.is("function_expression")
            && let Some(name) = node.field("name")
        {
            let value = match self.out.owner {
                Some(def) if documented != node => self.symbol(def),
                _ => UNKNOWN,
            };
            self.out.explain(name.text());
            self.out.bind(name.text(), Space::VALUE, value);
        }
    }

    fn written_return(
        &mut self,
        node: Node<'t>,
        documented: Node<'t>,
        doc: &JsDoc<'t>,
    ) -> Option<ExprId> {
        if let Some(annotation) = node.field("return_type").or(node.field("type")) {
            return Some(self.type_of(annotation));
        }
        let text = doc.type_of("returns").or(doc.type_of("return"))?;
        Some(self.jsdoc_type(text, documented))
    }

    fn expected_return(
        &mut self,
        function: Node<'t>,
        written: Option<ExprId>,
        expected: ExprId,
    ) -> ExprId {
        let result = match written {
            Some(written) => written,
            None if expected.is_known() => self.out.call(expected),
            None => UNKNOWN,
        };
        if function.has("async") {
            return self.out.awaited(result);
        }
        result
    }

    fn function_body(&mut self, body: Node<'t>) {
        if body.is("statement_block") {
            self.statements(body);
        } else {
            let value = self.returned_value(body);
            self.frame.returns.push(value);
        }
    }

    fn inferred_return(&mut self, function: Node<'t>, returns: Vec<ExprId>) -> ExprId {
        let is_generator = function.has("*");
        if is_generator {
            return UNKNOWN;
        }
        let value = self.out.inferred(returns);
        if function.has("async") {
            let settled = self.out.awaited(value);
            return self.out.builtin("Promise", vec![settled]);
        }
        value
    }

    /// Declares a parameter, and adds it to `signature`.
    fn parameter(
        &mut self,
        node: Node<'t>,
        doc: &JsDoc<'t>,
        expected: ExprId,
        signature: &mut Signature,
    ) {
        let attributes = self.attributes(node.fields("decorator"));
        let pattern = node.field("pattern").or(node.field("name")).unwrap_or(node);
        let name = parameter_name(pattern);
        let written = match node.field("type") {
            Some(annotation) => Some(self.type_of(annotation)),
            None => doc
                .param(name, signature.params.len())
                .map(|text| self.jsdoc_type(text, node)),
        };
        let declared = written.unwrap_or(UNKNOWN);
        if pattern.is("this") {
            self.frame.receiver = Receiver::plain(declared);
            return;
        }
        let default = node.field("value").map(|default| self.value(default));
        let passed = self.out.param_of(expected, signature.params.len());
        let value =
            written.unwrap_or_else(|| self.out.either([passed, default.unwrap_or(NOTHING)]));
        let value = match self.frame.symbol {
            Some(function) if !name.is_empty() => {
                self.out.parameter(value, function, signature.params.len())
            }
            _ => value,
        };
        if declares_field(node) {
            self.parameter_field(node, name, value, attributes);
        }
        let typing = Typing::fixed_if(written.is_some());
        self.pattern(pattern, value, Declare::Variable(typing));
        signature.is_variadic = pattern.is("rest_pattern");
        let argument_type = if signature.is_variadic {
            self.element(declared)
        } else {
            declared
        };
        signature.params.push(Param {
            name: name.into(),
            value: argument_type,
            is_optional: node.is("optional_parameter")
                || pattern.is("assignment_pattern")
                || default.is_some(),
        });
    }

    /// Defines the field that `constructor(private name: T)` declares.
    fn parameter_field(
        &mut self,
        node: Node<'t>,
        name: &str,
        value: ExprId,
        attributes: Vec<Attribute>,
    ) {
        let Some(class) = self.frame.receiver.class else {
            return;
        };
        let constructor = self.out.own(class);
        let field = self.out.define(name, Kind::Field, Space::VALUE, node, None);
        self.out.def(field).value = value;
        self.out.def(field).attributes = attributes;
        self.out.owner = constructor;
    }
}

fn declares_field(parameter: Node) -> bool {
    parameter.has("accessibility_modifier")
        || parameter.has("readonly")
        || parameter.has("override_modifier")
}

/// The name in `name`, `name = default` or `...name`. A destructured parameter has none.
fn parameter_name(pattern: Node<'_>) -> &str {
    match pattern.kind() {
        "identifier" => pattern.text(),
        "assignment_pattern" | "rest_pattern" => pattern.first().map_or("", parameter_name),
        _ => "",
    }
}
