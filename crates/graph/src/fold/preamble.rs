//! Folds what stands before the code: a definition's long documentation, or a file's licence.

use sliver_model::{Lines, Result, Symbol, pattern};

use super::{
    Fold, parsing,
    selection::{SMALL_GAP_LINES, cost},
};
use crate::{Graph, Source};

/// The start of a doc comment says what the thing is for.
const KEPT_DOC_LINES: u32 = 2;
/// A licence header lies within this many lines of the start of its file.
const HEADER_LINES: u32 = 60;

impl Graph<'_> {
    /// All of a symbol or a file, but for most of a long comment at its start.
    pub fn fold_preamble(&self, symbol: &Symbol) -> Result<Fold> {
        let source = self.source(symbol.id.file())?;
        let all = symbol.with_comment();
        let lines = Lines::new(all.first, all.last.min(source.line_count()));
        let folded = if symbol.id.is_file() {
            licence(symbol, &source)
        } else if symbol.comment_line < symbol.lines.first {
            Lines::new(lines.first + KEPT_DOC_LINES, symbol.lines.first - 1)
        } else {
            self.rest_of_doc_string(symbol, &source)?
        };
        let mut fold = Fold::whole(&source, lines);
        if folded.count() > SMALL_GAP_LINES && folded.last < lines.last {
            fold.shown = Lines::runs(lines.iter().filter(|&line| !folded.contains(line)));
            fold.tokens -= cost(&source, folded);
        }
        Ok(fold)
    }

    /// Documentation inside a body, without its start and the line that closes it.
    fn rest_of_doc_string(&self, symbol: &Symbol, source: &Source) -> Result<Lines> {
        let nothing = Lines::new(1, 0);
        if symbol.doc.is_empty() {
            return Ok(nothing);
        }
        let outline = self.outline(symbol.id.file())?;
        let first = symbol.lines.first;
        let statements = parsing::statements(symbol.language, source, &outline, &[first]);
        let definition = statements.at(first);
        let mut body = symbol
            .lines
            .iter()
            .skip_while(|&line| statements.at(line) == definition);
        let Some(start) = body.next().filter(|&line| statements.is_comment(line)) else {
            return Ok(nothing);
        };
        let more = body.take_while(|&line| statements.is_comment(line)).count() as u32;
        Ok(Lines::new(start + KEPT_DOC_LINES, start + more - 1))
    }
}

/// The comment that opens a file, if it speaks of copyright or a licence.
fn licence(file: &Symbol, source: &Source) -> Lines {
    let is_legal = |lines| pattern!(r"(?i)copyright|licen[sc]ed? ").is_match(source.slice(lines));
    let nothing = Lines::new(1, 0);
    let start = Lines::new(1, HEADER_LINES.min(source.line_count()));
    if !is_legal(start) {
        return nothing;
    }
    let statements = sliver_languages::statements(file.language, &source.text, &[start]);
    let comments = Lines::runs(start.iter().filter(|&line| statements.is_comment(line)));
    match comments.first() {
        // A line such as `<?php`, and a blank one, may stand before it.
        Some(&header) if header.first <= 1 + KEPT_DOC_LINES && is_legal(header) => header,
        _ => nothing,
    }
}
