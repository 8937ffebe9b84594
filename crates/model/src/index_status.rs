//! How much of a file is indexed, and why not more.

crate::labelled! {
    /// How much of a file the index holds. Those that are not readable are reasons for skipping it.
    IndexStatus {
        Full = "indexed",
        /// Translations, lock files and data: read and scanned for text, never ranked.
        Bulk = "bulk data",
        Binary = "binary",
        Minified = "minified",
        /// Code that a tool wrote: resolved and read like any other, but never ranked.
        Generated = "generated",
        Oversized = "over max_file_bytes",
        Secret = "may hold secrets",
        Unreadable = "unreadable",
        Special = "symbolic link or special file",
        /// For one call, in which it changed each time that it was read.
        Changing = "keeps changing",
    }
}

impl IndexStatus {
    pub fn is_readable(self) -> bool {
        matches!(self, Self::Full | Self::Bulk | Self::Generated)
    }

    /// Whether it has facts, as far as its language gives any.
    pub fn is_parsed(self) -> bool {
        matches!(self, Self::Full | Self::Generated)
    }
}
