//! The command line, from which its help derives.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum};

use crate::setup::Client;

/// A code-context server for AI coding agents. Start with `contextsliver init`.
#[derive(Parser)]
#[command(
    name = "contextsliver",
    version,
    after_help = "Exit codes: 1 folder not found, 2 I/O, 3 access denied, 4 unexpected, 64 bad usage."
)]
pub struct Arguments {
    /// The repository [default: the nearest folder with .sliver/ or .git, else this one]
    #[arg(long, global = true, value_name = "DIR")]
    pub root: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Index the repository and set up the agents in use
    Init {
        /// Leave indexing to the first question
        #[arg(long)]
        no_index: bool,
        /// Also set up this client, even if it is not found in use
        #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true)]
        client: Vec<Client>,
        /// Install the Claude Code hooks
        #[arg(long)]
        hooks: bool,
    },
    /// Remove what init added
    Uninstall {
        /// Delete the memories too
        #[arg(long)]
        purge: bool,
    },
    /// Serve MCP over stdio
    Start {
        /// Check every file on each call, instead of watching
        #[arg(long)]
        no_watch: bool,
        /// List one tool, `cs`, that stands for all the others
        #[arg(long)]
        gateway: bool,
        /// Serve MCP, a JSON API and the graph page on this loopback port instead; 0 picks one
        #[arg(long, value_name = "PORT")]
        http: Option<u16>,
    },
    /// Bring the index up to date
    Reindex {
        /// Build it again from nothing
        #[arg(long)]
        force: bool,
    },
    /// Call one tool
    #[command(after_help = tool_list())]
    Tool {
        name: String,
        /// A JSON object, or - to read it from standard input
        #[arg(default_value = "{}")]
        arguments: String,
        /// Print the typed result
        #[arg(long)]
        json: bool,
    },
    /// Print the graph as JSON Lines
    Export,
    /// Write the tree and the files as one text, for pasting into a chat
    Pack(Pack),
    /// Import a compiler's SCIP index, to make the edges that it covers exact
    Scip { file: PathBuf },
    /// Carry memories out of and into the repository
    #[command(subcommand)]
    Memories(Memories),
    /// Handle a Claude Code hook event from standard input
    Hook,
    /// Check the install, the index, the watcher and each client's entry
    Doctor,
}

#[derive(clap::Args)]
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
    let rows: String = sliver_tools::TOOLS
        .iter()
        .map(|tool| format!("  {}\n      {}\n", tool.usage(), tool.description))
        .collect();
    format!(
        "Tools:\n{rows}\nThose that return code or lists also take session_id, budget, fresh and offset."
    )
}
