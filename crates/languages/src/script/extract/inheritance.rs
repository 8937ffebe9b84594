//! Inheritance between constructor functions: `Square.prototype = Object.create(Shape.prototype)`
//! and `util.inherits(Square, Shape)`.

use std::mem;

use sliver_model::{DefId, EdgeKind, ExprId, UNKNOWN};
use sliver_syntax::Node;

use super::{
    Script,
    assignments::Assignment,
    imports::is_imported,
    nodes::{first_argument, is_dotted_name},
};

/// A function declaration is hoisted, so a file may give it a base or a method above it.
pub enum EarlyUse<'t> {
    Inherits { derived: Node<'t>, base: Node<'t> },
    Method { holder: Node<'t>, method: DefId },
}

impl<'t> Script<'t> {
    /// Reads the value of `Name.prototype = …`: an object of methods, or one made from a base.
    pub(super) fn set_prototype(&mut self, class: DefId, assignment: Assignment<'t>) -> ExprId {
        let outer = self.out.own(class);
        self.value(assignment.left);
        let base = base_of(assignment.right);
        let is_named = is_dotted_name(base.text());
        let mut value = UNKNOWN;
        // A name alone would be read twice.
        if !is_named || base != assignment.right {
            value = self.value(assignment.right);
        }
        if is_named || is_imported(base) {
            self.extend_prototype(class, base);
        }
        self.out.owner = outer;
        value
    }

    /// Gives a class its base, if the call is `util.inherits(Derived, Base)` or the like.
    pub(super) fn inheritance_call(&mut self, call: Node<'t>, callee: Node<'t>) {
        if !matches!(
            callee.text(),
            "Object.setPrototypeOf" | "util.inherits" | "inherits"
        ) {
            return;
        }
        let arguments: Vec<_> = call.items("arguments").collect();
        let [derived, base] = arguments[..] else {
            return;
        };
        if self.out.at_top_level() {
            self.early_uses.push(EarlyUse::Inherits { derived, base });
        } else {
            self.inherits(derived, base);
        }
    }

    /// Runs at the end of the file, when all its functions are declared.
    pub(super) fn apply_early_uses(&mut self) {
        for early in mem::take(&mut self.early_uses) {
            match early {
                EarlyUse::Inherits { derived, base } => self.inherits(derived, base),
                EarlyUse::Method { holder, method } => self.adopt_method(holder, method),
            }
        }
    }

    fn inherits(&mut self, derived: Node<'t>, base: Node<'t>) {
        if let Some(holder) = self.holder(derived) {
            let outer = self.out.own(holder.class);
            self.extend_prototype(holder.class, base);
            self.out.owner = outer;
        }
    }

    fn adopt_method(&mut self, holder: Node<'t>, method: DefId) {
        if let Some(holder) = self.holder(holder)
            && self.out.interface.def(holder.class).kind.is_callable()
        {
            let def = self.out.def(method);
            def.parent = Some(holder.class);
            def.is_member = true;
            def.is_static = holder.is_static;
        }
    }

    /// `base` is `Base` or `Base.prototype`.
    fn extend_prototype(&mut self, class: DefId, base: Node<'t>) {
        let mark = self.out.mark();
        let base = if base.field_text("property") == "prototype" {
            self.value_of(base, "object")
        } else {
            self.value(base)
        };
        let supertype = self.out.instance(base);
        self.out.inherit(class, EdgeKind::Extends, supertype, mark);
    }
}

/// The `Base.prototype` of `Object.create(Base.prototype)`, or the `Base` of `new Base()`.
fn base_of(mut prototype: Node) -> Node {
    if prototype.is("call_expression") {
        prototype = first_argument(prototype).unwrap_or(prototype);
    }
    prototype.field("constructor").unwrap_or(prototype)
}
