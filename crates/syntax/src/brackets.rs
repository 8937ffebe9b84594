//! Reads types and lists that are written in comments, where there is no tree.

/// Splits at each `separator` that no bracket encloses.
pub fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0_usize;
    let splits = |c: char| {
        match c {
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == separator && depth == 0
    };
    text.split(splits).map(str::trim).collect()
}
