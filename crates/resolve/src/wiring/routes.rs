//! Makes routes of endpoints: one for each prefix of the endpoint's router.

use rustc_hash::FxHashMap;
use sliver_model::{
    EdgeKind, Name, SymbolId,
    route_path::ANY_METHOD,
    wiring::{
        Effect, EffectTarget, Endpoint, HANDLER_RULE, JoinedWiring, KeyUse, Link, MIDDLEWARE_RULE,
        PathPart, Place, Reach, Route,
    },
};

use super::{
    WiredFile,
    prefixes::{Prefix, RouterTree},
};

#[derive(Default)]
pub struct FileRoutes {
    pub known: Vec<FullRoute>,
    unknown_lines: Vec<u32>,
}

pub struct FullRoute {
    pub id: SymbolId,
    line: u32,
    pub method: Option<Name>,
    pub path: String,
    pub is_page: bool,
    /// The names by which code asks for its URL, with their namespaces.
    pub names: Vec<String>,
    handlers: Vec<SymbolId>,
    middleware: Vec<SymbolId>,
    effects: Vec<Effect>,
}

/// The routes of each file. Where a test mounts one of the product's routers, that gives the product
/// no route.
pub fn of_each(files: &[WiredFile]) -> Vec<FileRoutes> {
    let mut in_product = RouterTree::of(files.iter().filter(|file| !file.is_test));
    let mut with_tests = RouterTree::of(files.iter());
    let mut routes = Vec::new();
    for file in files {
        let tree = if file.is_test {
            &mut with_tests
        } else {
            &mut in_product
        };
        routes.push(of_file(file, tree));
    }
    routes
}

fn of_file<'f>(file: &'f WiredFile, tree: &mut RouterTree<'f>) -> FileRoutes {
    let mut routes = FileRoutes::default();
    for endpoint in &file.wiring.endpoints {
        let prefixes = tree.prefixes(&endpoint.router);
        let PathPart::Known(path) = &endpoint.path else {
            routes.unknown_lines.push(endpoint.line);
            continue;
        };
        if prefixes.has_unknown {
            routes.unknown_lines.push(endpoint.line);
        }
        let first_of_endpoint = routes.known.len();
        for prefix in &prefixes.known {
            let Some(id) = SymbolId::of_route(file.id, routes.known.len()) else {
                routes.unknown_lines.push(endpoint.line);
                break;
            };
            let route = FullRoute::new(id, endpoint, prefix, path);
            let earlier = &mut routes.known[first_of_endpoint..];
            match earlier.iter_mut().find(|other| other.path == route.path) {
                Some(same) => {
                    same.names.extend(route.names);
                    same.middleware.extend(route.middleware);
                }
                None => routes.known.push(route),
            }
        }
    }
    routes.unknown_lines.sort_unstable();
    routes.unknown_lines.dedup();
    routes
}

impl FullRoute {
    fn new(id: SymbolId, endpoint: &Endpoint, prefix: &Prefix, path: &str) -> Self {
        let mut path = prefix.before(endpoint.method.as_ref(), path);
        if path.is_empty() {
            path.push('/');
        }
        let names = endpoint.name.iter();
        Self {
            id,
            line: endpoint.line,
            method: endpoint.method.clone(),
            path,
            is_page: endpoint.is_page,
            names: names
                .map(|name| format!("{}{name}", prefix.namespaces))
                .collect(),
            handlers: endpoint.handlers.clone(),
            middleware: [&prefix.middleware[..], &endpoint.middleware].concat(),
            effects: endpoint.effects.clone(),
        }
    }

    fn place(&self) -> Place {
        Place {
            from: self.id,
            line: self.line,
        }
    }

    fn link(&self, to: SymbolId, rule: &str) -> Link {
        Link {
            place: self.place(),
            to,
            kind: EdgeKind::Calls,
            rule: rule.into(),
        }
    }
}

impl FileRoutes {
    /// Gives the keys that the routes use, which are yet to be joined.
    pub fn add_to(&self, joined: &mut JoinedWiring) -> Vec<KeyUse> {
        let mut key_uses = Vec::new();
        joined.unknown_routes.clone_from(&self.unknown_lines);
        let mut counts = FxHashMap::<String, u32>::default();
        for route in &self.known {
            let method = route.method.as_deref().unwrap_or(ANY_METHOD);
            let name = format!("{method} {}", route.path);
            let count = counts.entry(name.clone()).or_default();
            *count += 1;
            joined.routes.push(Route {
                id: route.id,
                qualified: match *count {
                    1 => name.clone(),
                    ordinal => format!("{name}~{ordinal}"),
                },
                name,
                line: route.line,
            });
            for &handler in &route.handlers {
                joined.links.push(route.link(handler, HANDLER_RULE));
            }
            for &other in &route.middleware {
                if !route.handlers.contains(&other) {
                    joined.links.push(route.link(other, MIDDLEWARE_RULE));
                }
            }
            for Effect { target, rule } in &route.effects {
                match target {
                    EffectTarget::Symbol(to) if route.handlers.contains(to) => {}
                    EffectTarget::Symbol(to) => joined.links.push(route.link(*to, rule)),
                    EffectTarget::Key(key) => key_uses.push(KeyUse {
                        place: route.place(),
                        key: key.clone(),
                        reach: Reach::Every,
                        kind: EdgeKind::Calls,
                        rule: rule.clone(),
                    }),
                }
            }
        }
        key_uses
    }
}
