//! cs_delta: what a git diff changes, who depends on it, and what to run and read.

mod entry;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Deserialize;
use sliver_graph::{Change, ChangeKind, Graph, TestChoice, TestSubject, UseSite};
use sliver_model::{Result, Role, estimated_tokens, shorten};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    render::{
        Render, Renderer,
        lists::{self, Row},
        symbols, tests,
    },
    snapshot::Context,
    wording::{counted, rounded},
};

pub const TOOL: Tool = Tool {
    name: "cs_delta",
    description: "What a git diff (default: uncommitted) changes and reaches, with tests.",
    default_budget: Some(2000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

/// Tests are looked for from this many of the riskiest changes.
const FOLLOWED_CHANGES: usize = 60;
const REVISION_CHARS: usize = 40;

#[derive(Deserialize, JsonSchema)]
struct Args {
    base: Option<String>,
    head: Option<String>,
}

struct Delta {
    base: String,
    /// The working tree, if there is none.
    head: Option<String>,
    changes: Vec<Change>,
    file_count: usize,
    /// The size of the changed symbols, and of those that use them.
    own_bytes: usize,
    dependent_bytes: usize,
    tests: TestChoice,
}

impl Run for Args {
    type Output = Delta;

    fn run(&self, context: &Context) -> Result<Delta> {
        let graph = context.graph;
        let mut base = self.base.as_deref().unwrap_or("HEAD");
        let mut head = self.head.as_deref();
        if head.is_none()
            && !base.contains("...")
            && let Some((from, to)) = base.split_once("..")
        {
            base = from;
            head = Some(if to.is_empty() { "HEAD" } else { to });
        }
        let changes = graph.delta(base, head)?;
        let mut paths: Vec<_> = changes
            .iter()
            .map(|change| change.symbol.path.as_str())
            .collect();
        paths.sort_unstable();
        paths.dedup();
        let kept = changes
            .iter()
            .filter(|change| change.kind != ChangeKind::Deleted);
        Ok(Delta {
            base: base.to_owned(),
            head: head.map(str::to_owned),
            file_count: paths.len(),
            own_bytes: kept.map(|change| change.bytes).sum(),
            dependent_bytes: dependent_bytes(graph, &changes)?,
            tests: choose_tests(graph, &changes)?,
            changes,
        })
    }
}

/// An estimate from each file's mean line, so that none has to be read.
fn dependent_bytes(graph: &Graph, changes: &[Change]) -> Result<usize> {
    let users: FxHashSet<_> = changes
        .iter()
        .flat_map(Change::affected_sites)
        .map(|site| site.from)
        .collect();
    let mut bytes = 0;
    for id in users.into_iter().filter(|id| !id.is_file()) {
        let file = graph.file(id.file())?;
        let bytes_per_line = file.bytes / file.lines.max(1);
        bytes += (graph.symbol(id)?.lines.count() * bytes_per_line) as usize;
    }
    Ok(bytes)
}

/// The tests that have changed, and those that the riskiest changes reach.
fn choose_tests(graph: &Graph, changes: &[Change]) -> Result<TestChoice> {
    let mut subjects = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        let symbol = &change.symbol;
        if index >= FOLLOWED_CHANGES && symbol.role != Role::Test {
            continue;
        }
        let mut subject = TestSubject {
            symbol: change.is_current.then_some(symbol.id),
            path: Some(&symbol.path),
            users: change.affected_sites().map(|site| site.from).collect(),
            possible_uses: &[],
        };
        if let Some(uses) = &change.uses {
            subject.possible_uses = &uses.remainder.possible;
            subject.users.extend(uses.sure.dependents(symbol));
        }
        subjects.push(subject);
    }
    graph.choose_tests(&subjects)
}

impl Render for Delta {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        if self.changes.is_empty() {
            out.writer.note(&format!(
                "No indexed code differs between {}.",
                self.sides()
            ));
            return Ok(());
        }
        out.writer.push(&self.summary());
        out.within(out.writer.room() * 4 / 5, |out| {
            let breaking = self
                .changes
                .iter()
                .filter(|change| change.kind.is_breaking());
            let room_each = out.writer.room() / breaking.count().max(1);
            lists::write(out, &self.changes, out.offset, usize::MAX, |out, change| {
                Ok(Row::of(
                    &change.symbol,
                    entry::describe(out, change, room_each)?,
                ))
            })
        })?;
        if out.offset > 0 {
            return Ok(());
        }
        out.within(out.writer.room() * 3 / 4, |out| {
            tests::write(out, &self.tests)
        })?;
        let mut docs: Vec<UseSite> = Vec::new();
        for uses in self
            .changes
            .iter()
            .filter_map(|change| change.uses.as_ref())
        {
            docs.extend(&uses.sure.docs);
        }
        symbols::write_docs(out, &docs)
    }
}

impl Delta {
    fn sides(&self) -> String {
        let head = self.head.as_deref().unwrap_or("the working tree");
        format!(
            "{} and {}",
            shorten(&self.base, REVISION_CHARS),
            shorten(head, REVISION_CHARS)
        )
    }

    fn summary(&self) -> String {
        format!(
            "{} in {} between {}; {} tokens to read, {} with dependents",
            counted(self.changes.len(), "change"),
            counted(self.file_count, "file"),
            self.sides(),
            rounded(estimated_tokens(self.own_bytes)),
            rounded(estimated_tokens(self.own_bytes + self.dependent_bytes)),
        )
    }
}
