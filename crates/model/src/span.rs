//! Places in a file.

use serde::{Deserialize, Serialize};

/// Where a name is written: its line, counted from 1, and its bytes in the decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub line: u32,
    pub start: u32,
    pub length: u32,
}

impl Span {
    /// For a use that the language makes without writing a name.
    pub fn implied(line: u32) -> Self {
        Self {
            line,
            start: 0,
            length: 0,
        }
    }

    pub fn end(self) -> u32 {
        self.start + self.length
    }
}

/// A range of lines, counted from 1, both ends included.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

impl Lines {
    pub fn new(first: u32, last: u32) -> Self {
        Self { first, last }
    }

    pub fn count(self) -> u32 {
        (self.last + 1).saturating_sub(self.first)
    }

    pub fn contains(self, line: u32) -> bool {
        self.iter().contains(&line)
    }

    pub fn covers(self, other: Self) -> bool {
        self.first <= other.first && other.last <= self.last
    }

    pub fn iter(self) -> std::ops::RangeInclusive<u32> {
        self.first..=self.last
    }

    /// Groups ascending line numbers into ranges.
    pub fn runs(lines: impl IntoIterator<Item = u32>) -> Vec<Self> {
        let mut runs: Vec<Self> = Vec::new();
        for line in lines {
            match runs.last_mut() {
                Some(run) if run.last + 1 == line => run.last = line,
                _ => runs.push(Self::new(line, line)),
            }
        }
        runs
    }
}

impl std::fmt::Display for Lines {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.first == self.last {
            write!(formatter, "{}", self.first)
        } else {
            write!(formatter, "{}-{}", self.first, self.last)
        }
    }
}
