//! Adds our hooks to Claude Code's settings, and removes them.
//!
//! The settings list *groups* under each event. A group has a matcher and a list of hooks.

use std::path::Path;

use jsonc_parser::cst::CstObject;
use serde_json::{Value, json};
use sliver_workspace::read_text;

use super::{
    SERVER,
    editor::Edited,
    json::{Document, object_at, remove_if_empty, to_input},
    launch::HOOK_END,
};

pub const FILE: &str = ".claude/settings.json";
/// The key of the events in the settings, and of the hooks in a group.
const HOOKS: &str = "hooks";
const TIMEOUT_SECONDS: u32 = 5;

struct Event {
    name: &'static str,
    matcher: &'static str,
}

const EVENTS: &[Event] = &[
    Event {
        name: "PreToolUse",
        matcher: "Read|Grep",
    },
    Event {
        name: "PreCompact",
        matcher: "manual|auto",
    },
    Event {
        name: "SessionStart",
        matcher: "compact|clear",
    },
];

/// One of our hooks, as the settings have it.
struct Installed {
    group: CstObject,
    node: CstObject,
    value: Value,
}

pub fn set(text: &str, command: &str) -> Edited {
    let document = Document::parse(text)?;
    let events = object_at(&document.top, HOOKS)?;
    let hook = hook_running(command);
    for event in EVENTS {
        match installed_hooks(&events, event).pop() {
            Some(earlier) if runs_the_same(&earlier.value, &hook) => {}
            Some(earlier) => {
                earlier.node.replace_with(to_input(&hook));
            }
            None => add_group(&events, event, &hook)?,
        }
    }
    Ok(document.text())
}

/// Points the hooks that are there at `command`, and adds none.
pub fn update(text: &str, command: &str) -> Edited {
    let document = Document::parse(text)?;
    let Some(events) = document.top.object_value(HOOKS) else {
        return Ok(document.text());
    };
    let hook = hook_running(command);
    for earlier in EVENTS
        .iter()
        .flat_map(|event| installed_hooks(&events, event))
    {
        if !runs_the_same(&earlier.value, &hook) {
            earlier.node.replace_with(to_input(&hook));
        }
    }
    Ok(document.text())
}

/// Whether the settings may have a hook of ours.
pub fn may_be_installed(root: &Path) -> bool {
    read_text(&root.join(FILE)).is_ok_and(|text| text.contains(HOOKS) && text.contains(SERVER))
}

fn hook_running(command: &str) -> Value {
    json!({
        "type": "command",
        "command": command,
        "timeout": TIMEOUT_SECONDS,
    })
}

pub fn remove(text: &str) -> Edited {
    let document = Document::parse(text)?;
    let Some(events) = document.top.object_value(HOOKS) else {
        return Ok(document.text());
    };
    for event in EVENTS {
        for Installed { group, node, .. } in installed_hooks(&events, event) {
            node.remove();
            if objects_in(&group, HOOKS).is_empty() {
                group.remove();
            }
            remove_if_empty(&events, event.name);
            remove_if_empty(&document.top, HOOKS);
        }
    }
    Ok(document.text())
}

fn add_group(events: &CstObject, event: &Event, hook: &Value) -> Result<(), String> {
    let Some(groups) = events.array_value_or_create(event.name) else {
        return Err(format!("its \"{}\" is not a list", event.name));
    };
    groups.append(to_input(&json!({"matcher": event.matcher, HOOKS: [hook]})));
    Ok(())
}

fn installed_hooks(events: &CstObject, event: &Event) -> Vec<Installed> {
    let mut installed = Vec::new();
    for group in objects_in(events, event.name) {
        for node in objects_in(&group, HOOKS) {
            if let Some(value) = node.to_serde_value()
                && is_ours(&value)
            {
                let group = group.clone();
                installed.push(Installed { group, node, value });
            }
        }
    }
    installed
}

/// The objects in the list at `key`; none if there is no such list.
fn objects_in(parent: &CstObject, key: &str) -> Vec<CstObject> {
    let Some(list) = parent.array_value(key) else {
        return Vec::new();
    };
    list.elements()
        .iter()
        .filter_map(|element| element.as_object())
        .collect()
}

fn is_ours(hook: &Value) -> bool {
    let command = hook["command"].as_str().unwrap_or_default();
    if command.ends_with(HOOK_END) && command.contains(SERVER) {
        return true;
    }
    // Release 0.1.0 wrote a program and its arguments.
    let args = &hook["args"];
    let last = args.as_array().and_then(|args| args.last());
    last.is_some_and(|last| last == "hook") && args.to_string().contains(SERVER)
}

fn runs_the_same(one: &Value, other: &Value) -> bool {
    one["command"] == other["command"] && one["args"] == other["args"]
}
