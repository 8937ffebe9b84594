//! Members that are made by assignment: `Shape.prototype.area = function () {}` and
//! `Shape.create = …`.

use std::mem;

use sliver_model::{DefId, Expr, ExprId, Kind, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{
    Receiver, Script,
    assignments::Assignment,
    inheritance::EarlyUse,
    nodes::{is_dotted_name, is_function, statement_of, unwrapped},
    variables::{NamedValue, Naming},
};

/// A symbol of this file that is being given members.
#[derive(Clone, Copy)]
pub struct Holder {
    pub class: DefId,
    /// Whether they are put on `Name` itself, and not on `Name.prototype`.
    pub is_static: bool,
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
    pub(super) fn holder(&self, node: Node<'t>) -> Option<Holder> {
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
        let class = self.out.interface.def(holder.class);
        // TypeScript lets a function be given parts by name: `Menu.Item = MenuItem`.
        let names_part = class.kind.is_callable() && value.is("identifier");
        if !self.frame.is_function && (self.is_javascript || names_part) {
            return true;
        }
        let is_beside_class = self.out.owner == class.parent;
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
        if self.out.at_top_level()
            && let Some(holder) = left.field("object")
        {
            self.early_uses.push(EarlyUse::Method {
                holder,
                method: def,
            });
        }
        let outer = self.out.own(def);
        let receiver = Receiver::plain(self.value_of(left, "object"));
        self.out.def(def).value = self.function(right, statement, receiver, UNKNOWN);
        self.out.owner = outer;
        Some(self.symbol(def))
    }
}
