//! Macros. Their arguments are only tokens to the grammar, but nearly always read as expressions
//! or items, so they are parsed a second time.

use sliver_model::{EdgeKind, Expr, ExprId, Kind, NOTHING, Signature, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node, Tree};

use super::{Extractor, GRAMMAR, items::unnamed_param, paths::last_segment, tokens::is_word};

/// Each level of macro calls parses its arguments again. Deeper ones are read as tokens.
const MAX_MACRO_DEPTH: u32 = 6;

const ITEM_KEYWORDS: &[&str] = &[
    "const",
    "enum",
    "fn",
    "impl",
    "macro_rules",
    "mod",
    "static",
    "struct",
    "trait",
    "type",
    "union",
    "use",
];

impl Extractor {
    pub(super) fn macro_definition(&mut self, node: Node) {
        let name = node.field_text("name");
        let first_rule = node.child("macro_rule");
        let def = self
            .out
            .define(name, Kind::Macro, Space::MACRO, node, first_rule);
        self.attach_attributes(def, node);
        self.out.bind_def(def);

        for rule in node.children().filter(|child| child.is("macro_rule")) {
            self.owned_by(def, |this| this.as_template(|this| this.macro_rule(rule)));
        }
        if let Some(wrapper) = first_rule.and_then(unwrapped_type) {
            self.out.def(def).value = self.unwrapping_function(wrapper);
        }
    }

    /// The signature `fn<T>(wrapper<T>) -> T`.
    fn unwrapping_function(&mut self, wrapper: &str) -> ExprId {
        let held = self.in_block(|this| this.out.type_param("T"));
        let wrapped = self.out.builtin(wrapper, vec![held]);
        self.out.function(Signature {
            type_params: vec![held],
            params: vec![unnamed_param(wrapped)],
            is_variadic: true,
            returns: held,
            ..Signature::default()
        })
    }

    /// Runs `read` on code whose items are not definitions, and whose names may be bound elsewhere.
    pub(super) fn as_template(&mut self, read: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_in_template, true);
        self.in_block(read);
        self.is_in_template = outer;
    }

    fn macro_rule(&mut self, rule: Node) {
        // The word of `$name` starts after the dollar sign.
        for token in rule.descendants() {
            if matches!(token.kind(), "metavariable" | "fragment_specifier") {
                self.out.explain(token.text().trim_start_matches('$'));
            }
        }
        if let Some(expansion) = rule.field("right") {
            self.macro_arguments(expansion);
        }
    }

    pub(super) fn macro_call(&mut self, node: Node) -> ExprId {
        let (Some(path), Some(tokens)) = (node.field("macro"), node.child("token_tree")) else {
            return UNKNOWN;
        };
        let name = last_segment(path);
        let callee = self.path(path, Space::MACRO);
        let call = self.out.call(callee);
        self.out.site(EdgeKind::Calls, call, name.span());
        self.format_captures(tokens);
        if name.text() == "cfg_if" {
            return self.cfg_branches(tokens);
        }
        let arguments = match self.parse_as_match(node, name.text(), tokens) {
            Some(tree) => self.read_parsed(&tree),
            None => self.macro_arguments(tokens),
        };
        match name.text() {
            "vec" => {
                let element = self.out.through(arguments, &["index"]);
                self.out.builtin("Vec", vec![element])
            }
            "format" => self.formatted(tokens, arguments),
            "panic" | "unreachable" | "todo" | "unimplemented" => NOTHING,
            "dbg" => arguments,
            _ => self.out.add(Expr::Call {
                callee,
                args: vec![arguments],
                type_args: Vec::new(),
            }),
        }
    }

    /// The items of each branch of `cfg_if!` belong to the scope around it.
    fn cfg_branches(&mut self, tokens: Node) -> ExprId {
        for branch in tokens.children() {
            if branch.text().starts_with('{') {
                self.macro_arguments(branch);
            } else {
                self.explain_names(branch);
            }
        }
        UNKNOWN
    }

    /// Reads the arguments with their brackets, so as a tuple, an array or a block.
    pub(super) fn macro_arguments(&mut self, tokens: Node) -> ExprId {
        if !has_names(tokens) {
            return UNKNOWN;
        }
        // Items are worth having even from a tree with errors. Those in a rule are only templates.
        let tree = if has_items(tokens) && !self.is_in_template {
            self.parse_again(tokens, tokens.text())
        } else {
            self.parse_expression(tokens, tokens, tokens.text())
        };
        let Some(tree) = tree else {
            self.read_token_tree(tokens);
            return UNKNOWN;
        };
        self.read_parsed(&tree)
    }

    /// The arguments of a call that stands among tokens.
    pub(super) fn arguments_in_tokens(&mut self, list: Node) -> Vec<ExprId> {
        if list.tokens().next().is_none() {
            return Vec::new();
        }
        let Some(tree) = self.parse_expression(list, list, list.text()) else {
            self.read_token_tree(list);
            return vec![self.out.spread(UNKNOWN)];
        };
        let Some(tuple) = tree.root().first().and_then(Node::first) else {
            return Vec::new();
        };
        self.macro_depth += 1;
        let args = tuple.children().map(|item| self.argument(item)).collect();
        self.macro_depth -= 1;
        args
    }

    /// Parses `matches!(value, pattern)` as `match value{ pattern=>()}`, in which every name keeps
    /// its place.
    fn parse_as_match<'t>(&self, call: Node<'t>, name: &str, tokens: Node) -> Option<Tree<'t>> {
        if !name.ends_with("matches") {
            return None;
        }
        let comma = tokens.child(",")?;
        let value = call.text_between(tokens.start() + 1, comma.start());
        let pattern = call.text_between(comma.end(), tokens.end() - 1);
        let pattern = pattern.trim_end().trim_end_matches(',');
        let width = (tokens.start() + 1 - call.start()) as usize;
        let source = format!("{:width$}{value}{{{pattern}=>()}}", "match");
        self.parse_expression(call, tokens, &source)
    }

    /// Like [`Self::parse_again`], but only if `tokens` are valid Rust and define nothing.
    fn parse_expression<'t>(
        &self,
        place: Node<'t>,
        tokens: Node,
        source: &str,
    ) -> Option<Tree<'t>> {
        let repeats = tokens
            .descendants()
            .any(|token| token.is("token_repetition"));
        if repeats || has_items(tokens) {
            return None;
        }
        let tree = self.parse_again(place, source)?;
        if tree.problem.is_some() {
            return None;
        }
        Some(tree)
    }

    fn parse_again<'t>(&self, place: Node<'t>, source: &str) -> Option<Tree<'t>> {
        if self.macro_depth >= MAX_MACRO_DEPTH {
            return None;
        }
        Some(GRAMMAR.parse_in_place_of(place, &format!("{source};")))
    }

    fn read_parsed(&mut self, tree: &Tree) -> ExprId {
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

/// Recognises a rule that does the work of `?`, as `match $e { Ok(value) => value, … }` does, and
/// gives the type that it unwraps.
fn unwrapped_type(rule: Node) -> Option<&'static str> {
    let (_, subject) = rule.field_text("right").split_once("match $")?;
    let (_, arms) = subject.split_once('{')?;
    for (variant, wrapper) in [("Ok(", "Result"), ("Some(", "Option")] {
        if let Some((_, rest)) = arms.split_once(variant)
            && let Some((bound, rest)) = rest.split_once(") => ")
            && rest.split(',').next() == Some(bound)
        {
            return Some(wrapper);
        }
    }
    None
}

fn has_names(tokens: Node) -> bool {
    // To the grammar, a method called `char` or `default` is not an identifier.
    tokens.descendants().any(is_word)
}

fn has_items(tokens: Node) -> bool {
    let mut words = tokens.descendants().map(Node::text);
    words.any(|word| ITEM_KEYWORDS.contains(&word))
}
