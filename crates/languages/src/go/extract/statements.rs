//! The statements that declare local variables.

use sliver_model::{Expr, ExprId, UNKNOWN};
use sliver_syntax::{Node, ScopeKind, Typing};

use super::Extractor;

impl Extractor {
    pub(super) fn local_variables(&mut self, spec: Node) {
        let values = self.declared_values(spec, spec.fields("name").count(), "value");
        for (name, value) in spec.fields("name").zip(values) {
            self.local(name, value, spec.end());
        }
    }

    pub(super) fn short_declaration(&mut self, node: Node) {
        let values = self.declared_values(node, node.items("left").count(), "right");
        for (name, value) in node.items("left").zip(values) {
            // A name that this scope already has is assigned to, and keeps its type.
            if self.out.is_bound_here(name.text()) {
                self.out.explain(name.text());
            } else {
                self.local(name, value, node.end());
            }
        }
    }

    pub(super) fn range_clause(&mut self, node: Node) {
        let ranged = self.value_in(node, "right");
        for (name, method) in node.items("left").zip(["__key__", "__element__"]) {
            let value = self.out.through(ranged, &[method]);
            self.local(name, value, node.end());
        }
    }

    pub(super) fn type_switch(&mut self, node: Node) {
        if let Some(initializer) = node.field("initializer") {
            self.visit(initializer);
        }
        let subject = self.value_in(node, "value");
        let alias = node.items("alias").next();
        for case in node.children() {
            if matches!(case.kind(), "type_case" | "default_case") {
                self.type_case(case, alias, subject);
            }
        }
    }

    /// Where a case lists one type, the alias has that type.
    fn type_case(&mut self, case: Node, alias: Option<Node>, subject: ExprId) {
        self.out.enter(ScopeKind::Block);
        let listed = case.fields("type");
        let types: Vec<_> = listed.map(|written| self.type_of(written)).collect();
        let value = match types[..] {
            [only] => only,
            _ => subject,
        };
        if let Some(alias) = alias {
            self.local(alias, value, case.start());
        }
        for statement in case.children() {
            if statement.field_name() != "type" {
                self.visit(statement);
            }
        }
        self.out.leave();
    }

    /// The values of the `count` names that `node` declares. `field` holds what is assigned.
    pub(super) fn declared_values(
        &mut self,
        node: Node,
        count: usize,
        field: &'static str,
    ) -> Vec<ExprId> {
        let sources: Vec<_> = match node.field(field) {
            Some(list) if list.is("expression_list") => list.children().collect(),
            Some(only) => vec![only],
            None => Vec::new(),
        };
        let mut values: Vec<_> = sources.iter().map(|&source| self.value(source)).collect();
        if let Some(written) = node.field("type") {
            let written = self.type_of(written);
            for (&value, &source) in values.iter().zip(&sources) {
                self.convert(value, written, source);
            }
            values.resize(count, UNKNOWN);
            return values
                .into_iter()
                .map(|value| self.out.typed(value, written))
                .collect();
        }
        let is_one_call = matches!(sources[..], [only] if only.is("call_expression"));
        if count > 1 && is_one_call {
            let results = (0..count as u32).map(|index| Expr::Nth(values[0], index));
            return results.map(|result| self.out.add(result)).collect();
        }
        // The `ok` of `value, ok := table[key]` has no source.
        values.resize(count, UNKNOWN);
        values
    }

    /// The value of a variable, without its text if it is assigned to in the nearest node of the
    /// kind `scope`.
    pub(super) fn without_changing_text(
        &mut self,
        name: Node,
        value: ExprId,
        scope: &str,
    ) -> ExprId {
        let may_be_text = match *self.out.interface.expr(value) {
            Expr::Typed { value, .. } => self.out.is_text(value),
            _ => self.out.is_text(value),
        };
        if !may_be_text {
            return value;
        }
        let mut around = name;
        while !around.is(scope) && around.parent() != around {
            around = around.parent();
        }
        if self.reassignments.has(name.text(), around) {
            return self.out.joined(vec![UNKNOWN], value);
        }
        value
    }

    fn local(&mut self, name: Node, value: ExprId, from: u32) {
        let value = self.without_changing_text(name, value, "block");
        self.out.variable(name.text(), value, from, Typing::Fixed);
    }
}

/// Whether a node is a name that is assigned to, or whose address is taken.
pub fn is_assigned(node: Node) -> bool {
    if !node.is("identifier") {
        return false;
    }
    let parent = node.parent();
    parent.parent().is("assignment_statement") && parent.field_name() == "left"
        || parent.is("unary_expression") && parent.has("&")
}
