//! Expressions: each gives its value and records the sites inside it.

use sliver_model::{EdgeKind, Expr, ExprId, NOTHING, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{
    Extractor,
    literals::{KEY, plain_text},
    names::{is_name, last_name},
};

impl<'t> Extractor<'t> {
    pub(super) fn value(&mut self, node: Node<'t>) -> ExprId {
        let value = self.unnarrowed(node);
        self.variables.narrowed(node.text()).unwrap_or(value)
    }

    pub(super) fn value_of(&mut self, node: Node<'t>, field: &'static str) -> ExprId {
        node.field(field).map_or(UNKNOWN, |child| self.value(child))
    }

    /// What stands before `::`, or after `new` or `instanceof`.
    pub(super) fn class_or_value(&mut self, node: Node<'t>) -> ExprId {
        if is_name(node) {
            self.class_named(node.text())
        } else {
            self.value(node)
        }
    }

    fn unnarrowed(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "variable_name" => self.variable(node),
            "name" | "qualified_name" | "relative_name" => self.constant(node),
            "null" | "boolean" | "integer" | "float" | "nowdoc" => NOTHING,
            "string" | "encapsed_string" => self.string(node),
            "array_creation_expression" => self.array(node),
            "member_access_expression" | "nullsafe_member_access_expression" => {
                let object = self.value_of(node, "object");
                self.property(object, node.field("name"), "name")
            }
            "scoped_property_access_expression" => {
                let class = self.scope_of(node);
                self.property(class, node.field("name"), "variable_name")
            }
            "class_constant_access_expression" => self.class_constant(node),
            "subscript_expression" => {
                let array = node.first().map_or(UNKNOWN, |array| self.value(array));
                self.entry(array, node.children().nth(1))
            }
            "function_call_expression" => self.function_call(node),
            "member_call_expression"
            | "nullsafe_member_call_expression"
            | "scoped_call_expression" => self.method_call(node),
            "object_creation_expression" => self.creation(node),
            "anonymous_function" | "arrow_function" => self.closure(node, UNKNOWN),
            "assignment_expression"
            | "reference_assignment_expression"
            | "augmented_assignment_expression" => self.assignment(node),
            "binary_expression" => self.binary(node),
            "conditional_expression" => self.conditional(node),
            "match_expression" => self.match_expression(node),
            "yield_expression" => self.yielded(node),
            "include_expression"
            | "include_once_expression"
            | "require_expression"
            | "require_once_expression" => self.inclusion(node),
            "parenthesized_expression"
            | "clone_expression"
            | "error_suppression_expression"
            | "by_ref" => node.first().map_or(UNKNOWN, |inner| self.value(inner)),
            "cast_expression" => {
                let value = self.value_of(node, "value");
                match node.field_text("type") {
                    "array" => value,
                    "object" => UNKNOWN,
                    _ => NOTHING,
                }
            }
            "throw_expression" | "unary_op_expression" | "update_expression" | "heredoc" => {
                self.visit_children(node);
                NOTHING
            }
            _ => {
                self.visit_children(node);
                UNKNOWN
            }
        }
    }

    fn constant(&mut self, node: Node<'t>) -> ExprId {
        match node.text() {
            "__CLASS__" => self.relative_class("self").unwrap_or(UNKNOWN),
            // The paths of included files start from the folder of the one that includes them.
            "__DIR__" => self.out.literal(".", NOTHING),
            name if name.starts_with("__") || node.parent().is("ERROR") => NOTHING,
            name => {
                let constant = self.meaning(name, Space::VALUE);
                self.site_at(EdgeKind::References, constant, last_name(name))
            }
        }
    }

    /// A name of any other kind than `plain` is computed.
    fn property(&mut self, owner: ExprId, name: Option<Node<'t>>, plain: &str) -> ExprId {
        let Some(name) = name else {
            return UNKNOWN;
        };
        if !name.is(plain) {
            self.value(name);
            return UNKNOWN;
        }
        let name = name.text().trim_start_matches('$');
        let member = self.out.member(owner, name, Space::VALUE);
        self.site_at(EdgeKind::References, member, name)
    }

    /// What the member after `::` is looked up on.
    pub(super) fn scope_of(&mut self, node: Node<'t>) -> ExprId {
        let Some(scope) = node.field("scope") else {
            return UNKNOWN;
        };
        // The supertypes start with the traits, which `parent` passes over.
        if scope.text() == "parent"
            && let Some(class) = &self.class
            && !class.has_traits
        {
            return self.out.shared(Expr::Super(class.this));
        }
        self.class_or_value(scope)
    }

    fn class_constant(&mut self, node: Node<'t>) -> ExprId {
        let (Some(scope), Some(name)) = (node.first(), node.children().nth(1)) else {
            return UNKNOWN;
        };
        let class = self.class_or_value(scope);
        if name.first().is_some() {
            self.visit_children(name);
            return UNKNOWN;
        }
        if name.text() != "class" {
            return self.property(class, Some(name), "name");
        }
        if is_name(scope) {
            class
        } else {
            self.out.add(Expr::ClassOf(class))
        }
    }

    /// `$array[$key]`.
    pub(super) fn entry(&mut self, array: ExprId, key: Option<Node<'t>>) -> ExprId {
        // A bare word in a string's `$array[word]` is no constant.
        if let Some(key) =
            key.filter(|key| !key.parent().parent().is("encapsed_string") || !key.is("name"))
        {
            self.value(key);
        }
        if !array.is_known() {
            return UNKNOWN;
        }
        let any = self.first_result(array, &[&["__element__"], &["offsetGet"]]);
        let exact = if let Some(name) = key.and_then(plain_text) {
            let field = self.out.member(array, name, KEY);
            self.out.add(Expr::Local(field))
        } else if let Some(position) = key.and_then(|key| key.text().parse().ok()) {
            self.out.add(Expr::Nth(array, position))
        } else {
            return any;
        };
        self.first_known(exact, any)
    }

    fn binary(&mut self, node: Node<'t>) -> ExprId {
        let operator = node.field_text("operator");
        if matches!(operator, "instanceof" | "&&" | "||" | "and" | "or") {
            return self.condition(Some(node)).value;
        }
        let left = self.value_of(node, "left");
        let right = self.value_of(node, "right");
        match operator {
            "??" | "+" => self.out.either([left, right]),
            "|>" => UNKNOWN,
            // The tree leaves out a dot.
            "" | "." => self.out.sum(left, right, NOTHING),
            _ => NOTHING,
        }
    }

    fn conditional(&mut self, node: Node<'t>) -> ExprId {
        let proofs = self.condition(node.field("condition"));
        let then = match node.field("body") {
            Some(body) => self.assuming(&proofs.if_true, |this| this.value(body)),
            None => proofs.value,
        };
        let otherwise = self.assuming(&proofs.if_false, |this| this.value_of(node, "alternative"));
        self.out.either([then, otherwise])
    }

    fn match_expression(&mut self, node: Node<'t>) -> ExprId {
        self.visit_field(node, "condition");
        let mut results = Vec::new();
        for arm in node.items("body") {
            let mut proven = Vec::new();
            for (index, condition) in arm.items("conditional_expressions").enumerate() {
                proven = self.condition(Some(condition)).if_true;
                if index > 0 {
                    proven.clear();
                }
            }
            results.push(self.assuming(&proven, |this| this.value_of(arm, "return_expression")));
        }
        self.out.either(results)
    }

    fn yielded(&mut self, node: Node<'t>) -> ExprId {
        let mut item = NOTHING;
        match node.first() {
            Some(entry) if entry.is("array_element_initializer") => {
                for part in entry.children() {
                    item = self.value(part);
                }
            }
            Some(source) => {
                let source = self.value(source);
                item = self.item_of(source);
            }
            None => {}
        }
        self.frame.yields.push(item);
        UNKNOWN
    }
}
