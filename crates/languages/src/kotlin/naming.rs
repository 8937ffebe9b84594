//! Kotlin's rules for names.

use sliver_model::{Def, Kind, Language, Symbol};
use sliver_syntax::{Node, Tree};

use super::{Kotlin, syntax};
use crate::{
    liveness::has_modifier,
    naming::{Naming, Occurrence, Shape, is_among, parameter_label},
};

const KEYWORDS: &str = "_ as break class continue do else false for fun if in interface is null \
    object package return super this throw true try typealias typeof val var when while";

impl Naming for Kotlin {
    fn tree<'t>(&self, _language: Language, text: &'t str) -> Tree<'t> {
        syntax::parse(text)
    }

    fn describe(&self, node: Node, _word: &str, occurrence: &mut Occurrence) {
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
