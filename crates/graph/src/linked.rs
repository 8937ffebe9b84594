//! A declaration, such as a C prototype, and the definition that stands for it, in a language
//! whose resolver links them.
//!
//! Uses lead to the definition. The declaration has an edge to it, of the kind that an import has.

use sliver_model::{EdgeKind, FileId, Result, Symbol, SymbolId};

use crate::Graph;

impl Graph<'_> {
    /// What a declaration announces: one definition, or one for each build.
    pub fn definitions(&self, symbol: &Symbol) -> Result<Vec<SymbolId>> {
        if !symbol.is_declaration {
            return Ok(Vec::new());
        }
        let mut edges = self.store.edges_from(symbol.id)?;
        edges.retain(|edge| edge.kind == EdgeKind::ImportsName);
        Ok(edges.iter().map(|edge| edge.to).collect())
    }

    /// Whether a file names what it uses of others by declaring that.
    pub fn declares_in_place_of_importing(&self, file: FileId) -> Result<bool> {
        Ok(sliver_languages::links_names(self.file(file)?.language))
    }

    /// The symbols that announce a definition.
    pub fn linked_declarations(&self, symbol: &Symbol) -> Result<Vec<Symbol>> {
        let mut found = Vec::new();
        if !sliver_languages::links_names(symbol.language) {
            return Ok(found);
        }
        for edge in self.edges_to(symbol.id)?.iter() {
            if edge.kind == EdgeKind::ImportsName {
                let user = self.symbol(edge.from)?;
                if user.is_declaration && user.name == symbol.name {
                    found.push(user);
                }
            }
        }
        Ok(found)
    }

    /// The symbol whose uses are this one's: its first definition, or else itself.
    pub fn definition_or_itself(&self, symbol: &Symbol) -> Result<Symbol> {
        match self.definitions(symbol)?.first() {
            Some(&definition) => self.symbol(definition),
            None => Ok(symbol.clone()),
        }
    }

    /// The class or namespace that declares what is defined outside it.
    pub(crate) fn declaring_class(&self, symbol: &Symbol) -> Result<Option<Symbol>> {
        for declaration in self.linked_declarations(symbol)? {
            if let Some(holder) = declaration.parent {
                return self.symbol(holder).map(Some);
            }
        }
        Ok(None)
    }
}
