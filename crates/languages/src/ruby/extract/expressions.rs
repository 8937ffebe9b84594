//! The value of any node. In Ruby every statement has one.

use sliver_model::{Expr, ExprId, NOTHING, Record, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, word};

/// A block takes no more parameters than this.
const MAX_YIELDED: usize = 4;

impl<'t> Extractor<'t> {
    pub(super) fn value(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "identifier" => self.identifier(node),
            "constant" | "scope_resolution" => self.constant_use(node),
            "instance_variable" => self.instance_variable(node.text()),
            "self" => self.own_self(),
            "call" => self.call(node),
            "super" => self.super_call(node),
            "class" | "module" => self.class(node),
            "singleton_class" => self.singleton_class(node),
            "method" | "singleton_method" => self.method(node),
            "alias" => self.alias_statement(node),
            "assignment" => self.assignment(node),
            "operator_assignment" => self.operator_assignment(node),
            "lambda" => self.lambda(node),
            "nil" | "true" | "false" | "empty_statement" => NOTHING,
            "integer" => self.standard("Integer"),
            "float" => self.standard("Float"),
            "heredoc_beginning" => self.standard("String"),
            "string" | "bare_string" => self.text(node, "String"),
            "simple_symbol" | "delimited_symbol" | "bare_symbol" => self.text(node, "Symbol"),
            "array" | "string_array" | "symbol_array" => self.array(node),
            "hash" => {
                self.sequence(node);
                self.standard("Hash")
            }
            "pair" => self.pair(node),
            "element_reference" => self.element(node),
            "binary" => self.binary(node),
            "body_statement"
            | "block_body"
            | "begin"
            | "then"
            | "else"
            | "interpolation"
            | "parenthesized_statements"
            | "argument_list" => self.sequence(node),
            _ => self.control_flow(node),
        }
    }

    fn control_flow(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "if" | "unless" | "elsif" | "conditional" => {
                self.field_value(node, "condition");
                self.any_branch(node.fields("consequence").chain(node.fields("alternative")))
            }
            "if_modifier" | "unless_modifier" | "while_modifier" | "until_modifier" | "while"
            | "until" => {
                self.field_value(node, "condition");
                self.any_branch(node.fields("body"))
            }
            "rescue_modifier" => self.any_branch(node.children()),
            "case" | "case_match" => {
                self.field_value(node, "value");
                self.any_branch(node.children().filter(|part| part.field_name() != "value"))
            }
            "when" => {
                for pattern in node.fields("pattern") {
                    self.value(pattern);
                }
                self.field_value(node, "body")
            }
            "in_clause" | "match_pattern" | "test_pattern" => {
                self.field_value(node, "value");
                if let Some(pattern) = node.field("pattern") {
                    self.pattern(pattern);
                }
                self.field_value(node, "guard");
                self.field_value(node, "body")
            }
            "for" => {
                self.field_value(node, "value");
                if let Some(target) = node.field("pattern") {
                    self.assign(target, UNKNOWN);
                }
                self.any_branch(node.fields("body"))
            }
            "rescue" => self.rescue(node),
            "return" => {
                let value = self.sequence(node);
                let is_list = node.first().is_some_and(|list| list.children().count() > 1);
                self.frame
                    .returns
                    .push(if is_list { UNKNOWN } else { value });
                NOTHING
            }
            "yield" => self.yield_statement(node),
            _ => {
                self.sequence(node);
                UNKNOWN
            }
        }
    }

    fn any_branch(&mut self, branches: impl Iterator<Item = Node<'t>>) -> ExprId {
        let mut values = Vec::new();
        for branch in branches {
            values.push(self.branch(|this| this.value(branch)));
        }
        self.out.either(values)
    }

    fn rescue(&mut self, node: Node<'t>) -> ExprId {
        let mut errors = Vec::new();
        for class in node.items("exceptions") {
            let class = self.value(class);
            errors.push(self.out.instance(class));
        }
        if errors.is_empty() {
            errors.push(UNKNOWN);
        }
        let error = self.out.either(errors);
        for target in node.items("variable") {
            self.assign(target, error);
        }
        self.field_value(node, "body")
    }

    fn yield_statement(&mut self, node: Node<'t>) -> ExprId {
        let arguments = node.first().into_iter().flat_map(Node::children);
        for (position, argument) in arguments.enumerate() {
            let value = self.value(argument);
            if position < MAX_YIELDED {
                if self.frame.yields.len() == position {
                    self.frame.yields.push(Vec::new());
                }
                self.frame.yields[position].push(value);
            }
        }
        UNKNOWN
    }

    fn binary(&mut self, node: Node<'t>) -> ExprId {
        let left = self.field_value(node, "left");
        let right = self.branch(|this| this.field_value(node, "right"));
        match node.field_text("operator") {
            "||" | "or" => self.out.either([left, right]),
            "&&" | "and" => right,
            "+" if self.out.is_text(left) => {
                let string = self.standard("String");
                self.out.sum(left, right, string)
            }
            "==" | "!=" | "<" | ">" | "<=" | ">=" => NOTHING,
            _ => UNKNOWN,
        }
    }

    fn element(&mut self, node: Node<'t>) -> ExprId {
        let mut object = UNKNOWN;
        for part in node.children() {
            let value = self.value(part);
            if part.field_name() == "object" {
                object = value;
            } else if part.is("range") {
                object = UNKNOWN;
            }
        }
        self.result_of(object, "[]")
    }

    /// An entry of a hash, or a keyword argument.
    fn pair(&mut self, node: Node<'t>) -> ExprId {
        let Some(key) = node.field("key") else {
            return UNKNOWN;
        };
        let label = word(key);
        if label.is_none() {
            self.value(key);
        }
        let value = match node.field("value") {
            Some(value) if label == Some("path_names") && value.is("hash") => self.settings(value),
            Some(value) => self.value(value),
            None => self.identifier(key),
        };
        self.out.labelled(label.unwrap_or_default(), value)
    }

    /// A hash whose entries the rules of Rails read. Of any other, only the class is kept.
    fn settings(&mut self, hash: Node<'t>) -> ExprId {
        let mut record = Record::default();
        for entry in hash.children() {
            let entry = self.value(entry);
            if let Expr::Labelled(key, value) = self.out.interface.expr(entry) {
                record.push(key, Space::VALUE, *value);
            }
        }
        self.out.record(record)
    }

    pub(super) fn standard(&mut self, class: &str) -> ExprId {
        self.out.builtin(class, Vec::new())
    }

    fn text(&mut self, node: Node<'t>, class: &str) -> ExprId {
        let of_type = self.standard(class);
        if let Some(text) = word(node) {
            return self.out.literal(text, of_type);
        }
        let mut parts = Vec::new();
        for part in node.children() {
            parts.push(match part.kind() {
                "interpolation" => self.value(part),
                _ => self.out.literal(part.text(), of_type),
            });
        }
        self.out.joined(parts, of_type)
    }

    /// An item that turns out to be unknown would drop out of the type, so only plain ones make one.
    fn array(&mut self, node: Node<'t>) -> ExprId {
        let items: Vec<_> = node.children().map(|item| self.value(item)).collect();
        let is_plain = |item: Node| {
            item.is("constant") || item.is("scope_resolution") || item.field_text("method") == "new"
        };
        let are_texts = items.iter().all(|&item| self.out.is_text(item));
        let item = match items.first() {
            Some(&first) if are_texts => first,
            Some(_) if node.children().all(is_plain) => self.out.either(items.iter().copied()),
            _ => UNKNOWN,
        };
        let of_type = self.out.builtin("Array", vec![item]);
        if are_texts {
            self.out.add(Expr::Listed(items, of_type))
        } else {
            of_type
        }
    }
}
