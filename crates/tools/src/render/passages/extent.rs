//! The lines that are sent for a passage: all of its code, or a fold around what matches.

use sliver_graph::{Fold, FoldRequest, Graph, Source};
use sliver_model::{Lines, Result};
use sliver_retrieval::Ranked;

/// A longer comment above a function is left out.
const LONG_COMMENT_LINES: u32 = 3;
const LONG_DOCSTRING_LINES: u32 = 10;
const DOCSTRING_QUOTES: [&str; 2] = ["\"\"\"", "'''"];

/// All of a passage. A piece of a function also gets the signature and the conditions around it.
pub fn whole(graph: &Graph, passage: &Ranked) -> Result<Fold> {
    if !is_piece(passage) {
        let source = graph.source(passage.symbol.id.file())?;
        return Ok(without_long_docs(&source, passage));
    }
    graph.fold(&FoldRequest {
        subject: &passage.symbol,
        lines: passage.symbol.lines,
        wanted: &Vec::from_iter(passage.lines.iter()),
        tokens: usize::MAX,
        context_tokens: 0,
    })
}

/// The signature and the matching parts of a passage. A piece of a function is folded within the
/// function, so that it has the conditions around it.
pub fn folded(graph: &Graph, passage: &Ranked, tokens: usize) -> Result<Fold> {
    let symbol = &passage.symbol;
    let lines = if symbol.kind.has_body() {
        symbol.lines
    } else {
        without_long_comment(passage)
    };
    let mut wanted = passage.lines_matched.clone();
    wanted.retain(|&line| lines.contains(line));
    if wanted.is_empty() {
        wanted.push(passage.lines.first.max(lines.first));
    }
    graph.fold(&FoldRequest {
        subject: symbol,
        lines,
        wanted: &wanted,
        tokens,
        context_tokens: usize::MAX,
    })
}

/// Whether a passage is one of several that a long function was cut into.
pub fn is_piece(passage: &Ranked) -> bool {
    passage.symbol.kind.has_body() && !passage.lines.covers(passage.symbol.lines)
}

/// A passage without the long comment above its function, and with only the start of a long
/// docstring. It needs no parsing, so it also serves to estimate what a passage costs.
pub fn without_long_docs(source: &Source, passage: &Ranked) -> Fold {
    let mut fold = Fold::whole(source, without_long_comment(passage));
    if let Some(docstring) = docstring(source, passage)
        && docstring.count() > LONG_DOCSTRING_LINES
    {
        fold.tokens -= Fold::whole(source, docstring).tokens;
        fold.shown = vec![
            Lines::new(fold.lines.first, docstring.first + 1),
            Lines::new(docstring.last, fold.lines.last),
        ];
    }
    fold
}

/// The lines of a docstring that lies within a passage, quotes included.
fn docstring(source: &Source, passage: &Ranked) -> Option<Lines> {
    let Ranked { symbol, lines, .. } = passage;
    let is_doc_inside = !symbol.doc.is_empty() && symbol.comment_line == symbol.lines.first;
    if !is_doc_inside || !lines.contains(symbol.lines.first) {
        return None;
    }
    let quotes_in = |line| {
        let count = |quotes: &&str| source.line(line).matches(quotes).count();
        DOCSTRING_QUOTES.iter().map(count).sum::<usize>()
    };
    let mut quoted = (symbol.lines.first..=lines.last).filter(|&line| quotes_in(line) > 0);
    let first = quoted.next()?;
    // The quotes may open some other string, or close again on the same line.
    let opening = source.slice(Lines::new(first, first + 1));
    let first_word = symbol.doc.split_whitespace().next()?;
    if !opening.contains(first_word) || quotes_in(first) > 1 {
        return None;
    }
    Some(Lines::new(first, quoted.next()?))
}

/// A passage without a long comment above its function.
fn without_long_comment(passage: &Ranked) -> Lines {
    let Ranked { symbol, lines, .. } = passage;
    let comment_lines = symbol.lines.first.saturating_sub(lines.first);
    if comment_lines > LONG_COMMENT_LINES && lines.contains(symbol.lines.first) {
        return Lines::new(symbol.lines.first, lines.last);
    }
    *lines
}
