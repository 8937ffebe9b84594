//! Exports, in ES modules and in CommonJS.

use sliver_model::{EdgeKind, Expr, ExprId, Kind, NOTHING, Space};
use sliver_syntax::Node;

use super::{
    Script,
    assignments::Assignment,
    imports::is_imported,
    nodes::{first_argument, is_function_or_class, name_span, statement_of, unwrapped},
    variables::{NamedValue, Naming},
};

pub const DEFAULT: &str = "default";
/// Functions that return a component which only renders the one that they are given.
const COMPONENT_WRAPPERS: [&str; 3] = ["memo", "forwardRef", "observer"];

impl<'t> Script<'t> {
    pub(super) fn export(&mut self, node: Node<'t>) {
        if self.out.owner.is_some() {
            return self.export_in_namespace(node);
        }
        if let Some(declaration) = node.field("declaration") {
            self.export_declaration(node, declaration);
        } else if let Some(value) = node.field("value") {
            self.export_default(node, value);
        } else if node.has("=")
            && let Some(value) = node.first()
        {
            let whole = self.exported_value(DEFAULT, node, value);
            self.out.interface.module_value = Some(whole);
        } else {
            self.export_list(node);
        }
    }

    fn export_default(&mut self, statement: Node<'t>, value: Node<'t>) {
        let mut exported = self.exported_value(DEFAULT, statement, value);
        // The wrapper has no name of its own, so its users are users of what it wraps.
        if let Some(component) = wrapped_component(value) {
            let component = self.out.name(component, Space::VALUE);
            exported = self.out.add(Expr::FirstFound(vec![component, exported]));
        }
        if !value.is("identifier") {
            return self
                .out
                .interface
                .exports
                .push(DEFAULT, Space::ANY, exported);
        }
        // A name exports both its value and its type, which may be different symbols.
        let named_type = self.out.name(value, Space::TYPE);
        let exports = &mut self.out.interface.exports;
        exports.push(DEFAULT, Space::VALUE, exported);
        exports.push(DEFAULT, Space::TYPE, named_type);
    }

    /// All that a namespace declares counts as its members, so there is nothing to record but uses.
    fn export_in_namespace(&mut self, node: Node<'t>) {
        let source = self.source_module(node);
        self.visit_field(node, "declaration");
        self.visit_field(node, "value");
        for entry in node
            .child("export_clause")
            .into_iter()
            .flat_map(Node::children)
        {
            if let Some(name) = entry.field("name") {
                self.export_site(name, source);
            }
        }
    }

    /// Exports each top-level symbol that a declaration defines.
    fn export_declaration(&mut self, statement: Node<'t>, declaration: Node<'t>) {
        let count_before = self.out.interface.defs.len();
        self.visit(declaration);
        for id in self.out.interface.def_ids().skip(count_before) {
            let def = self.out.interface.def(id);
            if def.parent.is_some() {
                continue;
            }
            let space = def.space;
            let name = if statement.has("default") {
                DEFAULT.into()
            } else {
                def.name.clone()
            };
            let value = self.symbol(id);
            self.out.interface.exports.push(&name, space, value);
        }
    }

    /// Reads `export { … }`, `export * as name` and `export *`.
    fn export_list(&mut self, node: Node<'t>) {
        let source = self.source_module(node);
        if let Some(clause) = node.child("export_clause") {
            for entry in clause.children() {
                self.export_entry(entry, source);
            }
        } else if let Some(module) = source {
            let exports = &mut self.out.interface.exports;
            match node.child("namespace_export").and_then(Node::first) {
                Some(name) => {
                    exports.push(name.unquoted(), Space::ANY, module);
                    self.out.explain(name.unquoted());
                }
                None => exports.spreads.push(module),
            }
        }
    }

    fn export_entry(&mut self, entry: Node<'t>, source: Option<ExprId>) {
        let Some(name) = entry.field("name") else {
            return;
        };
        let exported = entry.field("alias").unwrap_or(name).unquoted();
        self.out.explain(exported);
        self.export_site(name, source);
        for space in [Space::VALUE, Space::TYPE] {
            let value = match source {
                Some(module) => self.out.member(module, name.unquoted(), space),
                None => self.out.name(name, space),
            };
            self.out.interface.exports.push(exported, space, value);
        }
    }

    /// Records the use of a name that is exported, from `source` or from this file.
    fn export_site(&mut self, name: Node<'t>, source: Option<ExprId>) {
        match source {
            Some(module) => self.imports_name(module, name.unquoted(), name_span(name)),
            None => {
                self.exported_name(name);
            }
        }
    }

    /// What a name of this file stands for when it is exported: a value, or else a type.
    fn exported_name(&mut self, name: Node<'t>) -> ExprId {
        let mut named = self.out.name(name, Space::VALUE);
        if !self.is_javascript {
            let named_type = self.out.name(name, Space::TYPE);
            named = self.out.add(Expr::FirstFound(vec![named, named_type]));
        }
        self.out.site(EdgeKind::ImportsName, named, name.span())
    }

    fn export_value(&mut self, name: &'t str, statement: Node<'t>, value: Node<'t>) -> ExprId {
        self.out.explain(name);
        let exported = self.exported_value(name, statement, value);
        self.out.interface.exports.push(name, Space::ANY, exported);
        exported
    }

    /// What an export stands for: the symbol that its value names, or a new one.
    fn exported_value(&mut self, name: &'t str, statement: Node<'t>, value: Node<'t>) -> ExprId {
        let inner = unwrapped(value);
        if inner.is("identifier") {
            self.cast_types(value);
            return self.exported_name(inner);
        }
        if is_imported(inner) || inner.is("member_expression") || inner.is("assignment_expression")
        {
            self.cast_types(value);
            return self.value(inner);
        }
        let name = match inner.field("name") {
            Some(own_name) if name == DEFAULT && is_function_or_class(inner) => own_name.text(),
            _ => name,
        };
        let def = self.named_value(NamedValue {
            name,
            kind: Kind::Constant,
            statement,
            annotation: None,
            value: Some(value),
            naming: Naming::OutOfScope,
        });
        self.symbol(def)
    }

    /// The value of an assignment, if it is to `module.exports` or to a member of that.
    pub(super) fn commonjs_export(&mut self, assignment: Assignment<'t>) -> Option<ExprId> {
        let Assignment { node, left, right } = assignment;
        if self.is_own_module(left) {
            self.explain_words(left);
            return Some(self.export_whole_module(assignment));
        }
        if !self.is_own_module(left.field("object")?) {
            return None;
        }
        self.explain_words(left);
        // Compilers first set every export to `void 0`.
        if right.text().ends_with("void 0") {
            return Some(NOTHING);
        }
        let name = left.field("property")?.text();
        let statement = statement_of(outermost_assignment(node));
        Some(self.export_value(name, statement, right))
    }

    fn export_whole_module(&mut self, assignment: Assignment<'t>) -> ExprId {
        let Assignment { node, right, .. } = assignment;
        let chain = outermost_assignment(node);
        let value = if right.is("object") || !chain.parent().is("expression_statement") {
            self.value(right)
        } else {
            self.exported_value(DEFAULT, statement_of(chain), right)
        };
        self.out.interface.module_value = Some(value);
        value
    }

    /// Accounts for each word of `module.exports.name`, which declares a name and uses none.
    fn explain_words(&mut self, target: Node<'t>) {
        for word in target.text().split('.') {
            self.out.explain(word);
        }
    }

    pub(super) fn is_own_module(&self, node: Node<'t>) -> bool {
        matches!(node.text(), "exports" | "module.exports")
            && self.out.bound("exports", Space::VALUE).is_none()
    }
}

/// Whether a value is `module.exports = …`, or a chain of assignments that holds that.
pub fn assigns_whole_module(node: Node) -> bool {
    let node = unwrapped(node);
    node.is("assignment_expression")
        && (node.field_text("left") == "module.exports"
            || node.field("right").is_some_and(assigns_whole_module))
}

/// The whole of `a = b = c`, from any assignment in it.
fn outermost_assignment(mut node: Node) -> Node {
    while node.parent().is("assignment_expression") {
        node = node.parent();
    }
    node
}

/// The `Row` of `memo(Row)` or `React.memo(forwardRef(Row))`.
fn wrapped_component(value: Node) -> Option<Node> {
    let call = unwrapped(value);
    let wrapper = call.field("function")?.text().trim_start_matches("React.");
    if !COMPONENT_WRAPPERS.contains(&wrapper) {
        return None;
    }
    let argument = first_argument(call)?;
    if argument.is("identifier") {
        return Some(argument);
    }
    wrapped_component(argument)
}
