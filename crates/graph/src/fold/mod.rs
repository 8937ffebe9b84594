//! Folding: chooses which lines of some code to show, by whole statements.
//!
//! [`parsing`] finds the statements around the wanted lines, and [`selection`] keeps the lines that
//! have been chosen, with what they cost. This file spends the allowance. [`preamble`] and
//! [`comments`] fold only long comments, and [`declarations`] finds what a skeleton keeps of a
//! class's body.

mod comments;
mod declarations;
mod parsing;
mod preamble;
mod selection;

use selection::{Selection, cost};
use sliver_languages::Statements;
use sliver_model::{Lines, Result, Symbol};

use crate::{Graph, Source};

/// A wanted line brings all of the compound statement that it opens, up to this many lines.
const SHORT_STATEMENT_LINES: u32 = 12;
/// A wanted line that lies in no statement brings this many lines on each side.
const PLAIN_CONTEXT_LINES: u32 = 2;
/// Once this many wanted lines have not fitted, the rest are not tried.
const MAX_MISFITS: usize = 8;
/// A fold that would show this much of its lines shows them all, if they fit.
const NEARLY_ALL_PERCENT: usize = 75;

pub struct FoldRequest<'a> {
    /// The symbol or the file that the lines belong to. Nothing outside it is shown.
    pub subject: &'a Symbol,
    pub lines: Lines,
    /// Best first, though code goes before comments. The best is shown whatever it costs. With
    /// none, the fold shows the signature and what follows it.
    pub wanted: &'a [u32],
    /// The allowance, in estimated tokens.
    pub tokens: usize,
    /// The most of it that goes to neighbouring statements. Lines that fit in this come whole.
    pub context_tokens: usize,
}

/// Some lines of a file, and which of them to show.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    pub lines: Lines,
    /// In order. For a range, the heads around it may lie outside `lines`.
    pub shown: Vec<Lines>,
    /// The wanted lines that there was no room for, in order.
    pub left_out: Vec<u32>,
    /// An estimate of what the shown lines cost.
    pub tokens: usize,
}

impl Fold {
    /// With nothing folded away.
    pub fn whole(source: &Source, lines: Lines) -> Self {
        Self {
            lines,
            shown: vec![lines],
            left_out: Vec::new(),
            tokens: cost(source, lines),
        }
    }
}

/// The statements on one side of a wanted line that have yet to be shown.
struct Frontier {
    wanted: u32,
    /// The lines that are left, of which the nearest come first.
    rest: Lines,
}

impl Graph<'_> {
    /// Chooses the signature, each wanted line's statement and the heads of the blocks around it,
    /// and then the neighbouring statements.
    pub fn fold(&self, request: &FoldRequest) -> Result<Fold> {
        let FoldRequest { subject, lines, .. } = *request;
        let source = self.source(subject.id.file())?;
        let whole = Fold::whole(&source, lines);
        if whole.tokens <= request.tokens.min(request.context_tokens) {
            return Ok(whole);
        }
        let outline = self.outline(subject.id.file())?;
        let mut wanted = request.wanted.to_vec();
        wanted.retain(|&line| lines.contains(line));
        if wanted.is_empty() {
            wanted.push(lines.first.max(subject.lines.first).min(lines.last));
        }
        let statements = parsing::statements(subject.language, &source, &outline, &wanted);
        wanted.sort_by_key(|&line| statements.is_comment(line));

        let bounds = Lines::new(
            lines.first.min(subject.lines.first),
            lines.last.max(subject.lines.last),
        );
        let mut selection = Selection::new(&source, &statements, bounds);
        let frontiers = add_wanted(&mut selection, request, &outline, &wanted);
        let limit = selection.tokens().saturating_add(request.context_tokens);
        add_neighbours(&mut selection, frontiers, limit.min(request.tokens));
        selection.close_gaps(lines);
        if selection.tokens() * 100 >= whole.tokens * NEARLY_ALL_PERCENT {
            selection.add_within(&[lines], request.tokens);
        }

        wanted.retain(|&line| !selection.contains(line) && !source.line(line).trim().is_empty());
        wanted.sort_unstable();
        wanted.dedup();
        Ok(Fold {
            lines,
            shown: selection.runs(),
            left_out: wanted,
            tokens: selection.tokens(),
        })
    }
}

/// Adds each wanted line that fits, with its heads and signatures. Gives where to go on from them.
fn add_wanted(
    selection: &mut Selection,
    request: &FoldRequest,
    outline: &[Symbol],
    wanted: &[u32],
) -> Vec<Frontier> {
    let statements = selection.statements;
    let is_in_definition = |line| {
        !statements.is_comment(line) && outline.iter().any(|symbol| symbol.lines.contains(line))
    };
    let has_any_in_definition = wanted.iter().any(|&line| is_in_definition(line));
    let mut frontiers = Vec::new();
    let mut misfits = 0;
    for (rank, &line) in wanted.iter().enumerate() {
        let mut needed = selection.with_heads(statement_of(statements, line, request.lines));
        for symbol in outline {
            if symbol.with_comment().contains(line) && selection.bounds.covers(symbol.lines) {
                needed.extend(selection.with_heads(signature(selection.source, symbol)));
            }
        }
        let limit = if rank == 0 {
            usize::MAX
        } else {
            request.tokens
        };
        if !selection.add_within(&needed, limit) {
            misfits += 1;
            if misfits == MAX_MISFITS {
                break;
            }
        } else if is_in_definition(line) || !has_any_in_definition {
            // Beside a line of a definition's code, a comment or an import earns no neighbours.
            frontiers.extend(Frontier::around(line, reach(outline, line, request.lines)));
        }
    }
    frontiers
}

/// The lines that a wanted line is not shown without.
fn statement_of(statements: &Statements, line: u32, within: Lines) -> Lines {
    match statements.at(line) {
        Some(statement) if statement.lines.count() <= SHORT_STATEMENT_LINES => statement.lines,
        Some(_) => Lines::new(line, line),
        None => Lines::new(
            line.saturating_sub(PLAIN_CONTEXT_LINES).max(within.first),
            (line + PLAIN_CONTEXT_LINES).min(within.last),
        ),
    }
}

/// From a symbol's first line to that of its name, so with its decorators and attributes.
fn signature(source: &Source, symbol: &Symbol) -> Lines {
    let is_name_line = |&line: &u32| {
        let code = source.line(line).trim_start();
        code.contains(&symbol.name) && !code.starts_with(['@', '[']) && !code.starts_with("#[")
    };
    let first = symbol.lines.first;
    let mut near = symbol.lines.iter().take(SHORT_STATEMENT_LINES as usize);
    Lines::new(first, near.find(is_name_line).unwrap_or(first))
}

/// Where a line's neighbours are: in its outermost function, or else between the definitions on
/// either side of it. Another function is no context.
fn reach(outline: &[Symbol], line: u32, within: Lines) -> Lines {
    let mut reach = within;
    for symbol in outline {
        if symbol.kind.has_body() && symbol.lines.contains(line) {
            let lines = symbol.lines;
            return Lines::new(lines.first.max(within.first), lines.last.min(within.last));
        }
        if !symbol.kind.has_body() && !symbol.kind.is_class_like() {
            continue;
        }
        if symbol.lines.last < line {
            reach.first = reach.first.max(symbol.lines.last + 1);
        } else if symbol.comment_line > line {
            reach.last = reach.last.min(symbol.comment_line - 1);
        } else {
            reach.first = reach.first.max(symbol.comment_line);
            reach.last = reach.last.min(symbol.lines.last);
        }
    }
    reach
}

/// Takes one statement from each frontier in turn. A frontier ends at one that does not fit.
fn add_neighbours(selection: &mut Selection, mut frontiers: Vec<Frontier>, limit: usize) {
    while !frontiers.is_empty() {
        frontiers.retain_mut(|frontier| frontier.advance(selection, limit));
    }
}

/// A head says nothing without the first line below it, so lines that end in one take that too.
fn with_start_of_block(statements: &Statements, lines: Lines) -> Lines {
    let Some(statement) = statements.at(lines.last) else {
        return lines;
    };
    let clauses = statements.clauses(statement);
    match clauses.iter().find(|clause| clause.contains(lines.last)) {
        Some(clause) if clause.last < statement.lines.last && !statements.is_blank(lines.last) => {
            Lines::new(lines.first, clause.last + 1)
        }
        _ => lines,
    }
}

impl Frontier {
    fn around(wanted: u32, reach: Lines) -> [Self; 2] {
        let after = Lines::new(wanted + 1, reach.last);
        let before = Lines::new(reach.first, wanted - 1);
        [after, before].map(|rest| Self { wanted, rest })
    }

    /// Adds the next statement, and says whether there may be more.
    fn advance(&mut self, selection: &mut Selection, limit: usize) -> bool {
        if self.rest.count() == 0 {
            return false;
        }
        let is_forward = self.rest.first > self.wanted;
        let line = if is_forward {
            self.rest.first
        } else {
            self.rest.last
        };
        let around = selection.statements.around(line);
        let beside = around.take_while(|statement| !statement.lines.contains(self.wanted));
        let mut next = Lines::new(line, line);
        // Going on into a long statement shows how it starts. Going back would show only its end.
        if let Some(statement) = beside.last()
            && (!is_forward || statement.lines.count() <= SHORT_STATEMENT_LINES)
        {
            next = statement.lines;
        }
        if is_forward {
            next = with_start_of_block(selection.statements, next);
            self.rest.first = next.last + 1;
        } else {
            self.rest.last = next.first - 1;
        }
        selection.add_within(&selection.with_heads(next), limit)
    }
}
