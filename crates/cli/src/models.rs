//! The `embed` and `summarize` commands, which send code to the models that the person named.

use std::io::{self, IsTerminal};

use indicatif::{ProgressBar, ProgressStyle};
use sliver_engine::{Project, SummaryStep};
use sliver_model::{Error, Result};
use sliver_tools::counted;

use crate::{arguments::Summarize, streams::Output};

const TEMPLATE: &str = "{bar:30} {pos}/{len} {msg}, {eta} left";

pub fn embed(project: &Project, reason: Option<&str>, out: &mut Output) -> Result<()> {
    let bar = progress_bar("passages");
    let outcome = project.embed(reason, &mut |coverage| {
        bar.set_length(coverage.places.into());
        bar.set_position(coverage.done.into());
    });
    bar.finish_and_clear();
    out.line(outcome?)
}

pub fn summarize(project: &Project, options: &Summarize, out: &mut Output) -> Result<()> {
    let plan = project.plan_summaries(options.limit, options.reason.as_deref())?;
    out.line(plan.announcement())?;
    let total = plan.symbol_count();
    if options.dry_run {
        return Ok(());
    }
    if total > 0 && !options.yes && io::stdin().is_terminal() && !is_confirmed(out)? {
        return out.line("Nothing was sent.");
    }
    let mut done = 0;
    let mut written = 0;
    plan.run(&mut |SummaryStep { symbol, outcome }| {
        done += 1;
        match outcome {
            Ok(summary) => {
                written += 1;
                out.line(format!("[{done}/{total}] {symbol}: {summary}"))
            }
            Err(problem) => out.line(format!("[{done}/{total}] {symbol} is skipped: {problem}")),
        }
    })?;
    if written < total {
        let skipped = counted(total - written, "symbol");
        return Err(Error::Failed(format!(
            "{skipped} got no summary, and {written} did; another run tries again"
        )));
    }
    out.line(format!("Summarised {}.", counted(written, "symbol")))
}

fn is_confirmed(out: &mut Output) -> Result<bool> {
    out.line("Go on? Ctrl-C stops it at any time, and loses nothing. [y/N]")?;
    let mut answer = String::new();
    let read = io::stdin().read_line(&mut answer);
    read.map_err(|error| Error::stream("standard input", error))?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

/// It is drawn only if standard error is a terminal.
fn progress_bar(unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template(TEMPLATE).expect("a valid template");
    ProgressBar::new(0).with_style(style).with_message(unit)
}
