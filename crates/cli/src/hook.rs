//! `hook`: answers one event from Claude Code.

use std::path::Path;

use serde_json::{Value, json};
use sliver_workspace::home;

/// What to print, if anything. It never holds a decision, so it can neither block a call nor approve one.
pub fn answer(root: Option<&Path>, input: &str) -> Option<Value> {
    let event: Value = serde_json::from_str(input).ok()?;
    let root = match (root, event["cwd"].as_str()) {
        (None, Some(folder)) => home::find_root_above(Path::new(folder)),
        _ => home::find_root(root),
    }
    .ok()?;
    match (event["hook_event_name"].as_str()?, event["source"].as_str()) {
        ("PreCompact" | "PostCompact", _) | ("SessionStart", Some("compact" | "clear")) => {
            sliver_engine::forget_conversations(&root).ok().and(None)
        }
        ("PreToolUse", _) => {
            let hint =
                sliver_engine::hint(&root, event["tool_name"].as_str()?, &event["tool_input"])?;
            Some(
                json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": hint}}),
            )
        }
        _ => None,
    }
}
