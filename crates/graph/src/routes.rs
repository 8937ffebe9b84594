//! The routes of an application: which there are, what they run, and which of them reach a symbol.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{
    Confidence, EdgeKind, Name, Result, Role, Symbol, SymbolId,
    wiring::{HANDLER_RULE, MIDDLEWARE_RULE, Place},
};
use sliver_store::UnknownRoutes;

use crate::{Graph, UseSite};

/// How far the search for routes goes, in hops and in symbols. A helper that half the application
/// calls would otherwise cost a walk of that half.
const MAX_HOPS: usize = 8;
const MAX_FOLLOWED: usize = 400;

/// What a route runs.
#[derive(Default)]
pub struct Handlers {
    /// The function first, and then the class that it is called on, if that is another's.
    pub main: Vec<Symbol>,
    pub middleware: Vec<Symbol>,
    /// What else its framework runs for it, such as a view's hooks.
    pub effects: Vec<Symbol>,
}

/// The routes that lead to some code.
#[derive(Default)]
pub struct ReachingRoutes {
    /// Nearest first.
    pub routes: Vec<Symbol>,
    /// Whether the search ended at one of its limits.
    pub is_cut: bool,
    /// For each symbol on the way but the direct users, the one that it leads on to.
    next_steps: FxHashMap<SymbolId, SymbolId>,
}

impl ReachingRoutes {
    /// A shortest way from a route: what it runs first, and on to the code's direct user.
    pub fn chain(&self, route: SymbolId) -> Vec<SymbolId> {
        let step = |id: &SymbolId| self.next_steps.get(id).copied();
        std::iter::successors(step(&route), step).collect()
    }
}

impl Graph<'_> {
    /// Every route, in the order of files and lines.
    pub fn routes(&self) -> Result<Vec<Symbol>> {
        let mut routes = self.store.routes()?;
        routes.sort_by(|a, b| (&a.path, a.lines, a.id).cmp(&(&b.path, b.lines, b.id)));
        Ok(routes)
    }

    /// The endpoints whose full paths are made at run time.
    pub fn unknown_routes(&self) -> Result<Vec<UnknownRoutes>> {
        let mut unknown = self.store.unknown_routes()?;
        unknown.sort_by_key(|one| self.catalog().get(one.file).map(|file| &file.path));
        Ok(unknown)
    }

    pub fn handlers(&self, route: SymbolId) -> Result<Handlers> {
        let mut handlers = Handlers::default();
        for edge in self.store.edges_from(route)? {
            let symbol = self.symbol(edge.to)?;
            match self.store.rule_of(&edge)?.as_deref() {
                Some(HANDLER_RULE) => handlers.main.push(symbol),
                Some(MIDDLEWARE_RULE) => handlers.middleware.push(symbol),
                _ => handlers.effects.push(symbol),
            }
        }
        for list in [
            &mut handlers.main,
            &mut handlers.middleware,
            &mut handlers.effects,
        ] {
            list.sort_by_cached_key(|symbol| (symbol.kind.is_class_like(), symbol.public_id()));
        }
        Ok(handlers)
    }

    /// The routes that call a symbol directly, as their handler or their middleware.
    pub fn routes_of(&self, symbol: SymbolId) -> Result<Vec<Symbol>> {
        let mut routes = Vec::new();
        for edge in self.edges_to(symbol)?.iter() {
            if edge.confidence == Confidence::Rule && edge.from.is_route() {
                routes.push(self.symbol(edge.from)?);
            }
        }
        sort_by_path(&mut routes);
        Ok(routes)
    }

    /// The product's routes that lead to a symbol, whose direct users are given.
    pub fn routes_reaching(&self, symbol: &Symbol, users: &[SymbolId]) -> Result<ReachingRoutes> {
        let mut reaching = ReachingRoutes::default();
        if !self.store.has_routes()? {
            return Ok(reaching);
        }
        let mut seen = FxHashSet::default();
        let mut frontier = users.to_vec();
        frontier.extend(self.routes_of_holder(symbol)?);
        let mut followed = 0;
        for hop in 1.. {
            frontier.retain(|&id| seen.insert(id));
            let mut routes = Vec::new();
            let mut next = Vec::new();
            for id in self.sort_symbols(&frontier)? {
                if id.is_file() || self.role(id)? >= Role::Test {
                    continue;
                }
                if id.is_route() {
                    routes.push(self.symbol(id)?);
                } else if hop == MAX_HOPS || followed == MAX_FOLLOWED {
                    reaching.is_cut = true;
                } else {
                    followed += 1;
                    for runner in self.runners(id)? {
                        if !seen.contains(&runner) {
                            reaching.next_steps.entry(runner).or_insert(id);
                            next.push(runner);
                        }
                    }
                }
            }
            sort_by_path(&mut routes);
            reaching.routes.extend(routes);
            if next.is_empty() {
                break;
            }
            frontier = next;
        }
        Ok(reaching)
    }

    /// What makes a symbol run. Whatever merely names a class does not run what that class uses.
    fn runners(&self, id: SymbolId) -> Result<Vec<SymbolId>> {
        let symbol = self.symbol(id)?;
        let mut sites = self.users(&symbol)?.sites;
        if symbol.kind.is_class_like() {
            sites.retain(|site| site.kind == EdgeKind::Calls);
        }
        let mut runners: Vec<_> = sites.iter().map(|site| site.from).collect();
        runners.extend(self.routes_of_holder(&symbol)?);
        Ok(runners)
    }

    /// A framework calls the hooks and reads the settings of a class that handles a route. A method
    /// that is a handler itself has only its own routes.
    fn routes_of_holder(&self, member: &Symbol) -> Result<Vec<SymbolId>> {
        let mut ids = Vec::new();
        if let Some(class) = member.parent
            && self.routes_of(member.id)?.is_empty()
        {
            ids.extend(self.routes_of(class)?.iter().map(|route| route.id));
        }
        Ok(ids)
    }

    /// The rule of a framework by which a site uses its target, if it is by one.
    pub fn rule_at(&self, site: &UseSite) -> Result<Option<Name>> {
        let Some(to) = site.wired_to else {
            return Ok(None);
        };
        let place = Place {
            from: site.from,
            line: site.line,
        };
        self.rule_between(place, to)
    }

    pub fn rule_between(&self, place: Place, to: SymbolId) -> Result<Option<Name>> {
        self.store.rule_between(place, to)
    }
}

/// The method and the path that a route's name is made of.
pub fn method_and_path(route: &Symbol) -> (&str, &str) {
    route.name.split_once(' ').unwrap_or_default()
}

fn sort_by_path(routes: &mut [Symbol]) {
    routes.sort_by_cached_key(|route| {
        let (method, path) = method_and_path(route);
        (
            route.role,
            path.to_owned(),
            method.to_owned(),
            route.path.clone(),
        )
    });
}
