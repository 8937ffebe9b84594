//! Blade templates. Their PHP is parsed in place, with all else blanked out.
//!
//! Each piece of code starts with a `;` in place of its first mark, which ends the piece before it.
//! A directive becomes a call of a function such as `@include`, and a component's tag one of
//! [`COMPONENT`].

use sliver_model::{EdgeKind, Expr, ExprId, Facts, NOTHING, Span, pattern};
use sliver_syntax::Node;

use super::{Extractor, GRAMMAR, names::FUNCTION, repair::blanked};
use crate::html::jinja::add_call;

pub const COMPONENT: &str = "@x-";

/// Those whose arguments are PHP. Any other word after `@` may be CSS or an address.
const DIRECTIVES: &str = "auth aware break can canany cannot case checked choice class component \
    continue disabled each elsecan elsecannot elseif empty env error extends guest if include \
    includeFirst includeIf includeUnless includeWhen inject isset js json lang livewire php props \
    readonly required section selected style switch unless while";

pub fn extract(text: &str) -> Facts {
    let source = code_of(text);
    let tree = GRAMMAR.parse(text, &source);
    let mut out = super::read(text, &tree);
    for found in pattern!(r"(?s)\{\{--.*?--\}\}|<x-([\w.-]+)[\s/>]").captures_iter(text) {
        if let Some(name) = found.get(1) {
            add_call(&mut out, COMPONENT, name.as_str());
        }
    }
    out.finish()
}

impl<'t> Extractor<'t> {
    /// Reads a call that stands for a directive, whose name is in the text before its arguments.
    pub(super) fn directive(&mut self, call: Node<'t>, function: Node<'t>) -> Option<ExprId> {
        let before = call.text_between(0, function.end());
        let mark = before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        // In `@unlink(…)` the mark is PHP's own operator, and so the call is no statement.
        if !mark.ends_with('@') || !call.parent().is("expression_statement") {
            return None;
        }
        let name = &before[mark.len() - 1..];
        let arguments = call.field("arguments")?;
        let args = self.arguments(arguments, NOTHING);
        let callee = self.out.shared(Expr::Global(name.into(), FUNCTION));
        let made = self.call_with(callee, args);
        Some(
            self.out
                .site(EdgeKind::Calls, made, Span::implied(call.line())),
        )
    }
}

struct Code<'t> {
    text: &'t str,
    source: Vec<u8>,
    has_started: bool,
}

pub fn code_of(text: &str) -> Vec<u8> {
    let mut code = Code {
        text,
        source: blanked(text.as_bytes()),
        has_started: false,
    };
    let marks = pattern!(r"@?\{\{(?:--)?|@?\{!!|<\?(?:php|=)|\B@@?[a-zA-Z]+");
    let mut at = 0;
    while let Some(mark) = marks.find_at(text, at) {
        let (start, inside) = (mark.start(), mark.end());
        let is_call = text[inside..].trim_start_matches(' ').starts_with('(');
        let end = match mark.as_str() {
            "{{--" => code.skip(inside, "--}}"),
            "@verbatim" => code.skip(inside, "@endverbatim"),
            "{{" => code.keep(start, inside, "}}"),
            "{!!" => code.keep(start, inside, "!!}"),
            "<?php" | "<?=" => code.keep(start, inside, "?>"),
            "@php" if !is_call => code.keep(start, inside, "@endphp"),
            _ if is_call => code.directive(start, inside),
            _ => Some(inside),
        };
        at = end.unwrap_or(text.len());
    }
    if code.has_started {
        code.source.extend(b"\n;");
    }
    code.source
}

/// Each method gives the place to go on from, or `None` for something that is never closed.
impl Code<'_> {
    fn skip(&self, from: usize, closer: &str) -> Option<usize> {
        Some(from + self.text[from..].find(closer)? + closer.len())
    }

    fn keep(&mut self, start: usize, inside: usize, closer: &str) -> Option<usize> {
        let end = self.skip(inside, closer);
        self.open(start);
        self.copy(
            inside,
            end.map_or(self.text.len(), |end| end - closer.len()),
        );
        end
    }

    fn directive(&mut self, start: usize, inside: usize) -> Option<usize> {
        let name = &self.text[start + 1..inside];
        let is_loop = matches!(name, "foreach" | "forelse" | "for");
        if !is_loop && !DIRECTIVES.split(' ').any(|known| known == name) {
            return Some(inside);
        }
        let end = inside + closing_bracket(&self.text[inside..])?;
        self.copy(inside, end);
        if is_loop {
            self.source[start + 1..inside].copy_from_slice(&b"foreach"[..name.len()]);
            if !self.has_started {
                return Some(self.open_before(start, end));
            }
        } else {
            // Many directives are keywords, so the parser gets another name.
            self.source[start + 1..inside].fill(b'x');
        }
        self.open(start);
        Some(end)
    }

    /// The opening tag takes two bytes.
    fn open(&mut self, start: usize) {
        let mark: &[u8] = if self.has_started { b";" } else { b"<?" };
        self.source[start..start + mark.len()].copy_from_slice(mark);
        self.has_started = true;
    }

    /// A loop's keyword has no byte to spare, so the tag goes on the first blanks of the file. With
    /// none before the loop, that is left out.
    fn open_before(&mut self, start: usize, end: usize) -> usize {
        let mut pairs = self.source[..=start].windows(2);
        match pairs.position(|pair| pair == b"  ") {
            Some(blanks) => self.open(blanks),
            None => {
                let blank = blanked(&self.source[start..end]);
                self.source[start..end].copy_from_slice(&blank);
            }
        }
        end
    }

    fn copy(&mut self, start: usize, end: usize) {
        self.source[start..end].copy_from_slice(&self.text.as_bytes()[start..end]);
    }
}

/// The length up to and including the `)` that closes the first `(`.
fn closing_bracket(text: &str) -> Option<usize> {
    let tokens = pattern!(r#"(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|//[^\n]*|[()]"#);
    let mut depth = 0;
    for token in tokens.find_iter(text) {
        match token.as_str() {
            "(" => depth += 1,
            ")" if depth == 1 => return Some(token.end()),
            ")" => depth -= 1,
            _ => {}
        }
    }
    None
}
