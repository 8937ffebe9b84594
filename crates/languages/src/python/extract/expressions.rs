//! Expressions: each gives its value and records the sites inside it.

use sliver_model::{EdgeKind, Expr, ExprId, NOTHING, Space, UNKNOWN};

use super::Python;
use sliver_syntax::{Node, ScopeKind};

impl<'t> Python<'t> {
    pub(super) fn value_of(&mut self, node: Node<'t>, field: &'static str) -> ExprId {
        node.field(field).map_or(UNKNOWN, |child| self.value(child))
    }

    fn values_in(&mut self, node: Node<'t>) -> Vec<ExprId> {
        node.children().map(|child| self.value(child)).collect()
    }

    pub(super) fn value(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "identifier" | "attribute" => {
                let (value, name) = self.path(node);
                self.out.reference(value, name)
            }
            "call" => self.call(node),
            "none" => NOTHING,
            "string" | "concatenated_string" => {
                node.children()
                    .filter(|part| !part.kind().starts_with("string_"))
                    .for_each(|part| self.visit(part));
                self.out.builtin("str", Vec::new())
            }
            "integer" | "float" | "true" | "false" => self.out.builtin("int", Vec::new()),
            "keyword_argument" => self.value_of(node, "value"),
            "assignment" | "augmented_assignment" => self.assignment(node),
            "named_expression" => {
                let value = self.value_of(node, "value");
                node.fields("name")
                    .for_each(|name| self.assign(name, value, None, node));
                value
            }
            "as_pattern" => self.as_pattern(node),
            "lambda" => self.lambda(node, UNKNOWN),
            "parenthesized_expression" => self.values_in(node).pop().unwrap_or(UNKNOWN),
            "await" => {
                let pending = self.values_in(node).pop().unwrap_or(UNKNOWN);
                self.out.awaited(pending)
            }
            "yield" => {
                let value = self.values_in(node).pop().unwrap_or(NOTHING);
                let value = if node.has("from") {
                    self.element(value)
                } else {
                    value
                };
                self.frame.yields.push(value);
                UNKNOWN
            }
            "tuple" | "expression_list" => {
                let items = self.values_in(node);
                self.out.add(Expr::Tuple(items))
            }
            "list" | "set" => {
                let items = self.values_in(node);
                let item = self.out.either(items);
                self.out.builtin("list", vec![item])
            }
            "pair" => self.values_in(node).pop().unwrap_or(UNKNOWN),
            "dictionary" => {
                let values = self.values_in(node);
                let value = self.out.either(values);
                self.out.builtin("dict", vec![UNKNOWN, value])
            }
            "list_comprehension"
            | "set_comprehension"
            | "generator_expression"
            | "dictionary_comprehension" => self.comprehension(node),
            "boolean_operator" => {
                let values = self.values_in(node);
                self.out
                    .either(values.into_iter().skip(usize::from(node.has("and"))))
            }
            "conditional_expression" => {
                if let [then, condition, _] = node.children().collect::<Vec<_>>()[..] {
                    self.narrow(condition, true, then.start(), then.end());
                }
                let values = self.values_in(node);
                self.out.either(values.into_iter().step_by(2))
            }
            "binary_operator" => {
                let left = self.values_in(node).first().copied().unwrap_or(UNKNOWN);
                let method = [
                    ("+", "__add__"),
                    ("-", "__sub__"),
                    ("/", "__truediv__"),
                    ("|", "__or__"),
                    ("&", "__and__"),
                    ("%", "__mod__"),
                ]
                .into_iter()
                .find(|(operator, _)| node.has(operator));
                method.map_or(UNKNOWN, |(_, method)| self.out.through(left, &[method]))
            }
            "subscript" => self.subscript(node),
            _ => {
                self.visit_children(node);
                UNKNOWN
            }
        }
    }

    fn path(&mut self, node: Node<'t>) -> (ExprId, Node<'t>) {
        match (node.kind(), node.field("attribute")) {
            ("identifier", _) => (self.out.name(node, Space::ANY), node),
            ("attribute", Some(name)) => {
                let object = self.value_of(node, "object");
                (self.out.member(object, name.text(), Space::ANY), name)
            }
            ("attribute", None) => (UNKNOWN, node),
            _ => (self.value(node), node),
        }
    }

    fn call(&mut self, node: Node<'t>) -> ExprId {
        let Some(target) = node.field("function") else {
            return UNKNOWN;
        };
        let arguments: Vec<_> = match node.field("arguments") {
            Some(generator) if generator.is("generator_expression") => vec![generator],
            _ => node.items("arguments").collect(),
        };
        match (target.text(), &arguments[..], self.frame.class) {
            ("super", _, Some(class)) => {
                let this = self.out.this(class);
                return self.out.add(Expr::Super(this));
            }
            ("cast" | "typing.cast" | "t.cast", &[written, value], _) => {
                self.value(value);
                return self.annotation(written);
            }
            ("type", &[instance], _) => {
                let instance = self.value(instance);
                return self.out.add(Expr::ClassOf(instance));
            }
            _ => {}
        }
        let (callee, name) = self.path(target);
        let (call, mut args) = (self.out.reserve(), Vec::new());
        for (index, argument) in arguments.into_iter().enumerate() {
            let value = if argument.is("lambda") {
                let expected = self.out.expected(call, index);
                self.lambda(argument, expected)
            } else {
                self.value(argument)
            };
            args.extend((!argument.is("keyword_argument")).then_some(value));
        }
        self.out.set(
            call,
            Expr::Call {
                callee,
                args,
                type_args: Vec::new(),
            },
        );
        if matches!(target.kind(), "identifier" | "attribute") {
            self.out.site(EdgeKind::Calls, call, name.span());
        }
        call
    }

    fn lambda(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let signature = self.callable(node, None, expected);
        self.out.function(signature)
    }

    /// `with x as name` and `except X as name`.
    fn as_pattern(&mut self, node: Node<'t>) -> ExprId {
        let subject = node.first().map_or(UNKNOWN, |subject| self.value(subject));
        let value = if node.parent().is("except_clause") {
            self.out.instance(subject)
        } else {
            let entered =
                ["__enter__", "__aenter__"].map(|method| self.out.through(subject, &[method]));
            self.out.add(Expr::FirstFound(entered.into()))
        };
        node.fields("alias")
            .for_each(|alias| self.assign(alias, value, None, node));
        value
    }

    fn comprehension(&mut self, node: Node<'t>) -> ExprId {
        self.out.enter(ScopeKind::Hoisted);
        let was_function = std::mem::replace(&mut self.frame.is_function, true);
        node.children()
            .skip(1)
            .for_each(|clause| self.visit(clause));
        let item = self.value_of(node, "body");
        self.frame.is_function = was_function;
        self.out.leave();
        match node.is("dictionary_comprehension") {
            true => self.out.builtin("dict", vec![UNKNOWN, item]),
            false => self.out.builtin("list", vec![item]),
        }
    }

    fn subscript(&mut self, node: Node<'t>) -> ExprId {
        let container = self.value_of(node, "value");
        node.fields("subscript").for_each(|index| self.visit(index));
        let head = node
            .field_text("value")
            .rsplit('.')
            .next()
            .unwrap_or_default();
        if matches!(
            head,
            "Union"
                | "Optional"
                | "Callable"
                | "List"
                | "Dict"
                | "Tuple"
                | "Iterable"
                | "Sequence"
                | "Type"
        ) {
            // An alias of a type, such as `Handler = Callable[[Event], None]`.
            let instance = self.annotation_text(node.text(), node, false);
            return self.out.add(Expr::ClassOf(instance));
        }
        let item = self.out.through(container, &["__getitem__"]);
        match node.field_text("subscript").parse() {
            _ if node.has("slice") => container,
            Ok(position) => {
                let nth = self.out.add(Expr::Nth(container, position));
                self.out.add(Expr::FirstFound(vec![nth, item]))
            }
            Err(_) => item,
        }
    }

    pub(super) fn element(&mut self, items: ExprId) -> ExprId {
        let ways: [&[&str]; 3] = [
            &["__element__"],
            &["__iter__", "__element__"],
            &["__iter__", "__next__"],
        ];
        let ways = ways.map(|methods| self.out.through(items, methods));
        if items == UNKNOWN {
            UNKNOWN
        } else {
            self.out.add(Expr::FirstFound(ways.into()))
        }
    }
}
