//! How far a refresh has come, for other threads to read.

use std::{fmt, sync::Mutex};

use sliver_model::locked;

#[derive(Default)]
pub struct Progress {
    current: Mutex<Option<ProgressReport>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProgressReport {
    pub phase: Phase,
    /// In files.
    pub done: usize,
    /// It is 0 while the refresh waits for the lock or lists the files.
    pub total: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Reading,
    Linking,
}

/// Marks a refresh as running until it is dropped.
pub(crate) struct Running<'a>(&'a Progress);

impl Progress {
    /// Gives `None` if no refresh is running.
    pub fn report(&self) -> Option<ProgressReport> {
        *locked(&self.current)
    }

    pub(crate) fn begin(&self) -> Running<'_> {
        self.start(Phase::Reading, 0);
        Running(self)
    }

    pub(crate) fn start(&self, phase: Phase, total: usize) {
        *locked(&self.current) = Some(ProgressReport {
            phase,
            done: 0,
            total,
        });
    }

    pub(crate) fn advance(&self) {
        if let Some(report) = locked(&self.current).as_mut() {
            report.done += 1;
        }
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        *locked(&self.0.current) = None;
    }
}

impl Phase {
    pub fn label(self) -> &'static str {
        match self {
            Self::Reading => "reading",
            Self::Linking => "linking",
        }
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.label())
    }
}
