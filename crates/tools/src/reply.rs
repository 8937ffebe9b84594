//! A finished reply, as `--json` and the Node API give it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sliver_model::{Lines, Symbol};

#[derive(Debug, Default, Serialize)]
pub struct Reply {
    pub text: String,
    pub tokens: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    /// What the reply shows, best first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Vec<Item>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub already_in_context: Option<Vec<Item>>,
    /// The path of the patch that was written, from the root. Of a batch, the last one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
}

/// How much of a symbol is shown, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Card,
    Skeleton,
    Annotated,
    Source,
}

/// Something that a reply shows or names.
#[derive(Clone, Debug, Serialize)]
pub struct Item {
    pub id: String,
    pub path: String,
    pub line: u32,
    pub end_line: u32,
    pub level: Level,
}

impl Item {
    pub fn new(symbol: &Symbol, lines: Lines, level: Level) -> Self {
        Self {
            id: symbol.public_id(),
            path: symbol.path.to_string(),
            line: lines.first,
            end_line: lines.last,
            level,
        }
    }
}

/// The last line of a reply in a session.
pub fn footer(session_id: &str, tokens: usize) -> String {
    format!("session_id: {session_id} · ~{tokens} tokens")
}
