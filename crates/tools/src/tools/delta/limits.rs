//! What a delta can vouch for, and what it could not compare or check.

use std::collections::BTreeMap;

use sliver_model::shorten;
use sliver_workspace::git::Obstacle;

use super::{DeltaReport, REVISION_CHARS};
use crate::{
    render::Renderer,
    wording::{counted, some_of},
};

const FILES_NAMED: usize = 3;

/// Says that nothing is broken, if that is so, and what was not checked.
pub fn write_verdict(out: &mut Renderer, output: &DeltaReport) {
    let breakage = &output.delta.breakage;
    let is_checked = output.delta.changes.iter().any(|change| change.is_in_tree);
    if is_checked && breakage.sure.is_empty() {
        out.writer.note(if breakage.possible.is_empty() {
            "nothing broken (types are not checked)"
        } else {
            "nothing surely broken (types are not checked)"
        });
    }
    if let Some(line) = not_checked(output) {
        out.writer.note(&line);
    }
}

/// All that a delta cannot vouch for, a line each.
pub fn all(output: &DeltaReport) -> Vec<String> {
    let mut lines = Vec::from_iter(not_checked(output));
    lines.extend(gaps(output));
    lines
}

fn not_checked(output: &DeltaReport) -> Option<String> {
    let breakage = &output.delta.breakage;
    let mut unchecked = Vec::new();
    if !breakage.not_in_tree.is_empty() {
        let files = counted(breakage.not_in_tree.len(), "file");
        unchecked.push(format!("{files} that the working tree has otherwise"));
    }
    if !breakage.partly_parsed.is_empty() {
        let paths: Vec<_> = breakage
            .partly_parsed
            .iter()
            .map(|path| path.as_str())
            .collect();
        let files = some_of(&paths, FILES_NAMED);
        unchecked.push(format!("what did not parse before either, in {files}"));
    }
    for language in &breakage.untyped {
        unchecked.push(format!("arguments and members in {language}"));
    }
    if output.is_sparse {
        unchecked.push("files outside the sparse checkout".to_owned());
    }
    if breakage.unread_files > 0 {
        let files = counted(breakage.unread_files, "more file");
        unchecked.push(format!("{files} that may have an old name"));
    }
    if unchecked.is_empty() {
        return None;
    }
    Some(format!("not checked: {}", unchecked.join("; ")))
}

/// Says why the list of changes may not be the one that was wanted.
pub fn write_gaps(out: &mut Renderer, output: &DeltaReport) {
    for line in gaps(output) {
        out.writer.note(&line);
    }
}

fn gaps(output: &DeltaReport) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(divergence) = output.divergence {
        let base = shorten(&output.range.base, REVISION_CHARS);
        let head = output.range.head.as_deref().unwrap_or("");
        let head = shorten(head, REVISION_CHARS);
        lines.push(format!(
            "{base} has {} of its own, shown here as undone; base={base}...{head} leaves that out",
            counted(divergence.commits, "commit"),
        ));
    }
    let mut by_obstacle = BTreeMap::<_, Vec<&str>>::new();
    for gap in &output.delta.gaps {
        by_obstacle
            .entry(&gap.obstacle)
            .or_default()
            .push(&gap.path);
    }
    for (obstacle, paths) in by_obstacle {
        let files = some_of(&paths, FILES_NAMED);
        lines.push(format!("not compared: {files} ({})", explain(obstacle)));
    }
    lines
}

fn explain(obstacle: &Obstacle) -> String {
    match obstacle {
        Obstacle::Filter(name) => {
            format!("stored through git's filter {name:?}, which is never run")
        }
        Obstacle::NotFetched => "not in this partial clone; `git diff` fetches it".to_owned(),
        Obstacle::SubmoduleNotFetched => {
            "a submodule that lacks the commits; `git submodule update --init` fetches them"
                .to_owned()
        }
        Obstacle::WholeSubmodule => "a submodule that came or went".to_owned(),
        Obstacle::Refused(why) => format!("a nested repository: {why}"),
        Obstacle::TooLarge => "over max_file_bytes".to_owned(),
        Obstacle::NotSource => "not source text".to_owned(),
    }
}
