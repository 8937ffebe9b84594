//! Reads a project's settings from `contextsliver.json`.

use std::{io, path::Path};

use serde::Deserialize;
use sliver_model::{Error, Result};

use crate::read_text;

pub const CONFIG_FILE: &str = "contextsliver.json";
const DEFAULT_FILE_LIMIT: u32 = 1 << 20;
/// A file is held in memory with its syntax tree, which is many times its size.
const LARGEST_FILE_LIMIT: u32 = 64 << 20;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Patterns as in `.gitignore`. If there are any, only what they match is indexed.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub max_file_bytes: u32,
    /// Other folders that a call's `root` may name.
    pub roots: Vec<String>,
    pub memories: bool,
    pub tools: ToolPolicy,
    pub require_reason: bool,
}

/// Which tools may be called.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ToolPolicy {
    pub allow: Option<Vec<String>>,
    pub deny: Vec<String>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            include: Vec::new(),
            exclude: Vec::new(),
            max_file_bytes: DEFAULT_FILE_LIMIT,
            roots: Vec::new(),
            memories: false,
            tools: ToolPolicy::default(),
            require_reason: false,
        }
    }
}

impl Config {
    /// A root without the file has the default settings.
    pub fn load(root: &Path) -> Result<Self> {
        match read_text(&root.join(CONFIG_FILE)) {
            Ok(text) => Self::parse(text)
                .map_err(|problem| Error::Usage(format!("{CONFIG_FILE}: {problem}"))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(Error::file(CONFIG_FILE, error)),
        }
    }

    fn parse(mut text: String) -> Result<Self, String> {
        json_strip_comments::strip(&mut text)
            .map_err(|error| format!("not valid JSON: {error}"))?;
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let object: serde_json::Map<_, _> =
            serde_json::from_str(&text).map_err(|error| error.to_string())?;
        let config: Self = serde_path_to_error::deserialize(serde_json::Value::Object(object))
            .map_err(|error| error.to_string())?;
        if !(1..=LARGEST_FILE_LIMIT).contains(&config.max_file_bytes) {
            return Err(format!(
                "max_file_bytes must be from 1 to {LARGEST_FILE_LIMIT}"
            ));
        }
        Ok(config)
    }
}

#[test]
fn a_mistake_is_named() {
    for (text, named) in [
        (r#"{"exclud": []}"#, "exclud"),
        (r#"{"tools": {"deny": "cs_map"}}"#, "tools.deny"),
        (r#"{"max_file_bytes": 0}"#, "max_file_bytes"),
        ("{\n\"a\"", "line 2"),
    ] {
        let problem = Config::parse(text.to_owned()).unwrap_err();
        assert!(problem.contains(named), "{problem}");
    }
}

#[test]
fn comments_and_trailing_commas_are_allowed() {
    let config = Config::parse("// notes\n{\"memories\": true,}".to_owned()).unwrap();
    assert!(config.memories);
}
