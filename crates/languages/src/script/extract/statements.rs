//! Statements, and the scopes that they open.

use sliver_model::{NOTHING, UNKNOWN};
use sliver_syntax::{Node, ScopeKind, Truth, Typing};

use super::{Script, patterns::Declare};

impl<'t> Script<'t> {
    /// Reads the statements of a block, or of the file.
    pub(super) fn statements(&mut self, block: Node<'t>) {
        for child in block.tokens() {
            if !child.is_comment() {
                self.visit(child);
            } else if self.is_javascript {
                self.jsdoc_declarations(child);
            }
        }
    }

    /// Reads a statement, or an expression whose value is not needed.
    pub(super) fn visit(&mut self, node: Node<'t>) {
        match node.kind() {
            "import_statement" => self.import(node),
            "import_alias" => self.import_alias(node),
            "export_statement" => self.export(node),
            "function_declaration" | "generator_function_declaration" | "function_signature" => {
                self.function_declaration(node);
            }
            "class_declaration" | "abstract_class_declaration" => self.class_declaration(node),
            "interface_declaration" => self.interface(node),
            "type_alias_declaration" => self.type_alias(node),
            "enum_declaration" => self.enumeration(node),
            "internal_module" | "module" => self.namespace(node),
            "lexical_declaration" | "variable_declaration" => {
                for declarator in node.children() {
                    self.declarator(declarator);
                }
            }
            "statement_block" | "for_statement" | "switch_body" => {
                self.out.enter(ScopeKind::Hoisted);
                self.statements(node);
                self.out.leave();
            }
            "ambient_declaration" => self.ambient_declaration(node),
            "for_in_statement" => self.for_in_or_of(node),
            "catch_clause" => self.catch_clause(node),
            "if_statement" => self.if_statement(node),
            "return_statement" => self.return_statement(node),
            "expression_statement" | "else_clause" | "switch_case" | "ERROR" => {
                self.visit_children(node)
            }
            _ => {
                self.value(node);
            }
        }
    }

    pub(super) fn visit_children(&mut self, node: Node<'t>) {
        for child in node.children() {
            self.visit(child);
        }
    }

    pub(super) fn visit_field(&mut self, node: Node<'t>, field: &'static str) {
        for child in node.fields(field) {
            self.visit(child);
        }
    }

    fn for_in_or_of(&mut self, node: Node<'t>) {
        self.out.enter(ScopeKind::Hoisted);
        let items = self.value_of(node, "right");
        let item = if node.field_text("operator") == "of" {
            self.element(items)
        } else {
            UNKNOWN
        };
        if let Some(left) = node.field("left") {
            let declares = node.field("kind").is_some();
            if declares {
                self.pattern(left, item, Declare::Variable(Typing::Open));
            } else {
                self.pattern(left, item, Declare::Assignment);
            }
        }
        self.visit_field(node, "body");
        self.out.leave();
    }

    fn catch_clause(&mut self, node: Node<'t>) {
        self.out.enter(ScopeKind::Hoisted);
        if let Some(parameter) = node.field("parameter") {
            self.pattern(parameter, UNKNOWN, Declare::Variable(Typing::Fixed));
        }
        self.visit_field(node, "body");
        self.out.leave();
    }

    fn if_statement(&mut self, node: Node<'t>) {
        let (Some(condition), Some(then)) = (node.field("condition"), node.field("consequence"))
        else {
            return;
        };
        self.value(condition);
        self.narrow(condition, Truth::Holds, then.start()..then.end());
        // The rest of the block runs only if the condition failed, when its branch jumps away.
        let otherwise_end = if ends_in_jump(then) {
            node.parent().end()
        } else {
            node.end()
        };
        self.narrow(condition, Truth::Fails, then.end()..otherwise_end);
        self.visit(then);
        self.visit_field(node, "alternative");
    }

    fn return_statement(&mut self, node: Node<'t>) {
        let value = match node.first() {
            Some(value) => self.returned_value(value),
            None => NOTHING,
        };
        self.frame.returns.push(value);
    }
}

fn ends_in_jump(statement: Node) -> bool {
    if statement.is("statement_block") {
        return statement.children().last().is_some_and(is_jump);
    }
    is_jump(statement)
}

fn is_jump(statement: Node) -> bool {
    matches!(
        statement.kind(),
        "return_statement" | "throw_statement" | "continue_statement" | "break_statement"
    )
}
