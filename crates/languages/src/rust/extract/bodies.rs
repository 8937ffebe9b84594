//! Expressions, patterns and the arguments of macros.

use sliver_model::{EdgeKind, Expr, ExprId, NOTHING, Param, Signature, Space, UNKNOWN};

use super::{GRAMMAR, ITEM, Rust};
use sliver_syntax::{Node, ScopeKind};

/// Each level of macro calls parses its arguments again.
const MAX_MACRO_DEPTH: u32 = 6;

impl Rust {
    pub(super) fn value_of(&mut self, node: Node, field: &'static str) -> ExprId {
        node.field(field).map_or(UNKNOWN, |child| self.value(child))
    }

    fn values_in(&mut self, node: Node) -> Vec<ExprId> {
        node.children()
            .filter(|child| !child.is("attribute_item"))
            .map(|child| self.value(child))
            .collect()
    }

    fn scoped(&mut self, read: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        self.out.enter(ScopeKind::Block);
        let value = read(self);
        self.out.leave();
        value
    }

    pub(super) fn value(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "self" => self.this,
            "identifier" | "scoped_identifier" => {
                let value = self.path(node, ITEM, true);
                self.out.reference(value, node)
            }
            "field_expression" => {
                let (object, name) = (self.value_of(node, "value"), node.field_text("field"));
                let field = self.out.member(object, name, Space::VALUE);
                match name.parse() {
                    Ok(index) => {
                        let item = self.out.add(Expr::Nth(object, index));
                        self.out.add(Expr::FirstFound(vec![field, item]))
                    }
                    Err(_) => self
                        .out
                        .reference(field, node.field("field").unwrap_or(node)),
                }
            }
            "call_expression" => self.call(node),
            "macro_invocation" => self.macro_call(node),
            "struct_expression" => {
                node.items("body")
                    .for_each(|field| self.visit(field.field("value").unwrap_or(field)));
                self.type_in(node, "name")
            }
            "string_literal" | "raw_string_literal" if node.text().starts_with('b') => {
                self.out.builtin("array", Vec::new())
            }
            "string_literal" | "raw_string_literal" => self.out.builtin("str", Vec::new()),
            "integer_literal" => self.out.builtin("integer", Vec::new()),
            "float_literal" => self.out.builtin("f64", Vec::new()),
            "boolean_literal" => self.out.builtin("bool", Vec::new()),
            "char_literal" => self.out.builtin("char", Vec::new()),
            "reference_expression"
            | "unary_expression"
            | "parenthesized_expression"
            | "await_expression"
            | "unsafe_block"
            | "else_clause" => self.values_in(node).pop().unwrap_or(UNKNOWN),
            "binary_expression" => self.values_in(node).first().copied().unwrap_or(UNKNOWN),
            "try_expression" => {
                let fallible = self.values_in(node).pop().unwrap_or(UNKNOWN);
                self.out.through(fallible, &["unwrap"])
            }
            "type_cast_expression" => {
                self.value_of(node, "value");
                self.type_in(node, "type")
            }
            "index_expression" => {
                let container = self.values_in(node).first().copied().unwrap_or(UNKNOWN);
                if node.has("range_expression") {
                    let slice = self.out.through(container, &["__slice__"]);
                    self.out.add(Expr::FirstFound(vec![slice, container]))
                } else {
                    self.out.through(container, &["index"])
                }
            }
            "tuple_expression" => {
                let items = self.values_in(node);
                self.out.add(Expr::Tuple(items))
            }
            "array_expression" => {
                let item = self.values_in(node).first().copied().unwrap_or(UNKNOWN);
                self.out.builtin("array", vec![item])
            }
            "closure_expression" => self.closure(node, UNKNOWN),
            "block" => self.scoped(|rust| rust.block(node)),
            "let_declaration" | "let_condition" => {
                let value = self.value_of(node, "value");
                self.value_of(node, "alternative");
                let written = self.type_in(node, "type");
                let value = if node.field_text("type").contains("_>") {
                    self.out.either([written, value])
                } else if written == UNKNOWN {
                    value
                } else {
                    written
                };
                node.fields("pattern")
                    .for_each(|pattern| self.pattern(pattern, value, node.end()));
                NOTHING
            }
            "assignment_expression" => {
                let values = self.values_in(node);
                if let (Some(name), &[_, value]) = (
                    node.field("left").filter(|left| left.is("identifier")),
                    &values[..],
                ) {
                    self.out.assign(name.text(), value, node.end());
                }
                NOTHING
            }
            "if_expression" | "while_expression" => {
                let then = self.scoped(|rust| {
                    rust.value_of(node, "condition");
                    rust.value_of(
                        node,
                        if node.is("if_expression") {
                            "consequence"
                        } else {
                            "body"
                        },
                    )
                });
                let otherwise = self.value_of(node, "alternative");
                self.out.either([then, otherwise])
            }
            "for_expression" => self.scoped(|rust| {
                let items = rust.value_of(node, "value");
                let ways = [
                    &["into_iter", "next", "unwrap"][..],
                    &["next", "unwrap"],
                    &["iter", "next", "unwrap"],
                ]
                .map(|methods| rust.out.through(items, methods));
                let item = rust.out.add(Expr::FirstFound(ways.into()));
                node.fields("pattern").for_each(|pattern| {
                    rust.pattern(pattern, item, node.field("body").map_or(0, Node::start))
                });
                rust.value_of(node, "body")
            }),
            "match_expression" => {
                let subject = self.value_of(node, "value");
                let arms: Vec<_> = node
                    .items("body")
                    .map(|arm| self.scoped(|rust| rust.arm(arm, subject)))
                    .collect();
                self.out.either(arms)
            }
            "return_expression" | "break_expression" | "continue_expression" => {
                self.visit_children(node);
                NOTHING
            }
            _ => {
                self.visit_children(node);
                UNKNOWN
            }
        }
    }

    fn block(&mut self, node: Node) -> ExprId {
        let Some(last) = node.children().last() else {
            return NOTHING;
        };
        node.children()
            .take_while(|&child| child != last)
            .for_each(|statement| self.visit(statement));
        match last
            .first()
            .filter(|_| last.is("expression_statement") && !last.text().ends_with(';'))
        {
            Some(tail) => self.value(tail),
            None if ["_item", "_declaration", "_statement", "_definition"]
                .iter()
                .any(|end| last.kind().ends_with(end)) =>
            {
                self.visit(last);
                NOTHING
            }
            None => self.value(last),
        }
    }

    fn arm(&mut self, arm: Node, subject: ExprId) -> ExprId {
        for part in arm.items("pattern") {
            match part.field_name() {
                "condition" => self.visit(part),
                _ => self.pattern(part, subject, arm.start()),
            }
        }
        self.value_of(arm, "value")
    }

    /// Binds the names in a pattern that `value` is matched against, from the given byte on.
    pub(super) fn pattern(&mut self, node: Node, value: ExprId, from: u32) {
        match node.kind() {
            "identifier" | "shorthand_field_identifier"
                if !node.text().starts_with(char::is_uppercase) =>
            {
                self.out
                    .variable(node.text(), value, from, sliver_syntax::Typing::Open)
            }
            "identifier" | "scoped_identifier" => _ = self.value(node),
            "tuple_pattern" | "tuple_struct_pattern" | "struct_pattern" => {
                let head = node.field("type");
                // The matched value knows the type arguments; the written path still helps when that is unknown.
                let variant = head.map(|head| {
                    let written = self.path(
                        head,
                        if node.is("struct_pattern") {
                            Space::TYPE
                        } else {
                            ITEM
                        },
                        true,
                    );
                    self.out.reference(written, head);
                    let matched = self.out.member(
                        value,
                        head.field("name").unwrap_or(head).text(),
                        Space::TYPE,
                    );
                    self.out.add(Expr::FirstFound(vec![matched, written]))
                });
                let parts = node
                    .tokens()
                    .filter(|&part| Some(part) != head && !part.is(",") && !part.is_comment());
                for (part, index) in parts.zip(0..) {
                    let name = part.field("name").filter(|_| part.is("field_pattern"));
                    let field = name.map_or(index.to_string(), |name| name.text().to_owned());
                    let inner = match variant {
                        Some(variant) => {
                            let meanings = vec![
                                self.out.param_of(variant, index as usize),
                                self.out.member(variant, &field, Space::VALUE),
                                self.out.member(value, &field, Space::VALUE),
                            ];
                            self.out.add(Expr::FirstFound(meanings))
                        }
                        None => self.out.add(Expr::Nth(value, index)),
                    };
                    self.pattern(part.field("pattern").or(name).unwrap_or(part), inner, from);
                }
            }
            "slice_pattern" => {
                let item = self.out.through(value, &["index"]);
                node.children()
                    .for_each(|inner| self.pattern(inner, item, from));
            }
            _ => node
                .children()
                .for_each(|inner| self.pattern(inner, value, from)),
        }
    }

    fn closure(&mut self, node: Node, expected: ExprId) -> ExprId {
        self.scoped(|rust| {
            let mut signature = Signature::default();
            let parameters = node
                .field("parameters")
                .into_iter()
                .flat_map(Node::tokens)
                .filter(|token| !token.is("|") && !token.is(","));
            for (index, parameter) in parameters.enumerate() {
                let value = if parameter.is("parameter") {
                    rust.type_in(parameter, "type")
                } else {
                    rust.out.param_of(expected, index)
                };
                rust.pattern(
                    parameter.field("pattern").unwrap_or(parameter),
                    value,
                    parameter.end(),
                );
                signature.params.push(Param {
                    name: Default::default(),
                    value: UNKNOWN,
                    is_optional: false,
                });
            }
            let result = rust.value_of(node, "body");
            signature.returns = node
                .field("return_type")
                .map_or(result, |written| rust.type_of(written));
            rust.out.function(signature)
        })
    }

    fn call(&mut self, node: Node) -> ExprId {
        let Some(written) = node.field("function") else {
            return UNKNOWN;
        };
        let target = written
            .field("function")
            .filter(|_| written.is("generic_function"))
            .unwrap_or(written);
        let name = target
            .field("field")
            .or(target.field("name"))
            .unwrap_or(target);
        let callee = match target.kind() {
            "field_expression" => {
                let receiver = self.value_of(target, "value");
                self.out.member(receiver, name.text(), Space::METHOD)
            }
            "identifier" if target.text() == "Self" => self.out.add(Expr::ClassOf(self.this)),
            "identifier" | "scoped_identifier" => self.path(target, ITEM, true),
            _ => self.value(target),
        };
        let (call, mut args) = (self.out.reserve(), Vec::new());
        for (index, argument) in node
            .items("arguments")
            .filter(|argument| !argument.is("attribute_item"))
            .enumerate()
        {
            args.push(if argument.is("closure_expression") {
                let expected = self.out.expected(call, index);
                self.closure(argument, expected)
            } else {
                self.value(argument)
            });
        }
        let type_args = self.type_args(written);
        self.out.set(
            call,
            Expr::Call {
                callee,
                args,
                type_args,
            },
        );
        if name.kind().ends_with("identifier") {
            self.out.site(EdgeKind::Calls, call, name.span());
        }
        call
    }

    /// A macro's arguments are only tokens to the grammar, but nearly always read as expressions or items.
    fn macro_call(&mut self, node: Node) -> ExprId {
        let (Some(name), Some(tokens)) = (node.field("macro"), node.child("token_tree")) else {
            return UNKNOWN;
        };
        let callee = self.path(name, Space::MACRO, false);
        let call = self.out.call(callee);
        self.out.site(EdgeKind::Calls, call, name.span());
        let mut arguments = UNKNOWN;
        if self.macro_depth < MAX_MACRO_DEPTH
            && tokens.descendants().any(|token| token.is("identifier"))
        {
            // In `matches!`, what follows the first comma is a pattern and its guard.
            let source = if name.text().ends_with("matches") {
                tokens.text().replace(" if ", " && ")
            } else {
                tokens.text().to_owned()
            };
            let tree = GRAMMAR.parse_in_place_of(tokens, &format!("{source};"));
            self.macro_depth += 1;
            for statement in tree.root().children() {
                match statement.first() {
                    Some(items) if items.is("block") => self.visit_children(items),
                    Some(inner) if statement.is("expression_statement") => {
                        arguments = self.value(inner)
                    }
                    _ => self.visit(statement),
                }
            }
            self.macro_depth -= 1;
        }
        match name.text() {
            "vec" => {
                let item = self.out.through(arguments, &["index"]);
                self.out.builtin("Vec", vec![item])
            }
            "format" => self.out.builtin("String", Vec::new()),
            "panic" | "unreachable" | "todo" | "unimplemented" => NOTHING,
            _ => UNKNOWN,
        }
    }
}
