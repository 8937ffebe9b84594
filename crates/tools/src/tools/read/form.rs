//! Decides the form in which a place is given: a card, a skeleton, source whole or folded, or a
//! remark.

use sliver_graph::{Fold, FoldRequest};
use sliver_model::{Lines, Result, Symbol, estimated_tokens};
use sliver_retrieval::Pattern;

use super::Reading;
use crate::{
    lookup::Place,
    render::{Renderer, outline, source},
    reply::Level,
    wording::counted,
};

/// With no level given, a file larger than this comes as its skeleton.
const SMALL_FILE_TOKENS: usize = 2500;
/// Who names a class mostly wants one or two of its members, so less of it comes whole.
const SMALL_CLASS_TOKENS: usize = 1200;
/// Even if most of it is comment, a file or a class of this many times the limit is not small.
const MAX_COMMENT_FACTOR: usize = 3;
/// A focus would save less of a target this short than a second read costs.
const SHORT_TOKENS: usize = 250;
/// The neighbouring statements get this much, and some more for each further match.
const CONTEXT_TOKENS: usize = 110;
const CONTEXT_TOKENS_PER_MATCH: usize = 30;
const MAX_CONTEXT_TOKENS: usize = 260;
/// A focus that names up to this many functions of up to this length asks for their bodies.
const FEW_NAMED_FUNCTIONS: usize = 4;
const NAMED_FUNCTION_LINES: u32 = 80;
/// A fold's cost is an estimate, so it is given only this much of the room.
const FOLD_PERCENT: usize = 85;

pub enum Form {
    Summary(Summary),
    Source {
        fold: Fold,
        /// A line to go below it.
        remark: Option<String>,
    },
}

/// What stands in place of source.
pub enum Summary {
    /// One line that says all there is to say.
    Remark(String),
    Card(Symbol),
    Skeleton(Lines),
}

impl From<Summary> for Form {
    fn from(summary: Summary) -> Self {
        Self::Summary(summary)
    }
}

impl Reading {
    /// A focus keeps to `room`, in tokens.
    pub(super) fn form(&self, out: &mut Renderer, place: &Place, room: usize) -> Result<Form> {
        let symbol = &place.symbol;
        let source = out.graph.source(symbol.id.file())?;
        let asked = place.lines();
        if asked.first > source.line_count() {
            let length = counted(source.line_count() as usize, "line");
            return Ok(Summary::Remark(format!("{} has {length}.", symbol.path)).into());
        }
        let lines = Lines::new(asked.first, asked.last.min(source.line_count()));
        // A range has no card of its own.
        let subject = match (self.level, place.range) {
            (Some(Level::Card), Some(_)) => out.graph.enclosing(symbol.id.file(), lines)?,
            _ => symbol.clone(),
        };
        if let Some(etags) = &self.known_etags
            && etags.contains(&outline::etag(out, &subject)?)
        {
            return Ok(Summary::Remark(format!("{} unchanged", subject.place())).into());
        }
        let fold = match (self.level, &self.focus) {
            (Some(Level::Card), _) => return Ok(Summary::Card(subject).into()),
            (Some(Level::Skeleton), _) => return skeleton(out, symbol, lines),
            (_, Some(pattern)) => return focused(out, place, lines, pattern, room),
            (None, None) if !out.may_show_source => return skeleton(out, symbol, lines),
            (None, None) if place.range.is_none() => return by_size(out, symbol, lines),
            _ => Fold::whole(&source, lines),
        };
        Ok(Form::Source { fold, remark: None })
    }
}

fn skeleton(out: &Renderer, symbol: &Symbol, lines: Lines) -> Result<Form> {
    if symbol.id.is_file() && !has_outline(out, symbol, lines)? {
        return Ok(Summary::Remark(format!(
            "{}:{lines} has no symbols of its own; read it with level=source",
            symbol.path
        ))
        .into());
    }
    Ok(Summary::Skeleton(lines).into())
}

/// Source with its long comments folded, or the skeleton of a file or a class that is large even so.
fn by_size(out: &mut Renderer, symbol: &Symbol, lines: Lines) -> Result<Form> {
    let small = if symbol.kind.is_class_like() {
        SMALL_CLASS_TOKENS
    } else {
        SMALL_FILE_TOKENS
    };
    let small = small.min(out.writer.room());
    let has_skeleton = !symbol.kind.has_body()
        && has_outline(out, symbol, lines)?
        && !source::is_held(out, symbol)?;
    let bytes = out.graph.source(symbol.id.file())?.slice(lines).len();
    if has_skeleton && estimated_tokens(bytes) > small * MAX_COMMENT_FACTOR {
        return skeleton(out, symbol, lines);
    }
    let fold = out.graph.fold_preamble(symbol)?;
    let fold = out.graph.fold_comments(symbol, fold, &[])?;
    if has_skeleton && fold.tokens > small {
        return skeleton(out, symbol, lines);
    }
    Ok(Form::Source { fold, remark: None })
}

fn has_outline(out: &Renderer, symbol: &Symbol, lines: Lines) -> Result<bool> {
    let outline = out.graph.outline(symbol.id.file())?;
    let is_inside = |inner: &Symbol| inner.id != symbol.id && lines.covers(inner.lines);
    Ok(outline.iter().any(is_inside))
}

fn focused(
    out: &Renderer,
    place: &Place,
    lines: Lines,
    pattern: &Pattern,
    room: usize,
) -> Result<Form> {
    let subject = &place.symbol;
    let source = out.graph.source(subject.id.file())?;
    let found = pattern.matching_lines(source.slice(lines))?;
    let matches: Vec<_> = found
        .iter()
        .map(|line| lines.first + line.number - 1)
        .collect();
    let whole = Fold::whole(&source, lines);
    let tokens = room * FOLD_PERCENT / 100;
    let mut remark = None;
    if matches.is_empty() {
        remark = Some(format!("no match in {}:{lines}", subject.path));
    }
    if whole.tokens <= SHORT_TOKENS.min(tokens) {
        return Ok(Form::Source {
            fold: whole,
            remark,
        });
    }
    if let Some(no_match) = remark {
        return Ok(Summary::Remark(no_match).into());
    }

    let outline = out.graph.outline(subject.id.file())?;
    let mut wanted = matches.clone();
    for function in named_functions(&outline, subject, lines, pattern)? {
        wanted.extend(function.lines.iter());
    }
    let context_tokens = CONTEXT_TOKENS + CONTEXT_TOKENS_PER_MATCH * (matches.len() - 1);
    let mut fold = out.graph.fold(&FoldRequest {
        subject,
        lines,
        wanted: &wanted,
        tokens,
        context_tokens: context_tokens.min(MAX_CONTEXT_TOKENS),
    })?;
    fold.left_out
        .retain(|line| matches.binary_search(line).is_ok());
    let remark = left_out_remark(subject, &fold.left_out);
    let fold = out.graph.fold_comments(subject, fold, &matches)?;
    Ok(Form::Source { fold, remark })
}

/// The functions inside `lines` whose names match, if they are few and of a moderate length.
fn named_functions<'a>(
    outline: &'a [Symbol],
    subject: &Symbol,
    lines: Lines,
    pattern: &Pattern,
) -> Result<Vec<&'a Symbol>> {
    let mut functions: Vec<_> = outline.iter().collect();
    functions.retain(|inner| {
        inner.kind.has_body() && inner.id != subject.id && lines.covers(inner.lines)
    });
    // The pattern may name a function with its keyword, as `def save` does.
    let mut heads = Vec::new();
    for function in &functions {
        let signature = &function.signature;
        let name_end = signature
            .find(&function.name)
            .map_or(0, |at| at + function.name.len());
        heads.push(&signature[..name_end]);
    }
    let found = pattern.matching_lines(&heads.join("\n"))?;
    if found.len() > FEW_NAMED_FUNCTIONS {
        return Ok(Vec::new());
    }
    let named = found
        .iter()
        .filter_map(|line| functions.get(line.number as usize - 1));
    let moderate = named.filter(|function| function.lines.count() <= NAMED_FUNCTION_LINES);
    Ok(moderate.copied().collect())
}

fn left_out_remark(subject: &Symbol, left_out: &[u32]) -> Option<String> {
    let rest = Lines::new(*left_out.first()?, *left_out.last()?);
    let count = counted(left_out.len(), "more matching line");
    Some(format!("… {count}; go on with {}:{rest}", subject.path))
}
