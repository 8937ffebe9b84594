//! Draws a progress bar for a sync, if standard error is a terminal.

use std::{
    io::{self, IsTerminal},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};
use sliver_engine::Project;

const REDRAW_INTERVAL: Duration = Duration::from_millis(60);
const TEMPLATE: &str = "{msg:8} {bar:30} {pos}/{len} files";

pub fn show_while<T>(project: &Project, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        // Nothing is sent. The sender is dropped when the work ends, even by a panic.
        let (_working, ended) = mpsc::channel();
        scope.spawn(move || draw_until(project, &ended));
        work()
    })
}

fn draw_until(project: &Project, ended: &Receiver<()>) {
    let style = ProgressStyle::with_template(TEMPLATE).expect("a valid template");
    let bar = ProgressBar::new(0).with_style(style);
    while ended.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        if let Some(report) = project.progress().report()
            && report.total > 0
        {
            bar.set_length(report.total as u64);
            bar.set_position(report.done as u64);
            bar.set_message(report.phase.to_string());
        }
    }
    bar.finish_and_clear();
}
