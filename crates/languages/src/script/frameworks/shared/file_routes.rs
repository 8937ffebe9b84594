//! Frameworks whose routes are the paths of files, as those of Next.js, SvelteKit and Nuxt are.

use sliver_model::{
    Space, paths, route_path,
    wiring::{Endpoint, PathPart, Router},
};
use sliver_resolve::{DefRef, Scan};

/// A file's place in a folder of routes.
pub struct RouteFile<'w> {
    pub project: &'w str,
    /// Its path inside the folder.
    pub path: &'w str,
}

impl<'w> RouteFile<'w> {
    /// `folder` is a path from the project's own folder, which holds one of `markers`, or from its
    /// `src`.
    pub fn of(scan: &mut Scan<'_, 'w>, folder: &str, markers: &[&str]) -> Option<Self> {
        let file = scan.unit().path.as_str();
        if !file.contains(folder) {
            return None;
        }
        for project in paths::ancestors(file) {
            let inside = paths::below(file, project)?;
            let inside = inside.strip_prefix("src/").unwrap_or(inside);
            if let Some(path) = paths::below(inside, folder)
                && is_project(scan, project, markers)
            {
                return Some(Self { project, path });
            }
        }
        None
    }

    /// The URL's path for the folder that holds the file.
    pub fn folder_url(&self) -> String {
        url_of(paths::parent(self.path))
    }
}

fn is_project(scan: &mut Scan, folder: &str, markers: &[&str]) -> bool {
    let mut files = markers.iter().map(|marker| paths::child(folder, marker));
    files.any(|file| scan.file(&file).is_some())
}

/// Folders in parentheses only group, and `index` stands for its folder.
pub fn url_of(path: &str) -> String {
    let mut segments = route_path::segments(path);
    segments.retain(|segment| !(segment.starts_with('(') && segment.ends_with(')')));
    segments.pop_if(|last| *last == "index");
    format!("/{}", segments.join("/"))
}

pub fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(rest, _)| rest)
}

/// Adds a route for each export that is named after a method.
pub fn add_exported_methods(scan: &mut Scan, url: Option<&str>) {
    for method in route_path::METHODS {
        add_export(scan, method, Some(method), url);
    }
}

/// Adds a route that an export of the file answers, if there is that export.
pub fn add_export(scan: &mut Scan, name: &str, method: Option<&str>, url: Option<&str>) {
    let route = route_of_export(scan, name, method, url);
    scan.wiring.endpoints.extend(route);
}

pub fn route_of_export(
    scan: &mut Scan,
    name: &str,
    method: Option<&str>,
    url: Option<&str>,
) -> Option<Endpoint> {
    let unit = scan.unit();
    let handler = scan.export(unit, name);
    if handler.is_none() && !unit.interface.exports.has(name, Space::VALUE) {
        return None;
    }
    let mut route = route_at(scan, handler, method, url);
    route.handlers.extend(handler.and_then(DefRef::symbol));
    Some(route)
}

/// A route without handlers, at the line of `def` if that is in this file.
pub fn route_at<'w>(
    scan: &Scan<'_, 'w>,
    def: Option<DefRef<'w>>,
    method: Option<&str>,
    url: Option<&str>,
) -> Endpoint {
    let line = match def {
        Some(def) if def.unit.id == scan.unit().id => scan.place_of(def).line,
        _ => 1,
    };
    let path = PathPart::of(url.map(|url| url.trim_end_matches('/')));
    Endpoint::new(line, Router::Root, method, path)
}
