//! Assignments, which may change a variable, add a field, define a method or export a value.

use std::mem;

use sliver_model::{DefId, ExprId, Record, Space, UNKNOWN};
use sliver_syntax::{AssignedField, Node, Typing};

use super::{Script, nodes::is_function, paths::computed_name, patterns::Declare};

/// `left = right`
#[derive(Clone, Copy)]
pub struct Assignment<'t> {
    pub node: Node<'t>,
    pub left: Node<'t>,
    pub right: Node<'t>,
}

/// `this[key] = value`, the way to keep a field private behind a symbol.
pub struct KeyedField {
    class: DefId,
    name: String,
    value: ExprId,
}

impl<'t> Script<'t> {
    pub(super) fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else {
            return UNKNOWN;
        };
        let assignment = Assignment { node, left, right };
        if let Some(exported) = self.commonjs_export(assignment) {
            return exported;
        }
        if let Some(defined) = self.member_definition(assignment) {
            return defined;
        }
        if left.is("object_pattern") || left.is("array_pattern") {
            let value = self.value(right);
            self.pattern(left, value, Declare::Assignment);
            return value;
        }
        let target = self.value(left);
        let expected = if is_function(right) { target } else { UNKNOWN };
        let value = if node.is("assignment_expression") {
            self.value_keeping_url(right, expected)
        } else {
            self.value_expecting(right, expected)
        };
        // The grammar reads the declaration `using file = open()` as an assignment.
        if node.has("using") {
            self.pattern(left, value, Declare::Variable(Typing::Fixed));
        } else if left.is("identifier") {
            self.out
                .reassign(left.text(), value, node.end(), certain_until(node));
        } else {
            self.note_assigned_field(assignment, value);
        }
        value
    }

    fn note_assigned_field(&mut self, assignment: Assignment<'t>, value: ExprId) {
        let Assignment { node, left, .. } = assignment;
        let Some(class) = self.frame.receiver.class else {
            return;
        };
        if left.field_text("object") != "this" {
            return;
        }
        if let Some(name) = left.field("property") {
            let written = self.written_type(None, node.parent());
            self.assigned_fields.push(AssignedField {
                class,
                name: name.text(),
                node,
                value,
                written,
            });
        } else if let Some(key) = self.constant_key(left) {
            let written = self.written_type(None, node.parent());
            self.keyed_fields.push(KeyedField {
                class,
                name: computed_name(key),
                value: written.unwrap_or(value),
            });
        }
    }

    /// Gives each class its keyed fields, among the members that are no symbols.
    pub(super) fn define_keyed_fields(&mut self) {
        let mut fields = mem::take(&mut self.keyed_fields);
        fields.sort_by(|a, b| (a.class, &a.name).cmp(&(b.class, &b.name)));
        for of_class in fields.chunk_by(|a, b| a.class == b.class) {
            let class = of_class[0].class;
            // The value of a constructor function is its signature, which has no room for them.
            if self.out.interface.def(class).value != UNKNOWN {
                continue;
            }
            let mut record = Record::default();
            for of_key in of_class.chunk_by(|a, b| a.name == b.name) {
                let value = self.out.inferred(of_key.iter().map(|field| field.value));
                record.push(&of_key[0].name, Space::VALUE, value);
            }
            self.out.def(class).value = self.out.record(record);
        }
    }
}

/// The byte up to which a variable surely has the assigned value: the end of the block, if the
/// assignment is one of that block's statements.
fn certain_until(assignment: Node) -> u32 {
    let statement = assignment.parent();
    let block = statement.parent();
    let always_runs = assignment.is("assignment_expression")
        && statement.is("expression_statement")
        && block.is("statement_block");
    if always_runs {
        block.end()
    } else {
        assignment.end()
    }
}
