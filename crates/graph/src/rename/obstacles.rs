//! The reasons for which a rename is refused.

use sliver_languages::{Shape, has_modifier};
use sliver_model::{Def, EdgeKind, Kind, Name, Result, SymbolId, Unresolved, paths};
use sliver_resolve::Outcome;

use super::{
    family::Family,
    named::{Block, Named},
    searched::SearchedFile,
};
use crate::{Graph, UseSite, hierarchy::Towards, users::is_call_or_read, world::IndexWorld};

/// How the names of base types end that ask nothing of their subtypes.
const PLAIN_BASE_ENDINGS: &[&str] = &[
    "Enum",
    "Error",
    "Exception",
    "NamedTuple",
    "Serializable",
    "TypedDict",
    "Warning",
];

pub enum Obstacle {
    /// It is a file, a heading or a route, or its name is written nowhere.
    NotAName,
    /// Its language is indexed by name only.
    NameLevel,
    /// No patch for it could be trusted.
    Unsafe {
        reason: &'static str,
    },
    /// It is declared here, and defined outside the repository.
    OnlyDeclared,
    SameName,
    NotAnIdentifier,
    Reserved,
    /// The language or its standard library looks for something by this name, the old or the new.
    Imposed {
        name: String,
    },
    /// One of the family overrides a member of a library's type, or is named after that type.
    LibraryMember {
        member: SymbolId,
    },
    /// Nothing here uses a method whose class extends a library's.
    LikelyLibraryMember {
        member: SymbolId,
        base: Name,
    },
    /// The new name is defined in the same scope.
    Defined {
        by: SymbolId,
    },
    /// On this line a name would come to mean something else.
    Captured {
        at: UseSite,
    },
    /// The new name would be private, and another package uses it.
    Hidden {
        from: UseSite,
    },
    FileExists {
        path: String,
    },
}

/// What can be told from the definitions. It notes in the family what is only suspected.
pub(super) fn find(world: &IndexWorld, family: &mut Family) -> Result<Option<Obstacle>> {
    if let Some(obstacle) = in_names(family)? {
        return Ok(Some(obstacle));
    }
    let is_announced = |it: &Named| it.symbol.is_declaration && !it.symbol.kind.is_class_like();
    if family.members.iter().all(is_announced)
        && sliver_languages::links_names(family.members[0].symbol.language)
    {
        return Ok(Some(Obstacle::OnlyDeclared));
    }
    let mut may_serve_library = false;
    for member in family.members.iter().filter(|member| member.is_member()) {
        let id = member.symbol.id;
        let mut base = None;
        if may_override(family, member) {
            base = library_base(world, member)?;
        }
        if is_library_member(family, member, base.is_some())? {
            return Ok(Some(Obstacle::LibraryMember { member: id }));
        }
        let Some(base) = base.filter(|base| !is_plain_base(member, base)) else {
            continue;
        };
        // One that says so, and overrides one of ours, is accounted for.
        if is_marked_override(member.def()) {
            continue;
        }
        if member.symbol.kind == Kind::Method && !member.symbol.is_test_case && !is_used(family)? {
            return Ok(Some(Obstacle::LikelyLibraryMember { member: id, base }));
        }
        may_serve_library |= !member.symbol.is_test_case;
    }
    family.may_serve_library = may_serve_library;

    let graph = family.graph;
    for other in Named::all(graph, &family.members[0].symbol, &family.new_name())? {
        for member in &family.members {
            if family.share_a_scope(member, &other)?
                || member.is_linked_by_name() && other.is_linked_by_name()
            {
                return Ok(Some(Obstacle::Defined {
                    by: other.symbol.id,
                }));
            }
        }
    }
    Ok(None)
}

fn in_names(family: &Family) -> Result<Option<Obstacle>> {
    let naming = family.naming;
    for member in &family.members {
        let def = member.def();
        let source = family.graph.source(member.symbol.id.file())?;
        let written = source.text.get(..def.name_span.end() as usize);
        let is_written =
            def.name_span.length > 0 && written.is_some_and(|text| text.ends_with(&family.word));
        if !is_written || !naming.is_identifier(&family.word) {
            return Ok(Some(Obstacle::NotAName));
        }
        if family.to == family.word {
            return Ok(Some(Obstacle::SameName));
        }
        if !naming.is_identifier(&family.to) {
            return Ok(Some(Obstacle::NotAnIdentifier));
        }
        if naming.is_reserved(&family.to, def.kind) {
            return Ok(Some(Obstacle::Reserved));
        }
        let is_class_named = member
            .owner
            .as_ref()
            .is_some_and(|owner| family.contains(owner.id));
        let shape = shape(family.graph, member)?;
        for name in [&family.word, &family.to] {
            if naming.is_imposed(&shape, name) || def.kind == Kind::Constructor && !is_class_named {
                return Ok(Some(Obstacle::Imposed { name: name.clone() }));
            }
        }
    }
    Ok(None)
}

fn shape(graph: &Graph, member: &Named) -> Result<Shape> {
    let signatures = member.definition.interface.signatures(member.def());
    let mut siblings = Vec::new();
    if let Some(owner) = &member.owner {
        siblings.extend(
            graph
                .members(owner)?
                .into_iter()
                .map(|sibling| sibling.name),
        );
    }
    Ok(Shape {
        kind: member.symbol.kind,
        parameter_count: signatures
            .first()
            .map_or(0, |signature| signature.params.len()),
        siblings,
    })
}

/// What shows only once it is known which words change.
pub(super) fn in_edits(family: &Family, files: &[SearchedFile]) -> Result<Option<Obstacle>> {
    let graph = family.graph;
    let naming = family.naming;
    let becomes_private =
        naming.is_private_name(&family.to) && !naming.is_private_name(&family.word);
    let home = &family.members[0];
    for file in files {
        if let Some(path) = family.new_path(file.file.id)
            && !path.eq_ignore_ascii_case(&file.file.path)
            && graph.workspace.root().join(&path).exists()
        {
            return Ok(Some(Obstacle::FileExists { path }));
        }
        let is_foreign = paths::parent(&file.file.path) != paths::parent(&home.symbol.path)
            || file.unit.interface.package != home.definition.interface.package;
        if becomes_private
            && is_foreign
            && !file.file.language.is_prose()
            && let Some(word) = file.words.iter().find(|word| word.edit.is_some())
        {
            let from = graph.place_at(file.file.id, word.line)?;
            return Ok(Some(Obstacle::Hidden { from }));
        }
    }
    Ok(None)
}

/// Whether a member can be one that its class takes over from a supertype.
fn may_override(family: &Family, member: &Named) -> bool {
    let def = member.def();
    if !family.naming.shares_with_supertypes(def)
        || is_private(member)
        || sliver_languages::attaches_members(member.symbol.language)
    {
        return false;
    }
    if family.naming.is_dynamic() {
        return true;
    }
    // A class that marks some of its overrides marks them all.
    let defs = &member.definition.interface.defs;
    let marks_overrides = defs
        .iter()
        .any(|other| other.parent == def.parent && is_marked_override(other));
    !def.is_static && (is_marked_override(def) || !marks_overrides)
}

fn is_marked_override(def: &Def) -> bool {
    def.attributes
        .iter()
        .any(|it| it.name.to_lowercase().ends_with("override"))
}

fn is_library_member(family: &Family, member: &Named, has_library_base: bool) -> Result<bool> {
    let (graph, symbol) = (family.graph, &member.symbol);
    if member.is_embedded() {
        return Ok(family.members.iter().all(Named::is_embedded));
    }
    let overridden = graph.next_in_hierarchy(symbol.id, Towards::Base)?;
    if member.is_attached(Block::OfTrait) {
        return Ok(overridden.is_empty());
    }
    if !has_library_base || !symbol.kind.has_body() || symbol.kind == Kind::Constructor {
        return Ok(false);
    }
    let says_so = is_marked_override(member.def()) || has_modifier(symbol, "override");
    if says_so && overridden.is_empty()
        || sliver_languages::is_standard_name(symbol.language, &symbol.name)
    {
        return Ok(true);
    }
    // It calls a method of its own name on `super`, and that is none of ours.
    let source = graph.source(symbol.id.file())?;
    let body = source.slice(symbol.lines);
    let calls = ["super.", "super()."].map(|receiver| format!("{receiver}{}(", symbol.name));
    Ok(overridden.is_empty() && calls.iter().any(|call| body.contains(call)))
}

/// The name of a supertype of a member's class that is not in the repository.
fn library_base(world: &IndexWorld, member: &Named) -> Result<Option<Name>> {
    let graph = world.graph;
    let Some(owner) = member.owner.as_ref().filter(|_| member.def().is_member) else {
        return Ok(None);
    };
    let mut classes = vec![owner.id];
    classes.extend(graph.hierarchy(&[owner.id], Towards::Base)?);
    let mut found = None;
    for class in classes {
        if !has_unseen_supertype(graph, class)? {
            continue;
        }
        let unit = world.whole_unit(class.file())?;
        for (site, reading) in unit.bodies.sites.iter().zip(world.read(&unit)?.sites) {
            let is_base = matches!(site.kind, EdgeKind::Extends | EdgeKind::Implements)
                && unit.symbol(site.from) == class;
            if is_base && !matches!(reading.outcome, Outcome::Resolved { .. }) {
                if !is_plain_base(member, &reading.name) {
                    return Ok(Some(reading.name));
                }
                found = Some(reading.name);
            }
        }
        // An anonymous class, or one whose base is the result of a call, has no such site.
        let is_enum = graph.symbol(class)?.kind == Kind::Enum;
        if found.is_none()
            && !is_enum
            && graph
                .next_in_hierarchy(member.symbol.id, Towards::Base)?
                .is_empty()
        {
            return Ok(Some("a library's type".into()));
        }
    }
    Ok(found)
}

fn has_unseen_supertype(graph: &Graph, class: SymbolId) -> Result<bool> {
    let Some(definition) = graph.definition(&graph.symbol(class)?)? else {
        return Ok(false);
    };
    Ok(definition.def().supertypes.len() > graph.next_in_hierarchy(class, Towards::Base)?.len())
}

/// Whether a base type has no members to override but those that the prelude knows.
fn is_plain_base(member: &Named, base: &str) -> bool {
    PLAIN_BASE_ENDINGS
        .iter()
        .any(|ending| base.ends_with(ending))
        || sliver_languages::is_standard_name(member.symbol.language, base)
}

fn is_private(member: &Named) -> bool {
    let symbol = &member.symbol;
    symbol.name.starts_with("__") || has_modifier(symbol, "private")
}

/// Whether anything in the repository may call or read one of the family.
fn is_used(family: &Family) -> Result<bool> {
    for member in &family.members {
        let edges = family.graph.edges_to(member.symbol.id)?;
        if edges.iter().any(|edge| is_call_or_read(edge.kind)) {
            return Ok(true);
        }
    }
    let named = family
        .graph
        .unresolved_named(&family.members[0].symbol.name)?;
    Ok(named
        .iter()
        .any(|site| is_call_or_read(site.kind) && matches!(site.outcome, Unresolved::Unknown(_))))
}
