//! Walks of several hops: what a change reaches, and how one symbol comes to call another.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{EdgeKind, Kind, Result, Symbol, SymbolId};

use crate::{Graph, Users};

/// A hop with more symbols than this is reported, but not followed: nobody can act on what lies beyond it.
const MAX_FOLLOWED: usize = 200;
const MAX_PATH_SEARCH: usize = 20_000;
const MAX_PATHS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Dependents,
    Dependencies,
}

/// One step of a call path.
#[derive(Clone, Copy)]
pub struct Hop {
    pub from: SymbolId,
    pub to: SymbolId,
    /// Where `from` names `to`. Without one, `to` overrides `from` or is its constructor.
    pub line: Option<u32>,
    is_dispatched: bool,
}

impl Graph<'_> {
    /// The users of a symbol and, from outside it, of everything inside it.
    pub fn users_of_whole(&self, symbol: &Symbol) -> Result<Users> {
        let mut users = self.users(symbol)?;
        if !symbol.kind.has_body() {
            let inside: FxHashSet<_> = self.with_contents(symbol)?.into_iter().collect();
            for &member in inside.iter().filter(|&&id| id != symbol.id) {
                for edge in self.store.edges_to(member)? {
                    match edge.kind {
                        EdgeKind::Calls | EdgeKind::References => users.sites.push(edge.into()),
                        EdgeKind::Extends | EdgeKind::Implements
                            if !inside.contains(&edge.from) =>
                        {
                            users.heirs.push(edge.from)
                        }
                        _ => {}
                    }
                }
            }
            users.sites.retain(|site| !inside.contains(&site.from));
        }
        users.docs.extend(self.mentions(symbol)?);
        self.sort_sites(&mut users.sites);
        self.sort_sites(&mut users.docs);
        Ok(users)
    }

    /// The symbols first reached at each hop after `first`, up to `depth` hops in all. The flag says that the last
    /// hop was too wide to follow.
    pub fn spread(
        &self,
        origin: &Symbol,
        first: Vec<SymbolId>,
        direction: Direction,
        depth: u32,
    ) -> Result<(Vec<Vec<SymbolId>>, bool)> {
        let mut seen: FxHashSet<_> = self.with_contents(origin)?.into_iter().collect();
        let mut hops = vec![
            first
                .into_iter()
                .filter(|&id| seen.insert(id))
                .collect::<Vec<_>>(),
        ];
        for _ in 1..depth {
            let frontier = hops
                .last()
                .filter(|frontier| frontier.len() <= MAX_FOLLOWED);
            let Some(frontier) = frontier else {
                return Ok((hops, true));
            };
            let mut next = Vec::new();
            // Importing a file does not depend on what its top level happens to call.
            for &id in frontier
                .iter()
                .filter(|id| !id.is_file() || origin.id.is_file())
            {
                next.extend(
                    self.one_hop(id, direction)?
                        .into_iter()
                        .filter(|&id| seen.insert(id)),
                );
            }
            if next.is_empty() {
                break;
            }
            hops.push(next);
        }
        Ok((hops, false))
    }

    fn one_hop(&self, id: SymbolId, direction: Direction) -> Result<Vec<SymbolId>> {
        Ok(match direction {
            Direction::Dependents => self
                .users(&self.symbol(id)?)?
                .sites
                .into_iter()
                .map(|site| site.from)
                .collect(),
            Direction::Dependencies => {
                let edges = self.store.edges_from(id)?.into_iter();
                edges
                    .filter(|edge| {
                        matches!(
                            edge.kind,
                            EdgeKind::Calls | EdgeKind::Extends | EdgeKind::Imports
                        )
                    })
                    .map(|edge| edge.to)
                    .collect()
            }
        })
    }

    /// The shortest call paths, each with a different last step.
    pub fn call_paths(&self, from: &Symbol, to: &Symbol) -> Result<Vec<Vec<Hop>>> {
        let likely = self.search_paths(from, to, true)?;
        if likely.is_empty() {
            self.search_paths(from, to, false)
        } else {
            Ok(likely)
        }
    }

    /// With `follows_instances`, a dispatched call goes to the classes that the path so far has constructed, if any fits.
    fn search_paths(
        &self,
        from: &Symbol,
        to: &Symbol,
        follows_instances: bool,
    ) -> Result<Vec<Vec<Hop>>> {
        let goals: FxHashSet<_> = self.with_contents(to)?.into_iter().collect();
        let starts = self.with_contents(from)?;
        // How each symbol was reached. One that `super` named is a state of its own, since it is not dispatched.
        let mut reached: FxHashMap<(SymbolId, bool), Option<(Hop, bool)>> =
            starts.iter().map(|&id| ((id, false), None)).collect();
        let mut queue: VecDeque<_> = starts.into_iter().map(|id| (id, false)).collect();
        let mut paths = Vec::new();
        while let Some(state @ (current, is_dispatched)) = queue
            .pop_front()
            .filter(|_| reached.len() < MAX_PATH_SEARCH && paths.len() < MAX_PATHS)
        {
            let earlier = std::iter::successors(reached[&state], |(hop, was_dispatched)| {
                reached[&(hop.from, *was_dispatched)]
            });
            let earlier: Vec<_> = earlier.map(|(hop, _)| hop).collect();
            let mut hops = self.next_hops(current, is_dispatched)?;
            if follows_instances && is_dispatched && hops.iter().any(|hop| hop.line.is_none()) {
                let meant = self.constructed_overrides(current, &earlier)?;
                let is_meant = |hop: &Hop| hop.line.is_none() && meant.contains(&hop.to);
                if hops.iter().any(is_meant) {
                    hops.retain(is_meant);
                }
            }
            for hop in hops {
                if goals.contains(&hop.to) {
                    let path: Vec<_> = earlier.iter().rev().copied().chain([hop]).collect();
                    paths.extend(
                        paths
                            .iter()
                            .all(|other: &Vec<Hop>| {
                                other.last().is_some_and(|last| last.from != current)
                            })
                            .then_some(path),
                    );
                } else if let std::collections::hash_map::Entry::Vacant(entry) =
                    reached.entry((hop.to, hop.is_dispatched))
                {
                    entry.insert(Some((hop, is_dispatched)));
                    queue.push_back((hop.to, hop.is_dispatched));
                }
            }
        }
        Ok(paths)
    }

    /// What a method's name means in each class that a caller on the path constructs.
    fn constructed_overrides(&self, method: SymbolId, path: &[Hop]) -> Result<Vec<SymbolId>> {
        let (name, mut meant) = (self.symbol(method)?.name, Vec::new());
        for hop in path {
            for edge in self
                .store
                .edges_from(hop.from)?
                .into_iter()
                .filter(|edge| edge.kind == EdgeKind::Calls)
            {
                let class = self.symbol(edge.to)?;
                if class.kind.is_class_like() {
                    meant.extend(self.inherited(vec![class], &name)?.map(|member| member.id));
                }
            }
        }
        Ok(meant)
    }

    fn next_hops(&self, from: SymbolId, is_dispatched: bool) -> Result<Vec<Hop>> {
        let implied = |to| Hop {
            from,
            to,
            line: None,
            is_dispatched: false,
        };
        let symbol = self.symbol(from)?;
        let mut hops = Vec::new();
        if symbol.kind.is_class_like() {
            hops.extend(
                self.members(&symbol)?
                    .into_iter()
                    .filter(|member| member.kind == Kind::Constructor)
                    .map(|member| implied(member.id)),
            );
        } else if is_dispatched && symbol.parent.is_some() {
            hops.extend(self.overrides(from, false)?.into_iter().map(implied));
        }
        for edge in self.store.edges_from(from)? {
            // A function that is passed as a value is there to be called.
            if edge.kind == EdgeKind::Calls
                || edge.kind == EdgeKind::References && self.symbol(edge.to)?.kind.has_body()
            {
                hops.push(Hop {
                    from,
                    to: edge.to,
                    line: Some(edge.line),
                    is_dispatched: !self.is_super_call(&edge)?,
                });
            }
        }
        Ok(hops)
    }
}
