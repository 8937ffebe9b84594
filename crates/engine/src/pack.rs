//! `pack`: the tree and the files as one text, for pasting into a chat.

use sliver_indexer::Refresh;
use sliver_model::{Error, IndexStatus, Result, estimated_tokens, paths};
use sliver_workspace::CONFIG_FILE;

use crate::Project;
use sliver_tools::{Snapshot, count_reason, count_tokens, counted, table};

const DEFAULT_TASK_BUDGET: usize = 8000;
/// Kept for the line that says what was left out.
const NOTE_TOKENS: usize = 20;

pub struct PackOptions<'a> {
    pub with_structure: bool,
    pub with_contents: bool,
    pub task: Option<&'a str>,
    pub budget: Option<usize>,
    pub reason: Option<&'a str>,
    /// A file to leave out: the pack's own output, from an earlier run.
    pub without: Option<&'a str>,
}

/// Text between fences that are longer than any run of backticks inside it, so that it cannot close them.
fn section(title: &str, text: &str) -> String {
    let fence = "`".repeat(
        text.split(|c| c != '`')
            .map(str::len)
            .max()
            .unwrap_or(0)
            .max(2)
            + 1,
    );
    format!(
        "## {}\n\n{fence}\n{}\n{fence}\n\n",
        title.replace(char::is_control, "?"),
        text.strip_suffix('\n').unwrap_or(text)
    )
}

/// Paths as an indented tree, down to `depth` levels.
fn structure(files: &[&sliver_store::File], depth: usize) -> String {
    let mut rows = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let known = index.checked_sub(1).map_or(0, |previous| {
            paths::shared_depth(&files[previous].path, &file.path)
        });
        let parts = file
            .path
            .split_inclusive('/')
            .enumerate()
            .take(depth)
            .skip(known);
        rows.extend(parts.map(|(level, part)| format!("{}{part}", "  ".repeat(level))));
    }
    section("Structure", &rows.join("\n"))
}

impl Project {
    pub fn pack(&self, options: &PackOptions) -> Result<String> {
        let config = self.config()?;
        for (tool, is_used) in [
            ("cs_map", options.with_structure),
            ("cs_read", options.with_contents),
            ("cs_task", options.task.is_some()),
        ] {
            table::named(tool).and_then(|tool| {
                if is_used {
                    tool.check_allowed(&config)
                } else {
                    Ok(())
                }
            })?;
        }
        if config.require_reason && options.with_contents {
            let reason = options
                .reason
                .filter(|reason| !reason.trim().is_empty())
                .ok_or(Error::Denied(format!(
                    "packing contents needs --reason (require_reason in {CONFIG_FILE})"
                )))?;
            self.with_state(|state| count_reason(state, reason))?;
        }
        self.with_snapshot(Refresh::Swept, &config, |snapshot| pack(snapshot, options))
    }
}

fn pack(Snapshot { graph, .. }: &Snapshot, options: &PackOptions) -> Result<String> {
    let is_packed = |file: &&sliver_store::File| {
        file.status.is_readable() && Some(&*file.path) != options.without
    };
    let mut files: Vec<_> = graph.catalog().under("").filter(is_packed).collect();
    let budget = options.budget.or(options.task.map(|_| DEFAULT_TASK_BUDGET));
    let (mut packed, mut room, mut left_out) =
        (String::new(), budget.map(|budget| budget - NOTE_TOKENS), 0);
    let mut add = |text: String, share: usize| {
        let cost = room.map(|room| {
            if estimated_tokens(text.len()) > 4 * room {
                usize::MAX
            } else {
                count_tokens(&text)
            }
        });
        let fits = room
            .zip(cost)
            .is_none_or(|(room, cost)| cost <= room / share);
        if fits {
            room = room.zip(cost).map(|(room, cost)| room - cost);
            packed += &text;
        }
        fits
    };
    if options.with_structure {
        let share = if options.with_contents { 5 } else { 1 };
        _ = [usize::MAX, 4, 3, 2, 1]
            .into_iter()
            .any(|depth| add(structure(&files, depth), share));
    }
    if let Some(task) = options.task.filter(|_| options.with_contents) {
        for found in sliver_retrieval::Retriever::new(graph)
            .rank(task, &[])?
            .iter()
            .filter(|found| Some(found.symbol.path.as_str()) != options.without)
        {
            let source = graph.source(found.symbol.id.file())?;
            add(
                section(
                    &format!("{}:{}", found.symbol.path, found.lines),
                    source.slice(found.lines),
                ),
                1,
            );
        }
    } else if options.with_contents {
        // Lock files and translations are listed in the tree, but nobody wants them in a chat.
        files.retain(|file| file.status == IndexStatus::Full);
        if budget.is_some() {
            files.sort_by(|a, b| {
                paths::role(&a.path)
                    .cmp(&paths::role(&b.path))
                    .then(b.rank.total_cmp(&a.rank))
            });
        }
        for file in files {
            left_out += usize::from(!add(
                section(
                    &file.path,
                    &sliver_graph::read_indexed(graph.workspace, file)?,
                ),
                1,
            ));
        }
    }
    if left_out > 0 {
        packed += &format!("({} did not fit the budget)\n", counted(left_out, "file"));
    }
    Ok(packed)
}
