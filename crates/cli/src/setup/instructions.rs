//! The marked block that tells an agent about the tools.

use std::ops::Range;

use super::files::Edited;

pub const AGENTS: &str = "AGENTS.md";
pub const CLAUDE: &str = "CLAUDE.md";
const START: &str = sliver_indexer::passages::OWN_BLOCK[0];
const END: &str = sliver_indexer::passages::OWN_BLOCK[1];
/// Claude Code reads AGENTS.md only while there is no CLAUDE.md, so one that we create has to bring it in.
const IMPORT: &str = "@AGENTS.md\n";
const TEXT: &str = "## Finding and reading code
Use the contextsliver tools before grep or reading whole files. They are always up to date.
- `cs_task` with the task's full text gives the code it needs; `cs_map` shows the layout.
- `cs_read` reads symbols, ranges or files; `cs_search_symbols` finds names, or any string with `kind: \"text\"`.
- `cs_get_context` gives a symbol's callers; check `cs_blast_radius` before a change and `cs_delta` after it.
- Pass the latest `session_id`, so that code you already have is not sent again.
";

/// Where the block is, with its last line end.
fn find(text: &str) -> Result<Option<Range<usize>>, String> {
    match (text.find(START), text.find(END)) {
        (None, None) => Ok(None),
        (Some(start), Some(end)) if start < end => Ok(Some(
            start..end + END.len() + usize::from(text[end + END.len()..].starts_with('\n')),
        )),
        _ => Err(format!("it has only one of the lines {START} and {END}")),
    }
}

pub fn set_block(text: &str, imports_agents: bool) -> Edited {
    let block = |imports: bool| {
        format!(
            "{START}\n{}{TEXT}{END}\n",
            if imports { IMPORT } else { "" }
        )
    };
    Ok(match find(text)? {
        Some(old) => [
            &text[..old.start],
            &block(text[old.clone()].contains(IMPORT)),
            &text[old.end..],
        ]
        .concat(),
        None if text.is_empty() => block(imports_agents),
        None => format!("{text}\n{}", block(false)),
    })
}

pub fn remove_block(text: &str) -> Edited {
    let Some(block) = find(text)? else {
        return Ok(text.to_owned());
    };
    let (before, after) = (&text[..block.start], &text[block.end..]);
    let has_gap = after.is_empty() || before.ends_with("\n\n");
    Ok([
        before
            .strip_suffix('\n')
            .filter(|_| has_gap)
            .unwrap_or(before),
        after,
    ]
    .concat())
}
