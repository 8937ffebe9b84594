//! Decides which of the lines that were asked for are sent, and which are only named.

use sliver_graph::Source;
use sliver_ledger::{HeldLines, HeldRun};
use sliver_model::Lines;

/// Held text shorter than this costs less to send than to name.
const POINTER_BYTES: usize = 48;

/// Both lists are in order, and together they cover the lines.
pub struct Plan {
    pub to_send: Vec<Lines>,
    pub to_name: Vec<HeldRun>,
}

impl Plan {
    pub fn new(source: &Source, held: &HeldLines, lines: Lines) -> Self {
        let mut to_name = held.runs_in(lines);
        to_name.retain(|run| source.slice(run.lines).len() >= POINTER_BYTES);
        let is_named = |line| to_name.iter().any(|run| run.lines.contains(line));
        let to_send = Lines::runs(lines.iter().filter(|&line| !is_named(line)));
        Self { to_send, to_name }
    }
}
