//! C's rules for names. They also serve for the files of C++ that use a symbol of C.

use sliver_model::{Def, Kind, Language};
use sliver_syntax::{Node, Tree};

use super::{
    Dialect,
    extract::{C_GRAMMAR, CPP_GRAMMAR},
    preprocess::prepare,
};
use crate::naming::{Naming, Occurrence, Shape, Usage, is_among};

const KEYWORDS: &str = "NULL _Alignas _Alignof _Atomic _Bool _Complex _Generic _Noreturn \
    _Static_assert _Thread_local alignas alignof asm auto bool break case char const constexpr \
    continue default defined do double else enum extern false float for goto if inline int long \
    nullptr register restrict return short signed sizeof static static_assert struct switch \
    thread_local true typedef typeof union unsigned void volatile while";

const ENTRY_POINTS: &str = "DllMain LLVMFuzzerTestOneInput WinMain _start main wmain";

impl Naming for Dialect {
    fn tree<'t>(&self, language: Language, text: &'t str) -> Tree<'t> {
        if language == Language::Cpp {
            CPP_GRAMMAR.parse(text, &prepare(text, Self::Cpp).source)
        } else {
            C_GRAMMAR.parse(text, &prepare(text, Self::C).source)
        }
    }

    /// Directives are blank in the tree, so the path of an include is told by its line.
    fn describe(&self, node: Node, _word: &str, occurrence: &mut Occurrence) {
        let before = node.text_between(0, occurrence.start);
        let line = before.rsplit('\n').next().unwrap_or_default();
        let directive = line.trim_start().strip_prefix('#');
        if directive.is_some_and(|rest| rest.trim_start().starts_with("include"))
            && line.contains(['"', '<'])
        {
            occurrence.usage = Usage::Text;
        }
    }

    fn reserved_words(&self, _kind: Kind) -> &'static str {
        KEYWORDS
    }

    fn is_imposed(&self, shape: &Shape, name: &str) -> bool {
        shape.kind == Kind::Function && is_among(ENTRY_POINTS, name)
    }

    fn shares_with_supertypes(&self, _member: &Def) -> bool {
        false
    }

    fn names_without_receiver(&self, member: Kind) -> bool {
        member == Kind::Variant
    }

    fn pastes_names(&self) -> bool {
        true
    }

    fn keeps_spaces_apart(&self) -> bool {
        true
    }
}
