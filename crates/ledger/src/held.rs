//! Follows held lines through edits.
//!
//! The agent knows a line by the number at which it was last sent or named. A line that has moved
//! is still held, as long as that number has not been given to another line since.

use std::{
    collections::BTreeMap,
    ops::Range,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};
use sliver_model::Lines;

/// Past this the diff gets coarser, which only means that more is sent again.
const DIFF_TIME: Duration = Duration::from_millis(200);

/// What a conversation holds of one version of a file.
#[derive(Default)]
pub struct HeldLines {
    /// For each line that is held, the number that the agent knows it by. Index 0 is line 1.
    known_as: Vec<Option<u32>>,
    /// Held lines that are gone, by the line that stands in their place. That line does not count
    /// as held, so the next read of it tells of the loss.
    removed: BTreeMap<u32, Vec<String>>,
}

/// Held lines that follow each other, both in the file and as the agent knows them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeldRun {
    pub lines: Lines,
    /// Where the agent last saw them.
    pub was: Lines,
}

/// What a reply told of some lines of one file.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Told {
    pub sent: Vec<Lines>,
    /// Held lines whose new place was given. This does not put off their expiry.
    #[serde(skip)]
    pub renumbered: Vec<Lines>,
}

impl HeldRun {
    pub fn has_moved(self) -> bool {
        self.lines != self.was
    }

    /// From the start of this run to the end of a later one.
    pub fn through(self, later: Self) -> Self {
        Self {
            lines: Lines::new(self.lines.first, later.lines.last),
            was: Lines::new(self.was.first, later.was.last),
        }
    }

    /// How far down the lines have moved.
    pub fn shift(self) -> i64 {
        i64::from(self.lines.first) - i64::from(self.was.first)
    }
}

impl HeldLines {
    pub fn holds(&self, line: u32) -> bool {
        self.known_as(line).is_some()
    }

    /// The held parts of `lines`, in order.
    pub fn runs_in(&self, lines: Lines) -> Vec<HeldRun> {
        let mut runs: Vec<HeldRun> = Vec::new();
        for line in lines.iter() {
            let Some(was) = self.known_as(line) else {
                continue;
            };
            match runs.last_mut() {
                Some(run) if run.lines.last + 1 == line && run.was.last + 1 == was => {
                    run.lines.last = line;
                    run.was.last = was;
                }
                _ => runs.push(HeldRun {
                    lines: Lines::new(line, line),
                    was: Lines::new(was, was),
                }),
            }
        }
        runs
    }

    /// The held lines that stood just before `line`, and are gone.
    pub fn removed_before(&self, line: u32) -> &[String] {
        self.removed.get(&line).map_or(&[], Vec::as_slice)
    }

    fn known_as(&self, line: u32) -> Option<u32> {
        let index = (line as usize).checked_sub(1)?;
        *self.known_as.get(index)?
    }

    pub(crate) fn apply(&mut self, told: &Told) {
        let is_in = |ranges: &[Lines], line| ranges.iter().any(|range| range.contains(line));
        for (line, known_as) in (1..).zip(&mut self.known_as) {
            if is_in(&told.sent, line) {
                *known_as = Some(line);
            } else if let Some(number) = *known_as {
                if is_in(&told.renumbered, line) {
                    *known_as = Some(line);
                } else if is_in(&told.sent, number) || is_in(&told.renumbered, number) {
                    *known_as = None;
                }
            }
        }
        self.removed.retain(|&line, _| !is_in(&told.sent, line));
    }

    /// What is held of the text `new`, given that this is what is held of `old`.
    pub(crate) fn after_edit(self, old: &str, new: &str) -> Self {
        if old == new {
            return self;
        }
        let old: Vec<_> = old.lines().collect();
        let new: Vec<_> = new.lines().collect();
        let mut next = Self {
            known_as: vec![None; new.len()],
            removed: BTreeMap::new(),
        };
        let deadline = Some(Instant::now() + DIFF_TIME);
        for change in similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline)
        {
            let (tag, from, to) = change.as_tag_tuple();
            if tag == DiffTag::Equal {
                next.carry_kept(&self, from, to);
            } else {
                next.carry_removed(&self, &old, from, to);
            }
        }
        for &line in next.removed.keys() {
            next.known_as[line as usize - 1] = None;
        }
        next
    }

    /// Takes over the unchanged lines at the indices `from`, which have come to the indices `to`.
    fn carry_kept(&mut self, earlier: &Self, from: Range<usize>, to: Range<usize>) {
        for (old_index, new_index) in from.zip(to) {
            let old_line = old_index as u32 + 1;
            self.known_as[new_index] = earlier.known_as(old_line);
            self.add_removed(new_index, earlier.removed_before(old_line));
        }
    }

    /// Notes the loss of the lines at the indices `from`, whose place those at `to` have taken.
    fn carry_removed(
        &mut self,
        earlier: &Self,
        old: &[&str],
        from: Range<usize>,
        to: Range<usize>,
    ) {
        let mut gone = Vec::new();
        for old_index in from {
            let old_line = old_index as u32 + 1;
            gone.extend_from_slice(earlier.removed_before(old_line));
            if earlier.holds(old_line) {
                gone.push(old[old_index].to_owned());
            }
        }
        // A read may end just before the gap, as that of a function which lost its last line does.
        if !gone.is_empty() && to.is_empty() && to.start > 0 {
            self.known_as[to.start - 1] = None;
        }
        self.add_removed(to.start, &gone);
    }

    /// Puts `gone` before the line at `index`, or before the last line if the file ends sooner.
    fn add_removed(&mut self, index: usize, gone: &[String]) {
        let line = (index + 1).min(self.known_as.len());
        if !gone.is_empty() && line > 0 {
            self.removed
                .entry(line as u32)
                .or_default()
                .extend_from_slice(gone);
        }
    }
}
