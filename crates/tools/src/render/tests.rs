//! The tests that bear on some code, as commands to run in the root.

use sliver_graph::{TestChoice, TestCommand, TestRun};
use sliver_model::Result;

use super::renderer::Renderer;
use crate::wording::counted;

/// How many files a default reply runs, and one with a budget.
const LIKELY_FILES: usize = 5;
const MAX_FILES: usize = 60;

pub fn write(out: &mut Renderer, choice: &TestChoice) -> Result<()> {
    let TestChoice { reaching, guessed } = choice;
    if reaching.is_empty() && guessed.is_empty() {
        out.writer.note("tests: none found");
    }
    if !reaching.is_empty() {
        let mut limit = if out.is_budget_given {
            MAX_FILES
        } else {
            LIKELY_FILES
        };
        // One more file costs no more than saying that it was left out.
        if reaching.len() == limit + 1 {
            limit += 1;
        }
        write_runs(out, &format!("tests ({})", reaching.len()), reaching, limit)?;
    }
    if !guessed.is_empty() {
        let title = if reaching.is_empty() {
            "tests: none found that reach it; a guess by name"
        } else {
            "more tests, a guess by name"
        };
        write_runs(out, title, guessed, guessed.len())?;
    }
    Ok(())
}

/// A command that is cut would not run, so files are left out until all of it fits.
fn write_runs(out: &mut Renderer, title: &str, runs: &[TestRun], limit: usize) -> Result<()> {
    out.writer.note(title);
    let mut count = runs.len().min(limit);
    while count > 0 {
        let commands = out.graph.test_commands(&runs[..count])?;
        let rows: Vec<_> = commands.iter().map(row).collect();
        if out.writer.push(&rows.join("\n")) {
            break;
        }
        count = count * 3 / 4;
    }
    if count < runs.len() {
        let rest = counted(runs.len() - count, "less likely file");
        let remedy = if count < MAX_FILES {
            ": raise budget"
        } else {
            ""
        };
        out.writer.note(&format!("  … {rest}{remedy}"));
    }
    Ok(())
}

fn row(command: &TestCommand) -> String {
    // A line break in a name would end the comment.
    let targets = command
        .targets
        .iter()
        .map(|target| target.replace(char::is_control, "?"));
    let mut targets: Vec<_> = targets.collect();
    if command.line.is_some() && targets.len() > LIKELY_FILES + 1 {
        // The command has them all, and their paths would double its length.
        let rest = targets.split_off(LIKELY_FILES).len();
        targets.push(format!("+{rest}"));
    }
    let targets = targets.join(" ");
    match &command.line {
        Some(line) if targets.is_empty() => format!("  {line}"),
        Some(line) => format!("  {line} # {targets}"),
        None => format!("  {targets}"),
    }
}
