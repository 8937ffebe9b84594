//! What a rename needs to know of a language: which names are allowed, which are imposed, and what
//! the syntax around a word says of it.

use sliver_model::{Def, Kind, Language, Symbol};
use sliver_syntax::{Node, Tree};

use crate::conventions;

/// One whole-word occurrence of a name.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub start: u32,
    pub usage: Usage,
    /// Where the name ends that it must agree with, as a closing tag does with the opening one.
    pub follows: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// In code, with nothing special about it.
    Name,
    /// A key and a value in one, as in `{ name }`. A key that is written out goes at `entry_start`.
    Shorthand { entry_start: u32 },
    /// The last name of a value that gives its entry a key too, as in `new { user.name }`. A key
    /// that is written out goes at `entry_start`, with `separator` after it.
    ImpliedKey {
        entry_start: u32,
        separator: &'static str,
    },
    /// It may be a shorthand, in text that has no syntax tree.
    Unclear,
    /// The name of a member in a literal, in a tag, or in a type that has no name.
    Key,
    /// The name of an argument. The name of what is called ends at `callee_end`.
    Label { callee_end: u32 },
    /// The same, where a constructor's parameter can also declare a property.
    ParameterLabel { callee_end: u32 },
    /// The name of a variable, which a mark sets apart from those of symbols.
    Variable,
    /// The name in the head of a function, which may be a further overload or accessor.
    Declaration,
    /// It says that a function means the module's variable, as Python's `global` does.
    ModuleVariable,
    /// A string by which a call or an attribute may look the name up.
    Lookup,
    /// Any other string that is just the name, where that can name a member.
    Quoted,
    /// A link to a symbol, in a comment or a document.
    DocLink,
    /// In any other string, comment or prose.
    Text,
}

/// A definition, as far as that bears on whether its name is free.
pub struct Shape {
    pub kind: Kind,
    pub parameter_count: usize,
    /// The names of the members of its type.
    pub siblings: Vec<String>,
}

pub trait Naming: Sync {
    fn tree<'t>(&self, language: Language, text: &'t str) -> Tree<'t>;

    /// Whether a word whose smallest node is this one lies in a comment that the tree leaves out.
    fn holds_hidden_comments(&self, _innermost: Node) -> bool {
        false
    }

    /// Refines what is known of a word, given the innermost node around it.
    fn describe(&self, node: Node, word: &str, occurrence: &mut Occurrence);

    /// The words that something of this kind cannot be called, with spaces between them.
    fn reserved_words(&self, kind: Kind) -> &'static str;

    /// Whether the language or its standard library looks for a definition by this name.
    fn is_imposed(&self, shape: &Shape, name: &str) -> bool;

    /// Whether members of one name in a type and its supertype are one thing, even with no override.
    fn shares_with_supertypes(&self, member: &Def) -> bool;

    /// The other name by which templates call a method, as `owner.phone` does `getPhone`.
    fn property_behind(&self, _method: &str) -> Option<String> {
        None
    }

    fn allows_dollars(&self) -> bool {
        false
    }

    /// Whether a module can be held in a variable, and a member be named in a string.
    fn is_dynamic(&self) -> bool {
        false
    }

    /// Whether a name alone can mean such a member.
    fn names_without_receiver(&self, _member: Kind) -> bool {
        false
    }

    /// Whether a name is hidden from other packages by its spelling.
    fn is_private_name(&self, _name: &str) -> bool {
        false
    }

    /// Whether a top-level definition is one with its namesakes in its package, in whatever folder.
    fn spans_folders(&self, _symbol: &Symbol) -> bool {
        false
    }

    /// Whether top-level definitions of one name are unrelated if their spaces do not meet.
    fn keeps_spaces_apart(&self) -> bool {
        false
    }

    /// Whether a macro can paste a name together with `##`.
    fn pastes_names(&self) -> bool {
        false
    }

    /// Whether a top-level type gives its name to its file.
    fn names_file_after_type(&self) -> bool {
        false
    }

    /// The path without its ending, if the file only declares what another of that path defines.
    fn declared_module<'p>(&self, _path: &'p str) -> Option<&'p str> {
        None
    }
}

/// A language that is indexed by name alone has none.
pub fn naming(language: Language) -> Option<&'static dyn Naming> {
    conventions::of(language).naming()
}

impl dyn Naming {
    pub fn is_identifier(&self, name: &str) -> bool {
        let is_dollar = |c: char| c == '$' && self.allows_dollars();
        let starts = |c: char| unicode_ident::is_xid_start(c) || c == '_' || is_dollar(c);
        let continues = |c: char| unicode_ident::is_xid_continue(c) || is_dollar(c);
        name.starts_with(starts) && name.chars().all(continues)
    }

    pub fn is_reserved(&self, name: &str, kind: Kind) -> bool {
        is_among(self.reserved_words(kind), name)
    }
}

pub(crate) fn is_among(words: &str, name: &str) -> bool {
    words.split_whitespace().any(|word| word == name)
}

/// Where `word` stands in `text` as a whole word.
pub fn word_starts(language: Language, text: &str, word: &str) -> Vec<u32> {
    let has_dollars = naming(language).is_some_and(Naming::allows_dollars);
    let is_letter = |c: char| c.is_alphanumeric() || c == '_' || c == '$' && has_dollars;
    let mut starts = Vec::new();
    for (at, _) in text.match_indices(word) {
        if !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter) {
            starts.push(at as u32);
        }
    }
    starts
}

/// Each whole-word occurrence of `word`, in order.
pub fn occurrences(language: Language, text: &str, word: &str) -> Vec<Occurrence> {
    let starts = word_starts(language, text, word);
    let mut found = Vec::new();
    for &start in &starts {
        let is_code_span =
            language == Language::Markdown && opens_code_span(&text[..start as usize]);
        found.push(Occurrence {
            start,
            usage: if is_code_span {
                Usage::DocLink
            } else {
                Usage::Text
            },
            follows: None,
        });
    }
    let Some(naming) = naming(language).filter(|_| !found.is_empty()) else {
        return found;
    };
    let tree = naming.tree(language, text);
    for (occurrence, node) in found.iter_mut().zip(innermost_nodes(tree.root(), &starts)) {
        let before = &text[..occurrence.start as usize];
        let is_name_in_string = is_string(node) && naming.is_dynamic();
        let is_comment = is_in_comment(node) || naming.holds_hidden_comments(node);
        occurrence.usage = if is_name_in_string && is_argument(node) && is_dotted_path(node.text())
        {
            Usage::Lookup
        } else if is_name_in_string && node.text() == word {
            Usage::Quoted
        } else if !is_string(node) && !is_comment {
            Usage::Name
        } else if opens_doc_link(before) {
            Usage::DocLink
        } else {
            Usage::Text
        };
        naming.describe(node, word, occurrence);
    }
    found
}

/// For each of the sorted `starts`, the smallest node that holds it.
fn innermost_nodes<'t>(root: Node<'t>, starts: &[u32]) -> Vec<Node<'t>> {
    let mut nodes = vec![root; starts.len()];
    for node in root.descendants() {
        let first = starts.partition_point(|&start| start < node.start());
        let end = starts.partition_point(|&start| start < node.end());
        nodes[first..end].fill(node);
    }
    nodes
}

fn is_string(node: Node) -> bool {
    let kind = node.kind();
    // A keyword's kind is its own text, as with TypeScript's type `string`.
    kind.contains("string") && kind != node.text()
        || is_among(
            "char_literal character character_literal jsx_text regex_pattern rune_literal",
            kind,
        )
}

fn is_dotted_path(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_alphanumeric() || "_$.".contains(c))
}

fn is_argument(string_content: Node) -> bool {
    string_content
        .parent()
        .parent()
        .kind()
        .starts_with("argument")
}

fn is_in_comment(node: Node) -> bool {
    node.is_comment() || node.parent().is_comment()
}

fn opens_code_span(before: &str) -> bool {
    let lead = before.strip_suffix('`');
    lead.is_some_and(|lead| lead.is_empty() || lead.ends_with([' ', '\n', '(', '[']))
}

/// Whether what follows is a name in a link of JSDoc, Javadoc, rustdoc, Sphinx or C#.
fn opens_doc_link(before: &str) -> bool {
    let is_in_path = |c: char| c.is_alphanumeric() || "_.:#~".contains(c);
    let lead = before.trim_end_matches(is_in_path);
    ["{@link ", "{@linkplain ", "@see ", "[`", ":`", "cref=\""]
        .iter()
        .any(|opening| lead.ends_with(opening))
}

/// The nodes around one, from the nearest outwards.
pub(crate) fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), |node| (!node.is("root")).then(|| node.parent())).skip(1)
}

/// The label of an argument of `call`. What is called is the last name before the arguments.
pub(crate) fn parameter_label(call: Node, arguments: Node) -> Usage {
    let head = call.text_between(call.start(), arguments.start());
    Usage::ParameterLabel {
        callee_end: call.start() + head.trim_end().len() as u32,
    }
}

/// Makes the alias in `other as name` agree with what it stands for.
pub(crate) fn follow_if_alias(node: Node, original: &'static str, occurrence: &mut Occurrence) {
    if node.field_name() == "alias" {
        occurrence.follows = node.parent().field(original).map(Node::end);
    }
}
