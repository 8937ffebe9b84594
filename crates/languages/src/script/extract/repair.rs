//! Rewrites valid code that the grammars reject into code of the same length that they accept, so
//! that every position still holds. Names and signatures are read from the original.

use regex::Regex;
use sliver_model::pattern;

use super::Dialect;

/// Syntax that is overwritten.
struct Rewrite {
    /// Text that every match holds, which saves most files the pattern.
    hint: &'static str,
    /// The first group that takes part in a match is what is overwritten.
    pattern: fn() -> &'static Regex,
    filler: u8,
}

const REWRITES: &[Rewrite] = &[
    // Variance: `<in out T>`.
    Rewrite {
        hint: "<",
        pattern: || pattern!(r"(?-u)[<,]\s*(in out|in|out) [A-Z_]\w*\b"),
        filler: b' ',
    },
    Rewrite {
        hint: "export type *",
        pattern: || pattern!(r"export (type) \*"),
        filler: b' ',
    },
    // The attributes of a re-export: `export * from "a" with { type: "json" }`.
    Rewrite {
        hint: " with {",
        pattern: || pattern!(r#"(?m)^(?:export |\} from).*['"] (with \{[^}\n]*\})"#),
        filler: b' ',
    },
    // The `import("a")` of `import("a").B<C>`, `import("a").B[]` and `typeof import("a")` becomes
    // one long identifier.
    Rewrite {
        hint: "import(",
        pattern: || pattern!(r"typeof (import\([^)\n]*\))|(import\([^)\n]*\))[.0-9A-Za-z_]+[<\[]"),
        filler: b'_',
    },
];

pub fn typescript(text: &str) -> Vec<u8> {
    let mut source = Vec::from(text);
    for rewrite in REWRITES {
        if !text.contains(rewrite.hint) {
            continue;
        }
        for found in (rewrite.pattern)().captures_iter(text) {
            if let Some(group) = found.iter().skip(1).flatten().next() {
                overwrite(&mut source[group.range()], rewrite.filler);
            }
        }
    }
    separate_call_signatures(text, &mut source);
    source
}

/// Fills all but the line breaks.
pub fn overwrite(bytes: &mut [u8], filler: u8) {
    for byte in bytes {
        if *byte != b'\n' {
            *byte = filler;
        }
    }
}

/// A line that starts with `<T>(` after a member with no semicolon would be read as that member's
/// type arguments, so a semicolon replaces the start of its indentation.
fn separate_call_signatures(text: &str, source: &mut [u8]) {
    let mut offset = 0;
    let mut follows_type = false;
    for line in text.split_inclusive('\n') {
        let code = line.trim();
        if follows_type && opens_generic_signature(code) && line.starts_with([' ', '\t']) {
            source[offset] = b';';
        }
        let is_comment = code.starts_with(['*', '/']);
        if !code.is_empty() && !is_comment {
            follows_type = may_end_type(code);
        }
        offset += line.len();
    }
}

fn opens_generic_signature(code: &str) -> bool {
    code == "<" || code.starts_with('<') && (code.contains(">(") || code.ends_with(','))
}

fn may_end_type(code: &str) -> bool {
    !code.ends_with("=>") && code.ends_with(|c: char| c.is_alphanumeric() || ">)]}\"'_".contains(c))
}

/// Makes the repairs that are worth trying only once a parse has failed. Says whether it made any.
pub fn after_error(dialect: Dialect, text: &str, source: &mut [u8]) -> bool {
    let has_ampersands = dialect != Dialect::TypeScript && ampersands(source);
    let has_keywords = dialect == Dialect::JavaScript && keywords_as_names(text, source);
    has_ampersands || has_keywords
}

/// A module may export a name that is a keyword, as in `export { branch as if }`. Says whether
/// there was one.
fn keywords_as_names(text: &str, source: &mut [u8]) -> bool {
    let mut has_changed = false;
    for list in pattern!(r"(?m)^(?:export|import) \{[^}]*\}").find_iter(text) {
        for found in pattern!(r"([a-z]*) as ([a-z]*)").captures_iter(list.as_str()) {
            for word in found.iter().skip(1).flatten() {
                overwrite(&mut source[list.range()][word.range()], b'_');
                has_changed = true;
            }
        }
    }
    has_changed
}

/// A lone `&` in JSX text becomes `|`, which parses alike wherever it was an operator. Says whether
/// there was one.
fn ampersands(source: &mut [u8]) -> bool {
    let mut has_changed = false;
    for at in 1..source.len().saturating_sub(1) {
        if source[at] == b'&' && source[at - 1] != b'&' && source[at + 1] != b'&' {
            source[at] = b'|';
            has_changed = true;
        }
    }
    has_changed
}
