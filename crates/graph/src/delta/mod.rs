//! What a git diff breaks and changes, and what that reaches in the working tree.

mod breakage;
mod compare;
mod current;
mod edits;
mod exports;
mod moves;
mod pairing;
mod revisions;
mod version;

use std::cmp::Reverse;

pub(crate) use breakage::is_history;
pub use breakage::{Breakage, Cause, Finding, Problem};
use current::CurrentSymbols;
pub use edits::{Edit, Hunk};
use sliver_model::{Kind, Name, RelPath, Result, Role, Symbol};
use sliver_workspace::git::{Diff, Gap};

use crate::{Graph, UseList, remainder::Subject};

/// Changes are ordered by their number of uses, counted no further than this.
const MAX_USES_COUNTED: u32 = 100;

pub struct Delta {
    pub breakage: Breakage,
    /// Riskiest first.
    pub changes: Vec<Change>,
    /// What may differ too, and could not be compared.
    pub gaps: Vec<Gap>,
}

pub struct Change {
    pub kind: ChangeKind,
    /// As it is after the change, or as it was before its deletion. Its id is valid only if
    /// `is_current`.
    pub symbol: Symbol,
    /// Whether the working tree has a symbol of this path and name.
    pub is_current: bool,
    /// Whether its file is in the working tree as it is after the change.
    pub is_in_tree: bool,
    /// Whether its whole file came or went.
    pub is_with_file: bool,
    /// False for data and generated code, whose lines nobody reviews.
    pub is_hand_written: bool,
    pub edit: Edit,
    /// How many other lines of the diff do nothing but take up its new name. They are in no edit.
    pub lines_following: usize,
}

#[derive(Clone, PartialEq)]
pub enum ChangeKind {
    Deleted,
    /// Both are whole, however long they are.
    Signature {
        before: String,
        after: String,
    },
    Renamed {
        from: String,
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
    /// Lower is riskier.
    fn order(&self) -> u8 {
        match self {
            Self::Deleted => 0,
            Self::Signature { .. } => 1,
            Self::Renamed { .. } => 2,
            Self::Exports { .. } => 3,
            Self::Moved { .. } => 4,
            Self::Body => 5,
            Self::TopLevel => 6,
            Self::Added => 7,
        }
    }

    /// Whether all that is inside the symbol has changed in the same way.
    pub fn covers_contents(&self) -> bool {
        matches!(self, Self::Deleted | Self::Added)
    }
}

impl Change {
    /// Whether it is in a test or a document.
    pub fn is_aside(&self) -> bool {
        self.symbol.role >= Role::Test || self.symbol.language.is_prose()
    }
}

impl Graph<'_> {
    pub fn delta(&self, diff: &Diff) -> Result<Delta> {
        let revisions = self.revisions(diff)?;
        let pairs = pairing::pair_up(&revisions.files);
        let current = CurrentSymbols::new(self);
        let mut ranked = Vec::new();
        for mut change in compare::changes(&pairs) {
            let mut use_count = 0;
            if let Some(symbol) = current.like(&change.symbol)?
                && change.kind != ChangeKind::Deleted
            {
                change.symbol.id = symbol.id;
                change.symbol.parent = symbol.parent;
                change.symbol.role = symbol.role;
                change.symbol.is_test_case = symbol.is_test_case;
                change.is_current = true;
                if change.kind != ChangeKind::Added && !change.is_aside() {
                    use_count = self.store.use_count(symbol.id, MAX_USES_COUNTED)?;
                }
            }
            ranked.push((change, use_count));
        }
        ranked.sort_by_cached_key(|(change, use_count)| {
            let risk = (change.is_aside(), change.kind.order(), Reverse(*use_count));
            (risk, change.symbol.path.clone(), change.symbol.lines)
        });
        Ok(Delta {
            breakage: breakage::find(&current, &revisions.files, &pairs)?,
            changes: ranked.into_iter().map(|(change, _)| change).collect(),
            gaps: revisions.gaps,
        })
    }

    /// The symbol whose users feel a change: itself, or the type that has gained a field.
    pub fn felt_through(&self, change: &Change) -> Result<Option<Symbol>> {
        // An edit at the top level of a file is nearly always to its imports, which its importers
        // do not feel. A test case has no users.
        let is_unfelt = change.kind == ChangeKind::TopLevel || change.symbol.is_test_case;
        if !change.is_current || is_unfelt {
            return Ok(None);
        }
        let symbol = self.symbol(change.symbol.id)?;
        if change.kind == ChangeKind::Added && matches!(symbol.kind, Kind::Field | Kind::Variant) {
            return self.owner(&symbol);
        }
        Ok(Some(symbol))
    }

    /// The uses of a symbol that has changed. No call is left out for its number of arguments.
    pub fn uses_after_change(&self, symbol: &Symbol) -> Result<UseList> {
        self.complete(self.users(symbol)?, &Subject::changed(self, symbol)?)
    }
}
