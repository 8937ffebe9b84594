//! Finds the calls whose arguments no longer fit what they call.

use rustc_hash::FxHashSet;
use sliver_model::{EdgeKind, FileId, Kind, Result, Symbol};
use sliver_resolve::Reading;

use super::{Cause, Certainty, Inspected, Inspection, Problem};
use crate::{
    UseSite,
    delta::{
        pairing::{Pair, Placed},
        version::{FileVersion, Version, owner_title},
    },
    hierarchy::Towards,
    remainder::Subject,
};

/// Few calls pass more arguments than this.
const MAX_ARGUMENTS: u8 = 24;

impl Inspection<'_> {
    pub(super) fn check_arguments(&mut self, file: &Inspected) -> Result<()> {
        // What did not seem to fit before is more likely misread than broken.
        let mut never_fitted = FxHashSet::default();
        let mut fitted = FxHashSet::default();
        for reading in file.former.iter().flat_map(|former| &former.sites) {
            match fits(reading) {
                Some(true) => fitted.insert(&reading.name),
                Some(false) => never_fitted.insert(&reading.name),
                None => continue,
            };
        }
        for (index, site) in file.unit.bodies.sites.iter().enumerate() {
            let (then, now) = (&file.then.sites[index], &file.now.sites[index]);
            let Some(misfit) = now.fit.as_ref().filter(|fit| !fit.fits) else {
                continue;
            };
            let Some(callee) = misfit.callee.and_then(|id| self.earlier.symbol(id)) else {
                continue;
            };
            let (Some(id), Some(def)) = (misfit.callee, callee.def) else {
                continue;
            };
            let callee = self.graph.symbol(id)?;
            let is_checked = [file.unit.language, callee.language]
                .iter()
                .all(|&language| sliver_languages::checks_arguments(language, def));
            let certainty = match (fits(then), file.revision) {
                (Some(true), _) => Certainty::sure_if(is_checked),
                (Some(false), None) => continue,
                _ if never_fitted.contains(&now.name) => continue,
                _ if self.fates.is_reshaped(&callee) => Certainty::sure_if(is_checked),
                // It is the call that is new, or has been edited.
                (_, Some(_)) if is_checked => Certainty::sure_if(fitted.contains(&now.name)),
                _ => continue,
            };
            let cause = Cause::new(callee.title(), Problem::Arguments);
            self.findings.add(certainty, cause, file.place(site));
        }
        Ok(())
    }

    /// The files that make instances through a constructor that has changed. Resolving them did not
    /// have to look at it.
    pub(super) fn files_with_constructions(&self, pairs: &[Pair]) -> Result<Vec<FileId>> {
        let mut classes = Vec::new();
        for pair in pairs {
            let Some(placed) = pair.new.or(pair.old) else {
                continue;
            };
            let symbol = &placed.version.symbol;
            let has_changed = pair.new.is_none() || self.fates.is_reshaped(symbol);
            if symbol.kind == Kind::Constructor
                && has_changed
                && let Some(class) = self
                    .current
                    .find(placed.file.latest().path(), owner_title(symbol))?
            {
                classes.push(class.id);
            }
        }
        classes.extend(self.graph.hierarchy(&classes, Towards::Derived)?);
        let mut files = Vec::new();
        for class in classes {
            let edges = self.graph.edges_to(class)?;
            let calls = edges.iter().filter(|edge| edge.kind == EdgeKind::Calls);
            files.extend(calls.map(|edge| edge.file));
        }
        Ok(files)
    }

    /// The calls on receivers of unknown type that fit a function's old signature and not its new.
    pub(super) fn check_untyped_calls(&mut self, pairs: &[Pair]) -> Result<()> {
        let mut asked = FxHashSet::default();
        for pair in pairs {
            let (Some(old), Some(new)) = (pair.old, pair.new) else {
                continue;
            };
            let changed = &new.version.symbol;
            let is_called_by_name = changed.kind.is_callable() && changed.kind != Kind::Constructor;
            if !is_called_by_name || !self.fates.is_reshaped(changed) {
                continue;
            }
            let lost = lost_counts(old, new);
            // Overrides change together, and have the same possible callers.
            if !lost.is_empty()
                && asked.insert((&changed.name, lost.clone()))
                && let Some(symbol) = self.current.like(changed)?
            {
                self.add_untyped_calls(&symbol, &lost)?;
            }
        }
        Ok(())
    }

    fn add_untyped_calls(&mut self, symbol: &Symbol, counts: &[u8]) -> Result<()> {
        let graph = self.graph;
        let mut misfits = FxHashSet::default();
        for site in graph.unresolved_named(&symbol.name)?.iter() {
            if site
                .argument_count
                .is_some_and(|count| counts.contains(&count))
            {
                misfits.insert(UseSite::from(site).place());
            }
        }
        if misfits.is_empty() {
            return Ok(());
        }
        let subject = Subject::changed(graph, symbol)?;
        for site in graph
            .remainder(&subject, &graph.users(symbol)?, &[])?
            .possible
        {
            if misfits.contains(&site.place()) {
                let cause = Cause::new(symbol.title(), Problem::Arguments);
                self.findings.add(Certainty::Possible, cause, site);
            }
        }
        Ok(())
    }
}

fn fits(reading: &Reading) -> Option<bool> {
    reading.fit.as_ref().map(|fit| fit.fits)
}

/// The numbers of arguments that a function took, and no longer does.
fn lost_counts(old: Placed, new: Placed) -> Vec<u8> {
    let (Some(old_file), Some(new_file)) = (&old.file.before, &new.file.after) else {
        return Vec::new();
    };
    let before = counts_taken(old_file, old.version);
    let after = counts_taken(new_file, new.version);
    before
        .into_iter()
        .filter(|count| !after.contains(count))
        .collect()
}

fn counts_taken(file: &FileVersion, version: &Version) -> Vec<u8> {
    let interface = &file.facts.interface;
    let signatures = match version.def {
        Some(def) => interface.signatures(interface.def(def)),
        None => Vec::new(),
    };
    let is_taken = |count: &u8| signatures.iter().any(|it| it.takes(usize::from(*count)));
    (0..=MAX_ARGUMENTS).filter(is_taken).collect()
}
