//! Namespaces and `using` directives.

use std::cmp::Reverse;

use sliver_model::{EdgeKind, Expr, ExprId, Kind, Name, ProjectImport, Space, without_ordinal};
use sliver_syntax::{Nesting, Node};

use super::{Extractor, UNNAMED, types::simple_name, word};

impl Extractor {
    /// `namespace A.B;`, which is no symbol, and no part of the names of those in it.
    pub(super) fn file_namespace(&mut self, node: Node) {
        self.enter_namespace(node);
        self.out.interface.package = self.namespace.as_str().into();
        self.namespace_members(node);
    }

    pub(super) fn namespace_block(&mut self, node: Node) {
        let body = node.field("body");
        let def = self
            .out
            .define(node.field_text("name"), Kind::Module, UNNAMED, node, body);
        let outer_length = self.namespace.len();
        self.enter_namespace(node);
        if let Some(body) = body {
            self.owned_by(def, |this| {
                this.in_block(|this| this.namespace_members(body))
            });
        }
        self.namespace.truncate(outer_length);
    }

    pub(super) fn using(&mut self, node: Node) {
        let Some(target) = node.children().last() else {
            return;
        };
        let path = Name::from(target.text().trim_start_matches("global::"));
        let import = if let Some(alias) = node.field("name") {
            self.alias(alias, target);
            let name = word(alias).into();
            ProjectImport::Alias { name, path }
        } else if node.has("static") {
            let class = self.imported_type(target);
            self.out.open(class);
            self.import_namespace(&path);
            ProjectImport::Members(path)
        } else {
            self.explain_words(target);
            self.import_namespace(&path);
            ProjectImport::Namespace(path)
        };
        if node.has("global") {
            self.out.interface.namespaces.project_imports.push(import);
        }
    }

    pub(super) fn finish_namespaces(&mut self) {
        let defs = &mut self.out.interface.defs;
        for index in 0..defs.len() {
            let Some(parent) = defs[index].parent.map(|id| &defs[id.index()]) else {
                continue;
            };
            defs[index].namespace_length = match parent.kind {
                Kind::Module => without_ordinal(&parent.qualified).len() as u32 + 1,
                _ => parent.namespace_length,
            };
        }
        let enclosing = &mut self.out.interface.namespaces.enclosing;
        enclosing.push(Name::default());
        enclosing.sort_by(|a, b| (Reverse(a.len()), a).cmp(&(Reverse(b.len()), b)));
        enclosing.dedup();
    }

    fn namespace_members(&mut self, holder: Node) {
        for child in holder.children() {
            if child.field_name() != "name" {
                self.visit(child);
            }
        }
    }

    fn enter_namespace(&mut self, declaration: Node) {
        let Some(name) = declaration.field("name") else {
            return;
        };
        self.explain_words(name);
        for segment in name.text().split('.') {
            if !self.namespace.is_empty() {
                self.namespace.push('.');
            }
            self.namespace.push_str(segment.trim());
            let enclosing = &mut self.out.interface.namespaces.enclosing;
            enclosing.push(self.namespace.as_str().into());
        }
    }

    /// Inside a namespace, the path may start at any of those around it.
    fn import_namespace(&mut self, path: &str) {
        let imported = &mut self.out.interface.namespaces.imported;
        imported.push(path.into());
        let mut outer = self.namespace.as_str();
        while !outer.is_empty() {
            imported.push(format!("{outer}.{path}").into());
            outer = outer.rsplit_once('.').map_or("", |(rest, _)| rest);
        }
    }

    fn alias(&mut self, alias: Node, target: Node) {
        self.out.explain(word(alias));
        let is_plain = matches!(
            target.kind(),
            "identifier" | "qualified_name" | "alias_qualified_name"
        ) && !target.text().ends_with('>');
        let value = if is_plain {
            self.imported_type(target)
        } else {
            let instance = self.type_of(target);
            self.out.add(Expr::ClassOf(instance))
        };
        self.out.bind(word(alias), Space::TYPE, value);
    }

    fn imported_type(&mut self, target: Node) -> ExprId {
        let class = self.type_name(target);
        self.out.drop_latest_site_of(class);
        let span = simple_name(target).span();
        self.out.site(EdgeKind::ImportsName, class, span)
    }

    fn explain_words(&mut self, dotted: Node) {
        for segment in dotted.text().split('.') {
            self.out.explain(segment.trim());
        }
    }
}
