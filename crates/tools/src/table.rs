//! The table of tools, and the instructions that go with it.

use std::path::Path;

use sliver_model::{Error, Result, shorten};
use sliver_workspace::{CONFIG_FILE, Config};

use crate::definition::Tool;
pub use crate::tools::{
    blast::TOOL as BLAST_RADIUS, context::TOOL as GET_CONTEXT, delta::TOOL as DELTA,
    grep::TOOL as GREP, map::TOOL as MAP, memory::TOOL as MEMORY, read::TOOL as READ,
    reindex::TOOL as INDEX_REPO, rename::TOOL as RENAME, search::TOOL as SEARCH_SYMBOLS,
    status::TOOL as INDEX_STATUS, task::TOOL as TASK,
};

pub const INSTRUCTIONS: &str = "\
    Read little, in few steps: send a question's independent calls together, with several \
    targets or patterns in each. \
    Know or can guess a function's name: cs_read it, not its file, class or a guessed range. \
    Unless you will edit most of it, give focus: the words that matter. \
    Know only words: cs_grep with a specific pattern, a path and tests=skip; show=symbols, not \
    context, saves the read that would follow. \
    A bug report whose function you can't guess: cs_task, before any search. \
    Who calls it: cs_get_context; it says what is unsure, so don't grep too. \
    How a route or function leads to another: cs_blast_radius with to; then read only the steps \
    in doubt, with focus. \
    After editing: cs_delta. \
    A target is a name, Class.method, path, path:from-to, path#name, package#name or URL. \
    Pass the latest session_id (calls sent together share it) so that code you hold is named, \
    not resent; fresh resends. \
    offset continues a list. \
    In source, `12→` marks line 12 and `-→` a removed line.";

/// In the order in which clients list them.
pub static TOOLS: &[Tool] = &[
    TASK,
    GREP,
    READ,
    GET_CONTEXT,
    BLAST_RADIUS,
    SEARCH_SYMBOLS,
    MAP,
    DELTA,
    RENAME,
    MEMORY,
    INDEX_STATUS,
    INDEX_REPO,
];

pub fn named(name: &str) -> Result<&'static Tool> {
    if let Some(tool) = TOOLS.iter().find(|tool| tool.name == name) {
        return Ok(tool);
    }
    let names: Vec<_> = TOOLS.iter().map(|tool| tool.name).collect();
    Err(Error::Usage(format!(
        "there is no tool named {:?}; the tools are {}",
        shorten(name, 40),
        names.join(", ")
    )))
}

/// The settings, with the names of tools checked: a misspelt entry in `deny` must not pass.
pub fn load_config(root: &Path) -> Result<Config> {
    let config = Config::load(root)?;
    let allowed = config.tools.allow.iter().flatten();
    for name in config.tools.deny.iter().chain(allowed) {
        named(name).map_err(|error| Error::Usage(format!("{CONFIG_FILE}: tools: {error}")))?;
    }
    Ok(config)
}
