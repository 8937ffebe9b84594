//! Walks of several hops: what a change reaches, and what a symbol rests on.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{EdgeKind, Result, Role, Symbol, SymbolId};

use crate::Graph;

/// A hop with more symbols than this is reported but not followed: nobody can act on what lies
/// beyond it.
const MAX_FOLLOWED: usize = 200;

/// Looking for one symbol's possible users costs about as much as a whole lookup.
const MAX_CHECKED_FOR_GAPS: usize = 60;
/// That cost grows with the namesakes and the unresolved sites of its name, so these are limited too.
const MAX_ROWS_FOR_GAPS: u32 = 3000;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Dependents,
    Dependencies,
}

pub struct Walk {
    pub direction: Direction,
    /// The symbols first reached at each hop.
    pub hops: Vec<Vec<SymbolId>>,
    /// Whether the last hop was not followed because of its size.
    pub is_too_wide: bool,
    /// The symbols whose edges were followed, nearest first.
    followed: Vec<SymbolId>,
}

/// Where a walk may have stopped short.
#[derive(Default)]
pub struct Gaps {
    /// The symbols on the way that have possible users or, for dependencies, unknown calls.
    pub symbols: Vec<Symbol>,
    /// How many more symbols on the way were not checked.
    pub unchecked: usize,
}

/// The names whose possible uses are looked up in one call.
#[derive(Default)]
struct Allowance {
    verdicts: FxHashMap<String, bool>,
    rows: u32,
}

impl Allowance {
    fn admits(&mut self, graph: &Graph, name: &str) -> Result<bool> {
        if let Some(&verdict) = self.verdicts.get(name) {
            return Ok(verdict);
        }
        let left = MAX_ROWS_FOR_GAPS - self.rows;
        let rows = graph.store.rows_named(name, left + 1)?;
        let fits = rows <= left;
        if fits {
            self.rows += rows;
        }
        self.verdicts.insert(name.to_owned(), fits);
        Ok(fits)
    }
}

impl Graph<'_> {
    /// Goes on from the `first` hop out of `origin`, to `depth` hops in all.
    pub fn walk(
        &self,
        origin: &Symbol,
        mut first: Vec<SymbolId>,
        direction: Direction,
        depth: u32,
    ) -> Result<Walk> {
        let contents = self.with_contents(origin)?;
        let mut seen: FxHashSet<_> = contents.iter().copied().collect();
        first.retain(|&id| seen.insert(id));
        let mut walk = Walk {
            direction,
            hops: vec![first],
            is_too_wide: false,
            followed: Vec::new(),
        };
        if !origin.kind.has_body() {
            // The first hop of a class or a file is that of its contents too.
            walk.followed.extend(&contents[1..]);
        }
        for hop in 1..depth as usize {
            let frontier = &walk.hops[hop - 1];
            if frontier.len() > MAX_FOLLOWED {
                walk.is_too_wide = true;
                break;
            }
            let mut next = Vec::new();
            for &id in frontier {
                // Importing a file does not depend on what its top level happens to call.
                if !id.is_file() || origin.id.is_file() {
                    next.extend(self.neighbours(id, direction)?);
                    walk.followed.push(id);
                }
            }
            next.retain(|&id| seen.insert(id));
            if next.is_empty() {
                break;
            }
            walk.hops.push(next);
        }
        Ok(walk)
    }

    fn neighbours(&self, id: SymbolId, direction: Direction) -> Result<Vec<SymbolId>> {
        if direction == Direction::Dependents {
            let users = self.users(&*self.shared_symbol(id)?)?;
            return Ok(users.sites.iter().map(|site| site.from).collect());
        }
        let mut edges = self.store.edges_from(id)?;
        edges.retain(|edge| {
            matches!(
                edge.kind,
                EdgeKind::Calls | EdgeKind::Extends | EdgeKind::Imports
            )
        });
        edges
            .iter()
            .map(|edge| self.defining_symbol(edge.to))
            .collect()
    }

    /// Tests are chosen and listed on their own.
    pub fn drop_tests(&self, walk: &mut Walk) -> Result<()> {
        for hop in &mut walk.hops {
            for id in std::mem::take(hop) {
                if self.role(id)? != Role::Test {
                    hop.push(id);
                }
            }
        }
        Ok(())
    }

    pub fn gaps(&self, walk: &Walk) -> Result<Gaps> {
        let mut gaps = Gaps::default();
        let mut checked = 0;
        let mut allowance = Allowance::default();
        for &id in &walk.followed {
            if id.is_file() || self.role(id)? == Role::Test {
                continue;
            }
            if checked == MAX_CHECKED_FOR_GAPS {
                gaps.unchecked += 1;
                continue;
            }
            checked += 1;
            let symbol = self.symbol(id)?;
            if walk.direction == Direction::Dependents && !allowance.admits(self, &symbol.name)? {
                gaps.unchecked += 1;
                continue;
            }
            let has_gap = match walk.direction {
                Direction::Dependents => self.has_possible_users(&symbol)?,
                Direction::Dependencies => self.unknown_calls(&symbol)? > 0,
            };
            if has_gap {
                gaps.symbols.push(symbol);
            }
        }
        Ok(gaps)
    }
}
