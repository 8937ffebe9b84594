//! Statements and expressions.

use sliver_model::{EdgeKind, Expr, ExprId, Kind, NOTHING, Param, Signature, Space, UNKNOWN};

use super::Java;
use sliver_syntax::{Node, ScopeKind};

impl Java {
    pub(super) fn visit_children(&mut self, node: Node) {
        node.children().for_each(|child| self.visit(child));
    }

    pub(super) fn visit(&mut self, node: Node) {
        match node.kind() {
            "package_declaration" => {
                self.out.interface.package = node.children().last().map_or("", Node::text).into()
            }
            "import_declaration" => self.import(node),
            "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "annotation_type_declaration" => self.class(node),
            "block"
            | "constructor_body"
            | "for_statement"
            | "catch_clause"
            | "try_with_resources_statement"
            | "switch_block" => {
                self.out.enter(ScopeKind::Block);
                self.visit_children(node);
                self.out.leave();
            }
            "local_variable_declaration" => node
                .fields("declarator")
                .for_each(|declarator| self.local(node, declarator)),
            "resource" if node.field("name").is_some() => self.local(node, node),
            "catch_formal_parameter" | "type_pattern" | "record_pattern_component" => {
                let written = node
                    .children()
                    .find(|child| !child.is("modifiers"))
                    .map_or(UNKNOWN, |written| self.type_of(written));
                self.out.variable(
                    node.children().last().map_or("", Node::text),
                    written,
                    node.start(),
                    sliver_syntax::Typing::Fixed,
                );
            }
            "enhanced_for_statement" => {
                self.out.enter(ScopeKind::Block);
                let items = self.value_of(node, "value");
                let item = if node.field_text("type") == "var" {
                    self.out.through(items, &["iterator", "next"])
                } else {
                    self.declared_type(node, node)
                };
                self.out.variable(
                    node.field_text("name"),
                    item,
                    node.start(),
                    sliver_syntax::Typing::Fixed,
                );
                node.fields("body").for_each(|body| self.visit(body));
                self.out.leave();
            }
            "return_statement" => {
                let value = node.first().map_or(NOTHING, |value| {
                    self.value_expecting(value, self.written_return)
                });
                self.returns.push(value);
            }
            "explicit_constructor_invocation" => {
                let callee = self.value_of(node, "constructor");
                let callee = if node.has("this") {
                    self.out.add(Expr::ClassOf(callee))
                } else {
                    callee
                };
                let (call, args) = self.arguments(node);
                self.out.set(
                    call,
                    Expr::New {
                        callee,
                        args,
                        type_args: Vec::new(),
                    },
                );
                self.out.site(EdgeKind::Calls, call, node.span());
            }
            "annotation" | "marker_annotation" => {
                node.fields("name")
                    .for_each(|name| _ = self.type_name(name));
                node.items("arguments")
                    .for_each(|argument| self.visit(argument.field("value").unwrap_or(argument)));
            }
            "break_statement" | "continue_statement" => {}
            _ => _ = self.value_expecting(node, UNKNOWN),
        }
    }

    fn local(&mut self, node: Node, declarator: Node) {
        let written =
            (node.field_text("type") != "var").then(|| self.declared_type(node, declarator));
        let value = declarator.field("value").map_or(UNKNOWN, |value| {
            self.value_expecting(value, written.unwrap_or(UNKNOWN))
        });
        self.out.variable(
            declarator.field_text("name"),
            written.unwrap_or(value),
            declarator.start(),
            sliver_syntax::Typing::Fixed,
        );
    }

    fn value_of(&mut self, node: Node, field: &'static str) -> ExprId {
        node.field(field)
            .map_or(UNKNOWN, |child| self.value_expecting(child, UNKNOWN))
    }

    pub(super) fn value_expecting(&mut self, node: Node, expected: ExprId) -> ExprId {
        match node.kind() {
            "identifier" => {
                let value = self.variable_or_class(node, |java, space| java.out.name(node, space));
                self.out.reference(value, node)
            }
            "this" => self.this,
            "super" => self.out.add(Expr::Super(self.this)),
            "null_literal" => NOTHING,
            "string_literal" => self.out.builtin("String", Vec::new()),
            "character_literal" => self.primitive("char"),
            "true" | "false" => self.primitive("boolean"),
            kind if kind.ends_with("integer_literal") => {
                self.primitive(if node.text().ends_with(['l', 'L']) {
                    "long"
                } else {
                    "int"
                })
            }
            kind if kind.ends_with("point_literal") => {
                self.primitive(if node.text().ends_with(['f', 'F']) {
                    "float"
                } else {
                    "double"
                })
            }
            "field_access" => self.field_access(node),
            "method_invocation" => self.invocation(node),
            "object_creation_expression" => self.creation(node),
            "lambda_expression" => self.lambda(node, expected),
            "method_reference" => {
                let owner = node
                    .first()
                    .map_or(UNKNOWN, |owner| self.value_expecting(owner, UNKNOWN));
                if let Some(name) = node.children().skip(1).last() {
                    let method = self.out.member(owner, name.text(), Space::METHOD);
                    self.out.reference(method, name);
                }
                self.out.function(Signature::default())
            }
            "cast_expression" => {
                let written = self.type_in(node);
                node.fields("value")
                    .for_each(|value| _ = self.value_expecting(value, written));
                written
            }
            "instanceof_expression" => {
                node.fields("left")
                    .chain(node.fields("pattern"))
                    .for_each(|inner| self.visit(inner));
                let written = node
                    .field("right")
                    .map_or(UNKNOWN, |written| self.type_of(written));
                node.fields("name").for_each(|name| {
                    self.out.variable(
                        name.text(),
                        written,
                        name.start(),
                        sliver_syntax::Typing::Fixed,
                    )
                });
                self.primitive("boolean")
            }
            "array_access" => {
                let array = self.value_of(node, "array");
                self.value_of(node, "index");
                self.out.through(array, &["__element__"])
            }
            "array_creation_expression" => {
                node.children().skip(1).for_each(|inner| self.visit(inner));
                let item = self.type_in(node);
                let dimensions = node.fields("dimensions").map(|part| {
                    if part.is("dimensions") {
                        part.text()
                    } else {
                        "["
                    }
                });
                self.array_of(item, &dimensions.collect::<String>())
            }
            "class_literal" => {
                let class = node
                    .first()
                    .map_or(UNKNOWN, |written| self.type_of(written));
                self.out.builtin("Class", vec![class])
            }
            "ternary_expression" => {
                let values: Vec<_> = node
                    .children()
                    .map(|inner| self.value_expecting(inner, expected))
                    .collect();
                self.out.either(values.into_iter().skip(1))
            }
            "binary_expression" => {
                let args = vec![self.value_of(node, "left"), self.value_of(node, "right")];
                if matches!(
                    node.field_text("operator"),
                    "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||"
                ) {
                    return self.primitive("boolean");
                }
                let operators = self.primitive("operators");
                let callee = self.out.member(operators, "promote", Space::METHOD);
                self.out.add(Expr::Call {
                    callee,
                    args,
                    type_args: Vec::new(),
                })
            }
            "assignment_expression" => {
                let target = self.value_of(node, "left");
                node.fields("right")
                    .for_each(|value| _ = self.value_expecting(value, target));
                target
            }
            "parenthesized_expression" | "unary_expression" | "update_expression" => node
                .first()
                .map_or(UNKNOWN, |inner| self.value_expecting(inner, expected)),
            "type_identifier" | "scoped_type_identifier" | "generic_type" | "array_type" => {
                self.type_of(node)
            }
            _ => {
                self.visit_children(node);
                UNKNOWN
            }
        }
    }

    /// A capitalised name in an expression is a constant if there is one, and otherwise a class.
    fn variable_or_class(
        &mut self,
        name: Node,
        mut look_up: impl FnMut(&mut Self, Space) -> ExprId,
    ) -> ExprId {
        let variable = look_up(self, Space::VALUE);
        if name.text().starts_with(char::is_lowercase) {
            return variable;
        }
        let class = look_up(self, Space::TYPE);
        self.out.add(Expr::FirstFound(vec![variable, class]))
    }

    fn field_access(&mut self, node: Node) -> ExprId {
        let Some(name) = node.field("field") else {
            return UNKNOWN;
        };
        let object = self.value_of(node, "object");
        if name.is("this") {
            return self.out.instance(object);
        }
        let mut value = self.variable_or_class(name, |java, space| {
            java.out.member(object, name.text(), space)
        });
        let qualifier = node.field_text("object");
        if qualifier.contains('.')
            && qualifier
                .chars()
                .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "._".contains(c))
            && name.text().starts_with(char::is_uppercase)
        {
            let class = self.qualified(node.text(), Space::TYPE);
            value = self.out.add(Expr::FirstFound(vec![value, class]));
        }
        self.out.reference(value, name)
    }

    /// Reserves a call, and reads its arguments.
    fn arguments(&mut self, node: Node) -> (ExprId, Vec<ExprId>) {
        let call = self.out.reserve();
        let read = |(index, argument): (usize, Node)| {
            let expected = if argument.is("lambda_expression") {
                self.out.expected(call, index)
            } else {
                UNKNOWN
            };
            self.value_expecting(argument, expected)
        };
        (
            call,
            node.items("arguments").enumerate().map(read).collect(),
        )
    }

    fn invocation(&mut self, node: Node) -> ExprId {
        let Some(name) = node.field("name") else {
            return UNKNOWN;
        };
        let callee = match node.field("object") {
            Some(object) => {
                let mut receiver = self.value_expecting(object, UNKNOWN);
                // `Outer.super.m()` is the class's base; `Face.super.m()` is that interface's own default.
                if !object.is("super") && node.has("super") {
                    let instance = self.out.instance(receiver);
                    let is_class = self
                        .out
                        .bound_def(object.text(), Space::TYPE)
                        .is_some_and(|def| self.out.interface.def(def).kind == Kind::Class);
                    receiver = if is_class {
                        self.out.add(Expr::Super(instance))
                    } else {
                        instance
                    };
                }
                self.out.member(receiver, name.text(), Space::METHOD)
            }
            None => self.out.name(name, Space::METHOD),
        };
        let type_args = self.type_args(node);
        let (call, args) = self.arguments(node);
        self.out.set(
            call,
            Expr::Call {
                callee,
                args,
                type_args,
            },
        );
        self.out.site(EdgeKind::Calls, call, name.span())
    }

    fn creation(&mut self, node: Node) -> ExprId {
        let Some(written) = node.field("type") else {
            return UNKNOWN;
        };
        node.children()
            .take_while(|&child| child != written)
            .for_each(|outer| self.visit(outer));
        let callee = self.type_name(written);
        self.out.drop_latest_site_of(callee);
        let type_args = self.type_args(written);
        let (call, args) = self.arguments(node);
        self.out.set(
            call,
            Expr::New {
                callee,
                args,
                type_args: type_args.clone(),
            },
        );
        self.out.site(EdgeKind::Calls, call, written.span());
        if let Some(body) = node.child("class_body") {
            let class = self
                .out
                .define("anonymous", Kind::Class, Space::MACRO, node, Some(body));
            self.out.def(class).supertypes = vec![self.out.add(Expr::Type(callee, type_args))];
            let outer = self.out.own(class);
            self.class_body(class, body.children());
            self.out.owner = outer;
        }
        call
    }

    fn lambda(&mut self, node: Node, expected: ExprId) -> ExprId {
        self.out.enter(ScopeKind::Block);
        let mut signature = Signature::default();
        let single = node
            .field("parameters")
            .filter(|name| name.is("identifier"));
        for (index, parameter) in node.items("parameters").chain(single).enumerate() {
            if parameter.is("identifier") {
                let value = self.out.param_of(expected, index);
                self.out.variable(
                    parameter.text(),
                    value,
                    parameter.start(),
                    sliver_syntax::Typing::Fixed,
                );
            } else {
                self.parameter(parameter);
            }
            signature.params.push(Param {
                name: Default::default(),
                value: UNKNOWN,
                is_optional: false,
            });
        }
        let around = (
            std::mem::take(&mut self.returns),
            std::mem::replace(&mut self.written_return, UNKNOWN),
        );
        let result = self.value_of(node, "body");
        let returns = std::mem::take(&mut self.returns);
        (self.returns, self.written_return) = around;
        self.out.leave();
        signature.returns = self.out.inferred(returns.into_iter().chain([result]));
        self.out.function(signature)
    }
}
