//! Keeps the statements that may define routes, each as an assignment whose value is the call of
//! `group` around it.

use sliver_model::ExprId;
use sliver_syntax::Node;

use super::{Extractor, names::last_name};

/// The label on the path of a file that is included.
pub const INCLUDED: &str = "require";

impl<'t> Extractor<'t> {
    pub(super) fn keep_if_routing(&mut self, expression: Node<'t>, value: ExprId) {
        let mut start = expression;
        while let Some(object) = start.field("object") {
            start = object;
        }
        let is_routing = last_name(start.field_text("scope")) == "Route"
            || start.text() == "$router" && start != expression;
        if is_routing {
            self.out.assignment(value, self.route_group);
        }
    }

    pub(super) fn keep_inclusion(&mut self, path: ExprId) {
        let included = self.out.labelled(INCLUDED, path);
        self.out.assignment(included, self.route_group);
    }
}
