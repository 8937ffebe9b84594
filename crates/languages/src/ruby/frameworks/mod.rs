//! The rules of Rails, one in each file. What its macros define is the extractor's matter.

mod callbacks;
mod jobs;
mod requests;
mod resources;
mod routes;
mod views;

pub use routes::is_routing_word;
use sliver_model::paths;
use sliver_resolve::{Arguments, DefRef, Rule, Scan, global_key};

use super::inflection::camelized;

pub const LIBRARIES: &[&str] = &["rails", "railties"];

pub static RULES: &[Rule] = &[
    callbacks::RULE,
    jobs::RULE,
    requests::RULE,
    routes::RULE,
    views::RULE,
];

/// What is left of a path below a folder of `app`.
pub fn below_app<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let app = paths::ancestors(path).find(|above| {
        paths::file_name(above) == folder && paths::file_name(paths::parent(above)) == "app"
    })?;
    paths::below(path, app)
}

pub fn is_routes_file(path: &str) -> bool {
    let mut places = paths::ancestors(path).chain(path.strip_suffix(".rb"));
    places.any(|place| {
        paths::file_name(place) == "routes" && paths::file_name(paths::parent(place)) == "config"
    })
}

/// The class that a route calls `admin/users`.
fn controller<'w>(scan: &mut Scan<'_, 'w>, name: &str) -> Option<DefRef<'w>> {
    let plain = camelized(&format!("{name}_controller"));
    // The usual acronyms of an application's inflections.
    let spellings = [
        plain.clone(),
        plain.replace("Api", "API"),
        plain.replace("Oauth", "OAuth"),
    ];
    spellings
        .iter()
        .find_map(|path| scan.class_at(&global_key::constant("", path)))
}

/// The words that a keyword argument gives, alone or in a list.
fn option_words<'w>(
    scan: &mut Scan<'_, 'w>,
    args: Arguments<'w>,
    label: &str,
) -> Option<Vec<String>> {
    let given = scan.texts(args.labelled(label)?);
    Some(given.into_iter().flatten().collect())
}
