//! Every tool, defined once. The MCP schemas, the checks on arguments, the gateway's help and the command line's
//! help all derive from this table. Its words are paid for in every conversation, so they are few.

use serde_json::{Map, Value, json};
use sliver_model::{Error, Result};
use sliver_workspace::{CONFIG_FILE, Config};

use crate::{
    args::{Param, Shape},
    call::Call,
    tools,
};

pub const INSTRUCTIONS: &str = "A live graph of this repository; use it before grep or reading whole files. \
Start with cs_task (a task) or cs_map (new repository). A target is a name, Class.method, path, or path:from-to. \
Pass the latest session_id so that code you hold is named, not resent; fresh:true resends. \
budget caps a reply's tokens; offset continues a list. In source, `12→` marks line 12 and `-→` a removed line.";

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub own_params: &'static [Param],
    /// The default budget, for a tool that returns code or lists and so takes part in a session.
    pub budget: Option<usize>,
    pub run: fn(&mut Call) -> Result<()>,
}

const fn required(name: &'static str, shape: Shape) -> Param {
    Param {
        name,
        shape,
        is_required: true,
    }
}

const fn optional(name: &'static str, shape: Shape) -> Param {
    Param {
        name,
        shape,
        is_required: false,
    }
}

pub const MAX_BUDGET: u64 = 200_000;
const TEXT: Shape = Shape::Text(2000);

pub const SESSION_PARAMS: &[Param] = &[
    optional("session_id", TEXT),
    optional("budget", Shape::Number(100, MAX_BUDGET)),
    optional("fresh", Shape::Flag),
    optional("offset", Shape::Number(0, u32::MAX as u64)),
];
pub const ROOT: Param = optional("root", TEXT);
pub const REASON: Param = optional("reason", Shape::Text(500));

pub static TOOLS: &[Tool] = &[
    Tool {
        name: "cs_task",
        description: "The code a task or bug report most likely needs, best first. Give its full text.",
        own_params: &[
            required("task", Shape::Text(100_000)),
            optional("targets", Shape::Targets),
            optional(
                "strategy",
                Shape::Choice(&["Balanced", "GreedyByScore", "ValueOptimized"]),
            ),
            optional("include_structure", Shape::Flag),
        ],
        budget: Some(4000),
        run: tools::task::run,
    },
    Tool {
        name: "cs_read",
        description: "Read symbols, line ranges or files, several at once. A big file comes as a skeleton.",
        own_params: &[
            required("targets", Shape::Targets),
            optional(
                "level",
                Shape::Choice(&["card", "skeleton", "annotated", "source"]),
            ),
            REASON,
            optional("if_none_match", TEXT),
        ],
        budget: Some(4000),
        run: tools::read::run,
    },
    Tool {
        name: "cs_get_context",
        description: "A symbol's definition, callers and dependencies.",
        own_params: &[required("symbol_name", TEXT)],
        budget: Some(2000),
        run: tools::context::run,
    },
    Tool {
        name: "cs_blast_radius",
        description: "What changing a symbol or file reaches, with tests and docs. With `to`: call paths to that symbol.",
        own_params: &[
            required("symbol_name", TEXT),
            optional("max_depth", Shape::Number(1, 10)),
            optional(
                "direction",
                Shape::Choice(&["both", "dependents", "dependencies"]),
            ),
            optional("to", TEXT),
        ],
        budget: Some(2000),
        run: tools::blast::run,
    },
    Tool {
        name: "cs_search_symbols",
        description: "Find symbols by name or part of one. kind: function, class…, or text for any string or error message.",
        own_params: &[
            required("query", TEXT),
            optional("limit", Shape::Number(1, 1000)),
            optional("kind", TEXT),
            optional("path", TEXT),
        ],
        budget: Some(2000),
        run: tools::search::run,
    },
    Tool {
        name: "cs_map",
        description: "The tree with sizes and central symbols. query ranks files.",
        own_params: &[optional("path", TEXT), optional("query", TEXT)],
        budget: Some(2000),
        run: tools::map::run,
    },
    Tool {
        name: "cs_delta",
        description: "Symbols a git diff changes (default: uncommitted), their dependents, and tests to run.",
        own_params: &[optional("base", TEXT), optional("head", TEXT)],
        budget: Some(2000),
        run: tools::delta::run,
    },
    Tool {
        name: "cs_memory",
        description: "Keep a short note (a decision, a pitfall) on symbols or files, for later conversations.",
        own_params: &[
            required("action", Shape::Choice(&["add", "list", "forget"])),
            optional("text", Shape::Text(crate::notes::MAX_NOTE_CHARS)),
            optional("targets", Shape::Targets),
            optional("id", Shape::Number(1, u32::MAX as u64)),
        ],
        budget: Some(2000),
        run: tools::memory::run,
    },
    Tool {
        name: "cs_index_status",
        description: "Index counts, skipped files, tokens saved.",
        own_params: &[],
        budget: None,
        run: tools::status::status,
    },
    Tool {
        name: "cs_index_repo",
        description: "Recheck every file. Rarely needed: answers are always fresh.",
        own_params: &[optional("force", Shape::Flag)],
        budget: None,
        run: tools::status::changes,
    },
];

/// A tool as a client sees it.
pub struct Listing {
    pub name: &'static str,
    pub description: String,
    pub schema: Map<String, Value>,
    /// Whether it leaves the repository and the memories as they are. The index is only a cache.
    pub is_read_only: bool,
}

impl Tool {
    pub fn named(name: &str) -> Result<&'static Self> {
        TOOLS.iter().find(|tool| tool.name == name).ok_or_else(|| {
            let names: Vec<_> = TOOLS.iter().map(|tool| tool.name).collect();
            Error::Usage(format!(
                "there is no tool named {:?}; the tools are {}",
                sliver_model::shorten(name, 40),
                names.join(", ")
            ))
        })
    }

    /// `cs_map(path?, query?)`
    pub fn usage(&self) -> String {
        format!(
            "{}({})",
            self.name,
            self.own_params
                .iter()
                .map(Param::usage)
                .collect::<Vec<_>>()
                .join(", ")
        )
    }

    pub fn listing(&self, config: &Config) -> Listing {
        let in_session = SESSION_PARAMS.iter().filter(|_| self.budget.is_some());
        let reason = Some(&REASON).filter(|_| config.require_reason && self.budget.is_some());
        let params = self
            .own_params
            .iter()
            .chain(in_session)
            .chain(reason)
            .chain([&ROOT]);
        let properties: Map<_, _> = params
            .map(|param| (param.name.to_owned(), param.schema()))
            .collect();
        let required: Vec<_> = self
            .own_params
            .iter()
            .filter(|param| param.is_required)
            .map(|param| param.name)
            .collect();
        let mut schema = Map::from_iter([
            ("type".to_owned(), json!("object")),
            ("properties".to_owned(), properties.into()),
        ]);
        schema.extend((!required.is_empty()).then(|| ("required".to_owned(), required.into())));
        Listing {
            name: self.name,
            description: self.description.to_owned(),
            schema,
            is_read_only: self.name != "cs_memory",
        }
    }

    pub fn check_allowed(&self, config: &Config) -> Result<()> {
        let lists = |names: &[String]| names.iter().any(|name| name == self.name);
        if lists(&config.tools.deny) || !config.tools.allow.as_deref().is_none_or(lists) {
            Err(Error::Denied(format!(
                "{} is not allowed by `tools` in {CONFIG_FILE}",
                self.name
            )))
        } else if self.name == "cs_memory" && !config.memories {
            Err(Error::Denied(format!(
                "cs_memory is off; set \"memories\": true in {CONFIG_FILE}"
            )))
        } else {
            Ok(())
        }
    }
}

/// The settings, with the names of tools checked: a misspelt entry in `deny` must not pass in silence.
pub fn load_config(root: &std::path::Path) -> Result<Config> {
    let config = Config::load(root)?;
    for name in config
        .tools
        .deny
        .iter()
        .chain(config.tools.allow.iter().flatten())
    {
        Tool::named(name)
            .map_err(|error| Error::Usage(format!("{CONFIG_FILE}: tools: {error}")))?;
    }
    Ok(config)
}
