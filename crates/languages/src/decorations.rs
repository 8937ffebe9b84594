//! Reads the decorators, annotations and attributes that a definition opens with, as written.

/// Each of them at the start of `text`: `@app.get("/")`, `#[test]` or `[HttpGet]`.
pub fn decorations(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut rest = text.trim_start();
    while let Some(length) = decoration_length(rest) {
        found.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    found
}

/// It ends at the first space outside its brackets and strings.
fn decoration_length(text: &str) -> Option<usize> {
    if !text.starts_with(['@', '[']) && !text.starts_with("#[") {
        return None;
    }
    let mut depth = 0_usize;
    let mut quote = None;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match (quote, character) {
            (Some(_), '\\') => {
                characters.next();
            }
            (Some(open), _) if character == open || character == '\n' => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'' | '`') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) if depth == 0 && character.is_whitespace() => return Some(at),
            (None, _) => {}
        }
    }
    None
}

#[test]
fn a_decoration_ends_outside_its_brackets_and_strings() {
    let text = "@get(') x',\n  a=[1])\n#[cfg(a, b)] [Route(\"/\")] @Input() name: string";
    let expected = [
        "@get(') x',\n  a=[1])",
        "#[cfg(a, b)]",
        "[Route(\"/\")]",
        "@Input()",
    ];
    assert_eq!(decorations(text), expected);
}
