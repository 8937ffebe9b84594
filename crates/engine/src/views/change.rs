//! The present change: what it has broken, what it is, and what it reaches.

use serde::Serialize;
use sliver_graph::{Change, ChangeKind, Finding, Problem};
use sliver_model::Result;
use sliver_tools::{DeltaReport, Reach, phrases};

use super::{
    blast::Tests,
    shapes::{List, Lister, Node, Site, Tie},
};

/// A longer edit is read in the source.
const MAX_EDIT_LINES: usize = 40;
/// The blast radius has the rest.
const MAX_USERS: usize = 6;

#[derive(Serialize)]
pub struct ChangeView {
    /// `HEAD and the working tree`
    between: String,
    broken: List<BrokenLine>,
    possibly_broken: List<BrokenLine>,
    old_names: List<BrokenLine>,
    /// Riskiest first.
    changes: List<ChangedSymbol>,
    tests: Tests,
    /// What was not checked or compared.
    caveats: Vec<String>,
}

#[derive(Serialize)]
struct BrokenLine {
    cause: String,
    /// The present title or path of what it is broken by.
    subject: String,
    site: Site,
}

#[derive(Serialize)]
struct ChangedSymbol {
    symbol: Node,
    /// Whether it can be opened.
    exists: bool,
    /// `deleted`, `renamed`, `signature` and so on.
    kind: &'static str,
    /// Its earlier name, path or signature.
    was: Option<String>,
    /// The first line that differs.
    line: Option<u32>,
    added: usize,
    removed: usize,
    /// Empty if the edit is long, or the policy withholds source.
    lines: Vec<EditedLine>,
    /// `None` if they were not looked for.
    users: Option<List<Site>>,
    possible_users: usize,
}

#[derive(Serialize)]
struct EditedLine {
    /// A line that was removed has none.
    number: Option<u32>,
    text: String,
}

pub fn draw(lister: &Lister, report: &DeltaReport) -> Result<ChangeView> {
    let breakage = &report.delta.breakage;
    let numbered: Vec<_> = report.delta.changes.iter().enumerate().collect();
    let changes = lister.list(&numbered, |&(index, change)| {
        let reach = report.reach.get(index).and_then(Option::as_ref);
        ChangedSymbol::of(lister, change, reach)
    })?;
    Ok(ChangeView {
        between: report.sides(),
        broken: broken_lines(lister, &breakage.sure, Tie::Sure)?,
        possibly_broken: broken_lines(lister, &breakage.possible, Tie::Possible)?,
        old_names: broken_lines(lister, &breakage.mentions, Tie::Possible)?,
        changes,
        tests: Tests::of(lister, &report.tests)?,
        caveats: phrases::limits_of_delta(report),
    })
}

fn broken_lines(lister: &Lister, findings: &[Finding], tie: Tie) -> Result<List<BrokenLine>> {
    let mut lines = Vec::new();
    for finding in findings {
        lines.extend(finding.sites.iter().map(|site| (&finding.cause, site)));
    }
    lister.list(&lines, |&(cause, site)| {
        Ok(BrokenLine {
            cause: phrases::cause(cause),
            subject: match &cause.problem {
                Problem::Renamed { to } => to.clone(),
                _ => cause.subject.clone(),
            },
            site: lister.site(site, tie)?,
        })
    })
}

impl ChangedSymbol {
    fn of(lister: &Lister, change: &Change, reach: Option<&Reach>) -> Result<Self> {
        let edit = &change.edit;
        let (kind, was) = describe(&change.kind);
        let mut changed = Self {
            symbol: Node::of(&change.symbol),
            exists: change.is_current,
            kind,
            was,
            line: edit.hunks.first().map(|hunk| hunk.line),
            added: edit.added_count(),
            removed: edit.removed_count(),
            lines: Vec::new(),
            users: None,
            possible_users: 0,
        };
        if lister.may_show_source && changed.added + changed.removed <= MAX_EDIT_LINES {
            changed.lines = edited_lines(change);
        }
        if let Some(Reach { uses, .. }) = reach {
            let brief = Lister {
                limit: MAX_USERS,
                ..*lister
            };
            changed.users = Some(brief.sure_sites(&uses.sure.sites)?);
            changed.possible_users = uses.remainder.possible.len();
        }
        Ok(changed)
    }
}

/// A word for the change, and what the symbol had before it.
fn describe(kind: &ChangeKind) -> (&'static str, Option<String>) {
    match kind {
        ChangeKind::Deleted => ("deleted", None),
        ChangeKind::Signature { before, .. } => ("signature", Some(before.clone())),
        ChangeKind::Renamed { from } => ("renamed", Some(from.clone())),
        ChangeKind::Exports { lost } if lost.is_empty() => ("exports", None),
        ChangeKind::Exports { lost } => ("exports", Some(lost.join(", "))),
        ChangeKind::Moved { from } => ("moved", Some(from.to_string())),
        ChangeKind::Body | ChangeKind::TopLevel => ("edited", None),
        ChangeKind::Added => ("added", None),
    }
}

fn edited_lines(change: &Change) -> Vec<EditedLine> {
    let mut lines = Vec::new();
    for hunk in &change.edit.hunks {
        for text in &hunk.removed {
            let text = text.clone();
            lines.push(EditedLine { number: None, text });
        }
        for (number, text) in &hunk.added {
            lines.push(EditedLine {
                number: Some(*number),
                text: text.clone(),
            });
        }
    }
    lines
}
