//! Decorators, which are both uses of a function and attributes of what they decorate.

use sliver_model::{Attribute, DefId, Expr};
use sliver_syntax::Node;

use super::{Script, angular};

impl<'t> Script<'t> {
    /// Reads decorators as part of a definition, and makes them its attributes.
    pub(super) fn decorate(&mut self, def: DefId, decorators: impl Iterator<Item = Node<'t>>) {
        let outer = self.out.own(def);
        let decorators: Vec<_> = decorators.collect();
        for call in decorators.iter().filter_map(|decorator| decorator.first()) {
            angular::read_decorator(&mut self.out, def, call);
        }
        let attributes = self.attributes(decorators.into_iter());
        self.out.def(def).attributes.extend(attributes);
        self.out.owner = outer;
    }

    pub(super) fn attributes(
        &mut self,
        decorators: impl Iterator<Item = Node<'t>>,
    ) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        for expression in decorators.filter_map(Node::first) {
            attributes.push(self.attribute(expression));
        }
        attributes
    }

    /// Reads the `a.b` or `a.b(…)` after an `@`.
    fn attribute(&mut self, expression: Node<'t>) -> Attribute {
        let name = expression.field("function").unwrap_or(expression);
        let value = self.value(expression);
        let (target, args) = match self.out.interface.expr(value) {
            Expr::Call { callee, args, .. } => (*callee, args.clone()),
            _ => (value, Vec::new()),
        };
        Attribute {
            name: name.text().into(),
            target,
            args,
        }
    }
}
