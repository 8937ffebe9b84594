//! Turns a Go file into facts. This file sends each node to the module that reads its kind.

mod conversions;
mod declarations;
mod expressions;
mod functions;
mod imports;
mod literals;
mod routers;
mod statements;
mod types;

use conversions::Conversions;
use sliver_model::{ExprId, Facts, ModulePath, UNKNOWN};
use sliver_syntax::{Builder, Grammar, Nesting, Node, Reassignments};

pub(super) static GRAMMAR: Grammar = Grammar::with_openers(
    || tree_sitter_go::LANGUAGE.into(),
    &["func ", "type ", "var ", "const "],
);

pub fn extract(text: &str) -> Facts {
    walk(text, Conversions::AreSkipped)
}

pub fn with_conversions(text: &str) -> Facts {
    walk(text, Conversions::AreSites)
}

fn walk(text: &str, conversions: Conversions) -> Facts {
    let tree = GRAMMAR.parse(text, text.as_bytes());
    let mut out = Builder::new(text);
    // What the other files of the package declare is in scope without an import.
    let package = out.module(ModulePath::Own);
    out.open(package);
    out.problem = tree.problem.clone();
    let mut extractor = Extractor {
        out,
        last_returned: UNKNOWN,
        reassignments: Reassignments::under(tree.root(), statements::is_assigned),
        conversions,
        results: UNKNOWN,
    };
    extractor.visit_children(tree.root());
    extractor.out.finish()
}

struct Extractor {
    out: Builder,
    /// The first result of the latest `return` in the function being read.
    last_returned: ExprId,
    reassignments: Reassignments,
    conversions: Conversions,
    /// What the function around the current place is declared to return.
    results: ExprId,
}

impl Extractor {
    fn visit(&mut self, node: Node) {
        match node.kind() {
            "package_clause" => self.package_clause(node),
            "import_spec" => self.import(node),
            "function_declaration" => self.function(node),
            "method_declaration" => self.method(node),
            "type_spec" | "type_alias" => self.type_declaration(node),
            "var_spec" | "const_spec" if self.out.at_top_level() => self.package_variables(node),
            "var_spec" | "const_spec" => self.local_variables(node),
            "short_var_declaration" | "receive_statement" if node.has(":=") => {
                self.short_declaration(node);
            }
            "range_clause" if node.has(":=") => self.range_clause(node),
            "return_statement" if self.conversions == Conversions::AreSites => {
                self.converting_return(node)
            }
            "assignment_statement" if self.conversions == Conversions::AreSites => {
                self.converting_assignment(node)
            }
            "assignment_statement" => self.assignment(node),
            "return_statement" => self.return_statement(node),
            "label_name" => self.out.explain(node.text()),
            "type_switch_statement" => self.in_block(|this| this.type_switch(node)),
            "block"
            | "if_statement"
            | "for_statement"
            | "expression_switch_statement"
            | "expression_case"
            | "default_case"
            | "communication_case" => self.in_block(|this| this.visit_children(node)),
            _ => {
                self.value(node);
            }
        }
    }

    fn visit_children(&mut self, node: Node) {
        for child in node.children() {
            self.visit(child);
        }
    }
}

impl Nesting for Extractor {
    fn builder(&mut self) -> &mut Builder {
        &mut self.out
    }
}
