//! The names that the template of a Vue, Svelte or Astro component uses.
//!
//! No grammar reads templates, so their tags and expressions are found by patterns. What these miss
//! stays a mention.

use sliver_model::{EdgeKind, Expr, ExprId, Space, UNKNOWN, pattern};
use sliver_syntax::Builder;

/// `markup` is the file's `text`, with blanks in place of its scripts, styles and comments.
pub fn record_uses(out: &mut Builder, text: &str, markup: &str) {
    let uses = pattern!(
        r#"(?x) < (?<tag>[A-Za-z][-.0-9A-Za-z]*)
            | </ (?<closing_tag>[A-Z][0-9A-Za-z]*) >
            | \{ (?<braced>[^{}<]*)
            | \s (?:[@:\#]|v-) [^\s=]* =" (?<directive>[^"]*) ""#
    );
    for found in uses.captures_iter(markup) {
        if let Some(name) = found.name("tag") {
            tag(out, &text[name.range()]);
        } else if let Some(name) = found.name("closing_tag") {
            out.explain(&text[name.range()]);
        } else if let Some(code) = found.name("braced").or(found.name("directive")) {
            expression(out, code.as_str(), &text[code.range()]);
        }
    }
}

fn tag(out: &mut Builder, name: &str) {
    if name.contains('.') {
        return path(out, name, EdgeKind::Calls);
    }
    if name.contains(|c: char| c == '-' || c.is_uppercase())
        && let Some(component) = declared(out, &pascal_case(name))
    {
        site(out, component, name, EdgeKind::Calls);
    }
}

/// `markup` is the same part of the file as `text`, which alone has a place.
fn expression(out: &mut Builder, markup: &str, text: &str) {
    let tokens = pattern!(
        r#"(?x) '[^']*' | "[^"]*" | \.\.\.
            | (?<path> \.? [A-Za-z_$][0-9A-Za-z_$]* (?: [?!]?\. [A-Za-z_$][0-9A-Za-z_$]* )* )
              (?<call> (?:\?\.)? \( )?"#
    );
    for token in tokens.captures_iter(markup) {
        let Some(names) = token.name("path") else {
            continue;
        };
        let kind = match token.name("call") {
            Some(_) => EdgeKind::Calls,
            None => EdgeKind::References,
        };
        path(out, &text[names.range()], kind);
    }
}

/// Records each name of `a.b.c`, the last as a use of the given kind. A path that goes on from a
/// call or an index starts with a dot.
fn path(out: &mut Builder, text: &str, last_kind: EdgeKind) {
    let last = text.matches('.').count();
    let mut value = UNKNOWN;
    for (index, part) in text.split('.').enumerate() {
        let name = part.trim_end_matches(['?', '!']);
        let kind = if index == last {
            last_kind
        } else {
            EdgeKind::References
        };
        if index > 0 {
            value = out.member(value, name, Space::VALUE);
        } else if let Some(named) = declared(out, name) {
            value = named;
        } else if kind == EdgeKind::Calls {
            // It may be a method of the component, as with Vue's Options API.
            value = out.member(UNKNOWN, name, Space::VALUE);
        } else {
            continue;
        }
        site(out, value, name, kind);
    }
}

/// What a name means, if the script declares it.
fn declared(out: &mut Builder, name: &str) -> Option<ExprId> {
    out.bound(name, Space::VALUE)?;
    Some(out.name_at(name, Space::VALUE, u32::MAX))
}

fn site(out: &mut Builder, value: ExprId, name: &str, kind: EdgeKind) {
    let Some(span) = out.span_of(name) else {
        return;
    };
    let mut expr = value;
    if kind == EdgeKind::Calls {
        // The patterns do not count arguments.
        let args = vec![out.spread(UNKNOWN)];
        expr = out.add(Expr::Call {
            callee: value,
            args,
            type_args: Vec::new(),
        });
    }
    out.site(kind, expr, span);
}

/// The tag `user-card` means the component `UserCard`.
fn pascal_case(tag: &str) -> String {
    let mut name = String::new();
    for word in tag.split('-') {
        let mut letters = word.chars();
        if let Some(first) = letters.next() {
            name.push(first.to_ascii_uppercase());
            name.push_str(letters.as_str());
        }
    }
    name
}
