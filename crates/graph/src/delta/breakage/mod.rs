//! What a diff has broken in the working tree.
//!
//! The files that could be affected are resolved twice: in the index, and in a world where the
//! changed files are as they were. A site that had a meaning there and has none here is broken.

mod arguments;
mod details;
mod earlier;
mod fates;
mod findings;
mod inheritance;
mod leftovers;
mod mentions;
mod names;
mod own_file;
mod prototypes;

use std::collections::BTreeSet;

use earlier::EarlierWorld;
use fates::Fates;
pub use findings::{Cause, Finding, Problem};
use findings::{Certainty, Findings};
pub(crate) use mentions::is_history;
use sliver_model::{EdgeKind, FileId, Language, RelPath, Result, Site, SymbolId};
use sliver_resolve::{Readings, Unit, World, changed_keys};

use super::{current::CurrentSymbols, pairing::Pair, revisions::Revision};
use crate::{Graph, UseSite, world::IndexWorld};

#[derive(Default)]
pub struct Breakage {
    pub sure: Vec<Finding>,
    pub possible: Vec<Finding>,
    /// The strings, templates, comments and documents that still have an old name.
    pub mentions: Vec<Finding>,
    /// How many files that may still have an old name were past a limit, and not looked at.
    pub unread_files: usize,
    /// Changed files that were not checked, since the working tree has them otherwise.
    pub not_in_tree: Vec<RelPath>,
    /// Changed files that could be read only in part, before as after.
    pub partly_parsed: Vec<RelPath>,
    /// The changed languages that are indexed by name, in which little can be proven.
    pub untyped: BTreeSet<Language>,
}

/// The two worlds, and what has been found in them.
struct Inspection<'w> {
    graph: &'w Graph<'w>,
    current: &'w CurrentSymbols<'w>,
    now: &'w IndexWorld<'w>,
    earlier: &'w EarlierWorld<'w>,
    fates: Fates<'w>,
    findings: Findings,
    unread_files: usize,
}

/// One file of the working tree, resolved in both worlds.
struct Inspected<'w> {
    unit: Unit,
    now: Readings,
    /// Its present text in the earlier world, so that the sites are the same as those of `now`.
    then: Readings,
    /// How it came to its present text, if it has changed.
    revision: Option<&'w Revision>,
    /// Its old text in the earlier world, if it had another.
    former: Option<Readings>,
}

pub(super) fn find(
    current: &CurrentSymbols,
    files: &[Revision],
    pairs: &[Pair],
) -> Result<Breakage> {
    let graph = current.graph;
    let now = IndexWorld::new(graph)?;
    let earlier = EarlierWorld::new(&now, files)?;
    let mut inspection = Inspection {
        graph,
        current,
        now: &now,
        earlier: &earlier,
        fates: Fates::of(pairs),
        findings: Findings::default(),
        unread_files: 0,
    };
    let mut affected = inspection.affected_files(files)?;
    affected.extend(inspection.files_with_constructions(pairs)?);
    let with_keys = inspection.files_with_keys()?;
    affected.extend(&with_keys);
    let mut lost_interfaces = BTreeSet::new();
    for file in affected {
        let unit = if with_keys.contains(&file) {
            now.detailed_unit(file)?
        } else {
            now.whole_unit(file)?
        };
        let inspected = inspection.inspect(unit)?;
        lost_interfaces.extend(inspection.lost_interfaces(&inspected)?);
        inspection.check_syntax(&inspected);
        inspection.check_names(&inspected)?;
        inspection.check_arguments(&inspected)?;
        inspection.check_overrides(&inspected)?;
    }
    inspection.check_conversions(&lost_interfaces)?;
    inspection.check_new_requirements(pairs)?;
    inspection.check_library_overrides()?;
    inspection.check_prototypes()?;
    inspection.check_untyped_calls(pairs)?;
    inspection.find_leftovers()?;
    now.check()?;

    let mut breakage = inspection.findings.sorted(graph)?;
    breakage.unread_files = inspection.unread_files;
    breakage.note_limits(files);
    Ok(breakage)
}

impl Breakage {
    fn note_limits(&mut self, files: &[Revision]) {
        for file in files {
            let latest = file.latest();
            let language = latest.top.symbol.language;
            if language.is_prose() {
                continue;
            }
            if !file.is_in_tree {
                self.not_in_tree.push(latest.path().clone());
            } else if !sliver_languages::is_typed(language) {
                self.untyped.insert(language);
            } else if file.after.is_some()
                && latest.facts.problem.is_some()
                && file.new_syntax_error().is_none()
            {
                self.partly_parsed.push(latest.path().clone());
            }
        }
    }
}

impl<'w> Inspection<'w> {
    /// The changed files, and those whose resolution looked at something that differs.
    fn affected_files(&self, files: &[Revision]) -> Result<BTreeSet<FileId>> {
        let mut affected = BTreeSet::new();
        let mut keys = BTreeSet::new();
        for file in files.iter().filter(|file| file.is_in_tree) {
            let old = self.earlier.former_unit(file);
            let id = file
                .after
                .as_ref()
                .and_then(|new| self.now.file(new.path()));
            let new = id.and_then(|id| self.now.unit(id));
            affected.extend(id);
            match (old, new) {
                (Some(old), Some(new)) if old.path != new.path => {
                    keys.extend(changed_keys(Some(old), None));
                    keys.extend(changed_keys(None, Some(new)));
                }
                // The index has the readers of the new version. The other way round finds
                // those of a barrel that has gained a name.
                _ => {
                    keys.extend(changed_keys(new, old));
                    keys.extend(changed_keys(old, new));
                }
            }
        }
        for key in keys {
            affected.extend(self.graph.store.dependents(key)?);
        }
        Ok(affected)
    }

    fn inspect(&self, unit: Unit) -> Result<Inspected<'w>> {
        let revision = self.earlier.revision_at(&unit.path);
        let former = revision.and_then(|revision| self.earlier.former_unit(revision));
        Ok(Inspected {
            now: self.now.read(&unit)?,
            then: self.earlier.read(&unit)?,
            former: former.map(|former| self.earlier.read(former)).transpose()?,
            revision,
            unit,
        })
    }

    fn check_syntax(&mut self, file: &Inspected) {
        let Some(line) = file.revision.and_then(Revision::new_syntax_error) else {
            return;
        };
        // The grammars of the other languages stumble over macros and newer syntax.
        let certainty = Certainty::sure_if(sliver_languages::has_exact_grammar(file.unit.language));
        let cause = Cause::new(&file.unit.path, Problem::Syntax);
        let place = line_in(file.unit.symbol(None), line);
        self.findings.add(certainty, cause, place);
    }
}

impl Inspected<'_> {
    fn place(&self, site: &Site) -> UseSite {
        UseSite {
            kind: site.kind,
            ..line_in(self.unit.symbol(site.from), site.span.line)
        }
    }
}

fn line_in(symbol: SymbolId, line: u32) -> UseSite {
    UseSite {
        from: symbol,
        file: symbol.file(),
        line,
        kind: EdgeKind::References,
        via: None,
        wired_to: None,
        has_no_other_meaning: false,
    }
}
