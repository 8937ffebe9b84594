//! The reply to a call that would time out if it went on waiting for a sync.

use serde_json::Value;
use sliver_indexer::ProgressReport;
use sliver_ledger::{check_id, new_session_id};
use sliver_tools::footer;

use crate::{other_roots::OtherRoots, root::Root};

/// About what this reply costs. Counting it could mean waiting for the tokenizer to load.
const TOKENS: usize = 30;

/// `None` if no sync is running.
pub fn reply(home: &Root, others: &OtherRoots, args: &Value) -> Option<String> {
    let activity = current_activity(home, others)?;
    let id = match args["session_id"].as_str() {
        Some(id) if !id.is_empty() && check_id(id).is_ok() => id.to_owned(),
        _ => new_session_id(),
    };
    let footer = footer(&id, TOKENS);
    Some(format!(
        "Still indexing: {activity}. Ask again in a moment.\n{footer}"
    ))
}

pub fn current_activity(home: &Root, others: &OtherRoots) -> Option<String> {
    let others = others.open_roots();
    activity(home).or_else(|| others.iter().find_map(|root| activity(root)))
}

fn activity(root: &Root) -> Option<String> {
    let ProgressReport { phase, done, total } = root.progress().report()?;
    Some(match total {
        0 => "waiting for the list of files or for another process".to_owned(),
        _ => format!("{phase} {done} of {total} files"),
    })
}
