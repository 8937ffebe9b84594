//! Rewrites valid code that the grammar rejects or misreads into code of the same length.

use sliver_model::pattern;

use super::{blank, brackets::indent_of};

pub fn rewritten(text: &str) -> Vec<u8> {
    let mut source = Vec::from(text);
    end_members_on_one_line(text, &mut source);
    rename_get_and_set(text, &mut source);
    separate_bracketed_statements(text, &mut source);
    // `internal sealed class A {}` is read as two infix calls, so only its first modifier stays.
    let modified = pattern!(
        r"(?:public|private|protected|internal|expect|actual)((?: (?:abstract|actual|annotation|data|expect|final|inner|open|sealed|value))+) (?:class|interface|object) "
    );
    // The annotation of a function type, as in `@Composable () -> Unit`, and context parameters.
    let rejected = pattern!(
        r"(@[A-Z][0-9A-Za-z]*) \([^\n]*->|(?m:^)[ \t]*(context\([a-z_][0-9A-Za-z_]*:[^)\n]*\))"
    );
    for found in modified
        .captures_iter(text)
        .chain(rejected.captures_iter(text))
    {
        if let Some(group) = found.iter().skip(1).flatten().next() {
            blank(&mut source[group.range()]);
        }
    }
    source
}

/// The grammar wants a line break or a semicolon after the last member of `class A { fun b() {} }`.
fn end_members_on_one_line(text: &str, source: &mut [u8]) {
    let bodies = pattern!(r"(?:class |interface |object[ :{])[^\n]*\}");
    for body in bodies.find_iter(text) {
        // A semicolon does no harm at the end of a block, but it does in a string's template.
        let mut is_in_template = false;
        let bytes = body.as_str().as_bytes();
        for at in 2..bytes.len() {
            match bytes[at] {
                b'{' if bytes[at - 1] == b'$' => is_in_template = true,
                b'}' if is_in_template => is_in_template = false,
                b'}' if bytes[at - 1] == b' ' && ends_member(&bytes[..at - 1]) => {
                    source[body.start() + at - 1] = b';';
                }
                _ => {}
            }
        }
    }
}

fn ends_member(code: &[u8]) -> bool {
    let endings: [&[u8]; 6] = [b"{", b";", b",", b" ", b"->", b"*/"];
    !endings.iter().any(|ending| code.ends_with(ending))
}

/// A statement that starts with a function or a variable named `get` or `set` is taken for an accessor.
fn rename_get_and_set(text: &str, source: &mut [u8]) {
    let accessor =
        pattern!(r"^(?:get\(\s*\)|set\(\s*(?:@\S+ )*[0-9A-Za-z_]+(?::[^=\n]*)?\s*\))\s*[:={]");
    for name in pattern!(r"(?-u:\b)[gs]et(?:[(\[.?]| +[-+=a-z])").find_iter(text) {
        if !accessor.is_match(&text[name.start()..]) {
            source[name.start()] = b'_';
        }
    }
}

/// A statement that starts with a bracket may be read as the arguments of the line above, so a
/// semicolon replaces the end of its indentation.
fn separate_bracketed_statements(text: &str, source: &mut [u8]) {
    let mut offset = 0;
    let mut above = "";
    for line in text.split_inclusive('\n') {
        let indent = indent_of(line.as_bytes());
        let code = line.trim();
        if code.starts_with('(') && (1..=indent_of(above.as_bytes())).contains(&indent) {
            let before_comment = above.split(" //").next().unwrap_or_default();
            let statement = before_comment.trim();
            if statement.ends_with([')', '}', ']']) && !statement.starts_with('@') {
                source[offset + indent - 1] = b';';
            }
        }
        if !code.is_empty() && !code.starts_with("//") {
            above = line;
        }
        offset += line.len();
    }
}
