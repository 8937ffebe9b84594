//! What a card says of a function's behaviour, read off its text and its calls.

mod effects;
mod guards;

pub use effects::Effect;
pub use guards::Guard;
use sliver_model::{EdgeKind, Lines, NameForm, Result, Symbol, Unresolved, pattern};

use crate::Graph;

/// Only this many of a function's lines are read, so that a huge one costs no more than a long one.
const MAX_LINES_READ: u32 = 500;

/// Global functions with an effect, which no prelude declares.
const UNDECLARED_GLOBALS: &[&str] = &["open", "fetch"];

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
            if call.kind != EdgeKind::Calls || call.form != NameForm::Bare {
                continue;
            }
            match &call.outcome {
                Unresolved::External { module } => {
                    let path = match module.as_str() {
                        "" => call.name.to_string(),
                        module => format!("{module}.{}", call.name),
                    };
                    behaviour.effects.extend(Effect::of_call(&path));
                    behaviour.external.push(path);
                }
                Unresolved::Unknown(_) if UNDECLARED_GLOBALS.contains(&call.name.as_str()) => {
                    behaviour.effects.extend(Effect::of_call(&call.name));
                }
                Unresolved::Unknown(_) => {}
            }
        }
        Ok(())
    }
}

fn assigns_global(line: &str) -> bool {
    pattern!(r"^(?:global |(?:globalThis|window|global|process\.env|os\.environ)[.\[][^ ]* = )")
        .is_match(line.trim())
}
