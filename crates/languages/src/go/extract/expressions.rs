//! Expressions: what each evaluates to, and the sites in it.

use sliver_model::{EdgeKind, Expr, ExprId, NOTHING, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, literals::string_content};

impl Extractor {
    pub(super) fn value(&mut self, node: Node) -> ExprId {
        match node.kind() {
            "identifier" | "selector_expression" => {
                let value = self.name_or_selector(node);
                self.out.reference(value, last_name(node))
            }
            "nil" => NOTHING,
            "call_expression" => self.call(node),
            "func_literal" => self.function_literal(node),
            "interpreted_string_literal" | "raw_string_literal" => {
                self.out.literal(string_content(node), UNKNOWN)
            }
            "binary_expression" if node.has("+") => {
                let left = self.value_in(node, "left");
                let right = self.value_in(node, "right");
                self.out.sum(left, right, left)
            }
            "composite_literal" => self.composite_literal(node),
            "type_conversion_expression" if is_generic_call(node) => self.generic_call(node),
            "type_assertion_expression" | "type_conversion_expression" => {
                self.value_in(node, "operand");
                self.type_in(node, "type")
            }
            "index_expression" => {
                let container = self.value_in(node, "operand");
                self.value_in(node, "index");
                self.out.through(container, &["__element__"])
            }
            "unary_expression" if node.has("<-") => {
                let channel = self.value_in(node, "operand");
                self.out.through(channel, &["__key__"])
            }
            "unary_expression"
            | "parenthesized_expression"
            | "slice_expression"
            | "binary_expression" => self.first_operand(node),
            kind if kind.ends_with("_type") || kind == "type_identifier" => self.type_of(node),
            _ => {
                self.visit_children(node);
                UNKNOWN
            }
        }
    }

    pub(super) fn value_in(&mut self, node: Node, field: &'static str) -> ExprId {
        match node.field(field) {
            Some(child) => self.value(child),
            None => UNKNOWN,
        }
    }

    /// Reads all operands, and gives the first.
    fn first_operand(&mut self, node: Node) -> ExprId {
        let mut operands = node.children();
        let first = operands.next().map_or(UNKNOWN, |first| self.value(first));
        for other in operands {
            self.value(other);
        }
        first
    }

    /// The site of the last name is left to the caller, which knows the kind of use.
    fn name_or_selector(&mut self, node: Node) -> ExprId {
        if node.is("identifier") {
            return self.out.name(node, Space::ANY);
        }
        let operand = self.value_in(node, "operand");
        self.out
            .member(operand, node.field_text("field"), Space::ANY)
    }

    fn call(&mut self, node: Node) -> ExprId {
        let Some(mut target) = node.field("function") else {
            return UNKNOWN;
        };
        if matches!(target.text(), "make" | "new") && self.may_take_type(node) {
            return self.allocation(node);
        }
        let mut type_args = self.type_args(node);
        if let Some(function) = self.indexed_by_type(target) {
            type_args.push(self.type_in(target, "index"));
            target = function;
        }
        let is_named = is_name_or_selector(target);
        let callee = if is_named {
            self.name_or_selector(target)
        } else {
            self.value(target)
        };
        let args = self.arguments(node);
        self.convert_arguments(node, callee, &args);
        let call = self.out.add(Expr::Call {
            callee,
            args: args.clone(),
            type_args,
        });
        if is_named {
            self.out
                .site(EdgeKind::Calls, call, last_name(target).span());
        }
        if target.text() == "fmt.Sprintf"
            && let Some(template) = node.items("arguments").next()
            && template.kind().ends_with("string_literal")
        {
            return self.out.printed(string_content(template), &args[1..], call);
        }
        call
    }

    /// The `zero` of `zero[Dock]`, which the grammar takes for indexing. It is a generic function if
    /// neither name starts with a local variable.
    fn indexed_by_type<'t>(&self, callee: Node<'t>) -> Option<Node<'t>> {
        let index = callee.field("index")?;
        let operand = callee.field("operand")?;
        if self.may_be_declared_name(operand) && self.may_be_declared_name(index) {
            Some(operand)
        } else {
            None
        }
    }

    fn may_be_declared_name(&self, node: Node) -> bool {
        is_name_or_selector(node) && !self.starts_with_variable(node)
    }

    fn starts_with_variable(&self, node: Node) -> bool {
        let first = node.text().split('.').next().unwrap_or_default();
        matches!(self.out.bound(first, Space::VALUE), Some(Expr::Local(_)))
    }

    /// `Map[int](items)`, which the grammar cannot tell from a conversion to a generic type.
    fn generic_call(&mut self, node: Node) -> ExprId {
        let Some(generic) = node.field("type") else {
            return UNKNOWN;
        };
        let Some(path) = generic.field("type") else {
            return UNKNOWN;
        };
        // It may also be an element of a variable, as in `handlers[key](event)`.
        let callee = self.declared_name(path, Space::ANY);
        let type_args = self.type_args(generic);
        let args = self.arguments(node);
        let call = self.out.add(Expr::Call {
            callee,
            args,
            type_args,
        });
        let name = path.field("name").unwrap_or(path);
        self.out.site(EdgeKind::Calls, call, name.span())
    }

    fn arguments(&mut self, call: Node) -> Vec<ExprId> {
        let mut args = Vec::new();
        // The argument of what was parsed as a conversion is its operand.
        for argument in call.items("arguments").chain(call.fields("operand")) {
            let value = self.value(argument);
            if argument.is("variadic_argument") {
                args.push(self.out.spread(value));
            } else {
                args.push(value);
            }
        }
        args
    }

    /// A package may have a `new` of its own, which shows in that its argument is no type.
    fn may_take_type(&self, call: Node) -> bool {
        let Some(first) = call.items("arguments").next() else {
            return false;
        };
        !self.starts_with_variable(first)
    }

    /// `make(T, size)` and `new(T)` give a `T`.
    fn allocation(&mut self, call: Node) -> ExprId {
        let mut arguments = call.items("arguments");
        let Some(written) = arguments.next() else {
            return UNKNOWN;
        };
        for size in arguments {
            self.value(size);
        }
        self.type_of(written)
    }
}

/// The `c` of `a.b.c`.
fn last_name(node: Node) -> Node {
    node.field("field").unwrap_or(node)
}

fn is_generic_call(conversion: Node) -> bool {
    let target = conversion.field("type");
    target.is_some_and(|target| target.is("generic_type"))
}

fn is_name_or_selector(node: Node) -> bool {
    matches!(node.kind(), "identifier" | "selector_expression")
}
