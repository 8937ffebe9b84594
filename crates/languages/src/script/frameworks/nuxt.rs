//! The server routes of Nuxt and Nitro: `server/api/carts/[id].get.ts` is `GET /api/carts/{id}`.

use sliver_model::route_path::METHODS;
use sliver_resolve::{Rule, Scan};

use super::shared::file_routes::{RouteFile, add_export, url_of, without_extension};

pub const RULE: Rule = Rule {
    libraries: &["nuxt", "nitropack"],
    read,
};

const MARKERS: &[&str] = &[
    "nuxt.config.ts",
    "nuxt.config.js",
    "nuxt.config.mjs",
    "nitro.config.ts",
];

fn read(scan: &mut Scan) {
    for (folder, prefix) in [("server/api", "api/"), ("server/routes", "")] {
        let Some(file) = RouteFile::of(scan, folder, MARKERS) else {
            continue;
        };
        let path = without_extension(file.path);
        let (path, method) = match path.rsplit_once('.') {
            Some((rest, last)) if METHODS.contains(&&*last.to_uppercase()) => (rest, Some(last)),
            _ => (path, None),
        };
        let url = url_of(&format!("{prefix}{path}"));
        add_export(scan, "default", method, Some(&url));
    }
}
