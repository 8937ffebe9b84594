//! Views: each is known by its path below `views/`, with dots for slashes.

use sliver_model::wiring::Place;
use sliver_resolve::{CallSite, DefRef, ExprRef, Rule, Scan};

use super::{LARAVEL, is_on_facade};
use crate::php::extract::blade::COMPONENT;

pub const RULE: Rule = Rule {
    libraries: LARAVEL,
    read,
};

/// Where an application keeps the classes of its components.
const COMPONENTS: &str = "App.View.Components";

fn read(scan: &mut Scan) {
    let unit = scan.unit();
    let path = format!("/{}", unit.path);
    if let Some((_, inside)) = path.split_once("/views/") {
        let name = inside.trim_end_matches(".php").trim_end_matches(".blade");
        scan.provides(&key(name), unit.symbol(None));
        if let Some(folder) = name.strip_suffix("/index")
            && folder.starts_with("components/")
        {
            scan.provides(&key(folder), unit.symbol(None));
        }
    }
    for call in scan.calls() {
        if call.name == COMPONENT {
            if let Some(name) = call.args.at(0).and_then(|name| scan.text(name)) {
                component(scan, call.place, &name);
            }
            continue;
        }
        for names in named_views(scan, &call) {
            for name in scan.texts(names).into_iter().flatten() {
                scan.names_nearest(call.place, &key(&name), "view");
            }
        }
    }
}

/// The arguments of a call that name a view, or a list of them.
fn named_views<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> Vec<ExprRef<'w>> {
    let args = call.args;
    let named = match call.name {
        "@extends" | "@include" | "@includeIf" | "@includeFirst" | "@component" => args.at(0),
        "@includeWhen" | "@includeUnless" => args.at(1),
        "@each" => return args.at(0).into_iter().chain(args.at(3)).collect(),
        "Content" => {
            let labels = ["view", "markdown", "html", "text"];
            return labels.iter().filter_map(|one| args.labelled(one)).collect();
        }
        "view" if is_on_facade(scan, call, "Route") => args.at(1),
        "view" | "markdown" | "assertViewIs" if scan.definition(call.callee).is_none() => {
            args.get(0, "view")
        }
        "make" | "first" if is_view_factory(scan, call) => args.at(0),
        _ => None,
    };
    Vec::from_iter(named)
}

fn is_view_factory<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> bool {
    let made_by = call.receiver.and_then(|on| CallSite::of(on, call.place));
    made_by.is_some_and(|maker| maker.name == "view") || is_on_facade(scan, call, "View")
}

/// `<x-forms.text-input>` is the class `Forms\TextInput` if there is one, and otherwise a view.
fn component(scan: &mut Scan, place: Place, tag: &str) {
    let mut full = COMPONENTS.to_owned();
    for part in tag.split('.') {
        full.push('.');
        for word in part.split('-') {
            let mut letters = word.chars();
            full.extend(letters.next().map(|first| first.to_ascii_uppercase()));
            full.extend(letters);
        }
    }
    let (namespace, name) = full.rsplit_once('.').unwrap_or_default();
    let class = scan.imported_class(namespace, name);
    let render = class.and_then(|class| scan.method(class, "render"));
    match render.and_then(DefRef::symbol) {
        Some(render) => scan.runs(place, render, "component"),
        None => scan.names_nearest(place, &key(&format!("components.{tag}")), "view"),
    }
}

fn key(name: &str) -> String {
    format!("view:{}", name.replace('/', "."))
}
