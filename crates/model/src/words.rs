//! Splits text into identifiers, and identifiers into their parts.

pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// `getHTTPResponse2` gives `get`, `HTTP`, `Response`, `2`; `get_user` gives `get`, `user`.
pub fn parts(identifier: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for piece in identifier.split(|c: char| !c.is_alphanumeric()).filter(|piece| !piece.is_empty()) {
        let (mut start, mut previous) = (0, None::<char>);
        let mut chars = piece.char_indices().peekable();
        while let Some((at, current)) = chars.next() {
            let starts_word = chars.peek().is_some_and(|(_, next)| next.is_lowercase());
            let is_boundary = |previous: char| {
                previous.is_numeric() != current.is_numeric()
                    || current.is_uppercase() && (!previous.is_uppercase() || starts_word)
            };
            if previous.is_some_and(is_boundary) {
                parts.push(&piece[start..at]);
                start = at;
            }
            previous = Some(current);
        }
        parts.push(&piece[start..]);
    }
    parts
}

#[test]
fn splits_every_naming_style() {
    assert_eq!(parts("getHTTPResponse2"), ["get", "HTTP", "Response", "2"]);
    assert_eq!(parts("__MAX_größeWert"), ["MAX", "größe", "Wert"]);
}
