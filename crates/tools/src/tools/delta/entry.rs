//! The lines about one change: what it is, and who may feel it.

use sliver_graph::{Change, ChangeKind, UseList, UseSite};
use sliver_model::{Result, shorten};

use crate::{
    render::{
        Renderer, closing, sites, symbols,
        uses::{FEW_UNLIKELY, UNLIKELY_TITLE},
    },
    wording::{first_of, some_of},
};

/// How many places each line names. What a change may break is worth more than the users of a new
/// body, and gets more yet when there are few such changes.
const PLACES_FOR_BODY: usize = 3;
const MIN_PLACES_FOR_BREAK: usize = 8;
/// A place costs about 15 tokens, and an entry has up to four lines of them.
const ROOM_PER_PLACE: usize = 60;

const SIGNATURE_CHARS: usize = 160;
/// How much is kept of what two long signatures have in common before they differ.
const SHARED_CHARS: usize = 40;

/// `room` is a breaking change's share of the reply.
pub fn describe(out: &Renderer, change: &Change, room: usize) -> Result<String> {
    let mut limit = PLACES_FOR_BODY;
    if change.kind.is_breaking() {
        limit = MIN_PLACES_FOR_BREAK.max(room / ROOM_PER_PLACE);
    }
    loop {
        let mut lines = vec![headline(change)];
        if let Some(uses) = &change.uses {
            lines.extend(use_lines(out, change, uses, limit)?);
        }
        let text = lines.join("\n  ");
        if limit == 1 || out.writer.price(&text).is_some() {
            return Ok(text);
        }
        limit /= 2;
    }
}

fn headline(change: &Change) -> String {
    let symbol = &change.symbol;
    let what = if symbol.id.is_file() {
        symbol.path.to_string()
    } else if change.kind == ChangeKind::Deleted {
        format!("{} from {}", symbol.title(), symbol.path)
    } else {
        format!("{} {}", symbol.title(), symbol.place())
    };
    match &change.kind {
        ChangeKind::Deleted => format!("deleted {what}"),
        ChangeKind::Signature { before, after } => {
            let [was, now] = [excerpt(before, after), excerpt(after, before)];
            format!("signature of {what}\n  was: {was}\n  now: {now}")
        }
        ChangeKind::Exports { lost } if lost.is_empty() => format!("changed the exports of {what}"),
        ChangeKind::Exports { lost } => {
            format!(
                "changed the exports of {what}, which lose {}",
                some_of(lost, MIN_PLACES_FOR_BREAK)
            )
        }
        ChangeKind::Moved { from } => format!("moved {what}, from {from}"),
        ChangeKind::Body => format!("changed {what}"),
        ChangeKind::TopLevel => format!("changed {what} outside its symbols"),
        ChangeKind::Added => format!("added {what}"),
    }
}

/// The part of a signature that shows how it differs from `other`.
fn excerpt(signature: &str, other: &str) -> String {
    let shared = signature
        .chars()
        .zip(other.chars())
        .take_while(|(a, b)| a == b)
        .count();
    if shared + SHARED_CHARS <= SIGNATURE_CHARS {
        return shorten(signature, SIGNATURE_CHARS);
    }
    let tail: String = signature.chars().skip(shared - SHARED_CHARS).collect();
    format!("…{}", shorten(&tail, SIGNATURE_CHARS))
}

fn use_lines(out: &Renderer, change: &Change, uses: &UseList, limit: usize) -> Result<Vec<String>> {
    let sure = &uses.sure;
    let mut lines = Vec::new();
    let mut add = |title: &str, sites: &[UseSite], limit: usize| -> Result<()> {
        if !sites.is_empty() {
            let places = sites::places(out.graph, &sites[..limit.min(sites.len())])?;
            let mark = sites::sole_mark(sites);
            lines.push(format!("{title}: {}{mark}", first_of(&places, sites.len())));
        }
        Ok(())
    };
    add("used by", &sure.sites, limit)?;
    // Whatever uses something new was written with it, and is a change of its own.
    if change.kind == ChangeKind::Added {
        return Ok(lines);
    }
    // An import does not feel a new body, so one is enough to show that there are some.
    add(
        "imported by",
        &sure.imports,
        if change.kind.is_breaking() { limit } else { 1 },
    )?;
    let title = if change.is_current {
        "possibly used by"
    } else {
        "still named at"
    };
    add(title, &uses.remainder.possible, limit)?;
    add(
        UNLIKELY_TITLE,
        &uses.remainder.unlikely,
        limit.min(FEW_UNLIKELY),
    )?;
    if !sure.derived.is_empty() {
        lines.push(format!(
            "{}: {}",
            symbols::derived_title(&change.symbol),
            sure.derived.len()
        ));
    }
    lines.extend(closing::lines(out, uses, limit)?);
    Ok(lines)
}
