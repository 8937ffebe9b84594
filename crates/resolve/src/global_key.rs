//! The names under which a file lists what it adds to types that any file may reopen.
//!
//! They are the fields of its [`Interface::globals`](sliver_model::Interface::globals). A key is the
//! path of a type, such as `::Shop::Cart`, then a mark and a name. The path of the top level is
//! empty, and one that starts with `$` stands for a set of members that no type holds.

use sliver_model::{DefId, Expr, Interface, paths};

use crate::{Package, ProvidedName, Side, Unit};

/// The owner of whatever [`Semantics::top_level_owners`](crate::Semantics::top_level_owners) lists.
pub const TOP_LEVEL_SELF: &str = "$self";
/// The field of a type's value that holds its path.
pub const PATH_FIELD: &str = "__path__";
/// The module inside a mixin whose members go to the class that takes the mixin.
pub const CLASS_MIXIN: &str = "ClassMethods";

/// How a type takes the members of another.
#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Inherits,
    /// A library's type above its base, which counts if the repository reopens it.
    InheritsUnseen,
    /// They come after its own.
    Includes,
    /// They come before its own.
    Prepends,
    /// They go to the type itself, and not to its instances.
    Extends,
}

/// It is also the path of that constant.
pub fn constant(owner: &str, name: &str) -> String {
    format!("{owner}::{name}")
}

pub fn member(owner: &str, side: Side, name: &str) -> String {
    match side {
        Side::Instance => format!("{owner}#{name}"),
        Side::Static => format!("{owner}.{name}"),
    }
}

pub fn relation(owner: &str, relation: Relation) -> String {
    format!("{owner}<{}", relation as u8)
}

/// Lists the types that include a mixin whose path ends in this name.
pub fn includers(mixin: &str) -> String {
    format!("${mixin}<includers")
}

/// What other files can find in this one.
pub fn provided_names(unit: &Unit) -> Vec<ProvidedName> {
    let stem = paths::stem(&unit.path).replace('_', "");
    let mut names = Vec::new();
    for field in &unit.interface.globals.fields {
        names.push(provided(&field.name));
        if let Some(name) = split(&field.name).1.strip_prefix("::") {
            names.push(provided(&any_constant(name)));
            if stem.eq_ignore_ascii_case(name) {
                names.push(provided(&home_of(&field.name)));
            }
        }
    }
    names
}

/// The names besides its own under which a file lists a method: its aliases, or a field's setter.
pub fn other_names(interface: &Interface, def: DefId) -> Vec<&str> {
    let mut names = Vec::new();
    for field in &interface.globals.fields {
        if *interface.expr(field.value) == Expr::Def(def)
            && let Some(name) = split(&field.name).1.strip_prefix(['#', '.'])
            && name != interface.def(def).name
            && !names.contains(&name)
        {
            names.push(name);
        }
    }
    names
}

/// Provided by a file that is named after the constant.
pub(crate) fn home_of(path: &str) -> String {
    format!("{path} home")
}

/// Provided by a file that has a constant of this name, in any type.
pub(crate) fn any_constant(name: &str) -> String {
    format!("${name}<anywhere")
}

/// Each owner is a scope of its own, so that a new member concerns only that owner's readers. Every
/// file reads the top level, so there each name is one.
pub(crate) fn provided(key: &str) -> ProvidedName {
    let (owner, rest) = split(key);
    let scope = if owner.is_empty() { key } else { owner };
    ProvidedName::top_level(&Package::Group(scope.into()), rest)
}

/// The owner, and the rest from its mark on. A plain name has no mark.
pub(crate) fn split(key: &str) -> (&str, &str) {
    let mark = key.find(['#', '.', '<']).or_else(|| key.rfind("::"));
    key.split_at(mark.unwrap_or(0))
}
