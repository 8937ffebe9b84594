//! The fields of a package.json or a tsconfig that resolution reads.

use serde_json::{Map, Value};

use super::workspaces::{LINKED_FIELD, WORKSPACES_FIELD};

const PACKAGE_FIELDS: &[&str] = &[
    "name",
    "main",
    "module",
    "types",
    "typings",
    WORKSPACES_FIELD,
    "source",
    "exports",
    "imports",
    "dependencies",
    "devDependencies",
];
/// The frameworks that find their routes by the names of files, and so may never be imported.
const FRAMEWORKS: &[&str] = &["@sveltejs/kit", "next", "nitropack", "nuxt"];
/// The field of a package's summary that lists those which it depends on.
pub const FRAMEWORKS_FIELD: &str = "frameworks";
/// How a dependency's version starts if it names a folder.
const LOCAL_VERSIONS: &[&str] = &["file:", "link:", "portal:", "./", "../"];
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
    "moduleSuffixes",
];

/// Gives plain JSON, or `None` for any other file.
pub fn summarize(name: &str, text: &str) -> Option<String> {
    let is_config = name.starts_with("tsconfig")
        || name.starts_with("jsconfig")
        || text.contains("\"compilerOptions\"");
    let fields = if name == "package.json" {
        package_fields(text)?
    } else if is_config {
        config_fields(text)?
    } else {
        return None;
    };
    Some(Value::Object(fields).to_string())
}

pub fn problem(name: &str, text: &str) -> Option<String> {
    let is_config = name.starts_with("tsconfig") || name.starts_with("jsconfig");
    // An empty tsconfig is a valid one.
    if name == "package.json" || is_config && !text.trim().is_empty() {
        return read_object(text).err().map(|error| error.to_string());
    }
    None
}

fn read_object(text: &str) -> serde_json::Result<Map<String, Value>> {
    let mut json = text.to_owned();
    json_strip_comments::strip(&mut json).map_err(serde_json::Error::io)?;
    serde_json::from_str(&json)
}

fn package_fields(text: &str) -> Option<Map<String, Value>> {
    let mut fields = parse(text, PACKAGE_FIELDS)?;
    let lists = ["dependencies", "devDependencies"].map(|list| fields.remove(list));
    let mut frameworks = FRAMEWORKS.to_vec();
    frameworks.retain(|name| lists.iter().flatten().any(|list| list.get(name).is_some()));
    if !frameworks.is_empty() {
        fields.insert(FRAMEWORKS_FIELD.into(), frameworks.into());
    }
    let mut linked = Vec::new();
    for (name, version) in lists
        .iter()
        .flatten()
        .filter_map(Value::as_object)
        .flatten()
    {
        let version = version.as_str().unwrap_or_default();
        if LOCAL_VERSIONS
            .iter()
            .any(|start| version.starts_with(start))
        {
            linked.push(name.as_str());
        }
    }
    if !linked.is_empty() {
        fields.insert(LINKED_FIELD.into(), linked.into());
    }
    Some(fields)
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
    let mut fields = read_object(text).ok()?;
    fields.retain(|key, _| wanted.contains(&key.as_str()));
    Some(fields)
}
