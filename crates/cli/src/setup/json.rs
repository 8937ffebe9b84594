//! Edits JSON configurations, keeping their comments and layout.

use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstObject, CstRootNode},
};
use serde_json::{Value, json};

use super::{SERVER, clients::Shape, editor::Edited};

/// A configuration that is edited in place through `top`.
pub struct Document {
    root: CstRootNode,
    pub top: CstObject,
}

impl Document {
    /// An empty text gives an empty object.
    pub fn parse(text: &str) -> Result<Self, String> {
        // Comments and trailing commas are common in these files. Anything looser is more likely a
        // half-made edit.
        let options = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        let root = CstRootNode::parse(text, &options)
            .map_err(|error| format!("it is not valid JSON ({error})"))?;
        let top = root
            .object_value_or_create()
            .ok_or("it is not a JSON object")?;
        Ok(Self { root, top })
    }

    pub fn text(&self) -> String {
        self.root.to_string()
    }
}

/// `servers` is the key of the object that lists them.
pub fn server_command(text: &str, servers: &str) -> Result<Option<Vec<String>>, String> {
    let configuration = Document::parse(text)?
        .top
        .to_serde_value()
        .unwrap_or_default();
    let Some(entry) = configuration[servers].get(SERVER) else {
        return Ok(None);
    };
    let mut command = words(&entry["command"]);
    command.extend(words(&entry["args"]));
    Ok(Some(command))
}

/// A string, or the strings of a list.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::String(word) => vec![word.clone()],
        Value::Array(items) => items
            .iter()
            .filter_map(Value::as_str)
            .map(str::to_owned)
            .collect(),
        _ => Vec::new(),
    }
}

/// Sets the command and leaves the rest of an existing entry, such as its `env`, as it is.
pub fn set_server(text: &str, servers: &str, shape: Shape, command: &[String]) -> Edited {
    let document = Document::parse(text)?;
    let entry = object_at(&object_at(&document.top, servers)?, SERVER)?;
    if shape == Shape::Listed {
        set(&entry, "type", &json!("local"));
        set(&entry, "command", &json!(command));
        return Ok(document.text());
    }
    if shape == Shape::Typed {
        set(&entry, "type", &json!("stdio"));
    }
    set(&entry, "command", &json!(command[0]));
    set(&entry, "args", &json!(command[1..]));
    Ok(document.text())
}

pub fn remove_server(text: &str, servers: &str) -> Edited {
    let document = Document::parse(text)?;
    if let Some(listed) = document.top.object_value(servers)
        && let Some(entry) = listed.get(SERVER)
    {
        entry.remove();
        remove_if_empty(&document.top, servers);
    }
    Ok(document.text())
}

/// A key that already has the value keeps its layout.
fn set(object: &CstObject, key: &str, value: &Value) {
    let Some(property) = object.get(key) else {
        object.append(key, to_input(value));
        return;
    };
    let earlier = property.value().and_then(|node| node.to_serde_value());
    if earlier.as_ref() != Some(value) {
        property.set_value(to_input(value));
    }
}

/// Creates the object if the key is missing.
pub fn object_at(parent: &CstObject, key: &str) -> Result<CstObject, String> {
    let object = parent.object_value_or_create(key);
    object.ok_or_else(|| format!("its \"{key}\" is not an object"))
}

/// Removes a key whose value has nothing left in it, not even a comment.
pub fn remove_if_empty(parent: &CstObject, key: &str) {
    if let Some(property) = parent.get(key)
        && let Some(value) = property.value()
    {
        let compact: String = value.to_string().split_whitespace().collect();
        if compact == "{}" || compact == "[]" {
            property.remove();
        }
    }
}

pub fn to_input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_input).collect()),
        Value::Object(fields) => {
            let fields = fields
                .iter()
                .map(|(key, value)| (key.clone(), to_input(value)));
            CstInputValue::Object(fields.collect())
        }
    }
}
