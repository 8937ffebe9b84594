//! What a word's spelling says of it.

use crate::cfamily::Dialect;

/// Parts of the names of macros that say how a thing is exported, called or checked.
const ANNOTATION_PARTS: &str = "API EXPORT IMPORT EXTERN INLINE ATTR DECL CALL PUBLIC DEPRECATED \
    UNUSED NODISCARD NORETURN CONSTEXPR STATIC NAMESPACE Q_";

/// Whether it is spelt as macros are: in capitals, or with the underscores of a compiler's words.
pub fn is_macro_like(word: &str) -> bool {
    let is_in_capitals = word.len() > 1 && !word.contains(char::is_lowercase);
    let is_microsofts = word.starts_with('_') && word.ends_with('_');
    is_in_capitals || is_microsofts || word.starts_with("__")
}

/// Whether it is more likely to be such a macro than a type.
pub fn is_annotation_like(word: &str) -> bool {
    let mut parts = ANNOTATION_PARTS.split_whitespace();
    word.starts_with('_') || is_macro_like(word) && parts.any(|part| word.contains(part))
}

pub fn is_keyword(word: &str, dialect: Dialect) -> bool {
    is_type_keyword(word)
        || is_specifier(word, dialect)
        || is_tag_keyword(word, dialect)
        || is_attribute_keyword(word)
        || is_c_keyword(word)
        || dialect == Dialect::Cpp && is_cpp_keyword(word)
}

pub fn is_type_keyword(word: &str) -> bool {
    matches!(
        word,
        "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned"
    ) || matches!(word, "bool" | "auto")
        || is_type_operator(word)
}

/// Whether it makes a type of the expression after it.
pub fn is_type_operator(word: &str) -> bool {
    matches!(word, "decltype" | "typeof" | "__typeof__" | "__typeof")
}

pub fn is_tag_keyword(word: &str, dialect: Dialect) -> bool {
    matches!(word, "struct" | "union" | "enum") || dialect == Dialect::Cpp && word == "class"
}

pub fn is_specifier(word: &str, dialect: Dialect) -> bool {
    match word {
        "const" | "volatile" | "static" | "extern" | "inline" | "register" | "typedef" => true,
        "restrict" | "constexpr" | "thread_local" | "_Noreturn" | "_Atomic" => true,
        "virtual" | "explicit" | "friend" | "mutable" | "typename" | "consteval" | "constinit"
        | "override" | "final" | "noexcept" | "throw" | "try" => dialect == Dialect::Cpp,
        _ => false,
    }
}

/// Whether it takes arguments that say nothing of names or types, wherever it stands.
pub fn is_attribute_keyword(word: &str) -> bool {
    matches!(
        word,
        "__attribute__"
            | "__attribute"
            | "__declspec"
            | "alignas"
            | "_Alignas"
            | "_Pragma"
            | "__pragma"
    )
}

fn is_c_keyword(word: &str) -> bool {
    matches!(
        word,
        "if" | "else"
            | "for"
            | "while"
            | "do"
            | "switch"
            | "case"
            | "default"
            | "return"
            | "break"
            | "continue"
            | "goto"
            | "sizeof"
            | "alignof"
            | "defined"
            | "true"
            | "false"
            | "nullptr"
            | "NULL"
            | "static_assert"
            | "_Static_assert"
            | "asm"
            | "__asm"
            | "__asm__"
            | "__try"
            | "__except"
            | "__finally"
            | "__VA_ARGS__"
    )
}

fn is_cpp_keyword(word: &str) -> bool {
    matches!(
        word,
        "namespace"
            | "using"
            | "template"
            | "operator"
            | "requires"
            | "concept"
            | "this"
            | "public"
            | "protected"
            | "private"
            | "new"
            | "delete"
            | "catch"
            | "typeid"
            | "co_await"
            | "co_return"
            | "co_yield"
            | "and"
            | "or"
            | "not"
            | "xor"
            | "static_cast"
            | "dynamic_cast"
            | "const_cast"
            | "reinterpret_cast"
    )
}
