//! SvelteKit: the methods of a `+server` file, and a page with its `load` functions and `actions`.

use sliver_model::{Expr, SymbolId, paths};
use sliver_resolve::{DefRef, ExprRef, Rule, Scan, Unit};

use super::shared::{
    file_routes::{RouteFile, add_export, add_exported_methods, route_at, without_extension},
    values::function_of,
};

pub const RULE: Rule = Rule {
    libraries: &["@sveltejs/kit"],
    read,
};

const MARKERS: &[&str] = &["package.json", "svelte.config.js"];
/// The files of a page. The first that exists holds its route.
const PAGE_FILES: &[&str] = &[
    "+page.server.ts",
    "+page.server.js",
    "+page.ts",
    "+page.js",
    "+page.svelte",
];

fn read(scan: &mut Scan) {
    let name = paths::file_name(&scan.unit().path);
    if !name.starts_with('+') {
        return;
    }
    let Some(file) = RouteFile::of(scan, "routes", MARKERS) else {
        return;
    };
    let url = file.folder_url();
    if without_extension(name) == "+server" {
        add_exported_methods(scan, Some(&url));
        add_export(scan, "fallback", None, Some(&url));
    } else if PAGE_FILES.contains(&name) || name.starts_with("+page@") {
        read_page(scan, &url);
        read_actions(scan, &url);
    }
}

fn read_page(scan: &mut Scan, url: &str) {
    let own = scan.unit();
    let siblings = PAGE_FILES
        .iter()
        .map(|name| paths::child(paths::parent(&own.path), name));
    let mut files: Vec<&Unit> = siblings.filter_map(|path| scan.file(&path)).collect();
    if files.iter().all(|file| file.id != own.id) {
        files.push(own);
    }
    if files[0].id != own.id {
        return;
    }
    let mut defs = Vec::new();
    for file in files {
        let is_component = file.path.ends_with(".svelte");
        defs.extend(scan.export(file, if is_component { "default" } else { "load" }));
    }
    if let Some(&first) = defs.first() {
        let handlers = defs.into_iter().filter_map(DefRef::symbol).collect();
        add_page_route(scan, first, "GET", url, handlers);
    }
}

/// A form chooses among the actions by its query, so they are the handlers of one route.
fn read_actions(scan: &mut Scan, url: &str) {
    let Some(actions) = scan.export(scan.unit(), "actions") else {
        return;
    };
    let mut handlers: Vec<SymbolId> = Vec::new();
    let object = scan.origin(ExprRef {
        unit: actions.unit,
        id: actions.get().value,
    });
    if let Expr::Record(record) = object.get() {
        for action in &record.fields {
            handlers.extend(function_of(scan, object.at(action.value)));
        }
    } else if actions.unit.id == scan.unit().id {
        // A written type hides the object, but not the methods that it defines.
        let methods = actions.unit.children(Some(actions.id));
        handlers.extend(methods.filter_map(DefRef::symbol));
    }
    add_page_route(scan, actions, "POST", url, handlers);
}

fn add_page_route<'w>(
    scan: &mut Scan<'_, 'w>,
    def: DefRef<'w>,
    method: &str,
    url: &str,
    handlers: Vec<SymbolId>,
) {
    let mut route = route_at(scan, Some(def), Some(method), Some(url));
    route.handlers = handlers;
    route.is_page = true;
    scan.wiring.endpoints.push(route);
}
