//! JSX. A component's tag is a call of it, and the attributes are that call's argument.

use sliver_model::{EdgeKind, Expr, ExprId, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Script, nodes::takes_expected_type};

impl<'t> Script<'t> {
    pub(super) fn jsx_tag(&mut self, node: Node<'t>) {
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

    /// `call` is that of the tag's component. An element of HTML has none.
    fn jsx_attribute(&mut self, attribute: Node<'t>, call: Option<ExprId>) {
        let ("jsx_attribute", Some(name)) = (attribute.kind(), attribute.first()) else {
            return self.visit(attribute);
        };
        if call.is_none() {
            self.out.explain(name.text());
        }
        let Some(value) = attribute.children().nth(1) else {
            return;
        };
        if let Some(call) = call
            && value.is("jsx_expression")
            && let Some(inner) = value.first()
            && takes_expected_type(inner)
        {
            let props = self.out.expected(call, 0);
            let expected = self.out.member(props, name.text(), Space::VALUE);
            self.value_expecting(inner, expected);
        } else {
            self.visit(value);
        }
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
