//! The numbers that stand for files, symbols, definitions and expressions.

use serde::{Deserialize, Serialize};

/// A file's number in the index. Files are numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId(pub u32);

impl FileId {
    /// Its position in a table that has an entry for each file.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A file's id and a slot within it. A symbol keeps its slot across edits, so edges into it stay
/// valid, and one file's symbols form one range of ids. Slot 0 is the file itself. Its routes,
/// which depend on other files too, come after the slots of its definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SymbolId(pub i64);

impl SymbolId {
    pub const SLOT_BITS: u32 = 17;
    pub const LAST_DEFINITION_SLOT: u32 = Self::LAST_SLOT / 2;
    pub const LAST_SLOT: u32 = (1 << Self::SLOT_BITS) - 1;

    pub fn new(file: FileId, slot: u32) -> Self {
        Self(i64::from(file.0) << Self::SLOT_BITS | i64::from(slot))
    }

    pub fn of_file(file: FileId) -> Self {
        Self::new(file, 0)
    }

    /// Gives `None` if the file has too many routes.
    pub fn of_route(file: FileId, position: usize) -> Option<Self> {
        let slot = Self::LAST_DEFINITION_SLOT as usize + 1 + position;
        (slot <= Self::LAST_SLOT as usize).then(|| Self::new(file, slot as u32))
    }

    pub fn is_route(self) -> bool {
        self.slot() > Self::LAST_DEFINITION_SLOT
    }

    pub fn file(self) -> FileId {
        FileId((self.0 >> Self::SLOT_BITS) as u32)
    }

    pub fn slot(self) -> u32 {
        self.0 as u32 & Self::LAST_SLOT
    }

    pub fn is_file(self) -> bool {
        self.slot() == 0
    }
}

/// A definition's position among those of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DefId(u32);

impl DefId {
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An expression's position among those of its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ExprId(u32);

/// Every file's first expression is [`Expr::Unknown`](crate::Expr::Unknown).
pub const UNKNOWN: ExprId = ExprId(0);
/// Every file's second expression is [`Expr::Nothing`](crate::Expr::Nothing).
pub const NOTHING: ExprId = ExprId(1);

impl ExprId {
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether it is anything but [`UNKNOWN`] and [`NOTHING`].
    pub fn is_known(self) -> bool {
        self != UNKNOWN && self != NOTHING
    }
}
