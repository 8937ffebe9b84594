//! Packages, imports and fully qualified names.

use sliver_model::{EdgeKind, Expr, ExprId, Space};
use sliver_syntax::Node;

use super::{Extractor, name_of};

/// An import takes every declaration of its name.
const SPACES: [Space; 4] = [
    Space::TYPE,
    Space::METHOD,
    Space::VALUE,
    Space::EXTENSION_PROPERTY,
];

impl Extractor {
    pub(super) fn package(&mut self, node: Node) {
        let Some(path) = node.child("identifier") else {
            return;
        };
        let parts: Vec<_> = path.children().map(name_of).collect();
        for part in &parts {
            self.out.explain(part);
        }
        self.out.interface.package = parts.join(".").into();
    }

    pub(super) fn import(&mut self, node: Node) {
        let Some(path) = node.child("identifier") else {
            return;
        };
        let parts: Vec<_> = path.children().collect();
        if node.has("wildcard_import") {
            let imported = self.qualified_name(&parts, EdgeKind::ImportsName);
            self.out.site(EdgeKind::Imports, imported, path.span());
            self.out.open(imported);
            if let Expr::Tuple(packages) = &mut self.out.interface.exprs[self.packages.index()] {
                packages.push(imported);
            }
            return;
        }
        let Some((&last, owner)) = parts.split_last() else {
            return;
        };
        let owner = self.qualified_name(owner, EdgeKind::ImportsName);
        let members = SPACES.map(|space| self.out.member(owner, name_of(last), space));
        let any = self.out.add(Expr::FirstFound(members.to_vec()));
        self.name_site(EdgeKind::ImportsName, any, last);
        self.out.site(EdgeKind::Imports, any, path.span());

        let alias = node.child("import_alias").and_then(Node::first);
        let name = name_of(alias.unwrap_or(last));
        self.out.explain(name);
        self.out.bind(name, Space::TYPE, members[0]);
        self.imports
            .entry(name.into())
            .or_default()
            .push(members[0]);
    }

    /// `com.example.Outer.Inner`, with a site of the given kind for each class in it. By
    /// convention, the package ends where a capital letter begins.
    pub(super) fn qualified_name(&mut self, parts: &[Node], kind: EdgeKind) -> ExprId {
        let first_class = parts
            .iter()
            .position(|&part| name_of(part).starts_with(char::is_uppercase));
        let (package, classes) = parts.split_at(first_class.unwrap_or(parts.len()));
        let package: Vec<_> = package.iter().copied().map(name_of).collect();
        for part in &package {
            self.out.explain(part);
        }
        let mut value = self.out.import(&package.join("."));
        for &class in classes {
            value = self.out.member(value, name_of(class), Space::TYPE);
            self.name_site(kind, value, class);
        }
        value
    }
}
