//! Imports: `import` statements, `import()` and `require()`.

use sliver_model::{EdgeKind, ExprId, Space, Span};
use sliver_syntax::Node;

use super::{
    Script,
    nodes::{first_argument, unquoted_name, unwrapped},
};

impl<'t> Script<'t> {
    pub(super) fn import(&mut self, node: Node<'t>) {
        if let Some(clause) = node.child("import_require_clause") {
            return self.import_require(clause);
        }
        let Some(module) = self.source_module(node) else {
            return;
        };
        let Some(clause) = node.child("import_clause") else {
            return;
        };
        for part in clause.children() {
            match part.kind() {
                "identifier" => self.bind_import(part.text(), module, "default"),
                "namespace_import" => self.bind_module(part, module),
                "named_imports" => self.named_imports(part, module),
                _ => {}
            }
        }
    }

    /// Reads `import name = require("…")`.
    fn import_require(&mut self, clause: Node<'t>) {
        if let Some(module) = self.source_module(clause) {
            self.bind_module(clause, module);
        }
    }

    /// Binds the name that a clause gives to a whole module.
    fn bind_module(&mut self, clause: Node<'t>, module: ExprId) {
        if let Some(name) = clause.child("identifier") {
            self.out.bind(name.text(), Space::ANY, module);
        }
    }

    fn named_imports(&mut self, list: Node<'t>, module: ExprId) {
        for entry in list.children() {
            let exported = unquoted_name(entry);
            let local = entry.field("alias").map_or(exported, Node::text);
            self.bind_import(local, module, exported);
        }
    }

    /// One import brings both the value and the type of that name, which may be different symbols.
    pub(super) fn bind_import(&mut self, local: &str, module: ExprId, exported: &str) {
        for space in [Space::VALUE, Space::TYPE] {
            let value = self.out.member(module, exported, space);
            self.out.bind(local, space, value);
        }
    }

    /// Reads `import Name = Namespace.Member`.
    pub(super) fn import_alias(&mut self, node: Node<'t>) {
        let mut parts = node.children();
        if let (Some(name), Some(target)) = (parts.next(), parts.next()) {
            let value = self.type_name(target);
            self.out.bind(name.text(), Space::ANY, value);
        }
    }

    /// The module after the `from` of an import or an export.
    pub(super) fn source_module(&mut self, node: Node<'t>) -> Option<ExprId> {
        let source = node.field("source")?;
        Some(self.module_named(source.unquoted(), source.line()))
    }

    /// The value of a call, if it is `require("…")` or `import("…")`.
    pub(super) fn imported_module(&mut self, call: Node<'t>) -> Option<ExprId> {
        let module = self.module_named(specifier(call)?.unquoted(), call.line());
        if call.field_text("function") == "import" {
            return Some(self.out.builtin("Promise", vec![module]));
        }
        Some(module)
    }

    /// Records the import of a module, and gives that module.
    pub(super) fn module_named(&mut self, specifier: &str, line: u32) -> ExprId {
        let path = if specifier.is_empty() { "." } else { specifier };
        let module = self.out.import(path);
        self.out
            .site(EdgeKind::Imports, module, Span::implied(line))
    }
}

/// Whether a value is a module, or one of its exports.
pub fn is_imported(node: Node) -> bool {
    let node = unwrapped(node);
    match node.kind() {
        "await_expression" => node.first().is_some_and(is_imported),
        "member_expression" => node.field("object").is_some_and(is_imported),
        _ => specifier(node).is_some(),
    }
}

/// The specifier of `require("…")` or `import("…")`.
fn specifier(call: Node) -> Option<Node> {
    if !matches!(call.field_text("function"), "require" | "import") {
        return None;
    }
    first_argument(call).filter(|argument| is_plain_string(*argument))
}

fn is_plain_string(node: Node) -> bool {
    node.is("string") || node.is("template_string") && !node.has("template_substitution")
}
