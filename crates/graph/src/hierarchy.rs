//! What a symbol contains and inherits, and which overrides a call can reach.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use sliver_model::{Dispatch, EdgeKind, Kind, Result, Symbol, SymbolId};

use crate::Graph;

/// A search for an inherited member looks at no more types than this, which also ends a cycle.
const MAX_TYPES_SEARCHED: usize = 50;

/// A way to follow inheritance: up to supertypes and overridden methods, or down from them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Towards {
    Base,
    Derived,
}

impl Graph<'_> {
    /// What is declared directly inside a symbol, and the methods that other files attach to it.
    pub fn members(&self, owner: &Symbol) -> Result<Vec<Symbol>> {
        let parent = if owner.id.is_file() {
            None
        } else {
            Some(owner.id)
        };
        let mut members = Vec::new();
        for symbol in self.outline(owner.id.file())?.iter() {
            if symbol.parent == parent {
                members.push(symbol.clone());
            }
        }
        let may_be_type = !owner.kind.has_body() && !owner.id.is_file();
        if may_be_type && sliver_languages::attaches_members(owner.language) {
            members.extend(self.attached_members(owner)?);
        }
        Ok(members)
    }

    /// A method in another file names its type once, in its receiver or on behalf of its `impl`.
    fn attached_members(&self, owner: &Symbol) -> Result<Vec<Symbol>> {
        let mut edges = self.store.edges_to(owner.id)?;
        edges.retain(|edge| edge.file != owner.id.file());
        edges.dedup_by_key(|edge| edge.from);
        let mut members = Vec::new();
        for edge in edges {
            let user = self.symbol(edge.from)?;
            if user.parent.is_none() && attached_type_name(&user) == Some(&owner.name) {
                members.push(user);
            }
        }
        Ok(members)
    }

    /// The symbol that holds this one, or the type in another file that it is attached to.
    pub(crate) fn owner(&self, symbol: &Symbol) -> Result<Option<Symbol>> {
        if let Some(class) = self.declaring_class(symbol)? {
            return Ok(Some(class));
        }
        if let Some(parent) = symbol.parent {
            return self.symbol(parent).map(Some);
        }
        let Some(type_name) = attached_type_name(symbol) else {
            return Ok(None);
        };
        for edge in self.store.edges_from(symbol.id)? {
            if edge.kind == EdgeKind::References {
                let named = self.symbol(edge.to)?;
                if named.name == type_name {
                    return Ok(Some(named));
                }
            }
        }
        Ok(None)
    }

    /// A symbol and all that is declared inside it, with the definitions of what it only declares.
    pub fn with_contents(&self, symbol: &Symbol) -> Result<Vec<SymbolId>> {
        let mut ids = vec![symbol.id];
        let mut definitions = self.definitions(symbol)?;
        for inner in self.outline(symbol.id.file())?.iter() {
            if symbol.id.is_file() || inner.parent.is_some_and(|parent| ids.contains(&parent)) {
                ids.push(inner.id);
                definitions.extend(self.definitions(inner)?);
            }
        }
        definitions.retain(|id| id.file() != symbol.id.file() || !ids.contains(id));
        ids.extend(definitions);
        Ok(ids)
    }

    pub fn supertypes(&self, class: &Symbol) -> Result<Vec<Symbol>> {
        let ids = self.next_in_hierarchy(class.id, Towards::Base)?;
        ids.into_iter().map(|id| self.symbol(id)).collect()
    }

    /// The nearest member of this name in some types or their supertypes.
    pub(crate) fn inherited(&self, mut types: Vec<Symbol>, name: &str) -> Result<Option<Symbol>> {
        let mut next = 0;
        while next < types.len().min(MAX_TYPES_SEARCHED) {
            let members = self.members(&types[next])?;
            if let Some(member) = members.into_iter().find(|member| member.name == name) {
                return Ok(Some(member));
            }
            types.extend(self.supertypes(&types[next])?);
            next += 1;
        }
        Ok(None)
    }

    /// What is one step from a symbol, either way.
    pub(crate) fn neighbours_in_hierarchy(&self, id: SymbolId) -> Result<Vec<SymbolId>> {
        let mut neighbours = self.next_in_hierarchy(id, Towards::Base)?;
        neighbours.extend(self.next_in_hierarchy(id, Towards::Derived)?);
        Ok(neighbours)
    }

    /// One step from a type to its supertypes or subtypes, or from a method to its overrides or
    /// to what it overrides.
    pub(crate) fn next_in_hierarchy(
        &self,
        id: SymbolId,
        towards: Towards,
    ) -> Result<Vec<SymbolId>> {
        self.rows
            .inheritance
            .get_or_load((id, towards), || match towards {
                Towards::Base => {
                    let edges = self.store.inheritance_from(id)?;
                    Ok(edges.iter().map(|edge| edge.to).collect())
                }
                Towards::Derived => {
                    let edges = self.store.inheritance_to(id)?;
                    Ok(edges.iter().map(|edge| edge.from).collect())
                }
            })
    }

    /// All that [`Self::next_in_hierarchy`] leads to from `starts`, nearest first and without them.
    pub(crate) fn hierarchy(&self, starts: &[SymbolId], towards: Towards) -> Result<Vec<SymbolId>> {
        let mut found = starts.to_vec();
        let mut seen: FxHashSet<_> = starts.iter().copied().collect();
        let mut next = 0;
        while let Some(&current) = found.get(next) {
            for id in self.next_in_hierarchy(current, towards)? {
                if seen.insert(id) {
                    found.push(id);
                }
            }
            next += 1;
        }
        Ok(found.split_off(starts.len()))
    }

    /// The types that an instance of `class` can be.
    pub(crate) fn instance_types(&self, class: SymbolId) -> Result<Arc<InstanceTypes>> {
        self.rows.instance_types.get_or_load(class, || {
            let mut subtypes = self.hierarchy(&[class], Towards::Derived)?;
            subtypes.push(class);
            let supertypes = self.hierarchy(&subtypes, Towards::Base)?;
            Ok(Arc::new(InstanceTypes {
                subtypes: subtypes.into_iter().collect(),
                supertypes: supertypes.into_iter().collect(),
            }))
        })
    }

    /// Whether a call of `base` can run `method`, which overrides it.
    pub(crate) fn can_dispatch(
        &self,
        dispatch: Dispatch,
        base: &Symbol,
        method: &Symbol,
    ) -> Result<bool> {
        let receiver = match dispatch {
            Dispatch::Any => return Ok(true),
            Dispatch::Direct => return Ok(false),
            Dispatch::Receiver(receiver) => receiver,
        };
        let class_of = |method: &Symbol| -> Result<_> {
            let declaring = self.declaring_class(method)?;
            Ok(declaring.map(|class| class.id).or(method.parent))
        };
        let class = class_of(method)?;
        if class_of(base)? == Some(receiver) || class == Some(receiver) {
            return Ok(true);
        }
        if let Some(class) = class
            && self.instance_types(class)?.contains(receiver)
        {
            return Ok(true);
        }
        // The edges do not show every type that has a trait, or that satisfies an interface.
        for id in [Some(receiver), base.parent].into_iter().flatten() {
            if self.is_structural(id)? {
                return Ok(true);
            }
        }
        Ok(self.shared_symbol(receiver)?.kind == Kind::Trait)
    }

    /// Whether it is an interface or a protocol that a type can satisfy without saying so.
    pub(crate) fn is_structural(&self, id: SymbolId) -> Result<bool> {
        Ok(sliver_languages::is_structural(&*self.shared_symbol(id)?))
    }
}

/// The types that one object can have, given that it has a certain class.
pub(crate) struct InstanceTypes {
    /// That class and all below it.
    pub subtypes: FxHashSet<SymbolId>,
    /// All that those inherit from. A subtype's mixins are among them, but no sibling class is.
    pub supertypes: FxHashSet<SymbolId>,
}

impl InstanceTypes {
    pub fn contains(&self, class: SymbolId) -> bool {
        self.subtypes.contains(&class) || self.supertypes.contains(&class)
    }
}

/// The `Type` of a symbol that is called `Type.name`.
fn attached_type_name(symbol: &Symbol) -> Option<&str> {
    symbol.title().strip_suffix(&symbol.name)?.strip_suffix('.')
}
