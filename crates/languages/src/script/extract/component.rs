//! Vue, Svelte and Astro: the script blocks as TypeScript, in their true places, and the names that the template uses.

use sliver_model::{DefId, EdgeKind, Expr, Facts, Kind, Lines, Space};

use super::{TYPESCRIPT, extract, repair};
use sliver_model::pattern;
use sliver_syntax::Builder;

pub fn component(text: &str) -> Facts {
    let blocks = pattern!(
        r#"(?s)\A\s*---\n(.*?\n)---|<!--.*?-->|<style\b.*?</style>|<script\b((?:[^>"']|"[^"]*"|'[^']*')*)>(.*?)</script>"#
    );
    let blank = |byte: u8| if byte == b'\n' { byte } else { b' ' };
    let (mut code, mut template): (Vec<u8>, _) =
        (text.bytes().map(blank).collect(), Vec::from(text));
    let repaired = repair::typescript(text);
    for block in blocks.captures_iter(text) {
        let is_data = block
            .get(2)
            .is_some_and(|attributes| attributes.as_str().contains("json"));
        if let Some(script) = block.get(1).or(block.get(3)).filter(|_| !is_data) {
            code[script.range()].copy_from_slice(&repaired[script.range()]);
        }
        template[block.get_match().range()]
            .iter_mut()
            .for_each(|byte| *byte = blank(*byte));
    }
    let mut out = extract(&TYPESCRIPT, text, code);
    let component = default_export(&mut out, Lines::new(1, text.lines().count().max(1) as u32));
    out.owner = Some(component);
    template_uses(&mut out, &String::from_utf8_lossy(&template));
    out.finish()
}

/// The file itself is the component, whether or not its script exports one.
fn default_export(out: &mut Builder, lines: Lines) -> DefId {
    let written = out
        .interface
        .defs
        .iter()
        .position(|def| def.qualified == "default");
    let def = written.map_or_else(
        || out.define_at(None, "default", Kind::Component, Space::ANY, lines),
        DefId::new,
    );
    (
        out.def(def).kind,
        out.def(def).lines,
        out.def(def).comment_line,
    ) = (Kind::Component, lines, 1);
    let value = out.shared(Expr::Def(def));
    out.interface
        .exports
        .fields
        .retain(|field| field.name != "default");
    out.interface.exports.push("default", Space::ANY, value);
    def
}

fn template_uses(out: &mut Builder, template: &str) {
    // A tag, an expression in braces, or the value of a Vue directive.
    let uses = pattern!(r#"<([A-Za-z][-.0-9A-Za-z]*)|\{([^{}<]*)|\s(?:[@:#]|v-)[^\s=]*="([^"]*)""#);
    let line_starts: Vec<_> = template.match_indices('\n').map(|(at, _)| at).collect();
    let mut record = |kind, path: &str, at: usize| {
        let mut parts = path.split('.');
        let first = parts.next().unwrap_or_default();
        if out.bound(first, Space::VALUE).is_some() {
            let start = out.name_at(first, Space::VALUE, u32::MAX);
            let value = parts.fold(start, |of, name| out.member(of, name, Space::VALUE));
            let expr = if kind == EdgeKind::Calls {
                out.call(value)
            } else {
                value
            };
            out.site(
                kind,
                expr,
                sliver_model::Span::implied(
                    line_starts.partition_point(|&start| start < at) as u32 + 1,
                ),
            );
        }
    };
    for found in uses.captures_iter(template) {
        if let Some(tag) = found.get(1).filter(|tag| {
            tag.as_str()
                .contains(|c: char| c == '-' || c.is_uppercase())
        }) {
            let capitalised = |part: &str| {
                part.chars()
                    .take(1)
                    .flat_map(char::to_uppercase)
                    .chain(part.chars().skip(1))
                    .collect::<String>()
            };
            record(
                EdgeKind::Calls,
                &tag.as_str().split('-').map(capitalised).collect::<String>(),
                tag.start(),
            );
        } else if let Some(code) = found.get(2).or(found.get(3)) {
            for name in pattern!(r#"'[^']*'|"[^"]*"|([.A-Za-z_$][.0-9A-Za-z_$]*)(\(?)"#)
                .captures_iter(code.as_str())
            {
                if let Some(path) = name.get(1) {
                    let (kind, used) = match &name[2] {
                        "(" => (EdgeKind::Calls, path.as_str()),
                        _ => (
                            EdgeKind::References,
                            path.as_str().split('.').next().unwrap_or_default(),
                        ),
                    };
                    record(kind, used, code.start() + path.start());
                }
            }
        }
    }
}
