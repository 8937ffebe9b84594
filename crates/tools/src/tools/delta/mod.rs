//! cs_delta: what a git diff breaks and changes, and what to run and read.

pub mod broken;
mod edits;
mod entry;
pub mod limits;

use std::{
    cell::{OnceCell, RefCell},
    path::Path,
};

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Deserialize;
use sliver_graph::{Change, Delta, Graph, TestChoice, TestSubject, UseList, UseSite};
use sliver_model::{Error, Result, Role, Symbol, shorten};
use sliver_workspace::git::{Diff, Divergence, Range};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    render::{Render, Renderer, symbols, tests},
    snapshot::Context,
    wording::counted,
};

pub const TOOL: Tool = Tool {
    name: "cs_delta",
    description: "What your diff breaks and changes, with tests. base: HEAD or main...",
    default_budget: Some(2000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

/// Tests and documents are looked for from this many of the riskiest changes.
const FOLLOWED_CHANGES: usize = 60;
const REVISION_CHARS: usize = 40;

#[derive(Deserialize, JsonSchema)]
struct Args {
    base: Option<String>,
    head: Option<String>,
    /// What git gave, which is asked once however often the call starts again.
    #[serde(skip)]
    diff: OnceCell<Diff>,
    #[serde(skip)]
    failure: RefCell<Option<Error>>,
}

pub struct DeltaReport {
    range: Range,
    divergence: Option<Divergence>,
    is_sparse: bool,
    pub delta: Delta,
    /// For each of the first changes, who feels it.
    pub reach: Vec<Option<Reach>>,
    pub tests: TestChoice,
}

/// The symbol through which a change is felt, and its uses.
pub struct Reach {
    pub symbol: Symbol,
    pub uses: UseList,
}

impl Run for Args {
    type Output = DeltaReport;

    fn prepare(&self, root: &Path) {
        self.failure.replace(self.diff(root).err());
    }

    fn run(&self, context: &Context) -> Result<DeltaReport> {
        let graph = context.graph;
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        let diff = self.diff(graph.workspace.root())?;
        DeltaReport::new(graph, diff)
    }
}

impl Args {
    fn diff(&self, root: &Path) -> Result<&Diff> {
        if let Some(diff) = self.diff.get() {
            return Ok(diff);
        }
        let range = Range::parse(self.base.as_deref(), self.head.as_deref())?;
        let diff = Diff::read(root, range)?;
        Ok(self.diff.get_or_init(|| diff))
    }
}

impl Reach {
    fn of(graph: &Graph, change: &Change) -> Result<Option<Self>> {
        let Some(symbol) = graph.felt_through(change)? else {
            return Ok(None);
        };
        let uses = graph.uses_after_change(&symbol)?;
        Ok(Some(Self { symbol, uses }))
    }
}

/// The tests that have changed, and those that reach what is broken or the riskiest changes.
fn choose_tests(graph: &Graph, delta: &Delta, reach: &[Option<Reach>]) -> Result<TestChoice> {
    let mut subjects = Vec::new();
    for finding in delta.breakage.sure.iter().take(FOLLOWED_CHANGES) {
        subjects.push(TestSubject {
            symbol: None,
            path: None,
            users: finding.sites.iter().map(|site| site.from).collect(),
            possible_uses: &[],
        });
    }
    for (index, change) in delta.changes.iter().enumerate() {
        let symbol = &change.symbol;
        if index >= reach.len() && symbol.role != Role::Test
            || symbol.language.is_prose() && !change.is_current
        {
            continue;
        }
        let mut subject = TestSubject {
            symbol: change.is_current.then_some(symbol.id),
            path: Some(&symbol.path),
            users: Vec::new(),
            possible_uses: &[],
        };
        if let Some(Some(Reach { symbol, uses })) = reach.get(index) {
            subject.symbol = Some(symbol.id);
            subject.possible_uses = &uses.remainder.possible;
            subject
                .users
                .extend(uses.sure.sites.iter().map(|site| site.from));
            if !symbol.kind.has_body() {
                subject.users.extend(&uses.sure.derived);
            }
        }
        subjects.push(subject);
    }
    graph.choose_tests(&subjects)
}

impl Render for DeltaReport {
    /// Offsets run through the rows of what is broken, and then through the changes.
    fn render(&self, out: &mut Renderer) -> Result<()> {
        let changes = &self.delta.changes;
        if changes.is_empty() {
            let sides = self.sides();
            out.writer
                .note(&format!("No indexed code differs between {sides}."));
            limits::write_gaps(out, self);
            return Ok(());
        }
        let broken = broken::Rows::of(&self.delta.breakage);
        if out.offset >= broken.len() && out.offset > 0 {
            return entry::write_all(out, self, broken.len());
        }
        if out.offset > 0 {
            return broken.write(out);
        }
        out.within(out.writer.room() * 3 / 5, |out| broken.write(out))?;
        limits::write_verdict(out, self);
        out.writer.note(&self.summary());
        limits::write_gaps(out, self);
        out.within(out.writer.room() * 5 / 6, |out| {
            entry::write_all(out, self, broken.len())
        })?;
        out.within(out.writer.room() * 3 / 4, |out| {
            tests::write(out, &self.tests)
        })?;
        symbols::write_docs(out, &self.docs())
    }
}

impl DeltaReport {
    pub fn new(graph: &Graph, diff: &Diff) -> Result<Self> {
        let delta = graph.delta(diff)?;
        let mut reach = Vec::new();
        for change in delta.changes.iter().take(FOLLOWED_CHANGES) {
            reach.push(Reach::of(graph, change)?);
        }
        Ok(Self {
            range: diff.range.clone(),
            divergence: diff.divergence,
            is_sparse: diff.is_sparse,
            tests: choose_tests(graph, &delta, &reach)?,
            delta,
            reach,
        })
    }

    pub fn sides(&self) -> String {
        let base = shorten(&self.range.base, REVISION_CHARS);
        let head = self.range.head.as_deref().unwrap_or("the working tree");
        let head = shorten(head, REVISION_CHARS);
        if self.range.is_from_merge_base {
            return format!("the merge base with {base} and {head}");
        }
        format!("{base} and {head}")
    }

    fn summary(&self) -> String {
        let changes = &self.delta.changes;
        let files: FxHashSet<_> = changes.iter().map(|change| &change.symbol.path).collect();
        format!(
            "{} in {} between {}",
            counted(changes.len(), "change"),
            counted(files.len(), "file"),
            self.sides(),
        )
    }

    /// Where documents speak of the code that has changed.
    fn docs(&self) -> Vec<UseSite> {
        let mut docs = Vec::new();
        for (change, reach) in self.delta.changes.iter().zip(&self.reach) {
            if let Some(reach) = reach
                && !change.is_aside()
                && !change.kind.covers_contents()
            {
                docs.extend(&reach.uses.sure.docs);
            }
        }
        docs
    }
}
