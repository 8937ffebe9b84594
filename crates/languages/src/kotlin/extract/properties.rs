//! Properties and local variables.

use sliver_model::{ExprId, Kind, Signature, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node, ScopeKind};

use super::{
    Extractor,
    definitions::{Declared, Rank},
    for_java::is_variable,
    has_modifier, initializer_of, name_in,
};

impl Extractor {
    pub(super) fn property(&mut self, node: Node, accessors: &[Node]) {
        let Some(variable) = node.child("variable_declaration") else {
            return;
        };
        let is_extension = node.has("receiver_type");
        let kind = if is_extension
            || self.holder.class.is_some()
                && (!accessors.is_empty() || has_modifier(node, "override"))
        {
            Kind::Property
        } else if self.holder.class.is_some() {
            Kind::Field
        } else {
            Kind::Variable
        };
        // A value of several lines is left out of the signature.
        let value = initializer_of(node).or(node.child("property_delegate"));
        let def = self.define(Declared {
            node,
            name: variable.child("simple_identifier").map_or("", Node::text),
            kind,
            space: if is_extension {
                Space::EXTENSION_PROPERTY
            } else {
                Space::VALUE
            },
            body: value
                .or(node.child("getter"))
                .filter(|it| it.lines().last > variable.line()),
            rank: if node.parent().is("enum_class_body") {
                Rank::Last
            } else {
                Rank::InOrder
            },
        });
        if let Some(last) = accessors.last() {
            self.out.def(def).lines.last = last.lines().last.max(node.lines().last);
        }
        self.out.def(def).value = self.owned_by(def, |this| {
            this.in_block(|this| this.property_parts(node, variable, accessors))
        });
        if !is_extension {
            self.add_accessors(def, node);
        }
    }

    fn property_parts(&mut self, node: Node, variable: Node, accessors: &[Node]) -> ExprId {
        let type_params = self.type_params(node);
        let receiver = self.receiver_type_in(node);
        let outer_receivers = self.receivers.clone();
        if receiver.is_known() {
            self.receivers
                .push(receiver, name_in(variable), &mut self.out);
        }
        let mut value = self.declared_value(node, variable);
        if let Some(initializer) = initializer_of(node)
            && variable.children().count() == 1
        {
            value = self.inferred_type(node, initializer, value);
        }
        for &accessor in accessors {
            let result = self.accessor(accessor, value);
            if value == UNKNOWN && accessor.is("getter") {
                value = result;
            }
        }
        self.receivers = outer_receivers;
        if !receiver.is_known() {
            return value;
        }
        self.out.function(Signature {
            type_params,
            receiver,
            returns: value,
            ..Signature::default()
        })
    }

    fn accessor(&mut self, node: Node, held: ExprId) -> ExprId {
        // This scope hides the parameters of the constructor.
        self.out.enter(ScopeKind::Function);
        self.optional_value(node.child("modifiers"), UNKNOWN);
        self.declare("field", held);
        if let Some(parameter) = node.child("parameter_with_optional_type") {
            self.type_in(parameter);
            self.declare(name_in(parameter), held);
        }
        let result = self.result_of(node);
        self.out.leave();
        result
    }

    pub(super) fn local_variable(&mut self, node: Node) {
        self.optional_value(node.child("modifiers"), UNKNOWN);
        if let Some(variable) = node.child("variable_declaration") {
            let value = self.declared_value(node, variable);
            self.declare(name_in(variable), value);
        } else if let Some(pattern) = node.child("multi_variable_declaration") {
            let value = self.optional_value(initializer_of(node), UNKNOWN);
            self.declare_pattern(pattern, value);
        }
    }

    /// Reads the type and the initializer or the delegate of a variable.
    pub(super) fn declared_value(&mut self, node: Node, variable: Node) -> ExprId {
        let written = self.type_in(variable);
        let mut value = self.optional_value(initializer_of(node), written);
        if let Some(delegate) = node.child("property_delegate") {
            let delegate = self.optional_value(delegate.first(), UNKNOWN);
            let held = self.out.through(delegate, &["getValue"]);
            value = self.out.inferred([held]);
        }
        // Rules follow the text of a string, which only a `val` is sure to keep.
        let is_string = variable
            .child("user_type")
            .is_some_and(|it| it.text() == "String");
        match (written, is_variable(node)) {
            (UNKNOWN, true) if self.out.is_text(value) => self.out.joined(vec![UNKNOWN], value),
            (UNKNOWN, _) => value,
            (_, false) if is_string => self.out.typed(value, written),
            _ => written,
        }
    }

    /// Declares one name, or the names of `(a, b)`. Gives the type, if a single one is written.
    pub(super) fn declare_pattern(&mut self, pattern: Node, value: ExprId) -> ExprId {
        if pattern.is("variable_declaration") {
            let written = self.type_in(pattern);
            self.declare(
                name_in(pattern),
                if written == UNKNOWN { value } else { written },
            );
            return written;
        }
        for (index, part) in pattern.children().enumerate() {
            let component = self
                .out
                .through(value, &[&format!("component{}", index + 1)]);
            self.declare_pattern(part, component);
        }
        UNKNOWN
    }
}
