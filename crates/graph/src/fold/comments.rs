//! Folds long comments among the lines that are shown. In well-commented code they are half of
//! the tokens, and their first line mostly says what the rest is about.

use sliver_model::{Lines, Result, Symbol};

use super::{Fold, parsing, selection::cost};
use crate::{Graph, Source};

/// A fold's mark and the line number after it cost about ten tokens, and hidden text may have to be
/// asked for, so a smaller saving is not worth it.
const MIN_SAVED_TOKENS: usize = 28;

impl Graph<'_> {
    /// Keeps the first line of text of each long comment. A comment that holds one of the `wanted`
    /// lines stays whole.
    pub fn fold_comments(&self, subject: &Symbol, mut fold: Fold, wanted: &[u32]) -> Result<Fold> {
        if subject.language.is_prose() {
            return Ok(fold);
        }
        let source = self.source(subject.id.file())?;
        let outline = self.outline(subject.id.file())?;
        let mut shown: Vec<u32> = fold.shown.iter().flat_map(|run| run.iter()).collect();
        let statements = parsing::statements(subject.language, &source, &outline, &shown);
        let comments = Lines::runs(
            shown
                .iter()
                .copied()
                .filter(|&line| statements.is_comment(line)),
        );
        for comment in comments {
            let folded = after_first_text(&source, comment);
            if folded.count() == 0 || wanted.iter().any(|&line| comment.contains(line)) {
                continue;
            }
            let saved = cost(&source, folded);
            if saved >= MIN_SAVED_TOKENS {
                shown.retain(|&line| !folded.contains(line));
                fold.tokens = fold.tokens.saturating_sub(saved);
            }
        }
        fold.shown = Lines::runs(shown);
        Ok(fold)
    }
}

/// The lines of a comment after its first with words, less the quotes that close a docstring. A blank
/// line after it goes too, or it would get a number.
fn after_first_text(source: &Source, comment: Lines) -> Lines {
    let has_words = |&line: &u32| {
        let text = source.line(line).trim();
        text.contains(char::is_alphabetic) && !text.ends_with("<summary>")
    };
    let first_text = comment.iter().find(has_words).unwrap_or(comment.last);
    let is_closed_by_quotes = source.line(comment.last).trim_end().ends_with(['"', '\'']);
    let is_before_blank =
        comment.last < source.line_count() && source.line(comment.last + 1).trim().is_empty();
    let last = if is_closed_by_quotes {
        comment.last - 1
    } else if is_before_blank {
        comment.last + 1
    } else {
        comment.last
    };
    Lines::new(first_text + 1, last)
}
