//! Why a symbol may be needed although no code names it.

use rustc_hash::FxHashSet;
use sliver_languages::{Declared, Offer, Publications, liveness};
use sliver_model::{IndexStatus, Kind, Result, Role, Space, Symbol, SymbolId};

use super::{
    Exemption, census::Census, exports::Exposure, file_facts::FileFacts, lineage::ManagedClasses,
};
use crate::Graph;

pub(super) struct Reasons<'g> {
    census: &'g Census,
    publications: Publications<'g>,
    /// What the entries of packages export.
    published: Exposure,
    /// What the modules export that are passed around whole.
    handed_on: Exposure,
    managed: ManagedClasses,
}

impl<'g> Reasons<'g> {
    pub fn new(graph: &'g Graph, census: &'g Census) -> Result<Self> {
        let catalog = graph.catalog();
        let paths = catalog.iter().map(|file| file.path.as_str());
        let publications = Publications::read(graph, paths)?;
        let entries = publications.entries();
        let entries = entries.filter_map(|path| Some(catalog.readable(path)?.id));
        Ok(Self {
            census,
            published: Exposure::through(graph, entries.collect())?,
            handed_on: Exposure::through(graph, census.modules_used_as_values.clone())?,
            managed: census.lineage.managed_classes(graph)?,
            publications,
        })
    }

    /// The first reason that holds, of which the surer come first.
    pub fn exemption(&self, facts: &FileFacts, symbol: &Symbol) -> Option<Exemption> {
        let census = self.census;
        let declared = Declared {
            symbol,
            owner: symbol.parent.and_then(|id| facts.symbol(id)),
            package: &facts.interface.package,
            exported_as: &facts.export_names(symbol.id),
        };
        let exemption = if symbol.role >= Role::Test {
            Exemption::Test
        } else if symbol.role == Role::Peripheral || facts.file.status == IndexStatus::Generated {
            Exemption::Peripheral
        } else if census.handlers.contains(&symbol.id) {
            Exemption::Handler
        } else if liveness(symbol.language).is_entry_point(&declared) {
            Exemption::Entry
        } else if !sliver_languages::is_typed(symbol.language) {
            Exemption::Untyped
        } else if census.overrides.contains(&symbol.id) || facts.implements_trait(symbol.id) {
            Exemption::Override
        } else if is_decorated(facts, symbol) {
            Exemption::Decorated
        } else if is_data(&declared) {
            Exemption::Field
        } else if self.is_public(facts, &declared) {
            Exemption::Public
        } else if self.may_override_unseen(facts, &declared) {
            Exemption::Override
        } else if self.is_implicit(facts, &declared) {
            Exemption::Implicit
        } else if census.computed.contains(&symbol.id) {
            Exemption::Computed
        } else if census.imported.contains(&symbol.id) {
            Exemption::Imported
        } else {
            return None;
        };
        Some(exemption)
    }

    fn is_public(&self, facts: &FileFacts, declared: &Declared) -> bool {
        let symbol = declared.symbol;
        let is_listed = self.census.export_lines.contains_key(&symbol.id);
        if is_listed && facts.interface.star_names.is_some() {
            return true;
        }
        let is_local = declared.owner.is_some_and(|owner| owner.kind.has_body());
        if is_local || !liveness(symbol.language).is_visible(declared) {
            return false;
        }
        let is_member = declared.owner.is_some();
        let is_offered = match self.publications.offer(&symbol.path, symbol.language) {
            Offer::Nothing => false,
            Offer::Members => is_member,
            Offer::MembersAndTypes => {
                is_member || matches!(symbol.kind, Kind::Interface | Kind::Type)
            }
            Offer::Everything => true,
        };
        is_offered || is_exposed(&self.published, declared)
    }

    /// Whether it may be called as a member of a library's type, or of a type of the same shape.
    fn may_override_unseen(&self, facts: &FileFacts, declared: &Declared) -> bool {
        let symbol = declared.symbol;
        if !matches!(symbol.kind, Kind::Method | Kind::Property) {
            return false;
        }
        let language = symbol.language;
        // Where members are attached, a trait may ask for a static one too.
        let is_only_by_name = facts.def(symbol.id).is_some_and(|def| def.is_static)
            && !sliver_languages::attaches_members(language);
        let is_for_outsiders = liveness(language).is_visible(declared) && !is_only_by_name;
        // A subclass may implement an interface with a method that it inherits.
        let lineage = &self.census.lineage;
        let may_stand_in = sliver_languages::has_duck_typing(language)
            || symbol
                .parent
                .is_some_and(|class| lineage.has_subtypes(class));
        is_member_of(symbol, &self.managed.called)
            || is_for_outsiders && is_member_of(symbol, &self.managed.made_elsewhere)
            || liveness(language).may_fit_library(symbol)
            || may_stand_in && self.census.has_used_namesake(symbol)
    }

    fn is_implicit(&self, facts: &FileFacts, declared: &Declared) -> bool {
        let symbol = declared.symbol;
        let name = symbol.name.as_str();
        let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '#');
        let interface = &facts.interface;
        symbol.kind == Kind::Constructor
            || symbol.is_declaration
            || name == "_"
            || !name.chars().all(is_in_word)
            || sliver_languages::is_used_implicitly(symbol.language, name)
            || liveness(symbol.language).is_used_by_convention(declared)
            || is_part_of_value(declared)
            || is_in_decorator(facts, symbol)
            || is_member_of(symbol, &self.managed.called)
            || symbol.kind == Kind::Class && self.managed.found.contains(&symbol.id)
            || is_exposed(&self.handed_on, declared)
            || interface.globals.has(name, Space::ANY)
            || interface.augmentations.has(name, Space::ANY)
    }
}

fn is_member_of(symbol: &Symbol, classes: &FxHashSet<SymbolId>) -> bool {
    symbol.parent.is_some_and(|class| classes.contains(&class))
}

fn is_exposed(exposure: &Exposure, declared: &Declared) -> bool {
    let id = declared.symbol.id;
    exposure.symbols.contains(&id)
        || exposure.files.contains(&id.file()) && !declared.exported_as.is_empty()
}

/// Whether it has a decorator that may register it.
fn is_decorated(facts: &FileFacts, symbol: &Symbol) -> bool {
    let inert = liveness(symbol.language).inert_attributes();
    let Some(def) = facts.def(symbol.id) else {
        return false;
    };
    def.attributes.iter().any(|attribute| {
        let last_name = attribute.name.rsplit(['.', ':']).next();
        !inert.contains(&last_name.unwrap_or_default())
    })
}

/// Whether it is written in the arguments of a decorator of what holds it.
fn is_in_decorator(facts: &FileFacts, symbol: &Symbol) -> bool {
    let Some(holder) = symbol.parent.and_then(|id| facts.def(id)) else {
        return false;
    };
    !holder.attributes.is_empty()
        && (holder.lines.first..=holder.name_span.line).contains(&symbol.lines.first)
}

/// Whether it is a field, a variant, or a member of a type that only describes a shape.
fn is_data(declared: &Declared) -> bool {
    matches!(declared.symbol.kind, Kind::Field | Kind::Variant)
        || declared.owner.is_some_and(sliver_languages::is_structural)
}

/// Whether it is a function that is put into an object, and so goes wherever that does.
fn is_part_of_value(declared: &Declared) -> bool {
    let symbol = declared.symbol;
    if sliver_languages::attaches_members(symbol.language) {
        return false;
    }
    let is_method = matches!(symbol.kind, Kind::Method | Kind::Property);
    match declared.owner {
        Some(owner) if owner.kind.is_class_like() || owner.kind == Kind::Module => false,
        Some(owner) => is_method || !owner.kind.has_body(),
        None => is_method || symbol.title() != symbol.name,
    }
}
