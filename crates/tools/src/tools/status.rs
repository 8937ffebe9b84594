//! cs_index_status and cs_index_repo.

use std::collections::BTreeMap;

use sliver_graph::Graph;
use sliver_model::{Family, Result, shorten};
use sliver_store::State;

use crate::{call::Call, counted, lists::some_of};

const REASON: &str = "reason: ";
/// Further distinct reasons are counted together.
const MAX_REASONS: usize = 200;

pub fn count_reason(state: &State, reason: &str) -> Result<()> {
    let name = format!(
        "{REASON}{}",
        shorten(&reason.split_whitespace().collect::<Vec<_>>().join(" "), 60)
    );
    let has_place = state.counter(&name)? > 0 || state.counters(REASON)?.len() < MAX_REASONS;
    state.add_to_counter(
        &if has_place {
            name
        } else {
            format!("{REASON}others")
        },
        1,
    )
}

/// What the index holds, and what it left out and why.
pub fn contents(graph: &Graph) -> Result<Vec<String>> {
    let (mut languages, mut skipped, mut problems) = (
        BTreeMap::<_, usize>::new(),
        BTreeMap::<_, Vec<&str>>::new(),
        Vec::new(),
    );
    for file in graph.catalog().under("") {
        match file.status.is_readable() {
            true => *languages.entry(file.language).or_default() += 1,
            false => skipped.entry(file.status).or_default().push(&file.path),
        }
        problems.extend(
            file.problem
                .as_ref()
                .map(|problem| format!("{} ({problem})", file.path)),
        );
    }
    let named = languages.iter().map(|(language, count)| {
        format!(
            "{count} {language}{}",
            if language.family() == Family::NameLevel {
                " (name-level)"
            } else {
                ""
            }
        )
    });
    let mut lines = vec![match languages.values().sum() {
        0 => "0 files: the folder is empty, or all of it is ignored or excluded".to_owned(),
        total => format!(
            "{}: {}",
            counted(total, "file"),
            named.collect::<Vec<_>>().join(", ")
        ),
    }];
    lines.extend(skipped.iter().map(|(reason, paths)| {
        format!("skipped {} ({reason}): {}", paths.len(), some_of(paths, 3))
    }));
    lines.extend((!problems.is_empty()).then(|| {
        format!(
            "partly parsed {}: {}",
            problems.len(),
            some_of(&problems, 3)
        )
    }));
    Ok(lines)
}

pub fn status(call: &mut Call) -> Result<()> {
    let (snapshot, totals) = (call.snapshot, call.graph.store.totals()?);
    let mut lines = snapshot.warnings.clone();
    lines.extend(contents(call.graph)?);
    let from_scip = if totals.compiler_edges > 0 {
        format!(" ({} from SCIP)", totals.compiler_edges)
    } else {
        String::new()
    };
    lines.push(format!(
        "{} symbols, {} edges{from_scip}",
        totals.symbols, totals.edges
    ));
    lines.push(format!(
        "calls: {} resolved, {} on a receiver of unknown type",
        totals.calls, totals.unresolved_calls
    ));
    lines.push(format!("watcher: {}", snapshot.watcher));
    if let Some(state) = snapshot.state {
        lines.push(format!(
            "tokens: {} sent in {} replies, ~{} saved by not resending",
            state.counter("tokens sent")?,
            state.counter("replies")?,
            state.counter("tokens saved")?
        ));
        let reasons = state.counters(REASON)?;
        let named: Vec<_> = reasons
            .iter()
            .map(|(reason, count)| format!("{reason:?} ×{count}"))
            .collect();
        lines.extend((!named.is_empty()).then(|| {
            format!(
                "reasons given ({}): {}",
                reasons.iter().map(|(_, count)| count).sum::<i64>(),
                some_of(&named, 5)
            )
        }));
    }
    lines.iter().for_each(|line| call.page.note(line));
    Ok(())
}

pub fn changes(call: &mut Call) -> Result<()> {
    let changes = &call.snapshot.changes;
    let kinds = [
        ("added", &changes.added),
        ("changed", &changes.changed),
        ("removed", &changes.removed),
    ];
    for (what, paths) in kinds.iter().filter(|(_, paths)| !paths.is_empty()) {
        call.page
            .note(&format!("{what} {}: {}", paths.len(), some_of(paths, 5)));
    }
    let is_same = kinds.iter().all(|(_, paths)| paths.is_empty());
    call.page.note(&if is_same {
        "nothing changed; the index is up to date".to_owned()
    } else {
        format!("resolved {}", counted(changes.resolved, "file"))
    });
    Ok(())
}
