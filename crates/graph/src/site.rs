//! A place where a symbol is used, and the order in which such places are read.

use rustc_hash::FxHashMap;
use sliver_model::{Confidence, Edge, EdgeKind, FileId, Result, Role, SymbolId, UnresolvedSite};

use crate::Graph;

/// One use of a symbol.
#[derive(Clone, Copy, Debug)]
pub struct UseSite {
    pub from: SymbolId,
    pub file: FileId,
    pub line: u32,
    pub kind: EdgeKind,
    /// The other member that the site names, when it reaches the symbol only by dispatch.
    pub via: Option<SymbolId>,
    /// Its target, if the rule of a framework made it.
    pub wired_to: Option<SymbolId>,
    /// Of a possible use in a name-level language: no other definition of the name is in its reach.
    pub has_no_other_meaning: bool,
}

impl UseSite {
    pub(crate) fn through(member: SymbolId, edge: &Edge) -> Self {
        Self {
            via: Some(member),
            ..Self::from(edge)
        }
    }

    /// One site stands for its line in a list.
    pub(crate) fn place(&self) -> (FileId, u32) {
        (self.file, self.line)
    }
}

impl From<&Edge> for UseSite {
    fn from(edge: &Edge) -> Self {
        Self {
            from: edge.from,
            file: edge.file,
            line: edge.line,
            kind: edge.kind,
            via: None,
            wired_to: (edge.confidence == Confidence::Rule).then_some(edge.to),
            has_no_other_meaning: false,
        }
    }
}

impl From<&UnresolvedSite> for UseSite {
    fn from(site: &UnresolvedSite) -> Self {
        Self {
            from: site.from,
            file: site.from.file(),
            line: site.line,
            kind: site.kind,
            via: None,
            wired_to: None,
            has_no_other_meaning: false,
        }
    }
}

impl Graph<'_> {
    /// Orders sites for reading, product code before tests and then by place, and keeps one for
    /// each line: a direct one before a dispatched one, and a call before a reference.
    pub(crate) fn sort_sites(&self, sites: &mut Vec<UseSite>) -> Result<()> {
        // One line may declare many routes, and each of them counts.
        let route_of = |site: &UseSite| site.from.is_route().then_some(site.from);
        sites.sort_by_key(|site| (site.place(), route_of(site), site.via, site.kind));
        sites.dedup_by_key(|site| (site.place(), route_of(site)));
        let mut keys = FxHashMap::default();
        for site in sites.iter() {
            keys.insert(
                site.place(),
                (self.role(site.from)?, &self.file(site.file)?.path),
            );
        }
        sites.sort_by_cached_key(|site| (keys[&site.place()], site.line));
        Ok(())
    }

    /// Orders symbols for reading, product code before tests and then by file, each of them once.
    pub fn sort_symbols(&self, ids: &[SymbolId]) -> Result<Vec<SymbolId>> {
        let mut keyed = Vec::new();
        for &id in ids {
            keyed.push((self.role(id)?, &self.file(id.file())?.path, id));
        }
        keyed.sort();
        keyed.dedup();
        Ok(keyed.into_iter().map(|(_, _, id)| id).collect())
    }

    /// A symbol's role. It is loaded only if its file's role does not settle it.
    pub fn role(&self, id: SymbolId) -> Result<Role> {
        let role = self.file(id.file())?.role;
        if role == Role::Test || id.is_file() {
            return Ok(role);
        }
        Ok(self.shared_symbol(id)?.role)
    }
}
