//! The marked block that tells an agent about the tools.

use std::ops::Range;

use sliver_indexer::OWN_BLOCK;

use super::editor::Edited;

pub const CLAUDE: &str = "CLAUDE.md";
pub const GEMINI: &str = "GEMINI.md";
/// Every file that may hold the block.
pub const DOCUMENTS: &[&str] = &[
    "AGENTS.md",
    CLAUDE,
    ".github/copilot-instructions.md",
    GEMINI,
];

const START: &str = OWN_BLOCK[0];
const END: &str = OWN_BLOCK[1];
const TEXT: &str = include_str!("instructions.txt");
const IMPORT: &str = "@AGENTS.md\n";

/// What a block holds.
#[derive(Clone, Copy)]
pub enum Block {
    Plain,
    /// Claude Code reads AGENTS.md only while there is no CLAUDE.md, so one that we create has to
    /// bring it in. The text comes with it.
    ImportingAgents,
}

impl Block {
    fn text(self) -> String {
        match self {
            Self::Plain => format!("{START}\n{TEXT}{END}\n"),
            Self::ImportingAgents => format!("{START}\n{IMPORT}{END}\n"),
        }
    }
}

/// Adds `new` to the document, or brings the block that it has up to date.
pub fn set_block(text: &str, new: Block) -> Edited {
    let Some(range) = find_block(text)? else {
        let gap = if text.is_empty() { "" } else { "\n" };
        return Ok(format!("{text}{gap}{}", new.text()));
    };
    let block = if text[range.clone()].contains(IMPORT) {
        Block::ImportingAgents
    } else {
        Block::Plain
    };
    let mut edited = text.to_owned();
    edited.replace_range(range, &block.text());
    Ok(edited)
}

pub fn remove_block(text: &str) -> Edited {
    let Some(range) = find_block(text)? else {
        return Ok(text.to_owned());
    };
    let mut before = &text[..range.start];
    let after = &text[range.end..];
    // The line break that was put before the block goes with it.
    if after.is_empty() || before.ends_with("\n\n") {
        before = before.strip_suffix('\n').unwrap_or(before);
    }
    Ok(format!("{before}{after}"))
}

/// Where the block is, with its last line end.
fn find_block(text: &str) -> Result<Option<Range<usize>>, String> {
    match (text.find(START), text.find(END)) {
        (None, None) => Ok(None),
        (Some(start), Some(end_mark)) if start < end_mark => {
            let mut end = end_mark + END.len();
            if text[end..].starts_with('\n') {
                end += 1;
            }
            Ok(Some(start..end))
        }
        _ => Err(format!("it has only one of the lines {START} and {END}")),
    }
}
