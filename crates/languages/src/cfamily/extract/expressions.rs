//! The types of expressions. Operators are spelt as calls of the members that implement them.

use sliver_model::{Expr, ExprId, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, Holder, OBJECT, TAG, names::Path};
use crate::cfamily::preprocess::is_keyword;

impl<'t> Extractor<'t> {
    pub(super) fn value_of(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(UNKNOWN, |node| self.value(node))
    }

    pub(super) fn value(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "identifier" | "qualified_identifier" | "template_function" => self.read_name(node),
            "this" => self.pointer_to(self.this),
            "field_expression" => {
                let Some(path) = node.field("field").map(Path::of) else {
                    return self.value_of(node.first());
                };
                let member = self.member(node, &path, OBJECT);
                self.out.reference(member, path.name)
            }
            "call_expression" => self.call(node),
            "new_expression" => self.new_expression(node),
            "compound_literal_expression" => self.braced_construction(node),
            "lambda_expression" => self.lambda(node),
            "cast_expression" => {
                let written = self.type_in(node);
                self.visit_field(node, "value");
                written
            }
            "pointer_expression" => {
                let operand = self.value_of(node.field("argument"));
                if node.has("&") {
                    self.pointer_to(operand)
                } else {
                    self.out.through(operand, &["operator*"])
                }
            }
            "subscript_expression" => {
                let container = self.value_of(node.field("argument"));
                self.visit_field(node, "index");
                self.visit_field(node, "indices");
                self.out.through(container, &["operator[]"])
            }
            "binary_expression" => self.binary(node),
            "unary_expression" if node.has("!") => self.of_type(node, "$bool"),
            "unary_expression" | "update_expression" => self.value_of(node.field("argument")),
            "assignment_expression" => {
                let target = self.value_of(node.field("left"));
                if let Some(value) = node.field("right") {
                    self.initializer(value, target);
                }
                target
            }
            "conditional_expression" => {
                self.visit_field(node, "condition");
                let first = self.value_of(node.field("consequence"));
                let second = self.value_of(node.field("alternative"));
                self.out.add(Expr::FirstFound(vec![first, second]))
            }
            "parenthesized_expression" | "comma_expression" => {
                let values = node.children().map(|inner| self.value(inner));
                values.fold(UNKNOWN, |_, last| last)
            }
            "initializer_list" => {
                self.initializer(node, UNKNOWN);
                UNKNOWN
            }
            "compound_statement" | "type_descriptor" => {
                self.visit(node);
                UNKNOWN
            }
            "offsetof_expression" => {
                let owner = self.type_in(node);
                if let Some(name) = node.field("member") {
                    let member = self.out.member(owner, name.text(), Space::VALUE);
                    self.out.reference(member, name);
                }
                self.primitive("$ulong")
            }
            "sizeof_expression" | "alignof_expression" => self.of_type(node, "$ulong"),
            "number_literal" => self.primitive(number_type(node.text())),
            "user_defined_literal" => {
                let suffix = node.child("literal_suffix").map_or("", Node::text);
                let operator =
                    self.out
                        .name_at(&format!("\"{suffix}"), Space::METHOD, node.start());
                self.out.call(operator)
            }
            "char_literal" => self.primitive("$char"),
            "true" | "false" => self.primitive("$bool"),
            "null" => self.primitive("$null"),
            "string_literal" | "raw_string_literal" | "concatenated_string" => {
                let letter = self.of_type(node, "$char");
                self.pointer_to(letter)
            }
            _ => {
                self.visit_children(node);
                UNKNOWN
            }
        }
    }

    /// Reads the operands of an expression whose type is always the same.
    fn of_type(&mut self, node: Node<'t>, primitive: &str) -> ExprId {
        self.visit_children(node);
        self.primitive(primitive)
    }

    /// A macro's argument may be a type.
    fn read_name(&mut self, node: Node<'t>) -> ExprId {
        let path = Path::of(node);
        let word = path.name.text();
        if word.is_empty() || is_keyword(word, self.dialect) {
            return UNKNOWN;
        }
        let mut named = self.meaning(&path, OBJECT.or(Space::TYPE));
        // A macro that stands where declarations do is likely to declare something of that struct.
        if self.holder == Holder::Namespace && self.out.owner.is_none() && node.is("identifier") {
            let tag = self.out.name(node, TAG);
            named = self.out.add(Expr::FirstFound(vec![tag, named]));
        }
        self.type_args(path.type_args);
        self.out.reference(named, path.name)
    }

    /// What `a.b` or `a->b` names. It makes no site of `b`.
    pub(super) fn member(&mut self, node: Node<'t>, path: &Path<'t>, space: Space) -> ExprId {
        let receiver = match node.field("argument") {
            Some(this) if this.is("this") => self.this,
            written if node.has("->") => {
                let pointer = self.value_of(written);
                self.out.through(pointer, &["operator->"])
            }
            written => self.value_of(written),
        };
        // `a->Base::b`.
        let owner = self.qualifier(path).unwrap_or(receiver);
        self.out.member(owner, path.name.text(), space)
    }

    fn binary(&mut self, node: Node<'t>) -> ExprId {
        let left = self.value_of(node.field("left"));
        let right = self.value_of(node.field("right"));
        match node.field_text("operator") {
            "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" | "and" | "or" => {
                self.primitive("$bool")
            }
            mark => {
                let operator = self
                    .out
                    .member(left, &format!("operator{mark}"), Space::METHOD);
                let result = self.call_of(operator, vec![right], Vec::new());
                let either = self.out.add(Expr::FirstFound(vec![result, left]));
                self.out.inferred([either])
            }
        }
    }

    /// Reads what gives a value of the type `expected` its contents, and gives the values in it.
    pub(super) fn initializer(&mut self, node: Node<'t>, expected: ExprId) -> Vec<ExprId> {
        if !matches!(node.kind(), "initializer_list" | "argument_list") {
            return vec![self.value(node)];
        }
        let mut values = Vec::new();
        for item in node.children() {
            let value = match item.kind() {
                "initializer_pair" => {
                    self.designated(item, expected);
                    UNKNOWN
                }
                "initializer_list" => {
                    let element = self.out.through(expected, &["operator[]"]);
                    self.initializer(item, element);
                    UNKNOWN
                }
                "parameter_pack_expansion" => {
                    self.visit_children(item);
                    self.out.spread(UNKNOWN)
                }
                _ => self.value(item),
            };
            values.push(value);
        }
        values
    }

    /// `.name = value` or `[index] = value`.
    fn designated(&mut self, pair: Node<'t>, whole: ExprId) {
        let mut target = whole;
        for designator in pair.fields("designator") {
            if designator.kind().starts_with("field") {
                let name = designator.first().unwrap_or(designator);
                target = self.out.member(target, name.text(), Space::VALUE);
                self.out.reference(target, name);
            } else {
                self.visit_children(designator);
                target = self.out.through(target, &["operator[]"]);
            }
        }
        if let Some(value) = pair.field("value") {
            self.initializer(value, target);
        }
    }
}

fn number_type(written: &str) -> &'static str {
    let is_hexadecimal = written.contains(['x', 'X']);
    if !is_hexadecimal && written.contains(['.', 'e', 'E']) {
        return if written.ends_with(['f', 'F']) {
            "$float"
        } else {
            "$double"
        };
    }
    match (written.contains(['u', 'U']), written.contains(['l', 'L'])) {
        (true, true) => "$ulong",
        (true, false) => "$uint",
        (false, true) => "$long",
        (false, false) => "$int",
    }
}
