//! Written types, and the parameters of templates.

use sliver_model::{Expr, ExprId, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node, Typing};

use super::{Extractor, declarators::Declarator, names::Path};

impl<'t> Extractor<'t> {
    /// The type in a node's `type` field, before any declarator changes it.
    pub(super) fn type_in(&mut self, node: Node<'t>) -> ExprId {
        node.field("type")
            .map_or(UNKNOWN, |inner| self.type_of(inner))
    }

    pub(super) fn type_of(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "primitive_type" | "sized_type_specifier" => {
                self.primitive(primitive_name(node.text()))
            }
            "type_descriptor" => {
                let base = self.type_in(node);
                let declarator = Declarator::of(node.field("declarator"));
                self.wrapped(base, &declarator.layers)
            }
            "type_identifier" | "qualified_identifier" | "template_type" | "identifier" => {
                let path = Path::of(node);
                let named = self.meaning(&path, Space::TYPE);
                self.out.reference(named, path.name);
                let args = self.type_args(path.type_args);
                self.out.add(Expr::Type(named, args))
            }
            "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
                self.tagged_type(node)
            }
            "dependent_type" | "trailing_return_type" | "parameter_pack_expansion" => {
                node.first().map_or(UNKNOWN, |inner| self.type_of(inner))
            }
            "decltype" => self.value_of(node.first()),
            "placeholder_type_specifier" => UNKNOWN,
            _ => {
                self.visit(node);
                UNKNOWN
            }
        }
    }

    pub(super) fn primitive(&mut self, name: &str) -> ExprId {
        self.out.builtin(name, Vec::new())
    }

    pub(super) fn pointer_to(&mut self, target: ExprId) -> ExprId {
        self.out.builtin("$pointer", vec![target])
    }

    pub(super) fn type_args(&mut self, list: Option<Node<'t>>) -> Vec<ExprId> {
        let written = list.into_iter().flat_map(Node::children);
        written.map(|arg| self.type_of(arg)).collect()
    }

    pub(super) fn template(&mut self, node: Node<'t>) {
        self.in_block(|this| {
            let params = this.template_params(node.field("parameters"));
            for inner in node
                .children()
                .filter(|inner| inner.field_name() != "parameters")
            {
                this.type_params = params.clone();
                this.visit(inner);
            }
            this.type_params.clear();
        });
    }

    pub(super) fn template_params(&mut self, list: Option<Node<'t>>) -> Vec<ExprId> {
        let mut params = Vec::new();
        for mut param in list.into_iter().flat_map(Node::children) {
            if param.is("template_template_parameter_declaration") {
                param = param.children().last().unwrap_or(param);
            }
            if param.kind().ends_with("type_parameter_declaration") {
                let name = param
                    .field("name")
                    .or(param.first().filter(|name| name.field_name().is_empty()));
                params.push(self.out.type_param(name.map_or("", Node::text)));
                self.visit_field(param, "default_type");
                continue;
            }
            // A value keeps its place among the parameters.
            let written = self.type_in(param);
            if let Some(name) = Declarator::of(param.field("declarator")).name {
                self.out
                    .variable(name.text(), written, param.start(), Typing::Fixed);
            }
            self.visit_field(param, "default_value");
            params.push(self.out.type_param(""));
        }
        params
    }
}

/// The prelude's name for a type of the language. Those that overloads seldom part share one.
fn primitive_name(written: &str) -> &'static str {
    let has = |word| written.split_whitespace().any(|part| part == word);
    match written {
        "void" => "$void",
        "bool" => "$bool",
        "char" => "$char",
        "float" => "$float",
        "nullptr_t" => "$null",
        "size_t" | "uint64_t" | "uintptr_t" => "$ulong",
        "ssize_t" | "int64_t" | "intptr_t" | "ptrdiff_t" => "$long",
        "uint32_t" => "$uint",
        "uint8_t" | "int8_t" => "$byte",
        "uint16_t" | "int16_t" => "$short",
        _ if has("double") => "$double",
        _ if has("char") => "$byte",
        _ if has("short") => "$short",
        _ if has("long") && has("unsigned") => "$ulong",
        _ if has("long") => "$long",
        _ if has("unsigned") => "$uint",
        _ => "$int",
    }
}
