//! Symbols: the definitions and files that replies are about.

use crate::{FileId, Language, Lines, RelPath, Role, SymbolId, paths, shorten};

const MAX_SUMMARY_CHARS: usize = 160;

crate::labelled! {
    /// Namesakes are listed in this order: types, then functions, then values.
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
        /// Named `METHOD /full/path`. It calls its handler.
        Route = "route",
        Heading = "heading",
        File = "file",
    }
}

impl Kind {
    /// Whether it has instances.
    pub fn is_class_like(self) -> bool {
        matches!(
            self,
            Self::Class | Self::Struct | Self::Interface | Self::Trait | Self::Enum
        )
    }

    pub fn is_callable(self) -> bool {
        matches!(
            self,
            Self::Component | Self::Function | Self::Method | Self::Constructor | Self::Macro
        )
    }

    /// Whether it has a body of statements, which an outline folds away.
    pub fn has_body(self) -> bool {
        self.is_callable() || self == Self::Property
    }
}

/// A definition, or a whole file, as the store returns it.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub id: SymbolId,
    pub path: RelPath,
    pub language: Language,
    pub name: String,
    /// `Outer.inner`, with `~2` on a namesake. Empty for a file.
    pub qualified: String,
    /// The bytes at the start of `qualified` that only name a namespace.
    pub namespace_length: u32,
    pub kind: Kind,
    pub parent: Option<SymbolId>,
    pub lines: Lines,
    /// Where its leading comment starts; `lines.first` if it has none.
    pub comment_line: u32,
    pub signature: String,
    pub doc: String,
    /// Its file's role, or [`Role::Test`] if it is a test or lies inside one.
    pub role: Role,
    /// Whether a test runner takes this very symbol as a test case.
    pub is_test_case: bool,
    /// Whether it only announces something that is defined elsewhere, as a C prototype does.
    pub is_declaration: bool,
    /// Whether it declares that any type with its members is one of it.
    pub is_protocol: bool,
}

impl Symbol {
    pub fn file(
        id: FileId,
        path: &RelPath,
        language: Language,
        role: Role,
        line_count: u32,
    ) -> Self {
        Self {
            id: SymbolId::of_file(id),
            path: path.clone(),
            language,
            name: paths::file_name(path).to_owned(),
            qualified: String::new(),
            namespace_length: 0,
            kind: Kind::File,
            parent: None,
            lines: Lines::new(1, line_count.max(1)),
            comment_line: 1,
            signature: String::new(),
            doc: String::new(),
            role,
            is_test_case: false,
            is_declaration: false,
            is_protocol: false,
        }
    }

    pub fn with_comment(&self) -> Lines {
        Lines::new(self.comment_line, self.lines.last)
    }

    /// The id that users see: `path#Outer.inner`, or the path of a file.
    pub fn public_id(&self) -> String {
        if self.id.is_file() {
            self.path.to_string()
        } else {
            format!("{}#{}", self.path, self.qualified)
        }
    }

    /// What a reply calls it.
    pub fn title(&self) -> &str {
        let full = self.full_title();
        full.get(self.namespace_length as usize..).unwrap_or(full)
    }

    /// The same with its namespace, any end of which a user may type.
    pub fn full_title(&self) -> &str {
        match self.kind {
            Kind::File => &self.path,
            Kind::Heading => &self.name,
            _ => without_ordinal(&self.qualified),
        }
    }

    /// `path:first-last`, which every tool takes as a target.
    pub fn place(&self) -> String {
        if self.id.is_file() {
            self.path.to_string()
        } else {
            format!("{}:{}", self.path, self.lines)
        }
    }

    /// The first sentence of its doc.
    pub fn summary(&self) -> String {
        for (at, _) in self.doc.match_indices(". ") {
            if self.doc[at + 2..].starts_with(char::is_uppercase) {
                return shorten(&self.doc[..=at], MAX_SUMMARY_CHARS);
            }
        }
        shorten(&self.doc, MAX_SUMMARY_CHARS)
    }
}

/// A qualified name without the `~2` that tells namesakes apart. A destructor keeps its own `~`.
pub fn without_ordinal(qualified: &str) -> &str {
    match qualified.rsplit_once('~') {
        Some((name, ordinal)) if ordinal.parse::<u32>().is_ok() => name,
        _ => qualified,
    }
}

#[test]
fn only_a_number_after_a_tilde_is_an_ordinal() {
    assert_eq!(without_ordinal("Pool.take~2"), "Pool.take");
    assert_eq!(without_ordinal("Pool.~Pool"), "Pool.~Pool");
}
