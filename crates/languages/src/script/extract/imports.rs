//! Imports: `import` statements, `import()` and `require()`.

use sliver_model::{EdgeKind, Expr, ExprId, Space, Span};
use sliver_syntax::Node;

use super::{
    Script, VALUE_AND_TYPE,
    exports::DEFAULT,
    nodes::{first_argument, is_plain_string, name_span, unwrapped},
    patterns::Declare,
};

/// Nuxt's modules of all that it auto-imports. A name from them means what it would without them.
const VIRTUAL_MODULES: &[&str] = &["#imports", "#components"];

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
                "identifier" => {
                    self.bind_import(part.text(), module, DEFAULT);
                    self.imports_name(module, DEFAULT, part.span());
                }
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
            self.out.explain(name.text());
            self.out.bind(name.text(), Space::ANY, module);
        }
    }

    fn named_imports(&mut self, list: Node<'t>, module: ExprId) {
        let source = list.parent().parent().field("source");
        let is_virtual = source.is_some_and(|source| VIRTUAL_MODULES.contains(&source.unquoted()));
        for entry in list.children() {
            let Some(name) = entry.field("name") else {
                continue;
            };
            let local = entry.field("alias").unwrap_or(name).text();
            if is_virtual {
                let named = self.out.name(name, VALUE_AND_TYPE);
                if local != name.text() {
                    self.out.explain(local);
                    let global = self
                        .out
                        .shared(Expr::Global(name.text().into(), VALUE_AND_TYPE));
                    self.out.bind(local, VALUE_AND_TYPE, global);
                }
                self.out.site(EdgeKind::ImportsName, named, name.span());
                continue;
            }
            self.bind_import(local, module, name.unquoted());
            self.imports_name(module, name.unquoted(), name_span(name));
        }
    }

    /// Records that an import or a re-export takes a name from a module.
    pub(super) fn imports_name(&mut self, module: ExprId, name: &str, span: Span) {
        let member = self.out.member(module, name, VALUE_AND_TYPE);
        self.out.site(EdgeKind::ImportsName, member, span);
    }

    /// Reads `pattern = require("…")`, whose names stand for what the module exports.
    pub(super) fn import_declarator(&mut self, declarator: Node<'t>, pattern: Node<'t>) {
        let imported = self.value_of(declarator, "value");
        self.type_in_field(declarator, "type");
        // The name takes whatever the module has set `module.exports` to.
        let is_whole_module = matches!(self.out.interface.expr(imported), Expr::Import(_));
        if is_whole_module && pattern.is("identifier") {
            self.out
                .site(EdgeKind::ImportsName, imported, pattern.span());
        }
        self.pattern(pattern, imported, Declare::Import);
    }

    /// One import brings both the value and the type of that name, which may be different symbols.
    pub(super) fn bind_import(&mut self, local: &str, module: ExprId, exported: &str) {
        self.out.explain(local);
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
            self.out.explain(name.text());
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
        let function = call.field_text("function");
        self.out.explain(function);
        if is_handed_on(call) {
            self.out
                .site(EdgeKind::References, module, Span::implied(call.line()));
        }
        if function == "require" {
            return Some(module);
        }
        if is_loader_result(call) {
            self.imports_name(module, DEFAULT, Span::implied(call.line()));
        }
        Some(self.out.builtin("Promise", vec![module]))
    }

    /// Records the import of a module on the given line, and gives that module.
    pub(super) fn module_named(&mut self, specifier: &str, line: u32) -> ExprId {
        let path = if specifier.is_empty() { "." } else { specifier };
        let module = self.out.import(path);
        let written = self.out.span_of(specifier).unwrap_or_default();
        self.out
            .site(EdgeKind::Imports, module, Span { line, ..written })
    }
}

/// Whether a loaded module is used on the spot as a whole, as in `app.use(require("./auth"))` or
/// `import("./page").then(show)`. A module that is bound to a name, or that is called, gets its
/// site there.
fn is_handed_on(call: Node) -> bool {
    let parent = call.parent();
    match parent.kind() {
        "await_expression" | "parenthesized_expression" => is_handed_on(parent),
        "member_expression" => {
            // A callback that is written in place has sites of its own for what it takes.
            let callback = first_argument(parent.parent());
            parent.field_text("property") == "then"
                && callback.is_some_and(|callback| !callback.is("arrow_function"))
        }
        "arguments" | "array" | "pair" | "spread_element" | "assignment_expression" => true,
        _ => false,
    }
}

/// Whether a node is `require("…")`.
pub(super) fn is_require(node: Node) -> bool {
    node.field_text("function") == "require" && specifier(node).is_some()
}

/// Whether `import("…")` is all that a function does, as in `lazy(() => import("./Page"))`.
/// Frameworks call such a loader, and use the default export of its module.
fn is_loader_result(call: Node) -> bool {
    let parent = call.parent();
    match parent.kind() {
        "await_expression" | "parenthesized_expression" => is_loader_result(parent),
        kind => kind == "arrow_function" || kind == "return_statement",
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
