//! The sure uses of a symbol, and the one list of its uses that every tool shows.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{Edge, EdgeKind, FileId, Kind, Result, Symbol, SymbolId};

use crate::{Graph, Remainder, UseSite, hierarchy::Towards, remainder::Subject};

/// Every whole-word occurrence of a symbol's name, but for those proven to mean something else.
#[derive(Default)]
pub struct UseList {
    pub sure: Users,
    pub remainder: Remainder,
}

/// What surely uses a symbol.
#[derive(Default)]
pub struct Users {
    /// Calls and references, or the imports of a file.
    pub sites: Vec<UseSite>,
    /// The imports and re-exports that name it. They are no hop in a walk.
    pub imports: Vec<UseSite>,
    /// What extends, implements or overrides it.
    pub derived: Vec<SymbolId>,
    pub docs: Vec<UseSite>,
}

/// How much of a class, a module or a file a list of uses is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Itself,
    /// With the uses of all that is inside it, but only those from outside it.
    WithContents,
}

impl Users {
    pub fn is_empty(&self) -> bool {
        self.sites.is_empty()
            && self.imports.is_empty()
            && self.derived.is_empty()
            && self.docs.is_empty()
    }

    /// The symbols that a change to `symbol`, whose users these are, reaches first.
    pub fn dependents(&self, symbol: &Symbol) -> Vec<SymbolId> {
        let mut dependents: Vec<_> = self.sites.iter().map(|site| site.from).collect();
        // A subtype inherits a change, but an override replaces what has changed.
        if !symbol.kind.has_body() {
            dependents.extend(&self.derived);
        }
        dependents
    }

    fn add(&mut self, edge: &Edge) {
        match edge.kind {
            EdgeKind::Calls | EdgeKind::References | EdgeKind::Imports => {
                self.sites.push(edge.into())
            }
            EdgeKind::ImportsName => self.imports.push(edge.into()),
            EdgeKind::Extends | EdgeKind::Implements | EdgeKind::Overrides => {
                self.derived.push(edge.from)
            }
            EdgeKind::Documents => self.docs.push(edge.into()),
        }
    }

    /// The lines that its lists show.
    pub(crate) fn places(&self) -> FxHashSet<(FileId, u32)> {
        let sites = self.sites.iter().chain(&self.imports).chain(&self.docs);
        sites.map(UseSite::place).collect()
    }
}

impl Graph<'_> {
    /// A symbol's uses, in the order for reading.
    pub fn use_list(&self, symbol: &Symbol, extent: Extent) -> Result<UseList> {
        let symbol = &self.definition_or_itself(symbol)?;
        let mut sure = self.users(symbol)?;
        if extent == Extent::WithContents && !symbol.kind.has_body() {
            let inside: FxHashSet<_> = self.with_contents(symbol)?.into_iter().collect();
            self.add_users_of_contents(symbol, &inside, &mut sure)?;
            sure.sites.retain(|site| !inside.contains(&site.from));
        }
        self.complete(sure, &Subject::current(self, symbol)?)
    }

    /// The uses of a symbol and its contents, or of all the overloads of one function as one list.
    pub fn use_list_of_overloads(&self, symbols: &[Symbol]) -> Result<UseList> {
        let mut all = self.use_list(&symbols[0], Extent::WithContents)?;
        if symbols.len() == 1 {
            return Ok(all);
        }
        for overload in &symbols[1..] {
            let UseList { sure, remainder } = self.use_list(overload, Extent::Itself)?;
            all.sure.sites.extend(sure.sites);
            all.sure.imports.extend(sure.imports);
            all.sure.derived.extend(sure.derived);
            all.remainder.possible.extend(remainder.possible);
        }
        self.sort_sites(&mut all.sure.sites)?;
        self.sort_sites(&mut all.sure.imports)?;
        // A call that may be of any overload is sure to be of one.
        let mut listed = all.sure.places();
        all.remainder
            .possible
            .retain(|site| listed.insert(site.place()));
        all.remainder
            .unlikely
            .retain(|site| listed.insert(site.place()));
        Ok(all)
    }

    /// Adds the documents and the remainder to some sure uses, and sorts them all.
    pub(crate) fn complete(&self, mut sure: Users, subject: &Subject) -> Result<UseList> {
        let spans = self.code_spans(subject)?;
        sure.docs.extend(spans.sure);
        self.sort_sites(&mut sure.sites)?;
        self.sort_sites(&mut sure.imports)?;
        self.sort_sites(&mut sure.docs)?;
        let remainder = self.remainder(subject, &sure, &spans.ambiguous)?;
        Ok(UseList { sure, remainder })
    }

    /// A symbol's sure users, in no particular order.
    pub fn users(&self, symbol: &Symbol) -> Result<Users> {
        if symbol.is_declaration && !self.definitions(symbol)?.is_empty() {
            return self.users(&self.definition_or_itself(symbol)?);
        }
        let mut users = Users::default();
        for edge in self.edges_to(symbol.id)?.iter() {
            users.add(edge);
        }
        if symbol.kind == Kind::Constructor
            && let Some(class) = self.owner(symbol)?
        {
            let edges = self.edges_to(class.id)?;
            for edge in edges.iter().filter(|edge| edge.kind == EdgeKind::Calls) {
                users.add(edge);
            }
        }
        for declaration in self.declarations(symbol)? {
            for edge in self.edges_to(declaration.id)?.iter() {
                users.add(edge);
            }
        }
        if matches!(symbol.kind, Kind::Method | Kind::Property) {
            if !users.derived.is_empty() {
                users.derived = self.hierarchy(&[symbol.id], Towards::Derived)?;
            }
            users.sites.extend(self.dispatched_sites(symbol)?);
        }
        users.derived.sort();
        users.derived.dedup();
        Ok(users)
    }

    /// How many other symbols surely use this one.
    pub fn fan_in(&self, symbol: &Symbol) -> Result<usize> {
        let sites = self.users(symbol)?.sites;
        let mut users: FxHashSet<_> = sites.iter().map(|site| site.from).collect();
        users.remove(&symbol.id);
        Ok(users.len())
    }

    /// The uses of what a method overrides that can end up in it.
    fn dispatched_sites(&self, method: &Symbol) -> Result<Vec<UseSite>> {
        let mut sites = Vec::new();
        for base in self.hierarchy(&[method.id], Towards::Base)? {
            let base = self.shared_symbol(base)?;
            let mut verdicts = FxHashMap::default();
            for edge in self.edges_to(base.id)?.iter() {
                if !is_call_or_read(edge.kind) {
                    continue;
                }
                let can_dispatch = match verdicts.get(&edge.dispatch) {
                    Some(&known) => known,
                    None => self.can_dispatch(edge.dispatch, &base, method)?,
                };
                verdicts.insert(edge.dispatch, can_dispatch);
                if can_dispatch {
                    sites.push(UseSite::through(base.id, edge));
                }
            }
        }
        Ok(sites)
    }

    fn add_users_of_contents(
        &self,
        symbol: &Symbol,
        inside: &FxHashSet<SymbolId>,
        users: &mut Users,
    ) -> Result<()> {
        for &member in inside.iter().filter(|&&id| id != symbol.id) {
            for edge in self.edges_to(member)?.iter() {
                let is_subtype = matches!(edge.kind, EdgeKind::Extends | EdgeKind::Implements);
                if (is_call_or_read(edge.kind) || is_subtype) && !inside.contains(&edge.from) {
                    users.add(edge);
                }
            }
        }
        Ok(())
    }
}

pub(crate) fn is_call_or_read(kind: EdgeKind) -> bool {
    matches!(kind, EdgeKind::Calls | EdgeKind::References)
}
