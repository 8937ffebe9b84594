//! Splits text into identifiers, and identifiers into their parts.

pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

/// `getHTTPResponse2` gives `get`, `HTTP`, `Response`, `2`; `get_user` gives `get`, `user`.
pub fn parts(identifier: &str) -> Vec<&str> {
    each_part(identifier).collect()
}

/// The parts of every identifier in a text.
pub fn each_part(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
        let (part, rest) = text.split_at(first_part_length(text)?);
        text = rest;
        Some(part)
    })
}

fn first_part_length(text: &str) -> Option<usize> {
    let mut chars = text.char_indices();
    let (_, mut previous) = chars.next()?;
    for (at, current) in chars {
        if !current.is_alphanumeric() || previous.is_numeric() != current.is_numeric() {
            return Some(at);
        }
        if current.is_uppercase() {
            // In `HTTPResponse`, the capital before a small letter starts the next word.
            let starts_word = text[at + current.len_utf8()..].starts_with(char::is_lowercase);
            if !previous.is_uppercase() || starts_word {
                return Some(at);
            }
        }
        previous = current;
    }
    Some(text.len())
}

#[test]
fn splits_every_naming_style() {
    assert_eq!(parts("getHTTPResponse2"), ["get", "HTTP", "Response", "2"]);
    assert_eq!(parts("__MAX_größeWert"), ["MAX", "größe", "Wert"]);
}
