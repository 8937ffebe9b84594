//! The `hook` command, which answers one event from Claude Code.
//!
//! Its answer never holds a decision, so it can neither block a call nor approve one.

use std::path::Path;

use serde_json::{Value, json};
use sliver_engine::{forget_conversations, hint};
use sliver_model::{Error, Result};
use sliver_workspace::{find_root, find_root_above};

use crate::streams::{Output, read_input};

/// Whatever goes wrong here, the agent's own call must go on, so a failure is only logged.
pub fn run(root: Option<&Path>, out: &mut Output) {
    if let Err(error) = Error::catch(|| answer(root, out)) {
        tracing::warn!("the hook failed: {error}");
    }
}

fn answer(root: Option<&Path>, out: &mut Output) -> Result<()> {
    let event: Value = serde_json::from_str(&read_input()?)
        .map_err(|error| Error::Usage(format!("the event is not valid JSON: {error}")))?;
    let root = match (root, event["cwd"].as_str()) {
        (None, Some(folder)) => find_root_above(Path::new(folder))?,
        _ => find_root(root)?,
    };
    let field = |name: &str| event[name].as_str().unwrap_or_default();
    match field("hook_event_name") {
        "PreCompact" | "PostCompact" => forget_conversations(&root),
        "SessionStart" if matches!(field("source"), "compact" | "clear") => {
            forget_conversations(&root)
        }
        "PreToolUse" => {
            let Some(hint) = hint(&root, field("tool_name"), &event["tool_input"]) else {
                return Ok(());
            };
            let output = json!({"hookEventName": "PreToolUse", "additionalContext": hint});
            out.line(json!({"hookSpecificOutput": output}))
        }
        _ => Ok(()),
    }
}
