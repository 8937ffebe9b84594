//! Chooses which of the ranked passages fill the room, and which lines of each.

use sliver_graph::{Graph, Source};
use sliver_model::{Lines, Result, Symbol, estimated_tokens};
use sliver_retrieval::Ranked;

use crate::tokens::count_tokens;

/// How many of the best passages are considered.
const CONSIDERED: usize = 50;
/// Below this share of the best score, a passage is not worth its tokens whatever the room.
const MIN_SENT_SCORE: f32 = 0.17;
/// What a passage costs beyond its text.
const HEAD_TOKENS: usize = 22;
const NUMBER_TOKENS_PER_TEN_LINES: usize = 3;
/// The share of the room that a long function may take in order to be sent whole.
const WHOLE_SHARE: f32 = 0.4;
/// A longer comment above a function is left out.
const LONG_COMMENT_LINES: u32 = 8;

/// A passage to send.
pub struct Chosen<'a> {
    pub rank: usize,
    pub symbol: &'a Symbol,
    pub lines: Lines,
}

impl Chosen<'_> {
    pub fn covers(&self, passage: &Ranked) -> bool {
        self.symbol.path == passage.symbol.path && self.lines.covers(passage.lines)
    }

    fn overlaps(&self, symbol: &Symbol, lines: Lines) -> bool {
        self.symbol.path == symbol.path
            && self.lines.first <= lines.last
            && lines.first <= self.lines.last
    }
}

pub fn choose<'a>(
    graph: &Graph,
    ranked: &'a [Ranked],
    mut room: usize,
    cost_exponent: f32,
) -> Result<Vec<Chosen<'a>>> {
    let mut chosen: Vec<Chosen> = Vec::new();
    for rank in ranks_by_value(graph, ranked, cost_exponent)? {
        let symbol = &ranked[rank].symbol;
        let source = graph.source(symbol.id.file())?;
        for lines in extents(&ranked[rank], &source, room) {
            if chosen.iter().any(|other| other.overlaps(symbol, lines)) {
                continue;
            }
            if let Some(cost) = cost_within(&source, lines, room) {
                chosen.push(Chosen {
                    rank,
                    symbol,
                    lines,
                });
                room -= cost;
                break;
            }
        }
    }
    // Sooner than nothing, the best is sent and cut.
    if chosen.is_empty() && room > 0 {
        chosen.push(Chosen {
            rank: 0,
            symbol: &ranked[0].symbol,
            lines: ranked[0].lines,
        });
    }
    Ok(chosen)
}

/// The ranks of the passages that are worth sending, the best value for its tokens first.
fn ranks_by_value(graph: &Graph, ranked: &[Ranked], cost_exponent: f32) -> Result<Vec<usize>> {
    let mut values = Vec::new();
    for (rank, passage) in ranked.iter().enumerate().take(CONSIDERED) {
        if passage.score < MIN_SENT_SCORE {
            continue;
        }
        let source = graph.source(passage.symbol.id.file())?;
        let cost = estimated_tokens(source.slice(passage.lines).len()) + HEAD_TOKENS;
        values.push((rank, passage.score / (cost as f32).powf(cost_exponent)));
    }
    values.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    Ok(values.into_iter().map(|(rank, _)| rank).collect())
}

/// The lines that could be sent for a passage, the most wanted first.
fn extents(passage: &Ranked, source: &Source, room: usize) -> Vec<Lines> {
    let symbol = &passage.symbol;
    let mut extents = Vec::new();
    // A piece of a long function grows to all of it, if there is ample room.
    let whole = symbol.with_comment();
    if symbol.kind.has_body() && whole != passage.lines {
        let tokens = estimated_tokens(source.slice(whole).len());
        if (tokens as f32) < room as f32 * WHOLE_SHARE {
            extents.push(whole);
        }
    }
    // Without its comment, a function that is otherwise too long may still fit.
    let has_comment = passage.lines.covers(symbol.lines) && passage.lines != symbol.lines;
    if !has_comment {
        extents.push(passage.lines);
    } else if symbol.lines.first - symbol.comment_line > LONG_COMMENT_LINES {
        extents.extend([symbol.lines, passage.lines]);
    } else {
        extents.extend([passage.lines, symbol.lines]);
    }
    extents
}

fn cost_within(source: &Source, lines: Lines, room: usize) -> Option<usize> {
    let text = source.slice(lines);
    // The estimate is never out by half, and spares counting what cannot fit.
    if estimated_tokens(text.len()) >= 2 * room {
        return None;
    }
    let numbers = lines.count() as usize * NUMBER_TOKENS_PER_TEN_LINES / 10;
    let cost = count_tokens(text) + HEAD_TOKENS + numbers;
    if cost <= room { Some(cost) } else { None }
}
