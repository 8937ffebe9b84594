//! Edits JSON configurations, keeping their comments and layout.

use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstNode, CstObject, CstRootNode},
};
use serde_json::{Value, json};

use super::{SERVER, clients::Shape, files::Edited, with_own_flags};

/// Each event that the hook handles, with its matcher.
const HOOKS: [(&str, &str); 3] = [
    ("PreToolUse", "Read|Grep"),
    ("PreCompact", "manual|auto"),
    ("SessionStart", "compact|clear"),
];
const HOOK_TIMEOUT_SECONDS: u32 = 5;

fn parse(text: &str) -> Result<(CstRootNode, CstObject), String> {
    // Comments and trailing commas are common in these files. Anything looser is more likely a half-made edit.
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let root = CstRootNode::parse(text, &options)
        .map_err(|error| format!("it is not valid JSON ({error})"))?;
    let object = root
        .object_value_or_create()
        .ok_or("it is not a JSON object")?;
    Ok((root, object))
}

fn object_at(parent: &CstObject, key: &str) -> Result<CstObject, String> {
    parent
        .object_value_or_create(key)
        .ok_or(format!("its \"{key}\" is not an object"))
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(key, value)| (key.clone(), input(value)))
                .collect(),
        ),
    }
}

fn value_of(text: &str) -> Result<Value, String> {
    Ok(parse(text)?.1.to_serde_value().unwrap_or_default())
}

pub fn server_command(text: &str, servers: &str) -> Result<Option<Vec<String>>, String> {
    let root = value_of(text)?;
    Ok(root[servers].get(SERVER).map(|entry| {
        let words = [&entry["command"], &entry["args"]]
            .into_iter()
            .flat_map(|part| {
                part.as_array()
                    .map_or(std::slice::from_ref(part), Vec::as_slice)
            });
        words.filter_map(Value::as_str).map(str::to_owned).collect()
    }))
}

/// Sets the command and leaves the rest of an existing entry, such as its `env`, as it is.
pub fn set_server(text: &str, servers: &str, shape: Shape, command: &[String]) -> Edited {
    let command = with_own_flags(command, server_command(text, servers)?);
    let fields = match shape {
        Shape::Plain => json!({"command": command[0], "args": command[1..]}),
        Shape::Typed => json!({"type": "stdio", "command": command[0], "args": command[1..]}),
        Shape::Listed => json!({"type": "local", "command": command}),
    };
    let (root, top) = parse(text)?;
    let entry = object_at(&object_at(&top, servers)?, SERVER)?;
    for (key, value) in fields.as_object().into_iter().flatten() {
        match entry.get(key) {
            Some(old)
                if old.value().and_then(|old| old.to_serde_value()).as_ref() == Some(value) => {}
            Some(old) => old.set_value(input(value)),
            None => _ = entry.append(key, input(value)),
        }
    }
    Ok(root.to_string())
}

/// Removes a key whose value has nothing left in it, not even a comment.
fn prune(parent: &CstObject, key: &str) {
    let is_empty = |value: CstNode| {
        matches!(
            value
                .to_string()
                .split_whitespace()
                .collect::<String>()
                .as_str(),
            "{}" | "[]"
        )
    };
    parent
        .get(key)
        .filter(|property| property.value().is_some_and(is_empty))
        .into_iter()
        .for_each(|property| property.remove());
}

pub fn remove_server(text: &str, servers: &str) -> Edited {
    let (root, top) = parse(text)?;
    if let Some(entry) = top
        .object_value(servers)
        .and_then(|listed| listed.get(SERVER))
    {
        entry.remove();
        prune(&top, servers);
    }
    Ok(root.to_string())
}

fn is_our_hook(hook: &CstNode) -> bool {
    hook.to_serde_value().is_some_and(|hook| {
        hook["args"]
            .as_array()
            .is_some_and(|args| args.last().is_some_and(|last| last == "hook"))
            && hook["args"].to_string().contains(SERVER)
    })
}

/// Our hooks for an event, each with the group that holds it.
fn our_hooks(events: &CstObject, event: &str) -> Vec<(CstObject, CstNode)> {
    let groups = events
        .array_value(event)
        .into_iter()
        .flat_map(|groups| groups.elements())
        .filter_map(|group| group.as_object());
    groups
        .flat_map(|group| {
            group
                .array_value("hooks")
                .into_iter()
                .flat_map(|hooks| hooks.elements())
                .filter(is_our_hook)
                .map(move |hook| (group.clone(), hook))
        })
        .collect()
}

pub fn set_hooks(text: &str, command: &[String]) -> Edited {
    let (root, top) = parse(text)?;
    let (events, hook) = (
        object_at(&top, "hooks")?,
        json!({"type": "command", "command": command[0], "args": command[1..], "timeout": HOOK_TIMEOUT_SECONDS}),
    );
    for (event, matcher) in HOOKS {
        match our_hooks(&events, event)
            .pop()
            .and_then(|(_, old)| old.as_object())
        {
            Some(old)
                if old.to_serde_value().is_some_and(|old| {
                    (&old["command"], &old["args"]) == (&hook["command"], &hook["args"])
                }) => {}
            Some(old) => _ = old.replace_with(input(&hook)),
            None => {
                _ = events
                    .array_value_or_create(event)
                    .ok_or(format!("its \"{event}\" is not a list"))?
                    .append(input(&json!({"matcher": matcher, "hooks": [hook]})))
            }
        }
    }
    Ok(root.to_string())
}

pub fn remove_hooks(text: &str) -> Edited {
    let (root, top) = parse(text)?;
    if let Some(events) = top.object_value("hooks") {
        for (event, _) in HOOKS {
            for (group, hook) in our_hooks(&events, event) {
                hook.remove();
                if group
                    .array_value("hooks")
                    .is_some_and(|hooks| hooks.elements().is_empty())
                {
                    group.remove();
                }
                prune(&events, event);
                prune(&top, "hooks");
            }
        }
    }
    Ok(root.to_string())
}
