//! Finds the uses among tokens that do not parse as Rust: a macro's own syntax, as in `json!`, the
//! rules of a `macro_rules!`, and the arguments of attributes.
//!
//! Each word is judged by its neighbours, which is enough to follow chains such as `a::b(c).d()`.

use sliver_model::{EdgeKind, Expr, ExprId, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node, Typing};

use super::{Extractor, ITEM};

/// What stands before a word.
#[derive(Clone, Copy, PartialEq)]
enum Before {
    Dot,
    PathSeparator,
    /// `let`, so the word is a variable.
    Let,
    /// `fn` and its kin, `'` or `$`, so the word is not a use.
    Declarer,
    Other,
}

/// What follows a word.
#[derive(Clone, Copy, PartialEq)]
enum After<'t> {
    Arguments(Node<'t>),
    /// `::<` after a function's name. Its arguments come after the types.
    Turbofish,
    MacroArguments(Node<'t>),
    PathSeparator,
    /// `:` or `=`, so the word is a key or a parameter.
    Value,
    Other,
}

impl Extractor {
    /// Reads all that stands between a pair of brackets.
    pub(super) fn read_token_tree(&mut self, tree: Node) {
        self.read_tokens(&contents(tree));
    }

    /// Gives the value of the chain with which the tokens end.
    pub(super) fn read_tokens(&mut self, tokens: &[Node]) -> ExprId {
        let mut chain = UNKNOWN;
        let mut index = 0;
        while let Some(&token) = tokens.get(index) {
            index += 1;
            if !is_word(token) {
                chain = self.other_token(token, chain);
                continue;
            }
            let after = after(token, &tokens[index..]);
            chain = self.word(token, chain, after);
            index += match after {
                After::Arguments(_) => 1,
                After::MacroArguments(_) => 2,
                _ => 0,
            };
        }
        chain
    }

    fn other_token(&mut self, token: Node, chain: ExprId) -> ExprId {
        match token.kind() {
            "::" => chain,
            "?" => self.out.through(chain, &["unwrap"]),
            "string_literal" | "raw_string_literal" => self.argument(token),
            "token_tree" if self.is_in_template && token.text().starts_with('{') => {
                self.in_block(|this| this.macro_arguments(token))
            }
            "token_tree" | "token_repetition" => {
                self.read_token_tree(token);
                UNKNOWN
            }
            _ => UNKNOWN,
        }
    }

    fn word(&mut self, word: Node, chain: ExprId, after: After) -> ExprId {
        let before = before(word);
        let is_key = before == Before::Other && after == After::Value;
        if before == Before::Let || (is_key && self.is_in_template) {
            self.out
                .variable(word.text(), UNKNOWN, word.end(), Typing::Fixed);
        }
        let is_use = !is_key && !matches!(before, Before::Let | Before::Declarer);
        let mut named = UNKNOWN;
        if is_use {
            named = self.meaning_of_word(word, chain, before, after);
        }
        let args = match after {
            After::Arguments(list) => self.arguments_in_tokens(list),
            After::Turbofish => vec![self.out.spread(UNKNOWN)],
            After::MacroArguments(list) => {
                self.macro_arguments(list);
                Vec::new()
            }
            _ if word.is("identifier") && word.text() != "Self" => {
                return self.out.reference(named, word);
            }
            _ => return named,
        };
        if !named.is_known() {
            return UNKNOWN;
        }
        let call = self.out.add(Expr::Call {
            callee: named,
            args,
            type_args: Vec::new(),
        });
        self.out.site(EdgeKind::Calls, call, word.span())
    }

    fn meaning_of_word(
        &mut self,
        word: Node,
        chain: ExprId,
        before: Before,
        after: After,
    ) -> ExprId {
        let is_called = matches!(after, After::Arguments(_) | After::Turbofish);
        if before == Before::Dot {
            let space = if is_called {
                Space::METHOD
            } else {
                Space::VALUE
            };
            return self.out.member(chain, word.text(), space);
        }
        if word.is("self") && after != After::PathSeparator {
            return self.self_type;
        }
        let is_qualified = before == Before::PathSeparator && !starts_absolute_path(word);
        let mut segment = |space| {
            if is_qualified {
                self.next_segment(chain, word, space)
            } else {
                self.path(word, space)
            }
        };
        match after {
            After::MacroArguments(_) => segment(Space::MACRO),
            After::PathSeparator => segment(Space::TYPE),
            _ if is_called || word.text().starts_with(char::is_lowercase) => segment(ITEM),
            _ => {
                let meanings = vec![segment(Space::TYPE), segment(ITEM)];
                self.out.add(Expr::FirstFound(meanings))
            }
        }
    }
}

/// The tokens between a pair of brackets, in groups that commas part.
pub fn split_at_commas(list: Node) -> Vec<Vec<Node>> {
    let tokens = contents(list);
    let groups = tokens.split(|token| token.is(","));
    groups
        .filter(|group| !group.is_empty())
        .map(<[Node]>::to_vec)
        .collect()
}

fn contents(tree: Node) -> Vec<Node> {
    tree.tokens()
        .filter(|token| !token.is_comment() && !matches!(token.kind(), "[" | "]"))
        .collect()
}

/// The grammar takes `default` for a keyword, also where it is a function's name.
pub fn is_word(token: Node) -> bool {
    matches!(
        token.kind(),
        "identifier" | "primitive_type" | "metavariable" | "self" | "super" | "crate" | "default"
    )
}

fn before(word: Node) -> Before {
    // The tree keeps no node for plain punctuation, so the text is asked.
    let text = word.text_between(word.parent().start(), word.start());
    let text = text.trim_end();
    if text.ends_with('.') && !text.ends_with("..") {
        return Before::Dot;
    }
    if text.ends_with(['\'', '$']) {
        return Before::Declarer;
    }
    let Some(previous) = word.previous() else {
        return Before::Other;
    };
    match previous.kind() {
        "::" => Before::PathSeparator,
        "let" | "mutable_specifier" if is_after_let(word) => Before::Let,
        "fn" | "struct" | "enum" | "trait" | "mod" | "type" => Before::Declarer,
        _ => Before::Other,
    }
}

/// `let Some(x)` starts with a variant, and not with a variable.
fn is_after_let(word: Node) -> bool {
    let mut previous = word.previous();
    if previous.is_some_and(|token| token.is("mutable_specifier")) {
        previous = previous.and_then(Node::previous);
    }
    previous.is_some_and(|token| token.is("let")) && !word.text().starts_with(char::is_uppercase)
}

/// Whether the `::` before a word follows no name, as in `::std::mem`.
fn starts_absolute_path(word: Node) -> bool {
    let qualifier = word.previous().and_then(Node::previous);
    !qualifier.is_some_and(|token| is_word(token) || matches!(token.kind(), ">" | ">>"))
}

fn after<'t>(word: Node<'t>, rest: &[Node<'t>]) -> After<'t> {
    let text = word.text_between(word.end(), word.parent().end());
    let text = text.trim_start();
    let is_function = word.text().starts_with(char::is_lowercase);
    match *rest {
        [list, ..] if text.starts_with('(') => After::Arguments(list),
        [bang, list, ..] if bang.is("!") && list.is("token_tree") => After::MacroArguments(list),
        _ if text.starts_with("::<") && is_function => After::Turbofish,
        _ if text.starts_with("::") => After::PathSeparator,
        _ if text.starts_with(':') => After::Value,
        [equals, ..] if equals.is("=") && is_function => After::Value,
        _ => After::Other,
    }
}
