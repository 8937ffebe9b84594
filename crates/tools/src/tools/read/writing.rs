//! Writes the targets in turn, with the source of one file under one head, and says how to get
//! those that there was no room for.

use sliver_graph::Fold;
use sliver_model::{Lines, Result};

use super::{
    Reading,
    form::{Form, Summary},
    targets::file_of,
};
use crate::{
    lookup::{Lookup, Miss, Place},
    render::{
        Render, Renderer, annotations, library, miss, notes, outline,
        skeleton::{self, Detail},
        source::{self, Piece, Shown},
    },
    reply::Level,
    wording::{counted, literal_notice},
};

/// With no more room than this, nothing useful of a target would fit.
const USELESS_ROOM: usize = 20;
/// Annotated source leaves the rest of the room to its list of calls.
const ANNOTATED_SOURCE_SIXTHS: usize = 5;

/// A place that is given as source.
struct Extract<'a> {
    place: &'a Place,
    fold: Fold,
    remark: Option<String>,
}

impl Render for Reading {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        self.write_focus_notice(out);
        let total = self.targets.len();
        let first = if total == 1 { 0 } else { out.offset };
        if first >= total {
            out.writer
                .note(&format!("nothing at offset {first}: the list has {total}"));
        }
        let mut next = first;
        while next < total && out.writer.room() > USELESS_ROOM {
            match self.write_next(out, &self.targets[next..])? {
                0 => break,
                written => next += written,
            }
        }
        if next < total {
            let unread = counted(total - next, "target");
            let remedy = if next == first {
                "raise budget".to_owned()
            } else {
                format!("offset={next}")
            };
            out.writer.note(&format!("… {unread} not read: {remedy}"));
        }
        Ok(())
    }
}

impl Reading {
    fn write_focus_notice(&self, out: &mut Renderer) {
        let Some(pattern) = &self.focus else {
            return;
        };
        if matches!(self.level, Some(Level::Card | Level::Skeleton)) {
            out.writer.push("(ignored: this level takes no focus)");
        } else if let Some(notice) = literal_notice(pattern) {
            out.writer.push(&notice);
        }
    }

    /// Writes the first of `targets`, and with its source that of those after it in the same file.
    /// Gives how many were written, in whole or in part.
    fn write_next(&self, out: &mut Renderer, targets: &[Lookup<Place>]) -> Result<usize> {
        let mut extracts = Vec::new();
        let mut room = out.writer.room();
        for (index, target) in targets.iter().enumerate() {
            if index > 0 && (file_of(target).is_none() || file_of(target) != file_of(&targets[0])) {
                break;
            }
            let place = match target {
                Lookup::Found(place) => place,
                Lookup::Missed(missed) => return self.write_miss(out, missed).map(|()| 1),
            };
            match self.form(out, place, room / (targets.len() - index))? {
                Form::Source { fold, remark } => {
                    room = room.saturating_sub(fold.tokens);
                    extracts.push(Extract {
                        place,
                        fold,
                        remark,
                    });
                }
                Form::Summary(_) if index > 0 => break,
                Form::Summary(summary) => {
                    return self.write_summary(out, place, summary).map(usize::from);
                }
            }
        }
        self.write_extracts(out, &extracts)
    }

    fn write_miss(&self, out: &mut Renderer, missed: &Miss) -> Result<()> {
        if let Miss::Library(symbol) = missed {
            let offset = if self.targets.len() == 1 {
                out.offset
            } else {
                0
            };
            return library::write_reading(out, symbol, self.level, offset);
        }
        if self.targets.len() == 1 {
            return missed.render(out);
        }
        miss::write_briefly(out, missed)
    }

    /// Says whether any of it fitted.
    fn write_summary(&self, out: &mut Renderer, place: &Place, summary: Summary) -> Result<bool> {
        let is_shown = match summary {
            Summary::Remark(remark) => return Ok(out.writer.push(&remark)),
            Summary::Card(subject) => outline::full_card(out, &subject)?,
            Summary::Skeleton(lines) => {
                let offset = if self.targets.len() == 1 {
                    out.offset
                } else {
                    0
                };
                // A skeleton that only stands in for long source is there to choose from.
                let detail = if self.level.is_none() && out.may_show_source {
                    Detail::Signatures
                } else {
                    Detail::SignaturesAndDocs
                };
                skeleton::write(out, &place.symbol, lines, offset, detail)?
            }
        };
        notes::write(out, &place.enclosing(out.graph)?)?;
        Ok(is_shown)
    }

    /// Gives how many of them were written, in whole or in part.
    fn write_extracts(&self, out: &mut Renderer, extracts: &[Extract]) -> Result<usize> {
        let is_annotated = self.level == Some(Level::Annotated);
        let mut room = out.writer.room();
        if is_annotated {
            room = room * ANNOTATED_SOURCE_SIXTHS / 6;
        }
        let pieces: Vec<_> = extracts.iter().map(Extract::piece).collect();
        let head = self.head(extracts);
        let items_before = out.writer.items.len();
        let end = match out.within(room, |out| source::show_pieces(out, &head, &pieces))? {
            Shown::Whole => u32::MAX,
            Shown::Before(line) => line,
        };
        let begun = extracts
            .iter()
            .take_while(|extract| extract.fold.shown[0].first < end);
        let begun: Vec<_> = begun.collect();
        let Some(last) = begun.iter().map(|extract| extract.fold.lines.last).max() else {
            return Ok(0);
        };
        let file = &extracts[0].place.symbol;
        if end <= last {
            let rest = Lines::new(end, last);
            out.writer
                .note(&format!("… cut; go on with {}:{rest}", file.path));
        }
        if is_annotated {
            for item in &mut out.writer.items[items_before..] {
                item.level = Level::Annotated;
            }
            let shown = begun.iter().flat_map(|extract| &extract.fold.shown);
            let shown = shown.map(|run| Lines::new(run.first, run.last.min(end - 1)));
            annotations::write(out, file.id.file(), &shown.collect::<Vec<_>>())?;
        }
        for extract in &begun {
            if let Some(remark) = &extract.remark {
                out.writer.note(remark);
            }
            notes::write(out, &extract.place.enclosing(out.graph)?)?;
        }
        Ok(begun.len())
    }

    fn head(&self, extracts: &[Extract]) -> String {
        let path = &extracts[0].place.symbol.path;
        let [only] = extracts else {
            return path.to_string();
        };
        let head = format!("{path}:{}", only.fold.lines);
        // A reply need not open by repeating its whole question.
        match &self.only_target {
            Some(typed) if *typed == head || typed == path.as_str() => String::new(),
            _ => head,
        }
    }
}

impl Extract<'_> {
    fn piece(&self) -> Piece<'_> {
        Piece {
            subject: &self.place.symbol,
            fold: &self.fold,
        }
    }
}
