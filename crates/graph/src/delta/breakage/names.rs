//! Finds the sites whose names led somewhere before the diff, and no longer do.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{
    Confidence, EdgeKind, Kind, NameForm, Reason, Result, Site, SymbolId, paths, words,
};
use sliver_resolve::{Outcome, Reading, Target};

use super::{
    Cause, Certainty, Inspected, Inspection, Problem, earlier::EarlierSymbol, fates::Fate,
};
use crate::delta::version::owner_title;

type Verdict = Option<(Certainty, Cause)>;

/// What the names of a changed file meant in its old text.
#[derive(Default)]
struct FormerNames<'r> {
    /// The symbol that each name led to, where it led into the repository.
    resolved: FxHashMap<(&'r str, NameForm), Option<SymbolId>>,
    /// The names that led nowhere even then.
    unknown: FxHashSet<&'r str>,
    /// The words of its imports.
    imported: FxHashSet<&'r str>,
    /// What it defined itself, and has lost.
    departed: FxHashMap<&'r str, &'r Fate<'r>>,
}

impl Inspection<'_> {
    pub(super) fn check_names(&mut self, file: &Inspected) -> Result<()> {
        let former = self.former_names(file);
        let is_half_typed = file
            .revision
            .is_some_and(|it| it.new_syntax_error().is_some());
        let mut found = Vec::new();
        for (index, site) in file.unit.bodies.sites.iter().enumerate() {
            let (then, now) = (&file.then.sites[index], &file.now.sites[index]);
            let mut verdict = self.lost_meaning(site, then, now)?;
            if verdict.is_none() && file.revision.is_some() && !is_half_typed {
                verdict = self.lost_in_own_file(file, site, now, &former)?;
            }
            found.extend(verdict.map(|verdict| (verdict, file.place(site))));
        }
        for ((certainty, cause), place) in found {
            self.findings.add(certainty, cause, place);
        }
        Ok(())
    }

    /// Whether a change to another file has taken a site's meaning away.
    fn lost_meaning(&self, site: &Site, then: &Reading, now: &Reading) -> Result<Verdict> {
        let Outcome::Resolved {
            targets,
            is_complete,
        } = &then.outcome
        else {
            return Ok(self.lost_possible_meaning(then, now));
        };
        // A variable that passes a function on comes last, and is what the site names.
        let meant = targets
            .last()
            .and_then(|target| self.earlier.symbol(target.symbol));
        let fate = meant.as_ref().and_then(|meant| self.fates.of_symbol(meant));
        let is_not_found = matches!(now.outcome, Outcome::Unknown(Reason::NotFound));
        let Some((fate, cause)) = fate.and_then(|fate| Some((fate, fate.cause.clone()?))) else {
            if !is_not_found || meant.is_some_and(|meant| self.is_told_otherwise(&meant)) {
                return Ok(None);
            }
            let is_written = |target: &Target| target.confidence >= Confidence::Written;
            let certainty = Certainty::sure_if(*is_complete && targets.iter().all(is_written));
            return Ok(Some((certainty, self.not_found(site, now, targets.last()))));
        };
        // Only the line that exports it by default has its name.
        if then.is_whole_module && fate.is_renamed() {
            return Ok(None);
        }
        let is_sure = match &now.outcome {
            Outcome::Resolved { targets, .. } => {
                let is_captured = fate.is_renamed() && self.leads_elsewhere(targets, fate)?;
                return Ok(is_captured.then_some((Certainty::Possible, cause)));
            }
            Outcome::External { .. } if fate.calls_super => return Ok(None),
            // A base class from a library may have a method of the same name.
            Outcome::External { .. } if now.receiver.is_some() => fate.is_renamed(),
            Outcome::External { is_standard, .. } => !is_standard,
            Outcome::Unknown(_) => is_not_found || then.form == NameForm::Bare,
        };
        Ok(Some((Certainty::sure_if(is_sure && *is_complete), cause)))
    }

    /// Whether a symbol is only out of reach because of a fault that has a finding of its own.
    fn is_told_otherwise(&self, symbol: &EarlierSymbol) -> bool {
        let revision = self.earlier.revision_at(&symbol.unit.path);
        revision.is_some_and(|revision| revision.new_syntax_error().is_some())
            || self.fates.has_owner_departed(symbol)
    }

    /// A call on a library's value that may have meant a method of one of our interfaces is taken
    /// for the library's own once that method is gone.
    fn lost_possible_meaning(&self, then: &Reading, now: &Reading) -> Verdict {
        let (Outcome::Unknown(_), Outcome::External { .. }) = (&then.outcome, &now.outcome) else {
            return None;
        };
        let mut departed = self.fates.departed();
        let (_, cause) = departed.find(|(fate, _)| fate.old.name == now.name)?;
        Some((Certainty::Possible, cause.clone()))
    }

    /// Whether a site that meant a renamed symbol now means an inherited one or another overload.
    fn leads_elsewhere(&self, targets: &[Target], fate: &Fate) -> Result<bool> {
        for target in targets {
            if self.graph.symbol(target.symbol)?.name == fate.old.name {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn not_found(&self, site: &Site, reading: &Reading, target: Option<&Target>) -> Cause {
        let meant = target.and_then(|target| self.earlier.symbol(target.symbol));
        // A module that is imported as a name is no symbol, and so no target.
        if let (None, Some(cause)) = (&meant, self.fates.cause_for_module(&reading.name)) {
            return cause.clone();
        }
        let subject = match &meant {
            Some(meant) if meant.def.is_some() => sliver_model::without_ordinal(meant.qualified()),
            Some(meant) => &meant.unit.path,
            None if site.kind == EdgeKind::Documents => "the target of a link",
            None => &reading.name,
        };
        Cause::new(subject, Problem::NotFound)
    }

    /// Whether a change to a site's own file has left it without a meaning. Both worlds see the
    /// same text of that file, so this takes its old text.
    fn lost_in_own_file(
        &self,
        file: &Inspected,
        site: &Site,
        now: &Reading,
        former: &FormerNames,
    ) -> Result<Verdict> {
        let is_typed = sliver_languages::is_typed(file.unit.language);
        let is_not_found = matches!(now.outcome, Outcome::Unknown(Reason::NotFound));
        let (name, form) = match &now.unbound {
            Some(name) => (name.as_str(), NameForm::Bare),
            None if is_not_found || now.receiver.is_some() => (now.name.as_str(), now.form),
            None => return Ok(None),
        };
        if name.is_empty() || former.unknown.contains(name) || site.kind == EdgeKind::Documents {
            return Ok(None);
        }
        let is_missing = is_not_found || now.unbound.is_some();
        if let Some(fate) = former.departed.get(name)
            && self.was_reached_so(fate, form, now)?
        {
            let is_sure = is_typed && (is_missing || fate.is_renamed());
            let cause = fate
                .cause
                .clone()
                .filter(|_| is_missing || !fate.calls_super);
            return Ok(cause.map(|cause| (Certainty::sure_if(is_sure), cause)));
        }
        if form == NameForm::Member || !is_missing || !is_typed {
            return Ok(None);
        }
        let not_found = Cause::new(name, Problem::NotFound);
        if let Some(meant) = former.resolved.get(&(name, form)) {
            let meant = meant.and_then(|id| self.earlier.symbol(id));
            let fate = meant.as_ref().and_then(|meant| self.fates.of_symbol(meant));
            let cause = fate.and_then(|fate| fate.cause.clone());
            return Ok(Some((Certainty::Sure, cause.unwrap_or(not_found))));
        }
        let is_suspect = match site.kind {
            EdgeKind::Imports => !self.is_skipped_file(name),
            EdgeKind::ImportsName => true,
            _ => {
                let is_known =
                    former.imported.contains(name) || self.graph.store.has_symbol_named(name)?;
                is_known && !self.is_global(name)?
            }
        };
        Ok(is_suspect.then_some((Certainty::Possible, not_found)))
    }

    /// Whether a site names something in the way in which a departed symbol was named.
    fn was_reached_so(&self, fate: &Fate, form: NameForm, now: &Reading) -> Result<bool> {
        let owner = owner_title(&fate.old);
        let is_member = matches!(
            fate.old.kind,
            Kind::Method | Kind::Property | Kind::Field | Kind::Variant
        );
        match now.receiver {
            Some(class) if form == NameForm::Member => {
                let path = &self.graph.file(class.file())?.path;
                let path = fate.new.map_or(path, |new| &new.path);
                match self.current.find(path, owner)? {
                    Some(owner) => Ok(self
                        .graph
                        .instance_types(owner.id)?
                        .subtypes
                        .contains(&class)),
                    None => Ok(false),
                }
            }
            _ if form == NameForm::Member => Ok(!owner.is_empty()),
            // Some languages let a class name its members without a receiver.
            _ => Ok(!is_member || now.unbound.is_some()),
        }
    }

    /// An import of an image or another file that is not indexed is never found.
    fn is_skipped_file(&self, name: &str) -> bool {
        let skipped = self.graph.files_not_wholly_indexed().iter();
        let mut files = skipped.filter_map(|&id| self.graph.catalog().get(id));
        files.any(|file| paths::module_name(&file.path) == name)
    }

    /// Whether unchanged files use a name without importing it, as tests do `describe`.
    fn is_global(&self, name: &str) -> Result<bool> {
        for site in self.graph.unresolved_named(name)?.iter() {
            let file = self.graph.file(site.from.file())?;
            let is_bare_use = site.form == NameForm::Bare && site.kind != EdgeKind::Documents;
            if is_bare_use && site.is_unknown() && self.earlier.revision_at(&file.path).is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn former_names<'r>(&'r self, file: &'r Inspected) -> FormerNames<'r> {
        let mut names = FormerNames::default();
        let old = file.revision.and_then(|revision| revision.before.as_ref());
        let (Some(old), Some(readings)) = (old, &file.former) else {
            return names;
        };
        for (site, reading) in old.facts.bodies.sites.iter().zip(&readings.sites) {
            if matches!(site.kind, EdgeKind::Imports | EdgeKind::ImportsName) {
                names
                    .imported
                    .extend(words::identifiers(old.source().line(site.span.line)));
            }
            names.unknown.extend(reading.unbound.as_deref());
            match &reading.outcome {
                Outcome::Resolved { targets, .. } => {
                    let meant = targets.last().map(|target| target.symbol);
                    names.resolved.insert((&reading.name, reading.form), meant);
                }
                Outcome::Unknown(Reason::NotFound) => {
                    names.unknown.insert(&reading.name);
                }
                _ => {}
            }
        }
        for fate in self.fates.departed_from(old.path()) {
            names.departed.insert(&fate.old.name, fate);
        }
        names
    }
}
