//! Go's rules for names.

use sliver_model::{Def, Kind, Language};
use sliver_syntax::{Node, Tree};

use super::{Go, extract::GRAMMAR};
use crate::naming::{Naming, Occurrence, Shape, Usage, is_among};

const KEYWORDS: &str = "_ break case chan const continue default defer else fallthrough for func \
    go goto if import interface map package range return select struct switch type var";

/// The methods of the standard library's common interfaces, which a type meets without saying so.
/// They are grouped by their number of parameters.
const STANDARD_METHODS: [&str; 3] = [
    "Close Error GoString MarshalBinary MarshalJSON MarshalText ReadByte ReadRune String Unwrap",
    "As Is Read ReadFrom RoundTrip Scan UnmarshalBinary UnmarshalJSON UnmarshalText Write WriteByte \
     WriteHeader WriteString WriteTo",
    "Format ReadAt Seek ServeHTTP WriteAt",
];
/// These are the library's only on a type that can be sorted.
const SORTING_METHODS: &str = "Len Less Pop Push Swap";

impl Naming for Go {
    fn tree<'t>(&self, _language: Language, text: &'t str) -> Tree<'t> {
        GRAMMAR.parse(text, text.as_bytes())
    }

    fn describe(&self, node: Node, word: &str, occurrence: &mut Occurrence) {
        if node.parent().is("method_elem") && node.field_name() == "name" {
            occurrence.usage = Usage::Declaration;
        } else if node.is_comment() && occurrence.start == node.start() + "// ".len() as u32 {
            occurrence.follows = documented_name(node, word).map(Node::end);
        }
    }

    fn reserved_words(&self, _kind: Kind) -> &'static str {
        KEYWORDS
    }

    fn is_imposed(&self, shape: &Shape, name: &str) -> bool {
        match shape.kind {
            Kind::Method if is_among(SORTING_METHODS, name) => {
                shape.siblings.iter().any(|sibling| sibling == "Swap")
            }
            Kind::Method => STANDARD_METHODS
                .get(shape.parameter_count)
                .is_some_and(|names| is_among(names, name)),
            Kind::Function => matches!(name, "main" | "init" | "TestMain"),
            _ => false,
        }
    }

    fn shares_with_supertypes(&self, member: &Def) -> bool {
        member.kind == Kind::Method
    }

    fn is_private_name(&self, name: &str) -> bool {
        !name.starts_with(char::is_uppercase)
    }
}

/// A doc comment starts with the name of what it documents.
fn documented_name<'t>(comment: Node<'t>, word: &str) -> Option<Node<'t>> {
    let mut last_line = comment.line();
    for next in comment.parent().tokens() {
        if next.start() <= comment.start() {
            continue;
        }
        if next.line() != last_line + 1 {
            return None;
        }
        if !next.is_comment() {
            let name = next.field("name").or_else(|| next.first()?.field("name"));
            return name.filter(|name| name.text() == word);
        }
        last_line = next.line();
    }
    None
}
