//! Java's rules for names.

use sliver_model::{Def, Kind, Language};
use sliver_syntax::{Node, Tree};

use super::{Java, extract::GRAMMAR};
use crate::naming::{Naming, Occurrence, Shape, Usage, ancestors, is_among};

const KEYWORDS: &str = "_ abstract assert boolean break byte case catch char class const continue \
    default do double else enum extends false final finally float for goto if implements import \
    instanceof int interface long native new null package private protected public return short \
    static strictfp super switch synchronized this throw throws transient true try void volatile \
    while";

/// The entry point, the methods of `Object`, and those that serialization looks for.
const IMPOSED_METHODS: &str = "clone equals finalize getClass hashCode main notify notifyAll \
    readObject readResolve toString wait writeObject writeReplace";

const MEMBER_ELEMENTS: &str = "dataProvider fallbackMethod mappedBy source target value";
const REFLECTING_METHODS: &str =
    "getDeclaredField getDeclaredMethod getField getMethod newUpdater setField";

impl Naming for Java {
    fn tree<'t>(&self, _language: Language, text: &'t str) -> Tree<'t> {
        GRAMMAR.parse(text, text.as_bytes())
    }

    fn describe(&self, node: Node, word: &str, occurrence: &mut Occurrence) {
        if node.is("string_fragment") && node.text() == word && may_name_member(node) {
            occurrence.usage = Usage::Lookup;
        } else if node.is("identifier") && node.field_name() != "field" && !is_method_name(node) {
            occurrence.follows = component_of_parameter(node, word).map(Node::end);
        }
    }

    fn reserved_words(&self, _kind: Kind) -> &'static str {
        KEYWORDS
    }

    fn is_imposed(&self, shape: &Shape, name: &str) -> bool {
        match shape.kind {
            Kind::Method => is_among(IMPOSED_METHODS, name),
            _ => name == "serialVersionUID",
        }
    }

    fn shares_with_supertypes(&self, member: &Def) -> bool {
        member.kind == Kind::Method
    }

    fn property_behind(&self, method: &str) -> Option<String> {
        let mut prefixes = ["get", "set", "is"].into_iter();
        let mut letters = prefixes
            .find_map(|prefix| method.strip_prefix(prefix))?
            .chars();
        let first = letters.next().filter(|letter| letter.is_uppercase())?;
        Some(first.to_lowercase().chain(letters).collect())
    }

    fn allows_dollars(&self) -> bool {
        true
    }

    fn names_without_receiver(&self, _member: Kind) -> bool {
        true
    }

    fn names_file_after_type(&self) -> bool {
        true
    }
}

/// Whether a string is passed where reflection or a framework takes the name of a member.
fn may_name_member(string: Node) -> bool {
    for outer in ancestors(string) {
        match outer.kind() {
            "annotation" => return true,
            "element_value_pair" => return is_among(MEMBER_ELEMENTS, outer.field_text("key")),
            "method_invocation" => return is_among(REFLECTING_METHODS, outer.field_text("name")),
            _ => {}
        }
    }
    false
}

fn is_method_name(node: Node) -> bool {
    node.field_name() == "name" && node.parent().is("method_invocation")
}

/// The parameters of a record's canonical constructor must have the names of its components.
fn component_of_parameter<'t>(node: Node<'t>, word: &str) -> Option<Node<'t>> {
    let constructor = ancestors(node).find(|outer| outer.is("constructor_declaration"))?;
    let record = constructor.parent().parent();
    let names = |holder: Node<'t>| holder.items("parameters").filter_map(|it| it.field("name"));
    if !record.is("record_declaration")
        || !names(record)
            .map(Node::text)
            .eq(names(constructor).map(Node::text))
    {
        return None;
    }
    names(record).find(|name| name.text() == word)
}
