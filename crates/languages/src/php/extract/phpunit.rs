//! PHPUnit's test cases, and the methods that they name as their providers.

use sliver_model::{DefId, EdgeKind, Space};
use sliver_syntax::{Nesting, Node};

use super::{
    Extractor,
    docs::{Doc, first_word},
    literals::plain_text,
    names::last_name,
};

impl<'t> Extractor<'t> {
    /// Marks a test case, and the class that groups it.
    pub(super) fn mark_if_test(&mut self, def: DefId, node: Node<'t>, doc: &Doc<'t>) {
        let Some(class) = &self.class else {
            return;
        };
        let group = self.out.interface.def(class.def);
        let method = self.out.interface.def(def);
        let is_in_test_case = class.base_name.contains("Test")
            || class.base.is_known() && group.name.ends_with("Test");
        let visibility = node.child("visibility_modifier");
        let is_named_so = is_in_test_case
            && method.name.starts_with("test")
            && visibility.is_none_or(|written| written.text() == "public");
        let is_marked = method.attributes.iter().any(|one| one.name == "Test")
            || is_in_test_case && doc.first("test").is_some();
        if is_named_so || is_marked {
            self.out.def(class.def).is_test = true;
            self.out.def(def).is_test = true;
        }
        self.owned_by(def, |this| this.providers(node, doc));
    }

    fn providers(&mut self, node: Node<'t>, doc: &Doc<'t>) {
        let mut names = Vec::new();
        for tag in doc.named("dataProvider").chain(doc.named("depends")) {
            names.push(first_word(tag.text).0.trim_end_matches("()"));
        }
        for attribute in node.items("attributes").flat_map(Node::children) {
            let kind = last_name(attribute.first().map_or("", Node::text));
            if matches!(kind, "DataProvider" | "Depends") {
                let argument = attribute.items("parameters").next().and_then(Node::first);
                names.extend(argument.and_then(plain_text));
            }
        }
        for name in names.into_iter().filter(|name| !name.contains(':')) {
            let method = self.out.member(self.this(), name, Space::METHOD);
            self.site_at(EdgeKind::References, method, name);
        }
    }
}

#[test]
fn a_closure_that_pest_takes_is_a_test() {
    assert!(super::extract("<?php it('pays', function () {});").has_tests);
    assert!(!super::extract("<?php test($value);").has_tests);
}
