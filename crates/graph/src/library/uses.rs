//! Finds the repository's uses of a dependency's symbol among the sites that have no edge.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use sliver_model::{FileId, NameForm, Result, Unresolved, UnresolvedSite};

use super::LibraryName;
use crate::{Graph, dotted};

/// Sites by the dotted path of the module or class that their name is taken from.
pub type SitesByOwner = BTreeMap<String, Vec<UnresolvedSite>>;

impl Graph<'_> {
    /// The targets for a name such as `useState` or `jwt.decode` that the repository takes from
    /// libraries, the most used first.
    pub fn library_targets(&self, typed: &str) -> Result<Vec<String>> {
        let typed = dotted(typed.trim());
        let (qualifier, name) = typed.rsplit_once('.').unwrap_or(("", &typed));
        let mut owners: Vec<_> = self.external_sites(name)?.into_iter().collect();
        owners.retain(|(owner, _)| !owner.is_empty() && ends_in(owner, qualifier));
        owners.sort_by_key(|(_, sites)| std::cmp::Reverse(sites.len()));
        let mut targets = Vec::new();
        for (owner, _) in owners {
            targets.push(format!("{owner}#{name}"));
        }
        // What an imported value holds is unknown, as in `z.string`.
        if targets.is_empty() && !qualifier.is_empty() && !self.unknown_members(name)?.is_empty() {
            for module in self.external_sites(qualifier)?.into_keys() {
                if !module.is_empty() {
                    targets.push(format!("{module}#{typed}"));
                }
            }
        }
        Ok(targets)
    }

    pub(super) fn external_sites(&self, name: &str) -> Result<SitesByOwner> {
        let mut by_owner = SitesByOwner::new();
        for site in self.unresolved_named(name)?.iter() {
            if let Unresolved::External { module } = &site.outcome {
                let sites = by_owner.entry(module.to_string()).or_default();
                sites.push(site.clone());
            }
        }
        Ok(by_owner)
    }

    /// The sites of its name on values of unknown type: in the files that use its package, and for
    /// a member of a class in all that are written in their language.
    pub(super) fn possible_library_uses(&self, name: &LibraryName) -> Result<Vec<UnresolvedSite>> {
        let mut sites = self.unknown_members(name.last())?;
        let files: FxHashSet<_> = sites.iter().map(|site| site.from.file()).collect();
        let mut users = FxHashSet::default();
        for &file in &files {
            if self.uses_module(file, &name.module)? {
                users.insert(file);
            }
        }
        if let Some(class) = name.class() {
            let mut naming = self.external_sites(class)?;
            naming.retain(|module, _| is_same_package(module, &name.module));
            let naming = naming.values().flatten().map(|site| site.from.file());
            let mut families = Vec::new();
            for file in naming.chain(users.iter().copied()) {
                families.push(self.file(file)?.language.family());
            }
            for file in files {
                // An instance may be handed to a file that imports nothing of its package.
                let is_class = class.starts_with(char::is_uppercase);
                if is_class && families.contains(&self.file(file)?.language.family()) {
                    users.insert(file);
                }
            }
        }
        sites.retain(|site| users.contains(&site.from.file()));
        Ok(sites)
    }

    fn unknown_members(&self, name: &str) -> Result<Vec<UnresolvedSite>> {
        let mut sites = self.unresolved_named(name)?.to_vec();
        sites.retain(|site| site.is_unknown() && site.form == NameForm::Member);
        Ok(sites)
    }

    fn uses_module(&self, file: FileId, module: &str) -> Result<bool> {
        let is_of_it = |site: &UnresolvedSite| match &site.outcome {
            Unresolved::External { module: other } => is_same_package(other, module),
            Unresolved::Unknown(_) => false,
        };
        Ok(self.unresolved_in(file)?.iter().any(is_of_it))
    }
}

/// Whether one of two modules is the other, or lies in it.
pub fn is_same_package(a: &str, b: &str) -> bool {
    let (outer, inner) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let rest = inner.strip_prefix(outer);
    !outer.is_empty() && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
}

/// Whether the last names of a path are these, in any letter case.
fn ends_in(path: &str, names: &str) -> bool {
    let path = path.to_lowercase();
    let start = path.strip_suffix(&names.to_lowercase());
    names.is_empty() || start.is_some_and(|start| start.is_empty() || start.ends_with(['.', '/']))
}
