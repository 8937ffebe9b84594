//! What classes and functions share: their header, their docstring and their decorators.

use sliver_model::{Attribute, DefId, Expr, Kind, Space};
use sliver_syntax::{Node, comments};

use super::Extractor;

/// The decorators of a class or a function.
#[derive(Clone, Copy)]
pub(super) struct Decorators<'t> {
    decorated: Option<Node<'t>>,
}

impl<'t> Decorators<'t> {
    pub fn of(definition: Node<'t>) -> Self {
        let parent = definition.parent();
        if parent.is("decorated_definition") {
            Self {
                decorated: Some(parent),
            }
        } else {
            Self { decorated: None }
        }
    }

    /// Goes by the end of a name, so that `property` also finds `functools.cached_property`.
    pub fn has(self, ending: &str) -> bool {
        self.expressions()
            .any(|decorator| name_of(decorator).ends_with(ending))
    }

    /// What follows each `@`.
    pub fn expressions(self) -> impl Iterator<Item = Node<'t>> {
        let children = self.decorated.into_iter().flat_map(Node::children);
        children
            .filter(|child| child.is("decorator"))
            .filter_map(Node::first)
    }
}

impl<'t> Extractor<'t> {
    /// Adds the symbol of a class or a function. Its lines include its decorators.
    pub(super) fn define(&mut self, node: Node<'t>, kind: Kind) -> DefId {
        let whole = Decorators::of(node).decorated.unwrap_or(node);
        let header_end = node
            .tokens()
            .find(|token| token.is_comment() || token.is("block"));
        let name = node.field_text("name");
        let def = self.out.define(name, kind, Space::ANY, whole, header_end);
        self.read_docstring(def, node);
        def
    }

    pub(super) fn read_docstring(&mut self, def: DefId, node: Node<'t>) {
        if let Some(statement) = node.items("body").next()
            && statement.is("expression_statement")
            && let Some(string) = statement.first()
            && string.is("string")
            && let Some(content) = string.child("string_content")
        {
            self.out.def(def).doc = comments::first_paragraph(content.text().lines());
        }
    }

    /// Binds the name of a class or a function. Its header still sees an earlier one of that name.
    pub(super) fn bind_definition(&mut self, def: DefId, node: Node<'t>) {
        let named = self.out.shared(Expr::Def(def));
        let from = node.field("body").map_or(node.end(), Node::start);
        self.out.bind_from(node.field_text("name"), named, from);
    }

    pub(super) fn decorate(&mut self, def: DefId, decorators: Decorators<'t>) {
        for decorator in decorators.expressions() {
            let value = self.value(decorator);
            let mut attribute = Attribute {
                name: name_of(decorator).into(),
                target: value,
                args: Vec::new(),
            };
            if let Expr::Call { callee, args, .. } = self.out.interface.expr(value) {
                attribute.target = *callee;
                attribute.args = args.clone();
            }
            self.out.def(def).attributes.push(attribute);
        }
    }
}

/// The `app.route` of `app.route("/")`.
fn name_of(decorator: Node<'_>) -> &str {
    decorator.field("function").unwrap_or(decorator).text()
}
