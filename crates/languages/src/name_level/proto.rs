//! Extracts Protocol Buffers: messages, enums and services, and the types that they use.

use sliver_model::{EdgeKind, Facts, Kind, Space};
use sliver_syntax::{Builder, Grammar, Node};

use super::shared_names::SharedNames;

static GRAMMAR: Grammar = Grammar::with_openers(
    || tree_sitter_proto::LANGUAGE.into(),
    &["message ", "enum ", "service "],
);
const NAMES: SharedNames = SharedNames("proto");

pub fn extract(text: &str) -> Facts {
    let tree = GRAMMAR.parse(text, text.as_bytes());
    let mut extractor = Extractor {
        out: Builder::new(text),
        scope: Vec::new(),
    };
    if let Some(name) = tree.root().child("package").and_then(Node::first) {
        extractor.scope.extend(name.children().map(Node::text));
    }
    extractor.out.problem = tree.problem.clone();
    extractor.visit_children(tree.root());
    extractor.out.finish()
}

struct Extractor<'t> {
    out: Builder,
    /// The parts of the package, and then the messages around the place being read.
    scope: Vec<&'t str>,
}

impl<'t> Extractor<'t> {
    fn visit_children(&mut self, node: Node<'t>) {
        for child in node.children() {
            self.visit(child);
        }
    }

    fn visit(&mut self, node: Node<'t>) {
        match node.kind() {
            "message" => self.container(node, Kind::Struct),
            "enum" => self.container(node, Kind::Enum),
            "service" => self.container(node, Kind::Interface),
            "rpc" => self.member(node, "rpc_name", Kind::Method),
            "field" | "map_field" | "oneof_field" => self.member(node, "identifier", Kind::Field),
            "enum_field" => self.member(node, "identifier", Kind::Variant),
            "message_or_enum_type" => self.type_name(node),
            "full_ident" if node.parent().is("extend") => self.type_name(node),
            "import" => {
                if let Some(path) = node.field("path").map(Node::unquoted) {
                    let file = self.out.import(path);
                    self.out.site_of_word(EdgeKind::Imports, file, path);
                }
            }
            _ => self.visit_children(node),
        }
    }

    fn container(&mut self, node: Node<'t>, kind: Kind) {
        let Some(name) = node.first() else { return };
        let body = node.tokens().find(|child| child.start() >= name.end());
        let def = self.out.define(name.text(), kind, Space::TYPE, node, body);
        self.scope.push(name.text());
        NAMES.define(&mut self.out, &self.scope.join("."), def);
        let outer = self.out.own(def);
        self.visit_children(node);
        self.out.owner = outer;
        self.scope.pop();
    }

    fn member(&mut self, node: Node<'t>, name_kind: &str, kind: Kind) {
        let Some(name) = node.child(name_kind) else {
            return;
        };
        let options = node.child("option");
        let def = self
            .out
            .define(name.text(), kind, Space::VALUE, node, options);
        let outer = self.out.own(def);
        self.visit_children(node);
        self.out.owner = outer;
    }

    /// A name is looked for from the innermost scope outwards, unless it starts with a dot.
    fn type_name(&mut self, node: Node<'t>) {
        let parts: Vec<_> = node.children().map(Node::text).collect();
        let depth = if node.text().starts_with('.') {
            0
        } else {
            self.scope.len()
        };
        for (index, &part) in parts.iter().enumerate() {
            let is_package = index + 1 < parts.len() && part.starts_with(char::is_lowercase);
            if is_package {
                self.out.explain(part);
                continue;
            }
            let mut keys = Vec::new();
            for kept in (0..=depth).rev() {
                keys.push([&self.scope[..kept], &parts[..=index]].concat().join("."));
            }
            NAMES.site(&mut self.out, EdgeKind::References, &keys, part);
        }
    }
}
