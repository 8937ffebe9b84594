//! Calls and their arguments.

use sliver_model::{EdgeKind, Expr, ExprId, UNKNOWN};
use sliver_syntax::Node;

use super::Extractor;

impl<'t> Extractor<'t> {
    pub(super) fn call(&mut self, node: Node<'t>) -> ExprId {
        let Some(function) = node.field("function") else {
            return UNKNOWN;
        };
        if function.text() == "super"
            && let Some(class) = self.frame.class
        {
            self.out.explain(function.text());
            self.visit_field(node, "arguments");
            let this = self.out.this(class);
            return self.out.add(Expr::Super(this));
        }

        let named = self.named_value(function);
        let callee = match named {
            Some(named) => named.value,
            None => self.value(function),
        };
        let call = self.out.reserve();
        let args = self.arguments(node, call);
        self.note_arguments(function, &args);
        self.grow_list_by_call(function, &args);
        self.keep_mapping_update(function, callee, &args);
        self.relation(node, &args);
        let result = match (function.text(), &args[..]) {
            ("type", &[instance]) => self.out.add(Expr::ClassOf(instance)),
            (name, &[written, _]) if is_cast(name) => written,
            _ => self.fixture_by_call(node).unwrap_or(call),
        };
        let expr = Expr::Call {
            callee,
            args,
            type_args: Vec::new(),
        };
        self.out.set(call, expr);
        if let Some(named) = named {
            self.out.site(EdgeKind::Calls, call, named.name.span());
        }
        result
    }

    fn arguments(&mut self, node: Node<'t>, call: ExprId) -> Vec<ExprId> {
        let Some(list) = node.field("arguments") else {
            return Vec::new();
        };
        // A generator that is the only argument shares its brackets with the call.
        if list.is("generator_expression") {
            return vec![self.value(list)];
        }
        let starts_with_type = is_cast(node.field_text("function")) && list.children().count() == 2;
        let mut args = Vec::new();
        for (index, argument) in list.children().enumerate() {
            if starts_with_type && index == 0 {
                args.push(self.annotation(argument));
            } else {
                args.push(self.argument(argument, call, index));
            }
        }
        args
    }

    fn argument(&mut self, node: Node<'t>, call: ExprId, index: usize) -> ExprId {
        match node.kind() {
            "keyword_argument" => {
                let value = match node.field("value") {
                    Some(value) => self.argument(value, call, index),
                    None => UNKNOWN,
                };
                self.out.labelled(node.field_text("name"), value)
            }
            "true" | "false" if node.parent().is("keyword_argument") => {
                let of_type = self.value(node);
                self.out.shared(Expr::Literal(node.text().into(), of_type))
            }
            "list_splat" => self.kept_item(node),
            "dictionary_splat" => {
                self.visit_children(node);
                self.out.spread(UNKNOWN)
            }
            "lambda" => {
                let expected = self.out.expected(call, index);
                self.lambda(node, expected)
            }
            _ => self.kept_value(node),
        }
    }
}

fn is_cast(function: &str) -> bool {
    matches!(function, "cast" | "typing.cast" | "t.cast")
}
