//! Imports and exports, in ES modules and CommonJS.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Kind, Space};

use super::{Script, bare, is_function, statement_of};
use sliver_syntax::Node;

/// The specifier of `require("…")` or `import("…")`.
fn specifier(call: Node) -> Option<Node> {
    let is_literal = |argument: &Node| {
        argument.is("string")
            || argument.is("template_string") && !argument.has("template_substitution")
    };
    call.items("arguments")
        .next()
        .filter(is_literal)
        .filter(|_| matches!(call.field_text("function"), "require" | "import"))
}

/// Whether a value is a module or one of its exports.
pub fn is_imported(node: Node) -> bool {
    let node = bare(node);
    match node.kind() {
        "await_expression" => node.first().is_some_and(is_imported),
        "member_expression" => node.field("object").is_some_and(is_imported),
        _ => specifier(node).is_some(),
    }
}

pub fn assigns_whole_module(node: Node) -> bool {
    node.is("assignment_expression")
        && (node.field_text("left") == "module.exports"
            || node.field("right").is_some_and(assigns_whole_module))
}

impl<'t> Script<'t> {
    pub(super) fn module_named(&mut self, specifier: &str, line: u32) -> ExprId {
        let module = self
            .out
            .import(if specifier.is_empty() { "." } else { specifier });
        self.out
            .site(EdgeKind::Imports, module, sliver_model::Span::implied(line))
    }

    fn source_of(&mut self, node: Node<'t>) -> Option<ExprId> {
        node.field("source")
            .map(|source| self.module_named(source.unquoted(), source.line()))
    }

    pub(super) fn imported_module(&mut self, call: Node<'t>) -> Option<ExprId> {
        let module = self.module_named(specifier(call)?.unquoted(), call.line());
        Some(if call.field_text("function") == "import" {
            self.out.builtin("Promise", vec![module])
        } else {
            module
        })
    }

    pub(super) fn is_own_module(&self, node: Node<'t>) -> bool {
        matches!(node.text(), "exports" | "module.exports")
            && self.out.bound("exports", Space::VALUE).is_none()
    }

    pub(super) fn import(&mut self, node: Node<'t>) {
        let required = node.child("import_require_clause");
        let Some(module) = self.source_of(required.unwrap_or(node)) else {
            return;
        };
        for clause in required
            .or(node.child("import_clause"))
            .into_iter()
            .flat_map(Node::children)
        {
            match clause.kind() {
                "identifier" if required.is_some() => {
                    self.out.bind(clause.text(), Space::ANY, module)
                }
                "identifier" => self.bind_import(clause.text(), module, "default"),
                "namespace_import" => {
                    self.out
                        .bind(clause.first().map_or("", Node::text), Space::ANY, module)
                }
                "named_imports" => {
                    for entry in clause.children() {
                        let name = entry.field("name").map_or("", Node::unquoted);
                        self.bind_import(
                            entry.field("alias").map_or(name, Node::text),
                            module,
                            name,
                        );
                    }
                }
                _ => {}
            }
        }
    }

    /// One import brings both the value and the type of that name, which may be different symbols.
    pub(super) fn bind_import(&mut self, local: &str, module: ExprId, exported: &str) {
        for space in [Space::VALUE, Space::TYPE] {
            let value = self.out.member(module, exported, space);
            self.out.bind(local, space, value);
        }
    }

    pub(super) fn import_alias(&mut self, node: Node<'t>) {
        if let [name, target] = node.children().collect::<Vec<_>>()[..] {
            let value = self.type_name(target);
            self.out.bind(name.text(), Space::ANY, value);
        }
    }

    pub(super) fn export(&mut self, node: Node<'t>) {
        let is_top_level = self.out.owner.is_none();
        if let Some(declaration) = node.field("declaration") {
            let first = self.out.interface.defs.len();
            self.visit(declaration);
            for def in (first..self.out.interface.defs.len())
                .map(DefId::new)
                .filter(|_| is_top_level)
            {
                let declared = self.out.interface.def(def);
                if declared.parent.is_none() {
                    let (name, space) = (
                        if node.has("default") {
                            "default".into()
                        } else {
                            declared.name.clone()
                        },
                        declared.space,
                    );
                    let value = self.out.shared(Expr::Def(def));
                    self.out.interface.exports.push(&name, space, value);
                }
            }
        } else if !is_top_level {
        } else if let Some(value) = node.field("value") {
            self.export_value("default", node, value);
        } else if node.has("=") {
            self.out.interface.module_value = node
                .first()
                .map(|value| self.exported_value("default", node, value, Space::ANY));
        } else {
            self.export_list(node);
        }
    }

    fn export_list(&mut self, node: Node<'t>) {
        let source = self.source_of(node);
        match (
            node.child("export_clause"),
            node.child("namespace_export").and_then(Node::first),
            source,
        ) {
            (Some(clause), ..) => {
                for (entry, name) in clause
                    .children()
                    .filter_map(|entry| Some((entry, entry.field("name")?)))
                {
                    for space in [Space::VALUE, Space::TYPE] {
                        let value = match source {
                            Some(module) => self.out.member(module, name.unquoted(), space),
                            None => self.out.name(name, space),
                        };
                        self.out.interface.exports.push(
                            entry.field("alias").unwrap_or(name).unquoted(),
                            space,
                            value,
                        );
                    }
                }
            }
            (_, Some(name), Some(module)) => {
                self.out
                    .interface
                    .exports
                    .push(name.unquoted(), Space::ANY, module)
            }
            (.., Some(module)) => self.out.interface.exports.spreads.push(module),
            _ => {}
        }
    }

    fn export_value(&mut self, name: &str, statement: Node<'t>, value: Node<'t>) -> ExprId {
        let exported = self.exported_value(name, statement, value, Space::ANY);
        self.out.interface.exports.push(name, Space::ANY, exported);
        exported
    }

    /// What an export stands for: the symbol that the value names, or a new one.
    fn exported_value(
        &mut self,
        name: &str,
        statement: Node<'t>,
        value: Node<'t>,
        space: Space,
    ) -> ExprId {
        let inner = bare(value);
        if inner.is("identifier") {
            return self.out.name(inner, space);
        }
        if is_imported(inner)
            || matches!(inner.kind(), "member_expression" | "assignment_expression")
        {
            return self.value(inner);
        }
        let own_name = inner
            .field("name")
            .filter(|_| name == "default" && (is_function(inner) || inner.is("class")));
        let def = self.named_value(
            own_name.map_or(name, Node::text),
            Kind::Constant,
            statement,
            None,
            Some(value),
            false,
        );
        self.out.shared(Expr::Def(def))
    }

    pub(super) fn commonjs_export(
        &mut self,
        node: Node<'t>,
        left: Node<'t>,
        right: Node<'t>,
    ) -> Option<ExprId> {
        let mut statement = node;
        while statement.parent().is("assignment_expression") {
            statement = statement.parent();
        }
        let (is_statement, statement) = (
            statement.parent().is("expression_statement"),
            statement_of(statement),
        );
        if self.is_own_module(left) {
            let value = match right.is("object") || !is_statement {
                true => self.value(right),
                false => self.exported_value("default", statement, right, Space::VALUE),
            };
            self.out.interface.module_value = Some(value);
            return Some(value);
        }
        left.field("object")
            .filter(|object| self.is_own_module(*object))?;
        // Compilers first set every export to `void 0`.
        if right.text().ends_with("void 0") {
            return Some(sliver_model::NOTHING);
        }
        Some(self.export_value(left.field("property")?.text(), statement, right))
    }
}
