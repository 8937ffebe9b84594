//! Macros. Their arguments are only tokens to the grammar, but nearly always read as expressions
//! or items, so they are parsed a second time.

use sliver_model::{EdgeKind, ExprId, Kind, NOTHING, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, GRAMMAR};

/// Each level of macro calls parses its arguments again.
const MAX_MACRO_DEPTH: u32 = 6;

impl Extractor {
    pub(super) fn macro_definition(&mut self, node: Node) {
        let name = node.field_text("name");
        let first_rule = node.child("macro_rule");
        let def = self
            .out
            .define(name, Kind::Macro, Space::MACRO, node, first_rule);
        self.out.bind_def(def);
    }

    pub(super) fn macro_call(&mut self, node: Node) -> ExprId {
        let (Some(name), Some(tokens)) = (node.field("macro"), node.child("token_tree")) else {
            return UNKNOWN;
        };
        let callee = self.path_without_sites(name, Space::MACRO);
        let call = self.out.call(callee);
        self.out.site(EdgeKind::Calls, call, name.span());
        let arguments = self.macro_arguments(name.text(), tokens);
        match name.text() {
            "vec" => {
                let element = self.out.through(arguments, &["index"]);
                self.out.builtin("Vec", vec![element])
            }
            "format" => self.out.builtin("String", Vec::new()),
            "panic" | "unreachable" | "todo" | "unimplemented" => NOTHING,
            _ => UNKNOWN,
        }
    }

    /// Reads the arguments with their brackets, so as a tuple, an array or a block.
    fn macro_arguments(&mut self, name: &str, tokens: Node) -> ExprId {
        let has_names = tokens.descendants().any(|token| token.is("identifier"));
        if !has_names || self.macro_depth == MAX_MACRO_DEPTH {
            return UNKNOWN;
        }
        let mut source = format!("{};", tokens.text());
        // In `matches!`, what follows the first comma is a pattern and its guard.
        if name.ends_with("matches") {
            source = source.replace(" if ", " && ");
        }
        let tree = GRAMMAR.parse_in_place_of(tokens, &source);
        let mut arguments = UNKNOWN;
        self.macro_depth += 1;
        for statement in tree.root().children() {
            match statement.first() {
                // Items in braces belong to the scope around the macro.
                Some(items) if items.is("block") => self.visit_children(items),
                Some(inner) if statement.is("expression_statement") => {
                    arguments = self.value(inner);
                }
                _ => self.visit(statement),
            }
        }
        self.macro_depth -= 1;
        arguments
    }
}
