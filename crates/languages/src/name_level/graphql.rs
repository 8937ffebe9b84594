//! Extracts GraphQL: the types of a schema with their fields, operations and fragments.

use sliver_model::{DefId, EdgeKind, Facts, Kind, Space};
use sliver_syntax::{Builder, Grammar, Node, comments};

use super::shared_names::SharedNames;

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_graphql::LANGUAGE.into());
const NAMES: SharedNames = SharedNames("graphql");
/// Types, fragments and directives have separate names, so each sort has a mark.
const TYPE: &str = "";
const FRAGMENT: &str = "...";
const DIRECTIVE: &str = "@";
const BUILT_IN_TYPES: &[&str] = &["Int", "Float", "String", "Boolean", "ID"];
const BODIES: &[&str] = &[
    "fields_definition",
    "input_fields_definition",
    "enum_values_definition",
    "selection_set",
];

pub fn extract(text: &str) -> Facts {
    let tree = GRAMMAR.parse(text, text.as_bytes());
    let mut extractor = Extractor {
        out: Builder::new(text),
        extended: None,
    };
    extractor.out.problem = tree.problem.clone();
    extractor.visit_children(tree.root());
    extractor.out.finish()
}

struct Extractor<'t> {
    out: Builder,
    /// The type whose `extend` is being read.
    extended: Option<&'t str>,
}

impl<'t> Extractor<'t> {
    fn visit_children(&mut self, node: Node<'t>) {
        for child in node.children() {
            self.visit(child);
        }
    }

    fn visit(&mut self, node: Node<'t>) {
        match node.kind() {
            "object_type_definition" => self.shared(node, Kind::Class, TYPE),
            "input_object_type_definition" => self.shared(node, Kind::Struct, TYPE),
            "interface_type_definition" => self.shared(node, Kind::Interface, TYPE),
            "enum_type_definition" => self.shared(node, Kind::Enum, TYPE),
            "union_type_definition" | "scalar_type_definition" => {
                self.shared(node, Kind::Type, TYPE);
            }
            "fragment_definition" => self.shared(node, Kind::Function, FRAGMENT),
            "directive_definition" => self.shared(node, Kind::Macro, DIRECTIVE),
            "operation_definition" => {
                self.definition(node, Kind::Function);
            }
            "field_definition" => {
                self.definition(node, Kind::Field);
            }
            "input_value_definition" if node.parent().is("input_fields_definition") => {
                self.definition(node, Kind::Field);
            }
            "enum_value_definition" => {
                self.definition(node, Kind::Variant);
            }
            "type_extension" => self.extension(node),
            "named_type" if BUILT_IN_TYPES.contains(&node.text()) => {}
            "named_type" if node.parent().is("implements_interfaces") => {
                self.use_of(node, EdgeKind::Implements, TYPE);
            }
            "named_type" => self.use_of(node, EdgeKind::References, TYPE),
            "fragment_spread" => self.use_of(node, EdgeKind::References, FRAGMENT),
            "directive" => self.use_of(node, EdgeKind::References, DIRECTIVE),
            "field" => {
                // The type that it is selected from is not followed, so it is only possible.
                if let Some(name) = name_of(node) {
                    NAMES.site(&mut self.out, EdgeKind::References, &[], name);
                }
                self.visit_children(node);
            }
            _ => self.visit_children(node),
        }
    }

    fn shared(&mut self, node: Node<'t>, kind: Kind, mark: &str) {
        if let Some(def) = self.definition(node, kind) {
            let key = format!("{mark}{}", self.out.def(def).name);
            NAMES.define(&mut self.out, &key, def);
        }
    }

    /// An operation need not have a name, and is then no symbol.
    fn definition(&mut self, node: Node<'t>, kind: Kind) -> Option<DefId> {
        let Some(name) = name_of(node) else {
            self.visit_children(node);
            return None;
        };
        let def = self
            .out
            .define_at(self.extended, name, kind, Space::ANY, node.lines());
        self.describe(def, node);
        let outer = self.out.own(def);
        self.visit_children(node);
        self.out.owner = outer;
        Some(def)
    }

    /// The grammar counts a description as part of its definition.
    fn describe(&mut self, def: DefId, node: Node<'t>) {
        let mut outermost = node;
        while outermost.parent().start() == node.start() && !outermost.parent().is("root") {
            outermost = outermost.parent();
        }
        self.out.describe(def, outermost, None);
        let body = node.children().find(|child| BODIES.contains(&child.kind()));
        let description = node.child("description");
        let head = node.text_between(
            description.map_or(node.start(), Node::end),
            body.map_or(node.end(), Node::start),
        );
        let def = self.out.def(def);
        def.signature = comments::signature(head);
        if let Some(description) = description {
            def.doc = comments::first_paragraph(description.unquoted().lines());
            let gap = &head[..head.len() - head.trim_start().len()];
            def.lines.first = description.lines().last + gap.matches('\n').count() as u32;
        }
    }

    fn extension(&mut self, node: Node<'t>) {
        let Some(extension) = node.first() else {
            return;
        };
        self.extended = name_of(extension);
        self.use_of(extension, EdgeKind::References, TYPE);
        self.extended = None;
    }

    fn use_of(&mut self, node: Node<'t>, kind: EdgeKind, mark: &str) {
        if let Some(name) = name_of(node) {
            NAMES.site(&mut self.out, kind, &[format!("{mark}{name}")], name);
        }
        self.visit_children(node);
    }
}

fn name_of(node: Node<'_>) -> Option<&str> {
    let is_name = |child: &Node| matches!(child.kind(), "name" | "fragment_name" | "enum_value");
    node.children().find(is_name).map(Node::text)
}
