//! Events with literal names: `emit` runs the listeners that were added to the same emitter.

use sliver_model::SymbolId;
use sliver_resolve::{CallSite, ExprRef, Rule, Scan, is_within};

use super::shared::values::{function_of, is_function, key_of};

const LIBRARIES: &[&str] = &[
    "events",
    "node:events",
    "eventemitter2",
    "eventemitter3",
    "mitt",
    "nanoevents",
    "tiny-emitter",
    "emittery",
    NEST,
];
/// An application has one emitter of Nest's, wherever it is injected.
const NEST: &str = "@nestjs/event-emitter";

pub const RULE: Rule = Rule {
    libraries: LIBRARIES,
    read,
};

const LISTENING: &[&str] = &["addListener", "on", "once", "prependListener"];
const EMITTING: &[&str] = &["emit", "emitAsync"];

fn read(scan: &mut Scan) {
    for call in scan.calls_named(LISTENING) {
        if let Some(event) = event_of(scan, &call)
            && let Some(listener) = listener_of(scan, &call, call.args.at(1))
        {
            for emitter in emitter_keys(scan, &call) {
                scan.provides(&key(&emitter, &event), listener);
            }
        }
    }
    for decoration in scan.decorations_named(&["OnEvent"]) {
        if let (Some(events), Some(listener)) = (decoration.args.at(0), decoration.def.symbol()) {
            for event in scan.texts(events).into_iter().flatten() {
                scan.provides(&key(NEST, &event), listener);
            }
        }
    }
    for call in scan.calls_named(EMITTING) {
        if let Some(event) = event_of(scan, &call)
            && let Some(emitter) = emitter_keys(scan, &call).first()
        {
            scan.runs_every(call.place, &key(emitter, &event), &format!("event {event}"));
        }
    }
}

fn key(emitter: &str, event: &str) -> String {
    format!("event:{emitter}:{event}")
}

fn event_of<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> Option<String> {
    scan.text(call.args.at(0)?)
}

/// A callback that is no symbol is part of the definition that it stands in.
pub fn listener_of<'w>(
    scan: &mut Scan<'_, 'w>,
    call: &CallSite<'w>,
    listener: Option<ExprRef<'w>>,
) -> Option<SymbolId> {
    let listener = listener?;
    match function_of(scan, listener) {
        None if is_function(scan, listener) => Some(call.place.from),
        found => found,
    }
}

/// The names of the emitter that a call is made on, its own first. An instance of one of the
/// repository's classes also gets the events that the class's bases emit.
fn emitter_keys<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> Vec<String> {
    let Some(emitter) = call.receiver else {
        return Vec::new();
    };
    let is_emitter = |path: &String| LIBRARIES.iter().any(|library| is_within(path, library));
    if let Some(class) = scan.class_of(emitter) {
        if !scan.library_bases(class).iter().any(is_emitter) {
            return Vec::new();
        }
        let classes = scan.ancestors(class);
        return classes.into_iter().map(key_of).collect();
    }
    let Some(path) = scan.library_path(emitter).filter(is_emitter) else {
        return Vec::new();
    };
    let is_injected = path.ends_with("EventEmitter2") && scan.uses_library(NEST);
    if is_injected {
        return vec![NEST.to_owned()];
    }
    // An emitter is told from others as a router is: by where it is made.
    match scan.router(emitter, LISTENING) {
        None => Vec::new(),
        Some(identity) => vec![format!("{identity:?}")],
    }
}
