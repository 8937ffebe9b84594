//! The rules for names of TypeScript and JavaScript.

use sliver_model::{Def, Kind, Language};
use sliver_syntax::{Node, Tree};

use super::{Script, extract::folding};
use crate::naming::{Naming, Occurrence, Shape, Usage, ancestors, follow_if_alias, is_among};

const KEYWORDS: &str = "arguments await break case catch class const continue debugger default \
    delete do else enum eval export extends false finally for function if implements import in \
    instanceof interface let new null package private protected public return static super switch \
    this throw true try typeof undefined var void while with yield";

const IMPOSED_METHODS: &str = "constructor handleEvent then toJSON toLocaleString toString valueOf";

/// How much of a template before a word is searched for the bracket or the tag around it.
const MARKUP_BYTES: usize = 2000;

impl Naming for Script {
    fn tree<'t>(&self, language: Language, text: &'t str) -> Tree<'t> {
        folding::tree_of(language, text)
    }

    fn describe(&self, node: Node, word: &str, occurrence: &mut Occurrence) {
        if matches!(node.kind(), "root" | "program") {
            return describe_in_markup(node, word, occurrence);
        }
        let parent = node.parent();
        if node.kind().starts_with("shorthand_property") && !is_module_exports(parent) {
            let entry_start = node.start();
            occurrence.usage = Usage::Shorthand { entry_start };
        }
        match (parent.kind(), node.field_name()) {
            ("pair", "key") | ("property_signature", "name") => occurrence.usage = Usage::Key,
            ("jsx_attribute", _) if node.is("property_identifier") && is_of_component(parent) => {
                occurrence.usage = Usage::Key
            }
            ("import_specifier" | "export_specifier", _) => {
                follow_if_alias(node, "name", occurrence)
            }
            (kind, "name") if is_function_head(kind) => occurrence.usage = Usage::Declaration,
            _ => {}
        }
        if let Some(leader) = leader(node, word) {
            occurrence.follows = Some(leader);
        }
    }

    fn reserved_words(&self, kind: Kind) -> &'static str {
        match kind {
            Kind::Method | Kind::Property | Kind::Field | Kind::Variant => "constructor",
            _ => KEYWORDS,
        }
    }

    fn is_imposed(&self, shape: &Shape, name: &str) -> bool {
        shape.kind == Kind::Method && is_among(IMPOSED_METHODS, name)
    }

    fn shares_with_supertypes(&self, member: &Def) -> bool {
        !member.name.starts_with('#')
    }

    fn allows_dollars(&self) -> bool {
        true
    }

    fn is_dynamic(&self) -> bool {
        true
    }

    fn declared_module<'p>(&self, path: &'p str) -> Option<&'p str> {
        let endings = [".d.ts", ".d.mts", ".d.cts"];
        endings.iter().find_map(|ending| path.strip_suffix(ending))
    }
}

fn is_function_head(kind: &str) -> bool {
    let kinds = "abstract_method_signature function_declaration function_signature \
        generator_function_declaration method_definition method_signature";
    is_among(kinds, kind)
}

fn is_of_component(attribute: Node) -> bool {
    let tag = attribute.parent().field_text("name");
    tag.contains('.') || !tag.starts_with(char::is_lowercase)
}

/// The keys of such a literal are the module's exports, which change with what they export.
fn is_module_exports(object: Node) -> bool {
    object.parent().field_text("left") == "module.exports"
}

/// Where the name ends that this one has to agree with.
fn leader(node: Node, word: &str) -> Option<u32> {
    let parent = node.parent();
    if let Some(closing) = ancestors(node).find(|outer| outer.is("jsx_closing_element")) {
        let opening = closing.parent().field("open_tag")?.field("name")?;
        return Some(opening.start() + node.end() - closing.field("name")?.start());
    }
    // `exports.name = name`
    if node.field_name() == "property"
        && parent.field_name() == "left"
        && matches!(parent.field_text("object"), "exports" | "module.exports")
    {
        let value = parent.parent().field("right")?;
        return (value.text() == word).then_some(value.end());
    }
    // `const name = require("…").name`
    if parent.is("variable_declarator") && node.field_name() == "name" {
        let value = parent.field("value")?;
        let is_required = value.field_text("object").starts_with("require(");
        return is_required.then_some(value.end());
    }
    if node.is("identifier") || node.is("shorthand_property_identifier") {
        return parameter_property(node, word).map(Node::end);
    }
    None
}

/// The `name` of `constructor(private name)` around a node: a field that is a variable there too.
fn parameter_property<'t>(node: Node<'t>, word: &str) -> Option<Node<'t>> {
    let method = ancestors(node).find(|outer| outer.is("method_definition"))?;
    let mut parameters = method.items("parameters");
    let declared = parameters.find(|parameter| parameter.field_text("pattern") == word)?;
    let is_field = declared.has("accessibility_modifier") || declared.has("readonly");
    declared
        .field("pattern")
        .filter(|name| is_field && *name != node)
}

/// A template has no tree, so a word there is judged by the text around it.
fn describe_in_markup(root: Node, word: &str, occurrence: &mut Occurrence) {
    let before = root.text_between(0, occurrence.start);
    if before.ends_with("</") {
        let opening = before.rfind(&format!("<{word}"));
        occurrence.follows = opening.map(|at| (at + "<".len() + word.len()) as u32);
        return;
    }
    let end = occurrence.start + word.len() as u32;
    let after = root.text_between(end, root.parent().end()).trim_start();
    let before = &before[before.floor_char_boundary(before.len().saturating_sub(MARKUP_BYTES))..];
    if !before.trim_end().ends_with(['{', ',']) || !after.starts_with(['}', ',']) {
        return;
    }
    let Some(opener) = before.rfind(['{', '(', '[']) else {
        return;
    };
    let is_in_tag = before.rfind('<') > before.rfind('>');
    let is_whole_value = before[..opener].ends_with('=');
    if is_in_tag && before[opener..].starts_with('{') && !is_whole_value {
        occurrence.usage = Usage::Unclear;
    }
}
