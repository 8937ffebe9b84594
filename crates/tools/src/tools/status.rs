//! cs_index_status: what the index holds, what it left out, and what has gone wrong.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_graph::Graph;
use sliver_model::{Family, IndexStatus, Language, RelPath, Result};
use sliver_store::{Counter, ReasonCount, State, Totals};
use sliver_workspace::CONFIG_FILE;

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    render::{Render, Renderer},
    snapshot::Context,
    wording::{counted, some_of},
};

pub const TOOL: Tool = Tool {
    name: "cs_index_status",
    description: "Counts and skipped files.",
    default_budget: None,
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

const PATHS_SHOWN: usize = 3;
const REASONS_SHOWN: usize = 5;

#[derive(Deserialize, JsonSchema)]
struct Args {}

struct Status {
    warnings: Vec<String>,
    incidents: Vec<String>,
    rebuilds: i64,
    contents: Contents,
    totals: Totals,
    watcher: String,
    models: Vec<String>,
    /// `None` if `state.db` cannot be opened.
    usage: Option<Usage>,
}

/// The files of the index, and those that it left out.
#[derive(Default)]
pub struct Contents {
    languages: BTreeMap<Language, usize>,
    skipped: BTreeMap<IndexStatus, Vec<RelPath>>,
    generated: Vec<RelPath>,
    /// Each file that is only partly in the index, with the reason.
    problems: Vec<String>,
}

/// What the tools have been used for.
struct Usage {
    replies: i64,
    tokens_sent: i64,
    tokens_saved: i64,
    reasons: Vec<ReasonCount>,
}

impl Run for Args {
    type Output = Status;

    fn run(&self, context: &Context) -> Result<Status> {
        let snapshot = context.snapshot;
        let workspace = context.graph.workspace;
        let mut warnings = snapshot.warnings.clone();
        warnings.extend(workspace.problems());
        let clones = workspace.ignored_clones();
        if !clones.is_empty() {
            warnings.push(format!(
                "ignored clones, not indexed: {}. List one under `roots` in {CONFIG_FILE}, and pass it as root.",
                some_of(&clones, PATHS_SHOWN)
            ));
        }
        Ok(Status {
            warnings,
            incidents: snapshot.incidents.latest(),
            rebuilds: snapshot.rebuilds,
            contents: Contents::of(context.graph),
            totals: context.graph.totals()?,
            watcher: snapshot.watcher.clone(),
            models: snapshot.models.status()?,
            usage: snapshot.state.map(Usage::read).transpose()?,
        })
    }
}

impl Render for Status {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        let mut lines = self.warnings.clone();
        for incident in &self.incidents {
            lines.push(format!("earlier: {incident}"));
        }
        if self.rebuilds > 0 {
            let times = counted(self.rebuilds as usize, "time");
            lines.push(format!("the index was damaged and rebuilt {times}"));
        }
        lines.extend(self.contents.lines());
        let totals = &self.totals;
        let mut size = format!("{} symbols, {} edges", totals.symbols, totals.edges);
        if totals.compiler_edges > 0 {
            size += &format!(" ({} from SCIP)", totals.compiler_edges);
        }
        lines.push(size);
        lines.push(format!(
            "calls: {} resolved, {} on a receiver of unknown type",
            totals.calls, totals.unresolved_calls
        ));
        lines.push(format!("watcher: {}", self.watcher));
        lines.extend_from_slice(&self.models);
        if let Some(usage) = &self.usage {
            lines.extend(usage.lines());
        }
        for line in lines {
            out.writer.note(&line);
        }
        Ok(())
    }
}

impl Contents {
    pub fn of(graph: &Graph) -> Self {
        let mut contents = Self::default();
        for file in graph.catalog().under("") {
            if file.status.is_readable() {
                *contents.languages.entry(file.language).or_default() += 1;
            } else {
                let skipped = contents.skipped.entry(file.status).or_default();
                skipped.push(file.path.clone());
            }
            if file.status == IndexStatus::Generated {
                contents.generated.push(file.path.clone());
            }
            if let Some(problem) = &file.problem {
                contents.problems.push(format!("{} ({problem})", file.path));
            }
        }
        contents
    }

    /// `12 files: 9 python, 3 ruby (name-level)`
    pub fn headline(&self) -> String {
        let total = self.languages.values().sum();
        if total == 0 {
            return "0 files: the folder is empty, or all of it is ignored or excluded".to_owned();
        }
        let mut counts = Vec::new();
        for (language, count) in &self.languages {
            counts.push(match language.family() {
                Family::NameLevel => format!("{count} {language} (name-level)"),
                _ => format!("{count} {language}"),
            });
        }
        format!("{}: {}", counted(total, "file"), counts.join(", "))
    }

    /// The headline, then what was left out and why.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.headline()];
        for (reason, paths) in &self.skipped {
            let shown = some_of(paths, PATHS_SHOWN);
            lines.push(format!("skipped {} ({reason}): {shown}", paths.len()));
        }
        if !self.generated.is_empty() {
            let shown = some_of(&self.generated, PATHS_SHOWN);
            let count = self.generated.len();
            lines.push(format!("not ranked {count} (generated): {shown}"));
        }
        if !self.problems.is_empty() {
            let shown = some_of(&self.problems, PATHS_SHOWN);
            lines.push(format!("partly parsed {}: {shown}", self.problems.len()));
        }
        lines
    }
}

impl Usage {
    fn read(state: &State) -> Result<Self> {
        Ok(Self {
            replies: state.count(Counter::Replies)?,
            tokens_sent: state.count(Counter::TokensSent)?,
            tokens_saved: state.count(Counter::TokensSaved)?,
            reasons: state.reasons()?,
        })
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!(
            "tokens: {} sent in {} replies, ~{} saved by not resending",
            self.tokens_sent, self.replies, self.tokens_saved
        )];
        let mut total = 0;
        let mut reasons = Vec::new();
        for ReasonCount { reason, count } in &self.reasons {
            total += count;
            reasons.push(format!("{reason:?} ×{count}"));
        }
        if !reasons.is_empty() {
            let shown = some_of(&reasons, REASONS_SHOWN);
            lines.push(format!("reasons given ({total}): {shown}"));
        }
        lines
    }
}
