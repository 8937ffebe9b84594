//! JSX. A component's tag is a call of it, and the attributes are that call's argument.

use sliver_model::{EdgeKind, Expr, ExprId, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{
    Keys, Script,
    nodes::{is_function, takes_expected_type},
};

impl<'t> Script<'t> {
    /// Reads a tag with its children, of which a function is typed as the prop `children`.
    pub(super) fn jsx_element(&mut self, node: Node<'t>) {
        let mut call = None;
        for child in node.children() {
            if child.is("jsx_opening_element") {
                call = self.jsx_tag(child);
            } else if let Some(call) = call
                && child.is("jsx_expression")
                && let Some(function) = child.first().filter(|inner| is_function(*inner))
            {
                let expected = self.expected_prop(call, "children");
                self.value_expecting(function, expected);
            } else {
                self.visit(child);
            }
        }
    }

    /// Gives the call of the tag's component. An element of HTML has none.
    pub(super) fn jsx_tag(&mut self, node: Node<'t>) -> Option<ExprId> {
        self.jsx_tag_count += 1;
        let call = match node.field("name") {
            Some(name) if names_component(name) => Some(self.component_call(name, node)),
            Some(name) => {
                self.out.explain(name.text());
                None
            }
            None => None,
        };
        for attribute in node.fields("attribute") {
            self.jsx_attribute(attribute, call);
        }
        call
    }

    fn component_call(&mut self, name: Node<'t>, tag: Node<'t>) -> ExprId {
        let path = self.path(name);
        let type_args = self.type_args(tag);
        // A tag passes its props whether or not the component takes any.
        let args = vec![self.out.spread(UNKNOWN)];
        let call = self.out.add(Expr::Call {
            callee: path.value,
            args,
            type_args,
        });
        self.out.site(EdgeKind::Calls, call, path.span)
    }

    fn jsx_attribute(&mut self, attribute: Node<'t>, call: Option<ExprId>) {
        let ("jsx_attribute", Some(name)) = (attribute.kind(), attribute.first()) else {
            return self.visit(attribute);
        };
        if call.is_none() {
            self.out.explain(name.text());
        }
        if let (Keys::AreSites, Some(call)) = (self.keys, call) {
            let prop = self.expected_prop(call, name.text());
            self.out.reference(prop, name);
        }
        let Some(value) = attribute.children().nth(1) else {
            return;
        };
        // A provider's value is mostly made further up, and holds the functions of its context.
        let is_provided = name.text() == "value";
        if let Some(call) = call
            && value.is("jsx_expression")
            && let Some(inner) = value.first()
            && (is_provided || takes_expected_type(inner))
        {
            let expected = self.expected_prop(call, name.text());
            let given = self.value_expecting(inner, expected);
            if is_provided {
                self.provide(attribute.parent().field_text("name"), given);
            }
            if is_provided && inner.is("identifier") {
                self.note_implementation(given, expected, inner);
            }
        } else {
            self.visit(value);
        }
    }

    fn expected_prop(&mut self, call: ExprId, name: &str) -> ExprId {
        let props = self.out.expected(call, 0);
        self.out.member(props, name, Space::VALUE)
    }

    /// The opening tag is the use, and the closing one only repeats its words.
    pub(super) fn jsx_closing_tag(&mut self, node: Node<'t>) {
        for word in node.descendants() {
            self.out.explain(word.text());
        }
    }
}

/// A tag with a small letter and no dot is an element of HTML.
fn names_component(tag_name: Node) -> bool {
    tag_name.is("member_expression") || !tag_name.text().starts_with(char::is_lowercase)
}
