//! cs_delta: what a git diff changes, who depends on it, and what to run and read.

use sliver_graph::{Change, ChangeKind, Direction, is_test};
use sliver_model::{Result, estimated_tokens, shorten};

use crate::{call::Call, counted, lists::some_of, tokens::rounded};

/// Tests are looked for two hops out from this many of the riskiest changes.
const FOLLOWED_CHANGES: usize = 60;

pub fn run(call: &mut Call) -> Result<()> {
    let (graph, base, head) = (
        call.graph,
        call.args.text("base").unwrap_or("HEAD"),
        call.args.text("head"),
    );
    let (base, head) = base
        .split_once("..")
        .filter(|_| head.is_none() && !base.contains("..."))
        .map_or((base, head), |(base, head)| {
            (base, Some(if head.is_empty() { "HEAD" } else { head }))
        });
    let changes = graph.delta(base, head)?;
    let sides = format!(
        "{} and {}",
        shorten(base, 40),
        head.map_or("the working tree".to_owned(), |head| shorten(head, 40))
    );
    if changes.is_empty() {
        call.page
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
    call.page.push(&format!(
        "{} in {} between {sides}; {own} tokens to read, {all} with dependents",
        counted(changes.len(), "change"),
        counted(paths.len(), "file")
    ));

    call.within(call.page.room() * 4 / 5, |call| {
        call.list(&changes, call.offset(), usize::MAX, |call, change| {
            Ok((describe(call, change)?, Some(change.symbol.clone())))
        })
    })?;
    if call.offset() > 0 {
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
    call.within(call.page.room() * 3 / 4, |call| {
        call.tests(&paths, &reached)
    })?;
    call.symbols(
        "docs",
        &changes
            .iter()
            .flat_map(|change| &change.users.docs)
            .map(|site| site.from)
            .collect::<Vec<_>>(),
        Some("raise budget"),
    )
}

fn describe(call: &Call, change: &Change) -> Result<String> {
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
        let from = call.graph.symbol(site.from)?;
        places.push(
            format!(
                "{}:{} {}",
                call.graph.file(site.file)?.path,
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
