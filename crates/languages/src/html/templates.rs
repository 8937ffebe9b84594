//! The rule for Django and Jinja templates: each is known by its path below `templates/`, and leads
//! to the templates and routes that its tags name.

use sliver_model::wiring::Place;
use sliver_resolve::{Rule, Scan};

use super::jinja;

pub const LIBRARIES: &[&str] = &["django", "flask", "quart", "jinja2", "fastapi", "starlette"];

pub const RULE: Rule = Rule {
    libraries: LIBRARIES,
    read,
};

/// The folders in which these frameworks look for templates.
const FOLDERS: [&str; 2] = ["templates", "jinja2"];

pub fn name_template(scan: &mut Scan, place: Place, name: &str) {
    scan.names_nearest(place, &key(name), "template");
}

fn read(scan: &mut Scan) {
    let unit = scan.unit();
    let mut rest: &str = &unit.path;
    while let Some((folder, inside)) = rest.split_once('/') {
        if FOLDERS.contains(&folder) {
            scan.provides(&key(inside), unit.symbol(None));
        }
        rest = inside;
    }
    for call in scan.calls() {
        let Some(name) = call.args.at(0).and_then(|name| scan.text(name)) else {
            continue;
        };
        match call.name {
            jinja::INCLUDE => name_template(scan, call.place, &name),
            jinja::URL => scan.request_by_name(call.place, None, &name),
            jinja::URL_FOR => scan.request_by_name(call.place, None, &name.replace('.', ":")),
            _ => {}
        }
    }
}

fn key(name: &str) -> String {
    format!("template:{name}")
}
