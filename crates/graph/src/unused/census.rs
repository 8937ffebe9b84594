//! One pass over every edge and unresolved site, which notes what is used and which names may be.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_languages::liveness;
use sliver_model::{
    Edge, EdgeKind, FileId, Kind, Language, Name, Result, Symbol, SymbolId, Unresolved,
    UnresolvedSite, hash, paths,
};

use super::{file_facts::FileFacts, lineage::Lineage};
use crate::Graph;

#[derive(Default)]
pub(super) struct Census {
    used: FxHashSet<SymbolId>,
    /// The languages of the unknown sites of each name.
    unknown_names: FxHashMap<Name, Vec<Language>>,
    /// The parts of the paths of the libraries from which each name is taken.
    library_paths: FxHashMap<Name, FxHashSet<Name>>,
    /// The [`variant_key`] of each symbol that is used.
    used_variants: FxHashSet<i64>,
    /// The [`member_key`] of each member that is used.
    used_members: FxHashSet<i64>,
    pub imported: FxHashSet<SymbolId>,
    pub export_lines: FxHashMap<SymbolId, u32>,
    pub handlers: FxHashSet<SymbolId>,
    pub overrides: FxHashSet<SymbolId>,
    /// The variables whose values hold a call.
    pub computed: FxHashSet<SymbolId>,
    /// The files that another imports, or uses something of.
    pub reached_files: FxHashSet<FileId>,
    pub modules_used_as_values: Vec<FileId>,
    pub lineage: Lineage,
}

/// As much of a symbol as is needed once all uses are known.
struct Counted {
    id: SymbolId,
    parent: Option<SymbolId>,
    variant_key: i64,
    member_key: Option<i64>,
}

impl Census {
    pub fn take(graph: &Graph) -> Result<Self> {
        let mut census = Self::default();
        let mut counted = Vec::new();
        let mut used_by_other_files = FxHashSet::default();
        for file in graph.catalog().iter() {
            if !file.status.is_parsed() || file.language == Language::Text {
                continue;
            }
            let facts = FileFacts::load(graph, file)?;
            let edges = graph.store.edges_in(file.id)?;
            let unresolved = graph.store.unresolved_in(file.id)?;
            for edge in &edges {
                if !census.note_edge(edge) {
                    continue;
                }
                if edge.to.file() == file.id {
                    census.note_use_within(&facts, edge);
                } else {
                    used_by_other_files.insert(edge.to);
                }
            }
            for site in &unresolved {
                census.note_unresolved(site, file.language);
            }
            census.note_computed(&facts, &edges, &unresolved);
            census.lineage.note_file(&facts, &edges);
            counted.extend(facts.symbols.iter().map(Counted::of));
        }
        // Inner symbols come first in this order, and whatever holds a used one is needed.
        for symbol in counted.iter().rev() {
            if used_by_other_files.contains(&symbol.id) {
                census.used.insert(symbol.id);
                used_by_other_files.extend(symbol.parent);
            }
            if census.used.contains(&symbol.id) {
                census.used_variants.insert(symbol.variant_key);
                census.used_members.extend(symbol.member_key);
            }
        }
        Ok(census)
    }

    /// Whether a site is bound to it or to a variant of it, or has its name and may mean it.
    pub fn may_be_used(&self, symbol: &Symbol) -> bool {
        if self.used.contains(&symbol.id) || self.used_variants.contains(&variant_key(symbol)) {
            return true;
        }
        let name = symbol.name.as_str();
        let mut languages = self.unknown_names.get(name).into_iter().flatten();
        if languages.any(|other| other.is_prose() || other.can_call(symbol.language)) {
            return true;
        }
        // An alias that we do not know of makes a file of the repository look like a library.
        let Some(parts) = self.library_paths.get(name) else {
            return false;
        };
        let mut folders = paths::parent(&symbol.path).split('/');
        parts.contains(paths::stem(&symbol.path)) || folders.any(|folder| parts.contains(folder))
    }

    /// Whether a member of its name is used on another type, for which its own may stand in.
    pub fn has_used_namesake(&self, member: &Symbol) -> bool {
        self.used_members.contains(&member_key(member))
    }

    /// Gives whether the edge is a use of a definition.
    fn note_edge(&mut self, edge: &Edge) -> bool {
        if edge.file != edge.to.file() && edge.kind != EdgeKind::Documents {
            self.reached_files.insert(edge.to.file());
        }
        if edge.to.is_file() {
            if edge.kind == EdgeKind::References {
                self.modules_used_as_values.push(edge.to.file());
            }
            return false;
        }
        if edge.from.is_route() {
            self.handlers.insert(edge.to);
            return false;
        }
        if edge.kind == EdgeKind::Overrides {
            self.overrides.insert(edge.from);
        }
        if edge.kind != EdgeKind::ImportsName {
            return true;
        }
        if edge.file == edge.to.file() {
            self.export_lines.insert(edge.to, edge.line);
        } else {
            self.imported.insert(edge.to);
        }
        false
    }

    /// A use from inside a symbol would be deleted with it, and so does not count for it.
    fn note_use_within(&mut self, facts: &FileFacts, edge: &Edge) {
        for target in facts.with_holders(edge.to) {
            let mut around_site = facts.with_holders(edge.from);
            if target.lines.contains(edge.line) && around_site.any(|user| user.id == target.id) {
                break;
            }
            self.used.insert(target.id);
        }
    }

    fn note_unresolved(&mut self, site: &UnresolvedSite, language: Language) {
        if let (Unresolved::External { module }, None) = (&site.outcome, site.receiver) {
            let parts = self.library_paths.entry(site.name.clone()).or_default();
            let named = module.split(['/', '.']).filter(|part| !part.is_empty());
            parts.extend(named.map(Name::from));
            return;
        }
        // A code span in a document may be a whole path, such as `Store.open`.
        for name in site.name.split(['.', ':']) {
            let languages = self.unknown_names.entry(name.into()).or_default();
            if !languages.contains(&language) {
                languages.push(language);
            }
        }
    }

    fn note_computed(&mut self, facts: &FileFacts, edges: &[Edge], unresolved: &[UnresolvedSite]) {
        let resolved = edges.iter().map(|edge| (edge.kind, edge.line));
        let sites = resolved.chain(unresolved.iter().map(|site| (site.kind, site.line)));
        let calls = sites.filter(|&(kind, _)| kind == EdgeKind::Calls);
        let mut lines: Vec<_> = calls.map(|(_, line)| line).collect();
        lines.sort_unstable();
        for symbol in &facts.symbols {
            if matches!(symbol.kind, Kind::Constant | Kind::Variable) {
                let next = lines.partition_point(|&line| line < symbol.lines.first);
                if lines
                    .get(next)
                    .is_some_and(|&line| line <= symbol.lines.last)
                {
                    self.computed.insert(symbol.id);
                }
            }
        }
    }
}

impl Counted {
    fn of(symbol: &Symbol) -> Self {
        let is_member = matches!(symbol.kind, Kind::Method | Kind::Property | Kind::Field);
        Self {
            id: symbol.id,
            parent: symbol.parent,
            variant_key: variant_key(symbol),
            member_key: is_member.then(|| member_key(symbol)),
        }
    }
}

/// The same for overloads, and for definitions among which a condition or a build chooses.
fn variant_key(symbol: &Symbol) -> i64 {
    let scope = liveness(symbol.language).variant_scope(&symbol.path);
    let family = symbol.language.family();
    hash(format!("{family:?} {scope}#{}", symbol.title()))
}

fn member_key(symbol: &Symbol) -> i64 {
    hash(format!("{:?} {}", symbol.language.family(), symbol.name))
}
