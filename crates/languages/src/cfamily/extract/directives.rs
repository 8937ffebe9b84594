//! Includes, macros and the conditions of `#if`, which are read from their tokens.

use sliver_model::{
    DefId, EdgeKind, Expr, ExprId, Kind, ModulePath, Param, Signature, Space, UNKNOWN,
};
use sliver_resolve::REDEFINITION;
use sliver_syntax::{Nesting, comments};

use super::{Extractor, OBJECT, TAG, is_within};
use crate::cfamily::preprocess::{Directive, Token, is_keyword, is_macro_like};

impl<'t> Extractor<'t> {
    /// Reads what was taken out of the text before this byte.
    pub(super) fn catch_up(&mut self, byte: u32) {
        let byte = byte as usize;
        while let Some(directive) = self.directives.pop_front_if(|next| next.start < byte) {
            match directive.name {
                "include" | "include_next" | "import" => self.include(&directive),
                "define" => self.define_macro(&directive),
                "if" | "elif" | "ifdef" | "ifndef" => self.condition(&directive),
                "undef" => {
                    self.condition(&directive);
                    self.undefined
                        .extend(directive.tokens.first().map(|name| (name.text, None)));
                }
                _ => {}
            }
        }
        while let Some(name) = self.annotations.pop_front_if(|next| next.start < byte) {
            // As the argument of a macro that declares things, a struct is likelier than a function.
            let tag = self.out.name_at(name.text, TAG, 0);
            let object = self.bare_name(name.text, OBJECT.or(Space::TYPE), name.start as u32);
            let named = self.out.add(Expr::FirstFound(vec![tag, object]));
            if !name.text.starts_with("__") {
                self.word_site(EdgeKind::References, named, name.text);
            }
        }
    }

    fn include(&mut self, directive: &Directive<'t>) {
        let Some(first) = directive.tokens.first() else {
            return;
        };
        let written = &self.text[first.start..directive.end];
        let Some(path) = written.split(['"', '<', '>']).nth(1) else {
            return;
        };
        let Some(span) = self.out.span_of(path) else {
            return;
        };
        let module = if first.text == "<" {
            self.out.import(path)
        } else {
            self.out.module(ModulePath::File(path.into()))
        };
        self.out.site(EdgeKind::Imports, module, span);
        self.out.interface.exports.spreads.push(module);
    }

    fn condition(&mut self, directive: &Directive<'t>) {
        for token in &directive.tokens {
            if token.is_word() && !is_keyword(token.text, self.dialect) {
                self.macro_use(token.text);
            }
        }
    }

    fn macro_use(&mut self, name: &'t str) {
        if !name.starts_with("__") {
            let named = self.bare_name(name, OBJECT, 0);
            self.word_site(EdgeKind::References, named, name);
        }
    }

    pub(super) fn word_site(&mut self, kind: EdgeKind, expr: ExprId, word: &str) {
        if let Some(span) = self.out.span_of(word) {
            self.out.site(kind, expr, span);
        }
    }

    fn define_macro(&mut self, directive: &Directive<'t>) {
        let [name, rest @ ..] = &directive.tokens[..] else {
            return;
        };
        let has_params = rest
            .first()
            .is_some_and(|next| next.text == "(" && next.start == name.end());
        let list_end = rest.iter().position(|token| token.text == ")");
        let (list, body) = match list_end {
            Some(end) if has_params => rest.split_at(end + 1),
            _ => rest.split_at(0),
        };
        // An include guard, or a switch.
        if !name.is_word() || rest.is_empty() {
            return;
        }
        let kind = if has_params {
            Kind::Macro
        } else {
            Kind::Constant
        };
        let space = if has_params {
            OBJECT
        } else {
            OBJECT.or(Space::TYPE)
        };
        // One that stands in a table of values is no part of that variable.
        let outer = self.out.owner;
        if let Some(owner) = outer
            && matches!(self.out.def(owner).kind, Kind::Constant | Kind::Variable)
        {
            self.out.owner = self.out.def(owner).parent;
        }
        let def = self
            .out
            .define_at(None, name.text, kind, space, directive.lines);
        self.out.owner = outer;
        self.describe_macro(def, directive, list.last().copied());
        self.out.def(def).is_member = false;
        self.out.def(def).is_static = true;
        let value = self.named(def);
        if let Some(latest) = self.undefined.get_mut(name.text)
            && !is_within(&self.unlikely, name.start)
        {
            *latest = Some(def);
        }
        let exported = if directive.is_default {
            space
        } else {
            space.or(REDEFINITION)
        };
        self.export_as("", name.text, exported, value);
        if has_params {
            self.out.def(def).value = self.macro_signature(list);
        }
        self.owned_by(def, |this| this.macro_body(body, list, name.text));
    }

    fn describe_macro(&mut self, def: DefId, directive: &Directive, list_end: Option<Token>) {
        let last = list_end.or(directive.tokens.last().copied());
        let head = &self.text[directive.start..last.map_or(directive.end, |token| token.end())];
        let def = self.out.def(def);
        def.signature =
            comments::signature(head.replace("\\\n", "\n").replacen("# ", "#", 1).as_str());
        if let Some(comment) = directive.comment {
            def.comment_line = comment.lines.first;
            def.doc = comments::first_paragraph(comments::unmarked(
                &self.text[comment.start..comment.end],
            ));
        }
    }

    fn macro_signature(&mut self, list: &[Token<'t>]) -> ExprId {
        let mut signature = Signature::default();
        for token in list {
            if token.is_word() || token.text == "..." {
                self.out.explain(token.text);
                signature.is_variadic = !token.is_word();
                signature.params.push(Param {
                    name: token.text.trim_matches('.').into(),
                    value: UNKNOWN,
                    is_optional: false,
                });
            }
        }
        self.out.function(signature)
    }

    /// A body need not be sound code by itself, so each name is judged by its neighbours.
    fn macro_body(&mut self, body: &[Token<'t>], params: &[Token], own_name: &str) {
        let text = |at: usize| body.get(at).map_or("", |token| token.text);
        // What the words before a `::` name.
        let mut qualifier = UNKNOWN;
        for (at, token) in body.iter().enumerate() {
            let (word, before, after) = (token.text, text(at.wrapping_sub(1)), text(at + 1));
            if word == "::" {
                if !body.get(at.wrapping_sub(1)).is_some_and(Token::is_word) && before != ">" {
                    qualifier = self.namespace_at("");
                }
                continue;
            }
            let outer = std::mem::replace(&mut qualifier, UNKNOWN);
            if !token.is_word() || is_keyword(word, self.dialect) || before == "##" || after == "##"
            {
                continue;
            }
            if params.iter().any(|param| param.text == word) {
                self.out.explain(word);
                continue;
            }
            if before == "namespace" && after == "{" {
                self.namespace_of_macro(word);
                continue;
            }
            let is_call = after == "(";
            // A short word in small letters is likely to be a variable of the macro, or of its user.
            let is_telling = is_macro_like(word)
                || word.trim_matches('_').contains(['_'])
                || word.contains(char::is_uppercase);
            let space = if is_call {
                self.callee_space()
            } else {
                OBJECT.or(Space::TYPE)
            };
            let named = match before {
                "::" => self.out.member(outer, word, space),
                "." | "->" => self.out.member(UNKNOWN, word, space),
                "struct" | "union" | "enum" => self.out.name_at(word, TAG, 0),
                _ if after == "::" => self.qualifier_named(word, 0),
                _ if word != own_name && (is_call || is_telling) => {
                    self.out.name_at(word, space, 0)
                }
                _ => continue,
            };
            if after == "::" {
                qualifier = named;
            }
            if is_call {
                let any_arguments = self.out.shared(Expr::Spread(UNKNOWN));
                let call = self.call_of(named, vec![any_arguments], Vec::new());
                self.word_site(EdgeKind::Calls, call, word);
            } else {
                self.word_site(EdgeKind::References, named, word);
            }
        }
    }
}
