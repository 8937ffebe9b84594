//! Decides which unknown sites of a symbol's name are not worth reading as its uses.
//!
//! A rare name is evidence by itself, so its sites go only for their language, form or
//! arity. The more common a name is, the more must connect a site with the symbol.

use sliver_model::{EdgeKind, Kind, NameForm, Reason, Result, Unresolved, UnresolvedSite, words};

use super::{
    Subject,
    receivers::Receivers,
    subject::{Scope, State},
    vicinity::{Distance, Vicinity},
};
use crate::{Graph, Users, snapshot::Definition};

/// A name that this many symbols share is as common as a name of the standard library.
const NAMESAKES_OF_COMMON_NAME: usize = 6;

/// A name that no more symbols than this have is evidence by itself.
const NAMESAKES_OF_RARE_NAME: usize = 2;

/// Headings and names in another letter case come with the namesakes, and are not counted.
const MAX_NAMESAKES_READ: u32 = 24;

/// Up to this many sites in unconnected files are all kept, since they are quick to read.
const MAX_FAR_SITES: usize = 20;

/// How many sites of a name cannot be the symbol, by the reason.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct LeftOut {
    /// They pass a number of arguments that the symbol does not take.
    pub wrong_arity: usize,
    /// They are in another language, or name it in a form that cannot reach it.
    pub out_of_reach: usize,
}

pub(super) enum Objection {
    WrongArity,
    OutOfReach,
    /// Nothing but its name connects it with the symbol. This one is a judgement and no proof.
    Unconnected,
}

impl LeftOut {
    pub fn total(self) -> usize {
        self.wrong_arity + self.out_of_reach
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Rarity {
    /// One that hardly any other symbol has, such as `get_utilization`.
    Rare,
    /// Any other name.
    Plain,
    /// The standard library's, or one that many symbols share, such as `get` or `save`.
    Common,
}

pub(super) struct Sieve<'g> {
    graph: &'g Graph<'g>,
    subject: &'g Subject,
    pub vicinity: Vicinity,
    pub receivers: Receivers<'g>,
    rarity: Rarity,
    /// Whether the symbol or its module is used as a value, and so may be a member of anything.
    is_handed_out: bool,
    has_many_far_sites: bool,
}

impl<'g> Sieve<'g> {
    pub fn new(
        graph: &'g Graph,
        subject: &'g Subject,
        sure: &Users,
        sites: &[&UnresolvedSite],
    ) -> Result<Self> {
        let vicinity = Vicinity::of(graph, subject)?;
        let far = sites
            .iter()
            .filter(|site| vicinity.distance(site.from.file()) == Distance::Far);
        Ok(Self {
            graph,
            subject,
            has_many_far_sites: far.count() > MAX_FAR_SITES,
            vicinity,
            receivers: Receivers::new(graph, subject),
            rarity: rarity(graph, subject)?,
            is_handed_out: is_handed_out(graph, subject, sure)?,
        })
    }

    /// Why a site is not a possible use, if it is not.
    pub fn objection(&self, site: &UnresolvedSite) -> Result<Option<Objection>> {
        let language = self.graph.file(site.from.file())?.language;
        if !language.can_call(self.subject.symbol.language) {
            return Ok(Some(Objection::OutOfReach));
        }
        // Without types, nothing is known of what a bare name or a receiver stands for.
        if !sliver_languages::is_typed(language) {
            return Ok(None);
        }
        // Where the resolver has found a member by its bare name, it may have had several to choose from.
        let is_rival = site.outcome == Unresolved::Unknown(Reason::PartlyKnown);
        if site.form == NameForm::Bare && self.subject.scope != Scope::Module && !is_rival {
            return Ok(Some(Objection::OutOfReach));
        }
        if !self.fits_arguments(site)? {
            return Ok(Some(Objection::WrongArity));
        }
        if site.form == NameForm::Member && !self.is_connected(site)? {
            return Ok(Some(Objection::Unconnected));
        }
        Ok(None)
    }

    /// JavaScript may call TypeScript with any arguments, so either language's rules will do.
    fn fits_arguments(&self, site: &UnresolvedSite) -> Result<bool> {
        let symbol = &self.subject.symbol;
        let Some(count) = site.argument_count else {
            return Ok(true);
        };
        if self.subject.state != State::Current || !symbol.kind.is_callable() {
            return Ok(true);
        }
        let Some(Definition { interface, id }) = &self.graph.definition(symbol)? else {
            return Ok(true);
        };
        let languages = [symbol.language, self.graph.file(site.from.file())?.language];
        let accepts =
            |language| sliver_languages::accepts_arguments(language, interface, *id, count.into());
        Ok(languages.into_iter().any(accepts))
    }

    /// Whether enough speaks for `x.name` being the subject.
    fn is_connected(&self, site: &UnresolvedSite) -> Result<bool> {
        if self.rarity == Rarity::Rare && !self.looks_like_field_read(site) {
            return Ok(true);
        }
        if let Some(class) = site.receiver
            && self.subject.can_be_member_of(self.graph, class)?
        {
            return Ok(true);
        }
        if self.rarity == Rarity::Common && self.has_foreign_receiver(site) {
            return Ok(false);
        }
        Ok(self.is_likely(site) || self.receivers.is_spelt_alike(&site.into())?)
    }

    /// A single word that is read and not called, such as `update.$set`, is seldom a method.
    fn looks_like_field_read(&self, site: &UnresolvedSite) -> bool {
        site.kind == EdgeKind::References
            && self.subject.symbol.kind == Kind::Method
            && words::parts(self.subject.name()).len() < 2
    }

    /// Every object has a `hasOwnProperty`, so only a class's own is likely to be meant.
    fn is_universal_outside_class(&self) -> bool {
        let owner = self.subject.owner.as_ref();
        sliver_languages::is_universal_member(self.subject.symbol.language, self.subject.name())
            && !owner.is_some_and(|owner| owner.kind.is_class_like())
    }

    /// Whether a site is worth reading however its receiver is spelt.
    fn is_likely(&self, site: &UnresolvedSite) -> bool {
        let is_member = self.subject.scope == Scope::Member;
        if !is_member && !self.is_handed_out || self.is_universal_outside_class() {
            return false;
        }
        let distance = self.vicinity.distance(site.from.file());
        // Nearly every read is of a field, and `x.constructor` is read to get at a class.
        let kind = self.subject.symbol.kind;
        if site.kind == EdgeKind::References && kind.is_callable() {
            return match self.rarity {
                _ if kind == Kind::Constructor => false,
                Rarity::Common if !is_member => false,
                Rarity::Common => distance == Distance::SameFile,
                _ => distance <= Distance::Uses,
            };
        }
        distance != Distance::Far
            || !self.has_many_far_sites
            || is_member && self.rarity != Rarity::Common
    }

    /// Whether the receiver's type is known, is not the subject's, and cannot be given its method.
    fn has_foreign_receiver(&self, site: &UnresolvedSite) -> bool {
        let owner = self.subject.owner.as_ref();
        let is_of_one_type =
            owner.is_some_and(|owner| owner.kind.is_class_like() && owner.kind != Kind::Trait);
        // A class of ours may have been inferred from only some of the values that get there.
        let is_certain =
            site.receiver.is_none() || self.vicinity.distance(site.from.file()) == Distance::Far;
        is_of_one_type && is_certain && site.outcome == Unresolved::Unknown(Reason::NotFound)
    }
}

fn rarity(graph: &Graph, subject: &Subject) -> Result<Rarity> {
    let name = subject.name();
    if sliver_languages::is_standard_name(subject.symbol.language, name) {
        return Ok(Rarity::Common);
    }
    let mut symbols = graph.store.symbols_named(name, MAX_NAMESAKES_READ)?;
    let are_all_read = symbols.len() < MAX_NAMESAKES_READ as usize;
    symbols.retain(|other| other.kind != Kind::Heading);
    if symbols.len() >= NAMESAKES_OF_COMMON_NAME {
        return Ok(Rarity::Common);
    }
    symbols.retain(|other| other.name == name);
    if are_all_read && symbols.len() <= NAMESAKES_OF_RARE_NAME {
        return Ok(Rarity::Rare);
    }
    Ok(Rarity::Plain)
}

fn is_handed_out(graph: &Graph, subject: &Subject, sure: &Users) -> Result<bool> {
    // The edges that would tell are gone with the symbol.
    if !subject.is_current()
        || sure
            .sites
            .iter()
            .any(|site| site.kind == EdgeKind::References)
    {
        return Ok(true);
    }
    subject.is_in_module_used_as_value(graph)
}
