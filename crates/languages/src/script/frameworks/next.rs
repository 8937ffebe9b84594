//! Next.js: `app/**/route.ts` and `page.tsx`, and the files of `pages`, with the config's `basePath`.

use sliver_model::{paths, route_path};
use sliver_resolve::{ExprRef, Rule, Scan};

use super::shared::{
    file_routes::{
        RouteFile, add_export, add_exported_methods, route_of_export, url_of, without_extension,
    },
    values::call_behind,
};

pub const RULE: Rule = Rule {
    libraries: &["next"],
    read,
};

const CONFIGS: &[&str] = &["next.config.js", "next.config.mjs", "next.config.ts"];
const MARKERS: &[&str] = &[
    "package.json",
    "next.config.js",
    "next.config.mjs",
    "next.config.ts",
];
/// How many calls such as `withPlugin(config)` are looked through.
const MAX_WRAPPERS: usize = 6;

fn read(scan: &mut Scan) {
    let name = paths::file_name(&scan.unit().path);
    if !matches!(paths::extension(name), "js" | "jsx" | "ts" | "tsx") {
        return;
    }
    if let Some(file) = RouteFile::of(scan, "app", MARKERS) {
        read_app_file(scan, &file, without_extension(name));
    } else if let Some(file) = RouteFile::of(scan, "pages", MARKERS) {
        read_page(scan, &file, without_extension(name));
    }
}

fn read_app_file(scan: &mut Scan, file: &RouteFile, name: &str) {
    // Private folders, slots and interceptions have no paths of their own.
    let is_hidden = |folder: &str| folder.starts_with(['_', '@']) || folder.starts_with("(.");
    if !matches!(name, "route" | "page") || file.path.split('/').any(is_hidden) {
        return;
    }
    let url = with_base_path(scan, file, &file.folder_url());
    if name == "route" {
        add_exported_methods(scan, url.as_deref());
    } else {
        add_page(scan, url.as_deref());
    }
}

fn read_page(scan: &mut Scan, file: &RouteFile, name: &str) {
    // `_app` is no page, and neither is `list.test`.
    if name.starts_with('_') || name.contains('.') && !name.contains('[') {
        return;
    }
    // Other frameworks have a folder `pages` too, and may share a repository with Next.js.
    if !scan.declares_library("next") && config_of(scan, file).is_none() {
        return;
    }
    let url = with_base_path(scan, file, &url_of(without_extension(file.path)));
    if file.path.starts_with("api/") {
        add_export(scan, "default", None, url.as_deref());
    } else {
        add_page(scan, url.as_deref());
    }
}

fn add_page(scan: &mut Scan, url: Option<&str>) {
    if let Some(mut page) = route_of_export(scan, "default", Some("GET"), url) {
        let loader = scan.export(scan.unit(), "getServerSideProps");
        page.handlers.extend(loader.and_then(|def| def.symbol()));
        page.is_page = true;
        scan.wiring.endpoints.push(page);
    }
}

/// Gives `None` if the config has a `basePath` that is not known.
fn with_base_path(scan: &mut Scan, file: &RouteFile, url: &str) -> Option<String> {
    let base = config_of(scan, file).and_then(|config| scan.field(config, "basePath"));
    match base {
        Some(base) => Some(route_path::join(&scan.text(base)?, url)),
        None => Some(url.to_owned()),
    }
}

fn config_of<'w>(scan: &mut Scan<'_, 'w>, file: &RouteFile) -> Option<ExprRef<'w>> {
    let mut paths = CONFIGS.iter().map(|name| paths::child(file.project, name));
    let unit = paths.find_map(|path| scan.file(&path))?;
    let mut config = scan.default_export(unit)?;
    for _ in 0..MAX_WRAPPERS {
        match call_behind(scan, config).and_then(|wrapper| wrapper.args.at(0)) {
            Some(wrapped) => config = wrapped,
            None => break,
        }
    }
    Some(config)
}
