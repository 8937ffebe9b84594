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
        let mut chars = text.char_indices();
        let mut previous = chars.next()?.1;
        let end = chars.find(|&(at, current)| {
            let previous = std::mem::replace(&mut previous, current);
            let starts_word = || text[at + current.len_utf8()..].starts_with(char::is_lowercase);
            !current.is_alphanumeric()
                || previous.is_numeric() != current.is_numeric()
                || current.is_uppercase() && (!previous.is_uppercase() || starts_word())
        });
        let (part, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
        text = rest;
        Some(part)
    })
}

#[test]
fn splits_every_naming_style() {
    assert_eq!(parts("getHTTPResponse2"), ["get", "HTTP", "Response", "2"]);
    assert_eq!(parts("__MAX_größeWert"), ["MAX", "größe", "Wert"]);
}
