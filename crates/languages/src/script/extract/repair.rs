//! Rewrites valid code that the grammars reject into code of the same length that they accept, so that every
//! position still holds. Names and signatures are read from the original.

use regex::Regex;

use sliver_model::pattern;

pub fn typescript(text: &str) -> Vec<u8> {
    let mut source = Vec::from(text);
    let mut fill = |hint: &str, pattern: fn() -> &'static Regex, byte: u8| {
        if text.contains(hint) {
            for part in pattern()
                .captures_iter(text)
                .filter_map(|found| found.iter().skip(1).flatten().next())
            {
                source[part.range()]
                    .iter_mut()
                    .filter(|old| **old != b'\n')
                    .for_each(|old| *old = byte);
            }
        }
    };
    // Variance: `<in out T>`.
    fill(
        "<",
        || pattern!(r"(?-u)[<,]\s*(in out|in|out) [A-Z_]\w*\b"),
        b' ',
    );
    fill("export type *", || pattern!(r"export (type) \*"), b' ');
    fill(
        " with {",
        || pattern!(r#"(?m)^(?:export |\} from).*['"] (with \{[^}\n]*\})"#),
        b' ',
    );
    // `import("a").B<C>`, `import("a").B[]` and `typeof import("a")` become one long identifier.
    fill(
        "import(",
        || pattern!(r#"typeof (import\([^)\n]*\))|(import\([^)\n]*\))[.0-9A-Za-z_]+[<\[]"#),
        b'_',
    );
    separate_call_signatures(text, &mut source);
    source
}

/// A line that starts with `<T>(` after a member with no semicolon would be read as that member's type arguments.
fn separate_call_signatures(text: &str, source: &mut [u8]) {
    let (mut offset, mut after_type) = (0, false);
    for line in text.split_inclusive('\n') {
        let code = line.trim();
        let is_signature =
            code == "<" || code.starts_with('<') && (code.contains(">(") || code.ends_with(','));
        if after_type && is_signature && line.starts_with([' ', '\t']) {
            source[offset] = b';';
        }
        if !code.is_empty() && !code.starts_with(['*', '/']) {
            after_type = !code.ends_with("=>")
                && code.ends_with(|c: char| c.is_alphanumeric() || ">)]}\"'_".contains(c));
        }
        offset += line.len();
    }
}

/// A lone `&` in JSX text becomes `|`, which parses alike wherever it was an operator. Says whether there was one.
pub fn ampersands(source: &mut [u8]) -> bool {
    let mut changed = false;
    for at in 1..source.len().saturating_sub(1) {
        if source[at] == b'&' && source[at - 1] != b'&' && source[at + 1] != b'&' {
            source[at] = b'|';
            changed = true;
        }
    }
    changed
}
