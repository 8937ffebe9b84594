//! Classes that are made by assignment: `Shape.prototype.area = function () {}`,
//! `Shape.create = …` and `util.inherits(Square, Shape)`.

use std::mem;

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Kind, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{
    Receiver, Script,
    assignments::Assignment,
    imports::is_imported,
    nodes::{first_argument, is_dotted_name, is_function, statement_of, unwrapped},
    variables::{NamedValue, Naming},
};

/// A symbol of this file that is being given members.
#[derive(Clone, Copy)]
struct Holder {
    class: DefId,
    /// Whether they are put on `Name` itself, and not on `Name.prototype`.
    is_static: bool,
}

/// An object literal in whose functions `this` is an instance of some class.
#[derive(Clone, Copy)]
pub enum PrototypeLiteral {
    /// In `Name.prototype = { … }` and `Object.assign(Name.prototype, { … })` they are its methods.
    Methods(Receiver),
    /// In `Object.defineProperty(Name.prototype, "x", { get() {} })` they are not.
    Descriptor(Receiver),
}

impl<'t> Script<'t> {
    /// The value of an assignment, if it defines a member or sets a prototype.
    pub(super) fn member_definition(&mut self, assignment: Assignment<'t>) -> Option<ExprId> {
        let object = assignment.left.field("object")?;
        if assignment.left.is("subscript_expression") {
            return self.computed_method(object, assignment);
        }
        let name = assignment.left.field("property")?.text();
        let Some(holder) = self.holder(object) else {
            return self.foreign_method(assignment);
        };
        if name == "prototype" || name == "__proto__" {
            return Some(self.set_prototype(holder.class, assignment));
        }
        if !self.defines_member(holder, assignment.right) {
            return None;
        }
        Some(self.define_member(holder, name, assignment))
    }

    /// Reads `Name.prototype[key] = function () {}`. It has no name, and so is no symbol.
    fn computed_method(&mut self, object: Node<'t>, assignment: Assignment<'t>) -> Option<ExprId> {
        let Assignment { node, left, right } = assignment;
        if !is_function(right) || right.is("arrow_function") {
            return None;
        }
        let receiver = self.instance_behind(object)?;
        self.value(left);
        Some(self.function(right, statement_of(node), receiver, UNKNOWN))
    }

    /// What `this` is in a function that is put on `node`, if that is `Name.prototype`.
    fn instance_behind(&mut self, node: Node<'t>) -> Option<Receiver> {
        let holder = self.holder(node)?;
        if holder.is_static {
            return None;
        }
        Some(self.receiver_in(holder))
    }

    /// What `Name`, `exports.Name` or the `prototype` of either stands for.
    fn holder(&self, node: Node<'t>) -> Option<Holder> {
        let before_prototype = node.text().strip_suffix(".prototype");
        let path = before_prototype.unwrap_or(node.text());
        let bound = self.out.bound_def(path, Space::VALUE);
        Some(Holder {
            class: bound.or_else(|| self.exported_def(path))?,
            is_static: before_prototype.is_none(),
        })
    }

    /// The symbol that `exports.name` or `module.exports.name` has been set to.
    fn exported_def(&self, path: &str) -> Option<DefId> {
        let path = path.strip_prefix("module.").unwrap_or(path);
        let name = path.strip_prefix("exports.")?;
        let interface = &self.out.interface;
        let mut exports = interface.exports.fields.iter();
        let export = exports.rfind(|export| export.name == name)?;
        match *interface.expr(export.value) {
            Expr::Def(def) => Some(def),
            _ => None,
        }
    }

    /// Inside a function, most assignments only change a value that is declared elsewhere.
    fn defines_member(&self, holder: Holder, value: Node<'t>) -> bool {
        if self.is_javascript && !self.frame.is_function {
            return true;
        }
        let is_beside_class = self.out.owner == self.out.interface.def(holder.class).parent;
        is_function(unwrapped(value)) && (!holder.is_static || is_beside_class)
    }

    fn define_member(
        &mut self,
        holder: Holder,
        name: &'t str,
        assignment: Assignment<'t>,
    ) -> ExprId {
        let receiver = self.receiver_in(holder);
        let outer_receiver = mem::replace(&mut self.frame.receiver, receiver);
        let outer = self.out.own(holder.class);
        self.value_of(assignment.left, "object");
        let def = self.named_value(NamedValue {
            name,
            kind: Kind::Field,
            statement: statement_of(assignment.node),
            annotation: None,
            value: Some(assignment.right),
            naming: Naming::OutOfScope,
        });
        self.out.def(def).is_member = true;
        self.out.def(def).is_static = holder.is_static;
        self.out.owner = outer;
        self.frame.receiver = outer_receiver;
        self.symbol(def)
    }

    fn receiver_in(&mut self, holder: Holder) -> Receiver {
        if holder.is_static {
            Receiver::plain(self.symbol(holder.class))
        } else {
            Receiver::instance_of(holder.class, &mut self.out)
        }
    }

    /// How an object literal is put on a prototype, if it is.
    pub(super) fn prototype_literal(&mut self, object: Node<'t>) -> Option<PrototypeLiteral> {
        let parent = object.parent();
        if let Some(left) = parent.field("left") {
            return Some(PrototypeLiteral::Methods(self.instance_behind(left)?));
        }
        // Each value of the object that `defineProperties` takes is a descriptor.
        let list = if parent.is("pair") {
            parent.parent().parent()
        } else {
            parent
        };
        if !list.is("arguments") {
            return None;
        }
        let literal = match list.parent().field_text("function") {
            "Object.assign" if list == parent => PrototypeLiteral::Methods,
            "Object.defineProperty" | "Object.defineProperties" => PrototypeLiteral::Descriptor,
            _ => return None,
        };
        Some(literal(self.instance_behind(list.first()?)?))
    }

    /// Defines a function that is put on something from elsewhere, such as
    /// `Prism.languages.css = function () {}`.
    fn foreign_method(&mut self, assignment: Assignment<'t>) -> Option<ExprId> {
        let Assignment { node, left, right } = assignment;
        if !is_function(right) || !is_dotted_name(left.text()) {
            return None;
        }
        if self.frame.is_function && !left.text().contains(".prototype.") {
            return None;
        }
        let prefix = left.field_text("object").trim_end_matches(".prototype");
        let statement = statement_of(node);
        let def = self.out.define_at(
            Some(prefix),
            left.field_text("property"),
            Kind::Method,
            Space::VALUE,
            statement.lines(),
        );
        self.out.describe(def, statement, right.field("body"));
        let outer = self.out.own(def);
        let receiver = Receiver::plain(self.value_of(left, "object"));
        self.out.def(def).value = self.function(right, statement, receiver, UNKNOWN);
        self.out.owner = outer;
        Some(self.symbol(def))
    }

    /// Reads the value of `Name.prototype = …`: an object of methods, or one made from a base.
    fn set_prototype(&mut self, class: DefId, assignment: Assignment<'t>) -> ExprId {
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
        if let [derived, base] = arguments[..]
            && let Some(holder) = self.holder(derived)
        {
            let outer = self.out.own(holder.class);
            self.extend_prototype(holder.class, base);
            self.out.owner = outer;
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
