//! The lines that a fold has chosen so far, and the heads that each line needs above it.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use sliver_languages::{Statement, Statements};
use sliver_model::{Lines, estimated_tokens};

use crate::Source;

/// A gap with up to this many lines of text is shown, since its mark would save little and a second
/// read costs far more. Long lines are the exception.
pub const SMALL_GAP_LINES: u32 = 4;
const SMALL_GAP_TOKENS: usize = 80;
/// A fold's mark, and the number of the line after it.
const MARK_TOKENS: usize = 8;
/// Indentation and the line break, however deep the line lies.
const LINE_TOKENS: usize = 2;
/// In a long chain of `else if`, a line needs the first head and this many of the nearest.
const NEAREST_HEADS: usize = 2;
/// A clause longer than this, such as an embedded page or query, is folded as plain text is.
const MAX_CLAUSE_LINES: u32 = 80;

pub struct Selection<'a> {
    pub source: &'a Source,
    pub statements: &'a Statements,
    /// No line outside these is chosen.
    pub bounds: Lines,
    /// By line number.
    is_chosen: Vec<bool>,
    tokens: usize,
    /// By the first line of their statement. Finding those of a large class takes a while.
    clauses: RefCell<FxHashMap<u32, Vec<Clause>>>,
}

#[derive(Clone, Copy)]
struct Clause {
    lines: Lines,
    /// Whether the lines below it need it.
    is_head: bool,
}

/// An estimate of the tokens of some lines.
pub fn cost(source: &Source, lines: Lines) -> usize {
    let line_cost = |line| estimated_tokens(source.line(line).trim().len()) + LINE_TOKENS;
    lines.iter().map(line_cost).sum()
}

impl<'a> Selection<'a> {
    pub fn new(source: &'a Source, statements: &'a Statements, bounds: Lines) -> Self {
        Self {
            source,
            statements,
            bounds,
            is_chosen: vec![false; bounds.last as usize + 2],
            tokens: 0,
            clauses: RefCell::default(),
        }
    }

    pub fn tokens(&self) -> usize {
        self.tokens
    }

    pub fn contains(&self, line: u32) -> bool {
        self.is_chosen[line as usize]
    }

    pub fn runs(&self) -> Vec<Lines> {
        Lines::runs(self.bounds.iter().filter(|&line| self.contains(line)))
    }

    /// `lines`, the rest of the clauses that they start and end in, and the heads of the
    /// statements around them.
    pub fn with_heads(&self, lines: Lines) -> Vec<Lines> {
        let mut needed = vec![lines];
        for line in [lines.first, lines.last] {
            for statement in self.statements.around(line) {
                if statement.lines.first < self.bounds.first {
                    break;
                }
                needed.extend(self.heads(statement, line));
            }
        }
        needed
    }

    /// The clauses of a statement that lead to a line in it.
    fn heads(&self, statement: Statement, line: u32) -> Vec<Lines> {
        let mut known = self.clauses.borrow_mut();
        let clauses = known
            .entry(statement.lines.first)
            .or_insert_with(|| self.clauses_of(statement));
        let mut heads = Vec::new();
        for &Clause { lines, is_head } in clauses.iter() {
            if lines.first > line || !(is_head || lines.contains(line)) {
                continue;
            }
            if lines.count() > MAX_CLAUSE_LINES {
                heads.push(Lines::new(lines.first, lines.first));
            } else {
                heads.push(lines);
            }
        }
        if heads.len() > 1 + NEAREST_HEADS {
            heads.drain(1..heads.len() - NEAREST_HEADS);
        }
        heads
    }

    fn clauses_of(&self, statement: Statement) -> Vec<Clause> {
        let mut clauses = Vec::new();
        for own in self.statements.clauses(statement) {
            // Directives on both sides of a member that was not parsed look like one clause.
            let parts = Lines::runs(own.iter().filter(|&line| self.is_parsed(line)));
            for &part in &parts {
                let lines = self.trimmed(part);
                let is_head = parts.len() == 1 || part.first == statement.lines.first;
                if lines.count() > 0 {
                    clauses.push(Clause { lines, is_head });
                }
            }
        }
        clauses
    }

    fn is_parsed(&self, line: u32) -> bool {
        !self.statements.is_blank(line) || !self.has_text(line)
    }

    fn has_text(&self, line: u32) -> bool {
        !self.source.line(line).trim().is_empty()
    }

    /// Without the lines at either end that are blank.
    fn trimmed(&self, mut lines: Lines) -> Lines {
        while lines.count() > 0 && self.statements.is_blank(lines.first) {
            lines.first += 1;
        }
        while lines.count() > 0 && self.statements.is_blank(lines.last) {
            lines.last -= 1;
        }
        lines
    }

    /// Adds all the ranges, unless that takes the cost past `limit`. Says whether it did.
    pub fn add_within(&mut self, ranges: &[Lines], limit: usize) -> bool {
        let mut new: Vec<u32> = ranges.iter().flat_map(|range| range.iter()).collect();
        new.retain(|&line| self.bounds.contains(line) && !self.contains(line));
        new.sort_unstable();
        new.dedup();
        let mut tokens = self.tokens;
        for run in Lines::runs(new.iter().copied()) {
            tokens += cost(self.source, run);
            if !self.contains(run.first - 1) && !self.contains(run.last + 1) {
                tokens += MARK_TOKENS;
            }
        }
        if tokens > limit && !new.is_empty() {
            return false;
        }
        self.tokens = tokens;
        for line in new {
            self.is_chosen[line as usize] = true;
        }
        true
    }

    /// Adds the small gaps between the chosen lines, and between them and the ends of `lines`. The
    /// other gaps take in the blank lines beside them.
    pub fn close_gaps(&mut self, lines: Lines) {
        let runs = self.runs();
        let (Some(first), Some(last)) = (runs.first(), runs.last()) else {
            return;
        };
        let span = Lines::new(lines.first.min(first.first), lines.last.max(last.last));
        for gap in Lines::runs(span.iter().filter(|&line| !self.contains(line))) {
            let with_text = gap.iter().filter(|&line| self.has_text(line)).count() as u32;
            if with_text <= SMALL_GAP_LINES && cost(self.source, gap) <= SMALL_GAP_TOKENS {
                self.add_within(&[gap], usize::MAX);
            }
        }
        for run in self.runs() {
            let Some(first) = run.iter().find(|&line| self.has_text(line)) else {
                continue;
            };
            let last = run
                .iter()
                .rfind(|&line| self.has_text(line))
                .unwrap_or(first);
            self.is_chosen[run.first as usize..first as usize].fill(false);
            self.is_chosen[last as usize + 1..=run.last as usize].fill(false);
        }
    }
}
