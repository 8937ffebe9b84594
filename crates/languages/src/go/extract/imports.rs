//! The package clause and imports.

use sliver_model::{EdgeKind, Space};
use sliver_syntax::Node;

use super::Extractor;

impl Extractor {
    pub(super) fn package_clause(&mut self, node: Node) {
        if let Some(name) = node.first() {
            self.out.interface.package = name.text().into();
            self.out.explain(name.text());
        }
    }

    pub(super) fn import(&mut self, node: Node) {
        let Some(specifier) = node.field("path") else {
            return;
        };
        let path = specifier.unquoted();
        let module = self.out.import(path);
        self.out.site(EdgeKind::Imports, module, specifier.span());
        if let Some(alias) = node.field("name") {
            self.out.explain(alias.text());
        }
        match node.field("name").map_or(package_name(path), Node::text) {
            "." => self.out.open(module),
            name => self.out.bind(name, Space::ANY, module),
        }
    }
}

/// The name that a package goes by. It is nearly always the last part of its path, without a
/// version (`/v2`, `.v3`) and without a prefix or suffix (`go-`, `-go`).
fn package_name(path: &str) -> &str {
    let mut parts = path.rsplit('/');
    let last = parts.find(|part| !is_version(part)).unwrap_or(path);
    let mut words = last.trim_start_matches("go-").split(['.', '-']);
    words.next().unwrap_or(last)
}

fn is_version(part: &str) -> bool {
    let number = part.strip_prefix('v');
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}
