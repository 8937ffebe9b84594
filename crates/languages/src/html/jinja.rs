//! The tags of Django and Jinja that name another template or a route. Each becomes a call of
//! [`INCLUDE`], [`URL`] or [`URL_FOR`] with that name.

use sliver_model::{EdgeKind, Expr, Space, Span, UNKNOWN, pattern};
use sliver_syntax::Builder;

/// Stands for `include`, `extends`, `import` and `from`. No symbol can have this name.
pub const INCLUDE: &str = "{% include %}";
pub const URL: &str = "{% url %}";
pub const URL_FOR: &str = "{{ url_for }}";

pub fn read(out: &mut Builder, text: &str) {
    if !text.contains("{%") && !text.contains("url_for(") {
        return;
    }
    let tags = pattern!(
        r"(?s)\{#.*?#\}|\{%[-+]?\s*(?:comment|raw|verbatim)\b.*?\{%[-+]?\s*end(?:comment|raw|verbatim)|\{%.*?%\}|\{\{.*?\}\}"
    );
    for tag in tags.find_iter(text) {
        let tag = tag.as_str();
        if pattern!(r"^\{#|^\{%[-+]?\s*(?:comment|raw|verbatim)\b").is_match(tag) {
            continue;
        }
        read_tag(out, tag);
    }
}

/// A name that a filter or an operator goes on to change is not known, and is left out.
fn read_tag(out: &mut Builder, tag: &str) {
    let named = pattern!(
        r#"^\{%[-+]?\s*(include|extends|import|from|url)\s+["']([^"']+)["']\s*(?:-?%\}|[\w"'])"#
    );
    if let Some(found) = named.captures(tag) {
        let (_, [keyword, name]) = found.extract();
        add_call(out, if keyword == "url" { URL } else { INCLUDE }, name);
    }
    for found in pattern!(r#"\burl_for\(\s*["']([^"']+)["']\s*[,)]"#).captures_iter(tag) {
        let (_, [name]) = found.extract();
        add_call(out, URL_FOR, name);
    }
}

pub fn add_call(out: &mut Builder, function: &str, name: &str) {
    let Some(span) = out.span_of(name) else {
        return;
    };
    let callee = out.shared(Expr::Global(function.into(), Space::VALUE));
    let args = vec![out.literal(name, UNKNOWN)];
    let call = out.add(Expr::Call {
        callee,
        args,
        type_args: Vec::new(),
    });
    // The site takes up no word, so that those of the name stay mentions.
    out.site(EdgeKind::Calls, call, Span::implied(span.line));
}
