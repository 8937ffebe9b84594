//! The shortest ways in which one symbol comes to call another.

use std::collections::{VecDeque, hash_map::Entry};

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{Confidence, Dispatch, EdgeKind, Kind, Result, Symbol, SymbolId};

use crate::{Graph, hierarchy::Towards};

/// A search gives up after this many states, which takes a fraction of a second.
const MAX_STATES: usize = 20_000;
const MAX_PATHS: usize = 3;

/// One step of a call path.
#[derive(Clone, Copy, PartialEq)]
pub struct Hop {
    pub from: SymbolId,
    pub to: SymbolId,
    pub kind: HopKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum HopKind {
    /// `from` calls `to`, or passes it on as a value.
    Call { line: u32 },
    /// A framework runs `to` on behalf of `from`.
    Wired { line: u32 },
    /// `to` is the constructor of `from`.
    Constructor,
    /// `to` overrides `from`.
    Override,
}

/// A symbol that was reached, and which of its overrides may run in its place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    symbol: SymbolId,
    dispatch: Dispatch,
}

/// A hop with the state at one of its ends.
#[derive(Clone, Copy)]
struct Step {
    hop: Hop,
    state: State,
}

/// Which overrides a dispatched call is followed to.
#[derive(Clone, Copy, PartialEq)]
enum Overrides {
    /// Those of the classes that the path has constructed so far, if any fits.
    OfConstructed,
    All,
}

impl State {
    fn direct(symbol: SymbolId) -> Self {
        Self {
            symbol,
            dispatch: Dispatch::Direct,
        }
    }
}

impl Graph<'_> {
    /// The shortest call paths, each with a different last step.
    pub fn call_paths(&self, from: &Symbol, to: &Symbol) -> Result<Vec<Vec<Hop>>> {
        let likely = self.search_paths(from, to, Overrides::OfConstructed)?;
        if !likely.is_empty() {
            return Ok(likely);
        }
        self.search_paths(from, to, Overrides::All)
    }

    fn search_paths(
        &self,
        from: &Symbol,
        to: &Symbol,
        overrides: Overrides,
    ) -> Result<Vec<Vec<Hop>>> {
        let goals: FxHashSet<_> = self.with_contents(to)?.into_iter().collect();
        let mut queue: VecDeque<_> = self
            .with_contents(from)?
            .into_iter()
            .map(State::direct)
            .collect();
        // The step back from each state. There is none from a start.
        let mut way_back: FxHashMap<_, _> = queue.iter().map(|&start| (start, None)).collect();
        let mut paths: Vec<Vec<Hop>> = Vec::new();
        let mut last_callers = FxHashSet::default();
        while let Some(state) = queue.pop_front()
            && way_back.len() < MAX_STATES
            && paths.len() < MAX_PATHS
        {
            let path = path_to(state, &way_back);
            let mut steps = self.steps_from(state)?;
            if overrides == Overrides::OfConstructed {
                self.keep_constructed_overrides(state.symbol, &path, &mut steps)?;
            }
            for Step { hop, state: next } in steps {
                if goals.contains(&hop.to) {
                    if last_callers.insert(hop.from) {
                        paths.push([&path[..], &[hop]].concat());
                    }
                } else if let Entry::Vacant(entry) = way_back.entry(next) {
                    entry.insert(Some(Step { hop, state }));
                    queue.push_back(next);
                }
            }
        }
        Ok(paths)
    }

    fn steps_from(&self, state: State) -> Result<Vec<Step>> {
        let symbol = self.symbol(state.symbol)?;
        let step = |kind, to, dispatch| Step {
            hop: Hop {
                from: symbol.id,
                to,
                kind,
            },
            state: State {
                symbol: to,
                dispatch,
            },
        };
        let mut steps = Vec::new();
        if symbol.kind.is_class_like() {
            for member in self.members(&symbol)? {
                if member.kind == Kind::Constructor {
                    steps.push(step(HopKind::Constructor, member.id, Dispatch::Direct));
                }
            }
        } else if state.dispatch != Dispatch::Direct && symbol.parent.is_some() {
            for id in self.hierarchy(&[symbol.id], Towards::Derived)? {
                if self.can_dispatch(state.dispatch, &symbol, &self.symbol(id)?)? {
                    steps.push(step(HopKind::Override, id, Dispatch::Direct));
                }
            }
        }
        for edge in self.store.edges_from(symbol.id)? {
            // A function that is passed as a value is there to be called.
            let is_passed =
                edge.kind == EdgeKind::References && self.symbol(edge.to)?.kind.has_body();
            if edge.kind == EdgeKind::Calls || is_passed {
                let callee = self.defining_symbol(edge.to)?;
                let line = edge.line;
                let kind = match edge.confidence {
                    Confidence::Rule => HopKind::Wired { line },
                    _ => HopKind::Call { line },
                };
                steps.push(step(kind, callee, edge.dispatch));
            }
        }
        Ok(steps)
    }

    /// Narrows the steps from a method to its overrides in the classes that `path` constructs.
    fn keep_constructed_overrides(
        &self,
        method: SymbolId,
        path: &[Hop],
        steps: &mut Vec<Step>,
    ) -> Result<()> {
        if !steps.iter().any(|step| step.hop.kind == HopKind::Override) {
            return Ok(());
        }
        let name = self.symbol(method)?.name;
        let mut meant = Vec::new();
        for hop in path {
            for class in self.constructed_by(hop.from)? {
                meant.extend(self.inherited(vec![class], &name)?.map(|member| member.id));
            }
        }
        let is_meant =
            |step: &Step| step.hop.kind == HopKind::Override && meant.contains(&step.hop.to);
        if steps.iter().any(is_meant) {
            steps.retain(is_meant);
        }
        Ok(())
    }

    fn constructed_by(&self, caller: SymbolId) -> Result<Vec<Symbol>> {
        let mut classes = Vec::new();
        for edge in self.store.edges_from(caller)? {
            if edge.kind == EdgeKind::Calls {
                let callee = self.symbol(edge.to)?;
                if callee.kind.is_class_like() {
                    classes.push(callee);
                }
            }
        }
        Ok(classes)
    }
}

fn path_to(mut state: State, way_back: &FxHashMap<State, Option<Step>>) -> Vec<Hop> {
    let mut path = Vec::new();
    while let Some(back) = way_back[&state] {
        path.push(back.hop);
        state = back.state;
    }
    path.reverse();
    path
}
