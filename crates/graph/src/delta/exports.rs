//! What a file offers to its importers, and how that differs between two versions of it.

use std::collections::{BTreeMap, BTreeSet};

use sliver_model::{EdgeKind, Expr, ExprId, Facts, Interface, ModulePath, Name};

use crate::Source;

#[derive(Default)]
pub(super) struct Exports {
    by_name: BTreeMap<Name, Export>,
    /// The modules whose names it passes on wholesale.
    spreads: Vec<Origin>,
    star_names: Option<Vec<Name>>,
    /// The names at its top level, whose coming and going are changes of their own.
    defined: BTreeSet<Name>,
}

struct Export {
    origin: Origin,
    /// Some languages export all that a file imports. What it uses itself is not there for others.
    is_for_itself: bool,
}

#[derive(PartialEq)]
enum Origin {
    Here,
    Module {
        path: ModulePath,
        members: Vec<Name>,
    },
}

impl Exports {
    pub fn of(facts: &Facts, source: &Source) -> Self {
        let interface = &facts.interface;
        let used = used_names(facts, source);
        let mut by_name = BTreeMap::new();
        for field in &interface.exports.fields {
            let origin = origin(interface, field.value);
            let is_for_itself = origin != Origin::Here && used.contains(field.name.as_str());
            by_name.insert(
                field.name.clone(),
                Export {
                    origin,
                    is_for_itself,
                },
            );
        }
        let spreads = interface.exports.spreads.iter();
        let top_level = interface.defs.iter().filter(|def| def.parent.is_none());
        Self {
            by_name,
            spreads: spreads.map(|&spread| origin(interface, spread)).collect(),
            star_names: interface.star_names.clone(),
            defined: top_level
                .flat_map(|def| [def.name.clone(), def.qualified.clone()])
                .collect(),
        }
    }

    /// If importers can tell the two versions apart, the names that `self` has and `new` lacks.
    pub fn changes(&self, new: &Self) -> Option<Vec<Name>> {
        let mut lost = self.differing_from(new);
        let is_changed = !lost.is_empty()
            || !new.differing_from(self).is_empty()
            || self.spreads != new.spreads
            || self.star_names != new.star_names;
        if !is_changed {
            return None;
        }
        lost.retain(|name| !new.by_name.contains_key(name));
        Some(lost)
    }

    /// The names that `other` lacks, or takes from somewhere else.
    fn differing_from(&self, other: &Self) -> Vec<Name> {
        let mut names = Vec::new();
        for (name, export) in &self.by_name {
            let is_same = other
                .by_name
                .get(name)
                .is_some_and(|twin| twin.origin == export.origin);
            let went_with_symbol = self.defined.contains(name) != other.defined.contains(name);
            if !is_same && !export.is_for_itself && !went_with_symbol {
                names.push(name.clone());
            }
        }
        names
    }
}

/// The names at a file's sites, other than at its imports.
fn used_names<'a>(facts: &Facts, source: &'a Source) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    for site in &facts.bodies.sites {
        if matches!(site.kind, EdgeKind::Imports | EdgeKind::ImportsName) {
            continue;
        }
        // In `os.path.join()` only the last name need be a site, so the whole path counts.
        let Some(before) = source.text.get(..site.span.end() as usize) else {
            continue;
        };
        let is_in_path = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '.' | ':');
        let path = &before[before.trim_end_matches(is_in_path).len()..];
        names.extend(path.split(['.', ':']));
    }
    names
}

fn origin(interface: &Interface, mut id: ExprId) -> Origin {
    let mut members = Vec::new();
    // No chain of operands is longer than the list that they are in.
    for _ in 0..interface.exprs.len() {
        id = match interface.expr(id) {
            Expr::Import(path) => {
                return Origin::Module {
                    path: path.clone(),
                    members,
                };
            }
            Expr::Alias(inner) => *inner,
            Expr::FirstFound(alternatives) if !alternatives.is_empty() => alternatives[0],
            Expr::Member(holder, name, _) => {
                members.push(name.clone());
                *holder
            }
            _ => break,
        };
    }
    Origin::Here
}
