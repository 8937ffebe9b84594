use serde::{Deserialize, Serialize};

use crate::Language;

pub type FileId = u32;

/// A file's id and a slot within it. A symbol keeps its slot across edits, so edges into it stay valid, and one
/// file's symbols form one range of ids. Slot 0 is the file itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(pub i64);

impl SymbolId {
    pub const SLOT_BITS: u32 = 16;
    pub const LAST_SLOT: u32 = (1 << Self::SLOT_BITS) - 1;

    pub fn new(file: FileId, slot: u32) -> Self {
        Self(i64::from(file) << Self::SLOT_BITS | i64::from(slot))
    }

    pub fn of_file(file: FileId) -> Self {
        Self::new(file, 0)
    }

    pub fn file(self) -> FileId {
        (self.0 >> Self::SLOT_BITS) as FileId
    }

    pub fn slot(self) -> u32 {
        self.0 as u32 & Self::LAST_SLOT
    }

    pub fn is_file(self) -> bool {
        self.slot() == 0
    }
}

crate::labelled! {
    Kind {
        Class = "class",
        Struct = "struct",
        Interface = "interface",
        Trait = "trait",
        Enum = "enum",
        Component = "component",
        Function = "function",
        Method = "method",
        Constructor = "constructor",
        Macro = "macro",
        Type = "type",
        Module = "module",
        Constant = "constant",
        Variable = "variable",
        Property = "property",
        Field = "field",
        Variant = "variant",
        Heading = "heading",
        File = "file",
    }
}

impl Kind {
    /// Whether it has instances.
    pub fn is_class_like(self) -> bool {
        self <= Self::Enum
    }

    pub fn is_callable(self) -> bool {
        (Self::Component..=Self::Macro).contains(&self)
    }

    /// Whether it has a body of statements, which an outline folds away.
    pub fn has_body(self) -> bool {
        self.is_callable() || self == Self::Property
    }
}

/// A range of lines, counted from 1, both ends included.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

impl Lines {
    pub fn new(first: u32, last: u32) -> Self {
        Self { first, last }
    }

    pub fn count(self) -> u32 {
        (self.last + 1).saturating_sub(self.first)
    }

    pub fn contains(self, line: u32) -> bool {
        self.iter().contains(&line)
    }

    pub fn covers(self, other: Self) -> bool {
        self.first <= other.first && other.last <= self.last
    }

    pub fn iter(self) -> std::ops::RangeInclusive<u32> {
        self.first..=self.last
    }

    /// Groups ascending line numbers into ranges.
    pub fn runs(lines: impl IntoIterator<Item = u32>) -> Vec<Self> {
        let mut runs: Vec<Self> = Vec::new();
        for line in lines {
            match runs.last_mut() {
                Some(run) if run.last + 1 == line => run.last = line,
                _ => runs.push(Self::new(line, line)),
            }
        }
        runs
    }
}

impl std::fmt::Display for Lines {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.first == self.last {
            true => write!(formatter, "{}", self.first),
            false => write!(formatter, "{}-{}", self.first, self.last),
        }
    }
}

/// A definition, or a whole file, as the store returns it.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub id: SymbolId,
    pub path: String,
    pub language: Language,
    pub name: String,
    /// `Outer.inner`, with `~2` on a namesake. Empty for a file.
    pub qualified: String,
    pub kind: Kind,
    pub parent: Option<SymbolId>,
    pub lines: Lines,
    /// Where its leading comment starts; `lines.first` if it has none.
    pub comment_line: u32,
    pub signature: String,
    pub doc: String,
}

impl Symbol {
    pub fn file(id: FileId, path: &str, language: Language, line_count: u32) -> Self {
        Self {
            id: SymbolId::of_file(id),
            path: path.to_owned(),
            language,
            name: crate::paths::file_name(path).to_owned(),
            qualified: String::new(),
            kind: Kind::File,
            parent: None,
            lines: Lines::new(1, line_count.max(1)),
            comment_line: 1,
            signature: String::new(),
            doc: String::new(),
        }
    }

    pub fn with_comment(&self) -> Lines {
        Lines::new(self.comment_line, self.lines.last)
    }

    /// The id that users see: `path#Outer.inner`, or the path of a file.
    pub fn public_id(&self) -> String {
        if self.id.is_file() {
            self.path.clone()
        } else {
            format!("{}#{}", self.path, self.qualified)
        }
    }

    /// What a reply calls it.
    pub fn title(&self) -> &str {
        match self.kind {
            Kind::File => &self.path,
            Kind::Heading => &self.name,
            _ => self.qualified.split('~').next().unwrap_or_default(),
        }
    }

    /// `path:first-last`, which every tool takes as a target.
    pub fn place(&self) -> String {
        if self.id.is_file() {
            self.path.clone()
        } else {
            format!("{}:{}", self.path, self.lines)
        }
    }

    /// The first sentence of its doc.
    pub fn summary(&self) -> String {
        let ends_sentence =
            |&(at, _): &(usize, &str)| self.doc[at + 2..].starts_with(char::is_uppercase);
        let end = self
            .doc
            .match_indices(". ")
            .find(ends_sentence)
            .map_or(self.doc.len(), |(at, _)| at + 1);
        crate::shorten(&self.doc[..end], 160)
    }
}
