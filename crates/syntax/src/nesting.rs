//! Reading a part of a tree inside a scope or a definition, for any extractor.

use sliver_model::DefId;

use crate::{Builder, ScopeKind};

/// The closures get the extractor itself, which a method of its [`Builder`] could not give them.
pub trait Nesting: Sized {
    fn builder(&mut self) -> &mut Builder;

    /// Runs `read` in a scope of its own.
    fn in_block<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.builder().enter(ScopeKind::Block);
        let result = read(self);
        self.builder().leave();
        result
    }

    /// Runs `read` with `def` as the owner of the sites and definitions that it makes.
    fn owned_by<T>(&mut self, def: DefId, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.builder().own(def);
        let result = read(self);
        self.builder().owner = outer;
        result
    }
}
