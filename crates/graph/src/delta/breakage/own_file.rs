//! Finds the sites that an edit of their own file has left without a meaning.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{EdgeKind, Kind, NameForm, Reason, Result, Site, SymbolId, paths, words};
use sliver_resolve::{Outcome, Reading};

use super::{Cause, Certainty, Inspected, Inspection, Problem, fates::Fate, names::Verdict};
use crate::delta::version::{FileVersion, owner_title};

/// What the names of a changed file meant in its old text.
#[derive(Default)]
pub(super) struct FormerNames<'r> {
    /// The symbol that each name led to, where it led into the repository.
    resolved: FxHashMap<(&'r str, NameForm), Option<SymbolId>>,
    /// The names that led nowhere even then.
    unknown: FxHashSet<&'r str>,
    /// The words that its imports had, and have lost. With an import of everything there are none.
    no_longer_imported: FxHashSet<&'r str>,
    /// What it defined itself, and has lost.
    departed: FxHashMap<&'r str, &'r Fate<'r>>,
}

impl Inspection<'_> {
    /// Whether a change to a site's own file has left it without a meaning. Both worlds see the
    /// same text of that file, so this takes its old text.
    pub(super) fn lost_in_own_file(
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
            None => return Ok(without_import(now, former)),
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
        if !is_missing || !is_typed {
            return Ok(None);
        }
        let not_found = Cause::new(name, Problem::NotFound);
        if form == NameForm::Member {
            let is_suspect = now.receiver.is_some() && self.is_made_up(name, file)?;
            return Ok(is_suspect.then_some((Certainty::Possible, not_found)));
        }
        if let Some(meant) = former.resolved.get(&(name, form)) {
            let meant = meant.and_then(|id| self.earlier.symbol(id));
            let fate = meant.as_ref().and_then(|meant| self.fates.of_symbol(meant));
            let cause = fate.and_then(|fate| fate.cause.clone());
            return Ok(Some((Certainty::Sure, cause.unwrap_or(not_found))));
        }
        if former.no_longer_imported.contains(name) && !self.is_global(name)? {
            return Ok(Some((Certainty::Sure, not_found)));
        }
        let is_suspect = match site.kind {
            EdgeKind::Imports => !self.is_skipped_file(name),
            EdgeKind::ImportsName => true,
            // It is looked for in one of the repository's modules.
            _ if now.unbound.is_none() => !self.is_global(name)?,
            _ => self.graph.store.has_symbol_named(name)? && !self.is_global(name)?,
        };
        Ok(is_suspect.then_some((Certainty::Possible, not_found)))
    }

    /// Whether a name that stands alone meant something of its own file that has gone. Where imports
    /// take whole namespaces, such a name passes for a library's.
    pub(super) fn lost_own_definition(
        &self,
        file: &Inspected,
        site: &Site,
        now: &Reading,
        former: &FormerNames,
    ) -> Verdict {
        let name = now.name.as_str();
        let fate = former.departed.get(name)?;
        let meant = self
            .earlier
            .symbol((*former.resolved.get(&(name, now.form))?)?)?;
        let new = file.revision?.after.as_ref()?;
        let before = new
            .source()
            .text
            .get(..site.span.start as usize)?
            .trim_end();
        let has_receiver =
            before.ends_with('.') || before.ends_with("->") || before.ends_with("::");
        let mut imported = import_lines(new).into_iter().flat_map(words::identifiers);
        if matches!(now.outcome, Outcome::Resolved { .. })
            || has_receiver
            || fate.calls_super
            || meant.qualified() != fate.old.qualified
            || sliver_languages::is_standard_name(file.unit.language, name)
            || imported.any(|word| word == name)
        {
            return None;
        }
        let is_sure = fate.is_renamed() && sliver_languages::is_typed(file.unit.language);
        Some((Certainty::sure_if(is_sure), fate.cause.clone()?))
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

    /// Whether a member's name is known nowhere but in the changed files, as a misspelt one is.
    fn is_made_up(&self, name: &str, file: &Inspected) -> Result<bool> {
        let is_known = sliver_languages::is_standard_name(file.unit.language, name)
            || self.graph.store.has_symbol_named(name)?;
        if is_known {
            return Ok(false);
        }
        for site in self.graph.unresolved_named(name)?.iter() {
            let path = &self.graph.file(site.from.file())?.path;
            if self.earlier.revision_at(path).is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// An import of an image or another file that is not indexed is never found.
    fn is_skipped_file(&self, name: &str) -> bool {
        let files = self.graph.catalog().iter();
        let mut skipped = files.filter(|file| !file.is_wholly_indexed());
        skipped.any(|file| paths::module_name(&file.path) == name)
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

    pub(super) fn former_names<'r>(&'r self, file: &'r Inspected) -> FormerNames<'r> {
        let mut names = FormerNames::default();
        let old = file.revision.and_then(|revision| revision.before.as_ref());
        let (Some(old), Some(readings)) = (old, &file.former) else {
            return names;
        };
        for reading in &readings.sites {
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
        if let Some(new) = file.revision.and_then(|revision| revision.after.as_ref()) {
            names.no_longer_imported = lost_import_words(old, new);
        }
        for fate in self.fates.departed_from(old.path()) {
            names.departed.insert(&fate.old.name, fate);
        }
        names
    }
}

/// The standard library's best-known names are understood without their imports, though most of
/// them do not work so.
fn without_import(now: &Reading, former: &FormerNames) -> Verdict {
    let is_external = matches!(now.outcome, Outcome::External { .. });
    let is_lost =
        now.form == NameForm::Bare && former.no_longer_imported.contains(now.name.as_str());
    (is_external && is_lost).then(|| {
        (
            Certainty::Possible,
            Cause::new(&now.name, Problem::NotFound),
        )
    })
}

fn lost_import_words<'v>(old: &'v FileVersion, new: &'v FileVersion) -> FxHashSet<&'v str> {
    let remaining = import_lines(new);
    let takes_everything = |line: &&str| line.contains('*') && !line.contains(" as ");
    if remaining.iter().any(takes_everything) {
        return FxHashSet::default();
    }
    let kept: FxHashSet<_> = remaining.into_iter().flat_map(words::identifiers).collect();
    let before = import_lines(old).into_iter().flat_map(words::identifiers);
    before.filter(|word| !kept.contains(word)).collect()
}

fn import_lines(file: &FileVersion) -> FxHashSet<&str> {
    let sites = file.facts.bodies.sites.iter();
    sites
        .filter(|site| matches!(site.kind, EdgeKind::Imports | EdgeKind::ImportsName))
        .map(|site| file.source().line(site.span.line))
        .collect()
}
