//! Kotlin's rules for names.

use sliver_model::{Def, Kind, Language, Symbol};
use sliver_syntax::{Node, Tree};

use super::{Kotlin, syntax};
use crate::{
    liveness::has_modifier,
    naming::{Naming, Occurrence, Shape, ancestors, is_among, parameter_label},
};

const KEYWORDS: &str = "_ as break class continue do else false for fun if in interface is null \
    object package return super this throw true try typealias typeof val var when while";

impl Naming for Kotlin {
    fn tree<'t>(&self, _language: Language, text: &'t str) -> Tree<'t> {
        syntax::parse(text)
    }

    fn describe(&self, node: Node, word: &str, occurrence: &mut Occurrence) {
        let before = node.text_between(0, occurrence.start);
        if before.ends_with("return@") || before.ends_with("this@") {
            occurrence.follows = labelled_name_end(node, word);
        }
        let argument = node.parent();
        if argument.is("value_argument") && argument.has("=") && argument.start() == node.start() {
            let arguments = argument.parent();
            let mut call = arguments.parent();
            if call.is("call_suffix") {
                call = call.parent();
            }
            occurrence.usage = parameter_label(call, arguments);
        }
    }

    fn reserved_words(&self, _kind: Kind) -> &'static str {
        KEYWORDS
    }

    fn is_imposed(&self, shape: &Shape, name: &str) -> bool {
        match shape.kind {
            Kind::Method => is_among("equals hashCode main toString", name),
            Kind::Function => name == "main",
            _ => name == "serialVersionUID",
        }
    }

    fn shares_with_supertypes(&self, member: &Def) -> bool {
        matches!(member.kind, Kind::Method | Kind::Property | Kind::Field)
    }

    fn names_without_receiver(&self, _member: Kind) -> bool {
        true
    }

    /// One import takes all of a package's definitions of a name, from every source set.
    fn spans_folders(&self, symbol: &Symbol) -> bool {
        !has_modifier(symbol, "private")
    }
}

/// A label such as `return@each` has the name of a function around it, or of one that is given the
/// lambda around it. Gives where that name ends.
fn labelled_name_end(label: Node, word: &str) -> Option<u32> {
    for around in ancestors(label) {
        let name = match around.kind() {
            "annotated_lambda" if has_written_label(around, word) => return None,
            "function_declaration" => around.child("simple_identifier"),
            "call_expression" => called_name(around),
            _ => None,
        };
        if let Some(name) = name.filter(|name| name.text() == word && name.end() < label.start()) {
            return Some(name.end());
        }
    }
    None
}

fn has_written_label(lambda: Node, word: &str) -> bool {
    let written = lambda.child("label");
    written.is_some_and(|label| label.text().trim_end_matches('@') == word)
}

fn called_name(call: Node<'_>) -> Option<Node<'_>> {
    let callee = call.first()?;
    match callee.kind() {
        // In `each(1) { }`, the lambda is given to what the brackets make.
        "call_expression" => called_name(callee),
        "navigation_expression" => callee.child("navigation_suffix")?.first(),
        _ => Some(callee),
    }
}
