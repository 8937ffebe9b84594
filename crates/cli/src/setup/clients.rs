//! The table of clients: where each keeps its servers, and what shows that it is in use.

use std::path::Path;

use super::{json, launch::Place, toml};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Client {
    #[value(alias = "claude-code")]
    Claude,
    Cursor,
    #[value(alias = "copilot")]
    Vscode,
    Codex,
    #[value(alias = "gemini-cli")]
    Gemini,
    Opencode,
    Cline,
    Windsurf,
}

#[derive(Clone, Copy)]
pub enum Format {
    /// `servers` is the key of the object that lists them.
    Json {
        servers: &'static str,
        shape: Shape,
    },
    Toml,
    /// Its file is the user's and not the project's, so the entry is only printed.
    Printed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// `command` and `args`.
    Plain,
    /// The same, with `"type": "stdio"`.
    Typed,
    /// `"type": "local"`, and the whole command as one list.
    Listed,
}

pub struct Spec {
    pub client: Client,
    pub title: &'static str,
    /// The first that exists is used, else the first.
    files: &'static [&'static str],
    pub format: Format,
    pub place: Place,
    /// Paths in the project, or with `~/` in the home folder. With none, the client is always set up.
    signs: &'static [&'static str],
}

const PLAIN: Format = Format::Json {
    servers: "mcpServers",
    shape: Shape::Plain,
};

pub const SPECS: &[Spec] = &[
    Spec {
        client: Client::Claude,
        title: "Claude Code",
        files: &[".mcp.json"],
        format: PLAIN,
        place: Place::InProject,
        signs: &[],
    },
    Spec {
        client: Client::Cursor,
        title: "Cursor",
        files: &[".cursor/mcp.json"],
        format: PLAIN,
        place: Place::Expanded,
        signs: &[".cursor", ".cursorrules", "~/.cursor"],
    },
    Spec {
        client: Client::Vscode,
        title: "VS Code",
        files: &[".vscode/mcp.json"],
        format: Format::Json {
            servers: "servers",
            shape: Shape::Typed,
        },
        place: Place::InProject,
        signs: &[".vscode"],
    },
    Spec {
        client: Client::Codex,
        title: "Codex",
        files: &[".codex/config.toml"],
        format: Format::Toml,
        place: Place::InProject,
        signs: &[".codex", "~/.codex"],
    },
    Spec {
        client: Client::Gemini,
        title: "Gemini CLI",
        files: &[".gemini/settings.json"],
        format: PLAIN,
        place: Place::InProject,
        signs: &[".gemini", "GEMINI.md", "~/.gemini"],
    },
    Spec {
        client: Client::Opencode,
        title: "opencode",
        files: &["opencode.json", "opencode.jsonc"],
        format: Format::Json {
            servers: "mcp",
            shape: Shape::Listed,
        },
        place: Place::InProject,
        signs: &[
            "opencode.json",
            "opencode.jsonc",
            ".opencode",
            "~/.config/opencode",
        ],
    },
    Spec {
        client: Client::Cline,
        title: "Cline",
        files: &["cline_mcp_settings.json"],
        format: Format::Printed,
        place: Place::Anywhere,
        signs: &[".clinerules"],
    },
    Spec {
        client: Client::Windsurf,
        title: "Windsurf",
        files: &["~/.codeium/windsurf/mcp_config.json"],
        format: Format::Printed,
        place: Place::Anywhere,
        signs: &[".windsurf", ".windsurfrules", "~/.codeium/windsurf"],
    },
];

impl Spec {
    pub fn file(&self, root: &Path) -> &'static str {
        self.files
            .iter()
            .find(|file| root.join(file).exists())
            .unwrap_or(&self.files[0])
    }

    pub fn is_in_use(&self, root: &Path) -> bool {
        let exists = |sign: &&str| {
            sign.strip_prefix("~/")
                .map_or(root.join(sign).exists(), |rest| {
                    std::env::home_dir().is_some_and(|home| home.join(rest).exists())
                })
        };
        self.signs.is_empty() || self.signs.iter().any(exists)
    }

    /// A whole configuration that holds only our entry.
    pub fn entry_text(&self, command: &[String]) -> String {
        let text = match self.format {
            Format::Json { servers, shape } => json::set_server("", servers, shape, command),
            Format::Toml => toml::set_server("", command),
            Format::Printed => json::set_server("", "mcpServers", Shape::Plain, command),
        };
        text.unwrap_or_default().trim_end().to_owned()
    }
}
