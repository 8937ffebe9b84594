//! Carries replacements from a file's decoded text to its bytes, and leaves all other bytes alone.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::Replacement;

/// A character of a file, and how many bytes it takes there.
struct Stored {
    character: char,
    length: usize,
}

pub fn replaced(bytes: &[u8], replacements: &[Replacement]) -> Vec<u8> {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let mut characters = characters(&bytes[mark_length..], encoding)
        .into_iter()
        .peekable();
    let (mut in_text, mut in_file) = (0, mark_length);
    let mut advance_to = |offset: usize| {
        while in_text < offset
            && let Some(stored) = characters.next()
        {
            in_file += stored.length;
            let next = characters.peek().map(|next| next.character);
            if (stored.character, next) != ('\r', Some('\n')) {
                in_text += stored.character.len_utf8();
            }
        }
        in_file
    };
    let mut result = Vec::new();
    let mut copied = 0;
    for replacement in replacements {
        result.extend(&bytes[copied..advance_to(replacement.range.start)]);
        result.extend(encoded(&replacement.text, encoding));
        copied = advance_to(replacement.range.end);
    }
    result.extend(&bytes[copied..]);
    result
}

/// What is not valid stands for the replacement character, as it does in the decoded text.
fn characters(bytes: &[u8], encoding: &Encoding) -> Vec<Stored> {
    let mut found = Vec::new();
    let mut add = |character, length| found.push(Stored { character, length });
    if encoding == UTF_8 {
        for chunk in bytes.utf8_chunks() {
            for character in chunk.valid().chars() {
                add(character, character.len_utf8());
            }
            if !chunk.invalid().is_empty() {
                add(char::REPLACEMENT_CHARACTER, chunk.invalid().len());
            }
        }
        return found;
    }
    let unit = if encoding == UTF_16LE {
        u16::from_le_bytes
    } else {
        u16::from_be_bytes
    };
    let (pairs, _) = bytes.as_chunks();
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
        add(character, size_of::<u16>() * character.len_utf16());
    }
    found
}

fn encoded(text: &str, encoding: &Encoding) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.into()
    }
}
