//! Svelte's templates: their components, directives, and the variables of their blocks.

use rustc_hash::FxHashMap;
use sliver_model::{UNKNOWN, pattern};
use sliver_syntax::Builder;

use super::{Names, Template};

/// The hidden variable by which `{#await}` hands its value to `{:then}`.
const AWAITED: &str = "#await";

/// `markup` is the file's `text`, with blanks in place of its scripts, styles and comments.
pub fn record_uses(out: &mut Builder, text: &str, markup: &str) {
    let uses = pattern!(
        r"(?x) < (?<tag>[A-Za-z][-.0-9A-Za-z]*)
            | </ (?<closing_tag>[A-Z][0-9A-Za-z]*) >
            | \s (?:use|transition|in|out|animate) : (?<directive>[A-Za-z_][0-9A-Za-z_]*)
            | \{"
    );
    let closing_braces = closing_braces(markup);
    let mut template = Template::new(out, Names::Svelte);
    let mut position = 0;
    while let Some(found) = uses.captures_at(markup, position) {
        let whole = found.get_match();
        position = whole.end();
        if let Some(name) = found.name("tag") {
            template.component_tag(&text[name.range()]);
        } else if let Some(name) = found.name("closing_tag") {
            template.out.explain(&text[name.range()]);
        } else if let Some(name) = found.name("directive") {
            template.expression(&text[name.range()]);
        } else if let Some(&end) = closing_braces.get(&whole.start()) {
            template.braced(text[position..end].trim());
            position = end;
        }
    }
}

/// For the place of each `{` that is closed, the place of its `}`.
fn closing_braces(markup: &str) -> FxHashMap<usize, usize> {
    let mut closing = FxHashMap::default();
    let mut open = Vec::new();
    for (at, brace) in markup.match_indices(['{', '}']) {
        if brace == "{" {
            open.push(at);
        } else if let Some(start) = open.pop() {
            closing.insert(start, at);
        }
    }
    closing
}

impl<'t> Template<'_, 't> {
    /// Reads an expression, or a part of a block such as `#each items as item`.
    fn braced(&mut self, code: &'t str) {
        let keyword = pattern!(r"^[#:/@][a-z]+").find(code);
        let (keyword, rest) = code.split_at(keyword.map_or(0, |keyword| keyword.end()));
        match keyword {
            "#each" => self.each_block(rest),
            "#await" => self.await_block(rest),
            "#snippet" => {
                self.enter("snippet");
                self.declare_untyped(rest);
            }
            "#if" => {
                self.enter("if");
                self.expression(rest);
            }
            ":then" => self.declare_pattern(rest, self.local(AWAITED).unwrap_or(UNKNOWN)),
            ":catch" => self.declare_untyped(rest),
            "@const" => {
                if let Some((name, value)) = rest.split_once('=') {
                    let value = self.expression(value);
                    self.declare_pattern(name, value);
                }
            }
            _ if keyword.starts_with('/') => self.leave(&keyword[1..]),
            _ => {
                self.expression(rest);
            }
        }
    }

    /// Reads `items as item, index (key)`.
    fn each_block(&mut self, code: &'t str) {
        self.enter("each");
        let (items, rest) = code.rsplit_once(" as ").unwrap_or((code, ""));
        let (variables, key) = rest.split_at(rest.find('(').unwrap_or(rest.len()));
        let items = self.expression(items);
        let element = self.element(items);
        match variables.split_once(',') {
            Some((item, index)) if !item.contains(['{', '[']) => {
                self.declare_pattern(item, element);
                self.declare_untyped(index);
            }
            _ => self.declare_pattern(variables, element),
        }
        self.expression(key);
    }

    /// Reads `promise` or `promise then value`.
    fn await_block(&mut self, code: &'t str) {
        self.enter("await");
        let (promise, name) = code.rsplit_once(" then ").unwrap_or((code, ""));
        let promise = self.expression(promise);
        let value = self.out.awaited(promise);
        self.declare(AWAITED, value);
        self.declare_pattern(name, value);
    }
}
