//! Python's rules for names.

use sliver_model::{Def, Kind, Language};
use sliver_syntax::{Node, Tree};

use super::{Python, comment_runs::without_long_runs, extract::GRAMMAR, semantics::is_dunder};
use crate::naming::{Naming, Occurrence, Shape, Usage, follow_if_alias, is_among};

const KEYWORDS: &str = "False None True and as assert async await break class continue def del \
    elif else except finally for from global if import in is lambda nonlocal not or pass raise \
    return try while with yield";

impl Naming for Python {
    fn tree<'t>(&self, _language: Language, text: &'t str) -> Tree<'t> {
        GRAMMAR.parse(text, &without_long_runs(text))
    }

    /// Any word that the grammar has seen is a leaf.
    fn holds_hidden_comments(&self, innermost: Node) -> bool {
        innermost.tokens().next().is_some() && !innermost.is("ERROR")
    }

    fn describe(&self, node: Node, _word: &str, occurrence: &mut Occurrence) {
        let parent = node.parent();
        match (parent.kind(), node.field_name()) {
            ("function_definition", "name") => occurrence.usage = Usage::Declaration,
            ("global_statement", _) => occurrence.usage = Usage::ModuleVariable,
            ("aliased_import", _) => follow_if_alias(node, "name", occurrence),
            ("keyword_pattern", _) => occurrence.usage = Usage::Key,
            ("keyword_argument", "name") => {
                // The name of what is called ends where the list of arguments starts.
                let callee_end = parent.parent().start();
                occurrence.usage = Usage::Label { callee_end };
            }
            // The name that `T = TypeVar("T")` gives must be that of its variable.
            ("string", _) if occurrence.usage == Usage::Lookup => {
                let arguments = parent.parent();
                let variable = arguments.parent().parent().field("left");
                if arguments.is("argument_list") && arguments.first() == Some(parent) {
                    let is_same = |variable: &Node| variable.text() == node.text();
                    let is_typing = is_type_maker(arguments.parent().field_text("function"));
                    occurrence.follows = variable
                        .filter(|it| is_typing && is_same(it))
                        .map(Node::end);
                }
            }
            _ => {}
        }
    }

    fn reserved_words(&self, _kind: Kind) -> &'static str {
        KEYWORDS
    }

    fn is_imposed(&self, _shape: &Shape, name: &str) -> bool {
        is_dunder(name)
    }

    fn shares_with_supertypes(&self, _member: &Def) -> bool {
        true
    }

    fn is_dynamic(&self) -> bool {
        true
    }

    fn declared_module<'p>(&self, path: &'p str) -> Option<&'p str> {
        path.strip_suffix(".pyi")
    }
}

fn is_type_maker(function: &str) -> bool {
    let name = function.rsplit('.').next().unwrap_or(function);
    let makers = "NamedTuple NewType ParamSpec TypeVar TypeVarTuple TypedDict namedtuple";
    is_among(makers, name)
}
