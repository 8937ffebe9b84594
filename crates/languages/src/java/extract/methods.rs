//! Methods, constructors, lambdas and their parameters.

use sliver_model::{DefId, ExprId, Kind, Param, Signature, Space, UNKNOWN};
use sliver_syntax::{Node, ScopeKind};

use super::{Extractor, Frame};

/// What JUnit 4 and 5, and TestNG, mark a test case with.
pub const TEST_ANNOTATIONS: [&str; 6] = [
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
    "Theory",
];

impl Extractor {
    pub(super) fn method(&mut self, node: Node, kind: Kind, space: Space) {
        let body = node.field("body");
        let def = self
            .out
            .define(node.field_text("name"), kind, space, node, body);
        let outer = self.out.own(def);
        self.out.enter(ScopeKind::Block);
        self.annotate(def, node);
        let signature = self.signature(node);
        self.mark_if_test(def, node);

        let frame = Frame {
            written_return: signature.returns,
            returns: Vec::new(),
            may_return_view: self.may_have_controller && node.field_text("type") == "String",
        };
        let outer_frame = std::mem::replace(&mut self.frame, frame);
        self.visit_field(node, "body");
        // The `default` of an annotation's element.
        self.visit_field(node, "value");
        self.frame = outer_frame;

        self.out.leave();
        self.out.def(def).value = self.out.function(signature);
        self.out.owner = outer;
    }

    /// `expected` is the functional interface that the lambda's place asks for.
    pub(super) fn lambda(&mut self, node: Node, expected: ExprId) -> ExprId {
        self.out.enter(ScopeKind::Block);
        let params = self.lambda_parameters(node, expected);
        let outer_frame = std::mem::take(&mut self.frame);
        match node.field("body") {
            Some(body) if body.is("block") => self.visit(body),
            Some(body) => {
                let result = self.value(body);
                self.frame.returns.push(result);
            }
            None => {}
        }
        let frame = std::mem::replace(&mut self.frame, outer_frame);
        self.out.leave();
        let returns = self.out.inferred(frame.returns);
        self.out.function(Signature {
            params,
            returns,
            ..Signature::default()
        })
    }

    fn signature(&mut self, method: Node) -> Signature {
        let mut signature = Signature {
            type_params: self.type_params(method),
            is_abstract: method.field("body").is_none(),
            ..Signature::default()
        };
        for parameter in method.items("parameters") {
            match parameter.kind() {
                // `Outer this` is there to be annotated, and takes no argument.
                "receiver_parameter" => self.visit_children(parameter),
                "spread_parameter" => {
                    signature.is_variadic = true;
                    signature.params.push(self.variadic_parameter(parameter));
                }
                _ => signature.params.push(self.parameter(parameter)),
            }
        }
        signature.returns = self.type_in(method);
        for child in method.children() {
            if matches!(child.kind(), "throws" | "annotation" | "marker_annotation") {
                self.visit(child);
            }
        }
        signature
    }

    fn lambda_parameters(&mut self, lambda: Node, expected: ExprId) -> Vec<Param> {
        let single = lambda
            .field("parameters")
            .filter(|parameters| parameters.is("identifier"));
        let mut params = Vec::new();
        for (index, parameter) in lambda.items("parameters").chain(single).enumerate() {
            if parameter.is("spread_parameter") {
                params.push(self.variadic_parameter(parameter));
            } else if parameter.is("identifier") || parameter.field_text("type") == "var" {
                let name = parameter.field("name").unwrap_or(parameter).text();
                let value = self.out.param_of(expected, index);
                self.visit_modifiers(parameter);
                self.declare(name, value, parameter);
                params.push(required(name, UNKNOWN));
            } else {
                params.push(self.parameter(parameter));
            }
        }
        params
    }

    fn parameter(&mut self, node: Node) -> Param {
        self.visit_modifiers(node);
        let name = node.field_text("name");
        let written = self.declared_type(node, node);
        self.declare(name, written, node);
        required(name, written)
    }

    /// The body sees an array, and each argument has the type of one item.
    fn variadic_parameter(&mut self, node: Node) -> Param {
        self.visit_modifiers(node);
        let name = match node.child("variable_declarator") {
            Some(declarator) => declarator.field_text("name"),
            None => "",
        };
        let item = self.type_after_modifiers(node);
        let array = self.array_of(item, 1);
        self.declare(name, array, node);
        required(name, item)
    }

    /// Marks a test case, and the class that groups it.
    fn mark_if_test(&mut self, def: DefId, node: Node) {
        let method = self.out.interface.def(def);
        let Some(class) = method.parent else {
            return;
        };
        let is_annotated = method.attributes.iter().any(|attribute| {
            let name = attribute.name.rsplit('.').next().unwrap_or_default();
            TEST_ANNOTATIONS.contains(&name)
        });
        if is_annotated || is_junit3_test(node) {
            self.out.def(def).is_test = true;
            self.out.def(class).is_test = true;
        }
    }
}

pub(super) fn required(name: &str, value: ExprId) -> Param {
    Param {
        name: name.into(),
        value,
        is_optional: false,
    }
}

/// A `public void testName()` in a class with a base, which may lead to `TestCase`.
fn is_junit3_test(method: Node) -> bool {
    let class = method.parent().parent();
    method.field_text("name").starts_with("test")
        && method.field_text("type") == "void"
        && method.items("parameters").next().is_none()
        && method
            .child("modifiers")
            .is_some_and(|all| all.has("public"))
        && class.has("superclass")
}
