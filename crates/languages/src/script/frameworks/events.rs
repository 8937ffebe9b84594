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
            && let Some(emitter) = Emitter::of(scan, &call)
        {
            scan.provides(&key(&emitter.name, &event), listener);
            for base in &emitter.bases {
                scan.provides(&key(&subclasses_of(base), &event), listener);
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
            && let Some(emitter) = Emitter::of(scan, &call)
        {
            // An instance of a class may be one of a subclass, and surely is one of each base.
            let mut reached = vec![subclasses_of(&emitter.name), emitter.name];
            reached.extend(emitter.bases);
            for name in reached {
                scan.runs_every(call.place, &key(&name, &event), &format!("event {event}"));
            }
        }
    }
}

fn key(emitter: &str, event: &str) -> String {
    format!("event:{emitter}:{event}")
}

fn subclasses_of(class: &str) -> String {
    format!("subclasses of {class}")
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

struct Emitter {
    /// That of its class, if the repository defines one, or else of the place where it is made.
    name: String,
    /// The names of the repository's classes above its own.
    bases: Vec<String>,
}

impl Emitter {
    /// The emitter that a call is made on.
    fn of<'w>(scan: &mut Scan<'_, 'w>, call: &CallSite<'w>) -> Option<Self> {
        let emitter = call.receiver?;
        let is_emitter = |path: &String| LIBRARIES.iter().any(|library| is_within(path, library));
        if let Some(class) = scan.class_of(emitter) {
            if !scan.library_bases(class).iter().any(is_emitter) {
                return None;
            }
            let bases = scan.ancestors(class).into_iter().skip(1);
            return Some(Self {
                name: key_of(class),
                bases: bases.map(key_of).collect(),
            });
        }
        let path = scan.library_path(emitter).filter(is_emitter)?;
        let name = if path.ends_with("EventEmitter2") && scan.uses_library(NEST) {
            NEST.to_owned()
        } else {
            // An emitter is told from others as a router is.
            format!("{:?}", scan.router(emitter, LISTENING)?)
        };
        Some(Self {
            name,
            bases: Vec::new(),
        })
    }
}
