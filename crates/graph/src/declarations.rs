//! Joins a declaration, such as a C prototype, to the definition that it announces.

use sliver_model::{Result, Symbol, SymbolId};

use crate::Graph;

impl Graph<'_> {
    /// The declarations of a function, to which its calls may be bound.
    pub(crate) fn declarations(&self, symbol: &Symbol) -> Result<Vec<Symbol>> {
        let mut found = self.counterparts(symbol)?;
        // A file that declares a name and defines it too means its own.
        let others = found.iter().filter(|other| !other.is_declaration);
        let self_sufficient: Vec<_> = others.map(|other| other.id.file()).collect();
        found.retain(|other| {
            let file = other.id.file();
            other.is_declaration && (file == symbol.id.file() || !self_sufficient.contains(&file))
        });
        Ok(found)
    }

    /// The definition of what `id` declares, if there is just one. Anything else stands for itself.
    pub(crate) fn defining_symbol(&self, id: SymbolId) -> Result<SymbolId> {
        if sliver_languages::is_typed(self.file(id.file())?.language) {
            return Ok(id);
        }
        let symbol = self.symbol(id)?;
        if !symbol.is_declaration {
            return Ok(id);
        }
        let mut definitions = self.counterparts(&symbol)?;
        definitions.retain(|other| !other.is_declaration);
        if definitions.iter().any(|other| other.path == symbol.path) {
            definitions.retain(|other| other.path == symbol.path);
        }
        match &definitions[..] {
            [definition] => Ok(definition.id),
            _ => Ok(id),
        }
    }

    /// The other functions of its name and class. With types, the resolver has joined them already.
    fn counterparts(&self, symbol: &Symbol) -> Result<Vec<Symbol>> {
        if !symbol.kind.is_callable() || sliver_languages::is_typed(symbol.language) {
            return Ok(Vec::new());
        }
        let name = class_and_name(symbol);
        let mut found = self.store.symbols_qualified(&symbol.name, name)?;
        found.retain(|other| {
            other.id != symbol.id
                && other.kind.is_callable()
                && other.language.can_call(symbol.language)
                && class_and_name(other) == name
        });
        Ok(found)
    }
}

/// The last two parts of a title, since the namespace around them may be written in two ways.
fn class_and_name(symbol: &Symbol) -> &str {
    let title = symbol.title();
    match title.rmatch_indices('.').nth(1) {
        Some((at, _)) => &title[at + 1..],
        None => title,
    }
}
