//! The fields of a package.json or a tsconfig that resolution reads.

use serde_json::{Map, Value};

const PACKAGE_FIELDS: &[&str] = &[
    "name", "main", "module", "types", "source", "exports", "imports",
];
const CONFIG_FIELDS: &[&str] = &[
    "extends",
    "references",
    "include",
    "exclude",
    "files",
    "compilerOptions",
];
const COMPILER_OPTIONS: &[&str] = &[
    "baseUrl",
    "paths",
    "rootDir",
    "rootDirs",
    "outDir",
    "customConditions",
];

/// Gives plain JSON, or `None` for any other file.
pub fn summarize(name: &str, text: &str) -> Option<String> {
    let is_config = name.starts_with("tsconfig")
        || name.starts_with("jsconfig")
        || text.contains("\"compilerOptions\"");
    let fields = if name == "package.json" {
        parse(text, PACKAGE_FIELDS)?
    } else if is_config {
        config_fields(text)?
    } else {
        return None;
    };
    Some(Value::Object(fields).to_string())
}

fn config_fields(text: &str) -> Option<Map<String, Value>> {
    let mut fields = parse(text, CONFIG_FIELDS)?;
    let options = fields
        .entry("compilerOptions")
        .or_insert(Map::new().into())
        .as_object_mut()?;
    options.retain(|key, _| COMPILER_OPTIONS.contains(&key.as_str()));
    // Its aliases are wanted for the JavaScript files beside it too.
    options.insert("allowJs".into(), true.into());
    Some(fields)
}

fn parse(text: &str, wanted: &[&str]) -> Option<Map<String, Value>> {
    let mut json = text.to_owned();
    json_strip_comments::strip(&mut json).ok()?;
    let mut fields: Map<String, Value> = serde_json::from_str(&json).ok()?;
    fields.retain(|key, _| wanted.contains(&key.as_str()));
    Some(fields)
}
