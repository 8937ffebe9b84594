//! Names the likely places whose source is not sent, one line each.

use sliver_model::{Result, shorten};
use sliver_retrieval::Ranked;

use super::{
    RankedItem,
    choice::{Chosen, is_shown},
};
use crate::{
    render::{lists, renderer::Renderer},
    reply::{Item, Level},
    wording::end_of,
};

/// A row costs about 40 tokens, and opening its place may be 1,600 cheaper than a search.
const MIN_PROBABILITY: f32 = 0.025;
const TITLE_CHARS: usize = 60;
/// Enough of a line to judge it by.
const EVIDENCE_CHARS: usize = 70;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Leads a default reply. Each place has the line that made it a candidate.
    Evidence,
    /// The same, when nothing stands out.
    Guesses,
    /// Follows the source that fills a budget.
    Names,
    /// For a reader who may see no line of a body.
    Signatures,
}

impl Style {
    fn title(self) -> &'static str {
        match self {
            Self::Evidence => "likely places, best first",
            Self::Guesses => "Nothing stands out. The nearest:",
            Self::Names => "also relevant",
            Self::Signatures => "likely places; cs_read has them",
        }
    }

    fn max_rows(self) -> usize {
        match self {
            Self::Evidence => 6,
            Self::Guesses => 5,
            Self::Names => 8,
            Self::Signatures => 24,
        }
    }

    fn min_probability(self) -> f32 {
        match self {
            Self::Evidence => MIN_PROBABILITY,
            Self::Guesses | Self::Names | Self::Signatures => 0.0,
        }
    }
}

pub fn write(
    out: &mut Renderer,
    ranked: &[Ranked],
    chosen: &[Chosen],
    style: Style,
) -> Result<Vec<RankedItem>> {
    let mut items = Vec::new();
    // These lines wait for the next row, so that there is no list if all of it is sent as source.
    let mut waiting = vec![style.title().to_owned()];
    for (rank, passage) in ranked.iter().enumerate() {
        if items.len() == style.max_rows() {
            break;
        }
        if is_sent(passage, rank, chosen) {
            let reference = format!("  {} (below)", short_name(passage));
            if style == Style::Evidence && !waiting.contains(&reference) {
                waiting.push(reference);
            }
            continue;
        }
        if passage.probability < style.min_probability() || is_bare_repeat(ranked, rank) {
            continue;
        }
        waiting.push(row(out, passage, style)?);
        if !out.writer.push(&waiting.join("\n")) {
            break;
        }
        waiting.clear();
        items.push(RankedItem {
            is_repeat: false,
            rank,
            item: Item::new(&passage.symbol, passage.lines, Level::Card),
        });
    }
    Ok(items)
}

fn is_sent(passage: &Ranked, rank: usize, chosen: &[Chosen]) -> bool {
    let file = passage.symbol.id.file();
    let mut lines = passage.lines.iter();
    chosen.iter().any(|choice| choice.rank == rank)
        || lines.all(|line| is_shown(chosen, file, line))
}

/// Whether a passage has no matching line, and a better one is of the same symbol.
fn is_bare_repeat(ranked: &[Ranked], rank: usize) -> bool {
    let passage = &ranked[rank];
    let mut better = ranked[..rank].iter();
    passage.lines_matched.is_empty() && better.any(|other| other.symbol.id == passage.symbol.id)
}

fn short_name(passage: &Ranked) -> &str {
    let symbol = &passage.symbol;
    if symbol.id.is_file() {
        &symbol.name
    } else {
        symbol.title()
    }
}

/// `  src/auth.ts:8-15 AuthService.login 12→throw new Error("Wrong password");`
fn row(out: &Renderer, passage: &Ranked, style: Style) -> Result<String> {
    let Ranked { symbol, lines, .. } = passage;
    if style == Style::Signatures && !symbol.id.is_file() && lines.covers(symbol.lines) {
        return Ok(format!("  {}", lists::with_signature(symbol)));
    }
    let mut row = format!("  {}:{lines}", symbol.path);
    if !symbol.id.is_file() {
        row += &format!(" {}", end_of(symbol.title(), TITLE_CHARS));
    }
    if matches!(style, Style::Evidence | Style::Guesses)
        && let Some(line) = evidence(passage)
    {
        let source = out.graph.source(symbol.id.file())?;
        let text = shorten(source.line(line).trim(), EVIDENCE_CHARS);
        row += &format!(" {line}→{text}");
    }
    Ok(row)
}

/// The best matching line, other than the one that declares the name which the row already has.
fn evidence(passage: &Ranked) -> Option<u32> {
    let symbol = &passage.symbol;
    let mut matched = passage.lines_matched.iter().copied();
    matched.find(|&line| symbol.id.is_file() || line != symbol.lines.first)
}
