//! What uses a symbol and what it uses, following dispatch and counting what could not be resolved.

use rustc_hash::FxHashSet;
use sliver_model::{
    Confidence, Edge, EdgeKind, Family, FileId, Kind, NameForm, Result, Symbol, SymbolId,
    Unresolved, UnresolvedSite, paths,
};

use crate::Graph;

/// One use of a symbol.
#[derive(Clone)]
pub struct Site {
    pub from: SymbolId,
    pub file: FileId,
    pub line: u32,
    pub kind: EdgeKind,
    /// The interface or base method that the site names, when it reaches the symbol only by dispatch.
    pub via: Option<SymbolId>,
}

impl From<Edge> for Site {
    fn from(edge: Edge) -> Self {
        Self {
            from: edge.from,
            file: edge.file,
            line: edge.line,
            kind: edge.kind,
            via: None,
        }
    }
}

impl Site {
    pub(crate) fn loose(site: &UnresolvedSite, kind: EdgeKind) -> Self {
        Self {
            from: site.from,
            file: site.from.file(),
            line: site.line,
            kind,
            via: None,
        }
    }
}

#[derive(Default)]
pub struct Users {
    /// Calls, references and imports.
    pub sites: Vec<Site>,
    /// What overrides, extends or implements it.
    pub heirs: Vec<SymbolId>,
    pub docs: Vec<Site>,
}

impl Graph<'_> {
    pub fn members(&self, owner: &Symbol) -> Result<Vec<Symbol>> {
        let parent = Some(owner.id).filter(|id| !id.is_file());
        let mut members: Vec<_> = self
            .outline(owner.id.file())?
            .iter()
            .filter(|symbol| symbol.parent == parent)
            .cloned()
            .collect();
        if matches!(owner.language.family(), Family::Go | Family::Rust)
            && !owner.kind.has_body()
            && parent.is_some()
        {
            // A method in another file names its type once, in its receiver or on behalf of its `impl`.
            let mut elsewhere: Vec<_> = self
                .store
                .edges_to(owner.id)?
                .into_iter()
                .filter(|edge| edge.file != owner.id.file())
                .map(|edge| edge.from)
                .collect();
            elsewhere.dedup();
            for user in elsewhere {
                let user = self.symbol(user)?;
                members.extend(
                    (user.parent.is_none()
                        && user.title() == format!("{}.{}", owner.name, user.name))
                    .then_some(user),
                );
            }
        }
        Ok(members)
    }

    pub fn supertypes(&self, class: &Symbol) -> Result<Vec<Symbol>> {
        let edges = self
            .store
            .edges_from(class.id)?
            .into_iter()
            .filter(|edge| matches!(edge.kind, EdgeKind::Extends | EdgeKind::Implements));
        edges.map(|edge| self.symbol(edge.to)).collect()
    }

    /// Follows `overrides` edges from a method all the way: up to what it overrides, or down to what overrides it.
    pub fn overrides(&self, method: SymbolId, upwards: bool) -> Result<Vec<SymbolId>> {
        let (mut found, mut seen) = (vec![method], FxHashSet::from_iter([method]));
        let mut next = 0;
        while let Some(&current) = found.get(next) {
            let edges = if upwards {
                self.store.edges_from(current)?
            } else {
                self.store.edges_to(current)?
            };
            let related = edges
                .into_iter()
                .filter(|edge| edge.kind == EdgeKind::Overrides)
                .map(|edge| if upwards { edge.to } else { edge.from });
            found.extend(related.filter(|&id| seen.insert(id)));
            next += 1;
        }
        Ok(found.split_off(1))
    }

    /// Whether a call of `base` is the `super` call of one of its overrides, and so is not dispatched.
    pub(crate) fn is_super_call(&self, edge: &Edge) -> Result<bool> {
        let could_be = self.overrides(edge.from, true)?.contains(&edge.to);
        Ok(could_be && self.source(edge.file)?.line(edge.line).contains("super"))
    }

    pub fn users(&self, symbol: &Symbol) -> Result<Users> {
        let mut users = Users::default();
        let mut edges = self.store.edges_to(symbol.id)?;
        if let Some(class) = symbol.parent.filter(|_| symbol.kind == Kind::Constructor) {
            edges.extend(
                self.store
                    .edges_to(class)?
                    .into_iter()
                    .filter(|edge| edge.kind == EdgeKind::Calls),
            );
        }
        // A call reaches a C++ method through its declaration in the class.
        if symbol.language == sliver_model::Language::Cpp && symbol.kind == Kind::Method {
            let mut outer_first: Vec<_> = symbol.title().rsplit('.').take(2).collect();
            outer_first.reverse();
            for twin in self
                .store
                .symbols_qualified(&symbol.name, &outer_first.join("."))?
            {
                if twin.id != symbol.id && crate::target::is_declaration(&twin) {
                    edges.extend(self.store.edges_to(twin.id)?);
                }
            }
        }
        for edge in edges {
            match edge.kind {
                EdgeKind::Documents => users.docs.push(edge.into()),
                EdgeKind::Extends | EdgeKind::Implements | EdgeKind::Overrides => {
                    users.heirs.push(edge.from)
                }
                _ => users.sites.push(edge.into()),
            }
        }
        if matches!(symbol.kind, Kind::Method | Kind::Property) {
            if !users.heirs.is_empty() {
                users.heirs = self.overrides(symbol.id, false)?;
            }
            for base in self.overrides(symbol.id, true)? {
                let heirs = self.overrides(base, false)?;
                for edge in self
                    .store
                    .edges_to(base)?
                    .into_iter()
                    .filter(|edge| matches!(edge.kind, EdgeKind::Calls | EdgeKind::References))
                {
                    if !heirs.contains(&edge.from) || !self.is_super_call(&edge)? {
                        users.sites.push(Site {
                            via: Some(base),
                            ..edge.into()
                        });
                    }
                }
            }
        }
        users.heirs.sort();
        users.heirs.dedup();
        Ok(users)
    }

    /// How many other symbols surely use this one.
    pub fn fan_in(&self, symbol: &Symbol) -> Result<usize> {
        let users = self.users(symbol)?;
        let mut users: FxHashSet<_> = users.sites.iter().map(|site| site.from).collect();
        users.remove(&symbol.id);
        Ok(users.len())
    }

    /// Whether something may use it that is not among its sure users.
    pub fn has_possible_users(&self, symbol: &Symbol) -> Result<bool> {
        Ok(!self.possible_callers(symbol)?.is_empty())
    }

    /// Orders sites for reading: direct ones first, source before tests, then by place. One site stands for its line.
    pub fn sort_sites(&self, sites: &mut Vec<Site>) {
        let path = |site: &Site| self.catalog().get(site.file).map_or("", |file| &file.path);
        sites.sort_by_cached_key(|site| {
            (
                paths::role(path(site)),
                path(site),
                site.line,
                site.via,
                site.kind,
            )
        });
        sites.dedup_by_key(|site| (site.file, site.line));
    }

    /// Unresolved calls of this name, any of which may be a call of this symbol.
    pub fn possible_callers(&self, symbol: &Symbol) -> Result<Vec<Site>> {
        let is_member = matches!(symbol.kind, Kind::Method | Kind::Field | Kind::Property);
        let mut sites = Vec::new();
        for site in self.store.unresolved_named(&symbol.name)? {
            let language = self.file(site.from.file())?.language;
            let fits = match &site.outcome {
                _ if site.kind == EdgeKind::Documents => false,
                // An alias or an import path that we do not know of makes a file of the repository look external.
                Unresolved::External { module } => module
                    .split(['/', '.'])
                    .any(|part| part == paths::module_name(&symbol.path)),
                _ if language.family() == Family::NameLevel => true,
                _ => is_member == (site.form == NameForm::Member),
            };
            sites.extend(
                (fits && language.can_call(symbol.language))
                    .then(|| Site::loose(&site, EdgeKind::Calls)),
            );
        }
        self.sort_sites(&mut sites);
        Ok(sites)
    }

    /// The one symbol that a code span in a document can mean.
    pub fn mentioned(&self, text: &str) -> Result<Option<Symbol>> {
        let name = text.rsplit('.').next().unwrap_or(text);
        // A plain word such as `name` is as likely a key or a parameter as some class's member.
        let is_plain = sliver_model::words::parts(text).len() < 2;
        let mut found = self.store.symbols_qualified(name, text)?;
        found.retain(|symbol| {
            symbol.name == name
                && !matches!(symbol.kind, Kind::Heading | Kind::Constructor)
                && paths::role(&symbol.path) < paths::Role::Test
        });
        Ok(found
            .pop()
            .filter(|symbol| found.is_empty() && !(is_plain && symbol.parent.is_some())))
    }

    /// The places in documents that mention a symbol by a name that only it has.
    pub fn mentions(&self, symbol: &Symbol) -> Result<Vec<Site>> {
        let mut sites = Vec::new();
        for text in [symbol.name.as_str()]
            .into_iter()
            .chain(Some(symbol.title()).filter(|title| *title != symbol.name))
        {
            let mentions: Vec<_> = self
                .store
                .unresolved_named(text)?
                .into_iter()
                .filter(|site| site.kind == EdgeKind::Documents)
                .collect();
            if !mentions.is_empty()
                && self
                    .mentioned(text)?
                    .is_some_and(|meant| meant.id == symbol.id)
            {
                sites.extend(
                    mentions
                        .iter()
                        .map(|site| Site::loose(site, EdgeKind::Documents)),
                );
            }
        }
        Ok(sites)
    }

    /// A symbol and all that is declared inside it.
    pub fn with_contents(&self, symbol: &Symbol) -> Result<Vec<SymbolId>> {
        let mut ids = vec![symbol.id];
        for inner in self.outline(symbol.id.file())?.iter() {
            ids.extend(
                (symbol.id.is_file() || inner.parent.is_some_and(|parent| ids.contains(&parent)))
                    .then_some(inner.id),
            );
        }
        Ok(ids)
    }

    /// The edges that leave a symbol or anything inside it, in the order of the text.
    pub fn uses(&self, symbol: &Symbol) -> Result<Vec<Edge>> {
        let inside: FxHashSet<_> = self.with_contents(symbol)?.into_iter().collect();
        let mut edges = if inside.len() == 1 {
            self.store.edges_from(symbol.id)?
        } else {
            self.store.edges_in(symbol.id.file())?
        };
        edges.retain(|edge| inside.contains(&edge.from) && !inside.contains(&edge.to));
        edges.sort_by_key(|edge| edge.line);
        Ok(edges)
    }

    /// The loose names inside a symbol.
    pub fn unresolved_within(&self, symbol: &Symbol) -> Result<Vec<UnresolvedSite>> {
        let mut loose = self.store.unresolved_in(symbol.id.file())?;
        loose.retain(|site| symbol.lines.contains(site.line));
        Ok(loose)
    }

    /// Every edge whose site is in a file, with the mentions that have one meaning.
    pub(crate) fn edges_with_mentions(&self, file: &sliver_store::File) -> Result<Vec<Edge>> {
        let mut edges = self.store.edges_in(file.id)?;
        if file.language.family() == Family::Prose {
            for site in self.store.unresolved_in(file.id)? {
                let edge = |meant: Symbol| Edge {
                    from: site.from,
                    file: file.id,
                    line: site.line,
                    to: meant.id,
                    kind: EdgeKind::Documents,
                    confidence: Confidence::Named,
                    dispatch: sliver_model::Dispatch::Direct,
                };
                edges.extend(self.mentioned(&site.name)?.map(edge));
            }
        }
        Ok(edges)
    }
}
