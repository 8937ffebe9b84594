//! Between our byte offsets and the protocol's lines and columns.

use gen_lsp_types::{Position, PositionEncodingKind, Range};
use sliver_graph::Source;
use sliver_model::Language;

const BOM: &str = "\u{feff}";
/// Some servers end a line at these, and others do not. CRLF is gone from our text by now.
const DISPUTED_LINE_ENDS: [char; 3] = ['\r', '\u{2028}', '\u{2029}'];

/// What a column counts.
#[derive(Clone, Copy)]
pub(crate) enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    /// `None` for one that we did not offer.
    pub fn chosen(kind: Option<&PositionEncodingKind>) -> Option<Self> {
        match kind {
            Some(PositionEncodingKind::UTF8) => Some(Self::Utf8),
            Some(PositionEncodingKind::UTF16) | None => Some(Self::Utf16),
            Some(PositionEncodingKind::UTF32) => Some(Self::Utf32),
            Some(PositionEncodingKind::Custom(_)) => None,
        }
    }

    pub fn position(self, source: &Source, offset: u32) -> Position {
        let line = source.line_at(offset);
        let before = &source.text[source.start_of(line) as usize..offset as usize];
        Position {
            line: line - 1,
            character: self.width(before),
        }
    }

    /// The offset of the first `word` in the first line of a range.
    pub fn find_word(
        self,
        source: &Source,
        language: Language,
        range: Range,
        word: &str,
    ) -> Option<u32> {
        let Range { start, end } = range;
        if start.line >= source.line_count() {
            return None;
        }
        let text = source.line(start.line + 1);
        let is_in_range = |column| {
            column == start.character
                || column > start.character && (end.line > start.line || column < end.character)
        };
        for at in sliver_languages::word_starts(language, text, word) {
            let column = self.width(&text[..at as usize]);
            // A server that has read the file by itself may count its byte order mark.
            let is_after_bom = start.line == 0 && column + self.width(BOM) == start.character;
            if is_in_range(column) || is_after_bom {
                return Some(source.start_of(start.line + 1) + at);
            }
        }
        None
    }

    fn width(self, text: &str) -> u32 {
        let width = match self {
            Self::Utf8 => text.len(),
            Self::Utf16 => text.encode_utf16().count(),
            Self::Utf32 => text.chars().count(),
        };
        width as u32
    }
}

/// Whether every server numbers the lines of a text as we do.
pub(crate) fn has_plain_lines(source: &Source) -> bool {
    !source.text.contains(DISPUTED_LINE_ENDS)
}
