//! Finds the sites whose names led somewhere before the diff, and no longer do.

use sliver_model::{Confidence, EdgeKind, NameForm, Reason, Result, Site};
use sliver_resolve::{Outcome, Reading, Target};

use super::{
    Cause, Certainty, Inspected, Inspection, Problem, earlier::EarlierSymbol, fates::Fate,
    mentions::is_history,
};

pub(super) type Verdict = Option<(Certainty, Cause)>;

impl Inspection<'_> {
    pub(super) fn check_names(&mut self, file: &Inspected) -> Result<()> {
        if is_history(&file.unit.path) && file.unit.language.is_prose() {
            return Ok(());
        }
        let former = self.former_names(file);
        let is_half_typed = file
            .revision
            .is_some_and(|it| it.new_syntax_error().is_some());
        let mut found = Vec::new();
        for (index, site) in file.unit.bodies.sites.iter().enumerate() {
            let (then, now) = (&file.then.sites[index], &file.now.sites[index]);
            let mut verdict = self.lost_meaning(site, then, now)?;
            if verdict.is_none() && file.revision.is_some() && !is_half_typed {
                verdict = self
                    .lost_in_own_file(file, site, now, &former)?
                    .or_else(|| self.lost_own_definition(file, site, now, &former));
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
            let is_lost = is_not_found || has_lost_default(site, then, now, meant);
            if !is_lost || meant.is_some_and(|meant| self.is_told_otherwise(&meant)) {
                return Ok(None);
            }
            let is_written = |target: &Target| target.confidence >= Confidence::Written;
            let is_proven = is_not_found && *is_complete && targets.iter().all(is_written);
            let may_be_unseen = meant.is_some_and(|meant| self.has_lost_all_exports(&meant));
            let certainty = Certainty::sure_if(is_proven && !may_be_unseen);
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

    /// A module that seems to export nothing may do so in a way that is not understood.
    fn has_lost_all_exports(&self, symbol: &EarlierSymbol) -> bool {
        let revision = self.earlier.revision_at(&symbol.unit.path);
        let new = revision.and_then(|revision| revision.after.as_ref());
        symbol.unit.interface.module_value.is_some()
            && new.is_some_and(|new| new.facts.interface.exports.fields.is_empty())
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
}

/// An import of a default export that is gone is taken for the whole module, as some loaders do.
fn has_lost_default(
    site: &Site,
    then: &Reading,
    now: &Reading,
    meant: Option<EarlierSymbol>,
) -> bool {
    let names_no_symbol = match &now.outcome {
        Outcome::Resolved { targets, .. } => targets.iter().all(|target| target.symbol.is_file()),
        _ => false,
    };
    site.kind == EdgeKind::ImportsName
        && then.is_whole_module
        && meant.is_some_and(|meant| meant.def.is_some())
        && names_no_symbol
}
