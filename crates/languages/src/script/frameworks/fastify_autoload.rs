//! `@fastify/autoload` registers each file of a folder, with its subfolders as its prefix.
//!
//! A file cannot see who loads it, so it offers itself to the folder above it that has a usual name.

use sliver_model::{
    Space, paths,
    wiring::{PathPart, Router},
};
use sliver_resolve::{ExprRef, Scan};

use super::{
    fastify::{Plugin, prefix_in},
    shared::{
        routers::{mount, path_part},
        values::{call_behind, option},
    },
};

const LIBRARY: &str = "@fastify/autoload";
const FOLDERS: &[&str] = &["routes", "plugins", "modules"];
const INDEX_FILES: &[&str] = &["index.js", "index.ts", "index.mjs", "index.cjs"];

pub fn is_loader<'w>(scan: &mut Scan<'_, 'w>, plugin: ExprRef<'w>) -> bool {
    scan.is_from(plugin, LIBRARY)
}

/// Reads `{ dir: join(__dirname, "routes"), options: { prefix } }`.
pub fn load<'w>(scan: &mut Scan<'_, 'w>, parent: Router, options: Option<ExprRef<'w>>) {
    let Some(folder) = option(scan, options, "dir").and_then(|dir| folder_of(scan, dir)) else {
        return;
    };
    let passed = option(scan, options, "options");
    let prefix = prefix_in(scan, passed);
    // Fastify's command line starts from such a plugin, which no code registers.
    scan.application(parent.clone());
    mount(scan, parent, prefix, router_of(&folder));
}

/// The folder that a `join` names, if only its first part is not written out.
fn folder_of<'w>(scan: &mut Scan<'_, 'w>, dir: ExprRef<'w>) -> Option<String> {
    let join = call_behind(scan, dir)?;
    let mut folder = paths::parent(&scan.unit().path).to_owned();
    for part in join.args.all().skip(1) {
        folder = paths::join(&folder, &scan.text(part)?)?;
    }
    Some(folder)
}

fn router_of(folder: &str) -> Router {
    Router::Named(format!("autoload {folder}").into())
}

pub fn offer_plugin(scan: &mut Scan) {
    let unit = scan.unit();
    let folders = paths::ancestors(&unit.path);
    let Some(top) = folders
        .filter(|it| FOLDERS.contains(&paths::file_name(it)))
        .last()
    else {
        return;
    };
    if !scan.uses_library(LIBRARY) || is_hidden_by_index(scan) {
        return;
    }
    let exported = scan.export(unit, "default");
    let Some(plugin) = exported.and_then(|def| Plugin::of_definition(scan, def)) else {
        return;
    };
    let below = paths::below(paths::parent(&unit.path), top).unwrap_or_default();
    // A folder `_id` stands for a parameter.
    let mut prefix = PathPart::of(Some(
        format!("/{below}")
            .replace("/_", "/:")
            .trim_end_matches('/'),
    ));
    if let Some(own) = unit
        .interface
        .exports
        .get("autoPrefix", Space::VALUE)
        .next()
    {
        prefix = path_part(scan.text(scan.expr(own)));
    }
    plugin.mount(scan, router_of(top), prefix);
}

/// Of a folder with an index file, only that is loaded.
fn is_hidden_by_index(scan: &mut Scan) -> bool {
    let path = &scan.unit().path;
    let mut indexes = INDEX_FILES
        .iter()
        .map(|name| paths::child(paths::parent(path), name));
    paths::stem(path) != "index" && indexes.any(|index| scan.file(&index).is_some())
}
