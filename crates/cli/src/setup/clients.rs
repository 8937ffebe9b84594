//! The table of clients: where each keeps its servers, and what shows that it is in use.

use std::{env, path::Path};

use super::{
    editor::Edited,
    json,
    launch::{Place, with_flags_of},
    toml,
};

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

/// How a client's configuration is written.
#[derive(Clone, Copy)]
pub enum Format {
    /// `servers` is the key of the object that lists them.
    Json {
        servers: &'static str,
        shape: Shape,
    },
    Toml,
}

/// The fields of a server's entry in JSON.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// `command` and `args`.
    Plain,
    /// The same, with `"type": "stdio"`.
    Typed,
    /// `"type": "local"`, and the whole command as one list.
    Listed,
}

/// How one client is set up.
pub struct Spec {
    pub client: Client,
    pub title: &'static str,
    /// The first that exists is used, else the first.
    files: &'static [&'static str],
    pub format: Format,
    pub place: Place,
    /// Paths that show the client to be in use: in the project, or with `~/` in the home folder.
    /// With none, the client is always set up.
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
        format: PLAIN,
        place: Place::Anywhere,
        signs: &[".clinerules"],
    },
    Spec {
        client: Client::Windsurf,
        title: "Windsurf",
        files: &["~/.codeium/windsurf/mcp_config.json"],
        format: PLAIN,
        place: Place::Anywhere,
        signs: &[".windsurf", ".windsurfrules", "~/.codeium/windsurf"],
    },
];

impl Spec {
    pub fn file(&self, root: &Path) -> &'static str {
        let existing = self.files.iter().find(|file| root.join(file).exists());
        existing.unwrap_or(&self.files[0])
    }

    /// A file that serves all of the user's projects is not ours to edit, so its entry is only
    /// printed.
    pub fn has_project_file(&self) -> bool {
        self.place != Place::Anywhere
    }

    pub fn is_in_use(&self, root: &Path) -> bool {
        self.signs.is_empty() || self.signs.iter().any(|sign| sign_exists(root, sign))
    }
}

fn sign_exists(root: &Path, sign: &str) -> bool {
    match sign.strip_prefix("~/") {
        Some(in_home) => env::home_dir().is_some_and(|home| home.join(in_home).exists()),
        None => root.join(sign).exists(),
    }
}

impl Format {
    /// The command of our entry, if the configuration has one.
    pub fn server_command(self, text: &str) -> Result<Option<Vec<String>>, String> {
        match self {
            Self::Json { servers, .. } => json::server_command(text, servers),
            Self::Toml => toml::server_command(text),
        }
    }

    /// Keeps the flags that the user has added to an earlier command.
    pub fn set_server(self, text: &str, command: &[String]) -> Edited {
        let earlier = self.server_command(text)?.unwrap_or_default();
        let command = with_flags_of(&earlier, command);
        match self {
            Self::Json { servers, shape } => json::set_server(text, servers, shape, &command),
            Self::Toml if command == earlier => Ok(text.to_owned()),
            Self::Toml => toml::set_server(text, &command),
        }
    }

    pub fn remove_server(self, text: &str) -> Edited {
        match self {
            Self::Json { servers, .. } => json::remove_server(text, servers),
            Self::Toml => toml::remove_server(text),
        }
    }
}
