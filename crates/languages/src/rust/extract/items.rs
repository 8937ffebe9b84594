//! Named items: functions, types, aliases and constants.

use sliver_model::{DefId, ExprId, Kind, NOTHING, Name, Param, Signature, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node};

use super::{
    Extractor, ITEM,
    expressions::{is_string, string_content},
};

impl Extractor {
    /// Defines `node` if it is a named item. `impl_type` names the type whose `impl` block holds it.
    pub(super) fn item(&mut self, node: Node, impl_type: Option<&str>) -> Option<DefId> {
        let kind = self.kind_of(node, impl_type)?;
        let prefix = impl_type.map(|name| self.qualified_here(name));
        let def = self.out.define_at(
            prefix.as_deref(),
            node.field_text("name"),
            kind,
            space_of(kind, node),
            node.lines(),
        );
        self.out.describe(def, node, end_of_signature(node));
        self.attach_attributes(def, node);
        self.owned_by(def, |this| {
            this.in_block(|this| this.item_contents(def, kind, node));
        });
        Some(def)
    }

    /// Like [`Self::item`], for a member of a trait or of an `impl` block. A macro called there writes
    /// members that cannot be seen, but its arguments are uses.
    pub(super) fn associated_item(&mut self, node: Node, impl_type: Option<&str>) -> Option<DefId> {
        if matches!(node.kind(), "macro_invocation" | "expression_statement") {
            self.as_template(|this| this.visit(node));
            return None;
        }
        self.item(node, impl_type)
    }

    fn kind_of(&self, node: Node, impl_type: Option<&str>) -> Option<Kind> {
        let kind = match node.kind() {
            "function_item" | "function_signature_item" => {
                if impl_type.is_some() || self.is_in_trait() {
                    Kind::Method
                } else {
                    Kind::Function
                }
            }
            "struct_item" | "union_item" => Kind::Struct,
            "enum_item" => Kind::Enum,
            "trait_item" => Kind::Trait,
            "type_item" | "associated_type" => Kind::Type,
            "const_item" | "static_item" => Kind::Constant,
            _ => return None,
        };
        Some(kind)
    }

    fn is_in_trait(&self) -> bool {
        let owner = self.out.owner;
        owner.is_some_and(|def| self.out.interface.def(def).kind == Kind::Trait)
    }

    fn qualified_here(&self, name: &str) -> String {
        match self.out.owner {
            Some(outer) => format!("{}.{name}", self.out.interface.def(outer).qualified),
            None => name.to_owned(),
        }
    }

    fn item_contents(&mut self, def: DefId, kind: Kind, node: Node) {
        let type_params = self.type_params(node);
        if kind.is_callable() {
            let is_receiver =
                |first: Node| first.is("self_parameter") || first.field_text("pattern") == "self";
            let has_receiver = node.items("parameters").any(is_receiver);
            self.out.def(def).is_static = kind == Kind::Method && !has_receiver;
            self.out.def(def).value = self.function(node, type_params);
            return;
        }
        self.out.def(def).type_params = type_params;
        if kind.is_class_like() {
            self.type_body(def, node);
        } else {
            self.out.def(def).value = self.alias_or_constant(node);
        }
    }

    /// An associated type that a trait leaves open stands for its bounds.
    fn alias_or_constant(&mut self, node: Node) -> ExprId {
        let written = match node.field("type").or(node.field("bounds")) {
            Some(written) => self.type_of(written),
            None => UNKNOWN,
        };
        match node.field("value") {
            Some(value) if is_string(value) => self.out.literal(string_content(value), written),
            Some(value) => {
                self.value_as(value, written);
                written
            }
            None => written,
        }
    }

    fn function(&mut self, node: Node, type_params: Vec<ExprId>) -> ExprId {
        let mut params = Vec::new();
        for parameter in node.items("parameters") {
            if let Some(param) = self.parameter(parameter, params.len()) {
                params.push(param);
            }
        }
        let mut returns = match node.field("return_type") {
            Some(written) => self.type_of(written),
            None => NOTHING,
        };
        if let Some(body) = node.field("body") {
            let value = self.function_body(body, returns);
            let value = self.without_ok(body, value);
            returns = self.with_router(node.field_text("return_type"), returns, value);
        }
        self.out.function(Signature {
            type_params,
            params,
            is_variadic: node
                .items("parameters")
                .any(|last| last.is("variadic_parameter")),
            is_abstract: node.field("body").is_none(),
            returns,
            ..Signature::default()
        })
    }

    /// The body of a function or a closure that is declared to return `returns`.
    pub(super) fn function_body(&mut self, body: Node, returns: ExprId) -> ExprId {
        let outer = std::mem::replace(&mut self.return_type, returns);
        let value = self.value_as(body, returns);
        self.return_type = outer;
        value
    }

    /// Binds a parameter's names. The receiver gives no [`Param`].
    fn parameter(&mut self, node: Node, index: usize) -> Option<Param> {
        let value = match node.kind() {
            "self_parameter" => return None,
            "attribute_item" => {
                self.attribute(node.first()?);
                return None;
            }
            "variadic_parameter" => UNKNOWN,
            "parameter" => self.type_in(node, "type"),
            // The 2015 edition lets a trait's method leave its parameters unnamed.
            _ => self.type_of(node),
        };
        let mut param = unnamed_param(self.mark_parameter(node, value, index));
        if let Some(pattern) = node.field("pattern") {
            if pattern.is("self") {
                return None;
            }
            self.pattern(pattern, param.value, node.end());
            if pattern.is("identifier") {
                param.name = pattern.text().into();
            }
        }
        Some(param)
    }
}

pub fn unnamed_param(value: ExprId) -> Param {
    Param {
        name: Name::default(),
        value,
        is_optional: false,
    }
}

fn space_of(kind: Kind, node: Node) -> Space {
    match kind {
        Kind::Method if takes_self(node) => Space::METHOD,
        Kind::Method => Space::ASSOCIATED,
        Kind::Function | Kind::Constant => ITEM,
        // The name of a tuple struct or a unit struct is also a value.
        Kind::Struct => ITEM.or(Space::TYPE),
        _ => Space::TYPE,
    }
}

fn takes_self(function: Node) -> bool {
    let mut parameters = function.items("parameters");
    parameters.any(|first| first.is("self_parameter") || first.field_text("pattern") == "self")
}

/// The node before which an item's signature ends. The fields of a tuple struct and a value of one
/// line are part of the signature.
fn end_of_signature(item: Node) -> Option<Node> {
    match item.field("body") {
        Some(body) if !body.is("ordered_field_declaration_list") => Some(body),
        _ => item
            .field("value")
            .filter(|value| value.lines().count() > 1),
    }
}
