//! Type variables, type parameters and `type` aliases.

use sliver_model::{Expr, ExprId, Kind, Space, UNKNOWN};
use sliver_syntax::{Node, ScopeKind};

use super::Extractor;

impl<'t> Extractor<'t> {
    /// Binds `T = TypeVar("T", bound=…)`, and says whether the assignment was one.
    pub(super) fn type_variable(&mut self, name: Node<'t>, assignment: Node<'t>) -> bool {
        let Some(call) = assignment.field("right") else {
            return false;
        };
        if !name.is("identifier") || !call.field_text("function").ends_with("TypeVar") {
            return false;
        }
        self.visit_field(call, "function");
        let mut bound = UNKNOWN;
        for argument in call.items("arguments") {
            if argument.field_text("name") == "bound"
                && let Some(written) = argument.field("value")
            {
                bound = self.annotation(written);
            } else {
                self.visit(argument);
            }
        }
        let param = self.out.add(Expr::TypeParam {
            name: name.text().into(),
            bound,
        });
        self.out.explain(name.text());
        self.out.bind(name.text(), Space::ANY, param);
        true
    }

    /// Declares the `[T, U: Bound]` of a class or a function.
    pub(super) fn type_params(&mut self, definition: Node<'t>) -> Vec<ExprId> {
        match definition.field("type_parameters") {
            Some(list) => self.type_param_list(list),
            None => Vec::new(),
        }
    }

    /// `type Pair[T] = tuple[T, T]`.
    pub(super) fn type_alias(&mut self, node: Node<'t>) {
        let Some(name) = alias_name(node) else {
            return self.visit_children(node);
        };
        let def = self
            .out
            .define(name.text(), Kind::Type, Space::ANY, node, None);
        self.out.bind_def(def);
        let outer = self.out.own(def);
        self.out.enter(ScopeKind::Block);
        if let Some(list) = name.parent().child("type_parameter") {
            self.out.def(def).type_params = self.type_param_list(list);
        }
        if let Some(right) = node.field("right") {
            self.out.def(def).value = self.annotation(right);
        }
        self.out.leave();
        self.out.owner = outer;
    }

    fn type_param_list(&mut self, list: Node<'t>) -> Vec<ExprId> {
        let mut params = Vec::new();
        for declared in list.children() {
            let text = declared.text().trim_start_matches('*');
            // A default stands in for a bound.
            let (name, bound) = text.split_once([':', '=']).unwrap_or((text, ""));
            let param = self.out.type_param(name.trim());
            if !bound.is_empty() {
                let bound = self.type_in_text(bound, declared);
                self.out.add_bound(param, bound);
            }
            params.push(param);
        }
        params
    }
}

/// Gives `None` for `type(job).name = value`, which the grammar also takes for an alias.
fn alias_name(alias: Node) -> Option<Node> {
    let head = alias.field("left")?.first()?;
    match head.kind() {
        "identifier" => Some(head),
        "generic_type" => head.first(),
        _ => None,
    }
}
