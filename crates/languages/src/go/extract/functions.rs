//! Functions, methods and their signatures.

use sliver_model::{Attachment, Expr, ExprId, Kind, Param, Signature, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node, ScopeKind, Typing};

use super::Extractor;

impl Extractor {
    pub(super) fn function(&mut self, node: Node) {
        let name = node.field_text("name");
        let def = self
            .out
            .define(name, Kind::Function, Space::ANY, node, node.field("body"));
        self.out.def(def).is_test = is_test(node);
        self.declare(def);
        self.out.def(def).value = self.owned_by(def, |this| this.signature(node));
    }

    pub(super) fn method(&mut self, node: Node) {
        let Some(receiver) = node.items("receiver").next() else {
            return;
        };
        // In `(q *Queue[T])` the first name is the type, and the others declare its parameters.
        let descendants = receiver.descendants();
        let mut type_names = descendants.filter(|name| name.is("type_identifier"));
        let Some(owner_name) = type_names.next() else {
            return;
        };
        let def = self.out.define_at(
            Some(owner_name.text()),
            node.field_text("name"),
            Kind::Method,
            Space::ANY,
            node.lines(),
        );
        self.out.describe(def, node, node.field("body"));

        let outer = self.out.own(def);
        self.out.enter(ScopeKind::Block);
        for param in type_names {
            self.out.type_param(param.text());
        }
        let owner = self.type_in(receiver, "type");
        self.out
            .variable(receiver.field_text("name"), owner, 0, Typing::Fixed);
        self.out.def(def).value = self.signature(node);
        self.out.leave();
        self.out.owner = outer;

        self.out.interface.attachments.push(Attachment {
            owner_name: owner_name.text().into(),
            owner,
            supertype: None,
            members: vec![def],
            line: node.line(),
        });
    }

    /// Reads a function, a method, a literal or a function type, with its body if it has one.
    pub(super) fn signature(&mut self, node: Node) -> ExprId {
        self.out.enter(ScopeKind::Block);
        let type_params = self.type_params(node);
        let body = node.field("body");
        // A parameter may be named like a type or a package, which it hides only in the body.
        let from = body.map_or(u32::MAX, Node::start);
        let params = match node.field("parameters") {
            Some(list) => self.parameters(list, from),
            None => Vec::new(),
        };
        let mut returns = self.results(node, from);
        if let Some(body) = body {
            let outer = std::mem::replace(&mut self.last_returned, UNKNOWN);
            let outer_results = std::mem::replace(&mut self.results, returns);
            self.visit(body);
            self.results = outer_results;
            let returned = std::mem::replace(&mut self.last_returned, outer);
            returns = self.with_returned_router(node, returns, returned);
        }
        self.out.leave();
        self.out.function(Signature {
            type_params,
            params,
            is_variadic: node.items("parameters").any(is_variadic),
            is_abstract: body.is_none(),
            returns,
            ..Signature::default()
        })
    }

    /// Binds the names in a list of parameters or results, from the byte `from` on.
    fn parameters(&mut self, list: Node, from: u32) -> Vec<Param> {
        let mut params = Vec::new();
        for declared in list.children() {
            let written = self.type_in(declared, "type");
            let param = |name: &str, value| Param {
                name: name.into(),
                value,
                is_optional: false,
            };
            if declared.field("name").is_none() {
                params.push(param("", written));
            }
            for name in declared.fields("name") {
                let value = self.mark_parameter(declared, written, params.len());
                let in_body = if is_variadic(declared) {
                    self.out.builtin("slice", vec![written])
                } else {
                    value
                };
                self.out.variable(name.text(), in_body, from, Typing::Fixed);
                params.push(param(name.text(), value));
            }
        }
        params
    }

    /// Several results are one tuple.
    fn results(&mut self, function: Node, from: u32) -> ExprId {
        let results = match function.field("result") {
            Some(list) if list.is("parameter_list") => self.parameters(list, from),
            _ => return self.type_in(function, "result"),
        };
        if let [only] = &results[..] {
            return only.value;
        }
        let types = results.iter().map(|result| result.value).collect();
        self.out.add(Expr::Tuple(types))
    }

    pub(super) fn type_params(&mut self, node: Node) -> Vec<ExprId> {
        let mut params = Vec::new();
        for declared in node.items("type_parameters") {
            let first = params.len();
            for name in declared.fields("name") {
                params.push(self.out.type_param(name.text()));
            }
            let bound = self.type_in(declared, "type");
            for &param in &params[first..] {
                self.out.add_bound(param, bound);
            }
        }
        params
    }
}

fn is_variadic(parameter: Node) -> bool {
    parameter.is("variadic_parameter_declaration")
}

/// Whether `go test` runs this function, given that it is in a `_test.go` file.
fn is_test(function: Node) -> bool {
    let name = function.field_text("name");
    let has_prefix = |prefix: &str| {
        let rest = name.strip_prefix(prefix);
        rest.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    };
    let mut parameters = function.items("parameters");
    let Some(first) = parameters.next() else {
        return has_prefix("Example");
    };
    let written = first.field_text("type");
    let is_kind = |prefix, state| has_prefix(prefix) && written.ends_with(state);
    parameters.next().is_none()
        && (is_kind("Test", 'T') || is_kind("Benchmark", 'B') || is_kind("Fuzz", 'F'))
}
