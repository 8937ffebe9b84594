//! Passes each node to the code that reads its kind, and reads statements.

use sliver_model::{EdgeKind, Expr, Space};
use sliver_syntax::{Nesting, Node};

use super::{
    Extractor, Holder,
    declarations::is_deduced,
    declarators::{Declarator, is_const},
    names::Path,
};

impl<'t> Extractor<'t> {
    pub(super) fn visit(&mut self, node: Node<'t>) {
        self.catch_up(node.start());
        match node.kind() {
            "function_definition" => self.function_definition(node),
            "declaration" | "field_declaration" => self.declaration(node),
            "type_definition" => self.typedef(node),
            "alias_declaration" => self.type_alias(node),
            "template_declaration" => self.template(node),
            "namespace_definition" => self.namespace(node),
            "namespace_alias_definition" => self.namespace_alias(node),
            "using_declaration" => self.using(node),
            "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
                self.type_statement(node);
            }
            "type_descriptor" | "type_identifier" | "template_type" => {
                self.type_of(node);
            }
            "compound_statement" => self.held_by(Holder::Function, |this| {
                this.in_block(|this| this.visit_children(node));
            }),
            "if_statement" | "for_statement" | "while_statement" | "switch_statement" => {
                self.in_block(|this| this.visit_children(node));
            }
            "for_range_loop" => self.in_block(|this| this.range_loop(node)),
            "catch_clause" | "requires_expression" => self.in_block(|this| {
                this.parameters(node);
                this.visit_field(node, "body");
                this.visit_field(node, "requirements");
            }),
            "return_statement" => {
                let value = self.value_of(node.first());
                self.returns.push(value);
            }
            "field_initializer" => self.member_initializer(node),
            "statement_identifier" => self.out.explain(node.text()),
            "attribute_declaration" | "attribute_specifier" => {}
            "declaration_list" | "expression_statement" => self.visit_children(node),
            _ => {
                self.value(node);
            }
        }
    }

    fn range_loop(&mut self, node: Node<'t>) {
        self.visit_field(node, "initializer");
        let range = self.value_of(node.field("right"));
        let declarator = Declarator::of(node.field("declarator"));
        let item = if is_deduced(node) {
            let item = self.out.through(range, &["begin", "operator*"]);
            self.out.inferred([item])
        } else {
            let base = self.type_in(node);
            self.wrapped(base, &declarator.layers)
        };
        let item = if is_const(node) {
            self.constant(item)
        } else {
            item
        };
        if let Some(name) = declarator.name {
            self.declare_local(name, item);
        }
        self.visit_field(node, "body");
    }

    /// `size_(size)` or `Base(size)` after a constructor's head. No parameter hides that name.
    fn member_initializer(&mut self, node: Node<'t>) {
        let mut children = node.children();
        let Some(path) = children.next().map(Path::of) else {
            return;
        };
        let class = self.meaning(&path, Space::TYPE);
        let field = self.out.member(self.this, path.name.text(), Space::VALUE);
        let named = self.out.add(Expr::FirstFound(vec![field, class]));
        self.out.site(EdgeKind::References, named, path.name.span());
        self.type_args(path.type_args);
        for arguments in children {
            self.visit(arguments);
        }
    }
}
