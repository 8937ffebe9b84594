//! Classes made by assignment: `Shape.prototype.area = function () {}`, `Shape.create = …`, `util.inherits(A, B)`.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Kind, Space};

use super::{Receiver, Script, bare, is_function, statement_of};
use sliver_syntax::Node;

impl<'t> Script<'t> {
    /// The symbol that `Name` or `Name.prototype` stands for, and whether it is the former.
    fn holder(&self, node: Node<'t>) -> Option<(DefId, bool)> {
        let name = node.text().strip_suffix(".prototype");
        let path = name.unwrap_or(node.text());
        let exported = || {
            let name = path
                .strip_prefix("module.")
                .unwrap_or(path)
                .strip_prefix("exports.")?;
            let field = self
                .out
                .interface
                .exports
                .fields
                .iter()
                .rfind(|field| field.name == name)?;
            if let Expr::Def(def) = *self.out.interface.expr(field.value) {
                Some(def)
            } else {
                None
            }
        };
        Some((
            self.out.bound_def(path, Space::VALUE).or_else(exported)?,
            name.is_none(),
        ))
    }

    /// `this` in the methods of `Name.prototype = { … }`.
    pub(super) fn prototype_receiver(&mut self, object: Node<'t>) -> Option<Receiver> {
        let (class, is_static) = self.holder(object.parent().field("left")?)?;
        (!is_static).then(|| Receiver {
            this: self.out.this(class),
            class: Some(class),
        })
    }

    pub(super) fn member_definition(
        &mut self,
        node: Node<'t>,
        left: Node<'t>,
        right: Node<'t>,
    ) -> Option<ExprId> {
        let (object, name) = (left.field("object")?, left.field("property")?.text());
        let Some((class, is_static)) = self.holder(object) else {
            return self.foreign_method(node, left, right);
        };
        let statement = statement_of(node);
        if name == "prototype" || name == "__proto__" {
            let (mark, outer) = (self.out.mark(), self.out.own(class));
            let value = self.value(right);
            if !right.is("object") {
                let base = right
                    .items("arguments")
                    .next()
                    .filter(|_| right.is("call_expression"))
                    .unwrap_or(right);
                self.out.drop_sites_since(mark);
                self.extend_prototype(class, base.field("constructor").unwrap_or(base));
            }
            self.out.owner = outer;
            return Some(value);
        }
        let defines = self.is_javascript && !self.frame.is_function
            || is_function(bare(right))
                && (!is_static || self.out.owner == self.out.interface.def(class).parent);
        if !defines {
            return None;
        }
        let this = if is_static {
            self.out.shared(Expr::Def(class))
        } else {
            self.out.this(class)
        };
        let receiver = std::mem::replace(
            &mut self.frame.receiver,
            Receiver {
                this,
                class: (!is_static).then_some(class),
            },
        );
        let outer = self.out.own(class);
        let def = self.named_value(name, Kind::Field, statement, None, Some(right), false);
        (self.out.def(def).is_member, self.out.def(def).is_static) = (true, is_static);
        (self.out.owner, self.frame.receiver) = (outer, receiver);
        Some(self.out.shared(Expr::Def(def)))
    }

    /// A function put on something from elsewhere, such as `Prism.languages.css = function () {}`.
    fn foreign_method(
        &mut self,
        node: Node<'t>,
        left: Node<'t>,
        right: Node<'t>,
    ) -> Option<ExprId> {
        let is_path = left
            .text()
            .chars()
            .all(|c| c.is_alphanumeric() || "_$.".contains(c));
        if !is_function(right)
            || !is_path
            || self.frame.is_function && !left.text().contains(".prototype.")
        {
            return None;
        }
        let (prefix, statement) = (
            left.field_text("object").trim_end_matches(".prototype"),
            statement_of(node),
        );
        let def = self.out.define_at(
            Some(prefix),
            left.field_text("property"),
            Kind::Method,
            Space::VALUE,
            statement.lines(),
        );
        self.out.describe(def, statement, right.field("body"));
        let outer = self.out.own(def);
        let this = self.value_of(left, "object");
        self.out.def(def).value = self.function(
            right,
            statement,
            Receiver { this, class: None },
            sliver_model::UNKNOWN,
        );
        self.out.owner = outer;
        Some(self.out.shared(Expr::Def(def)))
    }

    pub(super) fn inheritance_call(&mut self, call: Node<'t>, callee: Node<'t>) {
        if matches!(
            callee.text(),
            "Object.setPrototypeOf" | "util.inherits" | "inherits"
        ) && let [derived, base] = call.items("arguments").collect::<Vec<_>>()[..]
            && let Some((class, _)) = self.holder(derived)
        {
            let outer = self.out.own(class);
            self.extend_prototype(class, base);
            self.out.owner = outer;
        }
    }

    fn extend_prototype(&mut self, class: DefId, base: Node<'t>) {
        let mark = self.out.mark();
        let base = self.value(
            base.field("object")
                .filter(|_| base.field_text("property") == "prototype")
                .unwrap_or(base),
        );
        let supertype = self.out.instance(base);
        self.out.inherit(class, EdgeKind::Extends, supertype, mark);
    }
}
