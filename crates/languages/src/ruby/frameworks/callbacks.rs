//! When callbacks run: those of a model where it is saved, and those of a controller around an action.

use sliver_model::SymbolId;
use sliver_resolve::{Decoration, DefRef, Rule, Scan};

use super::{LIBRARIES, option_words};

pub const RULE: Rule = Rule {
    libraries: LIBRARIES,
    read,
};

const SAVING: &[&str] = &["validation", "save", "commit", "save_commit"];

fn read(scan: &mut Scan) {
    for call in scan.calls() {
        let (events, actions): (&[&str], &[&str]) = match call.name.trim_end_matches('!') {
            "save" => (SAVING, &["create", "update"]),
            "create" | "find_or_create_by" | "first_or_create" => (SAVING, &["create"]),
            "update" | "update_attribute" => (SAVING, &["update"]),
            "destroy" => (&["commit"], &["destroy"]),
            "valid?" | "invalid?" => (&["validation"], &[]),
            _ => continue,
        };
        let Some(model) = call.receiver.and_then(|receiver| scan.class_of(receiver)) else {
            continue;
        };
        for callback in callbacks_of(scan, model) {
            let event = match callback.name.split_once('_') {
                Some((_, event)) => event,
                None => "validation",
            };
            let is_due =
                events.contains(&event) || actions.contains(&event.trim_end_matches("_commit"));
            let is_limited = option_words(scan, callback.args, "on").is_some_and(|limits| {
                !actions.is_empty() && !limits.iter().any(|on| actions.contains(&on.as_str()))
            });
            if is_due && !is_limited {
                for method in methods_of(scan, model, callback) {
                    scan.runs(call.place, method, callback.name);
                }
            }
        }
    }
}

/// The methods that a controller runs before, around or after an action.
pub fn filters<'w>(scan: &mut Scan<'_, 'w>, controller: DefRef<'w>, action: &str) -> Vec<SymbolId> {
    let mut filters = Vec::new();
    for callback in callbacks_of(scan, controller) {
        let lists_action = |names: Vec<String>| names.iter().any(|name| name == action);
        let applies = callback.name.ends_with("_action")
            && option_words(scan, callback.args, "only").is_none_or(lists_action)
            && !option_words(scan, callback.args, "except").is_some_and(lists_action);
        if !applies {
            continue;
        }
        let methods = methods_of(scan, controller, callback);
        filters.retain(|earlier| !methods.contains(earlier));
        if !callback.name.starts_with("skip_") {
            filters.extend(methods);
        }
    }
    filters
}

/// Those of its farthest ancestor come first.
fn callbacks_of<'w>(scan: &mut Scan<'_, 'w>, class: DefRef<'w>) -> Vec<Decoration<'w>> {
    let mut callbacks = Vec::new();
    for ancestor in scan.ancestors(class).into_iter().rev() {
        callbacks.extend(scan.decorations_of(ancestor));
    }
    callbacks
}

fn methods_of<'w>(
    scan: &mut Scan<'_, 'w>,
    class: DefRef<'w>,
    callback: Decoration<'w>,
) -> Vec<SymbolId> {
    let mut methods = Vec::new();
    for argument in callback.args.positional() {
        let method = scan
            .text(argument)
            .and_then(|name| scan.member(class, &name));
        methods.extend(method.and_then(DefRef::symbol));
    }
    methods
}
