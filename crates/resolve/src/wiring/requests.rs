//! Finds the route that a request leads to. A request that fits several paths equally leads to none.

use rustc_hash::FxHashMap;
use sliver_model::{
    SymbolId,
    route_path::{self, Fit, HOLE},
    wiring::{Address, Request},
};

use super::{
    WiredFile, keep_best, nearness,
    routes::{FileRoutes, FullRoute},
};

/// A URL with any other host is some other service's.
const OWN_HOSTS: [&str; 7] = [
    "localhost",
    "127.0.0.1",
    "0.0.0.0",
    "test",
    "testserver",
    "example.com",
    HOLE,
];

/// A route, by the position of its file and its position there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RouteRef {
    file: usize,
    route: usize,
}

pub struct RouteIndex {
    /// By the last segment that is no parameter, or by the empty one.
    by_segment: FxHashMap<String, Vec<RouteRef>>,
    by_name: FxHashMap<String, Vec<RouteRef>>,
}

/// The path of a requested URL.
struct RequestedPath<'r> {
    path: &'r str,
    /// Whether something that is not known stands before it, which may hold segments too.
    has_unknown_base: bool,
}

struct Candidate<'r> {
    file: &'r WiredFile,
    route: &'r FullRoute,
    /// Whether the request gives the path from its start.
    is_whole: bool,
    fit: Fit,
}

impl RouteIndex {
    pub fn of(routes: &[FileRoutes]) -> Self {
        let mut by_segment = FxHashMap::<String, Vec<RouteRef>>::default();
        let mut by_name = FxHashMap::<String, Vec<RouteRef>>::default();
        for (file, of_file) in routes.iter().enumerate() {
            for (route, full) in of_file.known.iter().enumerate() {
                let reference = RouteRef { file, route };
                let mut segments = full.path.rsplit('/');
                let literal = segments.find(|part| !part.is_empty() && !part.contains('{'));
                let literal = literal.unwrap_or_default().to_owned();
                by_segment.entry(literal).or_default().push(reference);
                for name in &full.names {
                    by_name.entry(name.clone()).or_default().push(reference);
                }
            }
        }
        Self {
            by_segment,
            by_name,
        }
    }

    pub fn routes_for(
        &self,
        request: &Request,
        from: &WiredFile,
        files: &[WiredFile],
        routes: &[FileRoutes],
    ) -> Vec<SymbolId> {
        let mut candidates = Vec::new();
        for reference in self.listed_for(&request.address) {
            let file = &files[reference.file];
            let route = &routes[reference.file].known[reference.route];
            let takes_method = route.method.is_none()
                || request.method.is_none()
                || route.method == request.method;
            if takes_method && (!file.is_test || file.id == from.id) {
                candidates.push(Candidate {
                    file,
                    route,
                    is_whole: true,
                    fit: Fit::default(),
                });
            }
        }
        if let Address::Url(url) = &request.address {
            let Some(requested) = RequestedPath::of(url) else {
                return Vec::new();
            };
            requested.keep_fitting(&mut candidates, from);
        }
        if request.method.is_some() {
            keep_best(&mut candidates, |candidate| {
                candidate.route.method.is_some()
            });
        }
        keep_best(&mut candidates, |candidate| nearness(from, candidate.file));
        let is_one_path = candidates
            .windows(2)
            .all(|pair| pair[0].route.path == pair[1].route.path);
        if !is_one_path && matches!(request.address, Address::Url(_)) {
            return Vec::new();
        }
        candidates.iter().map(|found| found.route.id).collect()
    }

    fn listed_for(&self, address: &Address) -> Vec<RouteRef> {
        let mut listed = Vec::new();
        match address {
            Address::Name(name) => {
                listed.extend(self.by_name.get(name.as_str()).into_iter().flatten())
            }
            Address::Url(url) => {
                for segment in url.split(['/', '?', '#']).chain([""]) {
                    listed.extend(self.by_segment.get(segment).into_iter().flatten());
                }
            }
        }
        listed.sort_unstable();
        listed.dedup();
        listed
    }
}

impl<'r> RequestedPath<'r> {
    /// Gives `None` for the URL of another service, and for text that is no path.
    fn of(url: &'r str) -> Option<Self> {
        let mut path = url.split(['?', '#']).next()?;
        if let Some((_, address)) = path.split_once("://") {
            let (authority, rest) = address.split_at(address.find('/').unwrap_or(address.len()));
            if !OWN_HOSTS.contains(&authority.split(':').next()?) {
                return None;
            }
            path = rest;
        }
        let after_base = path.trim_start_matches(HOLE);
        if after_base.is_empty() {
            return None;
        }
        Some(Self {
            has_unknown_base: after_base.len() < path.len() || !path.starts_with('/'),
            path: after_base,
        })
    }

    fn keep_fitting(&self, candidates: &mut Vec<Candidate>, from: &WiredFile) {
        let segments = route_path::segments(self.path);
        if self.has_unknown_base && !from.is_test {
            candidates.retain(|candidate| !candidate.route.is_page);
        }
        candidates.retain_mut(|candidate| self.measure(&segments, candidate));
        keep_best(candidates, |candidate| {
            (
                candidate.file.id == from.id,
                !candidate.fit.takes_rest(),
                candidate.is_whole,
                candidate.fit.clone(),
                candidate.route.path.ends_with('/') == self.path.ends_with('/'),
            )
        });
    }

    /// Notes how a candidate fits, and says whether it does.
    fn measure(&self, segments: &[&str], candidate: &mut Candidate) -> bool {
        let expected = route_path::segments(&candidate.route.path);
        let mut skipped = vec![0];
        if self.has_unknown_base && expected.len() > segments.len() {
            skipped.push(expected.len() - segments.len());
        }
        for count in skipped {
            let Some(fit) = route_path::fit(&expected[count..], segments) else {
                continue;
            };
            // Parameters alone fit nearly anything, so they count only for a path that is whole.
            let is_plain = !self.has_unknown_base && !fit.takes_rest();
            if fit.has_literal() || is_plain {
                candidate.is_whole = count == 0;
                candidate.fit = fit;
                return true;
            }
        }
        false
    }
}
