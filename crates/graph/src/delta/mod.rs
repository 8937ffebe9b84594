//! The symbols that a git diff changes, and what uses them in the working tree.

mod compare;
mod exports;
mod revisions;
mod spelling;
mod version;

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use sliver_model::{Name, RelPath, Result, Role, Symbol};

use crate::{Graph, UseList, UseSite, Users, remainder::Subject};

pub struct Change {
    pub kind: ChangeKind,
    /// As it is after the change, or as it was before its deletion. Its id is valid only if
    /// `is_current`.
    pub symbol: Symbol,
    /// Whether the working tree has a symbol of this path and name.
    pub is_current: bool,
    /// How much text there is to read, without that of inner symbols.
    pub bytes: usize,
    /// It is `None` where nobody can feel the change, as with a test case.
    pub uses: Option<UseList>,
}

#[derive(Clone, PartialEq)]
pub enum ChangeKind {
    Deleted,
    /// Both are whole, however long they are.
    Signature {
        before: String,
        after: String,
    },
    /// What a file offers to its importers, apart from the symbols that came and went.
    Exports {
        lost: Vec<Name>,
    },
    Moved {
        from: RelPath,
    },
    Body,
    /// The lines of a source file that lie outside its symbols.
    TopLevel,
    Added,
}

impl ChangeKind {
    /// Whether code that uses the symbol may have to change too.
    pub fn is_breaking(&self) -> bool {
        !matches!(self, Self::Body | Self::TopLevel | Self::Added)
    }

    /// Lower is riskier.
    fn order(&self) -> u8 {
        match self {
            Self::Deleted => 0,
            Self::Signature { .. } => 1,
            Self::Exports { .. } => 2,
            Self::Moved { .. } => 3,
            Self::Body | Self::TopLevel => 4,
            Self::Added => 5,
        }
    }

    /// Whether all that is inside the symbol has changed in the same way.
    fn covers_contents(&self) -> bool {
        matches!(self, Self::Deleted | Self::Moved { .. } | Self::Added)
    }
}

impl Change {
    /// The sites that may feel it. Possible ones count only if it may have broken them.
    pub fn affected_sites(&self) -> impl Iterator<Item = &UseSite> {
        let mut lists = Vec::new();
        if let Some(uses) = &self.uses {
            lists.push(&uses.sure.sites);
            if self.kind.is_breaking() {
                lists.push(&uses.remainder.possible);
            }
        }
        lists.into_iter().flatten()
    }

    fn dependent_count(&self) -> usize {
        let derived = self.uses.as_ref().map_or(0, |uses| uses.sure.derived.len());
        self.affected_sites().count() + derived
    }

    /// Whether it is gone from a place where something may still look for it.
    fn is_still_named(&self) -> bool {
        let has_left = match self.kind {
            ChangeKind::Deleted => true,
            // The members of a moved class go on being reached through it.
            ChangeKind::Moved { .. } => self.symbol.id.is_file(),
            _ => false,
        };
        has_left
            && self
                .uses
                .as_ref()
                .is_some_and(|uses| !uses.remainder.possible.is_empty())
    }
}

impl Graph<'_> {
    /// Riskiest first. Without `head`, the working tree is compared with `base`.
    pub fn delta(&self, base: &str, head: Option<&str>) -> Result<Vec<Change>> {
        let revisions = self.revisions(base, head)?;
        let mut changes = compare::compare(revisions.before, revisions.after);
        for change in &mut changes {
            if let Some(current) = self.find(&change.symbol.path, &change.symbol.qualified)? {
                change.symbol.id = current.id;
                change.symbol.role = current.role;
                change.symbol.is_test_case = current.is_test_case;
                change.is_current = true;
            }
            change.uses = self.uses_after(change)?;
        }
        fold(&mut changes);
        changes.sort_by_cached_key(|change| {
            let symbol = &change.symbol;
            let is_aside = symbol.role == Role::Test || symbol.language.is_prose();
            let dependents = change.dependent_count();
            let risk = (dependents == 0, change.kind.order(), Reverse(dependents));
            (is_aside, risk, symbol.path.clone(), symbol.lines)
        });
        Ok(changes)
    }

    fn uses_after(&self, change: &Change) -> Result<Option<UseList>> {
        if !change.is_current {
            return self.leftovers(&change.symbol).map(Some);
        }
        let current = self.symbol(change.symbol.id)?;
        // An edit at the top level of a file is nearly always to its imports, which its importers
        // do not feel. A test case has no users.
        if change.kind == ChangeKind::TopLevel || current.is_test_case {
            return Ok(None);
        }
        let sure = self.users(&current)?;
        let subject = if change.kind.is_breaking() {
            Subject::changed(self, &current)?
        } else {
            Subject::current(self, &current)?
        };
        let mut uses = self.complete(sure, &subject)?;
        match &change.kind {
            ChangeKind::Moved { from } => {
                let old = Symbol {
                    path: from.clone(),
                    ..current
                };
                self.add_leftovers(&old, &mut uses)?;
            }
            ChangeKind::Exports { lost } => {
                for name in lost {
                    let old = version::stand_in(&current, name);
                    self.add_leftovers(&old, &mut uses)?;
                }
            }
            _ => {}
        }
        Ok(Some(uses))
    }

    /// What still names a symbol that is gone.
    fn leftovers(&self, gone: &Symbol) -> Result<UseList> {
        self.complete(Users::default(), &Subject::gone(self, gone)?)
    }

    fn add_leftovers(&self, gone: &Symbol, uses: &mut UseList) -> Result<()> {
        let possible = &mut uses.remainder.possible;
        let mut listed: FxHashSet<_> = possible.iter().map(|site| site.place()).collect();
        let mut leftovers = self.leftovers(gone)?.remainder.possible;
        leftovers.retain(|site| listed.insert(site.place()));
        possible.extend(leftovers);
        Ok(())
    }
}

/// Drops the members of something that came, went or moved as a whole, and such a file in favour
/// of its symbols. What is deleted and still used stays.
fn fold(changes: &mut Vec<Change>) {
    let mut wholes = FxHashSet::default();
    let mut files_with_symbols = FxHashSet::default();
    for change in changes.iter() {
        if change.kind.covers_contents() {
            wholes.insert((change.kind.order(), change.symbol.public_id()));
        }
        if !change.symbol.id.is_file() {
            files_with_symbols.insert(change.symbol.path.clone());
        }
    }
    changes.retain(|change| {
        let symbol = &change.symbol;
        if !change.kind.covers_contents() || change.is_still_named() {
            return true;
        }
        if symbol.id.is_file() {
            return !files_with_symbols.contains(&symbol.path);
        }
        let Some((outer, _)) = symbol.qualified.rsplit_once('.') else {
            return true;
        };
        !wholes.contains(&(change.kind.order(), format!("{}#{outer}", symbol.path)))
    });
}
