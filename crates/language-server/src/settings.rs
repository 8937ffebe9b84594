//! The `language_servers` section of the person's settings, and the flag that adds to it.

use std::{collections::BTreeMap, str::FromStr, time::Duration};

use serde::{Deserialize, Deserializer, de::Error};
use serde_json::{Map, Value};
use sliver_model::Language;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);
const DEFAULT_IDLE_TIME: Duration = Duration::from_secs(600);
const MAX_SECONDS: f64 = 86_400.0;

/// Judging an answer takes types and overrides, which the index has for these languages only.
const SERVED: &[Language] = &[
    Language::TypeScript,
    Language::JavaScript,
    Language::Python,
    Language::Go,
    Language::Rust,
    Language::Java,
    Language::Kotlin,
    Language::CSharp,
    Language::Php,
    Language::Ruby,
    Language::C,
    Language::Cpp,
];

/// The default names no server.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct LanguageServerSettings(BTreeMap<ServedLanguage, ServerSettings>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct ServedLanguage(Language);

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ServerSettings {
    pub command: CommandLine,
    #[serde(rename = "timeout_seconds", deserialize_with = "seconds")]
    #[serde(default = "default_time_limit")]
    pub time_limit: Duration,
    #[serde(rename = "idle_seconds", deserialize_with = "seconds")]
    #[serde(default = "default_idle_time")]
    pub idle_time: Duration,
    #[serde(default)]
    pub run_repository_code: bool,
    /// The server's own settings, which win over our precautions.
    #[serde(default)]
    pub options: Map<String, Value>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(crate) struct CommandLine {
    pub program: String,
    pub arguments: Vec<String>,
}

/// `LANG=COMMAND`, with the command's words quoted as in a POSIX shell.
#[derive(Clone, Debug)]
pub struct LanguageServerFlag {
    language: ServedLanguage,
    command: CommandLine,
}

impl LanguageServerSettings {
    /// A flag replaces the command of its language, and keeps what else the file says of it.
    pub fn apply(&mut self, flags: &[LanguageServerFlag]) {
        for LanguageServerFlag { language, command } in flags {
            let server = self.0.entry(*language).or_insert_with(|| ServerSettings {
                command: command.clone(),
                time_limit: DEFAULT_TIME_LIMIT,
                idle_time: DEFAULT_IDLE_TIME,
                run_repository_code: false,
                options: Map::new(),
            });
            server.command = command.clone();
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Language, &ServerSettings)> {
        self.0.iter().map(|(served, server)| (served.0, server))
    }
}

impl FromStr for LanguageServerFlag {
    type Err = String;

    fn from_str(flag: &str) -> Result<Self, String> {
        let (language, command) = flag.split_once('=').ok_or("expected LANG=COMMAND")?;
        let words = shlex::split(command).ok_or("the command has an unclosed quote")?;
        Ok(Self {
            language: language.to_owned().try_into()?,
            command: words.try_into()?,
        })
    }
}

impl TryFrom<String> for ServedLanguage {
    type Error = String;

    fn try_from(label: String) -> Result<Self, String> {
        match Language::from_label(&label) {
            Some(language) if SERVED.contains(&language) => Ok(Self(language)),
            _ => {
                let labels: Vec<_> = SERVED.iter().map(|language| language.label()).collect();
                Err(format!("`{label}` is not one of {}", labels.join(", ")))
            }
        }
    }
}

impl TryFrom<Vec<String>> for CommandLine {
    type Error = &'static str;

    fn try_from(words: Vec<String>) -> Result<Self, Self::Error> {
        match words.split_first() {
            Some((program, arguments)) if !program.is_empty() => Ok(Self {
                program: program.clone(),
                arguments: arguments.to_vec(),
            }),
            _ => Err("the command is empty"),
        }
    }
}

fn seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    let seconds = f64::deserialize(deserializer)?;
    if seconds <= 0.0 || seconds > MAX_SECONDS {
        let problem = format!("expected a number above 0 and up to {MAX_SECONDS}");
        return Err(D::Error::custom(problem));
    }
    Ok(Duration::from_secs_f64(seconds))
}

fn default_time_limit() -> Duration {
    DEFAULT_TIME_LIMIT
}

fn default_idle_time() -> Duration {
    DEFAULT_IDLE_TIME
}
