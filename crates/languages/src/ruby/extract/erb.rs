//! Finds the Ruby in an ERB template.

/// The template with all but its code blanked, so that each name keeps its place.
pub fn code(text: &str) -> Vec<u8> {
    let blank = |byte| if byte == b'\n' { byte } else { b' ' };
    let mut source: Vec<u8> = text.bytes().map(blank).collect();
    let mut position = 0;
    while let Some(found) = text[position..].find("<%") {
        let start = position + found + 2;
        let Some(length) = text[start..].find("%>") else {
            break;
        };
        position = start + length + 2;
        let tag = &text[start..start + length];
        if tag.starts_with(['#', '%']) {
            continue;
        }
        let code = tag.trim_start_matches(['=', '-']);
        let start = start + tag.len() - code.len();
        let code = without_last_comment(code.trim_end_matches('-'));
        source[start..start + code.len()].copy_from_slice(code.as_bytes());
        source[position - 1] = b';';
    }
    source
}

/// A comment ends with its tag, but in Ruby it would take the rest of the line.
fn without_last_comment(code: &str) -> &str {
    let line_start = code.rfind('\n').map_or(0, |at| at + 1);
    let mut quote = None;
    for (at, character) in code[line_start..].char_indices() {
        match (character, quote) {
            ('"' | '\'', None) => quote = Some(character),
            (_, Some(open)) if character == open => quote = None,
            ('#', None) if !code[line_start + at..].starts_with("#{") => {
                return &code[..line_start + at];
            }
            _ => {}
        }
    }
    code
}

/// The variables that a partial declares: `<%# locals: (story:, title: nil) %>`.
pub fn locals(text: &str) -> Vec<&str> {
    let Some((_, rest)) = text.split_once("<%# locals:") else {
        return Vec::new();
    };
    let list = rest.split("%>").next().unwrap_or_default();
    let labels = list.split(',').filter_map(|item| item.split_once(':'));
    labels
        .map(|(name, _)| name.trim().trim_start_matches('(').trim_start())
        .collect()
}
