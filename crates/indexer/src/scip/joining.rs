//! Joins SCIP's occurrences to our definitions and sites, by line and name.

use rustc_hash::{FxHashMap, FxHashSet};
use scip::types::SymbolInformation;
use sliver_model::{Def, DefId, EdgeKind, Expr, FileId, Interface, Kind, Name, Site};
use sliver_resolve::Unit;
use sliver_store::{ScipDocument, ScipSite, ScipTarget};

use super::matching::{MatchedFile, NameOnLine, is_definition, is_local};

/// How many calls and aliases may lie between a site and its name.
const MAX_WRAPPERS: usize = 6;

/// The owner, kind and name of each of a file's sites.
type Written = FxHashSet<(Option<DefId>, EdgeKind, Name)>;

/// Which of our definitions each of SCIP's symbols is.
pub struct Definitions<'m> {
    by_symbol: FxHashMap<SymbolKey<'m>, Definition<'m>>,
    /// The packages that define any of them. All others are libraries.
    own_packages: FxHashSet<&'m str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct SymbolKey<'m> {
    symbol: &'m str,
    /// The only file in which a local symbol is valid.
    scope: Option<FileId>,
}

#[derive(Clone, Copy)]
struct Definition<'m> {
    file: &'m MatchedFile<'m>,
    id: DefId,
}

impl<'m> Definitions<'m> {
    pub fn of(files: &'m [MatchedFile<'m>]) -> Self {
        let mut by_symbol = FxHashMap::default();
        let mut ambiguous = Vec::new();
        for file in files {
            let namesakes = namesakes(&file.unit.interface);
            for (place, occurrences) in &file.occurrences {
                for occurrence in occurrences {
                    let is_parameter = occurrence.symbol.ends_with(')');
                    if is_definition(occurrence)
                        && !is_parameter
                        && let Some(id) = definition_at(&file.unit.interface, &namesakes, place)
                    {
                        let key = SymbolKey::new(file, &occurrence.symbol);
                        if let Some(other) = by_symbol.insert(key, Definition { file, id })
                            && (other.file.unit.id != file.unit.id || other.id != id)
                        {
                            ambiguous.push(key);
                        }
                    }
                }
            }
        }
        let packages = by_symbol.keys().filter_map(|key| package_of(key.symbol));
        let own_packages = packages.collect();
        // rust-analyzer gives one symbol to the namesakes in two examples, say. Our edges then stand.
        for key in ambiguous {
            by_symbol.remove(&key);
        }
        Self {
            own_packages,
            by_symbol,
        }
    }

    /// What the compiler says of one file's sites and of its definitions' supertypes.
    pub fn join(&self, file: &'m MatchedFile<'m>) -> ScipDocument {
        let ours = file.unit.bodies.sites.iter();
        let mut sites: Vec<_> = ours.filter_map(|site| self.join_site(file, site)).collect();
        let written: Written = sites
            .iter()
            .map(|site| (site.from, site.kind, site.name.clone()))
            .collect();
        for information in &file.document.symbols {
            self.add_relationships(file, information, &written, &mut sites);
        }
        ScipDocument {
            hash: file.hash,
            sites,
        }
    }

    fn find(&self, file: &MatchedFile, symbol: &'m str) -> Option<Definition<'m>> {
        self.by_symbol.get(&SymbolKey::new(file, symbol)).copied()
    }

    fn join_site(&self, file: &'m MatchedFile<'m>, site: &Site) -> Option<ScipSite> {
        let place = NameOnLine {
            line: site.span.line,
            name: used_name(&file.unit, site)?,
        };
        let symbol = symbol_used_at(file, &place)?;
        let target = match self.find(file, symbol) {
            Some(definition) => definition.as_target(),
            None => ScipTarget::External {
                package: self.library_of(symbol)?.into(),
            },
        };
        Some(ScipSite {
            from: site.from,
            line: place.line,
            kind: site.kind,
            name: place.name,
            target,
        })
    }

    fn library_of(&self, symbol: &'m str) -> Option<&'m str> {
        package_of(symbol).filter(|package| !self.own_packages.contains(package))
    }

    /// Adds what a symbol implements or overrides, unless a site already says so.
    fn add_relationships(
        &self,
        file: &MatchedFile,
        information: &'m SymbolInformation,
        written: &Written,
        sites: &mut Vec<ScipSite>,
    ) {
        let Some(subtype) = self.find(file, &information.symbol) else {
            return;
        };
        if subtype.file.unit.id != file.unit.id {
            return;
        }
        let from = Some(subtype.id);
        for related in &information.relationships {
            if related.is_implementation
                && let Some(supertype) = self.find(file, &related.symbol)
            {
                let kind = inheritance_kind(subtype.def(), supertype.def());
                if !written.contains(&(from, kind, supertype.def().name.clone())) {
                    sites.push(ScipSite {
                        from,
                        line: subtype.def().lines.first,
                        kind,
                        name: Name::default(),
                        target: supertype.as_target(),
                    });
                }
            }
        }
    }
}

impl<'m> SymbolKey<'m> {
    fn new(file: &MatchedFile, symbol: &'m str) -> Self {
        let scope = is_local(symbol).then_some(file.unit.id);
        Self { symbol, scope }
    }
}

impl<'m> Definition<'m> {
    fn def(self) -> &'m Def {
        self.file.unit.interface.def(self.id)
    }

    fn as_target(self) -> ScipTarget {
        ScipTarget::Symbol {
            path: self.file.unit.path.to_string(),
            hash: self.file.hash,
            def: self.id,
        }
    }
}

/// A symbol is its scheme, package manager, package, version and name, with spaces between.
fn package_of(symbol: &str) -> Option<&str> {
    symbol.split(' ').nth(2)
}

type Namesakes<'i> = FxHashMap<&'i str, Vec<DefId>>;

fn namesakes(interface: &Interface) -> Namesakes<'_> {
    let mut by_name = Namesakes::default();
    for id in interface.def_ids() {
        by_name.entry(&interface.def(id).name).or_default().push(id);
    }
    by_name
}

/// The innermost definition of that name around the line.
fn definition_at(
    interface: &Interface,
    namesakes: &Namesakes,
    place: &NameOnLine,
) -> Option<DefId> {
    let named = namesakes.get(place.name.as_str())?.iter().copied();
    let candidates = named.filter(|&id| interface.def(id).lines.contains(place.line));
    let id = candidates.min_by_key(|&id| interface.def(id).lines.count())?;
    let def = interface.def(id);
    match def.parent {
        // Our edge for `new` goes to the class.
        Some(class) if def.kind == Kind::Constructor => Some(class),
        _ => Some(id),
    }
}

/// One name with two meanings on a line cannot be told apart, so it has none and our edges stand.
fn symbol_used_at<'m>(file: &MatchedFile<'m>, place: &NameOnLine) -> Option<&'m str> {
    let occurrences = file.occurrences.get(place)?.iter();
    let mut uses = occurrences.filter(|occurrence| !is_definition(occurrence));
    let symbol = &uses.next()?.symbol;
    if uses.any(|other| other.symbol != *symbol) {
        return None;
    }
    Some(symbol)
}

/// The name that a site uses. For a renamed import that is the original, which then finds no
/// occurrence.
fn used_name(unit: &Unit, site: &Site) -> Option<Name> {
    let mut expr = site.expr;
    for _ in 0..MAX_WRAPPERS {
        expr = match unit.expr(expr) {
            Expr::Call { callee, .. } | Expr::New { callee, .. } => *callee,
            Expr::Alias(inner) => *inner,
            Expr::FirstFound(alternatives) => *alternatives.last()?,
            Expr::Member(_, name, _) | Expr::Global(name, _) => return Some(name.clone()),
            Expr::Def(def) => return Some(unit.interface.def(*def).name.clone()),
            _ => return None,
        };
    }
    None
}

fn inheritance_kind(subtype: &Def, supertype: &Def) -> EdgeKind {
    if !subtype.kind.is_class_like() {
        EdgeKind::Overrides
    } else if subtype.kind == supertype.kind {
        EdgeKind::Extends
    } else {
        EdgeKind::Implements
    }
}
