//! How much of a file is indexed, and why not more.

crate::labelled! {
    /// How much of a file the index holds. All but `Full` and `Bulk` are reasons for skipping it.
    IndexStatus {
        Full = "indexed",
        /// Translations, lock files and data: read and scanned for text, never ranked.
        Bulk = "bulk data",
        Binary = "binary",
        Minified = "minified",
        Generated = "generated",
        Oversized = "over max_file_bytes",
        Secret = "may hold secrets",
        Unreadable = "unreadable",
        Special = "symbolic link or special file",
    }
}

impl IndexStatus {
    pub fn is_readable(self) -> bool {
        matches!(self, Self::Full | Self::Bulk)
    }
}
