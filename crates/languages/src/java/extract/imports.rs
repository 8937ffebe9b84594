//! Packages, imports and fully qualified names.

use sliver_model::{EdgeKind, Expr, ExprId, Space};
use sliver_syntax::Node;

use super::Extractor;

/// A static import takes every member of its name.
const MEMBER_SPACES: [Space; 3] = [Space::VALUE, Space::METHOD, Space::TYPE];

impl Extractor {
    pub(super) fn package(&mut self, node: Node) {
        for child in node.children() {
            if matches!(child.kind(), "identifier" | "scoped_identifier") {
                self.out.interface.package = child.text().into();
                self.qualified_name(child.text(), EdgeKind::References);
            } else {
                self.visit(child);
            }
        }
    }

    pub(super) fn import(&mut self, node: Node) {
        let Some(specifier) = node.first() else {
            return;
        };
        let dotted = specifier.text();
        let (owner, name) = dotted.rsplit_once('.').unwrap_or(("", dotted));
        let name = name.trim();
        let takes_all = node.has("asterisk");
        let takes_member = node.has("static") && !takes_all;

        if dotted.split('.').next() == Some("lombok") {
            let imported = if takes_all { "*" } else { name };
            self.lombok_imports.push(imported.into());
        }
        let path = if takes_member { owner } else { dotted };
        let imported = self.qualified_name(path, EdgeKind::ImportsName);
        self.out.site(EdgeKind::Imports, imported, specifier.span());
        if takes_all {
            self.out.open(imported);
        } else if takes_member {
            self.import_member(imported, name);
        } else {
            self.out.bind(name, Space::TYPE, imported);
        }
    }

    fn import_member(&mut self, class: ExprId, name: &str) {
        let mut members = Vec::new();
        for space in MEMBER_SPACES {
            let member = self.out.member(class, name, space);
            self.out.bind(name, space, member);
            members.push(member);
        }
        let any = self.out.add(Expr::FirstFound(members));
        self.site_at(EdgeKind::ImportsName, any, name);
    }

    /// `com.example.Outer.Inner`, with a site of the given kind for each class in it. By
    /// convention, the package ends where a capital letter begins.
    pub(super) fn qualified_name(&mut self, dotted: &str, kind: EdgeKind) -> ExprId {
        let parts: Vec<_> = dotted.split('.').map(str::trim).collect();
        let first_class = parts
            .iter()
            .position(|part| part.starts_with(char::is_uppercase));
        let (package, classes) = parts.split_at(first_class.unwrap_or(parts.len()));
        for part in package {
            self.out.explain(part);
        }
        let mut value = self.out.import(&package.join("."));
        for class in classes {
            value = self.out.member(value, class, Space::TYPE);
            self.site_at(kind, value, class);
        }
        value
    }

    fn site_at(&mut self, kind: EdgeKind, value: ExprId, name: &str) {
        if let Some(span) = self.out.span_of(name) {
            self.out.site(kind, value, span);
        }
    }
}
