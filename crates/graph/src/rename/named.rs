//! A definition that has the old name or the new one.

use sliver_model::{Def, Kind, Result, Space, Symbol};

use crate::{Graph, snapshot::Definition};

/// A definition, with what relates it to others.
pub(super) struct Named {
    pub symbol: Symbol,
    pub definition: Definition,
    pub owner: Option<Symbol>,
}

impl Named {
    /// The definitions called `name` that the language of `near` can reach.
    pub fn all(graph: &Graph, near: &Symbol, name: &str) -> Result<Vec<Self>> {
        let mut found = Vec::new();
        for symbol in graph.store.symbols_named(name, u32::MAX)? {
            if symbol.name == name
                && symbol.language.can_call(near.language)
                && let Some(definition) = graph.definition(&symbol)?
            {
                let mut owner = graph.owner(&symbol)?;
                // The body of an enum's constant overrides the members of the enum.
                if let Some(constant) = owner.take_if(|owner| owner.kind == Kind::Variant) {
                    owner = graph.owner(&constant)?;
                }
                found.push(Self {
                    symbol,
                    definition,
                    owner,
                });
            }
        }
        Ok(found)
    }

    pub fn def(&self) -> &Def {
        self.definition.def()
    }

    /// Whether it is reached through a type or an object.
    pub fn is_member(&self) -> bool {
        let is_member_kind = matches!(
            self.symbol.kind,
            Kind::Method | Kind::Property | Kind::Field | Kind::Variant | Kind::Constructor
        );
        let is_in_class = self
            .owner
            .as_ref()
            .is_some_and(|owner| owner.kind.is_class_like());
        is_member_kind || is_in_class || self.is_attached(Block::Any)
    }

    /// Whether it is declared for all files, or for a module elsewhere, and so may add to a namesake.
    pub fn is_ambient(&self) -> bool {
        let is_module_by_path =
            |owner: &Symbol| owner.kind == Kind::Module && owner.signature.contains(['"', '\'']);
        let is_global = self
            .definition
            .interface
            .globals
            .has(&self.symbol.name, Space::ANY);
        !self.is_member() && (is_global || self.owner.as_ref().is_some_and(is_module_by_path))
    }

    /// Whether a linker knows it by its name alone, whichever file it is in.
    pub fn is_linked_by_name(&self) -> bool {
        sliver_languages::links_names(self.symbol.language)
            && matches!(self.symbol.kind, Kind::Function | Kind::Variable)
            && self.symbol.parent.is_none()
            && !self.def().is_static
    }

    /// Whether it lies in a function, outside of which its name means nothing.
    pub fn is_local(&self) -> bool {
        !self.is_member()
            && self
                .owner
                .as_ref()
                .is_some_and(|owner| owner.kind.has_body())
    }

    /// Whether it is a type's own member: no method of a literal, and no part of a trait's `impl`.
    pub fn is_in_type(&self) -> bool {
        self.def().is_member || self.is_attached(Block::Any) && !self.is_attached(Block::OfTrait)
    }

    pub fn is_attached(&self, wanted: Block) -> bool {
        let mut blocks = self.definition.interface.attachments.iter();
        blocks.any(|block| {
            (wanted == Block::Any || block.supertype.is_some())
                && block.members.contains(&self.definition.id)
        })
    }

    /// Whether it is a field that has no name but that of its type.
    pub fn is_embedded(&self) -> bool {
        let def = self.def();
        let supertypes = def
            .parent
            .map(|id| &self.definition.interface.def(id).supertypes);
        def.kind == Kind::Field
            && def.value.is_known()
            && supertypes.is_some_and(|all| all.contains(&def.value))
    }

    /// Its full title without its own name.
    pub fn holder(&self) -> &str {
        let title = self.symbol.full_title();
        title.strip_suffix(&self.symbol.name).unwrap_or(title)
    }
}

/// A kind of [`Attachment`](sliver_model::Attachment).
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Block {
    Any,
    OfTrait,
}
