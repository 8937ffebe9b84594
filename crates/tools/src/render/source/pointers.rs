//! Words the entries of `already_in_context` for held lines: where they are, and where they were.

use sliver_ledger::HeldRun;
use sliver_model::Lines;

use super::{Excerpt, plan::Plan};

pub struct Pointer<'p> {
    pub text: String,
    /// The lines that it stands for. There is at least one run.
    pub runs: &'p [HeldRun],
}

/// For an excerpt that is shown whole, one pointer names all that is held of it.
pub fn for_whole<'p>(excerpt: &Excerpt, plan: &'p Plan) -> Option<Pointer<'p>> {
    let subject = excerpt.subject;
    let runs = plan.to_name.as_slice();
    let text = match runs {
        [] => return None,
        [run] if plan.to_send.is_empty() && !subject.id.is_file() => {
            format!("{} {}", subject.title(), place(&subject.path, *run))
        }
        [run] => place(&subject.path, *run),
        _ => format!(
            "the rest of {}:{}{}",
            subject.path,
            excerpt.lines,
            moves(runs)
        ),
    };
    Some(Pointer { text, runs })
}

/// Like [`for_whole`], for an excerpt that is all of a reply. Its file and its range are those of
/// the question, so they are not repeated.
pub fn for_whole_reply(plan: &Plan) -> Option<Pointer<'_>> {
    let runs = plan.to_name.as_slice();
    let text = match runs {
        [] => return None,
        [run] => range(*run),
        _ => format!("the rest{}", moves(runs)),
    };
    Some(Pointer { text, runs })
}

/// For an excerpt that is cut, "the rest" would take in the lines that were cut. So each held run
/// has a pointer of its own.
pub fn for_each_run<'p>(excerpt: &Excerpt, plan: &'p Plan) -> Vec<Pointer<'p>> {
    let pointer = |run: &'p HeldRun| Pointer {
        text: place(&excerpt.subject.path, *run),
        runs: std::slice::from_ref(run),
    };
    plan.to_name.iter().map(pointer).collect()
}

impl Pointer<'_> {
    /// From its first line to its last.
    pub fn lines(&self) -> Lines {
        span(self.runs).lines
    }
}

fn span(runs: &[HeldRun]) -> HeldRun {
    runs[0].through(runs[runs.len() - 1])
}

fn place(path: &str, run: HeldRun) -> String {
    format!("{path}:{}", range(run))
}

/// `30-32`, or `30-32 was 20-22`.
fn range(run: HeldRun) -> String {
    if run.has_moved() {
        format!("{} was {}", run.lines, run.was)
    } else {
        run.lines.to_string()
    }
}

/// ` (12-40 was 10-38; 45-80 was 41-76)`, or nothing if no run has moved. Runs that have moved
/// together are given as one, with the sent lines between them.
fn moves(runs: &[HeldRun]) -> String {
    let mut moves = Vec::new();
    for together in runs.chunk_by(|a, b| a.shift() == b.shift()) {
        let span = span(together);
        if span.has_moved() {
            moves.push(range(span));
        }
    }
    if moves.is_empty() {
        return String::new();
    }
    format!(" ({})", moves.join("; "))
}
