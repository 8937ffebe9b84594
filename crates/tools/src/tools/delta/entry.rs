//! The list of changes: what each is, its lines if they are few, and who may feel it.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_graph::{Change, ChangeKind, UseSite};
use sliver_model::{FileId, Result, estimated_tokens, shorten};

use super::{
    DeltaReport, Reach,
    edits::{EditLines, size_if_small},
};
use crate::{
    render::{Renderer, closing, sites, symbols},
    reply::{Item, Level},
    wording::{counted, first_of, some_of},
};

/// How many users an entry names. Those of a new signature may have to change, and are worth more.
const USERS_OF_BODY: usize = 2;
const USERS_OF_SIGNATURE: usize = 8;
/// Only this many of the riskiest changes name their users.
const CHANGES_WITH_USERS: usize = 8;
/// How many of the symbols that came or went in one file are named.
const MAX_NAMED_TOGETHER: usize = 8;
/// What an entry costs without its lines and users.
const HEADLINE_TOKENS: usize = 22;

const SIGNATURE_CHARS: usize = 160;
/// How much is kept of what two long signatures have in common before they differ.
const SHARED_CHARS: usize = 40;

/// One change, or the symbols that came or went in one file.
struct Entry<'d> {
    changes: Vec<&'d Change>,
    reach: Option<&'d Reach>,
}

/// `start` is the offset of the first entry.
pub fn write_all(out: &mut Renderer, output: &DeltaReport, start: usize) -> Result<()> {
    let entries = entries(output);
    let skipped = out.offset.saturating_sub(start);
    if skipped >= entries.len() {
        let total = start + entries.len();
        out.writer.note(&format!(
            "nothing at offset {}: the list has {total}",
            out.offset
        ));
        return Ok(());
    }
    let told = told_already(output);
    for (index, entry) in entries.iter().enumerate().skip(skipped) {
        // Details give way, so that as many changes as possible are at least named.
        let later = (entries.len() - index - 1) * HEADLINE_TOKENS;
        let spare = out
            .writer
            .room()
            .saturating_sub(later.min(out.writer.room() * 2 / 3));
        if !entry.write(out, spare, &told)? {
            let rest = entries.len() - index;
            out.writer
                .note(&format!("  … {rest} more: offset={}", start + index));
            break;
        }
    }
    Ok(())
}

fn entries(output: &DeltaReport) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut groups = FxHashMap::default();
    for (index, change) in output.delta.changes.iter().enumerate() {
        let reach = output.reach.get(index).and_then(Option::as_ref);
        let reach = reach.filter(|reach| is_worth_users(change, reach, index));
        if change.kind.covers_contents() && reach.is_none() && size_if_small(change).is_none() {
            let group = (change.kind == ChangeKind::Added, &change.symbol.path);
            let position = *groups.entry(group).or_insert(entries.len());
            if let Some(entry) = entries.get_mut(position) {
                entry.changes.push(change);
                continue;
            }
        }
        entries.push(Entry {
            changes: vec![change],
            reach,
        });
    }
    entries
}

fn is_worth_users(change: &Change, reach: &Reach, rank: usize) -> bool {
    match &change.kind {
        _ if change.is_aside() => false,
        ChangeKind::Signature { before, after } => {
            rank < CHANGES_WITH_USERS || has_other_parameters(before, after)
        }
        // Whatever uses something new was written with it, but a type that gains a field is not new.
        ChangeKind::Added => reach.symbol.id != change.symbol.id,
        ChangeKind::Exports { .. } => false,
        ChangeKind::Renamed { .. } | ChangeKind::Moved { .. } if change.edit.is_empty() => false,
        _ => rank < CHANGES_WITH_USERS,
    }
}

/// A new modifier alone seldom matters to callers.
fn has_other_parameters(before: &str, after: &str) -> bool {
    let from_bracket = |signature: &str| signature.find('(').map(|at| signature[at..].to_owned());
    from_bracket(before) != from_bracket(after)
}

/// The lines that the reply gives as broken, which no list of users repeats.
fn told_already(output: &DeltaReport) -> FxHashSet<(FileId, u32)> {
    let breakage = &output.delta.breakage;
    let findings = breakage.sure.iter().chain(&breakage.possible);
    let sites = findings.flat_map(|finding| &finding.sites);
    sites.map(|site| (site.file, site.line)).collect()
}

impl Entry<'_> {
    /// Gives whether it fitted. Its details take no more than `spare` tokens.
    fn write(
        &self,
        out: &mut Renderer,
        spare: usize,
        told: &FxHashSet<(FileId, u32)>,
    ) -> Result<bool> {
        let change = self.changes[0];
        let is_affordable = |bytes| HEADLINE_TOKENS + estimated_tokens(bytes) <= spare;
        let mut lines = None;
        if out.may_show_source && size_if_small(change).is_some_and(is_affordable) {
            lines = Some(EditLines::of(out, change)?);
        }
        let brief = self.headline() + &summary_of_edit(change);
        let mut full = match &lines {
            Some(lines) => self.headline() + &reindented(change) + &lines.text,
            None => brief.clone(),
        };
        if let Some(reach) = self.reach {
            let users = user_lines(out, change, reach, told)?;
            if is_affordable(full.len() + users.len()) {
                full += &users;
            }
        }
        if out.writer.push(&full) {
            if let Some(lines) = lines {
                lines.record(out, change)?;
            }
        } else if !out.writer.push(&brief) {
            return Ok(false);
        }
        for Change { symbol, .. } in self.changes.iter().take(MAX_NAMED_TOGETHER) {
            out.writer
                .items
                .push(Item::new(symbol, symbol.lines, Level::Card));
        }
        Ok(true)
    }

    fn headline(&self) -> String {
        let change = self.changes[0];
        let symbol = &change.symbol;
        let what = match symbol.id.is_file() {
            true => symbol.path.to_string(),
            false => format!("{} {}", symbol.title(), symbol.place()),
        };
        let headline = match &change.kind {
            ChangeKind::Deleted if !symbol.id.is_file() => self.deletion(),
            ChangeKind::Deleted => format!("deleted {what}"),
            ChangeKind::Added => self.addition(&what),
            ChangeKind::Signature { .. } => format!("signature of {what}"),
            ChangeKind::Renamed { from } => format!("renamed {from} to {what}"),
            ChangeKind::Exports { lost } if !lost.is_empty() => {
                let lost = some_of(lost, MAX_NAMED_TOGETHER);
                format!("changed the exports of {what}, which lose {lost}")
            }
            ChangeKind::Moved { from } => format!("moved {what}, from {from}"),
            ChangeKind::Body => format!("changed {what}"),
            ChangeKind::TopLevel | ChangeKind::Exports { .. } => {
                format!("changed the top level of {what}")
            }
        };
        match change.lines_following {
            0 => headline,
            count => format!("{headline}; new name on {}", counted(count, "other line")),
        }
    }

    fn deletion(&self) -> String {
        let first = self.changes[0];
        let titles: Vec<_> = self
            .changes
            .iter()
            .map(|change| change.symbol.title())
            .collect();
        let link = if first.is_with_file { "with" } else { "from" };
        let titles = some_of(&titles, MAX_NAMED_TOGETHER);
        format!("deleted {titles} {link} {}", first.symbol.path)
    }

    /// `added open src/db.ts:3-9, close 11-14`
    fn addition(&self, first: &str) -> String {
        let mut names = vec![first.to_owned()];
        for Change { symbol, .. } in self.changes.iter().take(MAX_NAMED_TOGETHER).skip(1) {
            names.push(format!("{} {}", symbol.title(), symbol.lines));
        }
        let change = self.changes[0];
        let is_new_file = change.is_with_file && !change.symbol.id.is_file();
        let remark = if is_new_file { " (new file)" } else { "" };
        format!("added {}{remark}", first_of(&names, self.changes.len()))
    }
}

/// What stands for an edit whose lines are not shown.
fn summary_of_edit(change: &Change) -> String {
    let edit = &change.edit;
    let mut text = String::new();
    let is_sized_by_place = change.kind == ChangeKind::Added && !change.symbol.id.is_file();
    if !edit.hunks.is_empty() && !is_sized_by_place {
        text = format!(" +{} -{}", edit.added_count(), edit.removed_count());
    }
    text += &reindented(change);
    if let ChangeKind::Signature { before, after } = &change.kind {
        let [was, now] = [excerpt(before, after), excerpt(after, before)];
        text += &format!("\n  was: {was}\n  now: {now}");
    }
    text
}

fn reindented(change: &Change) -> String {
    match change.edit.reindented {
        0 => String::new(),
        count => format!(", {} indented anew", counted(count, "line")),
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

/// Each starts with a line break.
fn user_lines(
    out: &Renderer,
    change: &Change,
    reach: &Reach,
    told: &FxHashSet<(FileId, u32)>,
) -> Result<String> {
    let Reach { symbol, uses } = reach;
    let untold = |sites: &[UseSite]| -> Vec<UseSite> {
        let is_new =
            |site: &&UseSite| site.from != symbol.id && !told.contains(&(site.file, site.line));
        sites.iter().filter(is_new).copied().collect()
    };
    let list = |title: &str, sites: &[UseSite], limit: usize| -> Result<Option<String>> {
        let places = sites::places(out.graph, &sites[..limit.min(sites.len())])?;
        let mark = sites::sole_mark(sites);
        Ok((!sites.is_empty())
            .then(|| format!("{title}: {}{mark}", first_of(&places, sites.len()))))
    };
    let (sure, possible) = (untold(&uses.sure.sites), untold(&uses.remainder.possible));
    let mut lines = Vec::new();
    if change.kind == ChangeKind::Added {
        lines.extend(list(
            &format!("{} is used by", symbol.title()),
            &sure,
            USERS_OF_SIGNATURE,
        )?);
        let mut subtypes = Vec::new();
        for &id in uses.sure.derived.iter().take(USERS_OF_SIGNATURE) {
            subtypes.push(out.graph.symbol(id)?.title().to_owned());
        }
        if !subtypes.is_empty() {
            let subtypes = first_of(&subtypes, uses.sure.derived.len());
            lines.push(format!("inherited by: {subtypes}"));
        }
    } else if let ChangeKind::Signature { .. } = change.kind {
        lines.extend(list("used by", &sure, USERS_OF_SIGNATURE)?);
        lines.extend(list("possibly used by", &possible, USERS_OF_SIGNATURE)?);
        if !uses.sure.derived.is_empty() {
            lines.push(format!(
                "{}: {}",
                symbols::derived_title(symbol),
                uses.sure.derived.len()
            ));
        }
        lines.extend(closing::lines(out, uses, USERS_OF_BODY)?);
    } else {
        let mut parts = Vec::from_iter(list("used by", &sure, USERS_OF_BODY)?);
        if !possible.is_empty() {
            parts.push(counted(possible.len(), "possible use"));
        }
        if !parts.is_empty() {
            lines.push(parts.join("; "));
        }
    }
    Ok(lines.iter().map(|line| format!("\n  {line}")).collect())
}
