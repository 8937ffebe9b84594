//! Vue, Svelte and Astro files: their script blocks are read as TypeScript, in their true places.

use sliver_model::{DefId, Expr, Facts, Kind, Lines, Space, pattern};
use sliver_syntax::Builder;

use super::{Dialect, extract, repair, template};

pub fn vue(text: &str) -> Facts {
    let parts = Parts::of(text);
    let mut out = extract(Dialect::TypeScript, text, parts.script);
    let component = define_component(&mut out, text);
    let markup = String::from_utf8_lossy(&parts.template);
    template::vue::record_uses(&mut out, component, text, &markup);
    template::vue::expose(&mut out, component);
    out.finish()
}

pub fn astro(text: &str) -> Facts {
    let parts = Parts::of(text);
    let mut out = extract(Dialect::TypeScript, text, parts.script);
    define_component(&mut out, text);
    template::record_uses(&mut out, text, &String::from_utf8_lossy(&parts.template));
    out.finish()
}

pub fn svelte(text: &str) -> Facts {
    let parts = Parts::of(text);
    let mut out = extract(Dialect::Svelte, text, parts.script);
    define_component(&mut out, text);
    template::svelte::record_uses(&mut out, text, &String::from_utf8_lossy(&parts.template));
    out.finish()
}

/// Two copies of a file, each with blanks in place of all that is not its own.
pub struct Parts {
    pub script: Vec<u8>,
    template: Vec<u8>,
}

impl Parts {
    pub fn of(text: &str) -> Self {
        let blocks = pattern!(
            r#"(?sx) \A\s*---\n (?<front_matter>.*?\n) ---
                | <!--.*?-->
                | <style\b.*?</style>
                | <script\b (?<attributes>(?:[^>"']|"[^"]*"|'[^']*')*) > (?<code>.*?) </script>"#
        );
        let repaired = repair::typescript(text);
        let mut script = Vec::from(text);
        repair::overwrite(&mut script, b' ');
        let mut template = Vec::from(text);
        for block in blocks.captures_iter(text) {
            repair::overwrite(&mut template[block.get_match().range()], b' ');
            let attributes = block.name("attributes").map_or("", |found| found.as_str());
            if let Some(code) = block.name("front_matter").or(block.name("code"))
                && !attributes.contains("json")
            {
                script[code.range()].copy_from_slice(&repaired[code.range()]);
            }
        }
        Self { script, template }
    }
}

/// The file itself is the component, whether or not its script exports one. It owns the sites that
/// follow.
fn define_component(out: &mut Builder, text: &str) -> DefId {
    let lines = Lines::new(1, text.lines().count().max(1) as u32);
    let mut ids = out.interface.def_ids();
    let id = match ids.find(|&id| out.interface.def(id).qualified == "default") {
        Some(exported) => exported,
        None => {
            let id = out.define_at(None, "default", Kind::Component, Space::ANY, lines);
            // A class, or options that have a name of their own.
            let exported = out
                .interface
                .exports
                .fields
                .iter()
                .find(|it| it.name == "default");
            if let Some(value) = exported.map(|export| export.value) {
                out.def(id).value = value;
            }
            id
        }
    };
    let def = out.def(id);
    def.kind = Kind::Component;
    def.lines = lines;
    def.comment_line = lines.first;
    let value = out.shared(Expr::Def(id));
    let exports = &mut out.interface.exports;
    exports.fields.retain(|export| export.name != "default");
    exports.push("default", Space::ANY, value);
    out.owner = Some(id);
    id
}
