//! Sites that are bound to another symbol of the same name, and can still end up in the subject.

use rustc_hash::FxHashSet;
use sliver_model::{Dispatch, EdgeKind, Kind, Result, Symbol, SymbolId};
use sliver_store::Member;

use super::{Subject, subject::Scope};
use crate::{Graph, UseSite, Users, hierarchy::Towards, users::is_call_or_read};

/// A name with more members than this, such as `id`, is compared with the first of them only.
pub(super) const MAX_NAMESAKES: u32 = 400;

impl Graph<'_> {
    pub(super) fn lookalike_sites(&self, subject: &Subject, sure: &Users) -> Result<Vec<UseSite>> {
        let symbol = &subject.symbol;
        let mut sites = self.twin_sites(subject)?;
        if !self.can_stand_in(subject, sure)? {
            return Ok(sites);
        }
        let namesakes = self
            .rows
            .used_members
            .get_or_load(symbol.name.clone(), || {
                Ok(self
                    .store
                    .used_members_named(&symbol.name, MAX_NAMESAKES)?
                    .into())
            })?;
        for &namesake in namesakes.iter() {
            let language = self.file(namesake.id.file())?.language;
            if namesake.id == symbol.id || !language.can_call(symbol.language) {
                continue;
            }
            if self.could_satisfy(subject, namesake.holder)? {
                let edges = self.edges_to(namesake.id)?;
                let uses = edges.iter().filter(|edge| is_call_or_read(edge.kind));
                sites.extend(uses.map(|edge| UseSite::through(namesake.id, edge)));
            } else {
                sites.extend(self.mixin_sites(subject, namesake)?);
            }
        }
        Ok(sites)
    }

    fn is_static(&self, symbol: &Symbol) -> Result<bool> {
        Ok(self
            .definition(symbol)?
            .is_some_and(|found| found.def().is_static))
    }

    /// A function that is defined in several branches of one file has its calls bound to just one
    /// of them. Methods of one name are overloads, between which the resolver has chosen.
    fn twin_sites(&self, subject: &Subject) -> Result<Vec<UseSite>> {
        let symbol = &subject.symbol;
        let mut sites = Vec::new();
        let has_overloads =
            subject.scope == Scope::Member && !sliver_languages::redefines_methods(symbol.language);
        let is_function = !has_overloads && symbol.kind.is_callable();
        if !is_function || !subject.is_current() || !sliver_languages::is_typed(symbol.language) {
            return Ok(sites);
        }
        let has_overloads =
            symbol.kind != Kind::Macro && sliver_languages::has_overloads(symbol.language);
        for twin in self.outline(symbol.id.file())?.iter() {
            if twin.id != symbol.id
                && (!has_overloads || twin.signature == symbol.signature)
                && twin.kind == symbol.kind
                && twin.parent == symbol.parent
                && twin.name == symbol.name
                && self.is_static(twin)? == self.is_static(symbol)?
            {
                let edges = self.edges_to(twin.id)?;
                let uses = edges.iter().filter(|edge| is_call_or_read(edge.kind));
                sites.extend(uses.map(UseSite::from));
            }
        }
        Ok(sites)
    }

    /// Whether it is a method, or a function that is put into objects. A field of a matching shape
    /// holds data of its own, and so does not count.
    fn can_stand_in(&self, subject: &Subject, sure: &Users) -> Result<bool> {
        let symbol = &subject.symbol;
        if !sliver_languages::is_typed(symbol.language)
            || !symbol.kind.has_body()
            || symbol.kind == Kind::Constructor
        {
            return Ok(false);
        }
        match (subject.scope, &subject.owner) {
            (Scope::Member, Some(owner)) => Ok(!self.is_structural(owner.id)?),
            (Scope::Member, None) => Ok(false),
            _ => Ok(sure
                .sites
                .iter()
                .any(|site| site.kind == EdgeKind::References)),
        }
    }

    /// Whether `holder` is a structural type that the subject's class or object may be used as.
    pub(crate) fn could_satisfy(&self, subject: &Subject, holder: SymbolId) -> Result<bool> {
        let holder = self.symbol(holder)?;
        // In such a language the resolver has already compared every type with every interface.
        if holder.kind.has_body() || sliver_languages::attaches_members(holder.language) {
            return Ok(false);
        }
        if !sliver_languages::is_structural(&holder) {
            return Ok(false);
        }
        let (Scope::Member, Some(owner)) = (subject.scope, &subject.owner) else {
            // A function can be put into an object of any type that its file names.
            let users = self.edges_to(holder.id)?;
            return Ok(users
                .iter()
                .any(|edge| edge.file == subject.symbol.id.file()));
        };
        // Facts do not say which members are optional, so most of them have to do.
        let offered = self.member_names(owner)?;
        let wanted = self.members(&holder)?;
        let present = wanted
            .iter()
            .filter(|member| member.name == subject.symbol.name || offered.contains(&member.name));
        Ok(2 * present.count() > wanted.len())
    }

    /// The names of a type's own and inherited members.
    pub(crate) fn member_names(&self, class: &Symbol) -> Result<FxHashSet<String>> {
        let mut types = self.hierarchy(&[class.id], Towards::Base)?;
        types.push(class.id);
        let mut names = FxHashSet::default();
        for id in types {
            let members = self.members(&self.symbol(id)?)?;
            names.extend(members.into_iter().map(|member| member.name));
        }
        Ok(names)
    }

    /// A class that inherits from both the subject's class and `holder` has one of the two members,
    /// so a call of the namesake may run the subject.
    fn mixin_sites(&self, subject: &Subject, namesake: Member) -> Result<Vec<UseSite>> {
        let mut sites = Vec::new();
        let Some(owner) = &subject.owner else {
            return Ok(sites);
        };
        let types = self.instance_types(owner.id)?;
        if !types.supertypes.contains(&namesake.holder) {
            return Ok(sites);
        }
        // The resolver has chosen among the overloads of one class, and among those that override.
        if namesake.holder == owner.id {
            return Ok(sites);
        }
        for derived in self.hierarchy(&[namesake.id], Towards::Derived)? {
            if derived.file() == owner.id.file() && self.symbol(derived)?.parent == Some(owner.id) {
                return Ok(sites);
            }
        }
        for edge in self.edges_to(namesake.id)?.iter() {
            let can_reach = match edge.dispatch {
                Dispatch::Any => true,
                // In a subtype, the resolver has already chosen between the two.
                Dispatch::Receiver(class) => types.supertypes.contains(&class),
                Dispatch::Direct => false,
            };
            if can_reach && is_call_or_read(edge.kind) {
                sites.push(UseSite::through(namesake.id, edge));
            }
        }
        Ok(sites)
    }
}
