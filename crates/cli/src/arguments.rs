//! The commands and their flags. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use sliver_engine::{ServiceFlags, UserFlags};
use sliver_language_server::LanguageServerFlag;
use sliver_tools::TOOLS;

use crate::setup::Client;

const EXIT_CODES: &str =
    "Exit codes: 1 folder not found, 2 I/O, 3 access denied, 4 unexpected, 64 bad usage.";

/// A code-context server for AI coding agents. Start with `contextsliver init`.
#[derive(Parser)]
#[command(name = "contextsliver", version, after_help = EXIT_CODES)]
pub struct Arguments {
    /// The repository [default: the nearest folder with .sliver/ or .git, else this one]
    #[arg(long, global = true, value_name = "DIR")]
    pub root: Option<PathBuf>,
    #[command(flatten)]
    pub back_ends: BackEnds,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Optional back ends")]
pub struct BackEnds {
    /// Your own settings [default: contextsliver/settings.json in your config folder]
    #[arg(long, global = true, value_name = "FILE")]
    pub settings: Option<PathBuf>,
    /// Search by meaning too, through this OpenAI-compatible API
    #[arg(long, global = true, value_name = "URL")]
    pub embeddings_url: Option<String>,
    /// The model that makes the vectors
    #[arg(long, global = true, value_name = "NAME")]
    pub embeddings_model: Option<String>,
    /// The OpenAI-compatible API that `summarize` asks
    #[arg(long, global = true, value_name = "URL")]
    pub summaries_url: Option<String>,
    /// The model that writes the summaries
    #[arg(long, global = true, value_name = "NAME")]
    pub summaries_model: Option<String>,
    /// A language server that settles possible uses, such as rust=rust-analyzer (repeatable)
    #[arg(long, global = true, value_name = "LANG=COMMAND")]
    pub language_server: Vec<LanguageServerFlag>,
}

impl From<BackEnds> for UserFlags {
    fn from(given: BackEnds) -> Self {
        Self {
            settings_file: given.settings,
            embeddings: ServiceFlags {
                url: given.embeddings_url,
                model: given.embeddings_model,
            },
            summaries: ServiceFlags {
                url: given.summaries_url,
                model: given.summaries_model,
            },
            language_servers: given.language_server,
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Index the repository and set up the agents in use
    Init(Init),
    /// Remove what init added
    Uninstall(Uninstall),
    /// Serve MCP over stdio
    Start(Start),
    /// Bring the index up to date
    Reindex {
        /// Build it again from nothing
        #[arg(long)]
        force: bool,
    },
    /// Call one tool
    #[command(after_help = tool_list())]
    Tool(ToolCall),
    /// Print the graph as JSON Lines
    Export,
    /// Write the tree and the files as one text, for pasting into a chat
    Pack(Pack),
    /// Import a compiler's SCIP index, to make the edges that it covers exact
    Scip { file: PathBuf },
    /// Embed the passages now, for search by meaning; a server does so by itself
    Embed {
        /// Why the source is needed, where require_reason is set
        #[arg(long)]
        reason: Option<String>,
    },
    /// Have a model write one line for each central symbol that has no doc comment
    Summarize(Summarize),
    /// Carry memories out of and into the repository
    #[command(subcommand)]
    Memories(Memories),
    /// Handle a Claude Code hook event from standard input
    Hook,
    /// Check the install, the index, the watcher, the back ends and each client's entry
    Doctor,
}

#[derive(Args)]
pub struct Init {
    /// Leave indexing to the first question
    #[arg(long)]
    pub no_index: bool,
    /// Also set up this client, even if it is not found in use
    #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true)]
    pub client: Vec<Client>,
    /// Install the Claude Code hooks
    #[arg(long)]
    pub hooks: bool,
}

#[derive(Args)]
pub struct Uninstall {
    /// Delete the memories too
    #[arg(long)]
    pub purge: bool,
}

#[derive(Args)]
pub struct Start {
    /// Check every file on each call, instead of watching
    #[arg(long)]
    pub no_watch: bool,
    /// List one tool, `cs`, that stands for all the others
    #[arg(long)]
    pub gateway: bool,
    /// Serve MCP, a JSON API and the graph page on this loopback port instead; 0 picks one
    #[arg(long, value_name = "PORT")]
    pub http: Option<u16>,
}

#[derive(Args)]
pub struct ToolCall {
    pub name: String,
    /// A JSON object, or - to read it from standard input
    #[arg(default_value = "{}")]
    pub arguments: String,
    /// Print the typed result
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Pack {
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    pub format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    pub json: bool,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Leave out the tree
    #[arg(long)]
    pub no_structure: bool,
    /// Leave out the files' contents
    #[arg(long, conflicts_with = "no_structure")]
    pub no_contents: bool,
    /// Only the code that this task needs
    #[arg(long)]
    pub task: Option<String>,
    /// At most this many tokens [default: 8000 with --task, else no limit]
    #[arg(long, value_name = "TOKENS", value_parser = clap::value_parser!(u32).range(100..))]
    pub budget: Option<u32>,
    /// Why the source is needed, where require_reason is set
    #[arg(long)]
    pub reason: Option<String>,
}

#[derive(Args)]
pub struct Summarize {
    /// Send at most this many symbols, the most used first
    #[arg(long, default_value_t = 200, value_name = "SYMBOLS")]
    pub limit: usize,
    /// Say what would be sent, and send nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Do not ask first, as it does at a terminal
    #[arg(long, short)]
    pub yes: bool,
    /// Why the source is needed, where require_reason is set
    #[arg(long)]
    pub reason: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Subcommand)]
pub enum Memories {
    /// Print them as JSON
    Export,
    /// Add those in a file that `export` wrote
    Import { file: PathBuf },
}

fn tool_list() -> String {
    let mut list = String::from("Tools:\n");
    for tool in TOOLS {
        list += &format!("  {}\n      {}\n", tool.usage(), tool.description);
    }
    list + "\nThose that return code or lists also take session_id, budget, fresh and offset."
}
