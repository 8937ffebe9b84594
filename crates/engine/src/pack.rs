//! `pack`: the tree and the files as one text, for pasting into a chat.

use sliver_graph::{Graph, read_indexed};
use sliver_indexer::Refresh;
use sliver_model::{Error, IndexStatus, Result, estimated_tokens, paths};
use sliver_retrieval::Retriever;
use sliver_store::File;
use sliver_tools::{count_tokens, counted, table};
use sliver_workspace::{CONFIG_FILE, Config};

use crate::root::Root;

const DEFAULT_TASK_BUDGET: usize = 8000;
/// Kept for the line that says what was left out.
const NOTE_TOKENS: usize = 20;
/// The tree is cut to the first of these depths at which it fits.
const TREE_DEPTHS: [usize; 5] = [usize::MAX, 4, 3, 2, 1];
/// Beside the contents, the tree gets no more than the room divided by this.
const TREE_ROOM_DIVISOR: usize = 5;
/// Text whose estimate is this many times the room cannot fit, and need not be counted.
const HOPELESS_FACTOR: usize = 4;
const SHORTEST_FENCE: usize = 3;

pub struct PackOptions<'a> {
    pub with_structure: bool,
    pub with_contents: bool,
    pub task: Option<&'a str>,
    pub budget: Option<usize>,
    pub reason: Option<&'a str>,
    /// A file to leave out: the pack's own output, from an earlier run.
    pub without: Option<&'a str>,
}

pub fn pack(root: &Root, options: &PackOptions) -> Result<String> {
    let config = root.config()?;
    check_tools(&config, options)?;
    if config.require_reason && options.with_contents {
        let reason = options.reason.unwrap_or_default();
        if reason.trim().is_empty() {
            return Err(Error::Denied(format!(
                "packing contents needs --reason (require_reason in {CONFIG_FILE})"
            )));
        }
        root.with_state(|state| state.count_reason(reason))?;
    }
    root.with_snapshot(Refresh::Swept, &config, |snapshot| {
        Packer::new(&snapshot.graph, options).pack()
    })
}

/// A pack shows what these tools would, so the same policy holds.
fn check_tools(config: &Config, options: &PackOptions) -> Result<()> {
    if options.with_structure {
        table::MAP.check_allowed(config)?;
    }
    if options.with_contents {
        table::READ.check_allowed(config)?;
    }
    if options.task.is_some() {
        table::TASK.check_allowed(config)?;
    }
    Ok(())
}

struct Packer<'a> {
    graph: &'a Graph<'a>,
    options: &'a PackOptions<'a>,
    text: String,
    /// `None` without a budget.
    room: Option<usize>,
}

impl<'a> Packer<'a> {
    fn new(graph: &'a Graph, options: &'a PackOptions) -> Self {
        let budget = match options.task {
            Some(_) => options.budget.or(Some(DEFAULT_TASK_BUDGET)),
            None => options.budget,
        };
        Self {
            graph,
            options,
            text: String::new(),
            room: budget.map(|budget| budget.saturating_sub(NOTE_TOKENS)),
        }
    }

    fn pack(mut self) -> Result<String> {
        let mut files: Vec<_> = self.graph.catalog().under("").collect();
        files.retain(|file| file.status.is_readable() && !self.is_left_out(&file.path));
        if self.options.with_structure {
            self.add_structure(&files);
        }
        if self.options.with_contents {
            match self.options.task {
                Some(task) => self.add_passages(task)?,
                None => self.add_files(files)?,
            }
        }
        Ok(self.text)
    }

    fn add_structure(&mut self, files: &[&File]) {
        let mut limit = self.room;
        if self.options.with_contents {
            limit = limit.map(|room| room / TREE_ROOM_DIVISOR);
        }
        for depth in TREE_DEPTHS {
            if self.add(&section("Structure", &tree(files, depth)), limit) {
                break;
            }
        }
    }

    fn add_passages(&mut self, task: &str) -> Result<()> {
        for passage in Retriever::new(self.graph).rank_passages(task, &[])? {
            let symbol = &passage.symbol;
            if self.is_left_out(&symbol.path) {
                continue;
            }
            let source = self.graph.source(symbol.id.file())?;
            let title = format!("{}:{}", symbol.path, passage.lines);
            self.add(&section(&title, source.slice(passage.lines)), self.room);
        }
        Ok(())
    }

    fn add_files(&mut self, mut files: Vec<&File>) -> Result<()> {
        // Lock files and translations are listed in the tree, but nobody wants them in a chat.
        files.retain(|file| file.status == IndexStatus::Full);
        if self.room.is_some() {
            files.sort_by(|a, b| a.role.cmp(&b.role).then(b.rank.total_cmp(&a.rank)));
        }
        let mut left_out = 0;
        for file in files {
            let text = read_indexed(self.graph.workspace, file)?;
            if !self.add(&section(&file.path, &text), self.room) {
                left_out += 1;
            }
        }
        if left_out > 0 {
            self.text += &format!("({} did not fit the budget)\n", counted(left_out, "file"));
        }
        Ok(())
    }

    /// Adds a section if it costs no more than `limit`, and says whether it did.
    fn add(&mut self, section: &str, limit: Option<usize>) -> bool {
        if let Some(limit) = limit {
            if estimated_tokens(section.len()) > HOPELESS_FACTOR * limit {
                return false;
            }
            let cost = count_tokens(section);
            if cost > limit {
                return false;
            }
            self.room = self.room.map(|room| room - cost);
        }
        self.text += section;
        true
    }

    fn is_left_out(&self, path: &str) -> bool {
        self.options.without == Some(path)
    }
}

/// Text between fences that are longer than any run of backticks in it, so it cannot close them.
fn section(title: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(SHORTEST_FENCE.max(longest_run + 1));
    let title = title.replace(char::is_control, "?");
    let text = text.strip_suffix('\n').unwrap_or(text);
    format!("## {title}\n\n{fence}\n{text}\n{fence}\n\n")
}

/// Sorted paths as an indented tree, down to `depth` levels.
fn tree(files: &[&File], depth: usize) -> String {
    let mut rows = Vec::new();
    let mut previous = "";
    for file in files {
        let printed = paths::shared_depth(previous, &file.path);
        let parts = file.path.split_inclusive('/').enumerate();
        for (level, part) in parts.take(depth).skip(printed) {
            rows.push(format!("{}{part}", "  ".repeat(level)));
        }
        previous = &file.path;
    }
    rows.join("\n")
}
