//! Says why a target is not one thing, and what to ask instead.

use sliver_model::{Result, Symbol, shorten};

use super::{
    library,
    lists::{self, Row},
    renderer::{Render, Renderer},
};
use crate::{
    lookup::{Lookup, Miss},
    wording::{end_of, first_of, some_of},
};

const MEANINGS_SHOWN: usize = 20;
const MEANINGS_IN_A_LINE: usize = 5;
const LIBRARIES_NAMED: usize = 3;
const TYPED_CHARS: usize = 60;
const REASON_CHARS: usize = 200;

impl<T: Render> Render for Lookup<T> {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        match self {
            Self::Found(found) => found.render(out),
            Self::Missed(miss) => miss.render(out),
        }
    }
}

impl Render for Miss {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        write(out, self, out.offset)
    }
}

/// `offset` is into the meanings of an ambiguous target.
pub fn write(out: &mut Renderer, miss: &Miss, offset: usize) -> Result<()> {
    match miss {
        Miss::Refused(reason) => {
            let reason = shorten(reason, REASON_CHARS);
            out.writer.note(&format!("{reason}."));
        }
        Miss::Folder { typed } => out.writer.note(&format!(
            "{} is a folder; cs_map with this path shows what is in it.",
            quoted(typed)
        )),
        Miss::Ambiguous { typed, meanings } => {
            out.writer.note(&format!(
                "{} has {} meanings; ask again with a place:",
                quoted(typed),
                meanings.len()
            ));
            lists::write(out, meanings, offset, MEANINGS_SHOWN, |_, symbol| {
                Ok(Row::of(symbol, meaning_row(symbol, meanings)))
            })?;
        }
        Miss::Unknown {
            typed,
            nearest,
            in_libraries,
        } => {
            if in_libraries.is_empty() {
                write_unknown(out, typed, nearest);
            } else {
                write_from_library(out, typed, in_libraries);
            }
        }
        Miss::Library(symbol) => library::write_context(out, symbol)?,
    }
    Ok(())
}

/// One line, for a miss among other targets.
pub fn write_briefly(out: &mut Renderer, miss: &Miss) -> Result<()> {
    let line = match miss {
        Miss::Ambiguous { typed, meanings } => {
            let first = meanings.iter().take(MEANINGS_IN_A_LINE);
            let places = first_of(
                &first.map(Symbol::place).collect::<Vec<_>>(),
                meanings.len(),
            );
            format!(
                "{} has {} meanings: {places}",
                quoted(typed),
                meanings.len()
            )
        }
        Miss::Unknown {
            typed,
            nearest,
            in_libraries,
        } if in_libraries.is_empty() => match nearest.first() {
            Some(symbol) => format!(
                "No {}. Nearest: {}",
                quoted(typed),
                lists::with_kind(symbol)
            ),
            None => format!("No symbol or file {}.", quoted(typed)),
        },
        _ => return write(out, miss, 0),
    };
    out.writer.note(&line);
    Ok(())
}

/// Overloads share their file and their name, so only their signatures tell them apart.
fn meaning_row(symbol: &Symbol, meanings: &[Symbol]) -> String {
    let is_overloaded = meanings.iter().any(|other| {
        other.id != symbol.id && other.path == symbol.path && other.title() == symbol.title()
    });
    if is_overloaded {
        return format!("  {}", lists::with_signature(symbol));
    }
    format!("  {} {} {}", symbol.place(), symbol.kind, symbol.title())
}

fn write_unknown(out: &mut Renderer, typed: &str, nearest: &[Symbol]) {
    let advice = if nearest.is_empty() {
        "cs_grep finds any text."
    } else {
        "Nearest:"
    };
    out.writer
        .note(&format!("No symbol or file {}. {advice}", quoted(typed)));
    for symbol in nearest {
        out.writer.push(&format!("  {}", lists::with_kind(symbol)));
    }
}

fn write_from_library(out: &mut Renderer, typed: &str, targets: &[String]) {
    out.writer.note(&format!(
        "{} comes from a library. Ask for {}",
        quoted(typed),
        some_of(targets, LIBRARIES_NAMED)
    ));
}

fn quoted(typed: &str) -> String {
    format!("{:?}", end_of(typed, TYPED_CHARS))
}
