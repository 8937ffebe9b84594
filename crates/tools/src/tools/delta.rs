//! cs_delta: what a git diff changes, who depends on it, and what to run and read.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_graph::{Change, ChangeKind, Direction, is_test};
use sliver_model::{Result, estimated_tokens, shorten};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    render::{
        Render, Renderer,
        lists::{self, Row},
        sites,
    },
    snapshot::Context,
    wording::{counted, rounded, some_of},
};

pub const TOOL: Tool = Tool {
    name: "cs_delta",
    description: "Symbols a git diff changes (default: uncommitted), their dependents, and \
                  tests to run.",
    default_budget: Some(2000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

#[derive(Deserialize, JsonSchema)]
struct Args {
    base: Option<String>,
    head: Option<String>,
}

struct Delta {
    changes: Vec<Change>,
    sides: String,
}

impl Run for Args {
    type Output = Delta;

    fn run(&self, context: &Context) -> Result<Delta> {
        let mut base = self.base.as_deref().unwrap_or("HEAD");
        let mut head = self.head.as_deref();
        if head.is_none()
            && !base.contains("...")
            && let Some((from, to)) = base.split_once("..")
        {
            base = from;
            head = Some(if to.is_empty() { "HEAD" } else { to });
        }
        let head_name = head.map_or("the working tree".to_owned(), |head| shorten(head, 40));
        Ok(Delta {
            changes: context.graph.delta(base, head)?,
            sides: format!("{} and {head_name}", shorten(base, 40)),
        })
    }
}

impl Render for Delta {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        write(out, self)
    }
}

/// Tests are looked for two hops out from this many of the riskiest changes.
const FOLLOWED_CHANGES: usize = 60;

fn write(out: &mut Renderer, delta: &Delta) -> Result<()> {
    let graph = out.graph;
    let Delta { changes, sides } = delta;
    if changes.is_empty() {
        out.writer
            .note(&format!("No indexed code differs between {sides}."));
        return Ok(());
    }
    let mut paths: Vec<_> = changes
        .iter()
        .map(|change| change.symbol.path.as_str())
        .collect();
    paths.sort_unstable();
    paths.dedup();
    let mut dependents: Vec<_> = changes
        .iter()
        .flat_map(|change| &change.users.sites)
        .map(|site| site.from)
        .collect();
    dependents.sort();
    dependents.dedup();
    let mut dependent_bytes = 0;
    for &id in dependents.iter().filter(|id| !id.is_file()) {
        let file = graph.file(id.file())?;
        dependent_bytes +=
            (graph.symbol(id)?.lines.count() * (file.bytes / file.lines.max(1))) as usize;
    }
    let own_bytes: usize = changes
        .iter()
        .filter(|change| change.kind != ChangeKind::Deleted)
        .map(|change| change.bytes)
        .sum();
    let [own, all] =
        [own_bytes, own_bytes + dependent_bytes].map(|bytes| rounded(estimated_tokens(bytes)));
    out.writer.push(&format!(
        "{} in {} between {sides}; {own} tokens to read, {all} with dependents",
        counted(changes.len(), "change"),
        counted(paths.len(), "file")
    ));

    out.within(out.writer.room() * 4 / 5, |out| {
        lists::write(out, changes, out.offset, usize::MAX, |out, change| {
            Ok(Row::of(&change.symbol, describe(out, change)?))
        })
    })?;
    if out.offset > 0 {
        return Ok(());
    }
    let mut reached: Vec<_> = changes
        .iter()
        .filter(|change| change.is_current)
        .map(|change| change.symbol.clone())
        .collect();
    for change in changes.iter().take(FOLLOWED_CHANGES) {
        let mut ids: Vec<_> = change.users.sites.iter().map(|site| site.from).collect();
        if change.is_current {
            ids = graph
                .spread(&change.symbol, ids, Direction::Dependents, 2)?
                .0
                .concat();
        }
        for id in ids {
            reached.extend(Some(graph.symbol(id)?).filter(is_test));
        }
    }
    out.within(out.writer.room() * 3 / 4, |out| {
        sites::tests(out, &paths, &reached)
    })?;
    sites::symbols(
        out,
        "docs",
        &changes
            .iter()
            .flat_map(|change| &change.users.docs)
            .map(|site| site.from)
            .collect::<Vec<_>>(),
        Some("raise budget"),
    )
}

fn describe(out: &Renderer, change: &Change) -> Result<String> {
    let Change {
        symbol,
        before,
        users,
        ..
    } = change;
    let what = match symbol.id.is_file() {
        true if change.kind == ChangeKind::Body
            && symbol.language != sliver_model::Language::Text =>
        {
            format!("{} outside its symbols", symbol.path)
        }
        true => symbol.path.to_string(),
        false if change.kind == ChangeKind::Deleted => {
            format!("{} from {}", symbol.title(), symbol.path)
        }
        false => format!("{} {}", symbol.title(), symbol.place()),
    };
    let mut text = match change.kind {
        ChangeKind::Deleted => format!("deleted {what}"),
        ChangeKind::Signature => {
            format!(
                "signature of {what}\n  was: {}\n  now: {}",
                shorten(before, 160),
                shorten(&symbol.signature, 160)
            )
        }
        ChangeKind::Exports => format!("changed the exports of {what}"),
        ChangeKind::Moved => format!("moved {what}, from {before}"),
        ChangeKind::Body => format!("changed {what}"),
        ChangeKind::Added => format!("added {what}"),
    };
    // Callers that the change may break are worth more room than those of a new body.
    let shown = if change.kind <= ChangeKind::Moved {
        8
    } else {
        3
    };
    let mut places = Vec::new();
    for site in users.sites.iter().take(shown) {
        let from = out.graph.symbol(site.from)?;
        places.push(
            format!(
                "{}:{} {}",
                out.graph.file(site.file)?.path,
                site.line,
                if from.id.is_file() { "" } else { from.title() }
            )
            .trim_end()
            .to_owned(),
        );
    }
    places.resize(users.sites.len(), String::new());
    if !places.is_empty() {
        text += &format!(
            "\n  {}: {}",
            if change.is_current {
                "used by"
            } else {
                "unresolved uses of this name"
            },
            some_of(&places, shown)
        );
    }
    if !users.heirs.is_empty() {
        text += &format!(
            "\n  {}: {}",
            super::context::heirs_title(symbol),
            users.heirs.len()
        );
    }
    Ok(text)
}
