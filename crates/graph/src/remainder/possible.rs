//! Finds the sites that may mean a symbol, and ranks them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{
    EdgeKind, Family, FileId, RelPath, Result, Role, Unresolved, UnresolvedSite, paths,
};

use super::{
    Subject,
    receivers::is_only_on_super,
    sieve::{LeftOut, Objection, Sieve},
    vicinity::Distance,
};
use crate::{Graph, UseSite, Users, snapshot::Definition, sole_definition::Namesakes};

/// The sites that may mean a symbol, in no order yet.
pub(super) struct Possible<'g> {
    pub sites: Vec<UseSite>,
    pub left_out: LeftOut,
    unlikely: Vec<UseSite>,
    sieve: Sieve<'g>,
}

/// Where the sites of one file stand in the list. Lower is likelier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'g> {
    has_other_meanings: bool,
    role: Role,
    distance: Distance,
    is_spelt_otherwise: bool,
    path: &'g RelPath,
}

impl<'g> Possible<'g> {
    /// Gives `None` if no site is in doubt, which is the usual case and costs little.
    pub fn find(graph: &'g Graph, subject: &'g Subject, sure: &Users) -> Result<Option<Self>> {
        let named = named_sites(graph, subject)?;
        let open = open_sites(graph, subject, sure, &named)?;
        let mut sites = unlisted_lookalikes(graph, subject, sure)?;
        if open.is_empty() && sites.is_empty() {
            return Ok(None);
        }
        let sieve = Sieve::new(graph, subject, sure, &open)?;
        let mut left_out = LeftOut::default();
        let mut unlikely = Vec::new();
        for site in open {
            match sieve.objection(site)? {
                None => sites.push(site.into()),
                Some(Objection::Unconnected) => unlikely.push(site.into()),
                Some(Objection::WrongArity) => left_out.wrong_arity += 1,
                Some(Objection::OutOfReach) => left_out.out_of_reach += 1,
            }
        }
        mark_those_without_other_meaning(graph, subject, &mut sites)?;
        Ok(Some(Self {
            sites,
            left_out,
            unlikely,
            sieve,
        }))
    }

    /// Whether [`Self::find`] would give any site. It stops at the first.
    pub fn exists(graph: &Graph, subject: &Subject, sure: &Users) -> Result<bool> {
        let named = named_sites(graph, subject)?;
        let open = open_sites(graph, subject, sure, &named)?;
        if !open.is_empty() {
            let sieve = Sieve::new(graph, subject, sure, &open)?;
            for site in open {
                if sieve.objection(site)?.is_none() {
                    return Ok(true);
                }
            }
        }
        Ok(!unlisted_lookalikes(graph, subject, sure)?.is_empty())
    }

    /// One site for each line. There may be thousands, so no symbol is loaded to order them.
    pub fn unlikely_in_order(&self, graph: &Graph) -> Result<Vec<UseSite>> {
        let mut listed: FxHashSet<_> = self.sites.iter().map(UseSite::place).collect();
        let mut keyed = Vec::new();
        for &site in &self.unlikely {
            if listed.insert(site.place()) {
                let file = graph.file(site.file)?;
                let distance = self.sieve.vicinity.distance(site.file);
                keyed.push(((file.role, distance, &file.path, site.line), site));
            }
        }
        keyed.sort_by_key(|&(key, _)| key);
        Ok(keyed.into_iter().map(|(_, site)| site).collect())
    }

    /// One site for each line, with the files in the order of their likeliest site.
    pub fn ranked(mut self, graph: &Graph) -> Result<Vec<UseSite>> {
        graph.sort_sites(&mut self.sites)?;
        let mut spelt_alike = FxHashMap::<FileId, bool>::default();
        for site in &self.sites {
            *spelt_alike.entry(site.file).or_default() |=
                self.sieve.receivers.is_spelt_alike(site)?;
        }
        let mut ranked = Vec::new();
        for site in self.sites {
            let rank = Rank {
                has_other_meanings: !site.has_no_other_meaning,
                role: graph.role(site.from)?,
                distance: self.sieve.vicinity.distance(site.file),
                is_spelt_otherwise: !spelt_alike[&site.file],
                path: &graph.file(site.file)?.path,
            };
            ranked.push((rank, site));
        }
        ranked.sort_by_key(|&(rank, site)| (rank, site.line));
        Ok(ranked.into_iter().map(|(_, site)| site).collect())
    }
}

fn mark_those_without_other_meaning(
    graph: &Graph,
    subject: &Subject,
    sites: &mut [UseSite],
) -> Result<()> {
    if !subject.is_current() {
        return Ok(());
    }
    let mut by_name = Vec::new();
    for site in sites {
        if graph.file(site.file)?.language.family() == Family::NameLevel {
            by_name.push(site);
        }
    }
    if by_name.is_empty() {
        return Ok(());
    }
    let mut namesakes = Namesakes::of(graph, subject.name())?;
    for site in by_name {
        site.has_no_other_meaning = namesakes.sole_for(site.file)? == Some(subject.symbol.id);
    }
    Ok(())
}

/// The unresolved sites of the subject's name, and of its aliases.
fn named_sites(graph: &Graph, subject: &Subject) -> Result<Arc<[UnresolvedSite]>> {
    let own = graph.unresolved_named(subject.name())?;
    let symbol = &subject.symbol;
    if !subject.is_current() || !sliver_languages::redefines_methods(symbol.language) {
        return Ok(own);
    }
    let Some(Definition { interface, id }) = graph.definition(symbol)? else {
        return Ok(own);
    };
    let mut sites = own.to_vec();
    for alias in sliver_languages::other_names(&interface, id) {
        sites.extend_from_slice(&graph.unresolved_named(alias)?);
    }
    Ok(sites.into())
}

/// Those of the `named` sites that are in doubt, on lines that are not listed as sure.
fn open_sites<'s>(
    graph: &Graph,
    subject: &Subject,
    sure: &Users,
    named: &'s [UnresolvedSite],
) -> Result<Vec<&'s UnresolvedSite>> {
    let listed = sure.places();
    let mut open = Vec::new();
    for site in named {
        if !listed.contains(&UseSite::from(site).place())
            && is_open(graph, site, subject)?
            && !is_part_of_definition(graph, site, subject)?
        {
            open.push(site);
        }
    }
    Ok(open)
}

fn unlisted_lookalikes(graph: &Graph, subject: &Subject, sure: &Users) -> Result<Vec<UseSite>> {
    let listed = sure.places();
    let mut sites = graph.lookalike_sites(subject, sure)?;
    sites.retain(|site| !listed.contains(&site.place()));
    Ok(sites)
}

/// Whether a site's meaning is in doubt, as far as the subject goes.
fn is_open(graph: &Graph, site: &UnresolvedSite, subject: &Subject) -> Result<bool> {
    let can_name_it = match site.kind {
        EdgeKind::Documents => false,
        EdgeKind::Imports => subject.symbol.id.is_file(),
        EdgeKind::ImportsName => true,
        _ => !subject.symbol.id.is_file(),
    };
    if !can_name_it {
        return Ok(false);
    }
    match (&site.outcome, site.receiver) {
        (Unresolved::Unknown(_), _) => Ok(true),
        // A subclass may override what its class inherits from a library.
        (Unresolved::External { .. }, Some(class)) => subject.can_be_member_of(graph, class),
        (Unresolved::External { module }, None) => Ok(may_be_alias(module, subject)),
    }
}

/// Whether a site is the name in the subject's own definition, or its call of what it overrides.
fn is_part_of_definition(graph: &Graph, site: &UnresolvedSite, subject: &Subject) -> Result<bool> {
    let symbol = &subject.symbol;
    if !subject.is_current() || symbol.id.is_file() || site.from.file() != symbol.id.file() {
        return Ok(false);
    }
    if site.line == symbol.lines.first && site.kind == EdgeKind::References {
        return Ok(true);
    }
    if site.from != symbol.id {
        return Ok(false);
    }
    let source = graph.source(symbol.id.file())?;
    Ok(is_only_on_super(source.line(site.line), subject.name()))
}

/// An alias or an import path that we do not know of makes a file of the repository look external.
fn may_be_alias(module: &str, subject: &Subject) -> bool {
    let own = paths::module_name(&subject.symbol.path);
    module.split(['/', '.']).any(|part| part == own)
}
