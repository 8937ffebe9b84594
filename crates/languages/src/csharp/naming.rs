//! C#'s rules for names.

use sliver_model::{Def, Kind, Language, Symbol};
use sliver_syntax::{Node, Tree};

use super::{CSharp, extract::source};
use crate::{
    liveness::has_modifier,
    naming::{Naming, Occurrence, Shape, Usage, ancestors, is_among, parameter_label},
};

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const \
    continue decimal default delegate do double else enum event explicit extern false finally \
    fixed float for foreach goto if implicit in int interface internal is lock long namespace new \
    null object operator out override params private protected public readonly ref return sbyte \
    sealed short sizeof stackalloc static string struct switch this throw true try typeof uint \
    ulong unchecked unsafe ushort using virtual void volatile while";

/// The entry point, the methods of `object`, and those that statements call by their pattern.
const IMPOSED_METHODS: &str = "Deconstruct Dispose DisposeAsync Equals Finalize \
    GetAsyncEnumerator GetAwaiter GetEnumerator GetHashCode GetType Main MoveNext MoveNextAsync \
    ToString";

/// The kinds of node that `user?.Address.City` is made of.
const PATHS: &str =
    "conditional_access_expression member_access_expression member_binding_expression";

impl Naming for CSharp {
    fn tree<'t>(&self, _language: Language, text: &'t str) -> Tree<'t> {
        source::parse(text)
    }

    fn describe(&self, node: Node, word: &str, occurrence: &mut Occurrence) {
        let parent = node.parent();
        if node.is("string_literal_content") && node.text() == word {
            // Reflection, bindings and attributes take the names of members.
            if ancestors(node)
                .take(2)
                .any(|it| it.kind().ends_with("argument"))
            {
                occurrence.usage = Usage::Lookup;
            }
        } else if node.field_name() == "name" && parent.is("argument") {
            let arguments = parent.parent();
            if arguments.is("argument_list") {
                occurrence.usage = parameter_label(arguments.parent(), arguments);
            }
        } else if node.field_name() == "name" && parent.is("destructor_declaration") {
            occurrence.follows = parent.parent().parent().field("name").map(Node::end);
        } else if let Some(usage) = implied_key(node) {
            occurrence.usage = usage;
        }
    }

    fn reserved_words(&self, _kind: Kind) -> &'static str {
        KEYWORDS
    }

    fn is_imposed(&self, shape: &Shape, name: &str) -> bool {
        match shape.kind {
            Kind::Method => is_among(IMPOSED_METHODS, name),
            Kind::Property => name == "Current" && shape.siblings.iter().any(|it| it == "MoveNext"),
            _ => false,
        }
    }

    fn shares_with_supertypes(&self, member: &Def) -> bool {
        matches!(member.kind, Kind::Method | Kind::Property)
    }

    fn names_without_receiver(&self, _member: Kind) -> bool {
        true
    }

    fn spans_folders(&self, symbol: &Symbol) -> bool {
        has_modifier(symbol, "partial")
    }
}

/// If a name also names the member of an anonymous object or a tuple that its value goes into.
fn implied_key(name: Node) -> Option<Usage> {
    let is_path = |node: &Node| is_among(PATHS, node.kind()) && node.end() == name.end();
    let entry = ancestors(name).take_while(is_path).last().unwrap_or(name);
    let holder = entry.parent();
    let has_written_key = entry.previous().is_some_and(|before| before.is("="));
    let separator = match holder.kind() {
        _ if !name.is("identifier") || has_written_key => return None,
        "anonymous_object_creation_expression" => " = ",
        "argument" if holder.start() == entry.start() && has_own_keys(holder.parent()) => ": ",
        _ => return None,
    };
    Some(Usage::ImpliedKey {
        entry_start: entry.start(),
        separator,
    })
}

/// Whether it is a tuple that does not take the names of its members from the type of its place.
fn has_own_keys(tuple: Node) -> bool {
    let place = tuple.parent();
    let is_inferred = match place.kind() {
        "variable_declarator" => {
            place.parent().field_text("type") == "var" && place.field("name").is_some()
        }
        kind => is_among(
            "group_clause lambda_expression let_clause select_clause",
            kind,
        ),
    };
    tuple.is("tuple_expression") && is_inferred
}
