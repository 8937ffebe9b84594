//! Annotations, such as `@GetMapping(path = "/items")`.

use sliver_model::{Attribute, DefId, ExprId, Space, UNKNOWN};
use sliver_syntax::Node;

use super::Extractor;

impl Extractor {
    /// Gives a definition the annotations among the modifiers of its declaration.
    pub(super) fn annotate(&mut self, def: DefId, declaration: Node) {
        let Some(modifiers) = declaration.child("modifiers") else {
            return;
        };
        for node in modifiers.children() {
            if let Some(attribute) = self.annotation(node) {
                self.out.def(def).attributes.push(attribute);
            }
        }
    }

    /// Reads the annotations of a parameter or a variable, which is no definition.
    pub(super) fn visit_modifiers(&mut self, declaration: Node) {
        if let Some(modifiers) = declaration.child("modifiers") {
            self.visit_children(modifiers);
        }
    }

    pub(super) fn annotation(&mut self, node: Node) -> Option<Attribute> {
        let name = node.field("name")?;
        let target = self.type_name(name);
        let mut args = Vec::new();
        for argument in node.items("arguments") {
            let value = match argument.field("key") {
                Some(key) => self.named_element(target, key, argument),
                None => self.element_value(argument),
            };
            args.push(value);
        }
        Some(Attribute {
            name: name.text().into(),
            target,
            args,
        })
    }

    /// `key = value`, where the key is a method of the annotation's interface.
    fn named_element(&mut self, interface: ExprId, key: Node, pair: Node) -> ExprId {
        let instance = self.out.instance(interface);
        let element = self.out.member(instance, key.text(), Space::METHOD);
        self.out.reference(element, key);
        let value = match pair.field("value") {
            Some(value) => self.element_value(value),
            None => UNKNOWN,
        };
        self.out.labelled(key.text(), value)
    }

    fn element_value(&mut self, node: Node) -> ExprId {
        if node.is("element_value_array_initializer") {
            let items = node
                .children()
                .map(|item| self.element_value(item))
                .collect();
            return self.out.listed(items, UNKNOWN);
        }
        let value = self.value(node);
        self.with_literal_text(node, value)
    }
}
