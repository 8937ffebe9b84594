//! `import`, `from … import` and `__all__`.

use sliver_model::{EdgeKind, Expr, ExprId, Record, Space};
use sliver_syntax::Node;

use super::Extractor;

impl<'t> Extractor<'t> {
    pub(super) fn import(&mut self, node: Node<'t>) {
        self.explain_names_in(node);
        for entry in node.fields("name") {
            let specifier = entry.field("name").unwrap_or(entry);
            let module = self.out.import(specifier.text());
            self.out.site(EdgeKind::Imports, module, specifier.span());
            if let Some(alias) = entry.field("alias") {
                self.out.bind_from(alias.text(), module, node.start());
            } else if let Some(top) = specifier.first() {
                // `import a.b` binds `a`.
                let package = self.out.import(top.text());
                self.out.bind_from(top.text(), package, node.start());
            }
        }
    }

    pub(super) fn import_from(&mut self, node: Node<'t>) {
        let Some(specifier) = node.field("module_name") else {
            return;
        };
        self.explain_names_in(node);
        let module = self.out.import(specifier.text());
        if node.has("wildcard_import") {
            self.out.site(EdgeKind::Imports, module, specifier.span());
            self.import_star(module);
        }
        for entry in node.fields("name") {
            let name = entry.field("name").unwrap_or(entry);
            // `from a import b` loads `a/b.py` if there is one.
            let submodule = self
                .out
                .import(&child_module(specifier.text(), name.text()));
            let loaded = self.out.shared(Expr::FirstFound(vec![submodule, module]));
            self.out.site(EdgeKind::Imports, loaded, specifier.span());

            let value = self.out.member(module, name.text(), Space::ANY);
            self.out.site(EdgeKind::ImportsName, value, name.span());
            let bound = entry.field("alias").unwrap_or(name);
            self.out.bind_from(bound.text(), value, node.start());
        }
    }

    fn import_star(&mut self, module: ExprId) {
        // As a spread, the module gives only what a star takes.
        let taken = self.out.record(Record {
            fields: Vec::new(),
            spreads: vec![module],
        });
        self.out.open(taken);
        self.out.interface.provider_modules.push(module);
    }

    /// Reads an assignment to `__all__`. Each string in it exports a name, and so is a use of that.
    pub(super) fn star_names(&mut self, assignment: Node<'t>) {
        let mut names = self.out.interface.star_names.take().unwrap_or_default();
        for node in assignment.descendants() {
            if node.is("string_content") {
                names.push(node.text().into());
                // The list may come first, but it means what the names are at the module's end.
                let exported = self.out.name_at(node.text(), Space::ANY, u32::MAX);
                self.out.site(EdgeKind::ImportsName, exported, node.span());
            }
        }
        self.out.interface.star_names = Some(names);
    }

    /// The parts of a module's name, and aliases, are not mentions of symbols.
    pub(super) fn explain_names_in(&mut self, import: Node<'t>) {
        for node in import.descendants() {
            if node.is("identifier") {
                self.out.explain(node.text());
            }
        }
    }
}

fn child_module(parent: &str, name: &str) -> String {
    if parent.ends_with('.') {
        format!("{parent}{name}")
    } else {
        format!("{parent}.{name}")
    }
}
