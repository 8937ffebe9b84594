//! Sorts the unresolved sites of a name into those that may mean a symbol and those that cannot.

use sliver_model::{EdgeKind, NameForm, Result, Role, Unresolved, UnresolvedSite, paths};

use super::{
    Subject,
    subject::{Scope, State},
    vicinity::{Distance, Vicinity},
};
use crate::{Graph, UseSite, Users};

/// How many sites of a name are not taken as possible uses, by the reason.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct LeftOut {
    /// They pass a number of arguments that the symbol does not take.
    pub wrong_arity: usize,
    /// They are in another language, name it in a form that cannot reach it, or are in a file that
    /// nothing connects with it.
    pub out_of_reach: usize,
}

impl LeftOut {
    pub fn total(self) -> usize {
        self.wrong_arity + self.out_of_reach
    }
}

#[derive(Default)]
pub(super) struct Possible {
    pub kept: Vec<Candidate>,
    pub left_out: LeftOut,
}

pub(super) struct Candidate {
    site: UseSite,
    distance: Distance,
}

impl Graph<'_> {
    pub(super) fn possible_uses(&self, subject: &Subject, sure: &Users) -> Result<Possible> {
        let listed = sure.places();
        let named = self.unresolved_named(subject.name())?;
        let mut sites: Vec<_> = named.iter().filter(|site| is_open(site, subject)).collect();
        sites.retain(|site| !listed.contains(&(site.from.file(), site.line)));
        let mut lookalikes = self.lookalike_sites(subject, sure)?;
        lookalikes.retain(|site| !listed.contains(&site.place()));
        let mut possible = Possible::default();
        if sites.is_empty() && lookalikes.is_empty() {
            return Ok(possible);
        }

        let vicinity = Vicinity::of(self, subject)?;
        let mut keep = |site: UseSite| {
            let distance = vicinity.distance(site.file);
            possible.kept.push(Candidate { site, distance });
        };
        lookalikes.into_iter().for_each(&mut keep);
        for site in sites {
            if !self.has_form_of(site, subject)? {
                possible.left_out.out_of_reach += 1;
            } else if !self.fits_arguments(site, subject)? {
                possible.left_out.wrong_arity += 1;
            } else {
                keep(site.into());
            }
        }
        Ok(possible)
    }

    fn has_form_of(&self, site: &UnresolvedSite, subject: &Subject) -> Result<bool> {
        let language = self.file(site.from.file())?.language;
        if !language.can_call(subject.symbol.language) {
            return Ok(false);
        }
        // Without types, nothing is known of what a bare name or a receiver stands for.
        if !sliver_languages::is_typed(language) {
            return Ok(true);
        }
        Ok(match site.form {
            NameForm::Bare => subject.scope == Scope::Module,
            NameForm::Member => true,
        })
    }

    fn fits_arguments(&self, site: &UnresolvedSite, subject: &Subject) -> Result<bool> {
        let (Some(count), State::Current) = (site.argument_count, subject.state) else {
            return Ok(true);
        };
        let Some(definition) = self.definition(&subject.symbol)? else {
            return Ok(true);
        };
        let language = subject.symbol.language;
        Ok(sliver_languages::accepts_arguments(
            language,
            &definition.interface,
            definition.id,
            count.into(),
        ))
    }

    /// Orders the files by their likeliest site, product code first, and keeps one site a line.
    pub(super) fn rank(&self, mut candidates: Vec<Candidate>) -> Result<Vec<UseSite>> {
        candidates.sort_by_key(|candidate| (candidate.site.place(), candidate.site.kind));
        candidates.dedup_by_key(|candidate| candidate.site.place());
        let mut ranked = Vec::new();
        for Candidate { site, distance } in candidates {
            let is_test = self.role(site.from)? >= Role::Test;
            ranked.push((
                (is_test, distance, &self.file(site.file)?.path, site.line),
                site,
            ));
        }
        ranked.sort_by_key(|(key, _)| *key);
        Ok(ranked.into_iter().map(|(_, site)| site).collect())
    }
}

/// Whether a site's meaning is in doubt, as far as the subject goes.
fn is_open(site: &UnresolvedSite, subject: &Subject) -> bool {
    let is_import = matches!(site.kind, EdgeKind::Imports | EdgeKind::ImportsName);
    let fits_kind = match site.kind {
        EdgeKind::Documents => false,
        _ if subject.symbol.id.is_file() => is_import,
        kind => kind != EdgeKind::Imports,
    };
    match &site.outcome {
        Unresolved::Unknown(_) => fits_kind,
        Unresolved::External { module } => {
            fits_kind && (site.receiver.is_some() || may_be_alias(module, subject))
        }
    }
}

/// An alias or an import path that we do not know of makes a file of the repository look external.
fn may_be_alias(module: &str, subject: &Subject) -> bool {
    let own = paths::module_name(&subject.symbol.path);
    module.split(['/', '.']).any(|part| part == own)
}
