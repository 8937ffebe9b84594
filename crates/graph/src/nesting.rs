//! Finds the ranges around some lines without looking at all the others.

use sliver_model::Lines;

pub(crate) struct Nesting {
    /// Sorted by their first lines.
    ranges: Vec<Range>,
}

struct Range {
    lines: Lines,
    /// Its place in the order in which they were given.
    position: usize,
    /// The nearest before it that ends later.
    outer: Option<usize>,
}

impl Nesting {
    pub fn of(all: impl Iterator<Item = Lines>) -> Self {
        let mut sorted: Vec<_> = all.enumerate().collect();
        sorted.sort_by_key(|(_, lines)| lines.first);
        let mut ranges: Vec<Range> = Vec::new();
        for (position, lines) in sorted {
            let mut outer = ranges.len().checked_sub(1);
            while let Some(index) = outer
                && ranges[index].lines.last <= lines.last
            {
                outer = ranges[index].outer;
            }
            ranges.push(Range {
                lines,
                position,
                outer,
            });
        }
        Self { ranges }
    }

    /// The positions of those that cover `lines`, in order.
    pub fn around(&self, lines: Lines) -> Vec<usize> {
        let started = self
            .ranges
            .partition_point(|range| range.lines.first <= lines.first);
        let mut next = started.checked_sub(1);
        let mut found = Vec::new();
        while let Some(index) = next {
            let range = &self.ranges[index];
            if range.lines.covers(lines) {
                found.push(range.position);
                next = index.checked_sub(1);
            } else {
                next = range.outer;
            }
        }
        found.sort_unstable();
        found
    }
}

#[test]
fn it_finds_what_a_scan_finds() {
    let all: Vec<_> = (0..60)
        .map(|n| Lines::new(n * 7 % 31, n * 7 % 31 + n * 5 % 13))
        .collect();
    let nesting = Nesting::of(all.iter().copied());
    for first in 0..45 {
        for last in first..first + 4 {
            let lines = Lines::new(first, last);
            let scanned: Vec<_> = (0..all.len()).filter(|&at| all[at].covers(lines)).collect();
            assert_eq!(nesting.around(lines), scanned);
        }
    }
}
