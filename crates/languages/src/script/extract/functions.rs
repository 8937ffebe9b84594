//! Functions: their parameters, overloads and what they return.

use sliver_model::{DefId, Expr, ExprId, Kind, NOTHING, Param, Signature, Space, UNKNOWN};

use super::{Declare, Frame, Receiver, Script, jsdoc::JsDoc, statement_of};
use sliver_syntax::{Node, ScopeKind};

impl<'t> Script<'t> {
    pub(super) fn function_declaration(&mut self, node: Node<'t>) {
        let (name, statement) = (node.field_text("name"), statement_of(node));
        let earlier = self
            .out
            .bound_def(name, Space::VALUE)
            .filter(|&def| self.out.is_bound_here(name) && self.out.awaits_body(def));
        let def = earlier.unwrap_or_else(|| {
            let def = self.out.define(
                name,
                Kind::Function,
                self.value_space(),
                statement,
                node.field("body"),
            );
            self.bind_declaration(def);
            def
        });
        let (outer, jsx_before) = (self.out.own(def), self.jsx_seen);
        let receiver = self.own_receiver(def);
        let function = self.function(node, statement, receiver, UNKNOWN);
        self.out.add_signature(def, function, statement.lines());
        self.out.owner = outer;
        self.mark_component(def, jsx_before);
    }

    /// In JavaScript, a function with a capital letter is taken for a constructor.
    pub(super) fn own_receiver(&mut self, def: DefId) -> Receiver {
        match self.is_javascript
            && self
                .out
                .interface
                .def(def)
                .name
                .starts_with(char::is_uppercase)
        {
            true => Receiver {
                this: self.out.this(def),
                class: Some(def),
            },
            false => Receiver::default(),
        }
    }

    /// Reads anything with parameters: a function, a method, a signature or a function type. `expected` is the type
    /// that its place gives it, and `documented` the node that its JSDoc stands above.
    pub(super) fn function(
        &mut self,
        node: Node<'t>,
        documented: Node<'t>,
        receiver: Receiver,
        expected: ExprId,
    ) -> ExprId {
        let doc = if self.is_javascript {
            JsDoc::above(documented)
        } else {
            JsDoc::default()
        };
        let outer = std::mem::replace(
            &mut self.frame,
            Frame {
                receiver,
                is_function: true,
                ..Frame::default()
            },
        );
        self.out.enter(ScopeKind::Function);
        if node.is("function_expression")
            && let Some(name) = node.field("name")
        {
            let own = self.out.owner.filter(|_| documented != node);
            let value = own.map_or(UNKNOWN, |def| self.out.shared(Expr::Def(def)));
            self.out.bind(name.text(), Space::VALUE, value);
        }
        let mut signature = Signature {
            type_params: self.type_params(node),
            ..Signature::default()
        };
        signature
            .type_params
            .extend(doc.templates().map(|name| self.out.type_param(name)));
        if let Some(this) = doc.type_of("this") {
            self.frame.receiver = Receiver {
                this: self.jsdoc_type(this, documented),
                class: None,
            };
        }
        for parameter in node.items("parameters").chain(node.field("parameter")) {
            self.parameter(parameter, &doc, expected, &mut signature);
        }
        let annotation = node.field("return_type").or(node.field("type"));
        let written = annotation.map(|written| self.type_of(written));
        let written = written.or_else(|| {
            doc.type_of("returns")
                .or(doc.type_of("return"))
                .map(|text| self.jsdoc_type(text, documented))
        });
        self.frame.written_return = written.unwrap_or(UNKNOWN);
        match node.field("body") {
            Some(body) if body.is("statement_block") => self.statements(body),
            Some(body) => {
                let value = self.value_expecting(body, self.frame.written_return);
                self.frame.returns.push(value);
            }
            None => signature.is_abstract = true,
        }
        self.out.leave();
        let returns = std::mem::replace(&mut self.frame, outer).returns;
        signature.returns = written.unwrap_or_else(|| self.inferred_return(node, returns));
        self.out.function(signature)
    }

    fn inferred_return(&mut self, function: Node<'t>, returns: Vec<ExprId>) -> ExprId {
        let value = self.out.inferred(returns);
        if function.has("*") {
            UNKNOWN
        } else if function.has("async") {
            let settled = self.out.awaited(value);
            self.out.builtin("Promise", vec![settled])
        } else {
            value
        }
    }

    fn parameter(
        &mut self,
        node: Node<'t>,
        doc: &JsDoc<'t>,
        expected: ExprId,
        signature: &mut Signature,
    ) {
        node.fields("decorator")
            .for_each(|decorator| self.visit(decorator));
        let pattern = node.field("pattern").or(node.field("name")).unwrap_or(node);
        let name = pattern
            .field("left")
            .unwrap_or(pattern)
            .text()
            .trim_start_matches('.');
        let written = node.field("type").map(|written| self.type_of(written));
        let written = written.or_else(|| doc.param(name).map(|text| self.jsdoc_type(text, node)));
        if pattern.is("this") {
            self.frame.receiver = Receiver {
                this: written.unwrap_or(UNKNOWN),
                class: None,
            };
            return;
        }
        let default = node
            .field("value")
            .map_or(NOTHING, |default| self.value(default));
        let from_place = self.out.param_of(expected, signature.params.len());
        let value = written.unwrap_or_else(|| self.out.either([from_place, default]));
        let is_property = node.has("accessibility_modifier")
            || node.has("readonly")
            || node.has("override_modifier");
        if is_property && let Some(class) = self.frame.receiver.class {
            let constructor = self.out.own(class);
            let field = self.out.define(name, Kind::Field, Space::VALUE, node, None);
            self.out.def(field).value = value;
            self.out.owner = constructor;
        }
        self.pattern(
            pattern,
            value,
            Declare::Variable {
                is_typed: written.is_some(),
            },
        );
        signature.is_variadic = pattern.is("rest_pattern");
        let value = if signature.is_variadic {
            self.element(written.unwrap_or(UNKNOWN))
        } else {
            written.unwrap_or(UNKNOWN)
        };
        let is_optional =
            node.is("optional_parameter") || node.field("value").is_some() || self.is_javascript;
        signature.params.push(Param {
            name: Default::default(),
            value,
            is_optional,
        });
    }
}
