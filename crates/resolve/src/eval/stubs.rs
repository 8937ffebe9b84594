//! Files of declarations that stand beside their sources. The source has the symbol, and the stub
//! gives its type.

use sliver_model::Expr;

use super::Evaluator;
use crate::{DefRef, ExprRef, Unit};

/// How the names of a language's sources and of their stubs end.
#[derive(Clone, Copy)]
pub struct StubFiles {
    pub source_ending: &'static str,
    pub stub_ending: &'static str,
}

impl StubFiles {
    pub fn stub_of(self, source: &str) -> Option<String> {
        let base = source.strip_suffix(self.source_ending)?;
        Some(format!("{base}{}", self.stub_ending))
    }

    pub fn source_of(self, stub: &str) -> Option<String> {
        let base = stub.strip_suffix(self.stub_ending)?;
        Some(format!("{base}{}", self.source_ending))
    }
}

/// The file that goes with another.
#[derive(Clone, Copy)]
pub(super) enum Companion<'w> {
    Stub(&'w Unit),
    Source(&'w Unit),
}

impl<'w> Evaluator<'w> {
    /// The definition that a stub's declaration stands for. Any other stands for itself.
    pub(super) fn in_source(&mut self, def: DefRef<'w>) -> DefRef<'w> {
        match self.companion(def.unit) {
            Some(Companion::Source(source)) => self.namesake_in(source, def).unwrap_or(def),
            _ => def,
        }
    }

    /// The value that a stub declares for a definition, if it gives a type.
    pub(super) fn value_in_stub(&mut self, def: DefRef<'w>) -> Option<ExprRef<'w>> {
        let Companion::Stub(stub) = self.companion(def.unit)? else {
            return None;
        };
        let value = self.namesake_in(stub, def)?.value();
        let written_type = match value.get() {
            Expr::Function(signature) => signature.returns,
            _ => value.id,
        };
        written_type.is_known().then_some(value)
    }

    fn companion(&mut self, unit: &'w Unit) -> Option<Companion<'w>> {
        let files = self.semantics.stub_files()?;
        if let Some(&known) = self.companions.get(&unit.id) {
            return known;
        }
        let companion = if let Some(stub) = files.stub_of(&unit.path) {
            self.file_at(&stub).map(Companion::Stub)
        } else if let Some(source) = files.source_of(&unit.path) {
            self.file_at(&source).map(Companion::Source)
        } else {
            None
        };
        self.companions.insert(unit.id, companion);
        companion
    }

    fn namesake_in(&mut self, unit: &'w Unit, def: DefRef<'w>) -> Option<DefRef<'w>> {
        let parent = match def.parent() {
            Some(parent) => Some(self.namesake_in(unit, parent)?.id),
            None => None,
        };
        let name = &def.get().name;
        self.log_name(unit, name);
        unit.children_named(parent, name).next()
    }
}
