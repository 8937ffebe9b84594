//! Type parameters, their bounds, and type arguments.

use sliver_model::{ExprId, UNKNOWN};
use sliver_syntax::{Node, Typing};

use super::Extractor;

/// `T: A + B`, in an item's angle brackets or in its `where` clause.
struct Predicate<'t> {
    bounded: Node<'t>,
    bounds: Node<'t>,
}

impl Extractor {
    /// Declares the type parameters of an item in the current scope.
    pub(super) fn type_params(&mut self, item: Node) -> Vec<ExprId> {
        let mut names = Vec::new();
        let mut params = Vec::new();
        for declared in item.items("type_parameters") {
            let name = declared.field_text("name");
            if declared.is("type_parameter") {
                names.push(name);
                params.push(self.out.type_param(name));
                self.type_in(declared, "default_type");
            } else if declared.is("const_parameter") {
                let value = self.type_in(declared, "type");
                self.out.variable(name, value, 0, Typing::Fixed);
            }
        }
        for Predicate { bounded, bounds } in predicates(item) {
            let bound = self.type_of(bounds);
            if let Some(index) = names.iter().position(|&name| name == bounded.text()) {
                self.out.add_bound(params[index], bound);
            } else {
                self.type_of(bounded);
            }
        }
        params
    }

    pub(super) fn type_args(&mut self, node: Node) -> Vec<ExprId> {
        let mut args = Vec::new();
        for written in node.items("type_arguments") {
            if written.is("lifetime") {
                continue;
            }
            // In `collect::<Vec<_>>()` the signature knows more than what is written.
            if node.is("generic_function") && has_placeholder(written) {
                args.push(UNKNOWN);
            } else {
                args.push(self.type_of(written));
            }
        }
        args
    }
}

/// Whether a written type leaves an argument to inference, as `Vec<_>` does.
pub fn has_placeholder(written: Node) -> bool {
    written.text().contains("_>")
}

/// The first trait that an item requires of its type parameter `param`.
pub fn first_bound<'t>(item: Node<'t>, param: &str) -> Option<Node<'t>> {
    predicates(item)
        .filter(|predicate| predicate.bounded.text() == param)
        .flat_map(|predicate| predicate.bounds.children())
        .find(|bound| !matches!(bound.kind(), "lifetime" | "removed_trait_bound"))
}

fn predicates(item: Node<'_>) -> impl Iterator<Item = Predicate<'_>> {
    let where_clause = item.child("where_clause").into_iter();
    item.items("type_parameters")
        .chain(where_clause.flat_map(Node::children))
        .filter_map(|node| {
            Some(Predicate {
                bounded: node.field("name").or(node.field("left"))?,
                bounds: node.field("bounds")?,
            })
        })
}
