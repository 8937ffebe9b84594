//! What an agent's hooks do. Neither waits for a sync, or starts one.

use std::path::Path;

use serde_json::Value;
use sliver_indexer::Indexer;
use sliver_model::{Kind, Result};
use sliver_store::State;
use sliver_workspace::home;

use sliver_tools::{
    rounded,
    table::{self, load_config},
};

/// Below this, reading a whole file is as cheap as asking for part of it.
const BIG_FILE_TOKENS: usize = 2500;

/// Empties the ledger, after the agent's context was compacted or cleared.
pub fn forget_conversations(root: &Path) -> Result<()> {
    let states = home::existing_folders(root)
        .map(|folder| folder.join(home::STATE_FILE))
        .filter(|path| path.exists());
    states
        .into_iter()
        .try_for_each(|path| State::open(&path)?.forget_replies(None))
}

/// One line for an agent that is about to use its own Read or Grep, if a tool here would answer for less.
pub fn hint(root: &Path, tool: &str, input: &Value) -> Option<String> {
    let config = load_config(root).ok()?;
    let is_allowed = |name| {
        table::named(name)
            .and_then(|tool| tool.check_allowed(&config))
            .is_ok()
    };
    match tool {
        "Read" if input["limit"].is_null() && is_allowed("cs_read") => {
            let path = dunce::canonicalize(root.join(input["file_path"].as_str()?)).ok()?;
            let path = path.strip_prefix(root).ok()?.to_str()?.replace('\\', "/");
            let store = Indexer::peek(root)?;
            let file = store
                .catalog()
                .readable(&path)
                .filter(|file| file.estimated_tokens() > BIG_FILE_TOKENS)?;
            let has_parts = store.symbols_in(file.id).ok()?.len() > 2;
            has_parts.then(|| {
                format!(
                    "{path} is {} tokens; cs_read gives its skeleton, or just the symbols you name, for much less.",
                    rounded(file.estimated_tokens())
                )
            })
        }
        "Grep" if is_allowed("cs_get_context") => {
            let pattern = input["pattern"].as_str()?.replace("\\b", "");
            let name = pattern
                .rsplit(' ')
                .next()?
                .trim_start_matches(['\\', '.'])
                .trim_end_matches(['\\', '(']);
            let mut named = Indexer::peek(root)?.symbols_named(name, 20).ok()?;
            named.retain(|symbol| {
                symbol.name == name
                    && name.len() > 2
                    && symbol.kind < Kind::Variable
                    && symbol.kind != Kind::Constructor
            });
            let place = if let [only] = &named[..] {
                format!("at {}", only.place())
            } else {
                format!("{} times", named.len())
            };
            (!named.is_empty()).then(|| {
                format!(
                    "{name} is defined {place}; cs_get_context gives its exact callers and dependencies in one call."
                )
            })
        }
        _ => None,
    }
}
