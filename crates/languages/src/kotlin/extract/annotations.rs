//! Annotations, such as `@GetMapping("/items")`, and the tests that they mark.

use sliver_model::{Attribute, DefId, Expr, ExprId, Space, UNKNOWN};
use sliver_syntax::Node;

use super::Extractor;
use crate::java::extract::TEST_ANNOTATIONS;

impl Extractor {
    /// Gives a definition the annotations among the modifiers of its declaration.
    pub(super) fn annotate(&mut self, def: DefId, declaration: Node) {
        let modifiers = declaration
            .child("modifiers")
            .into_iter()
            .flat_map(Node::children);
        for node in modifiers.filter(|it| it.is("annotation")) {
            let attributes = self.annotation(node);
            self.out.def(def).attributes.extend(attributes);
        }
    }

    /// There are several in `@[A B]`.
    pub(super) fn annotation(&mut self, node: Node) -> Vec<Attribute> {
        let written = node.children();
        written.filter_map(|it| self.attribute(it)).collect()
    }

    fn attribute(&mut self, node: Node) -> Option<Attribute> {
        let class = if node.is("user_type") {
            node
        } else {
            node.child("user_type")?
        };
        let target = self.type_name(class);
        let mut unlabelled = Vec::new();
        let mut args = Vec::new();
        for argument in node
            .child("value_arguments")
            .into_iter()
            .flat_map(Node::children)
        {
            let value = self.optional_value(argument.children().last(), UNKNOWN);
            match argument.first().filter(|_| argument.has("=")) {
                Some(label) => {
                    self.label_site(label, target, Space::LABEL.or(Space::METHOD));
                    args.push(self.out.labelled(label.text(), value));
                }
                None => unlabelled.push(value),
            }
        }
        // Java's `value` is an array, which Kotlin gives as repeated arguments.
        if unlabelled.len() > 1 && unlabelled.iter().all(|&it| self.may_be_text(it)) {
            unlabelled = vec![self.out.listed(unlabelled, UNKNOWN)];
        }
        unlabelled.extend(args);
        Some(Attribute {
            name: class.text().into(),
            target,
            args: unlabelled,
        })
    }

    fn may_be_text(&self, value: ExprId) -> bool {
        self.out.is_text(value) || matches!(self.out.interface.expr(value), Expr::Search(_))
    }

    /// Marks a test case, and the class that groups it.
    pub(super) fn mark_if_test(&mut self, def: DefId) {
        let function = self.out.interface.def(def);
        let is_annotated = function.attributes.iter().any(|attribute| {
            let name = attribute.name.rsplit('.').next().unwrap_or_default();
            TEST_ANNOTATIONS.contains(&name)
        });
        if is_annotated {
            self.out.def(def).is_test = true;
            if let Some(class) = self.holder.class {
                self.out.def(class).is_test = true;
            }
        }
    }
}
