//! The names that the template of a Vue, Svelte or Astro component uses.
//!
//! No grammar reads templates, so their tags and expressions are found by patterns.

use sliver_model::{EdgeKind, Space, Span, pattern};
use sliver_syntax::Builder;

pub fn record_uses(out: &mut Builder, markup: &str) {
    let uses = pattern!(
        r#"(?x) < (?<tag>[A-Za-z][-.0-9A-Za-z]*)
            | \{ (?<braced>[^{}<]*)
            | \s (?:[@:\#]|v-) [^\s=]* =" (?<directive>[^"]*) ""#
    );
    let mut template = Template {
        out,
        line_ends: markup.match_indices('\n').map(|(at, _)| at).collect(),
    };
    for found in uses.captures_iter(markup) {
        if let Some(tag) = found.name("tag") {
            template.tag(tag.as_str(), tag.start());
        } else if let Some(code) = found.name("braced").or(found.name("directive")) {
            template.expression(code.as_str(), code.start());
        }
    }
}

struct Template<'b> {
    out: &'b mut Builder,
    line_ends: Vec<usize>,
}

impl Template<'_> {
    fn tag(&mut self, name: &str, at: usize) {
        if name.contains(|c: char| c == '-' || c.is_uppercase()) {
            self.record(EdgeKind::Calls, &pascal_case(name), at);
        }
    }

    fn expression(&mut self, code: &str, at: usize) {
        let tokens = pattern!(r#"'[^']*'|"[^"]*"|(?<path>[.A-Za-z_$][.0-9A-Za-z_$]*)(?<call>\()?"#);
        for token in tokens.captures_iter(code) {
            let Some(path) = token.name("path") else {
                continue;
            };
            if token.name("call").is_some() {
                self.record(EdgeKind::Calls, path.as_str(), at + path.start());
            } else if let Some(first) = path.as_str().split('.').next() {
                self.record(EdgeKind::References, first, at + path.start());
            }
        }
    }

    /// Records a use of `a.b.c`, if the script declares `a`.
    fn record(&mut self, kind: EdgeKind, path: &str, at: usize) {
        let mut names = path.split('.');
        let first = names.next().unwrap_or_default();
        if self.out.bound(first, Space::VALUE).is_none() {
            return;
        }
        let mut value = self.out.name_at(first, Space::VALUE, u32::MAX);
        for name in names {
            value = self.out.member(value, name, Space::VALUE);
        }
        if kind == EdgeKind::Calls {
            value = self.out.call(value);
        }
        let line = self.line_ends.partition_point(|&end| end < at) + 1;
        self.out.site(kind, value, Span::implied(line as u32));
    }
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
