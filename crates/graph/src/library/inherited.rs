//! A member that one of the repository's classes has from a library: `OwnerRepository.save`.

use sliver_model::{NameForm, Result, Unresolved};

use super::{LibraryDefinition, LibrarySymbol};
use crate::{Graph, Target, dotted};

impl Graph<'_> {
    /// Its uses on that class and its subtypes, if there are any.
    pub fn inherited_from_library(&self, typed: &str) -> Result<Option<LibrarySymbol>> {
        let target = dotted(typed.trim());
        let Some((owner, name)) = target.rsplit_once('.') else {
            return Ok(None);
        };
        let Target::Symbol(class) = self.target(owner)? else {
            return Ok(None);
        };
        let types = self.instance_types(class.id)?;
        let mut uses = Vec::new();
        let mut possible = Vec::new();
        for site in self.unresolved_named(name)?.iter() {
            let is_external = matches!(site.outcome, Unresolved::External { .. });
            match site.receiver {
                Some(receiver) if is_external && types.subtypes.contains(&receiver) => {
                    uses.push(site.into());
                }
                Some(receiver) if types.contains(receiver) => possible.push(site.into()),
                None if !is_external && site.form == NameForm::Member => possible.push(site.into()),
                _ => {}
            }
        }
        if uses.is_empty() {
            return Ok(None);
        }
        self.sort_sites(&mut uses)?;
        self.sort_sites(&mut possible)?;
        Ok(Some(LibrarySymbol {
            target: format!("{}.{name}", class.qualified),
            definition: LibraryDefinition::Inherited,
            uses,
            imports: Vec::new(),
            possible,
        }))
    }
}
