//! Joins the [`Wiring`] of all files: endpoints to their prefixes, requests to routes, and the uses
//! of keys to their providers. The result depends on paths, and never on the order of indexing.

mod keys;
mod prefixes;
mod requests;
mod routes;

use std::cell::OnceCell;

use keys::Keys;
use requests::RouteIndex;
use routes::FileRoutes;
use sliver_model::{
    EdgeKind, FileId, RelPath, paths,
    wiring::{JoinedWiring, Link, REQUEST_RULE, Wiring},
};

pub struct WiredFile {
    pub id: FileId,
    pub path: RelPath,
    pub is_test: bool,
    pub wiring: Wiring,
}

/// The wiring of a repository. Each of its tables is made when a file first needs it.
pub struct Join<'f> {
    files: &'f [WiredFile],
    keys: OnceCell<Keys<'f>>,
    /// In the order of `files`.
    routes: OnceCell<Vec<FileRoutes>>,
    route_index: OnceCell<RouteIndex>,
}

impl<'f> Join<'f> {
    pub fn new(files: &'f mut [WiredFile]) -> Self {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Self {
            files,
            keys: OnceCell::new(),
            routes: OnceCell::new(),
            route_index: OnceCell::new(),
        }
    }

    pub fn files(&self) -> &'f [WiredFile] {
        self.files
    }

    /// What the wiring of the file at this position of [`Self::files`] comes to.
    pub fn joined(&self, position: usize) -> JoinedWiring {
        let file = &self.files[position];
        let mut joined = JoinedWiring {
            links: file.wiring.links.clone(),
            ..JoinedWiring::default()
        };
        let mut key_uses_of_routes = Vec::new();
        if !file.wiring.endpoints.is_empty() {
            key_uses_of_routes = self.routes()[position].add_to(&mut joined);
        }
        for key_use in file.wiring.key_uses.iter().chain(&key_uses_of_routes) {
            let keys = self.keys.get_or_init(|| Keys::of(self.files));
            joined.links.extend(keys.links(file, key_use));
        }
        for request in &file.wiring.requests {
            let routes = self.routes();
            let index = self.route_index.get_or_init(|| RouteIndex::of(routes));
            for route in index.routes_for(request, file, self.files, routes) {
                joined.links.push(Link {
                    place: request.place,
                    to: route,
                    kind: EdgeKind::Calls,
                    rule: REQUEST_RULE.into(),
                });
            }
        }
        joined.links.retain(|link| link.place.from != link.to);
        joined.links.sort();
        joined.links.dedup_by_key(|link| (link.place, link.to));
        joined
    }

    fn routes(&self) -> &[FileRoutes] {
        self.routes.get_or_init(|| routes::of_each(self.files))
    }
}

/// How near one file is to another. A file is nearest to itself.
fn nearness(from: &WiredFile, to: &WiredFile) -> usize {
    if from.id == to.id {
        return usize::MAX;
    }
    paths::shared_depth(&from.path, &to.path)
}

/// Keeps the items that have the greatest key.
fn keep_best<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    if let Some(best) = items.iter().map(&key).max() {
        items.retain(|item| key(item) == best);
    }
}
