//! `import` and `from … import`.

use sliver_model::{EdgeKind, Expr, Space};

use super::Python;
use sliver_syntax::Node;

impl<'t> Python<'t> {
    pub(super) fn import(&mut self, node: Node<'t>) {
        for entry in node.fields("name") {
            let dotted = entry.field("name").unwrap_or(entry).text();
            let module = self.out.import(dotted);
            self.out.site(EdgeKind::Imports, module, entry.span());
            let package = dotted.split('.').next().unwrap_or(dotted);
            let (name, value) = entry.field("alias").map_or_else(
                || (package, self.out.import(package)),
                |alias| (alias.text(), module),
            );
            self.out.bind_from(name, value, node.start());
        }
    }

    pub(super) fn import_from(&mut self, node: Node<'t>) {
        let dotted = node.field_text("module_name");
        let module = self.out.import(dotted);
        if node.has("wildcard_import") {
            self.out.site(EdgeKind::Imports, module, node.span());
            // As a spread, the module gives only what a star takes.
            let taken = self.out.record(sliver_model::Record {
                fields: Vec::new(),
                spreads: vec![module],
            });
            self.out.open(taken);
        }
        for entry in node.fields("name") {
            let name = entry.field("name").unwrap_or(entry).text();
            let submodule = self
                .out
                .import(&[dotted, name].join(if dotted.ends_with('.') { "" } else { "." }));
            let imported = self.out.shared(Expr::FirstFound(vec![submodule, module]));
            self.out.site(EdgeKind::Imports, imported, node.span());
            let value = self.out.member(module, name, Space::ANY);
            self.out.bind_from(
                entry.field("alias").map_or(name, Node::text),
                value,
                node.start(),
            );
        }
    }
}
