//! Rust's rules for names.

use sliver_model::{Def, Kind, Language};
use sliver_syntax::{Node, Tree};

use super::{Rust, extract::GRAMMAR};
use crate::naming::{Naming, Occurrence, Shape, Usage, ancestors, follow_if_alias};

const KEYWORDS: &str = "Self _ abstract as async await become box break const continue crate do \
    dyn else enum extern false final fn for gen if impl in let loop macro match mod move mut \
    override priv pub ref return self static struct super trait true try type typeof unsafe \
    unsized use virtual where while yield";

impl Naming for Rust {
    fn tree<'t>(&self, _language: Language, text: &'t str) -> Tree<'t> {
        GRAMMAR.parse(text, text.as_bytes())
    }

    fn describe(&self, node: Node, word: &str, occurrence: &mut Occurrence) {
        let parent = node.parent();
        if node.is("shorthand_field_identifier") || parent.is("shorthand_field_initializer") {
            let entry = if parent.is("field_pattern") {
                parent
            } else {
                node
            };
            let entry_start = entry.start();
            occurrence.usage = Usage::Shorthand { entry_start };
        } else if parent.is("use_as_clause") {
            follow_if_alias(node, "path", occurrence);
        } else if node.is("identifier") && parent.kind().starts_with("token_") {
            occurrence.usage = usage_among_tokens(node);
        } else if node.is("string_content") && is_code_in_attribute(node, word) {
            occurrence.usage = Usage::Lookup;
        }
    }

    fn reserved_words(&self, _kind: Kind) -> &'static str {
        KEYWORDS
    }

    fn is_imposed(&self, shape: &Shape, name: &str) -> bool {
        shape.kind == Kind::Function && name == "main"
    }

    fn shares_with_supertypes(&self, _member: &Def) -> bool {
        false
    }

    fn names_without_receiver(&self, member: Kind) -> bool {
        member == Kind::Variant
    }
}

/// The arguments of a macro have no tree, so a word there is judged by the text around it.
fn usage_among_tokens(word: Node) -> Usage {
    let list = word.parent();
    let before = word.text_between(list.start(), word.start()).trim_end();
    let after = word.text_between(word.end(), list.end()).trim_start();
    let previous = word.previous().map_or("", Node::text);
    if matches!(previous, "fn" | "type" | "const" | "struct" | "enum") {
        return Usage::Declaration;
    }
    let mut entry_start = word.start();
    let mut lead = before;
    for modifier in ["mut", "ref"] {
        if let Some(rest) = lead.strip_suffix(modifier) {
            entry_start = list.start() + rest.len() as u32;
            lead = rest.trim_end();
        }
    }
    let head = list.previous().map_or("", Node::text);
    let is_struct =
        list.text().starts_with('{') && head.starts_with(|c: char| c.is_uppercase() || c == '$');
    if !is_struct || !lead.ends_with(['{', ',']) {
        Usage::Name
    } else if after.starts_with([',', '}']) && !word.text().starts_with(char::is_uppercase) {
        Usage::Shorthand { entry_start }
    } else if after.starts_with(':') && !after.starts_with("::") {
        Usage::Key
    } else {
        Usage::Name
    }
}

/// As in `#[serde(default = "limits::page_size")]` or `#[error("no {field}")]`.
fn is_code_in_attribute(string: Node, word: &str) -> bool {
    let text = string.text();
    (text.split("::").any(|segment| segment == word) || text.contains(&format!("{{{word}")))
        && ancestors(string).any(|outer| outer.is("attribute"))
}
