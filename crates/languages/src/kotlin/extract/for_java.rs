//! The names by which Java sees Kotlin's declarations.

use sliver_model::{DefId, Expr, Name, Purpose, Signature, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, definitions::UNNAMED, has_modifier, types::required};

/// The space of the export that `@file:JvmName` makes.
pub const FILE_CLASS: Space = UNNAMED;

/// The name of a property's getter, or for a write, of its setter.
pub fn accessor_name(property: &str, purpose: Purpose) -> Option<Name> {
    let flag = property
        .strip_prefix("is")
        .filter(|rest| rest.starts_with(char::is_uppercase));
    let verb = match purpose {
        Purpose::Call(_) => return None,
        _ if !property.starts_with(char::is_lowercase) => return None,
        Purpose::Write => "set",
        _ if flag.is_some() => return Some(property.into()),
        _ => "get",
    };
    let mut letters = flag.unwrap_or(property).chars();
    let capital = letters.next()?.to_uppercase();
    Some(verb.chars().chain(capital).chain(letters).collect())
}

impl Extractor {
    pub(super) fn file_annotation(&mut self, node: Node) {
        for attribute in self.annotation(node) {
            if attribute.name == "JvmName"
                && let [argument] = attribute.args[..]
                && let Expr::Literal(name, _) = self.out.interface.expr(argument)
            {
                self.holder.record.push(name, FILE_CLASS, UNKNOWN);
            }
        }
    }

    /// A call of a property's getter or setter is a use of the property.
    pub(super) fn add_accessors(&mut self, property: DefId, node: Node) {
        if has_modifier(node, "private") || has_modifier(node, "const") {
            return;
        }
        let field = self.out.shared(Expr::Def(property));
        let value = self.out.add(Expr::Local(field));
        let getter = Signature {
            returns: value,
            ..Signature::default()
        };
        self.add_accessor(property, Purpose::Read, getter);
        if is_variable(node) {
            let setter = Signature {
                params: vec![required("value", value)],
                ..Signature::default()
            };
            self.add_accessor(property, Purpose::Write, setter);
        }
    }

    fn add_accessor(&mut self, property: DefId, purpose: Purpose, signature: Signature) {
        let Some(name) = accessor_name(&self.out.interface.def(property).name, purpose) else {
            return;
        };
        let field = self.out.shared(Expr::Def(property));
        let function = self.out.function(signature);
        let accessor = self.out.add(Expr::Accessor { field, function });
        self.holder.record.push(&name, Space::METHOD, accessor);
    }
}

/// Whether it is declared with `var`.
pub fn is_variable(declaration: Node) -> bool {
    declaration
        .child("binding_pattern_kind")
        .is_some_and(|it| it.text() == "var")
}
