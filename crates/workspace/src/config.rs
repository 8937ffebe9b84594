//! Reads a project's settings from `contextsliver.json`.

use std::{collections::BTreeMap, io, path::Path};

use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeOwned},
};
use sliver_model::{Error, Language, Result, paths};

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
    /// The language of the files whose names end in a dot and this key, which is in lower case.
    #[serde(deserialize_with = "extensions")]
    pub extensions: BTreeMap<String, Language>,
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
            extensions: BTreeMap::new(),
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

    /// The language that `extensions` gives a file. The longest extension counts.
    pub fn language_of(&self, path: &str) -> Option<Language> {
        if self.extensions.is_empty() {
            return None;
        }
        let name = paths::file_name(path).to_lowercase();
        let mut dots = name.match_indices('.');
        dots.find_map(|(at, _)| self.extensions.get(&name[at + 1..]).copied())
    }

    fn parse(text: String) -> Result<Self, String> {
        let config: Self = parse_settings(text)?;
        if !(1..=LARGEST_FILE_LIMIT).contains(&config.max_file_bytes) {
            return Err(format!(
                "max_file_bytes must be from 1 to {LARGEST_FILE_LIMIT}"
            ));
        }
        Ok(config)
    }
}

/// Reads a JSON object that may have comments and trailing commas. An error names the key or line.
pub fn parse_settings<T: DeserializeOwned + Default>(mut text: String) -> Result<T, String> {
    json_strip_comments::strip(&mut text).map_err(|error| format!("not valid JSON: {error}"))?;
    if text.trim().is_empty() {
        return Ok(T::default());
    }
    let object: serde_json::Map<_, _> =
        serde_json::from_str(&text).map_err(|error| error.to_string())?;
    serde_path_to_error::deserialize(serde_json::Value::Object(object))
        .map_err(|error| error.to_string())
}

fn extensions<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<String, Language>, D::Error> {
    let mut languages = BTreeMap::new();
    for (written, label) in BTreeMap::<String, String>::deserialize(input)? {
        let extension = written.strip_prefix("*.").or(written.strip_prefix('.'));
        let extension = extension.unwrap_or(&written).to_lowercase();
        if extension.is_empty() || extension.contains(['/', '\\', '*']) {
            return Err(de::Error::custom(format!(
                "{written:?} is no extension, as \".inc\" is"
            )));
        }
        let Some(language) = Language::from_label(&label.to_lowercase()) else {
            let known: Vec<_> = Language::ALL.iter().map(|known| known.label()).collect();
            return Err(de::Error::custom(format!(
                "{written:?} has the unknown language {label:?}; the languages are {}",
                known.join(", ")
            )));
        };
        languages.insert(extension, language);
    }
    Ok(languages)
}

#[test]
fn the_longest_extension_counts_in_any_spelling() {
    let text = r#"{"extensions": {".J2": "text", "*.sql.j2": "SQL", "inc": "php"}}"#;
    let config = Config::parse(text.to_owned()).unwrap();
    assert_eq!(config.language_of("a.b/c.j2"), Some(Language::Text));
    assert_eq!(config.language_of("c.sql.j2"), Some(Language::Sql));
    assert_eq!(config.language_of("C.INC"), Some(Language::Php));
    assert_eq!(config.language_of("a.inc/zinc"), None);
}

#[test]
fn a_mistake_is_named() {
    for (text, named) in [
        (r#"{"exclud": []}"#, "exclud"),
        (r#"{"tools": {"deny": "cs_map"}}"#, "tools.deny"),
        (r#"{"max_file_bytes": 0}"#, "max_file_bytes"),
        (r#"{"extensions": {".inc": "pascal"}}"#, "pascal"),
        (r#"{"extensions": {"src/*.inc": "php"}}"#, "no extension"),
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
