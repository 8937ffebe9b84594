//! What an agent's hooks do. Neither waits for a sync, or starts one.

use std::path::Path;

use serde_json::Value;
use sliver_indexer::Indexer;
use sliver_model::{Kind, Result, Symbol};
use sliver_store::State;
use sliver_tools::{rounded, table};
use sliver_workspace::{STATE_FILE, data_folders};

use crate::logging::init_logging;

/// Up to this size, reading a whole file is as cheap as asking for part of it.
const SMALL_FILE_TOKENS: usize = 2500;
/// A file with fewer symbols has no parts worth asking for.
const MIN_SYMBOLS: usize = 3;
/// A shorter pattern is seldom meant as a name.
const MIN_NAME_BYTES: usize = 3;
const MAX_DEFINITIONS: u32 = 20;

/// Empties the ledger, after the agent's context was compacted or cleared.
pub fn forget_conversations(root: &Path) -> Result<()> {
    init_logging();
    for folder in data_folders(root) {
        let path = folder.join(STATE_FILE);
        if path.exists() {
            State::open(&path)?.forget_all_replies()?;
        }
    }
    Ok(())
}

/// One line for an agent that is about to use its own Read or Grep, if a tool here would answer
/// for less. A failure only means no hint, since a hook must not get in the agent's way.
pub fn hint(root: &Path, tool: &str, input: &Value) -> Option<String> {
    init_logging();
    try_hint(root, tool, input).unwrap_or_else(|error| {
        tracing::warn!("no hint for {tool}: {error}");
        None
    })
}

fn try_hint(root: &Path, tool: &str, input: &Value) -> Result<Option<String>> {
    let config = table::load_config(root)?;
    match tool {
        "Read" if table::READ.is_allowed(&config) => read_hint(root, input),
        "Grep" if table::GET_CONTEXT.is_allowed(&config) => grep_hint(root, input),
        _ => Ok(None),
    }
}

fn read_hint(root: &Path, input: &Value) -> Result<Option<String>> {
    if input["limit"].is_null()
        && let Some(path) = file_to_read(root, input)
        && let Some(store) = Indexer::peek(root)
        && let Some(file) = store.catalog().readable(&path)
        && file.estimated_tokens() > SMALL_FILE_TOKENS
        && store.symbols_in(file.id)?.len() >= MIN_SYMBOLS
    {
        return Ok(Some(format!(
            "{path} is {} tokens; cs_read gives its skeleton, or just the symbols you name, \
             for much less.",
            rounded(file.estimated_tokens())
        )));
    }
    Ok(None)
}

/// Its path as the index keeps it, if it exists under the root.
fn file_to_read(root: &Path, input: &Value) -> Option<String> {
    let real = dunce::canonicalize(root.join(input["file_path"].as_str()?)).ok()?;
    let relative = real.strip_prefix(root).ok()?;
    Some(relative.to_str()?.replace('\\', "/"))
}

fn grep_hint(root: &Path, input: &Value) -> Result<Option<String>> {
    let name = name_in(input["pattern"].as_str().unwrap_or_default());
    if name.len() < MIN_NAME_BYTES {
        return Ok(None);
    }
    let Some(store) = Indexer::peek(root) else {
        return Ok(None);
    };
    let mut definitions = store.symbols_named(&name, MAX_DEFINITIONS)?;
    definitions.retain(|symbol| symbol.name == name && is_worth_a_hint(symbol));
    let place = match &definitions[..] {
        [] => return Ok(None),
        [only] => format!("at {}", only.place()),
        several => format!("{} times", several.len()),
    };
    Ok(Some(format!(
        "{name} is defined {place}; cs_get_context gives its exact callers and dependencies \
         in one call."
    )))
}

/// The name that a pattern such as `def login`, `\blogin\b` or `\.login\(` looks for.
fn name_in(pattern: &str) -> String {
    let pattern = pattern.replace("\\b", "");
    let last_word = pattern.rsplit(' ').next().unwrap_or_default();
    let name = last_word.trim_start_matches(['\\', '.']);
    name.trim_end_matches(['\\', '(']).to_owned()
}

/// The other kinds are often named by common words, which a search may well mean as text.
fn is_worth_a_hint(symbol: &Symbol) -> bool {
    match symbol.kind {
        Kind::Constructor => false,
        Kind::Type | Kind::Module | Kind::Constant => true,
        kind => kind.is_class_like() || kind.is_callable(),
    }
}
