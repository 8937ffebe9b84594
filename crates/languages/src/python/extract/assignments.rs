//! Assignments: they define the variables of modules and classes, and give local ones their values.

use sliver_model::{DefId, Expr, ExprId, Kind, NOTHING, Space, UNKNOWN};
use sliver_syntax::{AssignedField, Node, Typing};

use super::{Extractor, USER_MODEL_SETTING, last_name};

/// What an assignment, a loop or an `as` gives to its target.
#[derive(Clone, Copy)]
pub(super) struct Assigned<'t> {
    value: ExprId,
    /// The target's annotation.
    written: Option<ExprId>,
    /// The whole assignment.
    node: Node<'t>,
    /// The byte from which the target has the value.
    pub from: u32,
}

impl<'t> Assigned<'t> {
    pub fn new(value: ExprId, node: Node<'t>) -> Self {
        Self {
            value,
            written: None,
            node,
            from: node.end(),
        }
    }
}

impl<'t> Extractor<'t> {
    pub(super) fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let Some(target) = node.field("left") else {
            return UNKNOWN;
        };
        if target.text() == "__all__" {
            self.star_names(node);
        }
        if node.is("augmented_assignment") {
            return self.augmented_assignment(target, node);
        }
        if self.type_variable(target, node) {
            return UNKNOWN;
        }
        let defines_symbol = target.is("identifier")
            && !self.frame.is_function
            && !self.out.is_bound_here(target.text());
        if defines_symbol {
            return self.first_assignment(target, node);
        }
        let written = self.written_type(node);
        let value = match node.field("right") {
            Some(_) => self.new_value(target, node),
            None => NOTHING,
        };
        let mut assigned = Assigned::new(value, node);
        assigned.written = written;
        self.assign(target, assigned);
        value
    }

    fn augmented_assignment(&mut self, target: Node<'t>, node: Node<'t>) -> ExprId {
        let is_sum = node.field_text("operator") == "+=" && target.is("identifier");
        let adds_text = node.field("right").is_some_and(|right| right.is("string"));
        if is_sum && adds_text {
            let longer = self.append_to_string(target, node);
            self.assign_again(target.text(), Assigned::new(longer, node));
            return longer;
        }
        let added = self.kept_value_of(node, "right");
        if is_sum {
            self.extend_list(target, added);
        }
        self.value(target)
    }

    /// Defines a variable of a module or a class. It owns the sites in its value, but its name is
    /// not in scope until after that.
    fn first_assignment(&mut self, name: Node<'t>, node: Node<'t>) -> ExprId {
        let def = self.define_variable(name.text(), node);
        let outer = self.out.own(def);
        let written = self.written_type(node);
        let right = node.field("right");
        let value = match right {
            Some(right) => self.kept_value(right),
            None => NOTHING,
        };
        self.out.owner = outer;
        if written.is_none() {
            self.untyped_variables
                .insert((self.frame.class, name.text()), def);
        }
        self.out.def(def).value = match written {
            Some(written) => self.with_written_type(value, written, node),
            None => value,
        };
        if name.text() == USER_MODEL_SETTING {
            self.type_as_model(self.out.interface.def(def).value);
        }
        if let Some(right) = right {
            self.pytest_variable(name.text(), right);
        }
        let named = self.out.shared(Expr::Def(def));
        self.out.bind_from(name.text(), named, node.end());
        value
    }

    /// The written type, with what rules need of the value: its text, its items, or the arguments
    /// in `router: Router = Router(prefix)`.
    fn with_written_type(&mut self, value: ExprId, written: ExprId, node: Node<'t>) -> ExprId {
        let text = self.default_of_field(value, node).unwrap_or(value);
        if let Some(string) = self.string_as(text, written) {
            return string;
        }
        if let Expr::Listed(items, _) = self.out.interface.expr(value).clone() {
            return self.out.listed(items, written);
        }
        let callee = node.field("right").and_then(|call| call.field("function"));
        if callee.is_some_and(|callee| callee.text() == node.field_text("type")) {
            return value;
        }
        written
    }

    /// The `"/api"` of Pydantic's `Field(default="/api")`.
    fn default_of_field(&self, value: ExprId, assignment: Node<'t>) -> Option<ExprId> {
        let callee = assignment.field("right")?.field_text("function");
        match self.out.interface.expr(value) {
            Expr::Call { args, .. } if last_name(callee) == "Field" => self
                .labelled_argument(args, "default")
                .or(args.first().copied()),
            _ => None,
        }
    }

    fn written_type(&mut self, assignment: Node<'t>) -> Option<ExprId> {
        let annotation = assignment.field("type")?;
        let written = self.annotation(annotation);
        // These leave the type to the value.
        if matches!(
            last_name(annotation.text()),
            "Final" | "TypeAlias" | "ClassVar"
        ) {
            return None;
        }
        Some(written)
    }

    fn define_variable(&mut self, name: &str, assignment: Node<'t>) -> DefId {
        let kind = if self.frame.class.is_some() {
            Kind::Field
        } else if name.contains(char::is_lowercase) {
            Kind::Variable
        } else {
            Kind::Constant
        };
        // A value of several lines is left out of the signature, but for the name that it calls.
        let body = match assignment.field("right") {
            Some(value) if value.lines().count() > 1 => value.field("arguments").or(Some(value)),
            _ => None,
        };
        self.out
            .define(name, kind, Space::ANY, assignment.parent(), body)
    }

    /// Binds `target`, which is a name, an attribute or a sequence of them.
    pub(super) fn assign(&mut self, target: Node<'t>, assigned: Assigned<'t>) {
        match target.kind() {
            "identifier" => self.assign_name(target, assigned),
            "attribute" => self.assign_attribute(target, assigned),
            "subscript" => self.assign_item(target, assigned),
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => {
                for (item, index) in target.children().zip(0..) {
                    let value = self.out.add(Expr::Nth(assigned.value, index));
                    self.assign(item, Assigned { value, ..assigned });
                }
            }
            "list_splat_pattern" => {
                let value = UNKNOWN;
                for rest in target.children() {
                    self.assign(rest, Assigned { value, ..assigned });
                }
            }
            "as_pattern_target" | "parenthesized_expression" => {
                for inner in target.children() {
                    self.assign(inner, assigned);
                }
            }
            _ => self.visit(target),
        }
    }

    fn assign_name(&mut self, target: Node<'t>, assigned: Assigned<'t>) {
        let name = target.text();
        let is_outer = self.frame.outer_names.contains(&name);
        if is_outer || assigned.written.is_none() && self.out.is_bound_here(name) {
            self.reassign_name(target, assigned);
        } else if !self.frame.is_function && assigned.node.is("assignment") {
            let def = self.define_variable(name, assigned.node);
            self.out.def(def).value = assigned.written.unwrap_or(assigned.value);
            if assigned.written.is_none() {
                self.untyped_variables.insert((self.frame.class, name), def);
            }
            self.out.bind_def(def);
        } else if let Some(written) = assigned.written {
            // The value says more only where the annotation is `Any` or a library's type.
            let value = self
                .out
                .add(Expr::FirstFound(vec![written, assigned.value]));
            self.out.variable(name, value, assigned.from, Typing::Fixed);
        } else {
            self.out
                .variable(name, assigned.value, assigned.from, Typing::Open);
        }
    }

    fn reassign_name(&mut self, target: Node<'t>, assigned: Assigned<'t>) {
        let name = target.text();
        self.out.explain(name);
        if !matches!(self.out.bound(name, Space::ANY), Some(Expr::Local(_))) {
            // Writing to a symbol is a use of it.
            self.visit(target);
        }
        self.assign_again(name, assigned);
    }

    fn assign_again(&mut self, name: &'t str, assigned: Assigned<'t>) {
        if let Some(def) = self.out.bound_def(name, Space::ANY) {
            let variable = self.out.interface.def(def);
            let (class, earlier) = (variable.parent, variable.value);
            let is_empty_text = matches!(self.out.interface.expr(earlier), Expr::Literal(text, _) if text.is_empty());
            if is_empty_text && enclosing_block(assigned.node).is("block") {
                // Rules need to see that it stays empty unless some condition holds.
                self.out.def(def).value = self.out.inferred([earlier, assigned.value]);
            } else {
                self.widen_variable(class, name, assigned.value);
            }
        } else {
            let until = enclosing_block(assigned.node).end();
            self.out
                .reassign(name, assigned.value, assigned.from, until);
        }
    }

    /// A field that a method assigns to may hold something else than the class body gave it. The
    /// builder types the fields that have no value there, or `None`.
    pub(super) fn widen_declared_field(&mut self, field: &AssignedField<'t>) {
        let class = Some(field.class);
        if let Some(&def) = self.untyped_variables.get(&(class, field.name))
            && self.out.interface.def(def).value != NOTHING
        {
            self.widen_variable(class, field.name, UNKNOWN);
        }
    }

    /// Gives a variable of the module or of a class one more value, unless its type is written.
    fn widen_variable(&mut self, class: Option<DefId>, name: &'t str, value: ExprId) {
        let Some(&def) = self.untyped_variables.get(&(class, name)) else {
            return;
        };
        let mut earlier = self.out.interface.def(def).value;
        if let Expr::Literal(_, of_type) = *self.out.interface.expr(earlier) {
            earlier = of_type;
        }
        self.out.def(def).value = self.out.inferred([earlier, value]);
    }

    /// `table[key] = value` makes a table of such values. With a fixed key it is more like a record,
    /// whose other entries are of other types.
    fn assign_item(&mut self, target: Node<'t>, assigned: Assigned<'t>) {
        self.visit(target);
        let is_fixed_key = target
            .field("subscript")
            .is_none_or(|key| matches!(key.kind(), "string" | "integer" | "slice"));
        let Some(table) = target.field("value") else {
            return;
        };
        if is_fixed_key || !assigned.value.is_known() {
            return;
        }
        let item = self.out.inferred([assigned.value, UNKNOWN]);
        let value = self.out.builtin("dict", vec![UNKNOWN, item]);
        if table.is("identifier")
            && matches!(
                self.out.bound(table.text(), Space::ANY),
                Some(Expr::Local(_))
            )
        {
            self.out.assign(table.text(), value, assigned.from);
        }
    }

    fn assign_attribute(&mut self, target: Node<'t>, assigned: Assigned<'t>) {
        self.visit(target);
        if let Some(class) = self.frame.class
            && self.frame.receiver == Some(target.field_text("object"))
        {
            self.assigned_fields.push(AssignedField {
                class,
                name: target.field_text("attribute"),
                node: assigned.node,
                value: assigned.value,
                written: assigned.written,
            });
        }
    }
}

/// The code that is sure to run after an assignment, for the rest of which the new value holds.
fn enclosing_block(mut node: Node) -> Node {
    while !matches!(node.kind(), "block" | "for_statement" | "root") {
        node = node.parent();
    }
    node
}
