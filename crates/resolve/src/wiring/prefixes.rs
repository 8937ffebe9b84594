//! Where the paths of each router start, found by following its mounts up to an application.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{
    Name, SymbolId, route_path,
    wiring::{Exemption, Mount, PathPart, Router, RouterSetup, Standing},
};

use super::WiredFile;

/// A router that is mounted in more places than this counts as unknown in the rest.
const MAX_PREFIXES: usize = 32;
/// No application nests its routers deeper.
const MAX_NESTING: usize = 64;

/// All that a router's routes get from it and from the routers above it.
#[derive(Clone, Default, PartialEq)]
pub struct Prefix {
    pub path: String,
    /// Each with a colon after it.
    pub namespaces: String,
    pub middleware: Vec<SymbolId>,
    exemptions: Vec<Exemption>,
    /// How much of `path` an exempt route does without.
    exempt_bytes: usize,
}

impl Prefix {
    /// The full path of a route that has this prefix.
    pub fn before(&self, method: Option<&Name>, path: &str) -> String {
        let full = route_path::join(&self.path, path);
        let rest = full.get(self.exempt_bytes..).unwrap_or_default();
        let is_exempt = self.exemptions.iter().any(|exemption| {
            let pattern = route_path::segments(&exemption.path);
            (exemption.method.is_none() || exemption.method.as_ref() == method)
                && route_path::fit(&pattern, &route_path::segments(rest)).is_some()
        });
        if is_exempt { rest.to_owned() } else { full }
    }
}

#[derive(Clone, Default)]
pub struct Prefixes {
    pub known: Vec<Prefix>,
    /// Whether the router may also stand at a path that is not known.
    pub has_unknown: bool,
}

#[derive(Default)]
struct Node<'f> {
    setups: Vec<&'f RouterSetup>,
    mounts: Vec<&'f Mount>,
    copies: Vec<&'f Router>,
    original: Option<&'f Router>,
}

/// What a router says of itself, with what its original says.
#[derive(Default)]
struct Own<'f> {
    standing: Standing,
    prefixes: Vec<&'f PathPart>,
    namespace: Option<&'f Name>,
    middleware: Vec<SymbolId>,
}

pub struct RouterTree<'f> {
    nodes: FxHashMap<&'f Router, Node<'f>>,
    has_entry: bool,
    above_unknown: FxHashSet<&'f Router>,
    found: FxHashMap<&'f Router, Prefixes>,
    depth: usize,
}

impl<'f> RouterTree<'f> {
    pub fn of(files: impl Iterator<Item = &'f WiredFile>) -> Self {
        let mut nodes = FxHashMap::<&Router, Node>::default();
        let mut has_entry = false;
        for file in files {
            for setup in &file.wiring.routers {
                has_entry |= setup.standing == Standing::Entry && !file.is_test;
                nodes.entry(&setup.router).or_default().setups.push(setup);
            }
            for mount in &file.wiring.mounts {
                if mount.child != mount.parent {
                    nodes.entry(&mount.child).or_default().mounts.push(mount);
                }
            }
            for made in &file.wiring.copies {
                nodes.entry(&made.copy).or_default().original = Some(&made.original);
                let original = nodes.entry(&made.original).or_default();
                if !original.copies.contains(&&made.copy) {
                    original.copies.push(&made.copy);
                }
            }
        }
        Self {
            above_unknown: above_unknown(&nodes),
            nodes,
            has_entry,
            found: FxHashMap::default(),
            depth: 0,
        }
    }

    pub fn prefixes(&mut self, router: &'f Router) -> Prefixes {
        if let Some(found) = self.found.get(router) {
            return found.clone();
        }
        // What a circle of mounts finds when it comes back here.
        self.found.insert(router, Prefixes::default());
        let mut prefixes = Prefixes::default();
        if self.depth < MAX_NESTING {
            self.depth += 1;
            self.collect(router, &mut prefixes);
            self.depth -= 1;
        }
        if prefixes.known.is_empty() && self.own(router).standing != Standing::Alternative {
            prefixes.has_unknown = true;
        }
        self.found.insert(router, prefixes.clone());
        prefixes
    }

    fn collect(&mut self, router: &'f Router, prefixes: &mut Prefixes) {
        let (mounts, copies) = match self.nodes.get(router) {
            Some(node) => (node.mounts.clone(), node.copies.clone()),
            None => Default::default(),
        };
        let own = self.own(router);
        if mounts.is_empty() && copies.is_empty() && self.is_top(router, own.standing) {
            let top = Mount::new(Router::Root, PathPart::EMPTY, router.clone());
            prefixes.add_below(&Prefix::default(), &top, &own);
        }
        for mount in mounts {
            let outer = self.prefixes(&mount.parent);
            prefixes.has_unknown |= outer.has_unknown;
            for prefix in &outer.known {
                prefixes.add_below(prefix, mount, &own);
            }
        }
        for copy in copies {
            let of_copy = self.prefixes(copy);
            prefixes.has_unknown |= of_copy.has_unknown;
            for prefix in of_copy.known {
                prefixes.add(prefix);
            }
        }
    }

    fn is_top(&self, router: &Router, standing: Standing) -> bool {
        match standing {
            Standing::Part => *router == Router::Root,
            Standing::Unclaimed => {
                self.above_unknown.is_empty() || self.above_unknown.contains(router)
            }
            Standing::Alternative => false,
            Standing::PossibleEntry => !self.has_entry,
            Standing::Entry | Standing::Application => true,
        }
    }

    fn own(&self, router: &'f Router) -> Own<'f> {
        let mut own = Own::default();
        let mut next = Some(router);
        for _ in 0..MAX_NESTING {
            let Some(node) = next.and_then(|router| self.nodes.get(router)) else {
                break;
            };
            for setup in &node.setups {
                own.standing = own.standing.max(setup.standing);
                own.prefixes.extend(&setup.prefix);
                own.namespace = own.namespace.or(setup.namespace.as_ref());
                own.middleware.extend(&setup.middleware);
            }
            next = node.original;
        }
        own
    }
}

/// The routers that have a [`Router::Unknown`] somewhere below them.
fn above_unknown<'f>(nodes: &FxHashMap<&'f Router, Node<'f>>) -> FxHashSet<&'f Router> {
    let mut above = FxHashSet::default();
    let mut unvisited = vec![&Router::Unknown];
    while let Some(router) = unvisited.pop() {
        let Some(node) = nodes.get(router) else {
            continue;
        };
        let parents = node.mounts.iter().map(|mount| &mount.parent);
        for outer in parents.chain(node.copies.iter().copied()) {
            if above.insert(outer) {
                unvisited.push(outer);
            }
        }
    }
    above
}

impl Prefixes {
    fn add_below(&mut self, outer: &Prefix, mount: &Mount, own: &Own) {
        let mut own_prefixes = own.prefixes.clone();
        let empty = PathPart::EMPTY;
        if own_prefixes.is_empty() || mount.replaces_prefix {
            own_prefixes = vec![&empty];
        }
        for own_prefix in own_prefixes {
            let (PathPart::Known(first), PathPart::Known(second)) = (&mount.prefix, own_prefix)
            else {
                self.has_unknown = true;
                continue;
            };
            let mut prefix = outer.clone();
            prefix.path = route_path::join(&route_path::join(&outer.path, first), second);
            if !mount.exemptions.is_empty() {
                prefix.exemptions.clone_from(&mount.exemptions);
                prefix.exempt_bytes = prefix.path.trim_end_matches('/').len();
            }
            if let Some(namespace) = mount.namespace.as_ref().or(own.namespace) {
                prefix.namespaces.push_str(namespace);
                prefix.namespaces.push(':');
            }
            prefix.middleware.extend(&mount.middleware);
            prefix.middleware.extend(&own.middleware);
            self.add(prefix);
        }
    }

    fn add(&mut self, prefix: Prefix) {
        if self.known.contains(&prefix) {
            return;
        }
        if self.known.len() == MAX_PREFIXES {
            self.has_unknown = true;
            return;
        }
        self.known.push(prefix);
    }
}
