//! What a card says of a function's behaviour, read off its text and its calls.

mod effects;
mod guards;

pub use effects::Effect;
pub use guards::Guard;
use sliver_model::{EdgeKind, Lines, NameForm, Result, Symbol, Unresolved, pattern};

use crate::Graph;

/// Only this many of a function's lines are read, so that a huge one costs no more than a long one.
const MAX_LINES_READ: u32 = 500;

/// The functions and classes with an effect that need no import.
const GLOBALS_WITH_EFFECTS: &[&str] = &[
    "open",
    "fetch",
    "WebSocket",
    "XMLHttpRequest",
    "ProcessBuilder",
];

#[derive(Default)]
pub struct Behaviour {
    /// In the order of the text.
    pub guards: Vec<Guard>,
    pub effects: Vec<Effect>,
    /// The dotted paths of the library functions that it calls.
    pub external: Vec<String>,
}

impl Graph<'_> {
    pub fn behaviour(&self, symbol: &Symbol) -> Result<Behaviour> {
        let mut behaviour = Behaviour::default();
        self.read_external_calls(symbol, &mut behaviour)?;
        if symbol.kind.has_body() {
            let source = self.source(symbol.id.file())?;
            let first = symbol.lines.first;
            let lines = Lines::new(first, symbol.lines.last.min(first + MAX_LINES_READ));
            behaviour.guards = guards::guards_in(&source, lines);
            if source.slice(lines).lines().any(assigns_global) {
                behaviour.effects.push(Effect::GlobalState);
            }
        }
        behaviour.effects.sort_unstable();
        behaviour.effects.dedup();
        behaviour.external.sort();
        behaviour.external.dedup();
        Ok(behaviour)
    }

    fn read_external_calls(&self, symbol: &Symbol, behaviour: &mut Behaviour) -> Result<()> {
        for call in self.unresolved_within(symbol)? {
            if call.kind != EdgeKind::Calls {
                continue;
            }
            let name = call.name.as_str();
            match &call.outcome {
                Unresolved::External { module } if !module.is_empty() => {
                    // A module that is called as a whole gives the call its name.
                    let path = if module == name {
                        name.to_owned()
                    } else {
                        format!("{module}.{name}")
                    };
                    behaviour.effects.extend(Effect::of_call(&path));
                    behaviour.external.push(path);
                }
                _ if call.form == NameForm::Bare && GLOBALS_WITH_EFFECTS.contains(&name) => {
                    behaviour.effects.extend(Effect::of_call(name));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn assigns_global(line: &str) -> bool {
    pattern!(r"^(?:global |(?:globalThis|window|global|process\.env|os\.environ)[.\[][^ ]* = )")
        .is_match(line.trim())
}
