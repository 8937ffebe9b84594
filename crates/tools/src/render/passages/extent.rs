//! The lines that are sent for a passage: all of its code, or a fold around what matches.

use sliver_graph::{Fold, FoldRequest, Graph};
use sliver_model::{Lines, Result};
use sliver_retrieval::Ranked;

/// A longer comment above a function is left out.
const LONG_COMMENT_LINES: u32 = 3;
/// A docstring in a passage this short is not worth a parse.
const SHORT_PASSAGE_LINES: u32 = 25;
const MIN_PARSED_PROBABILITY: f32 = 0.05;

/// All of a passage. A piece of a function also gets the signature and the conditions around it.
pub fn whole(graph: &Graph, passage: &Ranked) -> Result<Fold> {
    if !is_piece(passage) {
        let source = graph.source(passage.symbol.id.file())?;
        let fold = Fold::whole(&source, without_long_comment(passage));
        if has_docstring(passage) {
            return graph.fold_comments(&passage.symbol, fold, &[]);
        }
        return Ok(fold);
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

/// About what [`whole`] would cost. Finding a docstring takes a parse, which only a likely passage
/// is worth.
pub fn estimated_cost(graph: &Graph, passage: &Ranked) -> Result<usize> {
    if has_docstring(passage) && passage.probability >= MIN_PARSED_PROBABILITY {
        return Ok(whole(graph, passage)?.tokens);
    }
    let source = graph.source(passage.symbol.id.file())?;
    Ok(Fold::whole(&source, without_long_comment(passage)).tokens)
}

/// Whether a passage starts a definition whose documentation lies inside it, and may be long.
fn has_docstring(passage: &Ranked) -> bool {
    let Ranked { symbol, lines, .. } = passage;
    let is_doc_inside = !symbol.doc.is_empty() && symbol.comment_line == symbol.lines.first;
    is_doc_inside && lines.contains(symbol.lines.first) && lines.count() > SHORT_PASSAGE_LINES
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
