//! Follows held lines through edits.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use similar::{Algorithm, DiffTag};
use sliver_model::Lines;

/// Past this the diff gets coarser, which only means that more is sent again.
const DIFF_TIME: Duration = Duration::from_millis(200);

/// What a conversation holds of one version of a file.
#[derive(Default)]
pub struct Holding {
    /// By line number.
    held: Vec<bool>,
    /// Held lines that are gone, by the line that now stands in their place. That line does not count as held, so
    /// the next read of it tells of the loss.
    removed: BTreeMap<u32, Vec<String>>,
}

impl Holding {
    pub fn holds(&self, line: u32) -> bool {
        self.held.get(line as usize).is_some_and(|&held| held)
    }

    pub fn removed_before(&self, line: u32) -> &[String] {
        self.removed.get(&line).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn hold(&mut self, range: Lines) {
        self.held
            .resize(self.held.len().max(range.last as usize + 1), false);
        self.held[range.first as usize..=range.last as usize].fill(true);
        self.removed.retain(|&line, _| !range.contains(line));
    }

    /// The same holding, in the line numbers of a later version.
    pub(crate) fn carried(mut self, old: &str, new: &str) -> Self {
        if old == new {
            return self;
        }
        let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
        let mut carried = Self {
            held: vec![false; new.len() + 1],
            removed: BTreeMap::new(),
        };
        for operation in similar::capture_diff_slices_deadline(
            Algorithm::Myers,
            &old,
            &new,
            Some(Instant::now() + DIFF_TIME),
        ) {
            let (tag, from, to) = operation.as_tag_tuple();
            for (offset, index) in from.enumerate() {
                let (line, is_kept) = (index as u32 + 1, tag == DiffTag::Equal);
                let place = (to.start + 1 + if is_kept { offset } else { 0 }).min(new.len());
                let mut gone = self.removed.remove(&line).unwrap_or_default();
                gone.extend((!is_kept && self.holds(line)).then(|| old[index].to_owned()));
                carried.held[place] |= is_kept && self.holds(line);
                // A read may end just before the gap, as that of a function which lost its last line does.
                if tag == DiffTag::Delete && self.holds(line) {
                    carried.held[to.start] = false;
                }
                if !gone.is_empty() {
                    carried
                        .removed
                        .entry(place as u32)
                        .or_default()
                        .extend(gone);
                }
            }
        }
        carried
            .removed
            .keys()
            .for_each(|&line| carried.held[line as usize] = false);
        carried
    }
}
